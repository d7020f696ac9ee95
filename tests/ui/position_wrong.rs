#[path = "shared/game.rs"]
mod game;
use game::*;

#[derive(Decorator)]
struct Stubborn;

impl<C> Decorate<C> for Stubborn {}

bt! {
    tree Brain for Attacker in World {
        Sequence[Stubborn, Stubborn< Attack >, Stubborn[Attack, Attack], Subtree< Attack >]
    }
}

fn main() {}
