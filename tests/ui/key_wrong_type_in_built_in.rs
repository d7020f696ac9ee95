#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[Check(dist), NotNull(ammo), Let(true, => speed), Wait(ammo), Repeat(dist)< Attack >]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
