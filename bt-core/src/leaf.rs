//! The traits of users' nodes.

use crate::status::{Status, Step, Wake};

/// What an action does. Its struct derives [`Action`](crate::Action).
///
/// Every run that starts ends exactly once: `tick` gives `Success` or `Failure`, or it is halted.
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Action)]
/// struct Pump;
///
/// impl Tick<Vec<&str>> for Pump {
///     fn start(&mut self, log: &mut Vec<&str>) { log.push("on") }
///     fn tick(&mut self, _: &mut Vec<&str>) -> Status { Status::Running }
///     fn halt(&mut self, log: &mut Vec<&str>) { log.push("cut short") }
///     fn stop(&mut self, log: &mut Vec<&str>) { log.push("off") }
/// }
///
/// let mut tree = bt! { Pump };
/// let mut log = Vec::new();
/// tree.tick(&mut (), &mut log);
/// tree.halt(&mut (), &mut log);
/// assert_eq!(log, ["on", "cut short", "off"]);
/// ```
#[diagnostic::on_unimplemented(
    message = "the action `{Self}` does not implement `Tick<{C}>`",
    label = "`{Self}` cannot run in `{C}`",
    note = "add `impl Tick<{C}> for {Self} {{ fn tick(&mut self, cx: &mut {C}) -> Status {{ .. }} }}`"
)]
#[allow(unused_variables)]
pub trait Tick<C> {
    /// Does one tick's work.
    fn tick(&mut self, cx: &mut C) -> Status;

    /// Runs before the first tick of a run.
    #[inline(always)]
    fn start(&mut self, cx: &mut C) {}

    /// Runs only if the run is cut short.
    #[inline(always)]
    fn halt(&mut self, cx: &mut C) {}

    /// Runs last, however the run ended.
    #[inline(always)]
    fn stop(&mut self, cx: &mut C) {}

    /// Says when this running action next needs a tick, for [`Tree::next_tick`](crate::Tree::next_tick).
    ///
    /// It may still be ticked sooner, when another node needs it.
    #[inline(always)]
    fn next_tick(&mut self, cx: &mut C) -> Wake {
        Wake::Now
    }
}

/// What an action that can fail with an error does. Its struct derives [`Action`](crate::Action), with `#[bt(error = Type)]`.
///
/// It takes the place of [`Tick`], and has the same hooks. An `Err` is failure. It goes to the port `err`, which comes after
/// the struct's own, and to [`Observer::leaf_error`](crate::inspect::Observer::leaf_error) if it is `Debug`.
///
/// ```
/// # use bt_core::{TryTick, prelude::*};
/// use core::num::ParseIntError;
///
/// #[derive(Action)]
/// #[bt(error = ParseIntError)]
/// struct AwaitZero;
///
/// impl TryTick<&str> for AwaitZero {
///     type Error = ParseIntError;
///
///     fn try_tick(&mut self, line: &mut &str) -> Result<Status, ParseIntError> {
///         Ok(if line.parse::<u8>()? == 0 { Status::Success } else { Status::Running })
///     }
/// }
///
/// #[derive(Blackboard)]
/// struct Keys { fault: Option<ParseIntError> }
///
/// let (mut tree, mut keys) = (bt! { AwaitZero(err => fault) }, Keys { fault: None });
/// assert_eq!(tree.tick(&mut keys, &mut "7"), Status::Running);
/// assert_eq!(tree.tick(&mut keys, &mut "seven"), Status::Failure);
/// assert!(keys.fault.is_some());
/// ```
#[diagnostic::on_unimplemented(
    message = "the action `{Self}` does not implement `TryTick<{C}>`",
    label = "`{Self}` cannot run in `{C}`",
    note = "with `#[bt(error = ..)]`, add `impl TryTick<{C}> for {Self}` in place of `Tick`"
)]
#[allow(unused_variables)]
pub trait TryTick<C> {
    /// The type that the struct's `#[bt(error = ..)]` names.
    type Error;

    /// Does one tick's work.
    fn try_tick(&mut self, cx: &mut C) -> Result<Status, Self::Error>;

