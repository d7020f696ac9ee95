#[path = "shared/game.rs"]
mod game;
use game::*;

trait Engine {}

#[action]
fn rest(_cx: &mut dyn Engine) {}

bt! {
    tree Brain for Attacker in dyn Engine {
        Sequence[rest, rest]
    }
}

fn main() {}
