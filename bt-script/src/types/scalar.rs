//! Numbers, `bool` and `char`, with Rust's arithmetic.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::RangeInclusive;

use bt_core::__private::keys::Keys;

/// The integers that an `f64` holds, and that no other integer is rounded to.
pub(crate) const EXACT_INTEGERS: RangeInclusive<i128> = 1 - (1 << 53)..=(1 << 53) - 1;

/// A value of a [`Prim`]. An integer is always within its type's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool(bool),
    Char(char),
    Int(i128),
    F32(f32),
    F64(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
}

macro_rules! prims {
    ($($prim:ident $int:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Prim { Bool, Char, F32, F64, $($prim),* }

        impl Prim {
            pub(crate) const ALL: &[Self] = &[Self::Bool, Self::Char, Self::F32, Self::F64, $(Self::$prim),*];

            pub(crate) fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|prim| prim.name() == name)
            }

            pub(crate) fn name(self) -> &'static str {
                match self {
                    Self::Bool => "bool",
                    Self::Char => "char",
                    Self::F32 => "f32",
                    Self::F64 => "f64",
                    $(Self::$prim => stringify!($int)),*
                }
            }

            /// For an integer type, its least and greatest values and its width.
            pub(crate) fn range(self) -> Option<(i128, i128, u32)> {
                match self {
                    $(Self::$prim => Some(($int::MIN as i128, $int::MAX as i128, $int::BITS)),)*
                    _ => None,
                }
            }

            pub(crate) fn read(self, value: &dyn Any) -> Option<Scalar> {
                match self {
                    Self::Bool => value.downcast_ref().copied().map(Scalar::Bool),
                    Self::Char => value.downcast_ref().copied().map(Scalar::Char),
                    Self::F32 => value.downcast_ref().copied().map(Scalar::F32),
                    Self::F64 => value.downcast_ref().copied().map(Scalar::F64),
                    $(Self::$prim => value.downcast_ref::<$int>().map(|&int| Scalar::Int(int as i128))),*
                }
            }

            /// As [`Self::read`] and then [`Scalar::exact`], but the optimiser sees each type to the end.
            #[inline(always)]
            pub(crate) fn read_exact(self, value: &dyn Any) -> Option<f64> {
                match self {
                    Self::Bool => Scalar::Bool(*value.downcast_ref()?).exact(),
                    Self::Char => Scalar::Char(*value.downcast_ref()?).exact(),
                    Self::F32 => Scalar::F32(*value.downcast_ref()?).exact(),
                    Self::F64 => Scalar::F64(*value.downcast_ref()?).exact(),
                    $(Self::$prim => Scalar::Int(*value.downcast_ref::<$int>()? as i128).exact()),*
                }
            }

            /// The same for a key of any of these types. The optimiser joins the attempts into one jump by `index`.
            #[inline(always)]
            pub(crate) fn exact_key(board: &impl Keys, index: usize) -> Option<f64> {
                if let Some(&value) = board.key_as(index) { return Scalar::Bool(value).exact() }
                if let Some(&value) = board.key_as(index) { return Scalar::Char(value).exact() }
                if let Some(&value) = board.key_as(index) { return Scalar::F32(value).exact() }
                if let Some(&value) = board.key_as(index) { return Scalar::F64(value).exact() }
                $(if let Some(&value) = board.key_as::<$int>(index) { return Scalar::Int(value as i128).exact() })*
                None
            }

            /// Puts `value` in a cell of this type.
            pub(crate) fn write(self, value: Scalar, cell: &mut dyn Any) -> Option<()> {
                match (self, value) {
                    (_, Scalar::Bool(value)) => *cell.downcast_mut()? = Some(value),
                    (_, Scalar::Char(value)) => *cell.downcast_mut()? = Some(value),
                    (_, Scalar::F32(value)) => *cell.downcast_mut()? = Some(value),
                    (_, Scalar::F64(value)) => *cell.downcast_mut()? = Some(value),
                    $((Self::$prim, Scalar::Int(value)) => *cell.downcast_mut()? = Some(value as $int),)*
                    _ => return None,
                }
                Some(())
            }

            /// `value as Self`.
            pub(crate) fn cast(self, value: Scalar) -> Scalar {
                match (self, value) {
                    (Self::Bool, _) | (Self::Char, Scalar::Char(_)) => value,
                    (_, Scalar::Bool(value)) => self.cast(Scalar::Int(value.into())),
                    (_, Scalar::Char(value)) => self.cast(Scalar::Int(u32::from(value).into())),
                    (_, Scalar::F32(value)) => self.cast(Scalar::F64(value.into())),
                    (Self::Char, _) => Scalar::Char(char::from(value.float() as u8)),
                    (Self::F32, Scalar::Int(value)) => Scalar::F32(value as f32),
                    (Self::F32, Scalar::F64(value)) => Scalar::F32(value as f32),
                    (Self::F64, _) => Scalar::F64(value.float()),
                    $((Self::$prim, Scalar::Int(value)) => Scalar::Int(value as $int as i128),
                      (Self::$prim, Scalar::F64(value)) => Scalar::Int(value as $int as i128),)*
                }
            }

            /// What `Random` draws for a key of this type.
            pub(crate) fn draw(self, min: Scalar, max: Scalar, bits: &mut dyn FnMut() -> u32) -> Option<Scalar> {
                use bt_core::__private::random::Draw;
                match (self, min, max) {
                    (_, Scalar::F32(min), Scalar::F32(max)) => f32::draw(min, max, bits).map(Scalar::F32),
                    (_, Scalar::F64(min), Scalar::F64(max)) => f64::draw(min, max, bits).map(Scalar::F64),
                    $((Self::$prim, Scalar::Int(min), Scalar::Int(max)) => {
                        $int::draw(min as $int, max as $int, bits).map(|drawn| Scalar::Int(drawn as i128))
                    })*
                    _ => None,
                }
            }
        }
    };
}

