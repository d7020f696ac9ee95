#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in Wrld {
        global alarm: bool;
        Sequence[Attack, MoveTo(speed), Wait(1s), Let(true, => alarm)]
    }
}

fn main() {}
