#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
async fn survey(world: &World) {
    let _ = world;
}

fn main() {}
