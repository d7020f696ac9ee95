//! The commonest expressions, in a form that is quick to evaluate.
//!
//! Every value is an `f64`: a `bool` is 0 or 1, and an integer is exact. A term has no effects and words no fault. It
//! gives `None` for whatever is unusual, such as an overflow or an integer past 2^53, and [`eval`](super::eval) then
//! does the whole job.

use std::any::Any;
use std::sync::Arc;

use super::code::{Code, Root, Step};
use super::eval::Board;
use crate::types::builtins::is_built_in_abs;
use crate::types::ops::{Boxed, Getter, Ops, Shape};
use crate::types::scalar::{Arithmetic, EXACT_INTEGERS, Prim};
use crate::types::traits::{Equal, Traits};

pub(crate) enum Term {
    Constant(f64),
    /// A whole key of the blackboard.
    Key(usize),
    Stored(Place, Prim),
    IsSome(Place, Getter),
    Len(Place, Arc<Ops>),
    /// Of a listed type, by its own `PartialEq`.
    Equal(Box<[Place; 2]>, Equal),
    Not(Box<Term>),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    /// The results for less, equal, greater and unordered.
    Compare(Box<[Term; 2]>, [bool; 4]),
    Arithmetic(Box<[Term; 2]>, Arithmetic, NumberType),
    Negate(Box<Term>, NumberType),
    Abs(Box<Term>, NumberType),
    Cast {
        part: Box<Term>,
        from: Prim,
        to: Prim,
    },
}

/// What the result of arithmetic must fit.
#[derive(Clone, Copy)]
pub(crate) enum NumberType {
    F32,
    F64,
    Integer { prim: Prim, min: f64, max: f64 },
}

/// A key or a constant, or a field of one.
pub(crate) struct Place {
    owner: Owner,
    path: Vec<Getter>,
}

enum Owner {
    Key(Root),
    Constant(Arc<Boxed>),
}

/// All the keys that a term can read.
pub(crate) struct Readable<'a> {
    pub board: &'a dyn Board,
    pub globals: Option<&'a dyn Board>,
    pub cells: &'a [Boxed],
}

impl Term {
    /// `None` unless all of `code` has this form.
    pub fn of(code: &Code) -> Option<Self> {
        let prim = code.ty.prim()?;
        let parts = &code.parts;
        let one = || Self::of(&parts[0]).map(Box::new);
        let two = || Some(Box::new([Self::of(&parts[0])?, Self::of(&parts[1])?]));
        Some(match &code.step {
            Step::Scalar(value) => Self::Constant(value.exact()?),
            &Step::Key(Root::Board(index)) => Self::Key(index),
            Step::Key(_) | Step::Field(..) => Self::Stored(Place::of(code)?, prim),
            Step::IsSome => {
                let Shape::Option(inner) = &parts[0].ops.shape else { return None };
                Self::IsSome(Place::of(&parts[0])?, inner.get)
            }
            Step::Len => Self::Len(Place::of(&parts[0])?, parts[0].ops.clone()),
            Step::Not if prim == Prim::Bool => Self::Not(one()?),
            Step::And => Self::And(two()?),
            Step::Or => Self::Or(two()?),
            &Step::Compare { less, equal, greater, unordered } if parts[0].ty.prim().is_some() => {
                Self::Compare(two()?, [less, equal, greater, unordered])
            }
            &Step::Compare { less, equal, greater, .. } if less == greater => {
                let Shape::Plain(Traits { equal: Some(are_equal), .. }) = parts[0].ops.shape else { return None };
                let test = Self::Equal(Box::new([Place::of(&parts[0])?, Place::of(&parts[1])?]), are_equal);
                if equal { test } else { Self::Not(test.into()) }
            }
            &Step::Arithmetic(operator) => Self::Arithmetic(two()?, operator, NumberType::of(prim)?),
            Step::Negate => Self::Negate(one()?, NumberType::of(prim)?),
            Step::Call(function) if is_built_in_abs(function, prim) => Self::Abs(one()?, NumberType::of(prim)?),
            Step::Cast => Self::Cast { part: one()?, from: parts[0].ty.prim()?, to: prim },
            _ => return None,
        })
    }

    /// Most operands are constants and keys, which then cost no call of their own.
    #[inline(always)]
    fn operand(&self, keys: &Readable<'_>) -> Option<f64> {
        match *self {
            Self::Constant(value) => Some(value),
            Self::Key(index) => keys.board.number(index),
            _ => self.value(keys),
        }
    }

