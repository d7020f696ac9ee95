//! The observer that fills a recording.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::sync::Arc;

use bt_core::inspect::{Inspect, NodeInfo, Observer, Report, Role};
use bt_core::{Status, Timestamp, Tree};

use super::Recording;
use super::keys::{self, shorten};
use super::tick::{Event, Key, Start, Tick};
use crate::outline::{Id, Outline};

const MAX_BYTES: usize = 64 << 20;
const MAX_EVENTS_IN_A_TICK: usize = 200_000;
const MAX_KEYS: usize = 1_000;

/// Keeps a tree's latest ticks, with its keys after each.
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
    ticks: VecDeque<Tick>,
    /// Of all the ticks but the latest, which can still gain keys.
    bytes: usize,
    /// The events of the tick that has not ended. After a reload, some are of nodes that the outline lacks.
    /// Each is with its false clause, if it has one.
    pending: Vec<(Event, Option<Box<str>>)>,
    /// The false clause of the failure that comes next.
    false_clause: Option<Box<str>>,
    /// The nodes that it has heard start and not end.
    running: BTreeSet<Id>,
    /// Each key's index, and its latest value.
    latest: HashMap<String, (usize, Option<String>)>,
}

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
            pending: Vec::new(),
            false_clause: None,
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
                fields.into_iter().for_each(|(name, value)| self.set(&name, Some(value)));
            }
            None if pretty == "()" => {}
            None => _ = self.key("blackboard", keys),
        }
        self
    }

    /// Notes one value, such as a part of the context, as of the latest tick. It stands until noted again.
    pub fn key(&mut self, name: &str, value: &dyn Debug) -> &mut Self {
        self.set(name, Some(shorten(&format_args!("{value:?}"))));
        self
    }

    /// Notes the time of the latest tick, for the page to show.
    pub fn time(&mut self, now: Timestamp) -> &mut Self {
        if let Some(tick) = self.ticks.back_mut() {
            tick.micros = Some(now.as_micros());
        }
        self
    }

    /// A copy of what it holds. Events since the latest tick make one more.
    #[must_use]
    pub fn recording(&self) -> Recording {
        let unfinished = (!self.pending.is_empty()).then(|| self.pending_tick());
        let ticks = self.ticks.iter().cloned().chain(unfinished).collect();
        Recording { outline: self.outline.clone(), start: self.start.clone(), ticks }
    }

    /// Keeps only the numbering of the ticks, and what `tree` has done since its root started.
    fn start_afresh(&mut self, tree: &dyn Inspect) {
        let mut old = std::mem::replace(self, Self::new(tree, self.capacity));
        self.start.tick = old.start.tick + old.ticks.len() as u64;
        if let Some(first) = old.pending.iter().rposition(|(event, _)| *event == Event::Enter(0)) {
            self.start.running.clear();
            self.pending = old.pending.split_off(first);
        }
    }

    fn pending_tick(&self) -> Tick {
        let known = self.pending.iter().filter(|(event, _)| event.node() < self.outline.nodes.len());
        let events = known.clone().map(|(event, _)| event.clone()).collect();
        let clauses =
            known.enumerate().filter_map(|(position, (_, clause))| Some((position, clause.clone()?))).collect();
        Tick { events, clauses, ..Tick::default() }
    }

    fn keep_pending(&mut self) {
        self.bytes += self.ticks.back().map_or(0, Tick::bytes);
        while self.ticks.len() >= self.capacity || self.bytes > MAX_BYTES {
            let Some(oldest) = self.ticks.pop_front() else { break };
            self.bytes -= oldest.bytes();
            self.start.absorb(oldest);
        }
        self.ticks.push_back(self.pending_tick());
        self.pending.clear();
    }

    /// An enum takes its fields with it when it changes its variant.
    fn clear_vanished(&mut self, fields: &[(String, String)]) {
        let present: HashSet<&str> = fields.iter().map(|(name, _)| name.as_str()).collect();
        let has_vanished = |name: &&String| {
            name.split_once('.').is_some_and(|(outer, _)| present.contains(outer) && !present.contains(name.as_str()))
        };
        let vanished: Vec<String> = self.start.keys.iter().map(|key| &key.name).filter(has_vanished).cloned().collect();
        vanished.iter().for_each(|name| self.set(name, None));
    }

    fn set(&mut self, name: &str, value: Option<String>) {
        let key = match self.latest.get_mut(name) {
            Some((_, latest)) if *latest == value => return,
            Some((key, latest)) => {
                latest.clone_from(&value);
                *key
            }
            None if value.is_none() || self.start.keys.len() == MAX_KEYS => return,
            None => {
                let key = self.start.keys.len();
                self.start.keys.push(Key { name: shorten(&name), value: None });
                self.latest.insert(name.into(), (key, value.clone()));
                key
            }
        };
        match self.ticks.back_mut() {
            Some(tick) => {
                tick.keys.retain(|(changed, _)| *changed != key);
                tick.keys.push((key, value));
            }
            None => self.start.keys[key].value = value,
        }
    }

    fn hear(&mut self, node: &NodeInfo<'_>, event: impl FnOnce(Id) -> Event) {
        if self.pending.len() >= MAX_EVENTS_IN_A_TICK {
            self.keep_pending();
        }
        let event = event(node.id as Id);
        // A node that starts twice was halted without this observer. Its old run must not seem to go on.
        if let Event::Enter(id) = event
            && self.running.contains(&id)
        {
            let stale = self.running.range(id..=id + node.descendants as Id);
            for halt in stale.rev().copied().map(Event::Halt).collect::<Vec<_>>() {
                halt.apply(&mut self.running);
                self.pending.push((halt, None));
            }
        }
        event.apply(&mut self.running);
        self.pending.push((event, self.false_clause.take()));
    }
}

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

    fn false_clause(&mut self, _: &NodeInfo<'_>, clause: &str) {
        self.false_clause = Some(shorten(&clause).into());
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.hear(node, |id| match report {
            Report::CutShort => Event::CutShort(id),
            Report::Assertion(message) => Event::Assertion(id, shorten(&message).into()),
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
