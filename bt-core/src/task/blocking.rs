//! The driver on a thread, with no executor.

use core::task::{Context, Poll, Waker};
use core::time::Duration;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::Slots;
use super::driver::{Driver, Next, Run};
use crate::{Clock, Status, Tree};

impl<E, Q: FnMut(&mut Context<'_>) -> Poll<Option<E>>> Driver<E, Q> {
    /// As [`run`](Self::run), but this thread sleeps. The context's clock must keep real time.
    ///
    /// ```
    /// # use bt_core::{prelude::*, task::{Driver, Slots}};
    /// use std::time::{Duration, Instant};
    ///
    /// #[derive(Slots)]
    /// struct World { origin: Instant }
    ///
    /// impl Clock for World {
    ///     fn now(&self) -> Timestamp { self.origin.elapsed().into() }
    /// }
    ///
    /// let mut world = World { origin: Instant::now() };
    /// let status = Driver::new(Duration::from_millis(10)).run_blocking(&mut bt! { Wait(5ms) }, &mut (), &mut world);
    /// assert!(status.is_success() && world.now() >= Timestamp::from_millis(5));
    /// ```
    pub fn run_blocking<B, C: Clock + Slots>(
        &mut self,
        tree: &mut impl Tree<B, C>,
        blackboard: &mut B,
        cx: &mut C,
    ) -> Status {
        let alarm = Arc::new(Alarm::default());
        let waker = Waker::from(alarm.clone());
        let mut run = Run::new(tree, blackboard, cx);
        loop {
            match self.step(&mut run, &mut Context::from_waker(&waker)) {
                Next::End(status) => return status,
                Next::Tick => {}
                Next::Sleep(micros) => alarm.wait(micros.map_or(Duration::MAX, Duration::from_micros)),
            }
        }
    }
}

/// Unparking the thread would not do: a leaf that blocks on a channel could use that up.
#[derive(Default)]
struct Alarm {
    has_rung: Mutex<bool>,
    bell: Condvar,
}

impl Alarm {
    fn wait(&self, longest: Duration) {
        let has_rung = self.has_rung.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.bell.wait_timeout_while(has_rung, longest, |has_rung| !*has_rung);
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

impl std::task::Wake for Alarm {
    fn wake(self: Arc<Self>) {
        *self.has_rung.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.bell.notify_one();
    }
}
