#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        WaitFor::<Enemy>(=> target)
    }
}

fn main() {}
