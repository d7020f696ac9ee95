#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker {
        Log("at {sped}")
    }
}

fn main() {}
