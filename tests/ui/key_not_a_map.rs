#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[GetField(ammo[1], => dist), SetField(1, => speed[1])]
    }
}

fn main() {}
