#[path = "shared/game.rs"]
mod game;
use game::*;

fn main() {
    let mut ai = bt! { MoveTo(speed * 2.0) };
    ai.tick(&mut Attacker::default(), &mut World);
}
