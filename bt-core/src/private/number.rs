//! Numbers as counts, durations, scores and literals. Both back ends use these rules.

use core::time::Duration;

use crate::time::Timestamp;

pub trait TimeSpan: Copy {
    /// Negative and NaN count as zero.
    fn micros(self) -> u64;
}

#[diagnostic::do_not_recommend]
impl TimeSpan for Duration {
    #[inline(always)]
    fn micros(self) -> u64 {
        Timestamp::from(self).as_micros()
    }
}

#[inline(always)]
pub const fn deadline(now: Timestamp, micros: u64) -> Timestamp {
    Timestamp::from_micros(now.as_micros().saturating_add(micros))
}

pub trait Integer: Copy {
    /// Negative counts as zero, and it saturates.
    fn count(self) -> u32;

    fn index(self) -> Option<usize>;
}

pub trait Number: Copy {
    fn float(self) -> f64;
}

/// A type that a lone integer literal can feed. It is written both ways, and the type takes one.
pub trait FromInteger: Sized {
    type Int;
    type Float;

    fn literal(int: Self::Int, float: Self::Float) -> Self;
}

/// The same for a key of a bare tree, whose type is unknown where the literal is written.
#[diagnostic::on_unimplemented(message = "the tree gives the integer {VALUE} to a key of type `{Self}`")]
pub trait FromConstant<const VALUE: i128>: Sized {
    const VALUE: Self;
}

#[diagnostic::on_unimplemented(message = "the tree gives a float to a key of type `{Self}`")]
pub trait FromFloat: Sized {
    fn literal(single: f32, double: f64) -> Self;
}

pub trait FromTimestamp: Sized {
    fn from_timestamp(now: Timestamp) -> Self;
}

#[diagnostic::do_not_recommend]
impl FromTimestamp for Timestamp {
    #[inline(always)]
    fn from_timestamp(now: Timestamp) -> Self {
        now
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Integer for $int {
            #[inline(always)]
            fn count(self) -> u32 {
                u32::try_from(self).unwrap_or(if self > 0 { u32::MAX } else { 0 })
            }

            #[inline(always)]
            fn index(self) -> Option<usize> {
                usize::try_from(self).ok()
            }
        }

        #[diagnostic::do_not_recommend]
        impl Number for $int {
            #[inline(always)]
            fn float(self) -> f64 {
                self as f64
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromInteger for $int {
            type Int = Self;
            type Float = f64;

            #[inline(always)]
            fn literal(int: Self, _: f64) -> Self {
                int
            }
        }

        #[diagnostic::do_not_recommend]
        impl<const VALUE: i128> FromConstant<VALUE> for $int {
            const VALUE: Self = {
                let fits = VALUE as Self as i128 == VALUE && (VALUE >= 0 || Self::MIN != 0);
                assert!(fits, concat!("a literal in the tree does not fit its key's type, ", stringify!($int)));
                VALUE as Self
            };
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($float:ty: $literal:tt)*) => {$(
        #[diagnostic::do_not_recommend]
        impl TimeSpan for $float {
            #[inline]
            fn micros(self) -> u64 {
                Timestamp::from_secs_f64(self.into()).as_micros()
            }
        }

        #[diagnostic::do_not_recommend]
        impl Number for $float {
            #[inline(always)]
            fn float(self) -> f64 {
                self.into()
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromInteger for $float {
            type Int = i128;
            type Float = Self;

            #[inline(always)]
            fn literal(_: i128, float: Self) -> Self {
                float
            }
        }

        #[diagnostic::do_not_recommend]
        impl<const VALUE: i128> FromConstant<VALUE> for $float {
            const VALUE: Self = VALUE as Self;
        }

        #[diagnostic::do_not_recommend]
        impl FromFloat for $float {
            #[inline(always)]
            fn literal(single: f32, double: f64) -> Self {
                (single, double).$literal
            }
        }

        #[diagnostic::do_not_recommend]
        impl FromTimestamp for $float {
            #[inline]
            fn from_timestamp(now: Timestamp) -> Self {
                now.as_secs_f64() as Self
            }
        }
    )*};
}

floats!(f32: 0 f64: 1);

#[diagnostic::do_not_recommend]
impl<T: FromInteger> FromInteger for Option<T> {
    type Int = T::Int;
    type Float = T::Float;

    #[inline(always)]
    fn literal(int: T::Int, float: T::Float) -> Self {
        Some(T::literal(int, float))
    }
}

#[diagnostic::do_not_recommend]
impl<const VALUE: i128, T: FromConstant<VALUE>> FromConstant<VALUE> for Option<T> {
    const VALUE: Self = Some(T::VALUE);
}

#[diagnostic::do_not_recommend]
impl<T: FromFloat> FromFloat for Option<T> {
    #[inline(always)]
    fn literal(single: f32, double: f64) -> Self {
        Some(T::literal(single, double))
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromTimestamp> FromTimestamp for Option<T> {
    #[inline(always)]
    fn from_timestamp(now: Timestamp) -> Self {
        Some(T::from_timestamp(now))
    }
}

/// The child that `Best` runs, given each child's score in turn.
pub struct Contest {
    running: Option<usize>,
    /// The running child's score.
    held: f64,
    leader: Option<(usize, f64)>,
}

impl Contest {
    #[inline(always)]
    pub fn new(running: Option<usize>) -> Self {
        Self { running, held: f64::NAN, leader: None }
    }

    #[inline(always)]
    pub fn enter(&mut self, child: usize, score: f64) {
        if self.running == Some(child) {
            self.held = score;
        }
        if self.leader.map_or(!score.is_nan(), |(_, best)| score > best) {
            self.leader = Some((child, score));
        }
    }

    #[inline(always)]
    pub fn winner(&self, margin: f64) -> Option<usize> {
        let (leader, best) = self.leader?;
        if self.held.is_nan() || best - self.held > margin.max(0.0) { Some(leader) } else { self.running }
    }
}
