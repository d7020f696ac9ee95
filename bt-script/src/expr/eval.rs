//! Evaluates checked expressions.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use bt_core::__private::keys::Keys;
use bt_lang::token::Span;

use super::asking::Context;
use super::code::{Code, Root, Step};
use super::term::Readable;
use crate::fault::{Done, Trap};
use crate::limits::{MAX_STEPS, MAX_VALUE_BYTES};
use crate::types::function::Arguments;
use crate::types::ops::{Boxed, Ops, Shape, Shown, put};
use crate::types::scalar::{Arithmetic, Prim, Scalar};

/// A blackboard whose type is not named.
#[doc(hidden)]
pub trait Board {
    fn key(&self, index: usize) -> Option<&dyn Any>;

    fn key_mut(&mut self, index: usize) -> Option<&mut dyn Any>;

    /// A key that is a number, a `bool` or a `char`, if an `f64` holds it exactly.
    fn number(&self, index: usize) -> Option<f64>;
}

impl<B: Keys> Board for B {
    #[inline]
    fn key(&self, index: usize) -> Option<&dyn Any> {
        Keys::key(self, index)
    }

    #[inline]
    fn key_mut(&mut self, index: usize) -> Option<&mut dyn Any> {
        Keys::key_mut(self, index)
    }

    #[inline(always)]
    fn number(&self, index: usize) -> Option<f64> {
        Prim::exact_key(self, index)
    }
}

/// All that an expression can reach.
pub(crate) struct Env<'a> {
    pub board: &'a mut dyn Board,
    pub globals: Option<&'a mut dyn Board>,
    /// In a script that asks the context, it stands in place of `globals`, which it lends as they are needed.
    pub context: Option<RefCell<&'a mut dyn Context>>,
    pub cells: &'a mut [Boxed],
    /// The steps that this call has left.
    pub steps: &'a Cell<i64>,
}

impl Code {
    /// `value`, which checking has made sure of.
    #[inline]
    pub(crate) fn sure<T>(&self, value: Option<T>) -> Done<T> {
        value.ok_or_else(|| Trap::mistyped(self.span))
    }

    fn prim(&self) -> Done<Prim> {
        self.sure(self.ty.prim())
    }
}

