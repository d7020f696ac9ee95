#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[MoveTo(sped: 1.0, stp_at: 2.0), MoveTo(sped: 3.0, stp_at: 4.0), MoveTo(r#type: 1.0), MoveTo(speed)]
    }
}

fn main() {}
