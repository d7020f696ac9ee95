//! Runs bt's behaviour trees in Bevy. A tree and its blackboard are components, agents tick in
//! parallel, and those that wait are skipped.
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin};
//! use bt_bevy::{Brain, Context, TreePlugin};
//! use bt_core::prelude::*;
//!
//! #[derive(Component)]
//! struct Position(f32);
//!
//! #[derive(Component, Blackboard)]
//! struct Keys { stride: f32 }
//!
//! type Cx<'a> = Context<'a, &'static mut Position>;
//!
//! #[action]
//! fn step(stride: f32, cx: &mut Cx<'_>) { cx.agent.0 += stride }
//!
//! bt! { tree Walker for Keys in Cx<'_> { Sequence[step(stride), Wait(1s)] } }
//!
//! let mut app = App::new();
//! app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Walker, Keys, Cx>::new(Update)));
//! let walker = app.world_mut().spawn((Brain::new(Walker::new()), Keys { stride: 2.0 }, Position(0.0))).id();
//! app.update();
//! assert_eq!(app.world().get::<Position>(walker).unwrap().0, 2.0);
//! ```
//!
//! Start with [`TreePlugin`] and [`Context`]. [`Delegate`] hands work to systems, and [`Watch`] follows one agent.
//! The `script` feature loads trees from `.bt` assets, `serde` saves agents, `view` records and explains them, and
//! `live` shows them in a browser.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod agent;
mod agent_types;
mod agents;
#[cfg(feature = "script")]
mod asset;
mod brain;
mod context;
mod delegate;
mod disabled;
mod dispatch;
mod draws;
mod ended;
mod jobs;
#[cfg(feature = "live")]
mod live;
mod passed_over;
mod plugin;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "script")]
mod script;
mod systems;
mod tasks;
mod turns;
#[cfg(feature = "view")]
mod view;
mod waking;
mod watch;

#[cfg(feature = "script")]
#[cfg_attr(docsrs, doc(cfg(feature = "script")))]
pub use {
    asset::ScriptFile,
    script::{BrainScript, ScriptRefused},
};

pub use brain::Brain;
pub use context::Context;
pub use delegate::Delegate;
pub use dispatch::Dispatch;
pub use ended::TreeEnded;
pub use jobs::Job;
#[cfg(feature = "live")]
#[cfg_attr(docsrs, doc(cfg(feature = "live")))]
pub use live::LivePlugin;
pub use plugin::{TickTrees, TreePlugin};
#[cfg(feature = "serde")]
#[cfg_attr(docsrs, doc(cfg(feature = "serde")))]
pub use saving::SavedAgent;
pub use tasks::Tasks;
pub use watch::Watch;

#[cfg(all(doctest, feature = "script", feature = "serde", feature = "view"))]
#[doc = include_str!("../docs/bevy.md")]
struct Manual;
