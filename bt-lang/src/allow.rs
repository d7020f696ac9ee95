//! The names of the lints, and the `#[allow(..)]` that silences one.

use crate::expr::Expr;
use crate::token::{Kind, Span};
use crate::{Error, cfg};

/// A kind of likely mistake. No name may be one of rustc's, as a tree's `#[allow]` holds both kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the manual documents each by its name")]
pub enum Lint {
    NeverRuns,
    NeverEnds,
    ShortTimeout,
    NegativeCount,
    ParallelWrites,
    MissingHaltFirst,
    UnusedKey,
    UnusedConst,
    UnusedTree,
    UnknownLint,
}

impl Lint {
    /// Every lint and its name, in the order of the variants.
    pub const ALL: [(Self, &str); 10] = [
        (Self::NeverRuns, "never_runs"),
        (Self::NeverEnds, "never_ends"),
        (Self::ShortTimeout, "short_timeout"),
        (Self::NegativeCount, "negative_count"),
        (Self::ParallelWrites, "parallel_writes"),
        (Self::MissingHaltFirst, "missing_halt_first"),
        (Self::UnusedKey, "unused_key"),
        (Self::UnusedConst, "unused_const"),
        (Self::UnusedTree, "unused_tree"),
        (Self::UnknownLint, "unknown_lint"),
    ];

    /// What `#[allow(..)]` calls it.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The lint that one entry of an `allow` names.
    pub(crate) fn named_by(entry: &Expr) -> Option<Self> {
        let word = entry.lone()?;
        Self::ALL.iter().find(|(_, name)| word.is(name)).map(|&(lint, _)| lint)
    }
}

/// Whether `attribute` is an `allow`.
pub fn is_allow(attribute: &Expr) -> bool {
    attribute.0.first().is_some_and(|word| word.is("allow"))
}

/// The names in `attribute`, if it is an `allow`.
pub(crate) fn names(attribute: &Expr) -> Vec<Expr> {
    let mut entries = if is_allow(attribute) { cfg::arguments(&attribute.0) } else { Vec::new() };
    entries.retain(|entry| !is_reason(entry));
    entries
}

fn is_reason(entry: &Expr) -> bool {
    matches!(entry.0.as_slice(), [word, equals, _] if word.is("reason") && equals.is("="))
}

/// Checks the form of an `allow`. An unknown name passes, so that a file which allows a later release's lint still loads.
pub(crate) fn check(attribute: &Expr) -> Result<(), Error> {
    let names = names(attribute);
    let is_path = |name: &Expr| name.0.iter().all(|token| token.kind == Kind::Ident || token.is(":"));
    if !names.is_empty() && names.iter().all(is_path) {
        return Ok(());
    }
    Err(Error::new(attribute.span(), "`allow` takes the names of lints").help("write it as in `#[allow(never_runs)]`"))
}

/// If `attribute` allows one of our lints, its other entries. A reason stays only beside a name.
pub fn without_our_lints(attribute: &Expr) -> Option<Vec<Expr>> {
    let mut entries = is_allow(attribute).then(|| cfg::arguments(&attribute.0))?;
    let written = entries.len();
    entries.retain(|entry| Lint::named_by(entry).is_none());
    if entries.len() == written {
        return None;
    }
    Some(if entries.iter().all(is_reason) { Vec::new() } else { entries })
}

/// The `allow` that `text` holds, placed at `span`. It is for formats that keep one as text.
pub fn from_text(text: &str, span: Span) -> Option<Expr> {
    Expr::from_text(text, span).filter(|attribute| check(attribute).is_ok())
}
