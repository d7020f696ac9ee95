#[path = "shared/game.rs"]
mod game;
use game::*;

fn main() {
    let mut ai = bt! { Chase(target) };
    ai.tick(&mut Attacker::default(), &mut World);
}
