#[path = "shared/game.rs"]
mod game;
use game::*;

fn main() {
    let mut ai = bt! { Sequence[MoveTo(sped), Attack] };
    ai.tick(&mut Attacker::default(), &mut World);
}
