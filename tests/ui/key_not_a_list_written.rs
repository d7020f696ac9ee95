#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[Push(1, => ammo), Concat(seen, seen, => alert), Filter(seen, => target, => dist)< Attack >]
    }
}

fn main() {}
