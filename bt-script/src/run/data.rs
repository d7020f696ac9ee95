//! The built-in leaves that read and write keys. Each says whether it succeeded.

use std::any::Any;
use std::fmt::Write;

use bt_core::__private::number::Integer;
use bt_core::__private::random;
use bt_core::Level;
use bt_lang::ir::Format;

use super::Runner;
use crate::expr::code::Code;
use crate::expr::eval::{Env, too_large};
use crate::fault::Done;
use crate::limits::MAX_VALUE_BYTES;
use crate::program::{Data, Each, Growing, Node, Piece};
use crate::types::ops::{ListOps, Ops, Shape, Shown, put};
use crate::types::scalar::Scalar;

impl Growing {
    fn list_ops(&self) -> Done<&ListOps> {
        self.place.sure(self.ops.list())
    }

    /// The list. An `Option` that is `None` gets an empty one.
    fn list<'a>(&self, env: &'a mut Env<'_>) -> Done<&'a mut dyn Any> {
        let key = env.place(&self.place)?;
        if !self.optional {
            return Ok(key);
        }
        if (self.ops.get)(key).is_none() {
            self.place.sure(self.ops.default.and_then(|default| default(key)))?;
        }
        self.place.sure((self.ops.get_mut)(key))
    }

    /// Moves the value in `cell` to the end of `list`, and says whether it fitted.
    fn push(&self, list: &mut dyn Any, cell: &mut dyn Any) -> Done<bool> {
        let ops = self.list_ops()?;
        let length = (ops.len)(list);
        // Taking every element to be like this one keeps a push quick, and still bounds the whole.
        let bytes = ops.element.size.max(1) + (ops.element.get)(cell).map_or(0, |item| ops.element.heap_bytes(item));
        if length < self.capacity && (length + 1).saturating_mul(bytes) > MAX_VALUE_BYTES {
            return Err(too_large(self.place.span));
        }
        Ok(length < self.capacity && (ops.push)(list, cell).is_some())
    }
}

