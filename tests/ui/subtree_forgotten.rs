#[path = "shared/game.rs"]
mod game;
use game::*;

bt! { tree Patrol for Attacker in World { MoveTo(speed) } }

bt! {
    tree Brain for Attacker in World {
        Sequence[Attack, Patrol]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
