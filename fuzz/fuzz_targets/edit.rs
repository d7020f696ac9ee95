//! No pair of trees, and no text of a keyed snapshot, panics a migration, a reload or the ticks that follow.

#![no_main]

#[path = "edit/choices.rs"]
mod choices;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use bt_core::__private::edits::fingerprint::Hash;
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::testing::TestContext;
use bt_script::{Loader, Script, dictionary};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

/// How many more runs of `Work` have started than have stopped.
static OPEN_RUNS: AtomicI64 = AtomicI64::new(0);

#[derive(Blackboard, Default)]
struct Keys {
    hp: f32,
    target: Option<u32>,
    seen: Vec<u8>,
}

/// Takes `ticks` ticks.
#[derive(Action)]
struct Work {
    ticks: u32,
    #[bt(state)]
    done: u32,
    #[bt(memory = None)]
    last: Option<(f32, char)>,
}

impl<C> Tick<C> for Work {
    fn tick(&mut self, _: &mut C) -> Status {
        self.done = self.done.saturating_add(1);
        self.last.replace((0.1, 'x'));
        if self.done < self.ticks { Status::Running } else { Status::Success }
    }

    fn start(&mut self, _: &mut C) {
        OPEN_RUNS.fetch_add(1, Relaxed);
    }

    fn stop(&mut self, _: &mut C) {
        OPEN_RUNS.fetch_sub(1, Relaxed);
    }
}

/// Passes on only every other tick.
#[derive(Decorator)]
struct Sluggish {
    #[bt(state)]
    is_awake: bool,
}

impl<C> Decorate<C> for Sluggish {
    fn before(&mut self, _: &mut C) -> Option<Status> {
        self.is_awake = !self.is_awake;
        (!self.is_awake).then_some(Status::Running)
    }
}

dictionary! { Game { nodes: [Work, Sluggish], context: [Clock, RandomBits, Logger] } }

