//! `async` actions, ticked by hand.

use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use bt_core::Status::{Failure, Running, Success};
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::task::{Heap, Slots, Stack, boxed, pinned};
use bt_script::{Script, dictionary};

use crate::{Blame, both};

/// Jobs that end when a test says so.
#[derive(Default)]
struct Shop {
    log: Mutex<Vec<String>>,
    finished: Mutex<Vec<u8>>,
    wakers: Mutex<Vec<Waker>>,
}

struct Working<'a>(&'a Shop, u8);

impl Drop for Working<'_> {
    fn drop(&mut self) {
        self.0.log.lock().unwrap().push(format!("-{}", self.1));
    }
}

impl Shop {
    /// Job 13 fails.
    async fn work(&self, job: u8) -> Result<u8, i8> {
        self.log.lock().unwrap().push(format!("+{job}"));
        let _working = Working(self, job);
        poll_fn(|task| {
            self.wakers.lock().unwrap().push(task.waker().clone());
            if self.finished.lock().unwrap().contains(&job) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        if job == 13 { Err(-13) } else { Ok(job * 2) }
    }

    fn finish(&self, job: u8) {
        self.finished.lock().unwrap().push(job);
        self.wakers.lock().unwrap().drain(..).for_each(Waker::wake);
    }

    /// The starts and ends since the last call.
    fn log(&self) -> String {
        std::mem::take(&mut *self.log.lock().unwrap()).join(" ")
    }
}

#[action]
async fn alone(job: u8, cx: &Shop) -> Result<u8, i8> {
    cx.work(job).await
}

#[action]
async fn many(job: u8, cx: &Shop) -> Result<u8, i8> {
    cx.work(job).await
}

/// Asks for another tick, and so for another run.
#[action]
async fn rerun(cx: &Shop) -> Status {
    cx.log.lock().unwrap().push("ran".into());
    Running
}

#[derive(Slots)]
struct Context<'a> {
    alone: Stack<'a, alone>,
    many: Heap<'a, many>,
    rerun: Stack<'a, rerun>,
}

#[derive(Blackboard, Default)]
struct Keys {
    job: u8,
    done: u8,
    fault: Option<i8>,
    list: Vec<u8>,
}

dictionary! { Jobs { nodes: [alone, many, rerun] } }

#[derive(Default)]
struct Bell(AtomicBool);

impl std::task::Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

impl Bell {
    fn given_to(cx: &mut impl Slots) -> Arc<Self> {
        let bell = Arc::new(Self::default());
        cx.set_waker(Some(&bell.clone().into()));
        bell
    }

    fn has_rung(&self) -> bool {
        self.0.swap(false, Relaxed)
    }

    /// Ticks as a host that sleeps would, until the tree ends or nothing asks for another tick.
    fn tick<C>(&self, tree: &mut impl Tree<Keys, C>, keys: &mut Keys, cx: &mut C) -> Status {
        for _ in 0..10 {
            self.has_rung();
            let status = tree.tick(keys, cx);
            if status != Running || (tree.next_tick(keys, cx) == Wake::OnEvent && !self.has_rung()) {
                return status;
            }
        }
        panic!("the tree never sleeps")
    }
}

macro_rules! set_up {
    ($shop:ident, $keys:ident, $cx:ident) => {
        let $shop = Shop::default();
        let $keys = &mut Keys::default();
        let $cx =
            &mut Context { alone: pinned!(alone, &$shop), many: boxed!(many, &$shop), rerun: pinned!(rerun, &$shop) };
    };
}

both!(plain_ticks_poll_and_the_result_reaches_keys, Keys, Jobs, {
    Sequence[alone(job, => done), many(13, err => fault)]
}, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    let mut blame = Blame::default();
    keys.job = 4;
    assert_eq!((tree.tick(keys, cx), tree.next_tick(keys, cx)), (Running, Wake::Now));
    // The run has its own copy of the port.
    keys.job = 5;
    shop.finish(4);
    assert_eq!((tree.tick(keys, cx), keys.done), (Running, 8));
    shop.finish(13);
    assert_eq!((tree.observed(&mut blame).tick(keys, cx), keys.fault), (Failure, Some(-13)));
    assert_eq!((shop.log(), blame.0.join("; ")), ("+4 -4 +13 -13".into(), "2 many: -13; 2 fails".into()));
});