    /// As [`Tick::start`].
    #[inline(always)]
    fn start(&mut self, cx: &mut C) {}

    /// As [`Tick::halt`].
    #[inline(always)]
    fn halt(&mut self, cx: &mut C) {}

    /// As [`Tick::stop`].
    #[inline(always)]
    fn stop(&mut self, cx: &mut C) {}

    /// As [`Tick::next_tick`].
    #[inline(always)]
    fn next_tick(&mut self, cx: &mut C) -> Wake {
        Wake::Now
    }
}

/// What a condition tests. Its struct derives [`Condition`](crate::Condition).
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Condition)]
/// struct IsFar { limit: f32 }
///
/// impl Check<f32> for IsFar {
///     fn check(&mut self, distance: &mut f32) -> bool { *distance > self.limit }
/// }
///
/// assert_eq!(bt! { IsFar(3) }.tick(&mut (), &mut 5.0), Status::Success);
/// ```
#[diagnostic::on_unimplemented(
    message = "the condition `{Self}` does not implement `Check<{C}>`",
    label = "`{Self}` cannot run in `{C}`",
    note = "add `impl Check<{C}> for {Self} {{ fn check(&mut self, cx: &mut {C}) -> bool {{ .. }} }}`"
)]
#[allow(unused_variables)]
pub trait Check<C> {
    /// Whether the condition holds.
    fn check(&mut self, cx: &mut C) -> bool;

    /// Says when `check` may first give another answer than it would give now, with the same arguments.
    ///
    /// [`Tree::next_tick`](crate::Tree::next_tick) asks it where the next tick would repeat the test. Unless it says
    /// `Now`, `check` is then called for the present answer, so calling or skipping that must change nothing.
    ///
    /// ```
    /// # use bt_core::{prelude::*, testing::TestContext};
    /// const DUSK: Timestamp = Timestamp::from_secs(60);
    ///
    /// #[derive(Condition)]
    /// struct IsDay;
    ///
    /// impl<C: Clock> Check<C> for IsDay {
    ///     fn check(&mut self, cx: &mut C) -> bool { cx.now() < DUSK }
    ///     fn next_needed_tick(&mut self, cx: &mut C) -> Wake {
    ///         if cx.now() < DUSK { Wake::At(DUSK) } else { Wake::OnEvent }
    ///     }
    /// }
    ///
    /// let (mut tree, mut cx) = (bt! { ReactiveSequence[IsDay, Wait(5min)] }, TestContext::new(1));
    /// tree.tick(&mut (), &mut cx);
    /// assert_eq!(tree.next_tick(&mut (), &mut cx), Wake::At(DUSK));
    /// ```
    // Not `next_tick`, as a call of that on a type which also has `Tick` would become ambiguous.
    #[inline(always)]
    fn next_needed_tick(&mut self, cx: &mut C) -> Wake {
        Wake::Now
    }
}

/// What a decorator does. Its struct derives [`Decorator`](crate::Decorator).
///
/// It steers its child and never calls it. When it gives `Success` or `Failure` while the child is
/// running, the child is halted.
///
/// ```
/// # use bt_core::prelude::*;
/// /// Fails a child that takes too many ticks.
/// #[derive(Decorator)]
/// struct Patience { ticks: u8, #[bt(state)] used: u8 }
///
/// impl<C> Decorate<C> for Patience {
///     fn before(&mut self, _: &mut C) -> Option<Status> {
///         self.used += 1;
///         (self.used > self.ticks).then_some(Status::Failure)
///     }
/// }
///
/// let mut tree = bt! { Patience(1)< Forever< Succeed > > };
/// assert_eq!(tree.tick(&mut (), &mut ()), Status::Running);
/// assert_eq!(tree.tick(&mut (), &mut ()), Status::Failure);
/// ```
#[diagnostic::on_unimplemented(
    message = "the decorator `{Self}` does not implement `Decorate<{C}>`",
    label = "`{Self}` cannot run in `{C}`",
    note = "add `impl Decorate<{C}> for {Self}`, with `before`, `after` or both"
)]
#[allow(unused_variables)]
pub trait Decorate<C> {
    /// Runs first on every tick. `Some` answers without ticking the child.
    #[inline(always)]
    fn before(&mut self, cx: &mut C) -> Option<Status> {
        None
    }

