//! How generated code reports to an observer. It is generic over [`Probe`], so a plain tick has no trace of one.

use super::outline::Frame;
use crate::inspect::{Observer, Report};
use crate::status::Status;

/// Ids are those of the tree whose code is running.
#[allow(unused_variables)]
pub trait Probe {
    type Outer;

    #[inline(always)]
    fn enter(&mut self, id: u32) {}

    #[inline(always)]
    fn result(&mut self, id: u32, status: Status) {}

    #[inline(always)]
    fn halt(&mut self, id: u32) {}

    #[inline(always)]
    fn report(&mut self, id: u32, report: Report<'_>) {}

    /// Goes into the tree that node `id` runs.
    fn descend(&mut self, id: u32) -> Self::Outer;

    fn ascend(&mut self, outer: Self::Outer);
}

impl Probe for () {
    type Outer = ();

    #[inline(always)]
    fn descend(&mut self, _: u32) {}

    #[inline(always)]
    fn ascend(&mut self, (): ()) {}
}

pub struct Watch<'a> {
    pub observer: &'a mut dyn Observer,
    pub frame: Frame,
}

impl Probe for Watch<'_> {
    type Outer = Frame;

    fn enter(&mut self, id: u32) {
        self.observer.enter(&self.frame.node(id));
    }

    fn result(&mut self, id: u32, status: Status) {
        self.observer.result(&self.frame.node(id), status);
    }

    fn halt(&mut self, id: u32) {
        self.observer.halt(&self.frame.node(id));
    }

    fn report(&mut self, id: u32, report: Report<'_>) {
        self.observer.report(&self.frame.node(id), report);
    }

    fn descend(&mut self, id: u32) -> Frame {
        let inner = self.frame.inside(id);
        core::mem::replace(&mut self.frame, inner)
    }

    fn ascend(&mut self, outer: Frame) {
        self.frame = outer;
    }
}
