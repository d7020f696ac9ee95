//! Whole frames of the `flock` example, beside a hand-written system that does the same work.
//!
//! `cargo bench -p bt-bevy` measures them. `cargo test -p bt-bevy --bench flock` only compares their work.
//! With `--gauge` it gives the instructions of a short run, for `cargo xtask bevy`.

mod by_hand;
#[path = "../../examples/flock/sheep.rs"]
mod sheep;

use std::ops::Range;
use std::process::Command;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolOptions, TaskPoolPlugin};
use sheep::{Position, Sheep};

const SHEEP: u32 = 50_000;
/// The frames before the count are enough for the flock to spread over its states.
const TABLE: Count = Count { sheep: SHEEP, frames: 120..180 };
const GAUGE: Count = Count { sheep: 20_000, frames: 2..12 };
/// Enough for the sheep to fall out of step, so that no frame has much less work than another.
const STEADY: u32 = 1_200;
const SAMPLES: u32 = 3_000;
const CONTENDERS: [fn(u32, Duration) -> App; 2] = [sheep::flock, by_hand::flock];
const SCENES: [(&str, Duration); 2] = [("awake", Duration::ZERO), ("mostly asleep", Duration::from_secs(6))];

/// What Callgrind counts.
struct Count {
    sheep: u32,
    frames: Range<u32>,
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, numbers @ ..] = &arguments[..]
        && flag == "--frames"
    {
        let [frames, scene, contender, threads, sheep] =
            [0, 1, 2, 3, 4].map(|at| numbers[at].parse::<usize>().expect("a number"));
        use_threads(threads);
        return run(&mut CONTENDERS[contender](sheep as u32, SCENES[scene].1), frames as u32);
    }
    if arguments == ["--gauge"] {
        let [tree, by_hand] =
            [0, 1].map(|contender| instructions(&GAUGE, 0, contender, 1).expect("a working valgrind"));
        return println!("{tree:.1} {by_hand:.1}");
    }
    use_threads(1);
    for (name, grazing) in SCENES {
        println!("{name}: the same work, checksum {:016x}", compare_work(grazing));
    }
    if arguments.iter().any(|argument| argument == "--bench") {
        println!("\n| For each agent and frame | Tree | By hand | Ratio |\n|---|--:|--:|--:|");
        for (scene, (name, grazing)) in SCENES.into_iter().enumerate() {
            print_row(name, "ns", nanoseconds(grazing));
            for (threads, unit) in [(1, "instructions"), (4, "instructions on 4 threads")] {
                match [0, 1].map(|contender| instructions(&TABLE, scene, contender, threads)) {
                    [Some(tree), Some(by_hand)] => print_row(name, unit, [tree, by_hand]),
                    _ => eprintln!("Counting instructions needs a working valgrind."),
                }
            }
        }
    }
}

/// Sizes the compute pool, which the first app makes for the whole process.
fn use_threads(threads: usize) {
    let mut task_pool_options = TaskPoolOptions::default();
    (task_pool_options.compute.min_threads, task_pool_options.compute.max_threads) = (threads, threads);
    App::new().add_plugins(TaskPoolPlugin { task_pool_options });
}

fn print_row(scene: &str, unit: &str, [tree, by_hand]: [f64; 2]) {
    println!("| {scene}, {unit} | {tree:.1} | {by_hand:.1} | {:.2} |", tree / by_hand);
}

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn state(app: &mut App) -> Vec<(Sheep, Position)> {
    let mut query = app.world_mut().query::<(&Sheep, &Position)>();
    query.iter(app.world()).map(|(sheep, position)| (sheep.clone(), *position)).collect()
}

/// Panics unless the two flocks are equal after every frame.
fn compare_work(grazing: Duration) -> u64 {
    let mut apps = CONTENDERS.map(|flock| flock(2_000, grazing));
    for frame in 0..600 {
        apps.iter_mut().for_each(App::update);
        let [tree, by_hand] = apps.each_mut().map(state);
        tree.iter().zip(&by_hand).for_each(|(tree, by_hand)| assert_eq!(tree, by_hand, "after frame {frame}"));
    }
    let flock = state(&mut apps[0]);
    assert!(flock.iter().any(|(sheep, _)| sheep.meals > 1 && sheep.escapes > 0), "no sheep did everything");
    let words = flock.iter().flat_map(|(sheep, at)| [sheep.meals, sheep.escapes, at.0.to_bits(), at.1.to_bits()]);
    words.fold(0, |sum, word| sum.wrapping_mul(31).wrapping_add(word.into()))
}

/// The quickest frame of each. The contenders take turns, so that both meet the same noise.
fn nanoseconds(grazing: Duration) -> [f64; 2] {
    let mut contenders = CONTENDERS.map(|flock| (flock(SHEEP, grazing), Duration::MAX));
    contenders.iter_mut().for_each(|(app, _)| run(app, STEADY));
    for _ in 0..SAMPLES {
        for (app, quickest) in &mut contenders {
            let start = Instant::now();
            app.update();
            *quickest = start.elapsed().min(*quickest);
        }
    }
    contenders.map(|(_, quickest)| quickest.as_nanos() as f64 / f64::from(SHEEP))
}

/// The difference between a longer and a shorter run under Callgrind, which counts every thread.
fn instructions(Count { sheep, frames }: &Count, scene: usize, contender: usize, threads: usize) -> Option<f64> {
    let count = |frames: u32| {
        let output = Command::new("valgrind")
            .args(["--tool=callgrind", concat!("--callgrind-out-file=", env!("CARGO_TARGET_TMPDIR"), "/flock.out")])
            .arg(std::env::current_exe().ok()?)
            .arg("--frames")
            .args([frames as usize, scene, contender, threads, *sheep as usize].map(|number| number.to_string()))
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        let report = String::from_utf8_lossy(&output.stderr);
        report.split_once("Collected :")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    Some((count(frames.end)? - count(frames.start)?) / f64::from((frames.end - frames.start) * sheep))
}
