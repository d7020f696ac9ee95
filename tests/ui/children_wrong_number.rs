#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[Invert[Attack, Attack], IfElse[Attack, Attack], Selector[], Attack[Attack]]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
