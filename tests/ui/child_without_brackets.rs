#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[Repeat(3) Attack, MoveTo(speed)]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
