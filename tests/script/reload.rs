//! Replacing a script under running agents.

use std::fs;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use bt_core::Status::{Running, Success};
use bt_core::prelude::*;
use bt_script::Script;

use crate::game::{Agent, Game, Keys, parse};

#[test]
fn a_change_halts_what_ran_and_keeps_the_keys_that_stand() {
    let keys = "let same: u8 = 0; let retyped: u8 = 0;";
    let script = parse(&format!("{keys} Sequence[Let(5, => same), Let(5, => retyped), Walk(1, 9)]")).unwrap();
    let mut agent = Agent::new(script.instance());
    assert_eq!(agent.tick(), Running);

    script
        .replace("test.bt", "let new: u8 = 1; let retyped: i8 = 2; let same: u8 = 3; Log(\"{new} {retyped} {same}\")")
        .unwrap();
    assert_eq!(agent.log.len(), 2, "nothing happens between ticks");
    assert_eq!(agent.tick(), Success);
    assert_eq!(agent.log[2..], ["halt 1", "stop", "Info 1 2 5"]);
}

#[test]
fn an_edit_to_comments_and_spacing_disturbs_no_agent() {
    let script = parse("Sequence[Walk(1), Check(1 / (hp - 7) > 0)]").unwrap();
    let mut agent = Agent::new(script.instance());
    agent.tick();
    script.replace("test.bt", "// Walks.\nSequence[\nWalk( 1 ),\nCheck(1 / (hp - 7) > 0),\n]").unwrap();
    agent.tick();
    assert_eq!(agent.log, ["start trip 1", "walk 1", "walk 1", "stop", "Error test.bt:4:7: this divides by zero"]);
}

#[test]
fn the_watcher_gives_a_half_written_file_time_to_be_finished() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("guard.bt");
    fs::write(&file, "Fail").unwrap();
    let script = Script::<Keys, Game>::load(&file).unwrap();
    fs::write(&file, "").unwrap();
    let (reports, heard) = mpsc::channel();
    let emptied = Instant::now();
    let _watcher = script.watch(move |result| reports.send(result).unwrap()).unwrap();
    assert!(heard.recv_timeout(Duration::from_secs(60)).unwrap().is_err());
    assert!(emptied.elapsed() >= Duration::from_millis(300));
}

#[test]
fn text_cannot_be_watched() {
    assert_eq!(parse("Fail").unwrap().watch(drop).unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
}

#[test]
fn a_sleeping_agent_wakes_for_a_change() {
    let script = parse("Wait(1h)").unwrap();
    let mut agent = Agent::new(script.instance());
    agent.tick();
    assert_ne!(agent.with(|tree, keys, world| tree.next_tick(keys, world)), Wake::Now);
    script.replace("test.bt", "Succeed").unwrap();
    assert_eq!(agent.with(|tree, keys, world| tree.next_tick(keys, world)), Wake::Now);
}

#[test]
fn the_watcher_follows_good_bad_and_renamed_saves_and_new_includes() {
    let folder = tempfile::tempdir().unwrap();
    // As editors do, so that no reload can see half a file.
    let save = |name: &str, text: &str| {
        fs::write(folder.path().join(".swap"), text).unwrap();
        fs::rename(folder.path().join(".swap"), folder.path().join(name)).unwrap();
    };
    save("guard.bt", "say(\"one\")");
    let script = Script::<Keys, Game>::load(folder.path().join("guard.bt")).unwrap();
    let mut agent = Agent::new(script.instance());
    let (reports, heard) = mpsc::channel();
    let _watcher = script.watch(move |result| reports.send(result).unwrap()).unwrap();
    let mut edit = |name, text| {
        save(name, text);
        let report = heard
            .recv_timeout(Duration::from_secs(60))
            .expect("a reload")
            .map_err(|error| error.diagnostics()[0].message.clone());
        agent.tick();
        (report, agent.log.pop().unwrap())
    };

    assert_eq!(edit("guard.bt", "say(\"two\")"), (Ok(()), "two! None".into()));
    assert_eq!(
        edit("guard.bt", "sya(\"three\")"),
        (Err("the dictionary has no node `sya`".into()), "two! None".into())
    );
    assert_eq!(edit("guard.bt", "say(\"four\")"), (Ok(()), "four! None".into()));

    fs::create_dir(folder.path().join("parts")).unwrap();
    assert!(edit("guard.bt", "include \"parts/talk.bt\"").0.unwrap_err().starts_with("cannot include"));
    assert_eq!(edit("parts/talk.bt", "say(\"five\")"), (Ok(()), "five! None".into()));
    assert_eq!(edit("parts/talk.bt", "say(\"six\")"), (Ok(()), "six! None".into()));
}
