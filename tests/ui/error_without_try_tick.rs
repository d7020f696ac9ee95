#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Action)]
#[bt(error = u8)]
struct Read;

impl Tick<World> for Read {
    fn tick(&mut self, _: &mut World) -> Status {
        Status::Success
    }
}

#[derive(Action)]
#[bt(error = u8)]
struct Write;

impl bt_core::TryTick<World> for Write {
    type Error = u8;

    fn try_tick(&mut self, _: &mut World) -> Result<Status, u8> {
        Err(1)
    }
}

bt! { tree Gauge for () in World { Sequence[Write, Read] } }

fn main() {}
