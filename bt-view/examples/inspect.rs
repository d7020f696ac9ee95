//! Finds out why a guard gives up a chase.
//!
//! `cargo run -p bt-view --example inspect` prints the running path and the reason for the failure.
//! Name a folder, and it also writes a picture, the recording and a page that replays it there.

use std::path::Path;
use std::time::Duration;
use std::{env, fs, io};

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_view::{Format, Recorder, Recording, draw};

#[derive(Blackboard, Debug)]
struct Keys {
    hp: u32,
    target: Option<&'static str>,
    distance: f32,
    post: u8,
}

#[action]
fn chase(speed: f32, distance: &mut f32) -> Status {
    *distance = (*distance - speed).max(1.0);
    if *distance > 1.0 { Status::Running } else { Status::Success }
}

#[action]
fn strike(hp: &mut u32) {
    *hp -= 15;
}

bt! {
    tree Guard for Keys in TestContext {
        ReactiveSwitch[
            Case[Check(hp < 30), Delay(1s)< Let(100, => hp) >],
            Case[NotNull(target), Subtree< Fight >],
            Sequence[Wait(600ms), Let((post + 1) % 4, => post)],
        ]
    }

    tree Fight for Keys in TestContext {
        Sequence[Timeout(2s)< chase(speed: 0.5, => distance) >, Repeat(3)< strike(=> hp) >]
    }
}

/// A wolf comes near and is fought off. Then a rider shows up, far away.
fn record() -> Recording {
    let mut guard = Guard::new();
    let mut cx = TestContext::new(1);
    let mut keys = Keys { hp: 70, target: None, distance: 0.0, post: 0 };
    let mut recorder = Recorder::new(&guard, 1_000);
    for tick in 0.. {
        match tick {
            10 => (keys.target, keys.distance) = (Some("wolf"), 5.0),
            20 => keys.target = None,
            42 => (keys.target, keys.distance) = (Some("rider"), 18.0),
            _ => {}
        }
        let status = recorder.tick(&mut guard, &mut keys, &mut cx);
        recorder.time(cx.now());
        if tick == 45 {
            let picture = draw(&guard, Format::Text);
            println!("{picture}");
            assert!(picture.lines().any(|line| line.contains('▶') && line.contains("chase")));
        }
        if status == Status::Failure {
            break;
        }
        cx.advance(Duration::from_millis(100));
    }
    recorder.recording()
}

fn explain(recording: &Recording) {
    let failure = recording.failure().expect("the last tick failed");
    println!("{failure}");
    assert_eq!(recording.ticks(), 0..63);
    assert_eq!((failure.node().name, failure.reason()), ("Timeout", "ran out of time"));
}

fn main() -> io::Result<()> {
    let recording = record();
    explain(&recording);
    if let Some(folder) = env::args_os().nth(1) {
        let folder = Path::new(&folder);
        fs::create_dir_all(folder)?;
        fs::write(folder.join("guard.svg"), draw(&Guard::new(), Format::Svg))?;
        fs::write(folder.join("guard.json"), recording.to_json())?;
        fs::write(folder.join("guard.html"), recording.to_html())?;
    }
    Ok(())
}

#[test]
fn the_timeout_is_to_blame() {
    explain(&record());
}
