//! 50,000 sheep and a wolf, with no window: `cargo run --release -p bt-bevy --example flock`.

mod sheep;

use std::time::{Duration, Instant};

use bt_bevy::Brain;
use bt_core::Wake;
use sheep::{Graze, Sheep};

const SHEEP: u32 = 50_000;

fn main() {
    let mut app = sheep::flock(SHEEP, Duration::from_secs(2));
    println!("{SHEEP} sheep, whose brains take {} bytes each", size_of::<Brain<Graze>>());
    println!("second  asleep   meals  escapes  time a frame");
    for second in 1..=5 {
        let start = Instant::now();
        (0..60).for_each(|_| app.update());
        let frame = start.elapsed() / 60;

        let mut asleep = 0;
        let mut meals = 0;
        let mut escapes = 0;
        for (brain, sheep) in app.world_mut().query::<(&Brain<Graze>, &Sheep)>().iter(app.world()) {
            asleep += u32::from(brain.next_tick() != Wake::Now);
            meals += sheep.meals;
            escapes += sheep.escapes;
        }
        println!("{second:6}  {asleep:6}  {meals:6}  {escapes:7}  {frame:12.2?}");
    }
}
