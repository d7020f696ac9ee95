#[path = "shared/game.rs"]
mod game;
use game::*;

#[action]
fn watch(prey: &EnemyId) {
    let _ = prey;
}

bt! {
    tree Brain for Attacker in World {
        Sequence[watch(target), watch(ammo)]
    }
}

fn main() {}
