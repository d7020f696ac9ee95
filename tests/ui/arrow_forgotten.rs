#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[FindEnemy(10.0, target), Let(1.0, dist)]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
