//! Saving and restoring a whole agent.

use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bt_core::snapshot::{Lost, Snapshot};
use bt_core::{Status, Timestamp};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::brain::Brain;
use crate::draws::{Draws, Stream};

const VERSION: u32 = 1;

/// A save is the version, this, the blackboard, and the tree's keyed snapshot.
#[derive(Serialize, Deserialize)]
struct SavedBrain {
    stream: u64,
    draws: u32,
    runs_once: bool,
    #[serde(with = "saved_status")]
    status: Option<Status>,
}

#[cfg_attr(docsrs, doc(cfg(feature = "serde")))]
impl<T: Snapshot + Send + Sync + 'static> Brain<T> {
    /// The agent `entity` for any serde format: its tree, its blackboard `B`, its status and its random stream.
    ///
    /// It is `None` if the entity lacks this brain or that blackboard.
    ///
    /// ```
    /// # use {bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
    /// #[derive(Component, Blackboard, serde::Serialize, serde::Deserialize)]
    /// struct Keys { gold: u32 }
    ///
    /// bt! { tree Dig for Keys { Sequence[Wait(5s), Random(1, 9, => gold)] } }
    ///
    /// # let mut world = World::new();
    /// let digger = world.spawn((Brain::new(Dig::new()), Keys { gold: 3 })).id();
    /// let saved = serde_json::to_string(&Brain::<Dig>::save::<Keys>(&world, digger).unwrap())?;
    ///
    /// let mut restored = world.spawn_empty();
    /// let lost = Brain::restore::<Keys, _>(&mut restored, Dig::new(), &mut serde_json::Deserializer::from_str(&saved))?;
    /// assert!(lost.is_empty());
    /// assert_eq!(restored.get::<Keys>().unwrap().gold, 3);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn save<B: Component + Serialize>(world: &World, entity: Entity) -> Option<impl Serialize> {
        let brain = world.get::<Self>(entity)?;
        let stream = Stream::<T>::of(entity, world.get(entity));
        let saved = SavedBrain { stream, draws: brain.draws.0, runs_once: brain.runs_once, status: brain.status };
        Some((VERSION, saved, world.get::<B>(entity)?, brain.tree.keyed_snapshot(now(world))))
    }

    /// Gives `agent` the brain and the blackboard that were [saved](Self::save), and halts any brain that it had.
    ///
    /// The state is [migrated](Snapshot::migrate) into `tree`, so a patch may have edited that. Waits go on from the
    /// world's `Time`. The agent gets the next tick, and then sleeps as it did.
    ///
    /// # Errors
    /// If the save cannot be read, or the tree refuses it. The entity is then unchanged.
    pub fn restore<'de, B: Component + Deserialize<'de>, D: Deserializer<'de>>(
        agent: &mut EntityWorldMut<'_>,
        mut tree: T,
        from: D,
    ) -> Result<Lost, D::Error> {
        let reader = Reader { tree: &mut tree, now: now(agent.world()), board: PhantomData::<B> };
        let (SavedBrain { stream, draws, runs_once, status }, board, lost) = from.deserialize_tuple(PARTS, reader)?;
        let mut brain = Self { draws: Draws(draws), runs_once, status, ..Self::new(tree) };
        brain.wake();
        // The old tree's hooks are to see the old blackboard. They may despawn the entity.
        if !agent.remove::<Self>().is_despawned() {
            agent.insert((brain, board, Stream::<T>(stream, PhantomData)));
        }
        Ok(lost)
    }
}

fn now(world: &World) -> Timestamp {
    world.get_resource::<Time>().map_or(Timestamp::ZERO, |time| time.elapsed().into())
}

const PARTS: usize = 4;

struct Reader<'a, T, B> {
    tree: &'a mut T,
    now: Timestamp,
    board: PhantomData<B>,
}

impl<'de, T: Snapshot, B: Deserialize<'de>> Visitor<'de> for Reader<'_, T, B> {
    type Value = (SavedBrain, B, Lost);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved agent: a version, a brain, a blackboard and a tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Self::Value, A::Error> {
        let lacks = |part: &str| de::Error::custom(format_args!("the saved agent lacks its {part}"));
        let version: u32 = parts.next_element()?.ok_or_else(|| lacks("version"))?;
        if version != VERSION {
            let cause = format!("the saved agent has version {version}, and this release reads version {VERSION}");
            return Err(de::Error::custom(cause));
        }
        let brain = parts.next_element()?.ok_or_else(|| lacks("brain"))?;
        let board = parts.next_element()?.ok_or_else(|| lacks("blackboard"))?;
        let lost = parts.next_element_seed(self.tree.migrator(self.now))?.ok_or_else(|| lacks("tree"))?;
        Ok((brain, board, lost))
    }
}

mod saved_status {
    use bt_core::Status;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    enum Saved {
        Unticked,
        Running,
        Success,
        Failure,
    }

    pub fn serialize<S: Serializer>(status: &Option<Status>, to: S) -> Result<S::Ok, S::Error> {
        let saved = match status {
            None => Saved::Unticked,
            Some(Status::Running) => Saved::Running,
            Some(Status::Success) => Saved::Success,
            Some(Status::Failure) => Saved::Failure,
        };
        saved.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Status>, D::Error> {
        Ok(match Saved::deserialize(from)? {
            Saved::Unticked => None,
            Saved::Running => Some(Status::Running),
            Saved::Success => Some(Status::Success),
            Saved::Failure => Some(Status::Failure),
        })
    }
}
