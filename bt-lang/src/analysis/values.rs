//! The counts, durations and lengths that are the same on every run.

use super::Program;
use crate::expr::{Expr, split_at_commas};
use crate::ir::{KeyRef, Node, Operand};
use crate::literal::Literal;
use crate::module::Tree;
use crate::token::Kind;

/// How many constants in a row may each name the next.
const MAX_RENAMINGS: usize = 16;

/// Reads the operands of one tree.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub tree: &'a Tree,
    /// Its nodes, by id.
    pub nodes: &'a [&'a Node],
    pub program: &'a Program,
}

impl<'a> Values<'a> {
    /// The value of the constant that `expr` names, or else `expr`.
    fn resolved<'e>(self, expr: &'e Expr) -> &'e Expr
    where
        'a: 'e,
    {
        let value_of = |expr: &&'e Expr| {
            let name = expr.lone().map(|token| token.name()).filter(|name| name.starts_with(char::is_uppercase))?;
            match self.tree.lowered.constants.find(name) {
                Some(constant) => constant.declared.value.as_ref(),
                None if is_parameter(self.tree, name) => None,
                None => self.program.constant(name),
            }
        };
        std::iter::successors(Some(expr), value_of).take(MAX_RENAMINGS).last().unwrap_or(expr)
    }

    pub fn integer(self, expr: &Expr) -> Option<i128> {
        let (is_negative, Literal::Int(value, _)) = self.resolved(expr).signed_literal()? else { return None };
        i128::try_from(value).ok().map(|value| if is_negative { -value } else { value })
    }

    /// A loop's count, clamped as the back ends clamp it.
    pub fn count(self, count: &Operand) -> Option<u64> {
        self.integer(&count.expr).map(|count| count.clamp(0, u32::MAX.into()) as u64)
    }

    pub fn micros(self, duration: &Operand) -> Option<u64> {
        match self.resolved(&duration.expr).literal()? {
            Literal::Duration(micros) => Some(micros),
            Literal::Float(seconds, _) => seconds.parse().ok().map(|seconds: f64| (seconds * 1e6).round() as u64),
            _ => None,
        }
    }

    /// The most elements of a list that is written out, or whose key's type has a capacity.
    pub fn length(self, list: &Operand) -> Option<u64> {
        if let Some(elements) = self.resolved(&list.expr).elements() {
            return Some(elements.len() as u64);
        }
        let written = &self.tree.written;
        let ty = match list.lone_key()? {
            KeyRef::Let(index) => &self.tree.lowered.lets[index].ty,
            KeyRef::Global(index) => &self.tree.lowered.globals[index].ty,
            KeyRef::Port(index) => &written.ports[index].1.ty,
            KeyRef::Bound(node, index) => &self.nodes[node as usize].op.bindings().get(index)?.ty,
            KeyRef::Board => {
                let board = written.board.as_ref().and_then(|board| board.0.first()).map_or("", |name| name.name());
                self.program.key(board, list.expr.0[0].name())?
            }
            KeyRef::Context => return None,
        };
        self.capacity(ty)
    }

    /// The `N` of `[T; N]` or `heapless::Vec<T, N>`, or of a reference to one.
    fn capacity(self, ty: &Expr) -> Option<u64> {
        let prefix = ["&", "mut", "heapless", ":"];
        let start = ty.0.iter().position(|token| token.kind != Kind::Lifetime && !prefix.contains(&&*token.text))?;
        let length = match &ty.0[start..] {
            [open, .., semicolon, length, _] if open.is("[") && semicolon.is(";") => length,
            [name, _, arguments @ .., _] if name.is("Vec") => match split_at_commas(arguments).as_slice() {
                [_, [length]] => length,
                _ => return None,
            },
            _ => return None,
        };
        self.integer(&Expr(vec![length.clone()])).and_then(|length| u64::try_from(length).ok())
    }
}

/// Whether `name` may be one of the generic parameters of `tree`.
pub(super) fn is_parameter(tree: &Tree, name: &str) -> bool {
    tree.written.generics.0.iter().any(|token| token.is(name))
}
