#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Action)]
struct Flee;

fn main() {
    let mut ai = bt! { Sequence[Flee, Attack] };
    ai.tick(&mut Attacker::default(), &mut World);
}
