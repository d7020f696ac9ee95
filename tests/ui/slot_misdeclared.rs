#[path = "shared/game.rs"]
mod game;
use bt_core::task::{Slots, Stack};
use game::*;

#[action]
async fn range() {}

#[derive(Slots)]
struct Robot<'a> {
    near: Stack<'a, range>,
    far: Stack<'a, range>,
}

fn main() {}
