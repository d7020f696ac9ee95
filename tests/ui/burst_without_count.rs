#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Repeat(burst: true)< Attack >
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
