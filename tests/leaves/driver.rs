//! The driver, on tokio's paused clock and on a thread.

use std::any::Any;
use std::cell::Cell;
use std::future::pending;
use std::time::Duration;

use bt_core::Status::{Running, Success};
use bt_core::prelude::*;
use bt_core::task::{Driver, Slots, Stack, pinned};
use bt_script::dictionary;
use tokio::sync::{Notify, mpsc};
use tokio::time::{Instant, Sleep, sleep, timeout};

use crate::both;

const PACE: Duration = Duration::from_millis(10);

fn timer(micros: u64) -> Sleep {
    sleep(Duration::from_micros(micros))
}

fn block_on<T>(task: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(task)
}

#[derive(Blackboard, Default)]
struct Keys {
    ticks: u32,
    event: u8,
    heard: Vec<u8>,
}

#[action]
async fn nap(millis: u64) {
    sleep(Duration::from_millis(millis)).await;
}

/// Never ends and never asks for a tick, but counts those that it gets.
#[derive(Action)]
struct Count<'a> {
    ticks: &'a mut u32,
}

impl<C> Tick<C> for Count<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.ticks += 1;
        Running
    }

    fn next_tick(&mut self, _: &mut C) -> Wake {
        Wake::OnEvent
    }
}

#[derive(Slots)]
struct Context<'a> {
    origin: Instant,
    nap: Stack<'a, nap>,
}

impl Clock for Context<'_> {
    fn now(&self) -> Timestamp {
        self.origin.elapsed().into()
    }
}

dictionary! { Nodes { nodes: [nap, Count], context: [Clock] } }

/// Runs `tree` with these events already in a queue, which then closes. Gives the milliseconds that it took.
fn run(mut tree: impl for<'a> Tree<Keys, Context<'a>>, events: &[u8]) -> (Status, u64, Keys) {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    events.iter().for_each(|&event| sender.send(event).unwrap());
    drop(sender);
    block_on(async {
        let mut keys = Keys::default();
        let mut cx = Context { origin: Instant::now(), nap: pinned!(nap) };
        let mut driver = Driver::new(PACE).events(|task| receiver.poll_recv(task));
        let status = driver.run(&mut tree, &mut keys, &mut cx, timer).await;
        (status, cx.now().as_millis(), keys)
    })
}

both!(it_ticks_only_for_wakers_and_deadlines, Keys, Nodes, {
    FirstToEnd[Count(=> ticks), Sequence[nap(500), Wait(1s), Invert< Timeout(2s)< nap(9000) > >]]
}, |new| {
    let (status, millis, keys) = run(new(), &[]);
    assert_eq!((status, millis, keys.ticks), (Success, 3_500, 4));
});

both!(it_paces_a_tree_that_polls, Keys, Nodes, { Repeat(5)< Let(ticks + 1, => ticks) > }, |new| {
    let (status, millis, keys) = run(new(), &[]);
    assert_eq!((status, millis, keys.ticks), (Success, 40, 5));
});

both!(a_loop_that_sleeps_is_not_paced, Keys, Nodes, { Repeat(5)< nap(3) > }, |new| {
    assert_eq!(run(new(), &[]).1, 15);
});

both!(a_loop_hears_every_event_and_a_closed_queue_ends_it, Keys, Nodes, {
    Forever< Sequence[WaitFor::<u8>(=> event), Repeat(3)< Succeed >, Push(event, => heard)] >
}, |new| {
    let (status, _, keys) = run(new(), &[1, 2, 3, 4]);
    assert_eq!((status, keys.heard), (Running, vec![1, 2, 3, 4]));
});

both!(a_tree_that_never_settles_still_gets_its_events, Keys, Nodes, {
    FirstToEnd[Forever< Succeed >, Repeat(3)< Sequence[WaitFor::<u8>(=> event), Push(event, => heard)] >]
}, |new| {
    let (status, millis, keys) = run(new(), &[1, 2, 3]);
    assert_eq!((status, millis, keys.heard), (Success, 0, vec![1, 2, 3]));
});

