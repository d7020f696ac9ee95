#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        ReactiveSwitch[Case[Attack, MoveTo(speed)], Case[Wait(1s), Attack]]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
