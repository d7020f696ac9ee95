//! Behaviour trees that compile to plain enum state machines: `no_std`, no allocation, and
//! blackboard keys checked at compile time.
//!
//! ```
//! use bt_core::prelude::*;
//!
//! #[derive(Blackboard)]
//! struct Guard { speed: f32 }
//!
//! struct World { distance: f32 }
//!
//! #[derive(Action)]
//! struct MoveTo { speed: f32 }
//!
//! impl Tick<World> for MoveTo {
//!     fn tick(&mut self, world: &mut World) -> Status {
//!         world.distance -= self.speed;
//!         if world.distance > 0.0 { Status::Running } else { Status::Success }
//!     }
//! }
//!
//! let mut ai = bt! { Sequence[MoveTo(speed), Succeed] };
//! let mut guard = Guard { speed: 2.0 };
//! let mut world = World { distance: 3.0 };
//! assert_eq!(ai.tick(&mut guard, &mut world), Status::Running);
//! assert_eq!(ai.tick(&mut guard, &mut world), Status::Success);
//! ```
//!
//! Start with [`bt!`]. The built-in nodes are in [`nodes`].

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(any(feature = "alloc", feature = "scheduler"))]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod blackboard;
mod context;
pub mod crowd;
mod decimal;
mod event;
pub mod inspect;
mod leaf;
mod macros;
mod node_info;
mod observer;
mod packed_wake;
mod query;
#[cfg(feature = "scheduler")]
pub mod scheduler;
#[cfg(feature = "serde")]
pub mod snapshot;
mod status;
pub mod task;
pub mod testing;
mod time;
mod tree;
mod wrapping_deadline;

/// What generated code and the other bt crates use. It changes without notice.
#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

#[doc(inline)]
pub use __private::leaf::{RunOnBoard, RunOnPorts};
pub use blackboard::{Blackboard, KeyError};
pub use context::{Clock, Globals, Level, Logger, RandomBits};
pub use decimal::decimal;
pub use event::NamedEvent;
pub use leaf::{Check, Compose, Decorate, Tick, TryTick};
pub use macros::{Action, Blackboard, Composite, Condition, Decorator, action, condition};
pub use status::{Status, Step, Wake};
pub use time::{Timestamp, WrappingCounter};
pub use tree::Tree;
pub use wrapping_deadline::WrappingDeadline;

/// The built-in nodes. Trees know them without an import; these items hold their documentation.
pub mod nodes {
    bt_macros::built_in_nodes!();
}

/// The macros, and the types and traits that most programs name.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Action, Blackboard, Check, Clock, Compose, Composite, Condition, Decorate, Decorator, Globals, Logger,
        RandomBits, Status, Step, Tick, Timestamp, Tree, Wake, action, bt, condition, inspect::Inspect,
    };
}
