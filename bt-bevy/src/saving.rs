//! Saving and restoring a whole agent.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_core::snapshot::{Lost, SavedTree, Snapshot};
use bt_core::{Status, Timestamp};
use serde::{Deserialize, Serialize};

use crate::brain::Brain;
use crate::draws::{Draws, Stream};

/// An agent's tree, blackboard, status and random stream, for any serde format. [`Brain::save`] has an example.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAgent<B> {
    version: Version,
    /// Its blackboard. Map any entities in it before you restore it.
    pub blackboard: B,
    tree: SavedTree,
    status: SavedStatus,
    runs_once: bool,
    stream: u64,
    draws: u32,
}

#[cfg_attr(docsrs, doc(cfg(feature = "serde")))]
impl<T: Snapshot + Send + Sync + 'static> Brain<T> {
    /// Saves the agent `entity`, whose blackboard is a `B`.
    ///
    /// ```
    /// # use {bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
    /// #[derive(Component, Blackboard, Clone, serde::Serialize, serde::Deserialize)]
    /// struct Keys { gold: u32 }
    ///
    /// bt! { tree Dig for Keys { Sequence[Wait(5s), Random(1, 9, => gold)] } }
    ///
    /// # let mut world = World::new();
    /// let digger = world.spawn((Brain::new(Dig::new()), Keys { gold: 3 })).id();
    /// let json = serde_json::to_string(&Brain::<Dig>::save::<Keys>(&world, digger)?)?;
    ///
    /// let saved: SavedAgent<Keys> = serde_json::from_str(&json)?;
    /// let mut restored = world.spawn_empty();
    /// assert!(Brain::restore(&mut restored, Dig::new(), saved)?.is_empty());
    /// assert_eq!(restored.get::<Keys>().unwrap().gold, 3);
    /// # Ok::<(), BevyError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity lacks this brain or that blackboard, or the tree holds a value that cannot be saved.
    pub fn save<B: Component + Clone>(world: &World, entity: Entity) -> Result<SavedAgent<B>> {
        let brain = component::<Self>(world, entity)?;
        Ok(SavedAgent {
            version: Version,
            blackboard: component::<B>(world, entity)?.clone(),
            tree: SavedTree::of(&brain.tree, now(world))?,
            status: brain.status.into(),
            runs_once: brain.runs_once,
            stream: Stream::<T>::of(entity, world.get(entity)),
            draws: brain.draws.0,
        })
    }

    /// Gives `agent` the brain and the blackboard that were [saved](Self::save), and halts any brain that it had.
    ///
    /// The state is [migrated](Snapshot::migrate) into `tree`, so a patch may have edited that. Waits go on from the
    /// world's `Time`. The agent gets the next tick, and then sleeps as it did.
    ///
    /// # Errors
    /// If the tree refuses the save. The entity is then unchanged.
    pub fn restore<B: Component>(agent: &mut EntityWorldMut<'_>, mut tree: T, saved: SavedAgent<B>) -> Result<Lost> {
        let lost = saved.tree.migrate(&mut tree, now(agent.world()))?;
        let SavedAgent { blackboard, status, runs_once, stream, draws, .. } = saved;
        let mut brain = Self { draws: Draws(draws), runs_once, status: status.into(), ..Self::new(tree) };
        brain.wake();
        // The old tree's hooks are to see the old blackboard. They may despawn the entity.
        if !agent.remove::<Self>().is_despawned() {
            agent.insert((brain, blackboard, Stream::<T>(stream, PhantomData)));
        }
        Ok(lost)
    }
}

fn component<C: Component>(world: &World, entity: Entity) -> Result<&C, String> {
    world.get(entity).ok_or_else(|| format!("{entity} cannot be saved, as it has no `{}`", type_name::<C>()))
}

fn now(world: &World) -> Timestamp {
    world.get_resource::<Time>().map_or(Timestamp::ZERO, |time| time.elapsed().into())
}

/// It is read first, so that a later release's save is refused with that reason.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
struct Version;

const VERSION: u32 = 1;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            VERSION => Ok(Self),
            _ => Err(format!("the saved agent has version {version}, and this release reads version {VERSION}")),
        }
    }
}

/// The stored format spells a status itself, so that it stays apart from the API.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum SavedStatus {
    Unticked,
    Running,
    Success,
    Failure,
}

impl From<Option<Status>> for SavedStatus {
    fn from(status: Option<Status>) -> Self {
        match status {
            None => Self::Unticked,
            Some(Status::Running) => Self::Running,
            Some(Status::Success) => Self::Success,
            Some(Status::Failure) => Self::Failure,
        }
    }
}

impl From<SavedStatus> for Option<Status> {
    fn from(status: SavedStatus) -> Self {
        match status {
            SavedStatus::Unticked => None,
            SavedStatus::Running => Some(Status::Running),
            SavedStatus::Success => Some(Status::Success),
            SavedStatus::Failure => Some(Status::Failure),
        }
    }
}
