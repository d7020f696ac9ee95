#[path = "shared/game.rs"]
mod game;
use game::*;

bt! { tree Rest { Attack } }

bt! {
    tree Brain for Atacker in World {
        Sequence[MoveTo(speed), Subtree< Rest >]
    }
}

fn main() {}