/// Lends a part of a value if it has that part, and says whether it has.
type Finder<'a> = &'a dyn Fn(&Env<'_>, &mut dyn FnMut(&dyn Any) -> Done) -> Done<bool>;

/// Runs `work` with an empty cell for the type that has `ops`.
fn with_cell(ops: &Ops, work: &mut dyn FnMut(&mut dyn Any) -> Done<bool>) -> Done<bool> {
    let mut succeeded = false;
    (ops.with_cell)(&mut |cell| work(cell).map(|result| succeeded = result)).map(|()| succeeded)
}

impl Runner<'_> {
    pub(super) fn data(&mut self, node: &Node, data: &Data) -> Done<bool> {
        match data {
            Data::Check(test) if self.observer.is_some() => self.observed_check(node, test),
            Data::Check(test) => Ok(self.env().scalar(test)?.is_true()),
            Data::Let { value, out } => self.env().assign(out, value).map(|()| true),
            Data::MapGet { map, key, out, ops } => self.map_get(map, key, out, ops),
            Data::MapSet { value, map, key } => self.map_set(value, map, key),
            Data::Index { list, index: Some(index), out } => {
                let index = self.env().scalar(index)?.int().index();
                self.copy_element(list, index, out)
            }
            Data::Index { list, index: None, out } => {
                let index = random::index(self.env().length(list)?, || self.host.random_bits());
                self.copy_element(list, index, out)
            }
            Data::Push { item, list } => {
                let mut env = self.env();
                with_cell(&item.ops, &mut |cell| {
                    env.fill(item, cell).and_then(|()| list.push(list.list(&mut env)?, cell))
                })
            }
            Data::Concat { parts, out } => self.concat(parts, out),
            Data::Random { min, max, out } => {
                let low = self.env().scalar(min)?;
                let high = self.env().scalar(max)?;
                let prim = min.sure(min.ty.prim())?;
                let Some(drawn) = prim.draw(low, high, &mut || self.host.random_bits()) else { return Ok(false) };
                self.store(out, &min.ops, &|cell| prim.write(drawn, cell))
            }
            Data::Math { operation, values, out, ops } => {
                // Few values fit on the stack, so that a tick allocates nothing.
                let mut few = [0.0; 16];
                let mut many = Vec::new();
                let numbers = few.get_mut(..values.len()).unwrap_or_else(|| {
                    many.resize(values.len(), 0.0);
                    &mut many
                });
                for (number, value) in numbers.iter_mut().zip(values) {
                    *number = self.number(value)?;
                }
                let result = operation(numbers, &mut || self.host.random_bits());
                if result.is_nan() { Ok(false) } else { self.store(out, ops, &|cell| put(cell, result)) }
            }
            Data::Now { out, ops } => {
                let now = self.host.now();
                match out.ty.unwrapped().prim() {
                    Some(float) => {
                        self.store(out, ops, &|cell| float.write(float.cast(Scalar::F64(now.as_secs_f64())), cell))
                    }
                    None => self.store(out, ops, &|cell| put(cell, now)),
                }
            }
            Data::Log { level, message } => self.log(*level, message).map(|()| true),
        }
    }

    fn store(&mut self, out: &Code, ops: &Ops, fill: &dyn Fn(&mut dyn Any) -> Option<()>) -> Done<bool> {
        let mut env = self.env();
        with_cell(ops, &mut |cell| out.sure(fill(cell)).and_then(|()| env.store(out, ops, cell)).map(|()| true))
    }

    /// Copies to `out` what `find` lends of `owner`, if it lends anything.
    fn copy_part(&mut self, owner: &Code, ops: &Ops, out: &Code, find: Finder<'_>) -> Done<bool> {
        let mut env = self.env();
        with_cell(ops, &mut |cell| {
            let is_found = find(&env, &mut |part| env.copy(ops, part, cell, owner.span))?;
            if is_found { env.store(out, ops, cell).map(|()| true) } else { Ok(false) }
        })
    }

    pub(super) fn copy_element(&mut self, list: &Code, index: Option<usize>, out: &Code) -> Done<bool> {
        let ops = list.sure(list.ops.list())?;
        self.copy_part(list, &ops.element, out, &|env, use_it| env.with_element(list, index, use_it))
    }

    fn map_get(&mut self, map: &Code, key: &Code, out: &Code, value_ops: &Ops) -> Done<bool> {
        self.copy_part(map, value_ops, out, &|env, use_it| env.with_entry(map, key, use_it))
    }

    fn map_set(&mut self, value: &Code, map: &Code, key: &Code) -> Done<bool> {
        let Shape::Map(ops) = &map.ops.shape else { return map.sure(None) };
        let mut env = self.env();
        with_cell(&value.ops, &mut |value_cell| {
            env.fill(value, value_cell)?;
            with_cell(&key.ops, &mut |key_cell| {
                env.fill(key, key_cell)?;
                let entry = (ops.get_mut)(env.place(map)?, key.sure((key.ops.get)(key_cell))?);
                entry.map_or(Ok(false), |entry| value.sure((value.ops.assign)(value_cell, entry)).map(|()| true))
            })
        })
    }

    /// Builds the result apart, so that `out` may be one of the parts, and is unchanged if they do not fit.
    fn concat(&mut self, parts: &[Code; 2], out: &Growing) -> Done<bool> {
        let mut env = self.env();
        let element = &out.list_ops()?.element;
        with_cell(&out.ops, &mut |cell| {
            let joined = out.place.sure(out.ops.fill_empty(cell))?;
            let mut fits = true;
            for part in parts {
                env.with(part, &mut |elements| {
                    env.spend(part.ops.len(elements) * 8, part.span)?;
                    for item in part.sure(part.ops.list())?.iter(elements) {
                        fits &= with_cell(element, &mut |copy| {
                            env.copy(element, item, copy, part.span).and_then(|()| out.push(joined, copy))
                        })?;
                    }
                    Ok(())
                })?;
            }
            if fits { env.store(&out.place, &out.ops, cell).map(|()| true) } else { Ok(false) }
        })
    }

    /// Empties `kept`, and gives the list's length.
    pub(super) fn begin_each(&mut self, each: &Each) -> Done<u32> {
        if let Some(kept) = &each.kept {
            (kept.list_ops()?.clear)(kept.list(&mut self.env())?);
        }
        self.env().length(&each.list).map(Integer::count)
    }

    /// Pushes the item of a `Filter`, and says whether it fitted.
    pub(super) fn keep(&mut self, item: &Code, kept: &Growing) -> Done<bool> {
        let mut env = self.env();
        let element = &kept.list_ops()?.element;
        with_cell(element, &mut |cell| {
            let present = env.read(item, |key| {
                let value = if key.type_id() == element.id { Some(key) } else { (element.get)(key) };
                value.map(|value| env.copy(element, value, cell, item.span)).transpose()
            })?;
            present.map_or(Ok(true), |()| kept.push(kept.list(&mut env)?, cell))
        })
    }

    /// The text is made first, as its keys may be globals, which the context lends.
    fn log(&mut self, level: Level, message: &[Piece]) -> Done {
        if let [Piece::Text(text)] = message {
            self.host.log(level, format_args!("{text}"));
            return Ok(());
        }
        let env = self.env();
        let mut text = String::new();
        for piece in message {
            match piece {
                Piece::Text(part) => text.push_str(part),
                Piece::Value(code, format) => env.with(code, &mut |value| {
                    let shown = Shown(&code.ops, value);
                    let before = text.len();
                    let written = match *format {
                        Format { debug: false, precision: None } => write!(text, "{shown}"),
                        Format { debug: true, precision: None } => write!(text, "{shown:?}"),
                        Format { debug: false, precision: Some(digits) } => write!(text, "{shown:.*}", digits.into()),
                        Format { debug: true, precision: Some(digits) } => write!(text, "{shown:.*?}", digits.into()),
                    };
                    env.spend((text.len() - before) * 8, code.span)?;
                    if written.is_err() || text.len() > MAX_VALUE_BYTES { Err(too_large(code.span)) } else { Ok(()) }
                })?,
            }
        }
        self.host.log(level, format_args!("{text}"));
        Ok(())
    }
}
