#[path = "shared/game.rs"]
mod game;
use game::*;

fn main() {
    let mut ai = bt! { Sequence[MoveTo, Attack] };
    ai.tick(&mut Attacker::default(), &mut World);
}
