//! Points in time.

use core::cell::Cell;
use core::ops::{Add, AddAssign, Sub};
use core::time::Duration;

/// Microseconds from any origin. Its arithmetic saturates.
///
/// ```
/// # use bt_core::Timestamp;
/// use core::time::Duration;
///
/// let later = Timestamp::from_millis(500) + Duration::from_secs(1);
/// assert_eq!(later.as_micros(), 1_500_000);
/// assert_eq!(later - Timestamp::from_secs(1), Duration::from_millis(500));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// Aligned to 8, it would pad the tag of every enum that holds it to 8 bytes.
#[cfg_attr(target_pointer_width = "32", repr(Rust, packed(4)))]
pub struct Timestamp(u64);

impl Timestamp {
    /// The origin.
    pub const ZERO: Self = Self(0);

    /// This many microseconds after the origin.
    #[inline]
    pub const fn from_micros(micros: u64) -> Self {
        Self(micros)
    }

    /// This many milliseconds after the origin.
    #[inline]
    pub const fn from_millis(millis: u64) -> Self {
        Self::scaled(millis, 1_000)
    }

    /// This many seconds after the origin.
    #[inline]
    pub const fn from_secs(secs: u64) -> Self {
        Self::scaled(secs, 1_000_000)
    }

    /// This many seconds after the origin, to the nearest microsecond. Negative and NaN give the origin.
    #[inline]
    pub const fn from_secs_f64(secs: f64) -> Self {
        Self((secs * 1e6 + 0.5) as u64)
    }

    /// Microseconds since the origin.
    #[inline]
    pub const fn as_micros(self) -> u64 {
        self.0
    }

    /// Whole milliseconds since the origin.
    #[inline]
    pub const fn as_millis(self) -> u64 {
        self.0 / 1_000
    }

    /// Seconds since the origin.
    #[inline]
    pub const fn as_secs_f64(self) -> f64 {
        self.0 as f64 / 1e6
    }

    /// Compares with a constant, where `saturating_mul` would link a wide multiplication into firmware.
    #[inline(always)]
    const fn scaled(count: u64, unit: u64) -> Self {
        Self(if count > u64::MAX / unit { u64::MAX } else { count.wrapping_mul(unit) })
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Timestamp {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Timestamp({=u64})", self.as_micros());
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Timestamp {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.as_micros().serialize(to)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Timestamp {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        u64::deserialize(from).map(Self)
    }
}

/// The time this long after the origin.
impl From<Duration> for Timestamp {
    #[inline]
    fn from(since_origin: Duration) -> Self {
        Self(Self::from_secs(since_origin.as_secs()).0.saturating_add(since_origin.subsec_micros().into()))
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(Self::from(duration).0))
    }
}

impl AddAssign<Duration> for Timestamp {
    #[inline]
    fn add_assign(&mut self, duration: Duration) {
        *self = *self + duration;
    }
}

/// The time between two points, or zero if the second is later.
impl Sub for Timestamp {
    type Output = Duration;

    #[inline]
    fn sub(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }
}

/// Extends a 32-bit counter that wraps to 64 bits. It must see a reading at least once for each wrap.
///
/// ```
/// use bt_core::{WrappingCounter, prelude::*};
///
/// struct Board { millis: u32, counter: WrappingCounter }
///
/// impl Clock for Board {
///     fn now(&self) -> Timestamp { Timestamp::from_millis(self.counter.extend(self.millis)) }
/// }
///
/// let mut board = Board { millis: u32::MAX, counter: WrappingCounter::new() };
/// let before = board.now();
/// board.millis = 9;
/// assert_eq!((board.now() - before).as_millis(), 10);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WrappingCounter {
    latest: Cell<u32>,
    wraps: Cell<u32>,
}

impl WrappingCounter {
    /// A counter that has seen no reading.
    pub const fn new() -> Self {
        Self { latest: Cell::new(0), wraps: Cell::new(0) }
    }

    /// Takes the hardware's latest reading, and gives the count with its wraps.
    #[inline]
    pub fn extend(&self, reading: u32) -> u64 {
        let has_wrapped = reading < self.latest.replace(reading);
        self.wraps.set(self.wraps.get().wrapping_add(has_wrapped.into()));
        u64::from(self.wraps.get()) << 32 | u64::from(reading)
    }
}
