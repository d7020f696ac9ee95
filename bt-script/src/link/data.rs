//! The built-in leaves that read and write keys.

use bt_core::__private::math::{OPERATIONS, Operation};
use bt_core::Level;
use bt_lang::Error;
use bt_lang::ir::{self, Operand};

use super::Linker;
use super::frame::Frame;
use crate::expr::code::{Code, Step};
use crate::program::{Data, Growing, Piece};
use crate::types::scalar::Prim;
use crate::types::ty::{ListKind, Ty};

fn element_of(list: &Code) -> Ty {
    list.ty.unwrapped().element().cloned().unwrap_or(Ty::Unknown)
}

impl Linker<'_> {
    pub(super) fn data(&mut self, node: &ir::Node, data: &ir::Data, frame: &Frame) -> Data {
        let registry = self.registry;
        match data {
            ir::Data::Check(test) => Data::Check(self.exactly(test, &Ty::BOOL, frame)),
            ir::Data::IsNull { key, wanted } => {
                let key = self.one_of(key, "an `Option`", |ty| matches!(ty, Ty::Option(_)), frame);
                let test = |step, part| registry.code(step, vec![part], Ty::BOOL, node.span);
                let is_some = test(Step::IsSome, key);
                Data::Check(if *wanted { test(Step::Not, is_some) } else { is_some })
            }
            ir::Data::Includes { list, item } => Data::Check(self.includes(node, list, item, frame)),
            ir::Data::Let { value, out } => {
                let out = self.code(frame, |check| check.place(out));
                let value = self.code(frame, |check| {
                    let value = check.argument(value, &out.ty);
                    if out.ty.unwrapped() == &value.ty { value } else { check.require(value, &out.ty) }
                });
                Data::Let { value, out }
            }
            ir::Data::MapGet { map, key, out } => {
                let (map, key, ty) = self.entry(map, key, frame);
                Data::MapGet { map, key, out: self.out(out, &ty, frame), ops: registry.ops_or_none(&ty) }
            }
            ir::Data::MapSet { value, map, key } => {
                let (map, key, ty) = self.entry(map, key, frame);
                let value = self.code(frame, |check| {
                    let value = check.argument(value, &ty);
                    check.fed(value, &ty)
                });
                Data::MapSet { value, map, key }
            }
            ir::Data::Index { list, index, out } => {
                let (list, out) = self.list_and_out(list, out, frame);
                Data::Index { list, index: Some(self.integer(index, frame)), out }
            }
            ir::Data::RandomIndex { list, out } => {
                let (list, out) = self.list_and_out(list, out, frame);
                Data::Index { list, index: None, out }
            }
            ir::Data::Push { item, list } => {
                let list = self.growing(list, frame);
                Data::Push { item: self.exactly(item, &element_of(&list.place), frame), list }
            }
            ir::Data::Concat { first, second, out } => {
                let out = self.growing(out, frame);
                let parts = [first, second]
                    .map(|part| self.code(frame, |check| check.any_list(part, Some(&element_of(&out.place)))));
                parts.iter().for_each(|part| self.require_elements(part, &out));
                Data::Concat { parts, out }
            }
            ir::Data::Random { min, max, out } => {
                let out = self.out_of_kind(out, "a number", Ty::is_number, frame);
                let min = self.exactly(min, out.ty.unwrapped(), frame);
                let max = self.exactly(max, out.ty.unwrapped(), frame);
                Data::Random { min, max, out }
            }
            ir::Data::Math { function, values, out, .. } => {
                let found = OPERATIONS.iter().find(|(name, _)| name == function);
                let values = values.iter().map(|value| self.number(value, frame)).collect();
                let ty = Ty::Prim(Prim::F64);
                let operation = found.map_or::<Operation, _>(|_, _| f64::NAN, |&(_, operation)| operation);
                Data::Math { operation, values, out: self.out(out, &ty, frame), ops: registry.ops_or_none(&ty) }
            }
            ir::Data::Now(out) => {
                let accepts = |ty: &Ty| *ty == Ty::named("Timestamp") || ty.prim().is_some_and(Prim::is_float);
                let out = self.out_of_kind(out, "a `Timestamp` or a float", accepts, frame);
                Data::Now { ops: registry.ops_or_none(out.ty.unwrapped()), out }
            }
            ir::Data::Log { level, message } => self.log(level, message, frame),
        }
    }

    pub(super) fn exactly(&mut self, value: &Operand, ty: &Ty, frame: &Frame) -> Code {
        self.code(frame, |check| {
            let value = check.argument(value, ty);
            check.require(value, ty)
        })
    }

    pub(super) fn one_of(&mut self, value: &Operand, what: &str, accepts: impl Fn(&Ty) -> bool, frame: &Frame) -> Code {
        self.code(frame, |check| check.one_of(value, what, accepts))
    }

    /// A key that a `ty` is written to.
    pub(super) fn out(&mut self, out: &Operand, ty: &Ty, frame: &Frame) -> Code {
        self.code(frame, |check| {
            let out = check.place(out);
            check.require_store(&out, ty);
            out
        })
    }

    fn out_of_kind(&mut self, out: &Operand, what: &str, accepts: impl Fn(&Ty) -> bool, frame: &Frame) -> Code {
        self.code(frame, |check| match check.place(out) {
            out if accepts(out.ty.unwrapped()) || out.ty.is_unknown() => out,
            out => {
                check.refuse(Error::new(out.span, format!("this node writes {what}, but the key holds `{}`", out.ty)))
            }
        })
    }

    /// A list, and a key that its elements are written to.
    pub(super) fn list_and_out(&mut self, list: &Operand, out: &Operand, frame: &Frame) -> (Code, Code) {
        let out = self.code(frame, |check| check.place(out));
        let list = self.code(frame, |check| check.any_list(list, Some(&out.ty)));
        self.checking(frame, |check| check.require_store(&out, &element_of(&list)));
        (list, out)
    }

    pub(super) fn growing(&mut self, list: &Operand, frame: &Frame) -> Growing {
        let can_grow = |ty: &Ty| matches!(ty, Ty::List(ListKind::Vec | ListKind::Bounded(_), _));
        let place = self.out_of_kind(list, "to a `Vec`", can_grow, frame);
        let ty = place.ty.unwrapped();
        let capacity = if let Ty::List(ListKind::Bounded(capacity), _) = ty { *capacity } else { usize::MAX };
        Growing { ops: self.registry.ops_or_none(ty), optional: matches!(place.ty, Ty::Option(_)), capacity, place }
    }

    pub(super) fn require_elements(&mut self, list: &Code, target: &Growing) {
        let given = element_of(list);
        let wanted = element_of(&target.place);
        if !given.fits(&wanted) {
            let message = format!("this is a list of `{given}`, but the written list holds `{wanted}`");
            self.errors.push(Error::new(list.span, message));
        }
    }

    fn includes(&mut self, node: &ir::Node, list: &Operand, item: &Operand, frame: &Frame) -> Code {
        self.code(frame, |check| {
            // An item that has a type of its own gives it to the list. One that is misspelt is better explained by the list's.
            let item_leads = check.own_type(item).is_some_and(|ty| !ty.is_unknown() || !item.keys.is_empty());
            let (list, item) = if !item_leads {
                let list = check.any_list(list, None);
                let item = check.argument(item, &element_of(&list));
                (list, item)
            } else {
                let item = check.operand(item, None);
                (check.any_list(list, Some(&item.ty)), item)
            };
            check.contains(list, item, node.span).unwrap_or_else(|error| check.refuse(error))
        })
    }

    /// A map, one of its keys, and the type of its values.
    fn entry(&mut self, map: &Operand, key: &Operand, frame: &Frame) -> (Code, Code, Ty) {
        let map = self.one_of(map, "a map", |ty| matches!(ty, Ty::Map(..)), frame);
        let (key_ty, value_ty) = match &map.ty {
            Ty::Map(_, key, value) => (Ty::clone(key), Ty::clone(value)),
            _ => (Ty::Unknown, Ty::Unknown),
        };
        let key = self.code(frame, |check| {
            let key = check.operand(key, Some(&key_ty));
            check.map_key(key, &key_ty)
        });
        (map, key, value_ty)
    }

    fn log(&mut self, level: &str, message: &[ir::Piece], frame: &Frame) -> Data {
        let registry = self.registry;
        let piece = |piece: &ir::Piece| match piece {
            ir::Piece::Text(text) => Piece::Text(text.clone()),
            ir::Piece::Value(value, format) => {
                let (needed, what) = match format.debug {
                    true => ("Debug", "a value that has `Debug`"),
                    false => ("Display", "a value that has `Display` (`{key:?}` shows others)"),
                };
                Piece::Value(self.one_of(value, what, |ty| registry.implements(ty, needed), frame), *format)
            }
        };
        let levels = [("Error", Level::Error), ("Warn", Level::Warn), ("Debug", Level::Debug), ("Trace", Level::Trace)];
        let level = levels.into_iter().find(|&(name, _)| name == level).map_or(Level::Info, |(_, level)| level);
        Data::Log { level, message: message.iter().map(piece).collect() }
    }
}