both!(a_halt_drops_the_futures_in_the_order_of_the_tree, Keys, Jobs, {
    Finally[Parallel[many(1), alone(2), many(3)], many(4)]
}, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    tree.tick(keys, cx);
    tree.halt(keys, cx);
    assert_eq!(shop.log(), "+1 +2 +3 -1 -2 -3 +4 -4");
    assert_eq!(format!("{:?} {:?}", cx.alone, cx.many), "Stack { runs: 0 } Heap { runs: 0 }");
});

both!(a_halt_drops_a_future_whose_key_has_gone, Keys, Jobs, { alone(1, => list[0]) }, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    keys.list.push(0);
    tree.tick(keys, cx);
    keys.list.clear();
    tree.halt(keys, cx);
    assert_eq!(shop.log(), "+1 -1");
});

both!(the_tree_sleeps_until_the_latest_waker_is_woken, Keys, Jobs, { many(1) }, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    let first = Bell::given_to(cx);
    assert_eq!((tree.tick(keys, cx), tree.next_tick(keys, cx), first.has_rung()), (Running, Wake::OnEvent, false));
    let second = Bell::given_to(cx);
    assert_eq!(tree.next_tick(keys, cx), Wake::Now, "the future does not know the new waker yet");
    assert_eq!(second.tick(&mut tree, keys, cx), Running);
    shop.finish(1);
    assert_eq!((second.has_rung(), tree.tick(keys, cx)), (true, Success));
});

both!(runs_take_turns_on_the_stack, Keys, Jobs, { Parallel[Sequence[many(9), alone(1)], alone(2), alone(3)] }, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    let mut blame = Blame::default();
    let bell = Bell::given_to(cx);
    for (job, log) in [(0, "+9 +2"), (9, "-9"), (2, "-2 +3"), (3, "-3 +1")] {
        shop.finish(job);
        assert_eq!((bell.tick(&mut tree.observed(&mut blame), keys, cx), &*shop.log()), (Running, log));
    }
    shop.finish(1);
    assert_eq!(tree.tick(keys, cx), Success);
    assert_eq!(blame.0, ["5", "3"].map(|id| format!("{id} alone: waits for its slot, which another run has")));
});

both!(a_branch_that_takes_over_starts_after_the_old_one_is_dropped, Keys, Jobs, {
    ReactiveSelector[Sequence[Check(job > 0), alone(job)], alone(40)]
}, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    let bell = Bell::given_to(cx);
    tree.tick(keys, cx);
    keys.job = 30;
    assert_eq!((bell.tick(&mut tree, keys, cx), &*shop.log()), (Running, "+40 -40 +30"));
});

both!(a_run_that_is_left_behind_loses_its_slot, Keys, Jobs, { alone(job) }, |new| {
    set_up!(shop, keys, cx);
    let (mut left, mut next) = (new(), new());
    let mut blame = Blame::default();
    let bell = Bell::given_to(cx);
    left.tick(keys, cx);
    keys.job = 1;
    assert_eq!((bell.tick(&mut next, keys, cx), &*shop.log()), (Running, "+0 -0 +1"));

    assert_eq!(left.observed(&mut blame).tick(keys, cx), Failure);
    assert!(blame.0[0].starts_with("0 alone: its future is gone"), "{:?}", blame.0);
    shop.finish(1);
    assert_eq!((next.tick(keys, cx), &*shop.log()), (Success, "-1"));
});

both!(a_run_fails_in_another_context, Keys, Jobs, { many(1) }, |new| {
    set_up!(shop, keys, cx);
    set_up!(other_shop, other_keys, other_cx);
    let mut tree = new();
    tree.tick(keys, cx);
    assert_eq!((tree.tick(other_keys, other_cx), &*other_shop.log()), (Failure, ""));
});

