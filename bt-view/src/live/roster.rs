//! The list of agents.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::agent::Seat;
use super::lock;

/// A search takes the lock for this many agents at a time, so that a program that spawns one never waits long.
const BATCH: usize = 256;

#[derive(Default)]
pub(super) struct Roster {
    next_id: AtomicU64,
    seats: Mutex<BTreeMap<u64, Arc<Seat>>>,
}

#[derive(Default)]
pub(super) struct Found {
    /// The oldest of the agents that match.
    pub first: Vec<Arc<Seat>>,
    pub matches: usize,
    pub total: usize,
}

impl Roster {
    pub fn add(&self, seat: impl FnOnce(u64) -> Seat) -> Arc<Seat> {
        let seat = Arc::new(seat(self.next_id.fetch_add(1, Ordering::Relaxed)));
        lock(&self.seats).insert(seat.id, seat.clone());
        seat
    }

    pub fn remove(&self, id: u64) {
        lock(&self.seats).remove(&id);
    }

    pub fn get(&self, id: u64) -> Option<Arc<Seat>> {
        lock(&self.seats).get(&id).cloned()
    }

    /// The agents whose names have all the words of `query`, in any case.
    pub fn search(&self, query: &str, limit: usize) -> Found {
        let query = query.to_lowercase();
        let mut found = Found::default();
        // Agents that come during the search are left out, so that it ends however fast they come.
        let mut ids = 0..self.next_id.load(Ordering::Relaxed);
        loop {
            let batch: Vec<_> =
                lock(&self.seats).range(ids.clone()).take(BATCH).map(|(_, seat)| seat.clone()).collect();
            let Some(last) = batch.last() else { return found };
            ids.start = last.id + 1;
            found.total += batch.len();
            for seat in batch {
                if query.split_whitespace().all(|word| seat.name.to_lowercase().contains(word)) {
                    found.matches += 1;
                    found.first.extend((found.matches <= limit).then_some(seat));
                }
            }
        }
    }
}
