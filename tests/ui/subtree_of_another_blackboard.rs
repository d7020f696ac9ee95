#[path = "shared/game.rs"]
mod game;
use game::*;

bt! { tree Idle for () in World { Attack } }

bt! {
    tree Brain for Attacker in World {
        Sequence[Attack, Subtree< Idle >]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
