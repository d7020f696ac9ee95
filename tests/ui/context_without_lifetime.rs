#[path = "shared/game.rs"]
mod game;
use game::*;

struct Cx<'a>(&'a u32);

impl Clock for Cx<'_> {
    fn now(&self) -> Timestamp {
        Timestamp::ZERO
    }
}

#[action]
fn rest(_cx: &mut Cx<'_>) {}

bt! {
    tree Brain for Attacker in Cx {
        Sequence[rest, Wait(1s), Check(*cx.0 > ammo), rest]
    }
}

fn main() {}
