//! Following one agent.

use std::any::{Any, type_name};
use std::fmt;

use bevy_ecs::prelude::*;
use bt_core::inspect::{Inspect, Observer};
use bt_core::{Status, Timestamp};

/// Tells an [`Observer`] what the entity's `Brain<T>` does. Add it and remove it at any time: other agents pay nothing.
///
/// While it is there, each of the agent's ticks marks its blackboard as changed. The `view` feature adds watches that
/// record and explain.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
/// # use bt_core::inspect::{NodeInfo, Observer};
/// # #[derive(Component)]
/// # struct Keys;
/// struct Entered(Vec<String>);
///
/// impl Observer for Entered {
///     fn enter(&mut self, node: &NodeInfo<'_>) { self.0.push(node.to_string()) }
/// }
///
/// bt! { tree Doubt for Keys { Invert< Fail > } }
///
/// # let mut app = App::new();
/// # app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Doubt, Keys, Context>::new(Update)));
/// let agent = app.world_mut().spawn((Brain::new(Doubt::new()), Keys, Watch::<Doubt>::new(Entered(Vec::new())))).id();
/// app.update();
/// let watch = app.world().get::<Watch<Doubt>>(agent).unwrap();
/// assert_eq!(watch.observer::<Entered>().unwrap().0, ["Invert", "Fail"]);
///
/// app.world_mut().get_mut::<Watch<Doubt>>(agent).unwrap().observer_mut::<Entered>().unwrap().0.clear();
/// ```
#[derive(Component)]
pub struct Watch<T: 'static>(pub(crate) Box<dyn Watcher<T>>);

/// An observer, and what it does between ticks.
pub(crate) trait Watcher<T>: Any + Send + Sync {
    /// Whether the agent may have the tick that it is due. If not, it stays due.
    fn may_tick(&mut self, _: &T) -> bool {
        true
    }

    /// What is to hear the next call of `tree`.
    fn observer(&mut self, tree: &T) -> &mut dyn Observer;

    fn end_tick(&mut self, _: &T, _: Ticked<'_>) {}
}

/// An agent, just after a tick.
#[cfg_attr(not(feature = "view"), expect(dead_code, reason = "a plain observer needs none of it"))]
pub(crate) struct Ticked<'a> {
    pub entity: Entity,
    pub status: Status,
    pub now: Timestamp,
    pub board: &'a dyn Any,
}

struct Plain<O>(O);

impl<T, O: Observer + Send + Sync + 'static> Watcher<T> for Plain<O> {
    fn observer(&mut self, _: &T) -> &mut dyn Observer {
        &mut self.0
    }
}

impl<T: Inspect + 'static> Watch<T> {
    /// `observer` hears the agent's ticks, its halts and the events that it is given.
    pub fn new(observer: impl Observer + Send + Sync + 'static) -> Self {
        Self(Box::new(Plain(observer)))
    }

    /// The observer that [`new`](Self::new) was given, if it is an `O`.
    pub fn observer<O: Observer + 'static>(&self) -> Option<&O> {
        self.watcher().map(|Plain(observer)| observer)
    }

    /// As [`observer`](Self::observer), to change it.
    pub fn observer_mut<O: Observer + 'static>(&mut self) -> Option<&mut O> {
        (&mut *self.0 as &mut dyn Any).downcast_mut().map(|Plain(observer)| observer)
    }

    pub(crate) fn watcher<W: Any>(&self) -> Option<&W> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl<T> fmt::Debug for Watch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("tree", &type_name::<T>()).finish_non_exhaustive()
    }
}
