#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[MoveTo(stop_at: 2.0), Wait]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
