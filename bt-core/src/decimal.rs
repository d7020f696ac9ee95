//! An `f32` as the number that it was written as.

use core::fmt::Write;

use crate::__private::text_buffer::TextBuffer;

/// The `f64` with the digits that `value` prints: 0.3 for `0.3_f32`, of which `as` makes 0.30000001192092896.
///
/// behavior3 has only `f64`, so a tree that comes from its editor computes with an `f32` key through this. Scripts have it
/// under the same path.
///
/// ```
/// assert_eq!(bt_core::decimal(0.7) * 10.0, 7.0);
/// assert!(f64::from(0.7_f32) * 10.0 < 7.0);
/// ```
#[must_use]
pub fn decimal(value: f32) -> f64 {
    // A whole number that fits the mantissa is exact already.
    if value.abs() <= 16_777_216.0 && value as i32 as f32 == value {
        return value.into();
    }
    // Room for the longest, which is as long as `-1.23456789e-38`.
    let mut digits = TextBuffer::<16>::default();
    let wide = write!(digits, "{value:e}").ok().and_then(|()| digits.as_str().parse::<f64>().ok());
    // Rounding twice can end at the next `f32`, and a value must survive the way back.
    wide.filter(|&wide| wide as f32 == value).unwrap_or(value.into())
}
