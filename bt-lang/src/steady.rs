//! Which arguments let a user's condition, decorator or composite be asked when it next needs a tick.
//!
//! Asking evaluates them, even for a node that has nothing to say. So that must have no effect, and cannot panic. Their
//! values must also last while the tree sleeps, which those of the context and of global keys do not.

use crate::ir::{KeyRef, UserArg};
use crate::token::{Kind, Token};

/// Whether `argument` only reads the agent's own keys, their fields and constants.
pub(crate) fn is_steady(argument: &UserArg) -> bool {
    let is_shared = |&(_, key): &(usize, KeyRef)| matches!(key, KeyRef::Global(_) | KeyRef::Context);
    let tokens = &argument.value.expr.0;
    !argument.written
        && !argument.value.keys.iter().any(is_shared)
        && (0..tokens.len()).all(|at| is_inert(tokens[..at].last(), &tokens[at], tokens.get(at + 1)))
}

fn is_inert(before: Option<&Token>, token: &Token, after: Option<&Token>) -> bool {
    let operand = before.filter(|before| before.ends_operand());
    match token.kind {
        Kind::Ident => token.ends_operand() || ["as", "crate", "$crate", "super", "Self"].contains(&&*token.text),
        Kind::Literal | Kind::Close => true,
        Kind::Open if token.is("[") => operand.is_none(),
        // After a name in capitals, a bracket builds a struct or a variant. After any other operand it is a call.
        Kind::Open => operand.is_none_or(|name| name.name().starts_with(char::is_uppercase)),
        _ if token.is("-") => operand.is_none() && after.is_some_and(|number| number.kind == Kind::Literal),
        _ if token.is("&") || token.is("!") => operand.is_none(),
        _ => token.is(".") || token.is(":") || token.is(","),
    }
}

#[test]
fn only_plain_reads_are_steady() {
    let is_steady = |arguments: &str| {
        let mut errors = crate::Errors::default();
        let body = crate::parse::text(&format!("global alarm: bool; Near({arguments})"), 1, &mut errors);
        let tree = crate::lower::tree(&body, None, &mut errors);
        assert!(errors.is_empty(), "{arguments}");
        tree.root.op.args().iter().all(is_steady)
    };
    for steady in
        ["", "-1, 2s, \"a\"", "at.x, &list", "!seen", "Mode::Flee", "Some(n)", "[1, n]", "n as f32", "P { x: 1 }"]
    {
        assert!(is_steady(steady), "{steady}");
    }
    for other in ["alarm", "cx.time", "=> n", "n - 1", "-n", "list[0]", "list.len()", "roll()", "vec![1]", "f::<u8>()"]
    {
        assert!(!is_steady(other), "{other}");
    }
}
