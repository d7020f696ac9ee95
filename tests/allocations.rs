//! A tree allocates nothing from `new` to drop. This is a binary of its own because the count is global.

use std::alloc::System;
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::testing::TestContext;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Blackboard, Default)]
struct Keys {
    blows: u32,
    item: u8,
    seen: heapless::Vec<u8, 4>,
    near: heapless::Vec<u8, 4>,
}

#[derive(Action)]
struct Attack<'a> {
    blows: &'a mut u32,
    #[bt(state)]
    wound_up: bool,
}

impl<C> Tick<C> for Attack<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.blows += u32::from(self.wound_up);
        if std::mem::replace(&mut self.wound_up, true) { Status::Success } else { Status::Running }
    }
}

bt! {
    #[derive(Clone)]
    tree Fighter for Keys {
        FirstToEnd[
            Listen::<u8>(=> item)< Push(item, => seen) >,
            ReactiveSwitch[
                Case[Includes(seen, 7), Cooldown(1s)< Filter(seen, => item, => near)< Log("saw {item}") > >],
                RandomChoice(weights: [1, 2])[Combo(=> blows), Finally[Wait(200ms, jitter: 50ms), Concat(near, [1], => near)]],
            ],
        ]
    }

    tree Combo(blows: &mut u32) { Timeout(5s)< Repeat(3)< Attack(=> blows) > > }
}

fn whole_life() -> u32 {
    let mut tree = Fighter::new();
    let mut keys = Keys::default();
    let mut cx = TestContext::new(1);
    for round in 0..1000_u32 {
        tree.tick(&mut keys, &mut cx);
        tree.send(&7_u8, &mut keys, &mut cx);
        tree.next_tick(&mut keys, &mut cx);
        cx.advance(Duration::from_millis(100));
        match round % 100 {
            33 => tree.halt(&mut keys, &mut cx),
            66 => tree.reset(&mut keys, &mut cx),
            7 => {
                let mut buffer = [0; 2_048];
                let saved = postcard::to_slice(&tree.keyed_snapshot(cx.now()), &mut buffer).unwrap();
                assert!(tree.migrate(&mut postcard::Deserializer::from_bytes(saved), cx.now()).unwrap().is_empty());
            }
            _ => tree = tree.clone(),
        }
    }
    keys.blows
}

/// The test harness may allocate on its own thread just after it starts this one, so the least of several counts is taken.
#[test]
fn nothing_is_allocated_from_new_to_drop() {
    let allocations = |work: fn() -> u32| {
        let count = |_| {
            let region = Region::new(ALLOCATOR);
            assert!(work() > 0);
            region.change().allocations + region.change().reallocations
        };
        (0..5).map(count).min()
    };
    assert_eq!(allocations(whole_life), Some(0));
    assert_eq!(allocations(|| *std::hint::black_box(Box::new(1))), Some(1), "the counter counts");
}
