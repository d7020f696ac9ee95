//! Which arguments might write to a key by themselves, as `queue.pop()` does. rustc then says which do.

use bt_lang::ir::{KeyRef, Operand};
use bt_lang::token::{self, Kind, Token};

use crate::tree::header::Board;
use crate::tree::unit::Unit;

/// Common methods that take no `&mut self`. Leaving them out spares most trees the code that finds out.
const READERS: &str = "abs clamp clone contains expect is_empty is_none is_some len max min saturating_add \
    saturating_sub sqrt unwrap unwrap_or wrapping_add wrapping_sub";

/// A blackboard that holds borrows is a view of its host's data, so no host tracks its changes.
pub(super) fn may_hide_write(unit: &Unit<'_>, operand: &Operand) -> bool {
    let tokens = &operand.expr.0;
    unit.header.board == (Board::Named { borrows: false })
        && operand.keys.iter().any(|&(_, key)| key == KeyRef::Board)
        && (0..tokens.len()).any(|at| may_write(&tokens[at..]))
}

/// Whether these tokens start with a mutable borrow, a block, a closure, or the call of a method, a macro or a value.
fn may_write(tokens: &[Token]) -> bool {
    let opens = |token: &Token| token.kind == Kind::Open;
    match tokens {
        [first, ..] if first.is("mut") || first.is("{") => true,
        // An assignment stands only in a block or a closure.
        [before, bar, ..] if bar.is("|") => before.is("(") || before.is(",") || before.is("move"),
        [dot, method, after, ..] if dot.is(".") && (after.is("(") || token::starts_with(&tokens[2..], "::")) => {
            !READERS.split_whitespace().any(|reader| method.is(reader))
        }
        [name, bang, after, ..] if bang.is("!") => name.is_plain_name() && opens(after),
        [close, open, ..] => close.is(")") && open.is("("),
        _ => false,
    }
}
