//! Runs a small crowd of foragers until it is stopped, and prints the address of a page that debugs them.
//!
//! `cargo run -p bt-view --features live --example live`

use std::time::Duration;
use std::{io, thread};

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_view::live::Debugger;

const FRAME: Duration = Duration::from_millis(50);
const NAMES: [&str; 6] = ["Ada", "Bram", "Cleo", "Dov", "Edda", "Finn"];

#[derive(Blackboard, Debug, Default)]
struct Keys {
    hunger: u32,
    fatigue: u32,
    /// How far away the nearest berries are.
    berries: Option<u32>,
    wolf_is_near: bool,
}

#[action]
fn walk(steps: &mut u32) -> Status {
    *steps = steps.saturating_sub(1);
    if *steps > 0 { Status::Running } else { Status::Success }
}

#[action]
fn sleep(fatigue: &mut u32) -> Status {
    *fatigue = fatigue.saturating_sub(6);
    if *fatigue > 0 { Status::Running } else { Status::Success }
}

bt! {
    tree Forager for Keys in TestContext {
        let meals: u32 = 0;

        ReactiveSwitch[
            Case[Check(wolf_is_near), 'hide: Wait(1s)],
            Best(margin: 120)[
                Score(hunger)<
                    With(let steps: u32 = berries?)<
                        'eat: Sequence[
                            Timeout(1500ms)< walk(=> steps) >,
                            Let(0, => hunger),
                            Let(meals + 1, => meals),
                        ]
                    >
                >,
                Score(fatigue)< sleep(=> fatigue) >,
                Score(40)< 'idle: Wait(500ms) >,
            ],
        ]
    }
}

/// What the world does to one forager in a frame.
fn live_through(frame: u32, keys: &mut Keys) {
    keys.hunger += 1;
    keys.fatigue += frame % 2;
    keys.wolf_is_near = frame % 170 < 12;
    keys.berries = Some(10 + frame / 20 * 7 % 30);
}

fn main() -> io::Result<()> {
    let debugger = Debugger::start()?;
    println!("{}", debugger.url());

    let spawn = |index: usize| {
        let agent = debugger.agent(format!("{} {}", NAMES[index % NAMES.len()], index / NAMES.len() + 1));
        (agent, Forager::new(), Keys { hunger: index as u32 * 5 + 40, ..Keys::default() })
    };
    let mut crowd: Vec<_> = (0..24).map(spawn).collect();
    let mut cx = TestContext::new(1);
    let mut frame = 0;
    loop {
        thread::sleep(FRAME);
        // The clock stops too, or a `Timeout` would run out during the break.
        if debugger.is_holding() {
            continue;
        }
        frame += 1;
        cx.advance(FRAME);
        for (index, (agent, tree, keys)) in (0..).zip(&mut crowd) {
            live_through(frame + index * 13, keys);
            agent.tick(tree, keys, &mut cx);
        }
    }
}
