//! An `f32` as the number that it was written as.

use core::fmt::{self, Write};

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
    let mut digits = Digits::default();
    let text =
        write!(digits, "{value:e}").ok().and_then(|()| core::str::from_utf8(&digits.bytes[..digits.length]).ok());
    // Rounding twice can end at the next `f32`, and a value must survive the way back.
    text.and_then(|text| text.parse::<f64>().ok()).filter(|&wide| wide as f32 == value).unwrap_or(value.into())
}

/// Room for the longest, which is as long as `-1.23456789e-38`.
#[derive(Default)]
struct Digits {
    bytes: [u8; 16],
    length: usize,
}

impl Write for Digits {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.length + text.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.length = end;
        Ok(())
    }
}