impl Env<'_> {
    /// Pays for going through `bytes` of a list or a string. An expression may overdraw, but not by much.
    pub fn spend(&self, bytes: usize, span: Span) -> Done {
        self.steps.set(self.steps.get().saturating_sub((bytes / 8) as i64));
        if self.steps.get() < -2 * MAX_STEPS {
            Err(Trap::new(span, "this copies or searches too much for one tick"))
        } else {
            Ok(())
        }
    }

    /// Lends the value of `code`.
    pub fn with(&self, code: &Code, use_it: &mut dyn FnMut(&dyn Any) -> Done) -> Done {
        match &code.step {
            Step::Constant(cell) => use_it(code.sure((code.ops.get)(&***cell))?),
            Step::Key(Root::Global(index)) if self.context.is_some() => self.with_global(code, *index, use_it),
            Step::Index => self.with_indexed(code, use_it),
            Step::Ask(member) if member.is_lent() => self.with_member(code, use_it),
            Step::Key(root) => use_it(code.sure(match *root {
                Root::Board(index) => self.board.key(index),
                Root::Global(index) => self.globals.as_ref().and_then(|globals| globals.key(index)),
                Root::Cell(index) => (code.ops.get)(&*self.cells[index]),
            })?),
            Step::Field(_, get, _) => self.with(&code.parts[0], &mut |owner| use_it(code.sure(get(owner))?)),
            _ => (code.ops.with_cell)(&mut |cell| {
                self.fill(code, cell)?;
                use_it(code.sure((code.ops.get)(cell))?)
            }),
        }
    }

    /// What `read` gives for the value of `code`.
    pub fn read<T>(&self, code: &Code, read: impl FnOnce(&dyn Any) -> Done<T>) -> Done<T> {
        let mut read = Some(read);
        let mut result = None;
        self.with(code, &mut |value| read.take().map(|read| read(value)).transpose().map(|value| result = value))?;
        code.sure(result)
    }

    /// The key, or part of one, that `code` names.
    pub fn place(&mut self, code: &Code) -> Done<&mut dyn Any> {
        code.sure(match &code.step {
            Step::Key(Root::Board(index)) => self.board.key_mut(*index),
            Step::Key(Root::Global(index)) => match &mut self.context {
                Some(context) => context.get_mut().globals().and_then(|globals| globals.key_mut(*index)),
                None => self.globals.as_mut().and_then(|globals| globals.key_mut(*index)),
            },
            Step::Key(Root::Cell(index)) => (code.ops.get_mut)(&mut *self.cells[*index]),
            Step::Field(_, _, get_mut) => get_mut(self.place(&code.parts[0])?),
            Step::Index => {
                let list = code.sure(code.parts[0].ops.list())?;
                let index = self.scalar(&code.parts[1])?.int() as usize;
                let owner = self.place(&code.parts[0])?;
                let length = (list.len)(owner);
                return (list.get_mut)(owner, index).ok_or_else(|| out_of_range(code, index, length));
            }
            _ => None,
        })
    }

    /// Moves the value in `cell`, whose type has `ops`, to `place`, which may hold an `Option` of it.
    pub fn store(&mut self, place: &Code, ops: &Ops, cell: &mut dyn Any) -> Done {
        let key = self.place(place)?;
        // A cell of `T` is an `Option<T>`, so a key of that type can swap with it.
        place.sure(if (*key).type_id() == (*cell).type_id() { (ops.swap)(cell, key) } else { (ops.assign)(cell, key) })
    }

    /// `place = value`.
    pub fn assign(&mut self, place: &Code, value: &Code) -> Done {
        (value.ops.with_cell)(&mut |cell| self.fill(value, cell).and_then(|()| self.store(place, &value.ops, cell)))
    }

    /// Puts the value of `code` in one of the agent's own cells.
    pub fn set_cell(&mut self, index: usize, code: &Code) -> Done {
        (code.ops.with_cell)(&mut |cell| {
            self.fill(code, cell).and_then(|()| code.sure((code.ops.swap)(cell, &mut *self.cells[index])))
        })
    }

    /// Clones `value`, whose type has `ops`, into `cell`.
    pub fn copy(&self, ops: &Ops, value: &dyn Any, cell: &mut dyn Any, span: Span) -> Done {
        self.spend(ops.heap_bytes(value), span)?;
        (ops.clone)(value, cell).ok_or_else(|| Trap::mistyped(span))
    }

    /// Puts the value of `code` in `cell`.
    pub fn fill(&self, code: &Code, cell: &mut dyn Any) -> Done {
        let parts = &code.parts;
        match &code.step {
            Step::Constant(_) | Step::Key(_) | Step::Field(..) | Step::Index => {
                self.with(code, &mut |value| self.copy(&code.ops, value, cell, code.span))
            }
            Step::Clone => self.fill(&parts[0], cell),
            Step::If => self.fill(&parts[if self.scalar(&parts[0])?.is_true() { 1 } else { 2 }], cell),
            Step::Default | Step::Some => {
                code.sure(code.ops.default.and_then(|default| default(cell)))?;
                parts.first().map_or(Ok(()), |inner| self.fill(inner, code.sure((code.ops.get_mut)(cell))?))
            }
            Step::List(vec) => self.list(code, vec, cell),
            Step::Call(function) => code.sure(function.body.as_ref())?(&Call { env: self, code }, cell),
            Step::Ask(member) => self.fill_with_member(code, member, cell),
            Step::Unwrap => self.unwrap(code, cell),
            Step::ToString => self.with(&parts[0], &mut |value| {
                let text = Shown(&parts[0].ops, value).to_string();
                self.spend(text.len(), code.span).and_then(|()| code.sure(put(cell, text)))
            }),
            Step::Unknown => code.sure(None),
            _ => code.sure(code.prim()?.write(self.scalar(code)?, cell)),
        }
    }

    fn list(&self, code: &Code, vec_ops: &Ops, cell: &mut dyn Any) -> Done {
        let (own, growing) = code.sure(code.ops.list().zip(vec_ops.list()))?;
        (vec_ops.with_cell)(&mut |vec| {
            let vec = code.sure(vec_ops.fill_empty(vec))?;
            for part in &code.parts {
                (part.ops.with_cell)(&mut |item| {
                    self.fill(part, item).and_then(|()| code.sure((growing.push)(vec, item)))
                })?;
            }
            if vec_ops.heap_bytes(vec) > MAX_VALUE_BYTES {
                return Err(too_large(code.span));
            }
            code.sure((own.from_vec)(vec, cell))
        })
    }

    fn unwrap(&self, code: &Code, cell: &mut dyn Any) -> Done {
        // Rust evaluates the default even when it is not needed.
        code.parts.get(1).map_or(Ok(()), |default| self.fill(default, cell))?;
        self.with(&code.parts[0], &mut |option| match (code.ops.get)(option) {
            Some(value) => self.copy(&code.ops, value, cell, code.span),
            None if code.parts.len() > 1 => Ok(()),
            None => Err(Trap::new(code.span, "this unwraps `None`")),
        })
    }

    /// The value of `code`, which is a number, a `bool` or a `char`.
    pub fn scalar(&self, code: &Code) -> Done<Scalar> {
        // Comparing what is not a number can fault once the steps are overdrawn, which a term does not know of.
        if let Some(term) = &code.term
            && self.steps.get() >= 0
            && let Some(value) = term.value(&self.readable())
            && let Some(value) = code.prim()?.scalar(value)
        {
            return Ok(value);
        }
        let parts = &code.parts;
        let part = |index: usize| self.scalar(&parts[index]);
        Ok(match code.step {
            Step::Scalar(value) => value,
            Step::Negate => code.prim()?.negate(part(0)?).ok_or_else(|| overflow(code))?,
            Step::Not => code.prim()?.invert(part(0)?),
            Step::Arithmetic(operator) => {
                let left = part(0)?;
                let right = part(1)?;
                let by_zero = matches!(operator, Arithmetic::Div | Arithmetic::Rem) && right == Scalar::Int(0);
                let fault = || if by_zero { Trap::new(code.span, "this divides by zero") } else { overflow(code) };
                code.prim()?.apply(operator, left, right).ok_or_else(fault)?
            }
            Step::And => Scalar::Bool(part(0)?.is_true() && part(1)?.is_true()),
            Step::Or => Scalar::Bool(part(0)?.is_true() || part(1)?.is_true()),
            Step::Compare { less, equal, greater, unordered } => {
                Scalar::Bool(match self.compare(&parts[0], &parts[1], less != greater)? {
                    Some(Ordering::Less) => less,
                    Some(Ordering::Equal) => equal,
                    Some(Ordering::Greater) => greater,
                    None => unordered,
                })
            }
            Step::Cast => code.prim()?.cast(part(0)?),
            Step::Len => Scalar::Int(self.length(&parts[0])? as i128),
            Step::IsSome => Scalar::Bool(self.is_some(&parts[0])?),
            Step::Contains => Scalar::Bool(self.contains(&parts[0], &parts[1])?),
            _ => self.read(code, |value| code.sure(code.prim()?.read(value)))?,
        })
    }

    fn readable(&self) -> Readable<'_> {
        Readable { board: self.board, globals: self.globals.as_deref(), cells: self.cells }
    }

    fn is_some(&self, option: &Code) -> Done<bool> {
        let Shape::Option(inner) = &option.ops.shape else { return option.sure(None) };
        self.read(option, |value| Ok((inner.get)(value).is_some()))
    }

    fn compare(&self, left: &Code, right: &Code, ordered: bool) -> Done<Option<Ordering>> {
        if left.ty.prim().is_some() {
            return Ok(self.scalar(left)?.compare(self.scalar(right)?));
        }
        self.compare_lent(left, right, ordered)
    }
}

