//! The watches that record an agent, and explain its failures.

use std::any::Any;
use std::fmt::Debug;

use bt_core::Status;
use bt_core::inspect::{Inspect, NodeInfo, Observer, Report};
use bt_view::{Failure, Recorder, Recording, Why};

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
        Self(Box::new(Record { recorder: None, ticks, keys: |board| Some(board.downcast_ref::<B>()?) }))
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
    keys: fn(&dyn Any) -> Option<&dyn Debug>,
}

impl<T: Inspect> Watcher<T> for Record {
    fn observer(&mut self, tree: &T) -> &mut dyn Observer {
        self.recorder.get_or_insert_with(|| Recorder::new(tree, self.ticks))
    }

    fn end_tick(&mut self, tree: &T, ticked: Ticked<'_>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.end_tick(tree).time(ticked.now).keys((self.keys)(ticked.board).unwrap_or(&()));
        }
    }
}

#[derive(Default)]
struct Explain {
    hearing: Option<Hearing>,
    failure: Option<Failure>,
}

/// A `Why` serves one tree, and a script changes over in the middle of a tick. The next `Why` then catches up from a
/// recording of that tick.
struct Hearing {
    source: String,
    why: Why,
    last_tick: Recorder,
}

impl Hearing {
    fn new(tree: &impl Inspect, last_tick: Recorder) -> Self {
        let mut why = Why::new(tree);
        last_tick.recording().replay(&mut why);
        Self { source: tree.source().to_string(), why, last_tick }
    }

    fn tell(&mut self, tell: impl Fn(&mut dyn Observer)) {
        tell(&mut self.why);
        tell(&mut self.last_tick);
    }
}

impl Observer for Hearing {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        self.tell(|observer| observer.enter(node));
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.tell(|observer| observer.result(node, status));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.tell(|observer| observer.halt(node));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.tell(|observer| observer.report(node, report));
    }

    fn false_clause(&mut self, node: &NodeInfo<'_>, clause: &str) {
        self.tell(|observer| observer.false_clause(node, clause));
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        self.tell(|observer| observer.leaf_error(node, error));
    }

    fn arm_scored(&mut self, arm: &NodeInfo<'_>, score: f64) {
        self.tell(|observer| observer.arm_scored(arm, score));
    }
}

impl<T: Inspect> Watcher<T> for Explain {
    fn observer(&mut self, tree: &T) -> &mut dyn Observer {
        self.hearing.get_or_insert_with(|| Hearing::new(tree, Recorder::new(tree, 1)))
    }

    fn end_tick(&mut self, tree: &T, ticked: Ticked<'_>) {
        let Some(hearing) = &mut self.hearing else { return };
        hearing.last_tick.end_tick(tree);
        if hearing.source != tree.source().to_string() {
            *hearing = Hearing::new(tree, hearing.last_tick.clone());
        }
        let Some(failure) = hearing.why.failure().filter(|_| ticked.status == Status::Failure) else { return };
        // A tree that fails on every frame would flood the log.
        let reason = failure.to_string();
        if self.failure.as_ref().is_none_or(|last| last.to_string() != reason) {
            log::info!(target: "bt", "{}: {reason}", ticked.entity);
        }
        self.failure = Some(failure);
    }
}
