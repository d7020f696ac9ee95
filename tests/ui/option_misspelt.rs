#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Action)]
struct Hold {
    #[bt(sate)]
    path: Vec<u8>,
}

impl Tick<World> for Hold {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Success
    }
}

bt! {
    tree Brain for Attacker in World {
        Sequence[Attack, Hold]
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