both!(a_clone_or_a_restored_tree_starts_the_action_again, Keys, Jobs, { Sequence[many(1), alone(2)] }, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    let bell = Bell::given_to(cx);
    shop.finish(1);
    tree.tick(keys, cx);
    assert_eq!(shop.log(), "+1 -1 +2");

    // The tree is not halted first, so its future is still in the slot.
    let saved = serde_json::to_string(&tree.snapshot(Timestamp::ZERO)).unwrap();
    tree.restore(&mut serde_json::Deserializer::from_str(&saved), Timestamp::ZERO).unwrap();
    assert_eq!(tree.next_tick(keys, cx), Wake::Now);
    assert_eq!((bell.tick(&mut tree, keys, cx), &*shop.log()), (Running, "-2 +2"));

    let mut clone = tree.clone();
    tree.halt(keys, cx);
    assert_eq!((clone.tick(keys, cx), &*shop.log()), (Running, "-2 +2"));
});

both!(a_function_that_returns_running_is_called_again, Keys, Jobs, { rerun }, |new| {
    set_up!(shop, keys, cx);
    let mut tree = new();
    Bell::given_to(cx);
    assert_eq!([(); 2].map(|()| (tree.tick(keys, cx), tree.next_tick(keys, cx))), [(Running, Wake::Now); 2]);
    assert_eq!(shop.log(), "ran ran");
});

#[test]
fn a_reload_drops_the_future_of_the_old_tree() {
    set_up!(shop, keys, cx);
    let script = Script::<Keys, Jobs>::parse("test.bt", "alone(1)").unwrap();
    let mut tree = script.instance();
    tree.tick(keys, cx);
    script.replace("test.bt", "alone(2)").unwrap();
    assert_eq!((tree.tick(keys, cx), &*shop.log()), (Running, "+1 -1 +2"));
}

#[test]
fn under_keep_state_a_future_runs_on_with_its_old_ports() {
    set_up!(shop, keys, cx);
    let loader = bt_script::Loader::new().keep_state(true);
    let script = loader.parse::<Keys, Jobs>("test.bt", "Parallel[alone(1, => done), many(2)]").unwrap();
    let mut tree = script.instance();
    tree.tick(keys, cx);
    script.replace("test.bt", "Sequence[Succeed, alone(7, => done)]").unwrap();
    assert_eq!((tree.tick(keys, cx), &*shop.log()), (Running, "+1 +2 -2"));
    shop.finish(1);
    assert_eq!((tree.tick(keys, cx), keys.done), (Success, 2));
}

#[test]
fn a_heap_can_be_a_component() {
    fn is_send_and_sync<T: Send + Sync + 'static>() {}
    is_send_and_sync::<Heap<'static, many>>();
}

/// Whatever the order in which jobs end, trees are halted or they are dropped, a host that sleeps sees every run through.
#[test]
fn no_story_leaves_a_tree_asleep_with_work_to_do() {
    bt! {
        tree Busy for Keys {
            Parallel[Repeat(2)< alone(1) >, Sequence[many(2), alone(3)], FirstToEnd[alone(4), many(5)], alone(6)]
        }
    }

    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..300 {
        set_up!(shop, keys, cx);
        let mut tree = Busy::new();
        let bell = Bell::given_to(cx);
        let mut jobs = [1, 2, 3, 4, 5, 6];
        random.shuffle(&mut jobs);
        let mut status = bell.tick(&mut tree, keys, cx);
        for job in jobs {
            match random.u8(..4) {
                0 => tree = Busy::new(),
                1 => tree.halt(keys, cx),
                _ => {}
            }
            shop.finish(job);
            if bell.has_rung() || tree.next_tick(keys, cx) == Wake::Now {
                status = bell.tick(&mut tree, keys, cx);
            }
        }
        assert_eq!(status, Success, "{jobs:?}: {}", shop.log());
    }
}
