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
