#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Blackboard)]
struct Keys {
    #[bt(skip = false)]
    hp: u8,
}

#[derive(Action)]
#[bt(crate = "bt_core")]
struct Flee {
    #[bt(state, alias = "count")]
    steps: u8,
    speed: f32,
    #[bt(alias = "speed")]
    pace: f32,
}

#[action]
#[bt(alias = "nap")]
fn rest() {}

fn main() {}
