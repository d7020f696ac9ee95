//! No pair of trees, and no text of a keyed snapshot, panics a migration, a reload or the ticks that follow.

#![no_main]

use std::time::Duration;

use bt_core::__private::edits::fingerprint::Hash;
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::testing::TestContext;
use bt_script::{Instance, Loader, dictionary};
use serde_json::{Value, json};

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
}

dictionary! { Game { nodes: [Work], context: [Clock, RandomBits, Logger] } }

fn play(agent: &mut Instance<Keys, Game>, cx: &mut TestContext) {
    let mut keys = Keys { seen: vec![1, 2], ..Keys::default() };
    for tick in 0..3 {
        keys.target = (tick != 1).then_some(tick);
        agent.tick(&mut keys, cx);
        agent.next_tick(&mut keys, cx);
        cx.advance(Duration::from_millis(600));
    }
}

/// With a checksum that fits, as no fuzzer would find one.
fn sealed(text: &str) -> Value {
    json!([3, 0, Hash::EMPTY.bytes(text.as_bytes()).bytes(&0_u64.to_le_bytes()).bits(32), text])
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split("\n---\n");
    let load = |text| Loader::new().keep_state(true).parse::<Keys, Game>("fuzz.bt", text).ok();
    let Some((old_text, new_text)) = parts.next().zip(parts.next()) else { return };
    let Some((old, new)) = load(old_text).zip(load(new_text)) else { return };
    let mut cx = TestContext::new(1);
    let mut agent = old.instance();
    play(&mut agent, &mut cx);

    let saved = serde_json::to_value(agent.keyed_snapshot(cx.now())).ok();
    if let Some(saved) = &saved {
        old.instance().restore(saved, cx.now()).unwrap();
        let lost = old.instance().migrate(saved, cx.now()).unwrap();
        assert!(lost.is_empty(), "{lost}");
    }
    for saved in saved.into_iter().chain(parts.next().map(sealed)) {
        let mut migrated = new.instance();
        if migrated.migrate(saved, cx.now()).is_ok() {
            play(&mut migrated, &mut cx.clone());
        }
    }
    old.replace("fuzz.bt", new_text).unwrap();
    play(&mut agent, &mut cx);
    agent.reset(&mut Keys::default(), &mut cx);
});
