//! Seeing inside a behaviour tree, compiled or loaded.
//!
//! | To | Use |
//! |---|---|
//! | Print a tree with its running path, or make a picture of it | [`draw`] |
//! | Learn which node made it fail | [`Why`] |
//! | Keep the latest ticks, and replay them in a browser | [`Recorder`] |
//! | Watch a running program in a browser, and break | `live`, with the `live` feature |
//! | Log what each node does | `Tracing`, with the `tracing` feature |
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_view::{Format, Why, draw};
//!
//! let mut tree = bt! { Sequence[Succeed, Invert< Check(2 > 1) >] };
//! assert!(draw(&tree, Format::Svg).starts_with("<svg"));
//!
//! let mut why = Why::new(&tree);
//! tree.observed(&mut why).tick(&mut (), &mut ());
//! assert_eq!(why.failure().unwrap().node().to_string(), "Check(2 > 1)");
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod draw;
mod escape;
#[cfg(feature = "live")]
pub mod live;
mod outline;
mod page;
mod record;
#[cfg(feature = "tracing")]
mod trace;
mod why;

pub use draw::{Format, draw};
pub use record::{Recorder, Recording, RecordingError};
#[cfg(feature = "tracing")]
pub use trace::Tracing;
pub use why::{Failure, Why};

/// For `bt-bevy`. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::why::Follower;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/debugging.md")]
struct Manual;

#[cfg(all(doctest, feature = "live"))]
#[doc = include_str!("../docs/live.md")]
struct LiveManual;
