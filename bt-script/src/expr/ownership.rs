//! Rust's rules for moving and borrowing.
//!
//! The interpreter needs neither, as it clones and lends as it must. They are checked so that a script that loads
//! also compiles.

use bt_lang::Error;

use super::check::Checker;
use super::code::Code;
use super::syntax::{Form, Syntax};
use crate::types::ty::{ListKind, Ty};

impl Checker<'_> {
    /// `value`, which is taken by value. Nothing can be moved out of a key.
    pub(super) fn moved(&mut self, value: Code) -> Code {
        if !value.is_place() || value.ty.is_unknown() || self.registry.implements(&value.ty, "Copy") {
            return value;
        }
        let help = match value.ty {
            Ty::Str => "add `.to_string()` after it",
            Ty::List(ListKind::Slice, _) => "copy it to a key of your own, with `Concat`",
            _ => "add `.clone()` after it",
        };
        let error = Error::new(value.span, format!("this would move the value away, as `{}` is not `Copy`", value.ty));
        self.refuse(error.help(help))
    }

    /// The value behind `syntax`, where Rust takes a reference.
    pub(super) fn borrowed(&mut self, syntax: &Syntax<'_>, hint: &Ty) -> Code {
        if let Form::Unary("&") = syntax.form {
            return self.infer(&syntax.parts[0], Some(hint));
        }
        let value = self.infer(syntax, Some(hint));
        if value.is_reference() {
            return value;
        }
        let is_reference = value.ty == Ty::StaticStr || (value.ty == Ty::Str && !value.is_place());
        if (is_reference && matches!(hint, Ty::Str | Ty::String)) || value.ty.is_unknown() || hint.is_unknown() {
            return value;
        }
        self.refuse(Error::new(value.span, "this is taken by reference").help("write `&` before it"))
    }
}
