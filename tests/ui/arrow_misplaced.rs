#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Sequence[MoveTo(=> speed), Let(=> 1.0, dist), FindEnemy(10.0 => target)]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
