#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Finally[Attack, Sequence[Wait(1s), Attack]]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
