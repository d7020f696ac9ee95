//! Keeping what a tree did, tick by tick.

mod file;
mod keys;
mod pending;
mod recorder;
mod tick;

use std::sync::Arc;

use bt_core::inspect::Observer;

pub use file::RecordingError;
pub(crate) use keys::shorten;
pub use recorder::Recorder;
pub(crate) use tick::{Event, Owner, Start, Tick};

use crate::outline::Outline;
use crate::why::{Failure, Why};

/// A tree's outline and some of its ticks, from a [`Recorder`] or a file.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_view::{Recorder, Recording};
///
/// let mut tree = bt! { Sequence[Succeed, Fail] };
/// let mut recorder = Recorder::new(&tree, 100);
/// recorder.tick(&mut tree, &mut (), &mut ());
///
/// let recording = Recording::from_json(&recorder.recording().to_json())?;
/// assert_eq!(recording.ticks(), 0..1);
/// assert_eq!(recording.failure().unwrap().node().name, "Fail");
/// assert!(recording.to_html().starts_with("<!doctype html>"));
/// # Ok::<(), bt_view::RecordingError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    pub(crate) outline: Arc<Outline>,
    pub(crate) start: Start,
    /// Shared with the recorder, so that a copy holds it up for next to no time.
    pub(crate) ticks: Vec<Arc<Tick>>,
}

impl Recording {
    /// The numbers of the ticks that it holds. The first that its recorder saw was 0.
    #[must_use]
    pub fn ticks(&self) -> std::ops::Range<u64> {
        self.start.tick..self.start.tick + self.ticks.len() as u64
    }

    /// Tells `observer` all that was recorded but the keys, after an `enter` for each node that was running at the start.
    pub fn replay(&self, observer: &mut dyn Observer) {
        self.start.running.iter().for_each(|&id| Event::Enter(id).tell(&self.outline, observer));
        self.replay_ticks(observer);
    }

    /// As [`replay`](Self::replay), for an observer that has heard what came before.
    pub(crate) fn replay_ticks(&self, observer: &mut dyn Observer) {
        for tick in &self.ticks {
            tick.tell(&self.outline, observer, |_, _| {});
        }
    }

    /// Why the tree failed, if the last of its runs to end did.
    #[must_use]
    pub fn failure(&self) -> Option<Failure> {
        Why::of_recording(self).failure()
    }
}
