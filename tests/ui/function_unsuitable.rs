#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
async fn rest() {}

#[action]
fn look(cx: &World, _cx: &World) {
    let _ = cx;
}

fn main() {}
