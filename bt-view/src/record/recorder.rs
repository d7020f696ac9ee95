//! The observer that fills a recording.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::sync::Arc;

use bt_core::inspect::{Inspect, NodeInfo, Observer, Report, Role};
use bt_core::{Status, Timestamp, Tree};

use super::Recording;
use super::keys::{self, shorten};
use super::pending::{Heard, OwnKey, Pending};
use super::tick::{Event, Key, Owner, SLOT_TAKEN, Start, Tick};
use crate::outline::{Id, Outline};

const MAX_BYTES: usize = 64 << 20;
const MAX_EVENTS_IN_A_TICK: usize = 200_000;
const MAX_KEYS: usize = 1_000;

/// Keeps a tree's latest ticks, with its keys after each: the blackboard's, and those of `let` and `With`.
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Blackboard, Debug)]
/// struct Keys { target: Option<u32> }
///
/// let mut tree = bt! { Let(7, => target) };
/// let mut keys = Keys { target: None };
/// let mut recorder = bt_view::Recorder::new(&tree, 100);
/// for _ in 0..250 {
///     recorder.tick(&mut tree, &mut keys, &mut ());
/// }
/// assert_eq!(recorder.recording().ticks(), 150..250);
/// ```
///
/// It is also an observer. What it hears between ticks, as from `tree.observed(&mut recorder).halt(..)`,
/// counts as part of the next one.
///
/// A recording is of one tree. When a tick ends with another, as after a reload, the earlier ticks are dropped.
///
/// # Limits
/// It drops the oldest ticks beyond its capacity or 64 MiB. It keeps the first 1,000 keys that it
/// sees, and 1,000 bytes of each value. A tick of over 200,000 events counts as several.
#[derive(Clone)]
pub struct Recorder {
    outline: Arc<Outline>,
    capacity: usize,
    start: Start,
    ticks: VecDeque<Arc<Tick>>,
    /// Of all the ticks but the latest, which can still gain keys.
    bytes: usize,
    pending: Pending,
    /// The nodes that it has heard start and not end.
    running: BTreeSet<Id>,
    latest: HashMap<Option<Owner>, LatestByName>,
}

/// Each key's index, and its latest value.
type LatestByName = HashMap<String, (usize, Option<String>)>;

impl Recorder {
    /// A recorder for `tree` that keeps `capacity` ticks, or one if that is 0.
    ///
    /// The tree may be running.
    #[must_use]
    pub fn new(tree: &dyn Inspect, capacity: usize) -> Self {
        let mut running = BTreeSet::new();
        tree.nodes(&mut |node| {
            running.extend((node.role != Role::Arm && tree.is_running(node)).then_some(node.id as Id))
        });
        Self {
            outline: Arc::new(Outline::of(tree)),
            capacity: capacity.max(1),
            start: Start { running: running.clone(), ..Start::default() },
            running,
            ticks: VecDeque::new(),
            bytes: 0,
            pending: Pending::default(),
            latest: HashMap::new(),
        }
    }

    /// Ticks `tree`, and records what it did and then each field of `blackboard`.
    pub fn tick<B: Debug, C>(
        &mut self,
        tree: &mut (impl Tree<B, C> + Inspect),
        blackboard: &mut B,
        cx: &mut C,
    ) -> Status {
        let status = tree.observed(self).tick(blackboard, cx);
        self.end_tick(tree).keys(blackboard);
        status
    }

    /// Ends a tick of `tree` that it heard as an observer. [`tick`](Self::tick) does this itself.
    ///
    /// ```
    /// # use bt_core::prelude::*;
    /// let mut tree = bt! { Succeed };
    /// let mut recorder = bt_view::Recorder::new(&tree, 100);
    /// tree.observed(&mut recorder).tick(&mut (), &mut ());
    /// recorder.end_tick(&tree).key("distance", &2.5).time(Timestamp::from_millis(16));
    /// assert_eq!(recorder.recording().ticks(), 0..1);
    /// ```
    pub fn end_tick(&mut self, tree: &dyn Inspect) -> &mut Self {
        if !self.outline.describes(tree) {
            self.start_afresh(tree);
        }
        self.keep_pending();
        self.keep_pending_keys();
        self
    }

