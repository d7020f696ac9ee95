//! The observer that fills a recording.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use bt_core::inspect::{Inspect, NodeInfo, Observer, Report};
use bt_core::{Status, Timestamp, Tree};

use super::tick::{Event, Key, Start, Tick};
use super::{Recording, fields};
use crate::outline::{self, Id, Kind, Outline};

const MAX_BYTES: usize = 64 << 20;
const MAX_EVENTS_IN_A_TICK: usize = 200_000;
const MAX_KEYS: usize = 1_000;
const MAX_TEXT_BYTES: usize = 1_000;

/// Keeps a tree's latest ticks, with its keys after each.
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Blackboard, Debug)]
/// struct Keys { target: Option<u32> }
///
/// let (mut tree, mut keys) = (bt! { Let(7, => target) }, Keys { target: None });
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
    /// The events of the tick that has not ended.
    pending: Vec<Event>,
    /// The nodes that it has heard start and not end.
    running: BTreeSet<Id>,
    /// Whether it has heard of a node that is not in the outline.
    outdated: bool,
    /// Each key's index, and its latest value.
    latest: HashMap<String, (usize, String)>,
}

impl Recorder {
    /// A recorder for `tree` that keeps `capacity` ticks, or one if that is 0.
    ///
    /// The tree may be running.
    pub fn new(tree: &dyn Inspect, capacity: usize) -> Self {
        let (outline, running) = (Outline::of(tree), outline::running(tree));
        let running: BTreeSet<_> =
            (0..running.len()).filter(|&id| running[id] && outline.nodes[id].role != Kind::Arm).collect();
        Self {
            outline: Arc::new(outline),
            capacity: capacity.max(1),
            start: Start { running: running.clone(), ..Start::default() },
            running,
            outdated: false,
            ticks: VecDeque::new(),
            bytes: 0,
            pending: Vec::new(),
            latest: HashMap::new(),
        }
    }

    /// Ticks `tree`, and records what it did and then each field of `blackboard`.
    ///
    /// A recording is of one tree. If this is another, as after a reload, it starts afresh from here.
    pub fn tick<B: Debug, C>(
        &mut self,
        tree: &mut (impl Tree<B, C> + Inspect),
        blackboard: &mut B,
        cx: &mut C,
    ) -> Status {
        let status = tree.observed(self).tick(blackboard, cx);
        if self.outdated {
            let tick = self.start.tick + self.ticks.len() as u64;
            *self = Self::new(tree, self.capacity);
            self.start.tick = tick;
        }
        self.end_tick().keys(blackboard);
        status
    }

    /// Ends a tick that it heard as an observer. [`tick`](Self::tick) does this itself.
    ///
    /// ```
    /// # use bt_core::prelude::*;
    /// let mut tree = bt! { Succeed };
    /// let mut recorder = bt_view::Recorder::new(&tree, 100);
    /// tree.observed(&mut recorder).tick(&mut (), &mut ());
    /// recorder.end_tick().key("distance", &2.5).time(Timestamp::from_millis(16));
    /// assert_eq!(recorder.recording().ticks(), 0..1);
    /// ```
    pub fn end_tick(&mut self) -> &mut Self {
        self.bytes += self.ticks.back().map_or(0, Tick::bytes);
        while self.ticks.len() >= self.capacity || self.bytes > MAX_BYTES {
            let Some(oldest) = self.ticks.pop_front() else { break };
            self.bytes -= oldest.bytes();
            self.start.absorb(oldest);
        }
        self.ticks.push_back(Tick { events: self.pending.drain(..).collect(), ..Tick::default() });
        self
    }

    /// Notes each field of a struct as a key, as of the latest tick. Any other value is one key, `blackboard`.
    pub fn keys(&mut self, keys: &dyn Debug) -> &mut Self {
        let pretty = format!("{keys:#?}");
        match fields::split(&pretty) {
            Some(fields) => fields.into_iter().for_each(|(name, value)| self.set(name, shorten(&value))),
            None if pretty == "()" => {}
            None => _ = self.key("blackboard", keys),
        }
        self
    }

    /// Notes one value, such as a part of the context, as of the latest tick. It stands until noted again.
    pub fn key(&mut self, name: &str, value: &dyn Debug) -> &mut Self {
        self.set(name, shorten(&format_args!("{value:?}")));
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
    pub fn recording(&self) -> Recording {
        let unfinished = (!self.pending.is_empty()).then(|| Tick { events: self.pending.clone(), ..Tick::default() });
        let ticks = self.ticks.iter().cloned().chain(unfinished).collect();
        Recording { outline: self.outline.clone(), start: self.start.clone(), ticks }
    }

    fn set(&mut self, name: &str, value: String) {
        let key = match self.latest.get_mut(name) {
            Some((_, latest)) if *latest == value => return,
            Some((key, latest)) => {
                latest.clone_from(&value);
                *key
            }
            None if self.start.keys.len() == MAX_KEYS => return,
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
            None => self.start.keys[key].value = Some(value),
        }
    }

    fn hear(&mut self, node: &NodeInfo<'_>, event: impl FnOnce(Id) -> Event) {
        if self.pending.len() >= MAX_EVENTS_IN_A_TICK {
            self.end_tick();
        }
        let Some(event) = self.outline.find(node).map(event) else {
            self.outdated = true;
            return;
        };
        // A node that starts twice was halted without this observer. Its old run must not seem to go on.
        if let Event::Enter(id) = event
            && self.running.contains(&id)
        {
            let stale = self.running.range(id..=id + self.outline.nodes[id].descendants as Id);
            for halt in stale.rev().copied().map(Event::Halt).collect::<Vec<_>>() {
                halt.apply(&mut self.running);
                self.pending.push(halt);
            }
        }
        event.apply(&mut self.running);
        self.pending.push(event);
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
        let (tree, ticks) = (&self.outline.name, &self.ticks.len());
        f.debug_struct("Recorder").field("tree", tree).field("ticks", ticks).finish_non_exhaustive()
    }
}

/// The start of `value`. Formatting stops there, however large the value is.
fn shorten(value: &dyn fmt::Display) -> String {
    struct Capped(String);

    impl Write for Capped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fits = (0..=text.len().min(MAX_TEXT_BYTES - self.0.len())).rfind(|&at| text.is_char_boundary(at));
            self.0.push_str(&text[..fits.unwrap_or(0)]);
            if fits == Some(text.len()) { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut text = Capped(String::new());
    if write!(text, "{value}").is_err() {
        text.0.push('…');
    }
    text.0
}