    /// Turns the child's result, `Running` included, into this node's.
    #[inline(always)]
    fn after(&mut self, cx: &mut C, child: Status) -> Status {
        child
    }

    /// Runs before the first tick of a run.
    #[inline(always)]
    fn start(&mut self, cx: &mut C) {}

    /// Runs only if the run is cut short, after the child has been halted.
    #[inline(always)]
    fn halt(&mut self, cx: &mut C) {}

    /// Runs last, however the run ended.
    #[inline(always)]
    fn stop(&mut self, cx: &mut C) {}

    /// Says when this running decorator next needs a tick, besides whenever its running child does.
    ///
    /// Until then, skipping a tick in which the child goes on waiting must change nothing. A child that is not
    /// running asks for no tick, so say `Now` to start it again.
    ///
    /// ```
    /// # use bt_core::{prelude::*, testing::TestContext};
    /// #[derive(Decorator)]
    /// struct Plain;
    ///
    /// impl<C> Decorate<C> for Plain {
    ///     fn next_needed_tick(&mut self, _: &mut C) -> Wake { Wake::OnEvent }
    /// }
    ///
    /// let (mut tree, mut cx) = (bt! { Plain< Wait(2s) > }, TestContext::new(1));
    /// tree.tick(&mut (), &mut cx);
    /// assert_eq!(tree.next_tick(&mut (), &mut cx), Wake::At(Timestamp::from_secs(2)));
    /// ```
    #[inline(always)]
    fn next_needed_tick(&mut self, cx: &mut C) -> Wake {
        Wake::Now
    }
}

/// What a composite does. Its struct derives [`Composite`](crate::Composite).
///
/// It steers its children and never calls them. Several may be running at once. A [`Step`] that
/// names a child which it does not have is a panic in a compiled tree, and a fault in a script.
///
/// ```
/// # use bt_core::prelude::*;
/// /// A sequence from the last child to the first.
/// #[derive(Composite)]
/// struct Backwards { #[bt(state)] done: usize }
///
/// impl<C> Compose<C> for Backwards {
///     fn enter(&mut self, _: &mut C, children: usize) -> Step { Step::Tick(children - 1 - self.done) }
///
///     fn after(&mut self, _: &mut C, _: usize, child: usize, result: Status) -> Step {
///         if result != Status::Success || child == 0 {
///             return Step::Return(result);
///         }
///         self.done += 1;
///         Step::Tick(child - 1)
///     }
/// }
///
/// assert_eq!(bt! { Backwards[Forever< Succeed >, Fail] }.tick(&mut (), &mut ()), Status::Failure);
/// ```
#[diagnostic::on_unimplemented(
    message = "the composite `{Self}` does not implement `Compose<{C}>`",
    label = "`{Self}` cannot run in `{C}`",
    note = "add `impl Compose<{C}> for {Self}`, with `enter` and `after`"
)]
#[allow(unused_variables)]
pub trait Compose<C> {
    /// Chooses the first step of every tick.
    fn enter(&mut self, cx: &mut C, children: usize) -> Step;

    /// Chooses the next step, once `child` has given `result`.
    fn after(&mut self, cx: &mut C, children: usize, child: usize, result: Status) -> Step;

    /// Runs before the first tick of a run.
    #[inline(always)]
    fn start(&mut self, cx: &mut C) {}

    /// Runs only if the run is cut short, after the children have been halted.
    #[inline(always)]
    fn halt(&mut self, cx: &mut C) {}

    /// Runs last, however the run ended.
    #[inline(always)]
    fn stop(&mut self, cx: &mut C) {}

    /// Says when this running composite next needs a tick, besides whenever a running child does.
    /// [`Decorate::next_needed_tick`] has the rules, and an example.
    #[inline(always)]
    fn next_needed_tick(&mut self, cx: &mut C) -> Wake {
        Wake::Now
    }
}
