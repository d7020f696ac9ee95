#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        include "/absent.bt"
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
