//! Following a tree as it runs.

use core::fmt;

use crate::node_info::NodeInfo;
use crate::status::Status;

/// Hears each run of each node start and end.
///
/// Every `enter` is followed by one `result` or one `halt` for that node, on that tick or a later
/// one. Between them the node is running, and resuming it is not an event.
///
/// ```
/// # use bt_core::{inspect::{NodeInfo, Observer}, prelude::*};
/// struct Failures(Vec<String>);
///
/// impl Observer for Failures {
///     fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
///         self.0.extend((status == Status::Failure).then(|| node.to_string()));
///     }
/// }
///
/// let mut failures = Failures(Vec::new());
/// bt! { Selector[Check(1 > 2), Succeed] }.observed(&mut failures).tick(&mut (), &mut ());
/// assert_eq!(failures.0, ["Check(1 > 2)"]);
/// ```
#[allow(unused_variables)]
pub trait Observer {
    /// A run of `node` starts.
    fn enter(&mut self, node: &NodeInfo<'_>) {}

    /// The run ends, with `Success` or `Failure`.
    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {}

    /// The run is cut short. Descendants are halted before their ancestors.
    fn halt(&mut self, node: &NodeInfo<'_>) {}

    /// Something went wrong at `node`.
    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {}

    /// `node` is a `Check(a && b && c)` that is about to fail, and `clause` is the text of its first false part.
    ///
    /// ```
    /// # use bt_core::{inspect::{NodeInfo, Observer}, prelude::*};
    /// struct Blame(String);
    ///
    /// impl Observer for Blame {
    ///     fn false_clause(&mut self, _: &NodeInfo<'_>, clause: &str) { self.0 = clause.into() }
    /// }
    ///
    /// let mut blame = Blame(String::new());
    /// bt! { Check(2 > 1 && 3 > 4) }.observed(&mut blame).tick(&mut (), &mut ());
    /// assert_eq!(blame.0, "3 > 4");
    /// ```
    fn false_clause(&mut self, node: &NodeInfo<'_>, clause: &str) {}

    /// `node` is a leaf that has returned `Err(error)`, and is about to fail.
    ///
    /// ```
    /// # use bt_core::{inspect::{NodeInfo, Observer}, prelude::*};
    /// struct Blame(String);
    ///
    /// impl Observer for Blame {
    ///     fn leaf_error(&mut self, _: &NodeInfo<'_>, error: &dyn std::fmt::Debug) { self.0 = format!("{error:?}") }
    /// }
    ///
    /// #[action]
    /// fn read() -> Result<u8, u32> { Err(404) }
    ///
    /// let mut blame = Blame(String::new());
    /// bt! { read }.observed(&mut blame).tick(&mut (), &mut ());
    /// assert_eq!(blame.0, "404");
    /// ```
    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn fmt::Debug) {}

    /// A `Best` has worked out the `score` of `arm`. It chooses once it has them all.
    ///
    /// ```
    /// # use bt_core::{inspect::{NodeInfo, Observer}, prelude::*};
    /// struct Scores(Vec<f64>);
    ///
    /// impl Observer for Scores {
    ///     fn arm_score(&mut self, _: &NodeInfo<'_>, score: f64) { self.0.push(score) }
    /// }
    ///
    /// let mut scores = Scores(Vec::new());
    /// bt! { Best[Score(0.5)< Fail >, Score(2)< Succeed >] }.observed(&mut scores).tick(&mut (), &mut ());
    /// assert_eq!(scores.0, [0.5, 2.0]);
    /// ```
    fn arm_score(&mut self, arm: &NodeInfo<'_>, score: f64) {}

    /// The value of a `let` key, after each tick of the tree or subtree that declares it. `root` is that tree's.
    ///
    /// A value whose type is not known to be `Debug` shows as `..`.
    ///
    /// ```
    /// # use bt_core::{inspect::{NodeInfo, Observer}, prelude::*};
    /// # use std::fmt::Debug;
    /// struct Keys(Vec<String>);
    ///
    /// impl Observer for Keys {
    ///     fn let_key(&mut self, _: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
    ///         self.0.push(format!("{name} = {value:?}"));
    ///     }
    ///
    ///     fn with_key(&mut self, node: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
    ///         self.let_key(node, name, value);
    ///     }
    /// }
    ///
    /// let mut keys = Keys(Vec::new());
    /// let mut tree = bt! { let sum: u32 = 1; With(let step: u32 = 2)< Let(sum + step, => sum) > };
    /// tree.observed(&mut keys).tick(&mut (), &mut ());
    /// assert_eq!(keys.0, ["step = 2", "sum = 3"]);
    /// ```
    fn let_key(&mut self, root: &NodeInfo<'_>, name: &str, value: &dyn fmt::Debug) {}

    /// The value of a key of the `With` `node`, after each tick of its child. [`let_key`](Self::let_key) has an example.
    fn with_key(&mut self, node: &NodeInfo<'_>, name: &str, value: &dyn fmt::Debug) {}
}

/// Something that went wrong, for [`Observer::report`].
///
/// ```
/// # use bt_core::inspect::Report;
/// assert_eq!(Report::Assertion("no target").to_string(), "assertion failed: no target");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Report<'a> {
    /// A one-tick child gave `Running`, and is about to be halted.
    CutShort,
    /// An `Assert`'s child failed.
    Assertion(&'a str),
    /// A node could not do its work, and fails. In a script, it is where a compiled tree would panic.
    Fault(&'a str),
    /// An `async` action waits its turn, as another run of it has its [`Stack`](crate::task::Stack).
    SlotTaken,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => f.write_str("still running after its one tick"),
            Self::Assertion(message) => write!(f, "assertion failed: {message}"),
            Self::Fault(cause) => f.write_str(cause),
            Self::SlotTaken => f.write_str("waits for its slot, which another run has"),
        }
    }
}
