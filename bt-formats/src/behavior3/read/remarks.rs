//! What is no mistake in a file, but may not run as its author meant.
//!
//! No file says which runtime it is for. One that both would run has the meaning that behavior3-ts gives it, and where
//! the Lua runtime's is another, that is remarked on unless something else in the file shows it to be for behavior3-ts.

use bt_lang::Error;
use bt_lang::limits::MAX_ERRORS;
use bt_lang::source::Sources;
use bt_lang::token::Span;

use crate::behavior3::label::name_node;

/// A warning about one of an editor's nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Its kind: `lua_meaning`, `unused_child` or `hidden_node`.
    pub name: &'static str,
    /// Where the node's name stands.
    pub span: Span,
    /// What may be wrong, after the node's id and name.
    pub message: String,
    /// What to do about it.
    pub fix: String,
}

/// A thing that both runtimes accept, and that means something else to each.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Difference {
    Power,
    Remainder,
    Indexing,
    Truth,
    EmptyFilter,
    ForEach,
}

impl Difference {
    /// Whether it so seldom changes a result that it is mentioned only in a file that is surely for Lua.
    fn is_slight(self) -> bool {
        matches!(self, Self::Remainder | Self::ForEach)
    }

    fn message_and_fix(self) -> (&'static str, &'static str) {
        match self {
            Self::Power => ("`^` is exclusive or here, and a power in the Lua runtime", "for a power, multiply"),
            Self::Remainder => (
                "`%` has the sign of its left side here, and of its right side in the Lua runtime",
                "if that can be negative, write `(a % n + n) % n`",
            ),
            Self::Indexing => (
                "`[..]` counts a list from 0 here, and from 1 in the Lua runtime",
                "use the node `Index`, which counts from 0 in both",
            ),
            Self::Truth => (
                "0 and empty text are false here, and true in the Lua runtime",
                "compare the value, or use the node `NotNull`",
            ),
            Self::EmptyFilter => (
                "it fails here if it keeps nothing, and succeeds in the Lua runtime",
                "put it under `AlwaysSuccess` to go on with an empty list",
            ),
            Self::ForEach => (
                "it deletes its variable at the end here, and the Lua runtime keeps it; an early one also goes on after a failure",
                "copy the variable with `Let` to keep it, and put the child under `AlwaysSuccess` to go on",
            ),
        }
    }
}

#[derive(Default)]
pub(super) struct Remarks {
    found: Vec<Remark>,
    differences: Vec<(Difference, Span)>,
    /// Whether the file has something that only the Lua runtime accepts.
    pub is_lua: bool,
    /// Whether it has something that the Lua runtime does not.
    pub is_typescript: bool,
}

impl Remarks {
    pub fn add(&mut self, name: &'static str, span: Span, message: String, fix: String) {
        if self.found.len() < MAX_ERRORS {
            self.found.push(Remark { name, span, message, fix });
        }
    }

    pub fn differs(&mut self, difference: Difference, span: Span) {
        self.differences.push((difference, span));
    }

    pub fn finish(mut self, sources: &Sources) -> Vec<Remark> {
        for (difference, span) in std::mem::take(&mut self.differences) {
            if self.is_lua || !(self.is_typescript || difference.is_slight()) {
                let (message, fix) = difference.message_and_fix();
                self.add("lua_meaning", span, message.into(), fix.into());
            }
        }
        // A subtree that is put in place twice brings its remarks twice.
        self.found.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
        self.found.dedup();
        for remark in &mut self.found {
            remark.message = name_node(Error::new(remark.span, &remark.message), sources).message;
        }
        self.found
    }
}
