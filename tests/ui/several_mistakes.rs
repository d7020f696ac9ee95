#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Selector[
            Sequence[NotNull(target) Attack],
            Timeout(200)< MoveTo(speed, stop: 1.0) >,
            FindEnemy(radius, => target),
            Chase(target),
        ]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