bt! {
    /// It has each kind of region and of slot.
    tree Compiled for Keys in TestContext {
        let n: u8 = 1;
        let p: u32 = 9;
        tree Job(t: u32) { let k: u8 = 0; Rotate[Work(t), Wait(9s)] }
        Parallel(need: 4)[
            'l1: Once< Work(1) >,
            Timeout(5s)< Repeat(4)< Job(2) > >,
            With(let w: u32 = target?)< Finally[Work(w), Succeed] >,
            Best(fallback: true)[Score(1)< Fail >, Score(0)< builtin::Every(1s)< 'l2: Work(5) > >],
            ForEach(seen, => n)< Cooldown(1s, wait: true)< Work(2) > >,
            ReactiveSelector(every: 1s)[Fail, ResumingSequence[Delay(1s)< Succeed >, Sluggish< 'l3: Work(p) >]],
            ReactiveParallel[behavior3::Delay(2s, let v: f32 = hp, slots: 2)< Succeed >, WaitFor::<u8>],
        ]
    }
}

static COMPILED_AS_SCRIPT: LazyLock<Script<Keys, Game>> =
    LazyLock::new(|| Script::parse("compiled.bt", &Compiled::new().source().to_string()).unwrap());

trait Agent: Tree<Keys, TestContext> + Snapshot {
    fn play(&mut self, ticks: u32, cx: &mut TestContext) {
        let mut keys = Keys { seen: vec![1, 2], ..Keys::default() };
        for tick in 0..ticks {
            keys.target = (tick % 3 != 1).then_some(tick + 9);
            self.tick(&mut keys, cx);
            self.next_tick(&mut keys, cx);
            cx.advance(Duration::from_millis(600));
        }
    }

    /// A script may have a key that cannot be saved.
    fn saved(&self, cx: &TestContext) -> Option<Value> {
        serde_json::to_value(self.keyed_snapshot(cx.now())).ok()
    }

    /// Migrates, and plays on. Gives what was lost, and the state before and after.
    fn go_on_from(&mut self, saved: &Value, mut cx: TestContext) -> Option<(String, [Value; 2])> {
        let lost = self.migrate(saved, cx.now()).ok()?;
        let before = serde_json::to_value(self.snapshot(cx.now())).unwrap();
        // A strict restore takes only a state that the tree could be in.
        self.restore(&before, cx.now()).unwrap();
        self.play(3, &mut cx);
        Some((lost.to_string(), [before, serde_json::to_value(self.snapshot(cx.now())).unwrap()]))
    }
}

impl<T: Tree<Keys, TestContext> + Snapshot> Agent for T {}

/// With a checksum that fits, as no fuzzer would find one.
fn sealed(text: &str) -> Value {
    json!([3, 0, Hash::EMPTY.bytes(text.as_bytes()).bytes(&0_u64.to_le_bytes()).bits(32), text])
}

fn damaged(saved: &Value, choices: &mut Unstructured<'_>) -> Result<Value> {
    Ok(sealed(&choices::damaged(saved[3].as_str().unwrap(), choices)?))
}

fn migrate_in_both_back_ends(saved: &Value, cx: &TestContext) {
    let loaded = COMPILED_AS_SCRIPT.instance().go_on_from(saved, cx.clone());
    assert_eq!(Compiled::new().go_on_from(saved, cx.clone()), loaded, "{saved}");
}

/// `forged` is the text of a keyed snapshot.
fn edit([old_text, new_text]: [&str; 2], forged: Option<&str>, choices: &mut Unstructured<'_>) -> Result<()> {
    let load = |text| Loader::new().keep_state(true).parse::<Keys, Game>("fuzz.bt", text).ok();
    let Some((old, new)) = load(old_text).zip(load(new_text)) else { return Ok(()) };
    let mut cx = TestContext::new(1);
    let mut agent = old.instance();
    OPEN_RUNS.store(0, Relaxed);
    agent.play(choices.int_in_range(2..=6)?, &mut cx);
    let open_runs = OPEN_RUNS.load(Relaxed);

    let mut migrated = None;
    if let Some(saved) = agent.saved(&cx) {
        old.instance().restore(&saved, cx.now()).unwrap();
        let lost = old.instance().migrate(&saved, cx.now()).unwrap();
        assert!(lost.is_empty(), "{lost}\n{old_text}");
        migrated = new.instance().go_on_from(&saved, cx.clone());
        assert!(migrated.is_some() || new.instance().saved(&cx).is_none(), "{old_text}\n{new_text}");
        migrate_in_both_back_ends(&saved, &cx);
        new.instance()
            .go_on_from(&forged.map_or_else(|| damaged(&saved, choices), |text| Ok(sealed(text)))?, cx.clone());
    }

    old.replace("fuzz.bt", new_text).unwrap();
    if let Some((_, [_, expected])) = migrated.filter(|(lost, _)| lost == "nothing") {
        let mut reloaded = agent.clone();
        let mut cx = cx.clone();
        reloaded.play(3, &mut cx);
        assert_eq!(json!(reloaded.snapshot(cx.now())), expected, "a reload differs\n{old_text}\n{new_text}");
    }

    OPEN_RUNS.store(open_runs, Relaxed);
    for text in [new_text, old_text] {
        old.replace("fuzz.bt", text).unwrap();
        // It changes over while `target` has no value, or while it has one.
        if choices.arbitrary()? {
            agent.tick(&mut Keys::default(), &mut cx);
        }
        agent.play(choices.int_in_range(0..=2)?, &mut cx);
    }
    agent.reset(&mut Keys::default(), &mut cx);
    assert_eq!(OPEN_RUNS.load(Relaxed), 0, "{old_text}\n{new_text}");
    Ok(())
}

fn by_choices(choices: &mut Unstructured<'_>) -> Result<()> {
    if choices.ratio(1, 4)? {
        let mut cx = TestContext::new(1);
        let mut tree = Compiled::new();
        tree.play(choices.int_in_range(0..=6)?, &mut cx);
        migrate_in_both_back_ends(&damaged(&tree.saved(&cx).unwrap(), choices)?, &cx);
        return Ok(());
    }
    let [old, new] = choices::edited_tree(choices)?;
    edit([&old, &new], None, choices)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choices = &mut Unstructured::new(bytes);
    let parts: Vec<&str> = str::from_utf8(bytes).unwrap_or_default().splitn(3, "\n---\n").collect();
    _ = match parts[..] {
        [old, new] => edit([old, new], None, choices),
        [old, new, forged] => {
            migrate_in_both_back_ends(&sealed(forged), &TestContext::new(1));
            edit([old, new], Some(forged), choices)
        }
        _ => by_choices(choices),
    };
});
