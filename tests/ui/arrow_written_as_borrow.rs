#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        FindEnemy(10.0, &mut target)
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
