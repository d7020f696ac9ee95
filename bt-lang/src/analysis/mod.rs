//! What can be known of a tree before it runs: its lints, and the most leaf calls of one tick.
//!
//! Both come from one pass, which ticks each primitive on all that its children could answer. It may take a tick for
//! possible that is not, and never the other way round. So a lint may be missed and a bound may be high, but neither is
//! wrong.
//!
//! ```
//! use bt_lang::analysis::{self, Program};
//! use bt_lang::{Errors, allow::Lint, parse};
//!
//! let body = parse::text("Sequence[Aim, Forever< Fire >, Reload]", 1, &mut Errors::default());
//! let report = analysis::script(body, "guard", &Program::default());
//! assert_eq!(report.findings[0].lint, Lint::NeverRuns);
//! assert_eq!(report.bounds[0].leaf_calls, Ok(2));
//! ```

mod builds;
mod calls;
mod forest;
mod lints;
mod marks;
mod operands;
mod program;
mod tick;
mod values;

use crate::allow::Lint;
use crate::ast::Body;
use crate::module::{Module, Roots};
use crate::token::Span;
use crate::{Error, Errors};

use builds::Tally;
pub use builds::{MAX_OPTIONS, blocks};
use forest::Forest;
pub use program::Program;

/// Findings for one source. Each costs a search for its column, which in one long line is slow.
const MAX_FINDINGS: usize = 200;

/// What is known of one source. It is empty if the source has a mistake, as anything could be missing from it.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The lints that are not allowed, in source order.
    pub findings: Vec<Finding>,
    /// One for each tree that stands for itself.
    pub bounds: Vec<Bound>,
}

/// One place where a lint holds.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Which.
    pub lint: Lint,
    /// The place, what is wrong, and the fix.
    pub said: Error,
    /// The name of the node or declaration, whose `#[allow]` silences it.
    owner: Span,
}

impl Finding {
    fn new(lint: Lint, owner: Span, message: String, fix: impl Into<String>) -> Self {
        Self { lint, said: Error::new(owner, message).help(fix), owner }
    }

    /// Points at a part of its owner.
    fn at(mut self, span: Span) -> Self {
        self.said.span = span;
        self
    }
}

/// The work of one tick of a tree.
#[derive(Clone, Debug)]
pub struct Bound {
    /// The tree's name.
    pub tree: String,
    /// Where its root stands.
    pub span: Span,
    /// The most leaves that one tick can call, or the node that leaves that open.
    pub leaf_calls: Result<u64, Error>,
}

/// Analyses a tree file, whose includes are in place. `stem` is the file's name without its ending.
pub fn script(body: Body, stem: &str, program: &Program) -> Report {
    let mut tally = Tally::default();
    let unused = lints::unused::in_file(&body, stem);
    let unknown = tally.marks.read(&body);
    let mut errors = Errors::default();
    let module = Module::build(body, Roots::Main { name: None, may_be_library: true }, &mut errors);
    if !errors.is_empty() {
        return Report::default();
    }
    let name = module.main_name.as_ref().map_or(stem, |name| name.as_str());
    tally.add(&Forest::new(std::slice::from_ref(&module.roots), program), name, unknown);
    tally.report(unused)
}