#[cold]
fn overflow(code: &Code) -> Trap {
    Trap::new(code.span, format!("this arithmetic overflows `{}`", code.ty))
}

#[cold]
pub(super) fn no_such_entry(code: &Code) -> Trap {
    Trap::new(code.span, "the map has no such entry")
}

#[cold]
pub(super) fn out_of_range(code: &Code, index: usize, length: usize) -> Trap {
    Trap::new(code.span, format!("the index is {index}, but the length is {length}"))
}

#[cold]
pub(crate) fn too_large(span: Span) -> Trap {
    Trap::new(span, format!("this list or string would pass the limit of {} KiB", MAX_VALUE_BYTES >> 10))
}

struct Call<'a, 'e> {
    env: &'a Env<'e>,
    code: &'a Code,
}

impl Arguments for Call<'_, '_> {
    fn span(&self) -> Span {
        self.code.span
    }

    fn fill(&self, index: usize, cell: &mut dyn Any) -> Done {
        self.env.fill(&self.code.parts[index], cell)
    }

    fn lend(&self, index: usize, to: &mut dyn FnMut(&dyn Any, &Ops) -> Done) -> Done {
        let part = &self.code.parts[index];
        self.env.with_before(part, &self.code.parts[index + 1..], &mut |value| to(value, &part.ops))
    }
}
