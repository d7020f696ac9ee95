//! What scripts allocate. It is one test in a crate of its own, because the allocator counts every thread.

use std::alloc::System;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, dictionary};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Blackboard)]
struct Keys {
    hp: u32,
    seen: Vec<u32>,
    target: Option<u32>,
}

#[action]
fn pick(among: &[u32], least: u32, why: &'static str, found: &mut Option<u32>) -> bool {
    *found = among.iter().copied().find(|&id| id >= least);
    !why.is_empty()
}

dictionary! { Game { nodes: [pick], context: [Clock, RandomBits, Logger] } }

const BUSY: &str = r#"Sequence[
    pick(seen, hp % 7 + 1, "near", => target), With(let prey: u32 = target?)< Let(hp + prey.min(2), => hp) >,
    ForEach([1, 2], => target)< RandomChoice(weights: seen)[Log("a"), Check(target != Some(hp))] >, Wait(0s),
]"#;

#[test]
fn ticks_allocate_nothing_and_reloads_keep_nothing() {
    let script = Script::<Keys, Game>::parse("busy.bt", BUSY).unwrap();
    let mut agent = script.instance();
    let mut keys = Keys { hp: 9, seen: vec![3, 9], target: None };
    let mut cx = TestContext::new(1);

    let region = Region::new(ALLOCATOR);
    let successes = (0..100).filter(|_| agent.tick(&mut keys, &mut cx) == Status::Success).count();
    assert_eq!((successes, region.change().allocations), (50, 0));

    let mut live_after = |reloads: u32| {
        for number in 0..reloads {
            script
                .replace(
                    "busy.bt",
                    &format!(
                        "let n: u32 = {number:05}; Sequence[Log(\"{number:05}\"), pick(seen, n, \"near\", => target)]"
                    ),
                )
                .unwrap();
            agent.tick(&mut keys, &mut cx);
        }
        let stats = ALLOCATOR.stats();
        stats.bytes_allocated - stats.bytes_deallocated
    };
    let before = live_after(10);
    assert!(live_after(10_000) <= before);
}
