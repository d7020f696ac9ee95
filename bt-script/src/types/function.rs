//! A function or a constant, as scripts call it.

use std::any::Any;

use bt_lang::manifest;
use bt_lang::token::Span;

use super::ops::Ops;
use super::ty::Ty;
use crate::fault::Done;

/// The arguments of one call, not yet evaluated.
pub trait Arguments {
    fn span(&self) -> Span;

    fn fill(&self, index: usize, cell: &mut dyn Any) -> Done;

    fn lend(&self, index: usize, to: &mut dyn FnMut(&dyn Any, &Ops) -> Done) -> Done;
}

/// Evaluates the arguments, and puts the result in a cell.
pub(crate) type Body = Box<dyn Fn(&dyn Arguments, &mut dyn Any) -> Done + Send + Sync>;

pub struct Function {
    /// `None` for a constant.
    pub(crate) params: Option<Vec<Ty>>,
    /// Whether the first parameter is borrowed.
    pub(crate) borrows_first: bool,
    pub(crate) returns: Ty,
    /// `None` when a script is only checked.
    pub(crate) body: Option<Body>,
}

impl Function {
    /// One that a manifest declares, which has no code.
    pub(crate) fn declared(manifest::Function { params, returns, .. }: &manifest::Function) -> Self {
        let ty = |text: &String| Ty::from_text(referent(text).unwrap_or(text)).unwrap_or(Ty::Unknown);
        Self {
            params: params.as_ref().map(|params| params.iter().map(ty).collect()),
            borrows_first: params.iter().flatten().next().and_then(|first| referent(first)).is_some(),
            returns: ty(returns),
            body: None,
        }
    }

    /// As a manifest declares it.
    pub(crate) fn declaration(&self, name: &str) -> manifest::Function {
        let param = |(index, ty)| format!("{}{ty}", if index == 0 && self.borrows_first { "&" } else { "" });
        let params = self.params.as_ref().map(|params| params.iter().enumerate().map(param).collect());
        manifest::Function { name: name.into(), params, returns: self.returns.to_string() }
    }
}

/// What a parameter of this type borrows. A `&'static str` is a value.
pub(crate) fn referent(ty: &str) -> Option<&str> {
    ty.strip_prefix('&').filter(|rest| !rest.starts_with('\''))
}

/// The result of a built-in function that panics in Rust for some arguments.
pub struct Checked<T>(pub Result<T, String>);
