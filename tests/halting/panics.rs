//! After a node's panic is caught, `halt` ends every other action and every `Finally` once, in both back ends.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use bt_core::prelude::*;
use bt_script::Script;

#[derive(Blackboard, Default)]
struct Keys {
    late: bool,
    target: Option<char>,
}

/// Writes down the hooks, and panics from one of them on, as a bug would.
#[derive(Default)]
struct Log {
    calls: Vec<(&'static str, char)>,
    /// The position of the call that panics first.
    panics_at: usize,
    buggy: Option<(&'static str, char)>,
}

impl Log {
    fn note(&mut self, hook: &'static str, name: char) {
        if self.calls.len() == self.panics_at {
            self.buggy = Some((hook, name));
        }
        self.calls.push((hook, name));
        if self.buggy == Some((hook, name)) {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(()));
        }
    }

    fn count(&self, hook: &str, name: char) -> usize {
        self.calls.iter().filter(|&&call| call == (hook, name)).count()
    }
}

impl Clock for Log {
    fn now(&self) -> Timestamp {
        Timestamp::ZERO
    }
}

macro_rules! noted {
    ($($hook:ident)+) => {$(
        fn $hook(&mut self, log: &mut Log) {
            log.note(stringify!($hook), self.name);
        }
    )+};
}

/// Succeeds on its last tick.
#[derive(Action)]
struct Act {
    name: char,
    #[bt(default = 9)]
    ticks: u8,
    #[bt(state)]
    done: u8,
}

impl Tick<Log> for Act {
    noted!(start halt stop);

    fn tick(&mut self, log: &mut Log) -> Status {
        log.note("tick", self.name);
        self.done += 1;
        if self.done < self.ticks { Status::Running } else { Status::Success }
    }
}

#[derive(Decorator)]
struct Wrap {
    name: char,
}

impl Decorate<Log> for Wrap {
    noted!(start halt stop);
}

bt_script::dictionary! { Nodes { nodes: [Act, Wrap], context: [Clock] } }

/// Lets each call of a short story be the first to panic. A capital names the cleanup that its small letter needs.
fn assert_all_end<T: Tree<Keys, Log>>(new: impl Fn() -> T, which: &str) {
    for panics_at in 0.. {
        let mut tree = new();
        let mut keys = Keys::default();
        let mut log = Log { panics_at, ..Log::default() };
        let story = || {
            tree.tick(&mut keys, &mut log);
            keys.late = true;
            tree.send(&1_u8, &mut keys, &mut log);
            tree.tick(&mut keys, &mut log);
            tree.halt(&mut keys, &mut log);
        };
        if catch_unwind(AssertUnwindSafe(story)).is_ok() {
            return assert!(panics_at > 4, "the story is too short");
        }
        let (_, buggy) = log.buggy.unwrap();
        // The node that panicked in `start` or `tick` may still be told to end, and then does so quietly.
        tree.halt(&mut keys, &mut log);
        for &(_, name) in &log.calls {
            let starts = log.count("start", name);
            let stops = log.count("stop", name);
            assert!(stops == starts || (name == buggy && stops + 1 == starts), "{which}: {name} in {:?}", log.calls);
            if matches!(name, 'x' | 'y') {
                assert_eq!(log.count("start", name.to_ascii_uppercase()), starts, "{which}: {:?}", log.calls);
            }
        }
    }
}

macro_rules! all_end {
    ($($name:ident: [$($tree:tt)+])+) => {$(
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys in Log { $($tree)+ } }
            let script = Script::<Keys, Nodes>::parse("panics.bt", stringify!($($tree)+)).unwrap();
            assert_all_end(|| script.instance(), "loaded");
            assert_all_end(Compiled::new, "compiled");
        }
    )+};
}

all_end! {
    side_by_side: [Parallel[Act('a'), Act('b', 2), Act('c', 1), Act('d')]]
    a_race_halts_its_losers: [Race[Act('a'), Act('b'), Act('c', 2), Act('d')]]
    in_a_subtree: [tree Both(name: char) { Parallel[Act(name), Act('b')] } Sequence[Act('c', 1), Both('a')]]
    taking_over: [ReactiveSelector[Sequence[Check(late), Parallel[Act('a'), Act('b')]], Parallel[Act('c'), Act('d')]]]
    one_leaf_taking_over: [ReactiveSelector[Sequence[Check(late), Act('a')], Act('b')]]
    under_decorators: [Parallel[Wrap('a')< Wrap('b')< Act('c', 2) > >, Wrap('d')< Act('e') >]]
    cleanups: [Finally[Sequence[Act('x', 1), Finally[Act('y'), Act('Y', 1)]], Act('X', 1)]]
    cleanups_that_end: [Finally[Sequence[Act('x', 1), Finally[Act('y', 2), Act('Y', 1)]], Parallel[Act('X'), Act('a')]]]
    in_a_listener: [Parallel[Act('a'), Listen::<u8>< Parallel[Act('b'), Act('c')] >]]
    in_a_timer: [Sequence[behavior3::Delay(0s)< Parallel[Act('a'), Act('b')] >, Act('c')]]
    in_a_watchdog: [behavior3::Watchdog[Race[Act('a'), Act('b', 1)], Act('c'), Fail]]
}

#[test]
fn a_subtree_whose_argument_panics_on_entry_is_not_halted() {
    bt! { tree Hunts for Keys in Log { tree Hunt(name: char) { Act(name) } Parallel[Hunt(target.unwrap()), Fail] } }
    let mut tree = Hunts::new();
    let mut log = Log { panics_at: usize::MAX, ..Log::default() };
    assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut Keys::default(), &mut log))).is_err());
    tree.halt(&mut Keys::default(), &mut log);
    assert_eq!((format!("{tree:?}"), log.calls), ("Hunts { idle }".into(), Vec::new()));
}

#[test]
fn every_cleanup_runs_once_when_a_script_runs_out_of_steps() {
    let endless = "Repeat(9000000, burst: true)< Succeed >";
    for text in [
        format!("Finally[Finally[{endless}, Act('Y', 1)], Act('X', 1)]"),
        format!("Finally[Finally[Succeed, Sequence[Act('Y', 1), {endless}]], Act('X', 1)]"),
        format!("Finally[{endless}, Finally[Finally[{endless}, Sequence[Act('Y', 1), {endless}]], Act('X', 1)]]"),
        format!(
            "Parallel[Finally[Act('a'), {endless}], Finally[Act('b'), Act('Y', 1)], Finally[{endless}, Act('X', 1)]]"
        ),
    ] {
        let mut tree = Script::<Keys, Nodes>::parse("steps.bt", &text).unwrap().instance();
        let mut log = Log { panics_at: usize::MAX, ..Log::default() };
        assert_eq!(tree.tick(&mut Keys::default(), &mut log), Status::Failure, "{text}");
        tree.halt(&mut Keys::default(), &mut log);
        assert_eq!([log.count("stop", 'X'), log.count("stop", 'Y')], [1, 1], "{text}");
        assert!(tree.take_fault().is_some(), "{text}");
    }
}
