//! Warns of an agent that no tick reaches, since a query passes over it in silence.

use std::any::type_name;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::agent_types::AgentTypes;
use crate::brain::Brain;

#[derive(SystemParam)]
pub(crate) struct PassedOver<'w, 's, K: AgentTypes> {
    brains: Query<'w, 's, Entity, With<Brain<<K as AgentTypes>::Tree>>>,
    /// Once is enough, as a game may take a component away to pause an agent.
    has_warned: Local<'s, bool>,
}

impl<K: AgentTypes> PassedOver<'_, '_, K> {
    /// `ticked` is how many entities `is_ticked` holds for. Bevy counts by archetypes, so no frame visits each agent.
    pub fn warn(&mut self, ticked: usize, is_ticked: &dyn Fn(Entity) -> bool) {
        if *self.has_warned || self.brains.count() <= ticked {
            return;
        }
        *self.has_warned = true;
        if let Some(entity) = self.brains.iter().find(|&entity| !is_ticked(entity)) {
            let board = type_name::<K::Board>();
            let needs = match type_name::<K::Agent>() {
                "()" => format!("a `{board}`"),
                components => format!("both `{board}` and `{components}`"),
            };
            log::warn!(target: "bt", "the `Brain` of {entity} gets no tick until it has {needs}");
        }
    }
}
