#[path = "shared/game.rs"]
mod game;
use game::*;

struct Flee;

bt! {
    tree Brain for Attacker in World {
        Sequence[Flee, Attack, Flee]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
