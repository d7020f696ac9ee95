//! The watches that record an agent, and explain its failures.

use std::fmt::Debug;

use bt_core::Status;
use bt_core::inspect::{Inspect, Observer};
use bt_view::__private::Follower;
use bt_view::{Failure, Recorder, Recording};

use crate::watch::{Ticked, Watch, Watcher};

#[cfg_attr(docsrs, doc(cfg(feature = "view")))]
impl<T: Inspect + 'static> Watch<T> {
    /// Keeps the agent's latest `ticks` ticks, each with its time and the keys of the blackboard `B`.
    ///
    /// With `()` for `B` it keeps no keys.
    ///
    /// ```
    /// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
    /// #[derive(Component, Blackboard, Debug)]
    /// struct Keys { steps: u32 }
    ///
    /// bt! { tree Pace for Keys { Let(steps + 1, => steps) } }
    ///
    /// # let mut app = App::new();
    /// # app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Pace, Keys, Context>::new(Update)));
    /// let watch = Watch::<Pace>::record::<Keys>(2);
    /// let agent = app.world_mut().spawn((Brain::new(Pace::new()), Keys { steps: 0 }, watch)).id();
    /// (0..5).for_each(|_| app.update());
    /// assert_eq!(app.world().get::<Watch<Pace>>(agent).unwrap().recording().unwrap().ticks(), 3..5);
    /// ```
    pub fn record<B: Debug + 'static>(ticks: usize) -> Self {
        Self(Box::new(Record { recorder: None, ticks, note: note_time_and_keys::<B> }))
    }

    /// What a watch that [records](Self::record) holds, once it has heard anything.
    pub fn recording(&self) -> Option<Recording> {
        self.watcher::<Record>()?.recorder.as_ref().map(Recorder::recording)
    }

    /// Logs why the tree failed, each time that the reason is a new one.
    ///
    /// ```
    /// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
    /// # #[derive(Component, Blackboard)]
    /// # struct Keys { ammo: u32 }
    /// bt! { tree Shoot for Keys { Sequence[Check(ammo > 0), Succeed] } }
    ///
    /// # let mut app = App::new();
    /// # app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Shoot, Keys, Context>::new(Update)));
    /// let agent = app.world_mut().spawn((Brain::new(Shoot::new()), Keys { ammo: 0 }, Watch::<Shoot>::explain())).id();
    /// app.update();
    /// let failure = app.world().get::<Watch<Shoot>>(agent).unwrap().failure().unwrap();
    /// assert_eq!(failure.node().to_string(), "Check(ammo > 0)");
    /// ```
    pub fn explain() -> Self {
        Self(Box::new(Explain::default()))
    }

    /// The latest failure that a watch has [explained](Self::explain).
    pub fn failure(&self) -> Option<&Failure> {
        self.watcher::<Explain>()?.failure.as_ref()
    }
}

/// A watch is made before it meets its tree, which a recorder needs.
struct Record {
    recorder: Option<Recorder>,
    ticks: usize,
    note: fn(&mut Recorder, &Ticked<'_>),
}

impl<T: Inspect> Watcher<T> for Record {
    fn observer(&mut self, tree: &T) -> &mut dyn Observer {
        self.recorder.get_or_insert_with(|| Recorder::new(tree, self.ticks))
    }

    fn end_tick(&mut self, tree: &T, ticked: Ticked<'_>) {
        if let Some(recorder) = &mut self.recorder {
            (self.note)(recorder.end_tick(tree), &ticked);
        }
    }
}

/// Gives a recorder the time of the tick that it has just ended, and the keys if the blackboard is a `B`.
pub(crate) fn note_time_and_keys<B: Debug + 'static>(recorder: &mut Recorder, ticked: &Ticked<'_>) {
    recorder.time(ticked.now);
    if let Some(keys) = ticked.board.downcast_ref::<B>() {
        recorder.keys(keys);
    }
}

#[derive(Default)]
struct Explain {
    follower: Option<Follower>,
    failure: Option<Failure>,
}

impl<T: Inspect> Watcher<T> for Explain {
    fn observer(&mut self, tree: &T) -> &mut dyn Observer {
        self.follower.get_or_insert_with(|| Follower::new(tree)).observer()
    }

    fn end_tick(&mut self, tree: &T, ticked: Ticked<'_>) {
        let latest = self.follower.as_mut().and_then(|follower| follower.end_tick(tree));
        let Some(failure) = latest.filter(|_| ticked.status == Status::Failure) else { return };
        // A tree that fails on every frame would flood the log.
        let reason = failure.to_string();
        if self.failure.as_ref().is_none_or(|last| last.to_string() != reason) {
            log::info!(target: "bt", "{}: {reason}", ticked.entity);
        }
        self.failure = Some(failure);
    }
}
