#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
async fn aim(cx: &mut World) {
    let _ = cx;
}

#[action]
async fn reload(ammo: &mut u32) {
    *ammo = 6;
}

#[action]
async fn echo(word: &str) -> Option<&str> {
    Some(word)
}

fn main() {}