prims!(U8 u8 U16 u16 U32 u32 U64 u64 Usize usize I8 i8 I16 i16 I32 i32 I64 i64 Isize isize);

impl Prim {
    pub(crate) fn is_integer(self) -> bool {
        self.range().is_some()
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub(crate) fn is_number(self) -> bool {
        self.is_integer() || self.is_float()
    }

    /// `value`, if this integer type holds it.
    pub(crate) fn holding(self, value: i128) -> Option<Scalar> {
        self.range().filter(|&(min, max, _)| (min..=max).contains(&value)).map(|_| Scalar::Int(value))
    }

    /// The value of this type for which [`Scalar::exact`] gives `exact`.
    pub(crate) fn scalar(self, exact: f64) -> Option<Scalar> {
        Some(match self {
            Self::Bool => Scalar::Bool(exact != 0.0),
            Self::Char => Scalar::Char(char::from_u32(exact as u32)?),
            Self::F32 => Scalar::F32(exact as f32),
            Self::F64 => Scalar::F64(exact),
            _ => Scalar::Int((exact as i64).into()),
        })
    }

    /// `None` where Rust would panic.
    pub(crate) fn apply(self, operator: Arithmetic, left: Scalar, right: Scalar) -> Option<Scalar> {
        use Arithmetic::*;
        macro_rules! float {
            ($left:ident, $right:ident) => {
                match operator {
                    Add => $left + $right,
                    Sub => $left - $right,
                    Mul => $left * $right,
                    Div => $left / $right,
                    _ => $left % $right,
                }
            };
        }
        match (left, right) {
            (Scalar::F32(left), Scalar::F32(right)) => Some(Scalar::F32(float!(left, right))),
            (Scalar::F64(left), Scalar::F64(right)) => Some(Scalar::F64(float!(left, right))),
            (Scalar::Bool(left), Scalar::Bool(right)) => Some(Scalar::Bool(match operator {
                BitAnd => left & right,
                BitOr => left | right,
                _ => left ^ right,
            })),
            (Scalar::Int(left), Scalar::Int(right)) => {
                let shift =
                    || u32::try_from(right).ok().filter(|&shift| self.range().is_some_and(|(.., bits)| shift < bits));
                self.holding(match operator {
                    Add => left + right,
                    Sub => left - right,
                    Mul => left.checked_mul(right)?,
                    Div => left.checked_div(right)?,
                    // `MIN % -1` panics too, as its quotient overflows.
                    Rem => self.holding(left.checked_div(right)?).map(|_| left % right)?,
                    BitAnd => left & right,
                    BitOr => left | right,
                    BitXor => left ^ right,
                    Shl => return Some(self.cast(Scalar::Int(left.wrapping_shl(shift()?)))),
                    Shr => left >> shift()?,
                })
            }
            _ => None,
        }
    }

    pub(crate) fn negate(self, value: Scalar) -> Option<Scalar> {
        match value {
            Scalar::F32(value) => Some(Scalar::F32(-value)),
            Scalar::F64(value) => Some(Scalar::F64(-value)),
            _ => self.holding(-value.int()),
        }
    }

    pub(crate) fn invert(self, value: Scalar) -> Scalar {
        if let Scalar::Bool(value) = value { Scalar::Bool(!value) } else { self.cast(Scalar::Int(!value.int())) }
    }
}

impl Scalar {
    pub fn is_true(self) -> bool {
        self == Self::Bool(true)
    }

    pub fn int(self) -> i128 {
        if let Self::Int(value) = self { value } else { 0 }
    }

    pub fn float(self) -> f64 {
        match self {
            Self::F32(value) => value.into(),
            Self::F64(value) => value,
            _ => self.int() as f64,
        }
    }

    /// The `f64` that stands for it, unless it is too large an integer.
    #[inline(always)]
    pub fn exact(self) -> Option<f64> {
        match self {
            Self::Bool(value) => Some(u8::from(value).into()),
            Self::Char(value) => Some(u32::from(value).into()),
            Self::Int(value) => EXACT_INTEGERS.contains(&value).then_some(value as i64 as f64),
            Self::F32(value) => Some(value.into()),
            Self::F64(value) => Some(value),
        }
    }

    pub fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.partial_cmp(&right),
            (Self::Char(left), Self::Char(right)) => left.partial_cmp(&right),
            (Self::Int(left), Self::Int(right)) => left.partial_cmp(&right),
            _ => self.float().partial_cmp(&other.float()),
        }
    }
}
