//! Ticks only the agents that are due. It needs the `scheduler` feature, and `alloc`.

mod lists;
mod wheel;

use alloc::vec::Vec;

use crate::packed_wake::PackedWake;
use crate::{Timestamp, Wake};
use lists::{Entry, Lists};
use wheel::{AWAKE, Hand};

/// Names an agent of one [`Scheduler`]. Once that agent is removed, it names nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    slot: u32,
    generation: u32,
}

/// Owns agents of any type, and visits those that are due.
///
/// An agent is moved when it falls asleep and when it wakes, so box what is large in it. Its room is
/// used again, and the scheduler allocates only when it needs more than ever before. The order of
/// visits is not that of adding, but the same calls always give the same order.
///
/// ```
/// # use bt_core::{prelude::*, scheduler::Scheduler, testing::TestContext};
/// bt! { tree Napper for () in TestContext { Wait(2s) } }
///
/// let mut crowd = Scheduler::new();
/// let mut cx = TestContext::new(1);
/// let first = crowd.add(Napper::new());
/// crowd.add(Napper::new());
///
/// let mut frame = |crowd: &mut Scheduler<Napper>, secs| {
///     cx.set_time(Timestamp::from_secs(secs));
///     crowd.run(cx.now(), |_, tree| {
///         tree.tick(&mut (), &mut cx);
///         tree.next_tick(&mut (), &mut cx)
///     })
/// };
/// assert_eq!(frame(&mut crowd, 0), 2);
/// assert_eq!(frame(&mut crowd, 1), 0);
/// assert_eq!(crowd.next_tick(), Wake::At(Timestamp::from_secs(2)));
///
/// crowd.wake(first);
/// assert_eq!(frame(&mut crowd, 1), 1);
/// crowd.remove(first);
/// assert_eq!(frame(&mut crowd, 2), 1);
/// ```
#[derive(Debug)]
pub struct Scheduler<A> {
    lists: Lists<A>,
    hand: Hand,
    /// Whether batches, or a tick that panicked, may have left agents in the awake list that want to sleep.
    unsettled: bool,
    /// The ids that the next agents get, in slots that others have left.
    vacant: Vec<AgentId>,
    len: usize,
}

impl<A> Default for Scheduler<A> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A> Scheduler<A> {
    /// A scheduler with no agents.
    pub const fn new() -> Self {
        Self { lists: Lists::new(), hand: Hand::START, unsettled: false, vacant: Vec::new(), len: 0 }
    }

    /// How many agents it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds an agent, which is due at once.
    pub fn add(&mut self, agent: A) -> AgentId {
        let id =
            self.vacant.pop().unwrap_or_else(|| AgentId { slot: self.lists.new_slot(wheel::LISTS), generation: 0 });
        self.lists.push(AWAKE, Entry { due: PackedWake::NOW, id, agent });
        self.len += 1;
        id
    }

    /// Takes an agent out. Its tree is not halted.
    pub fn remove(&mut self, id: AgentId) -> Option<A> {
        let entry = self.lists.remove(id)?;
        // A slot that has used up its generations is retired, so that no id is given twice.
        self.vacant.extend(id.generation.checked_add(1).map(|generation| AgentId { generation, ..id }));
        self.len -= 1;
        Some(entry.agent)
    }

    /// Makes an agent due, and lends it. This is the way to send it an event, or to halt it.
    pub fn wake(&mut self, id: AgentId) -> Option<&mut A> {
        if self.lists.get(id)?.due != PackedWake::NOW {
            let entry = self.lists.remove(id)?;
            self.lists.push(AWAKE, Entry { due: PackedWake::NOW, ..entry });
        }
        self.get_mut(id)
    }

    /// Makes every agent due, as after a script has been reloaded.
    pub fn wake_all(&mut self) {
        // A batch may have left agents here that want to sleep.
        self.lists.chunks_mut(AWAKE).flatten().for_each(|entry| entry.due = PackedWake::NOW);
        for list in (0..wheel::LISTS).filter(|&list| list != AWAKE) {
            self.lists.sift(list, |_| true, wake_entry);
        }
    }

    /// Lends an agent.
    pub fn get(&self, id: AgentId) -> Option<&A> {
        self.lists.get(id).map(|entry| &entry.agent)
    }

