#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Action)]
pub struct Say {
    line: String,
}

bt! {
    tree Brain for Attacker in World {
        Attack
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
