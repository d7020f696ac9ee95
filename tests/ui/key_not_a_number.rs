#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Let(1, => alert)
    }
}

fn main() {}
