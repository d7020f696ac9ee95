#[path = "shared/game.rs"]
mod game;
use game::*;

#[condition]
async fn is_rested() -> bool {
    true
}

#[action]
fn look(cx: &World, _cx: &World) {
    let _ = cx;
}

fn main() {}
