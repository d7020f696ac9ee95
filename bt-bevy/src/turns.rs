//! The order in which agents tick in turn.

use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;

/// When each entity got the blackboard of the tree `T`.
///
/// A query's order changes whenever an agent gains or loses a component. Entities' ids are handed out while systems run
/// side by side, and a script's brain comes when its file has loaded, so both can differ between runs.
#[derive(Resource)]
pub(crate) struct Turns<T: 'static> {
    taken: u64,
    of: EntityHashMap<u64>,
    tree: PhantomData<fn(T)>,
}

impl<T> Turns<T> {
    pub fn install<B: Component>(app: &mut App) {
        app.insert_resource(Self { taken: 0, of: EntityHashMap::new(), tree: PhantomData });
        app.add_observer(|added: On<Add<B>>, mut turns: If<ResMut<Self>>| {
            turns.taken += 1;
            let turn = turns.taken;
            turns.of.insert(added.entity, turn);
        });
        app.add_observer(|removed: On<Remove<B>>, mut turns: If<ResMut<Self>>| {
            turns.of.remove(&removed.entity);
        });
    }

    /// Less for an earlier turn. Entities that are older than the plugin come first.
    pub fn rank(&self, entity: Entity) -> (u64, u32) {
        (self.of.get(&entity).copied().unwrap_or(0), entity.index_u32())
    }
}
