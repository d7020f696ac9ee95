//! An agent while pages watch it: its latest ticks, its breakpoints, and whether it is held.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bt_core::inspect::Inspect;

use super::agent::Seat;
use super::breakpoint::{Breakpoint, Edit};
use super::lock;
use crate::Recorder;
use crate::escape::visible;
use crate::outline::Outline;

/// A minute, at 60 ticks a second.
const TICKS: usize = 3_600;
const MAX_BREAKPOINTS: usize = 100;

pub(super) struct Watch {
    /// Made on the agent's next tick, as only the program has the tree.
    pub recorder: Option<Recorder>,
    /// Equal for trees whose nodes have the same ids. A page names it with a breakpoint, lest a reload came between.
    pub revision: String,
    pub breakpoints: Vec<Breakpoint>,
    pub hold: Option<Hold>,
    /// Whether the next tick ends in a hold.
    is_stepping: bool,
    /// The first tick that has not been searched for a break. A very long one counts as several.
    unsearched: u64,
    pages: usize,
    holds: Arc<AtomicUsize>,
}

/// Counts among the debugger's holds for as long as it lives.
pub(super) struct Hold {
    /// The breakpoint that was met, unless the hold was by hand.
    pub cause: Option<Breakpoint>,
    holds: Arc<AtomicUsize>,
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.holds.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Watch {
    pub fn begin_tick(&mut self, tree: &dyn Inspect) -> bool {
        if self.recorder.is_none() {
            self.revision = revision(self.recorder.insert(Recorder::new(tree, TICKS)).outline());
        }
        self.hold.is_none()
    }

    pub fn end_tick(&mut self, tree: &dyn Inspect, note: impl FnOnce(&mut Recorder)) {
        let Some(recorder) = &mut self.recorder else { return };
        let old_outline = recorder.outline().clone();
        let with_value = |breakpoint: &Breakpoint| (breakpoint.clone(), breakpoint.value(recorder).map(String::from));
        let mut before: Vec<_> = self.breakpoints.iter().map(with_value).collect();
        recorder.end_tick(tree);

        let outline = recorder.outline().clone();
        if !Arc::ptr_eq(&old_outline, &outline) {
            let edit = Edit::between(&old_outline, &outline);
            before = before.into_iter().filter_map(|(old, value)| Some((edit.carry(old)?, value))).collect();
            self.breakpoints = before.iter().map(|(breakpoint, _)| breakpoint.clone()).collect();
            self.revision = revision(&outline);
        }
        note(recorder);

        let first = std::mem::replace(&mut self.unsearched, recorder.next_tick());
        let on_node = recorder
            .events_from(first)
            .find_map(|event| self.breakpoints.iter().find(|breakpoint| breakpoint.is_met_by(event, &outline)));
        // On the first tick, every key is merely seen for the first time.
        let on_key = before.iter().filter(|_| first > 0).find_map(|(breakpoint, old)| {
            breakpoint.value(recorder).filter(|&new| Some(new) != old.as_deref()).and(Some(breakpoint))
        });
        let cause = on_node.or(on_key).cloned();
        if cause.is_some() || self.is_stepping {
            self.hold(cause);
        }
    }

    pub fn hold(&mut self, cause: Option<Breakpoint>) {
        self.is_stepping = false;
        self.holds.fetch_add(1, Ordering::Relaxed);
        self.hold = Some(Hold { cause, holds: self.holds.clone() });
    }

    pub fn step(&mut self) {
        self.hold = None;
        self.is_stepping = true;
    }

    pub fn go_on(&mut self) {
        self.hold = None;
        self.is_stepping = false;
    }

    pub fn set_breakpoint(&mut self, revision: &str, mut breakpoint: Breakpoint, is_set: bool) -> Result<(), String> {
        let recorder = self.recorder.as_ref().filter(|_| revision == self.revision);
        let recorder = recorder.ok_or("the tree has been reloaded, so go to its latest tick first")?;
        if let Some(node) = breakpoint.node_mut().filter(|node| **node >= recorder.outline().nodes.len()) {
            return Err(format!("the tree has no node {node}"));
        }
        // A page has names with their control characters spelled out.
        if let Breakpoint::Changes { key, .. } = &mut breakpoint
            && let Some(name) = recorder.key_names().find(|name| visible(name) == *key)
        {
            *key = name.into();
        }
        self.breakpoints.retain(|other| *other != breakpoint);
        if is_set && self.breakpoints.len() == MAX_BREAKPOINTS {
            return Err(format!("an agent has at most {MAX_BREAKPOINTS} breakpoints"));
        }
        self.breakpoints.extend(is_set.then_some(breakpoint));
        Ok(())
    }
}

fn revision(outline: &Outline) -> String {
    let mut hasher = DefaultHasher::new();
    outline.nodes.iter().for_each(|node| (node.depth, &node.label, &node.name, &node.args).hash(&mut hasher));
    format!("{:x}", hasher.finish())
}

/// One page's share in a watch. When the last is dropped, so are the ticks, the breakpoints and the hold.
pub(super) struct Watcher {
    pub seat: Arc<Seat>,
}

impl Watcher {
    pub fn new(seat: Arc<Seat>, holds: &Arc<AtomicUsize>) -> Self {
        let new = || Watch {
            recorder: None,
            revision: String::new(),
            breakpoints: Vec::new(),
            hold: None,
            is_stepping: false,
            unsearched: 0,
            pages: 0,
            holds: holds.clone(),
        };
        let mut watch = lock(&seat.watch);
        watch.get_or_insert_with(|| new().into()).pages += 1;
        seat.is_watched.store(true, Ordering::Relaxed);
        drop(watch);
        Self { seat }
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Watch) -> T) -> T {
        work(lock(&self.seat.watch).as_mut().expect("a watch lasts as long as its watchers"))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let mut watch = lock(&self.seat.watch);
        let ended = watch.take_if(|watch| {
            watch.pages -= 1;
            watch.pages == 0
        });
        self.seat.is_watched.store(ended.is_none(), Ordering::Relaxed);
        // Its ticks are freed after the lock, so that the program does not wait for that.
        drop(watch);
    }
}
