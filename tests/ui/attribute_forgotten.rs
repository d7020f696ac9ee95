#[path = "shared/game.rs"]
mod game;
use game::*;

fn rest() {}

bt! {
    tree Brain for Attacker in World {
        Sequence[rest, Attack, rest]
    }
}

fn main() {}