    /// Lends an agent, and lets it sleep on.
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut A> {
        self.lists.get_mut(id).map(|entry| &mut entry.agent)
    }

    /// Every agent, due or not, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &A)> {
        self.lists.all().map(|entry| (entry.id, &entry.agent))
    }

    /// The same, to change them. They sleep on.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut A)> {
        self.lists.all_mut().map(|entry| (entry.id, &mut entry.agent))
    }

    /// When the first agent is due.
    pub fn next_tick(&self) -> Wake {
        let mut soonest = u64::MAX;
        for (list, later_ones) in [(AWAKE, 0)].into_iter().chain(self.hand.turn()) {
            soonest = self.lists.entries(list).map(|entry| entry.due.0).fold(soonest, u64::min);
            if soonest <= later_ones {
                break;
            }
        }
        PackedWake(soonest).unpack()
    }

    /// Calls `tick` once for each agent that is due at `now`, and gives their number.
    ///
    /// `tick` says when the agent is next due, which is what [`Tree::next_tick`](crate::Tree::next_tick) gives.
    #[inline]
    pub fn run(&mut self, now: Timestamp, mut tick: impl FnMut(AgentId, &mut A) -> Wake) -> usize {
        self.wake_due(now);
        let mut ticked = 0;
        let falls_asleep = |entry: &mut Entry<A>| {
            ticked += 1;
            entry.due = wheel::due(tick(entry.id, &mut entry.agent));
            entry.due != PackedWake::NOW
        };
        self.unsettled = true;
        self.lists.sift(AWAKE, falls_asleep, |entry| self.hand.list_for(entry.due));
        self.unsettled = false;
        ticked
    }

    /// The agents that are due at `now`, in groups for threads to run. Those of a batch that is not run stay due.
    ///
    /// With rayon, follow it with `.par_bridge()`. See [`Batch`] for an example.
    pub fn batches(&mut self, now: Timestamp) -> impl Iterator<Item = Batch<'_, A>> {
        self.wake_due(now);
        self.unsettled = true;
        self.lists.chunks_mut(AWAKE).map(Batch)
    }

    /// Makes the awake list hold just the agents that are due.
    fn wake_due(&mut self, now: Timestamp) {
        let now = wheel::clamp(now);
        if core::mem::take(&mut self.unsettled) {
            self.lists.sift(AWAKE, |entry| entry.due != PackedWake::NOW, |entry| self.hand.list_for(entry.due));
        }
        for list in self.hand.advance(now.as_micros()) {
            self.lists.hand_over(list, AWAKE, |entries| {
                let are_due = entries.iter().all(|entry| entry.due.is_due(now));
                entries.iter_mut().filter(|_| are_due).for_each(|entry| entry.due = PackedWake::NOW);
                are_due
            });
            self.lists.sift(list, |entry| entry.due.is_due(now), wake_entry);
        }
    }
}

/// Makes `entry` due, and gives the list that it then belongs in.
fn wake_entry<A>(entry: &mut Entry<A>) -> usize {
    entry.due = PackedWake::NOW;
    AWAKE
}

/// Some of a [`Scheduler`]'s due agents, which one thread can run while others run the rest.
///
/// ```
/// # use bt_core::{prelude::*, scheduler::Scheduler};
/// let mut crowd = Scheduler::new();
/// for _ in 0..200 {
///     crowd.add(0);
/// }
/// std::thread::scope(|threads| {
///     for batch in crowd.batches(Timestamp::ZERO) {
///         threads.spawn(|| batch.run(|_, ticks| { *ticks += 1; Wake::OnEvent }));
///     }
/// });
/// assert!(crowd.iter().all(|(_, &ticks)| ticks == 1));
/// assert_eq!(crowd.next_tick(), Wake::OnEvent);
/// ```
#[derive(Debug)]
#[must_use = "its agents are not ticked until it is run"]
pub struct Batch<'a, A>(&'a mut [Entry<A>]);

impl<A> Batch<'_, A> {
    /// Does [`Scheduler::run`] for these agents.
    #[inline]
    pub fn run(self, mut tick: impl FnMut(AgentId, &mut A) -> Wake) -> usize {
        for entry in &mut *self.0 {
            entry.due = wheel::due(tick(entry.id, &mut entry.agent));
        }
        self.0.len()
    }
}
