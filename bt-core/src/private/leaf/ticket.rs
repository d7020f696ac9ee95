//! The state of an `async` action. A tree can move, so the future is pinned in a slot, and the tree has only this.

use core::ops::ControlFlow;
use core::task::{Context, Poll};

use super::slot::{Ledger, Slot};
use crate::__private::probe::Probe;
use crate::observer::Report;
use crate::status::{Status, Wake};
use crate::task::AsyncAction;

const LOST: &str =
    "its future is gone: it missed a tick while another run waited for its slot, or this is another context";

/// A clone or a snapshot of it has no future, so there the action starts again.
#[derive(Debug, Default)]
pub struct Ticket {
    stage: Stage,
    /// The slot's, at the last tick.
    waker_number: u8,
    /// Once started, the run's number. Until then, the slot's count of polls at the last tick.
    number: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Unstarted,
    /// It has found the slot taken, perhaps by a run whose tree was dropped or restored into without a halt.
    Doubting,
    /// It has seen the run before it be ticked.
    Queuing,
    Started,
}

impl Ticket {
    /// One tick. It continues with what the function returned, or breaks with the leaf's status.
    #[inline]
    pub fn poll<A: AsyncAction>(
        &mut self,
        Slot { ledger, futures }: Slot<'_, A>,
        input: impl FnOnce() -> A::Input,
        id: u32,
        probe: &mut impl Probe,
    ) -> ControlFlow<Status, A::Output> {
        self.waker_number = ledger.waker_number;
        let stage = self.stage;
        if stage != Stage::Started {
            if self.must_wait(ledger) {
                if stage == Stage::Doubting {
                    probe.report(id, Report::SlotTaken);
                }
                return ControlFlow::Break(Status::Running);
            }
            self.number = futures.start(input());
            self.stage = Stage::Started;
            ledger.note_start();
        }
        let Some(answer) = futures.poll(self.number, &mut Context::from_waker(ledger.waker())) else {
            probe.report(id, Report::Fault(LOST));
            return ControlFlow::Break(Status::Failure);
        };
        ledger.polls = ledger.polls.wrapping_add(1);
        let Poll::Ready(output) = answer else { return ControlFlow::Break(Status::Running) };
        // The function may have returned `Running`, and then the next tick calls it again.
        self.stop(Slot { ledger, futures });
        ControlFlow::Continue(output)
    }

    /// Whether the slot is with a run that may still be in a tree. One that misses a whole tick is not, and loses it.
    #[inline(never)]
    fn must_wait(&mut self, ledger: &mut Ledger) -> bool {
        let is_new = self.stage == Stage::Unstarted;
        if !ledger.is_full() || (!is_new && self.number == ledger.polls) {
            return false;
        }
        // Only a second tick can tell, and a run that has been left behind would never ask for one.
        if is_new {
            ledger.waker().wake_by_ref();
        }
        self.stage = if is_new { Stage::Doubting } else { Stage::Queuing };
        self.number = ledger.polls;
        ledger.is_wanted = true;
        true
    }

    /// Drops the future here and now, so that its guards run in the tree's order of halts.
    #[inline]
    pub fn stop<A: AsyncAction>(&mut self, Slot { ledger, futures }: Slot<'_, A>) {
        if core::mem::take(&mut self.stage) == Stage::Started && futures.free(self.number) {
            ledger.note_end();
        }
    }

    #[inline]
    pub fn next_tick<A: AsyncAction>(&self, Slot { ledger, .. }: Slot<'_, A>) -> Wake {
        let has_this_waker = ledger.waker.is_some() && self.waker_number == ledger.waker_number;
        if has_this_waker && self.stage != Stage::Unstarted { Wake::OnEvent } else { Wake::Now }
    }
}

impl Clone for Ticket {
    #[inline]
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Ticket {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_unit()
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Ticket {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        <()>::deserialize(from).map(|()| Self::default())
    }
}
