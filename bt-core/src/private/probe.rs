//! How generated code reports to an observer. It is generic over [`Probe`], so a plain tick has no trace of one.

use core::cell::Cell;
use core::fmt;
use core::ops::Deref;

use super::outline::Frame;
use super::trial::OnTrial;
use crate::inspect::{Observer, Report};
use crate::status::Status;

/// Ids are those of the tree whose code is running.
#[allow(unused_variables)]
pub trait Probe: OnTrial {
    /// Guards code within an expression, where even a dead store changes what the optimiser makes.
    const IS_OBSERVER: bool = false;

    type Outer;
    type Unobserved: Probe;

    #[inline(always)]
    fn enter(&mut self, id: u32) {}

    #[inline(always)]
    fn result(&mut self, id: u32, status: Status) {}

    #[inline(always)]
    fn halt(&mut self, id: u32) {}

    /// Halts `untold` and then its ancestors, as long as their ids are at least `first`.
    #[inline(always)]
    fn halt_upwards(&mut self, untold: &mut Upwards, first: u32) {}

    #[inline(always)]
    fn report(&mut self, id: u32, report: Report<'_>) {}

    #[inline(always)]
    fn false_clause(&mut self, id: u32, clause: &str) {}

    #[inline(always)]
    fn leaf_error(&mut self, id: u32, error: &dyn fmt::Debug) {}

    #[inline(always)]
    fn arm_score(&mut self, id: u32, score: f64) {}

    #[inline(always)]
    fn let_key(&mut self, name: &str, value: &dyn fmt::Debug) {}

    #[inline(always)]
    fn with_key(&mut self, id: u32, name: &str, value: &dyn fmt::Debug) {}

    /// A node has had a key of the blackboard as `&mut`.
    #[inline(always)]
    fn wrote(&mut self) {}

    /// The probe for calls that observers do not hear of.
    fn unobserved(&self) -> Self::Unobserved;

    /// Goes into the tree that node `id` runs.
    fn descend(&mut self, id: u32) -> Self::Outer;

    fn ascend(&mut self, outer: Self::Outer);
}

/// The next node to tell of a halt: its id plus 1, or 0 if there is none.
pub struct Upwards(u32);

impl Upwards {
    /// `by_tag` has the first for each of a region's variants.
    #[inline(always)]
    pub fn new(by_tag: &[u32], tag: usize) -> Self {
        Self(by_tag.get(tag).copied().unwrap_or(0))
    }
}

/// `Shown(&key).debug()` asks no `Debug` of the key: Rust takes this type's method where its bound holds, and
/// otherwise goes on to [`Opaque`]'s.
pub struct Shown<'a, T: ?Sized>(pub &'a T);

impl<T: fmt::Debug> Shown<'_, T> {
    #[inline(always)]
    pub fn debug(&self) -> &dyn fmt::Debug {
        self.0
    }
}

impl<T: ?Sized> Deref for Shown<'_, T> {
    type Target = Opaque;

    #[inline(always)]
    fn deref(&self) -> &Opaque {
        &Opaque
    }
}

pub struct Opaque;

impl Opaque {
    /// Shows as `..`.
    #[inline(always)]
    pub fn debug(&self) -> &dyn fmt::Debug {
        &(..)
    }
}

impl OnTrial for () {}

impl Probe for () {
    type Outer = ();
    type Unobserved = ();

    #[inline(always)]
    fn unobserved(&self) {}

    #[inline(always)]
    fn descend(&mut self, _: u32) {}

    #[inline(always)]
    fn ascend(&mut self, (): ()) {}
}

impl OnTrial for &Cell<bool> {}

/// Is set by a write, for hosts that track changes.
impl Probe for &Cell<bool> {
    type Outer = ();
    type Unobserved = Self;

    #[inline(always)]
    fn wrote(&mut self) {
        self.set(true);
    }

    #[inline(always)]
    fn unobserved(&self) -> Self {
        self
    }

    #[inline(always)]
    fn descend(&mut self, _: u32) {}

    #[inline(always)]
    fn ascend(&mut self, (): ()) {}
}

/// What a built-in node that writes a key answers.
pub trait Answer {
    fn tell(self, probe: &mut impl Probe) -> Self;
}

/// Whether it succeeded. If not, it wrote nothing.
impl Answer for bool {
    #[inline(always)]
    fn tell(self, probe: &mut impl Probe) -> Self {
        if self {
            probe.wrote();
        }
        self
    }
}

/// The length of a list that `Filter` begins, having emptied its result.
impl Answer for u32 {
    #[inline(always)]
    fn tell(self, probe: &mut impl Probe) -> Self {
        probe.wrote();
        self
    }
}

pub struct Watch<'a> {
    pub observer: &'a mut dyn Observer,
    pub frame: Frame,
}

impl OnTrial for Watch<'_> {}

impl Probe for Watch<'_> {
    const IS_OBSERVER: bool = true;

    type Outer = Frame;
    type Unobserved = ();

    #[inline(always)]
    fn unobserved(&self) {}

    fn enter(&mut self, id: u32) {
        self.observer.enter(&self.frame.node(id));
    }

    fn result(&mut self, id: u32, status: Status) {
        self.observer.result(&self.frame.node(id), status);
    }

    fn halt(&mut self, id: u32) {
        self.observer.halt(&self.frame.node(id));
    }

    fn halt_upwards(&mut self, untold: &mut Upwards, first: u32) {
        while let Some(id) = untold.0.checked_sub(1).filter(|&id| id >= first) {
            self.halt(id);
            untold.0 = self.frame.above(id);
        }
    }

    fn report(&mut self, id: u32, report: Report<'_>) {
        self.observer.report(&self.frame.node(id), report);
    }

    fn false_clause(&mut self, id: u32, clause: &str) {
        self.observer.false_clause(&self.frame.node(id), clause);
    }

    fn leaf_error(&mut self, id: u32, error: &dyn fmt::Debug) {
        self.observer.leaf_error(&self.frame.node(id), error);
    }

    fn arm_score(&mut self, id: u32, score: f64) {
        self.observer.arm_score(&self.frame.node(id), score);
    }

    fn let_key(&mut self, name: &str, value: &dyn fmt::Debug) {
        self.observer.let_key(&self.frame.node(0), name, value);
    }

    fn with_key(&mut self, id: u32, name: &str, value: &dyn fmt::Debug) {
        self.observer.with_key(&self.frame.node(id), name, value);
    }

    fn descend(&mut self, id: u32) -> Frame {
        let inner = self.frame.inside(id);
        core::mem::replace(&mut self.frame, inner)
    }

    fn ascend(&mut self, outer: Frame) {
        self.frame = outer;
    }
}
