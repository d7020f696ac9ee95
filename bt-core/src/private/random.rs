//! Turning bits into choices. Both back ends use these, so they make the same draws.

use super::number::FromInteger;

/// Uniform below `count`, with a bias of at most `count` in 2^32.
#[inline]
pub fn below(count: u32, bits: u32) -> u32 {
    ((u64::from(bits) * u64::from(count)) >> 32) as u32
}

/// An index into a list of this length. An empty list draws nothing.
#[inline]
pub fn index(length: usize, bits: impl FnOnce() -> u32) -> Option<usize> {
    (length > 0).then(|| below(u32::try_from(length).unwrap_or(u32::MAX), bits()) as usize)
}

/// `micros`, moved by up to half of `jitter` either way.
#[inline]
pub fn jittered(micros: u64, jitter: u64, bits: u32) -> u64 {
    let offset = (jitter >> 32) * u64::from(bits) + u64::from(below(jitter as u32, bits));
    match offset.checked_sub(jitter / 2) {
        Some(later) => micros.saturating_add(later),
        None => micros.saturating_sub(jitter / 2 - offset),
    }
}

/// Uniform in [0, 1).
pub(super) fn unit(bits: u32) -> f64 {
    f64::from(bits) / 4_294_967_296.0
}

/// An index in proportion to its weight. If none is positive, it draws nothing.
#[inline]
pub fn weighted(weights: &[f64], bits: impl FnOnce() -> u32) -> Option<usize> {
    // The cap keeps the sum of infinite weights finite.
    let capped = |(index, weight): (usize, &f64)| (index, weight.min(1e300));
    let positive = || weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0).map(capped);
    let (last, _) = positive().next_back()?;
    let mut left = unit(bits()) * positive().map(|(_, weight)| weight).sum::<f64>();
    let chosen = positive().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    Some(chosen.map_or(last, |(index, _)| index))
}

/// What `Random` can write: a number, or an `Option` of one.
#[diagnostic::on_unimplemented(message = "`Random` writes an integer of up to 64 bits or a float, not `{Self}`")]
pub trait Draw: Sized {
    type Bound: Copy;

    /// An empty range draws nothing.
    fn draw(min: Self::Bound, max: Self::Bound, bits: impl FnMut() -> u32) -> Option<Self>;
}

/// Draws a value of the type of `_like`.
#[inline(always)]
pub fn draw_like<K: Draw>(_like: &K, min: K::Bound, max: K::Bound, bits: impl FnMut() -> u32) -> Option<K> {
    K::draw(min, max, bits)
}

/// An integer literal, as a bound for the key `_like`.
#[inline(always)]
pub fn literal_bound<K: Draw<Bound = B>, B: FromInteger>(_like: &K, int: B::Int, float: B::Float) -> B {
    B::literal(int, float)
}

/// Uniform below `span`. A wide span takes a second draw, which keeps the bias small.
#[inline]
fn offset(span: u64, mut bits: impl FnMut() -> u32) -> u64 {
    if span <= 1 << 16 {
        return below(span as u32, bits()).into();
    }
    let wide = u64::from(bits()) << 32 | u64::from(bits());
    ((u128::from(wide) * u128::from(span)) >> 64) as u64
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Draw for $int {
            type Bound = Self;

            #[inline]
            fn draw(min: Self, max: Self, bits: impl FnMut() -> u32) -> Option<Self> {
                (min < max).then(|| min.wrapping_add(offset(max.abs_diff(min) as u64, bits) as Self))
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Draw for $float {
            type Bound = Self;

            #[inline]
            fn draw(min: Self, max: Self, mut bits: impl FnMut() -> u32) -> Option<Self> {
                (min < max && min.is_finite() && max.is_finite()).then(|| {
                    let share = unit(bits());
                    let drawn = (f64::from(min) * (1.0 - share) + f64::from(max) * share) as Self;
                    drawn.max(min).min(max.next_down())
                })
            }
        }
    )*};
}

floats!(f32 f64);

#[diagnostic::do_not_recommend]
impl<T: Draw> Draw for Option<T> {
    type Bound = T::Bound;

    #[inline]
    fn draw(min: T::Bound, max: T::Bound, bits: impl FnMut() -> u32) -> Option<Self> {
        T::draw(min, max, bits).map(Some)
    }
}
