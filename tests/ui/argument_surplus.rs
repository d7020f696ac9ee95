#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[MoveTo(speed, dist, 3.0), Attack(1), Invert(2)< Attack >]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
