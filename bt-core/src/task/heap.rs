//! The slot in which runs overlap.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};

use sync_wrapper::SyncWrapper;

use super::{AsyncAction, HasSlot, Slots};
use crate::__private::leaf::slot::{Futures, Ledger, Slot};

/// Any number of futures of the action `A`, each in a box. [`boxed!`](crate::boxed) makes one.
///
/// The futures are `Send`, and the slot is `Send` and `Sync`. `'a` is for what they borrow, and is `'static` in a spawned task.
/// The future of a tree that is dropped without a halt stays here until the slot is dropped.
///
/// ```
/// # use bt_core::{prelude::*, task::{Heap, Slots, boxed}};
/// use std::sync::Arc;
///
/// #[action]
/// async fn hold(cx: Arc<()>) {
///     let _held = cx;
///     core::future::pending().await
/// }
///
/// #[derive(Slots)]
/// struct Server { hold: Heap<'static, hold> }
///
/// let handle = Arc::new(());
/// let mut server = Server { hold: boxed!(hold, handle.clone()) };
/// let before = Arc::strong_count(&handle);
/// bt! { Parallel[hold, hold, hold] }.tick(&mut (), &mut server);
/// assert_eq!(Arc::strong_count(&handle), before + 3);
/// ```
pub struct Heap<'a, A: AsyncAction> {
    // Few futures are `Sync`, but a component of an ECS must be.
    futures: SyncWrapper<Box<dyn Futures<A> + Send + 'a>>,
    ledger: Ledger,
}

/// Makes a [`Heap`](crate::task::Heap) for an action. Each run gets a clone of the second argument as its `cx`.
/// That type has an example.
#[macro_export]
macro_rules! boxed {
    ($action:ty $(,)?) => {
        $crate::boxed!($action, ())
    };
    ($action:ty, $cx:expr $(,)?) => {
        $crate::task::Heap::<$action>::__new($crate::__private::leaf::slot::starter(<$action>::__start, $cx))
    };
}

impl<'a, A: AsyncAction> Heap<'a, A> {
    #[doc(hidden)]
    pub fn __new<F: Future<Output = A::Output> + Send + 'a>(start: impl Fn(A::Input) -> F + Send + 'a) -> Self {
        let boxes = Boxes { by_run: BTreeMap::new(), latest_run: 0, start };
        Self { futures: SyncWrapper::new(Box::new(boxes)), ledger: Ledger::FOR_MANY }
    }
}

impl<A: AsyncAction> HasSlot<A> for Heap<'_, A> {
    #[inline]
    fn __slot(&mut self) -> Slot<'_, A> {
        Slot { ledger: &mut self.ledger, futures: &mut **self.futures.get_mut() }
    }
}

impl<A: AsyncAction> Slots for Heap<'_, A> {
    #[inline]
    fn __visit_ledgers(&mut self, visit: &mut dyn FnMut(&mut Ledger)) {
        visit(&mut self.ledger);
    }
}

impl<A: AsyncAction> fmt::Debug for Heap<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Heap").field("runs", &self.ledger.runs()).finish()
    }
}

struct Boxes<F, Start> {
    by_run: BTreeMap<u32, Pin<Box<F>>>,
    latest_run: u32,
    start: Start,
}

impl<A: AsyncAction, F: Future<Output = A::Output>, Start: Fn(A::Input) -> F> Futures<A> for Boxes<F, Start> {
    fn start(&mut self, input: A::Input) -> u32 {
        self.latest_run = self.latest_run.wrapping_add(1);
        // The numbers wrap, and a run may outlast that.
        while self.by_run.contains_key(&self.latest_run) {
            self.latest_run = self.latest_run.wrapping_add(1);
        }
        self.by_run.insert(self.latest_run, Box::pin((self.start)(input)));
        self.latest_run
    }

    fn poll(&mut self, run: u32, task: &mut Context<'_>) -> Option<Poll<A::Output>> {
        Some(self.by_run.get_mut(&run)?.as_mut().poll(task))
    }

    fn free(&mut self, run: u32) -> bool {
        self.by_run.remove(&run).is_some()
    }
}
