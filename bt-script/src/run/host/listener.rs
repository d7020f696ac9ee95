//! How a listed leaf's error reaches the observer.

use std::fmt;

use bt_core::__private::probe::Probe;
use bt_core::__private::trial::OnTrial;
use bt_core::inspect::{NodeInfo, Observer, Report};

/// An observer, and the leaf that is being ticked.
pub(crate) struct Listener<'a> {
    pub observer: &'a mut dyn Observer,
    pub node: &'a NodeInfo<'a>,
}

/// The probe of a leaf that reports.
pub(crate) struct Listening<'a>(pub Option<Listener<'a>>);

impl OnTrial for Listening<'_> {}

impl Probe for Listening<'_> {
    type Outer = ();
    type Unobserved = ();

    fn report(&mut self, _: u32, report: Report<'_>) {
        if let Some(Listener { observer, node }) = &mut self.0 {
            observer.report(node, report);
        }
    }

    fn leaf_error(&mut self, _: u32, error: &dyn fmt::Debug) {
        if let Some(Listener { observer, node }) = &mut self.0 {
            observer.leaf_error(node, error);
        }
    }

    fn unobserved(&self) {}

    fn descend(&mut self, _: u32) {}

    fn ascend(&mut self, (): ()) {}
}
