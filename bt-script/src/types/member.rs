//! A field or a method of the context, as scripts name it after `cx.`.

use std::sync::Arc;

use bt_lang::manifest;

use super::function::{Function, referent};
use super::ty::Ty;

pub(crate) struct Member {
    /// Its position in the dictionary's `match`.
    pub index: usize,
    /// Its types. A field has no parameters, and neither kind has a body: the context is not `Any`.
    pub signature: Arc<Function>,
    /// Whether each parameter is a reference.
    pub borrows: Vec<bool>,
    /// Whether its Rust type, or its result's, is a reference.
    pub is_reference: bool,
}

impl Member {
    pub fn declared(index: usize, declaration: &manifest::Function) -> Self {
        let mut signature = Function::declared(declaration);
        let returned = referent(&declaration.returns);
        if let Some(returned) = returned {
            signature.returns = Ty::from_text(returned).unwrap_or(Ty::Unknown);
        }
        let borrows = declaration.params.iter().flatten().map(|param| referent(param).is_some()).collect();
        Self { index, signature: signature.into(), borrows, is_reference: returned.is_some() }
    }

    pub fn is_field(&self) -> bool {
        self.signature.params.is_none()
    }

    /// Whether its value stays in the context while an expression uses it.
    pub fn is_lent(&self) -> bool {
        self.is_field() || self.is_reference
    }
}