    pub fn value(&self, keys: &Readable<'_>) -> Option<f64> {
        let holds = |term: &Self| term.operand(keys).map(|value| value != 0.0);
        let truth = match self {
            Self::Constant(value) => return Some(*value),
            Self::Key(index) => return keys.board.number(*index),
            Self::Stored(place, prim) => return prim.read_exact(place.find(keys)?),
            Self::IsSome(place, get) => get(place.find(keys)?).is_some(),
            Self::Len(place, ops) => return Some(ops.len(place.find(keys)?) as f64),
            Self::Equal(places, are_equal) => are_equal(places[0].find(keys)?, places[1].find(keys)?),
            Self::Not(part) => !holds(part)?,
            Self::And(parts) => holds(&parts[0])? && holds(&parts[1])?,
            Self::Or(parts) => holds(&parts[0])? || holds(&parts[1])?,
            Self::Compare(parts, [less, equal, greater, unordered]) => {
                let left = parts[0].operand(keys)?;
                let right = parts[1].operand(keys)?;
                let is_unordered = left.is_nan() || right.is_nan();
                (less & (left < right))
                    | (equal & (left == right))
                    | (greater & (left > right))
                    | (unordered & is_unordered)
            }
            Self::Arithmetic(parts, operator, ty) => {
                return ty.apply(*operator, parts[0].operand(keys)?, parts[1].operand(keys)?);
            }
            Self::Negate(part, ty) => return ty.fit(-part.operand(keys)?),
            Self::Abs(part, ty) => return ty.fit(part.operand(keys)?.abs()),
            Self::Cast { part, from, to } => return to.cast(from.scalar(part.operand(keys)?)?).exact(),
        };
        Some(u8::from(truth).into())
    }
}

impl NumberType {
    fn of(prim: Prim) -> Option<Self> {
        match prim {
            Prim::F32 => Some(Self::F32),
            Prim::F64 => Some(Self::F64),
            _ => prim.range().map(|(min, max, _)| Self::Integer {
                prim,
                min: min.max(*EXACT_INTEGERS.start()) as f64,
                max: max.min(*EXACT_INTEGERS.end()) as f64,
            }),
        }
    }

    #[inline(always)]
    fn fit(self, value: f64) -> Option<f64> {
        match self {
            // An `f64` has over twice the digits, so one operation that is rounded twice gives what `f32`'s own does.
            Self::F32 => Some((value as f32).into()),
            Self::F64 => Some(value),
            // A result that was rounded is outside this range. Adding zero turns `-0.0` into `0.0`.
            Self::Integer { min, max, .. } => (min <= value && value <= max).then_some(value + 0.0),
        }
    }

    #[inline(always)]
    fn apply(self, operator: Arithmetic, left: f64, right: f64) -> Option<f64> {
        match (operator, self) {
            (Arithmetic::Add, _) => self.fit(left + right),
            (Arithmetic::Sub, _) => self.fit(left - right),
            (Arithmetic::Mul, _) => self.fit(left * right),
            (Arithmetic::Div, Self::F32 | Self::F64) => self.fit(left / right),
            (_, Self::F32 | Self::F64) => self.fit(left % right),
            (Arithmetic::Div, _) if right > 0.0 => Some((left as i64 / right as i64) as f64),
            (Arithmetic::Rem, _) if right > 0.0 => Some((left as i64 % right as i64) as f64),
            (_, Self::Integer { prim, .. }) => prim.apply(operator, prim.scalar(left)?, prim.scalar(right)?)?.exact(),
        }
    }
}

impl Place {
    fn of(code: &Code) -> Option<Self> {
        match &code.step {
            Step::Constant(cell) => Some(Self { owner: Owner::Constant(cell.clone()), path: vec![code.ops.get] }),
            &Step::Key(root @ Root::Cell(_)) => Some(Self { owner: Owner::Key(root), path: vec![code.ops.get] }),
            &Step::Key(root) => Some(Self { owner: Owner::Key(root), path: Vec::new() }),
            Step::Field(_, get, _) => {
                let mut place = Self::of(&code.parts[0])?;
                place.path.push(*get);
                Some(place)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn find<'a>(&'a self, keys: &Readable<'a>) -> Option<&'a dyn Any> {
        let owner: &dyn Any = match &self.owner {
            Owner::Key(Root::Board(index)) => keys.board.key(*index)?,
            Owner::Key(Root::Global(index)) => keys.globals?.key(*index)?,
            Owner::Key(Root::Cell(index)) => &**keys.cells.get(*index)?,
            Owner::Constant(cell) => &***cell,
        };
        self.path.iter().try_fold(owner, |owner, get| get(owner))
    }
}
