#[path = "shared/game.rs"]
mod game;
use game::*;

bt! {
    tree Brain for Attacker in World {
        With(let prey: EnemyId = target)< Chase(prey) >
    }
}

fn main() {
    Brain::new().tick(&mut Attacker::default(), &mut World);
}
