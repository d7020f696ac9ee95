//! The loop that ticks a tree, and sleeps in between.

use core::any::Any;
use core::convert::Infallible;
use core::fmt;
use core::future::poll_fn;
use core::pin::pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::Slots;
use crate::{Clock, Status, Timestamp, Tree, Wake};

/// The most ticks before an event. A tree that polls is always due, and must still get its events.
const MAX_SETTLING_TICKS: u8 = 16;

/// Runs a tree to its end, on any executor or on a thread of its own, and sleeps whenever the tree needs no tick.
///
/// `Q` is its queue of events, which are of the type `E`.
///
/// ```
/// # use bt_core::{prelude::*, task::{Driver, Slots}};
/// use core::task::{Context, Poll, Waker};
/// use core::{cell::Cell, future::ready, pin::pin, time::Duration};
///
/// #[derive(Slots)]
/// struct World<'a> { micros: &'a Cell<u64> }
///
/// impl Clock for World<'_> {
///     fn now(&self) -> Timestamp { Timestamp::from_micros(self.micros.get()) }
/// }
///
/// async fn nap(clock: &Cell<u64>) -> Status {
///     // A real timer is `embassy_time::Timer::after_micros`, or tokio's `sleep` of that many microseconds.
///     let sleep = |micros| ready(clock.set(clock.get() + micros));
///     let mut driver = Driver::new(Duration::from_millis(10));
///     driver.run(&mut bt! { Wait(2s) }, &mut (), &mut World { micros: clock }, sleep).await
/// }
///
/// let clock = Cell::new(0);
/// let (mut task, mut executor) = (pin!(nap(&clock)), Context::from_waker(Waker::noop()));
/// assert!(task.as_mut().poll(&mut executor).is_pending());
/// assert_eq!((task.poll(&mut executor), clock.get()), (Poll::Ready(Status::Success), 2_000_000));
/// ```
pub struct Driver<E = Infallible, Q = fn(&mut Context<'_>) -> Poll<Option<Infallible>>> {
    pace_micros: u64,
    /// `None` once it has closed.
    queue: Option<Q>,
    /// Taken from the queue, for when the tree has settled. If the tree ends first, the next run gets it.
    event: Option<E>,
    as_any: fn(&E) -> &dyn Any,
}

impl Driver {
    /// A driver without events. While a tree polls, as a reactive test does, it sleeps for `pace` between ticks.
    #[inline]
    pub fn new(pace: Duration) -> Self {
        Self { pace_micros: Timestamp::from(pace).as_micros(), queue: None, event: None, as_any: |event| event }
    }

    /// Gives it a queue, whose events it [sends](Tree::send) in turn.
    ///
    /// `queue` answers as a stream's `poll_next` does: `None` once it has closed, and `Pending` only when it has
    /// arranged to wake the task. With tokio it is `|task| receiver.poll_recv(task)`.
    ///
    /// Before each event the tree is ticked until it needs no tick, at most 16 times. So a loop has begun its next round,
    /// and only an event that nothing awaits is dropped.
    pub fn events<E: Any, Q: FnMut(&mut Context<'_>) -> Poll<Option<E>>>(self, queue: Q) -> Driver<E, Q> {
        Driver { pace_micros: self.pace_micros, queue: Some(queue), event: None, as_any: |event| event }
    }

    /// As [`events`](Self::events), for events of several types. The tree is sent what is in each box.
    #[cfg(feature = "alloc")]
    pub fn boxed_events<Q: FnMut(&mut Context<'_>) -> Poll<Option<alloc::boxed::Box<dyn Any + Send>>>>(
        self,
        queue: Q,
    ) -> Driver<alloc::boxed::Box<dyn Any + Send>, Q> {
        Driver { as_any: |event| &**event, ..self.events(queue) }
    }
}

