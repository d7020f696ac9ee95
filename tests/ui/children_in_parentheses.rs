#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Selector[Sequence(Attack, MoveTo(speed)), Repeat(3, Attack)]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