    /// Notes each field of a struct as a key, as of the latest tick. Any other value is one key, `blackboard`.
    ///
    /// The fields of a field are keys too, such as `needs.hunger`.
    pub fn keys(&mut self, keys: &dyn Debug) -> &mut Self {
        let pretty = format!("{keys:#?}");
        match keys::of_struct(&pretty) {
            Some(fields) => {
                self.clear_vanished(&fields);
                fields.into_iter().for_each(|(name, value)| self.set(None, &name, Some(value)));
            }
            None if pretty == "()" => {}
            None => _ = self.key("blackboard", keys),
        }
        self
    }

    /// Notes one value, such as a part of the context, as of the latest tick. It stands until noted again.
    pub fn key(&mut self, name: &str, value: &dyn Debug) -> &mut Self {
        self.set(None, name, Some(shorten(&format_args!("{value:?}"))));
        self
    }

    /// Notes the time of the latest tick, for the page to show.
    pub fn time(&mut self, now: Timestamp) -> &mut Self {
        if let Some(tick) = self.ticks.back_mut() {
            Arc::make_mut(tick).micros = Some(now.as_micros());
        }
        self
    }

    /// A copy of what it holds. Events since the latest tick make one more.
    #[must_use]
    pub fn recording(&self) -> Recording {
        let mut recording = self.ended_ticks();
        recording.ticks.extend((!self.pending.heard.is_empty()).then(|| self.pending_tick()));
        recording
    }

    pub(crate) fn ended_ticks(&self) -> Recording {
        let ticks = self.ticks.iter().cloned().collect();
        Recording { outline: self.outline.clone(), start: self.start.clone(), ticks }
    }

    /// The number of the tick that has not ended.
    pub(crate) fn next_tick(&self) -> u64 {
        self.start.tick + self.ticks.len() as u64
    }

    /// Keeps only the numbering of the ticks, and what `tree` has done on this one.
    fn start_afresh(&mut self, tree: &dyn Inspect) {
        let old = std::mem::replace(self, Self::new(tree, self.capacity));
        self.start.tick = old.next_tick();
        self.pending = old.pending;
        self.pending.drop_old_tree(&old.outline, &self.outline);
        self.pending.rewind(&mut self.start.running, self.outline.nodes.len());
    }

    fn pending_tick(&self) -> Arc<Tick> {
        Arc::new(self.pending.tick(self.outline.nodes.len()))
    }

    fn keep_pending(&mut self) {
        self.bytes += self.ticks.back().map_or(0, |tick| tick.bytes());
        while self.ticks.len() >= self.capacity || self.bytes > MAX_BYTES {
            let Some(oldest) = self.ticks.pop_front() else { break };
            self.bytes -= oldest.bytes();
            self.start.absorb(&oldest);
        }
        self.ticks.push_back(self.pending_tick());
        self.pending.clear_heard();
    }

    /// A `With` takes its keys with it, but they still show on the tick that ends it.
    fn keep_pending_keys(&mut self) {
        let heard = std::mem::take(&mut self.pending.keys);
        let owners: HashSet<Owner> = heard.iter().map(|key| key.owner).collect();
        self.clear(|this, key| {
            matches!(key.owner, Some(with @ Owner::With(id)) if !this.running.contains(&id) && !owners.contains(&with))
        });
        let nodes = self.outline.nodes.len();
        for OwnKey { owner, name, value } in heard.into_iter().filter(|key| key.owner.node() < nodes) {
            self.set(Some(owner), &name, Some(value));
        }
    }

    /// An enum takes its fields with it when it changes its variant.
    fn clear_vanished(&mut self, fields: &[(String, String)]) {
        let present: HashSet<&str> = fields.iter().map(|(name, _)| name.as_str()).collect();
        self.clear(|_, Key { name, .. }| {
            name.split_once('.').is_some_and(|(outer, _)| present.contains(outer) && !present.contains(name.as_str()))
        });
    }

    fn clear(&mut self, has_gone: impl Fn(&Self, &Key) -> bool) {
        let gone = self.start.keys.iter().filter(|key| has_gone(self, key));
        let gone: Vec<_> = gone.map(|key| (key.owner, key.name.clone())).collect();
        gone.iter().for_each(|(owner, name)| self.set(*owner, name, None));
    }

