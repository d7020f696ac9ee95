//! The clauses of `a && b && c`, of which an observer hears the one that was false.

use crate::expr::turbofish_end;
use crate::ir::{Data, Node, Op, Operand};
use crate::token::{self, Kind};

/// The clauses of a `Check` that has several. Any other node has none.
pub fn of(node: &Node) -> Vec<Operand> {
    let Op::Data(Data::Check(test)) = &node.op else { return Vec::new() };
    split(test).unwrap_or_default()
}

/// `None` unless `&&` is the operator that binds loosest.
fn split(test: &Operand) -> Option<Vec<Operand>> {
    let tokens = &test.expr.0;
    let mut ranges = Vec::new();
    let mut start = 0;
    // How many of `if` and `match` have not yet come to their braces. An operator there is part of their heads.
    let mut open_heads = 0_usize;
    let mut at = 0;
    while at < tokens.len() {
        let follows_operand = tokens[..at].last().is_some_and(|before| before.ends_operand());
        let operator = token::operator(&tokens[at..]);
        match operator {
            "if" | "match" => open_heads += 1,
            "{" if follows_operand => open_heads = open_heads.saturating_sub(1),
            "let" | "while" | "for" | "return" | "break" => return None,
            _ if open_heads > 0 => {}
            "&&" if follows_operand => {
                ranges.push(start..at);
                start = at + operator.len();
            }
            "||" | "=" | ".." | "..=" => return None,
            "|" if !follows_operand => return None,
            _ => {}
        }
        at = match tokens[at].kind {
            Kind::Punct { .. } => turbofish_end(tokens, at).unwrap_or(at + operator.len()),
            _ => token::skip(tokens, at),
        };
    }
    ranges.push(start..tokens.len());
    (ranges.len() > 1 && start < tokens.len()).then(|| ranges.into_iter().map(|range| test.slice(range)).collect())
}

#[test]
fn only_the_outermost_conjunction_is_split() {
    let clauses = |text: &str| {
        let expr = crate::expr::Expr::from_text(text, token::Span::default()).unwrap();
        let clauses = split(&Operand { expr, keys: Vec::new() }).unwrap_or_default();
        clauses.iter().map(|clause| clause.expr.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(clauses("a && !b && c >= 1"), ["a", "!b", "c >= 1"]);
    assert_eq!(clauses("(a && b) && f(c || d)"), ["(a && b)", "f(c || d)"]);
    assert_eq!(clauses("if a && b { c } else { d } && e").len(), 2);
    assert_eq!(clauses("a == &&b && f::<&&u8>() && c | d").len(), 3);
    for whole in
        ["a", "a && b || c", "a || b && c", "a & &b", "if let Some(a) = b && a { c } else { d }", "a &&", "\"&&\""]
    {
        assert!(clauses(whole).is_empty(), "{whole}");
    }
}
