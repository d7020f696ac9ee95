//! Queries that reach disabled entities.

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, QueryData};

/// As `Allow<Disabled>`, but also for the disabling components that the game has registered.
pub(crate) fn allow_disabled<D: QueryData>(query: &mut QueryBuilder<'_, D>) {
    let mut access = FilteredAccess::default();
    let filters = query.world().get_resource::<DefaultQueryFilters>();
    for disabling in filters.into_iter().flat_map(DefaultQueryFilters::disabling_ids) {
        access.access_mut().add_archetypal(disabling);
    }
    query.extend_access(access);
}
