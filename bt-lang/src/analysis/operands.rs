//! What follows from a node's expressions.

use crate::ir::{Op, Operand};
use crate::spec::operands;
use crate::token::Kind;

/// The keys that a node writes while it runs.
pub(super) fn written(op: &Op) -> Vec<&Operand> {
    operands(op).1
}

/// Whether a script could fault in the node, and so fail it. Literals, keys, fields and constants cannot.
pub(super) fn may_fault(op: &Op) -> bool {
    let is_safe = |operand: &&Operand| {
        let is_name_or_field = |kind| matches!(kind, Kind::Ident | Kind::Literal);
        let tokens = &operand.expr.0;
        operand.expr.signed_literal().is_some()
            || tokens.iter().all(|token| is_name_or_field(token.kind) || token.is(".") || token.is(":"))
    };
    let (read, written) = operands(op);
    !read.iter().chain(&written).all(is_safe)
}
