//! What built-in nodes ask of the context. A tree needs only the traits of the nodes that it has.

use core::fmt;

use crate::blackboard::Blackboard;
use crate::time::Timestamp;

/// The time, for `Wait`, `Delay`, `Timeout`, `Cooldown`, `builtin::Every` and `Now`.
///
/// ```
/// # use bt_core::prelude::*;
/// struct World { ms: u64 }
///
/// impl Clock for World {
///     fn now(&self) -> Timestamp { Timestamp::from_millis(self.ms) }
/// }
///
/// let mut tree = bt! { Wait(100ms) };
/// assert_eq!(tree.tick(&mut (), &mut World { ms: 0 }), Status::Running);
/// assert_eq!(tree.tick(&mut (), &mut World { ms: 100 }), Status::Success);
/// ```
pub trait Clock {
    /// The time, from any origin. It may be asked several times in a tick.
    fn now(&self) -> Timestamp;
}

/// Random bits, for `Random`, `RandomIndex`, `RandomChoice` and `jitter`.
///
/// With `fastrand` the method's body is `self.rng.u32(..)`, and with `rand` it is `self.rng.next_u32()`.
///
/// ```
/// # use bt_core::prelude::*;
/// struct Loaded;
///
/// impl RandomBits for Loaded {
///     fn random_bits(&mut self) -> u32 { u32::MAX }
/// }
///
/// assert_eq!(bt! { RandomChoice[Fail, Succeed] }.tick(&mut (), &mut Loaded), Status::Success);
/// ```
pub trait RandomBits {
    /// 32 uniform bits.
    fn random_bits(&mut self) -> u32;
}

/// How much a message matters. See [`Logger`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Something is broken. A failed `Assert` has this level.
    Error,
    /// Something looks wrong.
    Warn,
    /// Worth knowing. The default.
    Info,
    /// For developers.
    Debug,
    /// For developers, in bulk.
    Trace,
}

/// Where `Log` and `Assert` write.
///
/// With the `log` or `defmt` feature, `impl Logger for World {}` is enough: the method then
/// defaults to that crate, and `()` is a logger too.
///
/// ```
/// use bt_core::{Level, prelude::*};
///
/// struct Console(String);
///
/// impl Logger for Console {
///     fn log(&mut self, level: Level, message: core::fmt::Arguments<'_>) {
///         self.0 = format!("{level:?}: {message}");
///     }
/// }
///
/// let mut console = Console(String::new());
/// bt! { let hp: u8 = 9; Log("hp is {hp}", level: Warn) }.tick(&mut (), &mut console);
/// assert_eq!(console.0, "Warn: hp is 9");
/// ```
pub trait Logger {
    /// Writes one message.
    #[cfg(not(any(feature = "log", feature = "defmt")))]
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>);

    /// Writes one message, by default to the `log` or `defmt` crate.
    #[cfg(any(feature = "log", feature = "defmt"))]
    #[inline]
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        #[cfg(feature = "log")]
        match level {
            Level::Error => log::error!(target: "bt", "{message}"),
            Level::Warn => log::warn!(target: "bt", "{message}"),
            Level::Info => log::info!(target: "bt", "{message}"),
            Level::Debug => log::debug!(target: "bt", "{message}"),
            Level::Trace => log::trace!(target: "bt", "{message}"),
        }
        #[cfg(feature = "defmt")]
        match (level, defmt::Display2Format(&message)) {
            (Level::Error, message) => defmt::error!("{}", message),
            (Level::Warn, message) => defmt::warn!("{}", message),
            (Level::Info, message) => defmt::info!("{}", message),
            (Level::Debug, message) => defmt::debug!("{}", message),
            (Level::Trace, message) => defmt::trace!("{}", message),
        }
    }
}

#[cfg(any(feature = "log", feature = "defmt"))]
impl Logger for () {}

/// The blackboard that all agents share, for `global` keys.
///
/// A built-in node borrows the global keys that it names. A node that has the context too, as each of yours does, gets
/// clones, and the ones that it writes are stored back after the call.
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Blackboard)]
/// struct Shared { alarm: bool }
///
/// struct World { shared: Shared }
///
/// impl Globals for World {
///     type Keys = Shared;
///     fn globals(&mut self) -> &mut Shared { &mut self.shared }
/// }
///
/// let mut world = World { shared: Shared { alarm: false } };
/// bt! { global alarm: bool; Let(true, => alarm) }.tick(&mut (), &mut world);
/// assert!(world.shared.alarm);
/// ```
#[diagnostic::on_unimplemented(
    message = "a `global` key needs the global blackboard, but the context `{Self}` does not implement `Globals`",
    label = "needs `Globals`",
    note = "add `impl Globals for {Self} {{ type Keys = ..; fn globals(&mut self) -> &mut Self::Keys {{ .. }} }}`"
)]
pub trait Globals {
    /// The shared blackboard.
    type Keys: Blackboard;

    /// Lends it.
    fn globals(&mut self) -> &mut Self::Keys;
}

impl Globals for () {
    type Keys = ();

    fn globals(&mut self) -> &mut () {
        self
    }
}
