//! The systems and observers that call trees.

use std::any::{Any, type_name};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamValidationError};
use bt_core::__private::command::Query as Ask;

use crate::agent::Agent;
use crate::agent_types::AgentTypes;
use crate::agents::{Agents, Surroundings, Unwatched, Watched};
use crate::dispatch::Dispatch;
use crate::passed_over::PassedOver;

pub(crate) fn tick_in_parallel<K: AgentTypes>(
    mut unwatched: Unwatched<K>,
    mut watched: Watched<K>,
    mut surroundings: Surroundings<K>,
    mut passed_over: PassedOver<K>,
) {
    let is_ticked = |entity| unwatched.contains(entity) || watched.contains(entity);
    passed_over.warn(unwatched.count() + watched.count(), &is_ticked);
    surroundings.tick_in_parallel(&mut unwatched);
    surroundings.each(&mut watched, surroundings.is_due(), |agent| agent.tick_watched());
}

pub(crate) fn tick_in_turn<K: AgentTypes>(
    mut agents: Agents<K>,
    mut surroundings: Surroundings<K>,
    mut passed_over: PassedOver<K>,
) {
    passed_over.warn(agents.count(), &|entity| agents.contains(entity));
    surroundings.each(&mut agents, surroundings.is_due(), |agent| agent.tick_in_turn());
}

/// No run condition holds an observer back, so it also runs before start-up and between levels. There Bevy would panic
/// at a missing resource, and skip in silence at a missing `Single`.
type IfPresent<'w, 's, K> = Result<Surroundings<'w, 's, K>, SystemParamValidationError>;

/// Bevy triggers `E` while the entity still has all its components, so `halt` and `stop` can use them.
pub(crate) fn halt<E: EventPattern<Event: EntityEvent>, K: AgentTypes>(
    on: On<E>,
    mut agents: Agents<K>,
    surroundings: IfPresent<K>,
) {
    let entity = on.event().event_target();
    match surroundings {
        Ok(mut surroundings) => surroundings.one(&mut agents, entity, |agent| agent.halt()),
        Err(missing) => {
            if let Ok(((_, mut brain, ..), _)) = agents.get_mut(entity) {
                brain.abandon(entity, missing);
            }
        }
    }
}

/// Gives events to agents.
#[derive(SystemParam)]
pub(crate) struct Listeners<'w, 's, K: AgentTypes> {
    agents: Agents<'w, 's, K>,
    surroundings: IfPresent<'w, 's, K>,
    /// Whether a loss has been logged since the context was last there. Events can come on every frame.
    has_warned: Local<'s, bool>,
}

impl<K: AgentTypes> Listeners<'_, '_, K> {
    pub fn can_hear(&self) -> bool {
        self.surroundings.is_ok()
    }

    /// To `target`, or else to every agent.
    pub fn send<E: Any>(&mut self, target: Option<Entity>, event: &E) {
        self.tell(target, type_name::<E>(), |agent| agent.tell(Ask::Send { event, heard: false }));
    }

    fn tell(&mut self, target: Option<Entity>, name: &str, tell: impl Fn(&mut Agent<'_, K>)) {
        match (&mut self.surroundings, target) {
            (Ok(surroundings), Some(entity)) => surroundings.one(&mut self.agents, entity, tell),
            (Ok(surroundings), None) => surroundings.each(&mut self.agents, |_| true, tell),
            (Err(_), _) if *self.has_warned => return,
            (Err(missing), _) => {
                *self.has_warned = match target {
                    Some(entity) => self.agents.get(entity).is_ok_and(|((_, brain, ..), _)| brain.is_running()),
                    None => self.agents.iter().any(|((_, brain, ..), _)| brain.is_running()),
                };
                if *self.has_warned {
                    let tree = type_name::<K::Tree>();
                    log::warn!(target: "bt", "`{tree}` cannot hear the event `{name}`: {missing}");
                }
                return;
            }
        }
        *self.has_warned = false;
    }
}

pub(crate) fn dispatch<K: AgentTypes>(on: On<Dispatch>, mut listeners: Listeners<K>) {
    let Dispatch { entity, name, .. } = on.event();
    on.event().lend(|event| listeners.tell(*entity, name, |agent| agent.tell(Ask::Named { event, heard: false })));
}
