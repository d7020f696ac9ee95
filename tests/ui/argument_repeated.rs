#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        MoveTo(speed, speed: 2.0)
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
