//! A guard whose tree is edited while it runs.
//!
//! By itself it makes a good edit, a bad one and another good one to a copy of `trees/guard.bt`.
//! With `--watch` it runs that file for ever, and the edits are yours.

use std::error::Error;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fmt, fs, thread};

use bt_core::{Level, prelude::*};
use bt_script::{Script, dictionary};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/trees/guard.bt");

#[derive(Default)]
struct World {
    last_words: String,
}

impl Logger for World {
    fn log(&mut self, _: Level, message: fmt::Arguments<'_>) {
        self.last_words = message.to_string();
        println!("  {message}");
    }
}

/// Walks to a place, in two ticks.
#[derive(Action)]
struct Walk<'a> {
    to: &'a str,
    #[bt(state)]
    under_way: bool,
}

impl Tick<World> for Walk<'_> {
    fn tick(&mut self, _: &mut World) -> Status {
        let arrived = std::mem::replace(&mut self.under_way, true);
        println!("  {} {}", if arrived { "arrives at" } else { "sets off for" }, self.to);
        if arrived { Status::Success } else { Status::Running }
    }

    fn halt(&mut self, _: &mut World) {
        println!("  gives up on {}", self.to);
    }
}

dictionary! { Guards { nodes: [Walk], context: [Logger] } }

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().any(|argument| argument == "--watch") { watch() } else { demonstrate() }
}

fn watch() -> Result<(), Box<dyn Error>> {
    let script = Script::<(), Guards>::load(FILE)?;
    let _watcher = script.watch(|result| result.unwrap_or_else(|error| eprintln!("{}", error.colored())))?;
    let mut guard = script.instance();
    let mut world = World::default();
    println!("Edit {FILE}, and stop this with Ctrl-C.");
    loop {
        guard.tick(&mut (), &mut world);
        thread::sleep(Duration::from_secs(1));
    }
}

fn demonstrate() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let original = fs::read_to_string(FILE)?;
    let file = folder.path().join("guard.bt");
    let draft = folder.path().join("draft");
    fs::write(&file, &original)?;

    let script = Script::<(), Guards>::load(&file)?;
    let (reports, heard) = mpsc::channel();
    let _watcher = script.watch(move |result| drop(reports.send(result)))?;
    let mut guard = script.instance();
    let mut world = World::default();
    let mut run = |ticks: usize| {
        for _ in 0..ticks {
            guard.tick(&mut (), &mut world);
        }
        world.last_words.clone()
    };
    let edit = |story: &str, text: String| -> Result<bool, Box<dyn Error>> {
        println!("\n{story}");
        fs::write(&draft, text)?;
        fs::rename(&draft, &file)?;
        Ok(heard.recv_timeout(Duration::from_secs(60))?.inspect_err(|error| println!("{error}\n")).is_ok())
    };

    println!("The guard starts his rounds.");
    assert_eq!(run(3), "round 1 is done");
    assert!(edit("A designer sends him to the tower. He keeps his count.", original.replace("gate", "tower"))?);
    assert_eq!(run(2), "round 3 is done");
    assert!(!edit("A typo changes nothing.", original.replace("Walk", "Wlak"))?);
    assert_eq!(run(2), "round 4 is done");
    assert!(edit("The next edit is good again.", original.replace("is done", "was quiet"))?);
    assert_eq!(run(2), "round 5 was quiet");
    Ok(())
}
