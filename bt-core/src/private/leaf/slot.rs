//! What the two kinds of slot share: the futures of one `async` action, and the record that is kept of them.

use core::task::{Context, Poll, Waker};

use crate::task::AsyncAction;

/// One slot, lent for a call of its leaf.
pub struct Slot<'s, A: AsyncAction> {
    pub(crate) ledger: &'s mut Ledger,
    pub(crate) futures: &'s mut dyn Futures<A>,
}

/// The futures of the runs of `A`, each under a number.
pub trait Futures<A: AsyncAction> {
    /// Gives the new run's number. Where there is room for only one, the old one is dropped.
    fn start(&mut self, input: A::Input) -> u32;

    /// `None` if there is no such run.
    fn poll(&mut self, run: u32, task: &mut Context<'_>) -> Option<Poll<A::Output>>;

    /// Drops a run's future, and says whether there was one.
    fn free(&mut self, run: u32) -> bool;
}

/// The part of a slot that is the same for every action, and so is compiled once.
pub struct Ledger {
    pub(super) waker: Option<Waker>,
    /// Changes with the waker, so that a run can tell that its future knows only an earlier one.
    pub(super) waker_number: u8,
    pub(super) has_room_for_many: bool,
    /// Whether a run is waiting its turn.
    pub(super) is_wanted: bool,
    pub(super) runs: u32,
    /// How often a future has been polled. It shows a waiting run whether the one before it is still in a tree.
    pub(super) polls: u32,
}

impl Ledger {
    pub const FOR_ONE: Self = Self::new(false);
    pub const FOR_MANY: Self = Self::new(true);

    const fn new(has_room_for_many: bool) -> Self {
        Self { waker: None, waker_number: 0, has_room_for_many, is_wanted: false, runs: 0, polls: 0 }
    }

    pub(crate) fn runs(&self) -> u32 {
        self.runs
    }

    pub(crate) fn set_waker(&mut self, waker: Option<&Waker>) {
        if !self.waker.as_ref().zip(waker).is_some_and(|(old, new)| old.will_wake(new)) {
            self.waker = waker.cloned();
            self.waker_number = self.waker_number.wrapping_add(1);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        !self.has_room_for_many && self.runs > 0
    }

    pub(super) fn waker(&self) -> &Waker {
        self.waker.as_ref().unwrap_or(Waker::noop())
    }

    pub(super) fn note_start(&mut self) {
        self.runs += u32::from(!self.is_full());
    }

    #[inline(never)]
    pub(super) fn note_end(&mut self) {
        self.runs -= 1;
        if core::mem::take(&mut self.is_wanted) {
            self.waker().wake_by_ref();
        }
    }
}

/// Makes the futures of an action, each with a clone of `cx`.
///
/// `start` comes first, so that rustc knows what to coerce `cx` to.
#[inline(always)]
pub fn starter<Input, Cx: Clone, F>(start: impl Fn(Input, Cx) -> F, cx: Cx) -> impl Fn(Input) -> F {
    move |input| start(input, cx.clone())
}
