//! How a value is given to a port or stored in a key. These are the rules of the macro's traits.

use bt_lang::Error;
use bt_lang::ir::Operand;

use super::check::{Checker, mismatch};
use super::code::{Code, Step};
use crate::types::scalar::Scalar;
use crate::types::ty::{ListKind, Ty};

impl Checker<'_> {
    /// As [`Self::operand`], but a lone integer literal becomes a float where one is wanted.
    pub fn argument(&mut self, operand: &Operand, wanted: &Ty) -> Code {
        match (operand.expr.integer(), wanted.unwrapped().prim()) {
            (Some(integer), Some(prim)) if prim.is_float() => {
                self.scalar(prim.cast(Scalar::Int(integer)), prim, operand.expr.span())
            }
            _ => self.operand(operand, Some(wanted)),
        }
    }

    /// The default of a tree's port that is lent.
    pub fn lent_default(&mut self, operand: &Operand, wanted: &Ty) -> Code {
        let value = match self.annotated(operand, Some(wanted)) {
            Ok(syntax) => self.borrowed(&syntax, wanted),
            Err(error) => self.refuse(error),
        };
        self.lent(value, wanted)
    }

    /// `value` as a `wanted`, which may be an `Option` of its type.
    pub fn fed(&mut self, value: Code, wanted: &Ty) -> Code {
        match wanted {
            Ty::Option(inner) if value.ty == **inner && !value.ty.is_unknown() => {
                let span = value.span;
                self.some(value, span)
            }
            _ => self.require(value, wanted),
        }
    }

    /// Checks that `value` can be borrowed as a `wanted`.
    pub fn lent(&mut self, value: Code, wanted: &Ty) -> Code {
        let viewable = match wanted {
            Ty::Str => value.ty.is_text(),
            Ty::List(ListKind::Slice, element) => value.ty.element().is_some_and(|own| own.fits(element)),
            _ => false,
        };
        if viewable { value } else { self.require(value, wanted) }
    }

    /// A key, or part of one, that is written.
    pub fn place(&mut self, operand: &Operand) -> Code {
        let place = self.operand(operand, None);
        let in_map = |code: &Code| matches!(code.step, Step::Index) && matches!(code.parts[0].ty, Ty::Map(..));
        if std::iter::successors(Some(&place), |code| code.parts.first()).any(in_map) {
            return self.refuse(Error::new(place.span, "a map's entry is written only by `SetField`"));
        }
        place
    }

    /// Checks that the key `place` holds a `ty`, or an `Option` of one.
    pub fn require_store(&mut self, place: &Code, ty: &Ty) {
        if !place.ty.fits(ty) && place.ty.unwrapped() != ty {
            let error = Error::new(place.span, format!("this node writes `{ty}`, but the key holds `{}`", place.ty));
            self.errors.push(error.help(format!("the key's type is `{ty}` or `Option<{ty}>`")));
        }
    }

    /// `operand`, which must be a list. `element` decides the type of a literal one's elements.
    pub fn any_list(&mut self, operand: &Operand, element: Option<&Ty>) -> Code {
        let hint = element.map(|element| Ty::List(ListKind::Slice, element.clone().into()));
        let list = self.operand(operand, hint.as_ref());
        if list.ty.element().is_some() {
            return list;
        }
        self.refuse(Error::new(list.span, format!("expected a list, found `{}`", list.ty)))
    }

    /// `operand`, whose type must be one that `accepts`.
    pub fn one_of(&mut self, operand: &Operand, what: &str, accepts: impl Fn(&Ty) -> bool) -> Code {
        let value = self.operand(operand, None);
        if accepts(&value.ty) || value.ty.is_unknown() {
            return value;
        }
        let help = mismatch(&value, value.ty.unwrapped()).help.filter(|_| matches!(value.ty, Ty::Option(_)));
        self.refuse(Error::new(value.span, format!("expected {what}, found `{}`", value.ty)).maybe_help(help))
    }
}
