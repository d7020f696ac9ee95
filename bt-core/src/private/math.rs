//! The operations of `behavior3::Math`, with JavaScript's results. Both back ends use these, so they agree to the bit.
//!
//! Lowering has checked how many values each is given.

use super::random::unit;

pub type Bits<'a> = &'a mut dyn FnMut() -> u32;
pub type Operation = fn(&[f64], Bits<'_>) -> f64;

/// From here on, every `f64` is a whole number.
const ALL_WHOLE: f64 = 4_503_599_627_370_496.0;

fn down(value: f64) -> f64 {
    let whole = if value.abs() < ALL_WHOLE { value as i64 as f64 } else { value };
    if whole > value { whole - 1.0 } else { whole }
}

/// Unlike `f64::min`, it keeps a NaN.
fn extreme(values: &[f64], beats: fn(&f64, &f64) -> bool) -> f64 {
    let better = |best: f64, next: f64| if beats(&next, &best) || next.is_nan() { next } else { best };
    values.iter().copied().reduce(better).unwrap_or(f64::NAN)
}

macro_rules! operations {
    ($values:ident, $bits:ident; $($(#[$gate:meta])? $name:ident $pattern:pat => $result:expr,)*) => {
        $(
            $(#[$gate])?
            #[allow(unused_variables, irrefutable_let_patterns)]
            pub fn $name($values: &[f64], $bits: Bits<'_>) -> f64 {
                if let $pattern = *$values { $result } else { f64::NAN }
            }
        )*

        pub const OPERATIONS: &[(&str, Operation)] = &[$($(#[$gate])? (stringify!($name), $name)),*];
    };
}

operations! {
    values, bits;
    abs [x] => x.abs(),
    ceil [x] => -down(-x),
    floor [x] => down(x),
    round [x] => if x - down(x) >= 0.5 { down(x) + 1.0 } else { down(x) },
    sign [x] => if x == 0.0 { x } else { x.signum() },
    min [..] => extreme(values, f64::lt),
    max [..] => extreme(values, f64::gt),
    sum [..] => values.iter().sum(),
    average [..] => values.iter().sum::<f64>() / values.len() as f64,
    product [..] => values.iter().product(),
    random [] => unit(bits()),
    randint [low, high] => -down(-low) + down(unit(bits()) * (down(high) + down(-low) + 1.0)),
    randfloat [low, high] => low + unit(bits()) * (high - low),
    #[cfg(feature = "math")] sin [x] => libm::sin(x),
    #[cfg(feature = "math")] cos [x] => libm::cos(x),
    #[cfg(feature = "math")] tan [x] => libm::tan(x),
    #[cfg(feature = "math")] sqrt [x] => libm::sqrt(x),
    #[cfg(feature = "math")] log [x] => libm::log(x),
    #[cfg(feature = "math")] atan2 [y, x] => libm::atan2(y, x),
    #[cfg(feature = "math")] pow [base, power] => libm::pow(base, power),
}
