#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
fn find() -> EnemyId {
    todo!()
}

#[action]
async fn count() -> u32 {
    6
}

fn main() {}