impl<E, Q: FnMut(&mut Context<'_>) -> Poll<Option<E>>> Driver<E, Q> {
    /// Ticks `tree` until it ends, and gives its result. Dropping the future halts the tree.
    ///
    /// `sleep` makes a timer for a number of microseconds, as a `Duration` would link 64-bit division into firmware.
    ///
    /// If the tree waits only for events and no more can come, it is halted, and the result is `Running`.
    pub fn run<'a, B, C: Clock + Slots, Timer: Future<Output = ()>>(
        &'a mut self,
        tree: &'a mut impl Tree<B, C>,
        blackboard: &'a mut B,
        cx: &'a mut C,
        mut sleep: impl FnMut(u64) -> Timer,
    ) -> impl Future<Output = Status> {
        // Made outside the block, so that a future that is never polled halts the tree too.
        let mut run = Run::new(tree, blackboard, cx);
        async move {
            let mut timer = pin!(None);
            poll_fn(|task| {
                let is_due = match self.step(&mut run, task) {
                    Next::End(status) => return Poll::Ready(status),
                    Next::Tick => true,
                    Next::Sleep(micros) => {
                        timer.set(micros.map(&mut sleep));
                        timer.as_mut().as_pin_mut().is_some_and(|timer| timer.poll(task).is_ready())
                    }
                };
                // Going back to the executor keeps a busy tree, or a flood of events, from starving other tasks.
                if is_due {
                    task.waker().wake_by_ref();
                }
                Poll::Pending
            })
            .await
        }
    }

    /// Ticks the tree, and sends it at most one event.
    pub(super) fn step<B, C: Clock + Slots>(
        &mut self,
        run: &mut Run<'_, B, C, impl Tree<B, C>>,
        task: &mut Context<'_>,
    ) -> Next {
        run.cx.set_waker(Some(task.waker()));
        let mut ticks = 0;
        loop {
            let status = run.tree.tick(run.blackboard, run.cx);
            if !status.is_running() {
                return Next::End(status);
            }
            let wake = run.tree.next_tick(run.blackboard, run.cx);
            self.receive(task);
            let Some(event) = &self.event else { return self.rest(run, wake) };
            ticks += 1;
            if !wake.is_due(run.cx.now()) || ticks == MAX_SETTLING_TICKS {
                run.tree.send((self.as_any)(event), run.blackboard, run.cx);
                run.was_polling = wake == Wake::Now;
                self.event = None;
                return Next::Tick;
            }
        }
    }

    fn receive(&mut self, task: &mut Context<'_>) {
        if let (None, Some(queue)) = (&self.event, &mut self.queue) {
            match queue(task) {
                Poll::Ready(Some(event)) => self.event = Some(event),
                Poll::Ready(None) => self.queue = None,
                Poll::Pending => {}
            }
        }
    }

    /// What follows a tick, when no event is waiting.
    fn rest<B, C: Clock + Slots>(&self, run: &mut Run<'_, B, C, impl Tree<B, C>>, wake: Wake) -> Next {
        let was_polling = core::mem::replace(&mut run.was_polling, wake == Wake::Now);
        match wake {
            Wake::Now if was_polling => Next::Sleep(Some(self.pace_micros)),
            // A loop that has slept asks for one tick between its rounds. That is not polling, so it is not delayed.
            Wake::Now => Next::Tick,
            Wake::At(due) => Next::Sleep(Some(due.as_micros().saturating_sub(run.cx.now().as_micros()))),
            Wake::OnEvent if self.queue.is_some() || run.has_futures() => Next::Sleep(None),
            Wake::OnEvent => Next::End(Status::Running),
        }
    }
}

impl<E, Q> fmt::Debug for Driver<E, Q> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").field("pace", &Duration::from_micros(self.pace_micros)).finish_non_exhaustive()
    }
}

pub(super) enum Next {
    End(Status),
    Tick,
    /// Until the waker is woken, or for at most these microseconds.
    Sleep(Option<u64>),
}

/// A tree that is being driven. Dropping this halts it.
pub(super) struct Run<'a, B, C: Slots, T: Tree<B, C>> {
    tree: &'a mut T,
    blackboard: &'a mut B,
    cx: &'a mut C,
    /// Whether it last asked for a tick at once.
    was_polling: bool,
}

impl<'a, B, C: Slots, T: Tree<B, C>> Run<'a, B, C, T> {
    pub fn new(tree: &'a mut T, blackboard: &'a mut B, cx: &'a mut C) -> Self {
        Self { tree, blackboard, cx, was_polling: true }
    }

    fn has_futures(&mut self) -> bool {
        let mut has_any = false;
        self.cx.__visit_ledgers(&mut |ledger| has_any |= ledger.runs() > 0);
        has_any
    }
}

impl<B, C: Slots, T: Tree<B, C>> Drop for Run<'_, B, C, T> {
    fn drop(&mut self) {
        self.tree.halt(self.blackboard, self.cx);
        self.cx.set_waker(None);
    }
}
