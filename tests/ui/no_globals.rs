#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        global alarm: bool;
        Sequence[Check(alarm), Let(true, => alarm)]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
