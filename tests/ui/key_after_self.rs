#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        Check(self.dist > 0.5)
    }
}

fn main() {}
