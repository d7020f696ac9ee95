//! The values of `const` items. Each is computed once, and stands in every expression that names it.

use std::ptr;

use bt_lang::constants::{Constant, Constants};
use bt_lang::expr::Expr;
use bt_lang::token::Kind;

use super::Linker;
use crate::expr::code::{Code, Step};
use crate::types::ty::Ty;

impl Linker<'_> {
    /// Checks and computes those of `constants` that have not been yet.
    pub(super) fn declare_constants(&mut self, constants: &Constants) {
        // They are done in order, so all before one that is done are too.
        let is_new = |constant: &&Constant| !self.constants.contains_key(&ptr::from_ref(*constant));
        let new: Vec<&Constant> = constants.iter().rev().take_while(is_new).collect();
        for constant in new.into_iter().rev() {
            let value = self.value_of(constant, constants);
            self.constants.insert(constant, value);
        }
    }

    fn value_of(&mut self, Constant { declared, .. }: &Constant, constants: &Constants) -> Code {
        let (ty, is_lent) = self.constant_type(&declared.ty);
        let code = self.constant(declared.value.as_ref().unwrap_or(&Expr::default()), &ty, is_lent, constants);
        let ty = if is_lent { code.ty.clone() } else { ty };
        let step = match self.evaluate(&code) {
            Some(Ok(cell)) => Step::of_value(&code, cell),
            // The script will not run, so only the type matters.
            _ => Step::Unknown,
        };
        self.registry.code(step, Vec::new(), ty, declared.name.span)
    }

    /// The type, and whether the constant is a reference to a value of it. As in Rust, any reference here is `'static`.
    fn constant_type(&mut self, written: &Expr) -> (Ty, bool) {
        let referent = match written.0.as_slice() {
            [and, life, rest @ ..] if and.is("&") && life.kind == Kind::Lifetime => rest,
            [and, rest @ ..] if and.is("&") => rest,
            _ => return (self.ty(written), false),
        };
        match referent {
            [] => (self.ty(written), false),
            [word] if word.is("str") => (Ty::StaticStr, false),
            _ => (self.ty(&Expr(referent.to_vec())), true),
        }
    }
}
