#[path = "shared/game.rs"]
mod game;
use bt_core::task::{Heap, Slots};
use game::*;

#[action]
async fn range() {}

#[action]
async fn drive() {}

#[derive(Slots)]
struct Robot {
    range: Heap<'static, range>,
}

bt! { tree Dock for () in Robot { Sequence[range, drive] } }

fn main() {}