    fn set(&mut self, owner: Option<Owner>, name: &str, value: Option<String>) {
        let by_name = self.latest.entry(owner).or_default();
        let key = match by_name.get_mut(name) {
            Some((_, latest)) if *latest == value => return,
            Some((key, latest)) => {
                latest.clone_from(&value);
                *key
            }
            None if value.is_none() || self.start.keys.len() == MAX_KEYS => return,
            None => {
                let key = self.start.keys.len();
                self.start.keys.push(Key { name: shorten(&name), owner, value: None });
                by_name.insert(name.into(), (key, value.clone()));
                key
            }
        };
        match self.ticks.back_mut().map(Arc::make_mut) {
            Some(tick) => {
                tick.keys.retain(|(changed, _)| *changed != key);
                tick.keys.push((key, value));
            }
            None => self.start.keys[key].value = value,
        }
    }

    fn push(&mut self, node: &NodeInfo<'_>, heard: Heard) {
        // A failure stays in one tick with its cause.
        let has_cause = matches!(
            (self.pending.heard.last(), &heard),
            (Some(Heard::FalseClause(..) | Heard::Error(..)), Heard::Event(Event::Failure(_)))
        );
        if self.pending.heard.len() >= MAX_EVENTS_IN_A_TICK && !has_cause {
            self.keep_pending();
        }
        if let Heard::Event(event) = &heard {
            event.apply(&mut self.running);
        }
        self.pending.meet(node, &self.outline);
        self.pending.heard.push(heard);
    }

    fn hear(&mut self, node: &NodeInfo<'_>, event: impl FnOnce(Id) -> Event) {
        let event = event(node.id as Id);
        // A node that starts twice was halted without this observer. Its old run must not seem to go on.
        if let Event::Enter(id) = event
            && self.running.contains(&id)
        {
            let stale: Vec<Id> = self.running.range(id..=id + node.descendants as Id).rev().copied().collect();
            stale.into_iter().for_each(|id| self.push(node, Heard::Event(Event::Halt(id))));
        }
        self.push(node, Heard::Event(event));
    }

    fn hear_key(&mut self, owner: Owner, name: &str, value: &dyn Debug) {
        let value = shorten(&format_args!("{value:?}"));
        if let Some(key) = self.pending.keys.iter_mut().find(|key| key.owner == owner && key.name == name) {
            key.value = value;
        } else if self.pending.keys.len() < MAX_KEYS {
            self.pending.keys.push(OwnKey { owner, name: name.into(), value });
        }
    }
}

/// What the live debugger asks between ticks.
#[cfg(feature = "live")]
impl Recorder {
    pub(crate) fn outline(&self) -> &Arc<Outline> {
        &self.outline
    }

    pub(crate) fn events_from(&self, tick: u64) -> impl Iterator<Item = &Event> {
        let dropped = tick.saturating_sub(self.start.tick) as usize;
        self.ticks.iter().skip(dropped).flat_map(|tick| &tick.events)
    }

    pub(crate) fn key_names(&self) -> impl Iterator<Item = &str> {
        self.start.keys.iter().map(|key| key.name.as_str())
    }

    pub(crate) fn value(&self, owner: Option<Owner>, name: &str) -> Option<&str> {
        self.latest.get(&owner)?.get(name)?.1.as_deref()
    }
}

#[deny(clippy::missing_trait_methods, reason = "a recording lacks whatever is left out here")]
impl Observer for Recorder {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        self.hear(node, Event::Enter);
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.hear(node, if status == Status::Success { Event::Success } else { Event::Failure });
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.hear(node, Event::Halt);
    }

    fn false_clause(&mut self, node: &NodeInfo<'_>, clause: &str) {
        self.push(node, Heard::FalseClause(node.id as Id, shorten(&clause).into()));
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        self.push(node, Heard::Error(node.id as Id, shorten(&format_args!("{error:?}")).into()));
    }

    fn arm_score(&mut self, arm: &NodeInfo<'_>, score: f64) {
        self.push(arm, Heard::Score(arm.id as Id, score));
    }

    fn let_key(&mut self, root: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        self.hear_key(Owner::Let(root.id as Id), name, value);
    }

    fn with_key(&mut self, node: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        self.hear_key(Owner::With(node.id as Id), name, value);
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.hear(node, |id| match report {
            Report::CutShort => Event::CutShort(id),
            Report::Assertion(message) => Event::Assertion(id, shorten(&message).into()),
            Report::SlotTaken => Event::Fault(id, SLOT_TAKEN.into()),
            _ => Event::Fault(id, shorten(&report).into()),
        });
    }
}

impl Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Recorder");
        fields.field("tree", &self.outline.name).field("ticks", &self.ticks.len()).finish_non_exhaustive()
    }
}
