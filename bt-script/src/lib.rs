//! Loads behaviour trees from text while the program runs, and reloads them when they are edited.
//!
//! A script uses the same leaves and blackboards as `bt!`, is checked before any leaf runs, and
//! gives the same trace as the compiled tree.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_script::{Script, dictionary};
//!
//! #[derive(Blackboard)]
//! struct Guard { hp: u32 }
//!
//! #[action]
//! fn heal(amount: u32, hp: &mut u32) { *hp += amount }
//!
//! dictionary! { Guards { nodes: [heal] } }
//!
//! let script = Script::<Guard, Guards>::parse("guard.bt", "Sequence[Check(hp < 50), heal(20, => hp)]")?;
//! let (mut agent, mut guard) = (script.instance(), Guard { hp: 40 });
//! assert_eq!(agent.tick(&mut guard, &mut ()), Status::Success);
//! assert_eq!(guard.hp, 60);
//! # Ok::<(), bt_script::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "aki")]
pub mod aki;
#[cfg(feature = "behavior3")]
pub mod behavior3;
mod dictionary;
mod editor;
mod error;
mod expr;
mod fault;
mod files;
mod instance;
mod limits;
mod link;
mod loader;
mod manifest;
mod pipeline;
mod program;
#[cfg(feature = "watch")]
mod reloading;
mod run;
mod script;
mod shared;
#[cfg(feature = "serde")]
mod snapshot;
mod types;
mod warnings;
#[cfg(feature = "watch")]
mod watch;
mod write_tracker;

pub use dictionary::{Dictionary, Scripted};
pub use error::{Diagnostic, Error};
pub use fault::Fault;
pub use instance::Instance;
pub use loader::Loader;
pub use manifest::DictionaryFile;
pub use script::Script;
#[cfg(feature = "watch")]
pub use watch::Watcher;

/// What generated code and the other bt crates use. It changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use bt_core as core;

    pub use crate::dictionary::{Contents, Duplicates};
    pub use crate::editor::mistakes;
    pub use crate::error::report;
    pub use crate::expr::eval::Board;
    pub use crate::fault::Done;
    pub use crate::files::read_inside;
    pub use crate::manifest::{unwrap as unwrap_manifest, wrap as wrap_manifest};
    pub use crate::pipeline::read_body;
    #[cfg(feature = "watch")]
    pub use crate::reloading::{Deferred, Watched, watch};
    pub use crate::run::{bind::Binder, host::Dispatch};
    pub use crate::types::data::Data;
    pub use crate::types::member_rules::{FieldRule, MethodRule, ParametersRule, ResultRule};
    pub use crate::types::ops::Boxed;
    pub use crate::types::question::{Asks, ListsMembers, Question};
    pub use crate::types::registry::Registry;
    pub use crate::types::store::duplicate;
    pub use crate::types::traits::{Has, Lacks, Traits};
    pub use crate::types::ty::Ty;
    pub use crate::warnings::{Warning, lints};
    #[cfg(feature = "serde")]
    pub use crate::{snapshot::Loaded, types::savers::Unsaved};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/scripts.md")]
#[cfg(feature = "watch")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/behavior3.md")]
#[cfg(feature = "behavior3")]
struct Behavior3Manual;
