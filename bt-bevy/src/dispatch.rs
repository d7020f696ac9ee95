//! Events that go by name.

use std::any::Any;
use std::borrow::Cow;

use bevy_ecs::prelude::*;
use bt_core::NamedEvent;

/// A [`NamedEvent`] that Bevy can trigger. Every [`TreePlugin`](crate::TreePlugin) passes it on to its agents.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// use bt_bevy::Dispatch;
///
/// fn strike(mut commands: Commands, victim: Entity) {
///     commands.trigger(Dispatch::new("hit").to(victim).arg(3_i32));
/// }
/// ```
#[derive(Event, Debug)]
#[must_use = "it does nothing until it is triggered"]
pub struct Dispatch {
    pub(crate) name: Cow<'static, str>,
    pub(crate) entity: Option<Entity>,
    target: Option<Box<dyn Any + Send + Sync>>,
    args: Vec<Box<dyn Any + Send + Sync>>,
}

impl Dispatch {
    /// An event for every agent, without a target or arguments.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), entity: None, target: None, args: Vec::new() }
    }

    /// Gives it to the trees of `entity` alone.
    pub fn to(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Makes it an event that only the listeners for `target` hear. It has the type of their key.
    pub fn target(self, target: impl Any + Send + Sync) -> Self {
        Self { target: Some(Box::new(target)), ..self }
    }

    /// Adds an argument, of the type of the key that a listener writes it to.
    pub fn arg(mut self, arg: impl Any + Send + Sync) -> Self {
        self.args.push(Box::new(arg));
        self
    }

    pub(crate) fn lend(&self, to: impl FnOnce(NamedEvent<'_>)) {
        let args: Vec<&dyn Any> = self.args.iter().map(|arg| &**arg as _).collect();
        let event = NamedEvent::new(&self.name).args(&args);
        to(self.target.as_deref().map_or(event, |target| event.target(target)));
    }
}
