#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
fn count() -> std::io::Result<u32> {
    Ok(6)
}

bt! { tree Count for Attacker in World { Sequence[count(=> speed), count(value => ammo)] } }

fn main() {}