both!(only_an_event_that_nothing_awaits_is_dropped, Keys, Nodes, {
    Sequence[WaitFor::<u8>(is: 2), WaitFor::<u8>(=> event)]
}, |new| {
    let (status, _, keys) = run(new(), &[1, 2, 3]);
    assert_eq!((status, keys.event), (Success, 3));
});

#[test]
fn an_event_that_comes_as_the_tree_ends_is_kept_for_the_next_run() {
    bt! { tree Serve for Keys { Sequence[WaitFor::<u8>(=> event), Push(event, => heard), WaitFor::<char>, Repeat(3)< Succeed >] } }

    let (sender, mut receiver) = mpsc::unbounded_channel::<Box<dyn Any + Send>>();
    for number in [1_u8, 2] {
        sender.send(Box::new(number)).unwrap();
        sender.send(Box::new('.')).unwrap();
    }
    drop(sender);
    let mut keys = Keys::default();
    block_on(async {
        let mut cx = Context { origin: Instant::now(), nap: pinned!(nap) };
        let mut driver = Driver::new(PACE).boxed_events(|task| receiver.poll_recv(task));
        while driver.run(&mut Serve::new(), &mut keys, &mut cx, timer).await == Success {}
    });
    assert_eq!(keys.heard, [1, 2]);
}

#[test]
fn dropping_the_future_halts_the_tree_even_if_it_was_never_polled() {
    bt! { tree Guarded for Keys { Finally[nap(1000), Let(ticks + 1, => ticks)] } }

    block_on(async {
        let mut tree = Guarded::new();
        let mut keys = Keys::default();
        let mut cx = Context { origin: Instant::now(), nap: pinned!(nap) };
        assert!(timeout(PACE, Driver::new(PACE).run(&mut tree, &mut keys, &mut cx, timer)).await.is_err());
        assert_eq!((keys.ticks, &*format!("{:?}", cx.nap)), (1, "Stack { runs: 0 }"));

        tree.tick(&mut keys, &mut cx);
        assert_eq!(tree.next_tick(&mut keys, &mut cx), Wake::Now, "the driver has taken its waker back");
        drop(Driver::new(PACE).run(&mut tree, &mut keys, &mut cx, timer));
        assert_eq!(keys.ticks, 2);
    });
}

#[test]
fn a_blocked_thread_is_woken_by_futures_events_and_deadlines() {
    /// Tells the other thread to go on, and waits for its answer.
    #[action]
    async fn ask(cx: (&std::sync::mpsc::Sender<()>, &Notify)) {
        cx.0.send(()).unwrap();
        cx.1.notified().await;
    }

    #[action]
    async fn hold(cx: &Cell<bool>) {
        struct Held<'a>(&'a Cell<bool>);

        impl Drop for Held<'_> {
            fn drop(&mut self) {
                self.0.set(true);
            }
        }

        let _held = Held(cx);
        pending().await
    }

    #[derive(Slots)]
    struct World<'a> {
        origin: std::time::Instant,
        ask: Stack<'a, ask>,
        hold: Stack<'a, hold>,
    }

    impl Clock for World<'_> {
        fn now(&self) -> Timestamp {
            self.origin.elapsed().into()
        }
    }

    bt! {
        tree Talk for Keys {
            FirstToEnd[hold, Sequence[Wait(1ms), Parallel[Repeat(200)< ask >, WaitFor::<u8>(=> event)]]]
        }
    }

    let (sender, mut receiver) = mpsc::unbounded_channel();
    let (question, questions) = std::sync::mpsc::channel();
    let answer = &Notify::new();
    let is_released = Cell::new(false);
    let mut keys = Keys::default();
    let status = std::thread::scope(|scope| {
        scope.spawn(move || {
            questions.iter().take(200).for_each(|()| answer.notify_one());
            sender.send(7_u8).unwrap();
        });
        let origin = std::time::Instant::now();
        let mut cx = World { origin, ask: pinned!(ask, (&question, answer)), hold: pinned!(hold, &is_released) };
        let mut driver = Driver::new(Duration::ZERO).events(|task| receiver.poll_recv(task));
        driver.run_blocking(&mut Talk::new(), &mut keys, &mut cx)
    });
    assert_eq!((status, keys.event, is_released.get()), (Success, 7, true));
}
