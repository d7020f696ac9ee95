#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
fn rest(world: &mut World) {
    world.now();
}

bt! {
    tree Brain for Attacker in World {
        Sequence[Attack, rest]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
