#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Action)]
enum Flee {
    Left,
    Right,
}

impl Tick<World> for Flee {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Success
    }
}

bt! {
    tree Brain for Attacker in World {
        Sequence[Flee, Attack]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
