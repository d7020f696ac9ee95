//! Explaining a tree that may be reloaded at any tick.

use std::sync::Arc;

use bt_core::inspect::{Inspect, Observer};

use super::{Failure, Why};
use crate::Recorder;

/// Keeps a [`Why`] for whichever tree ticked last.
///
/// A `Why` serves one tree, and a script changes over in the middle of a tick. So each tick is recorded first, and
/// told to the `Why` once its tree is known.
#[derive(Debug)]
pub struct Follower {
    last_tick: Recorder,
    why: Why,
    /// The number of the first tick that `why` has not been told.
    untold: u64,
}

impl Follower {
    /// The tree may be running.
    pub fn new(tree: &dyn Inspect) -> Self {
        let last_tick = Recorder::new(tree, 1);
        Self { why: Why::of_recording(&last_tick.recording()), last_tick, untold: 0 }
    }

    /// What is to hear the tree.
    pub fn observer(&mut self) -> &mut dyn Observer {
        &mut self.last_tick
    }

    /// Ends a tick of `tree`, and gives [`Why::failure`].
    pub fn end_tick(&mut self, tree: &dyn Inspect) -> Option<Failure> {
        let recording = self.last_tick.end_tick(tree).recording();
        // A very long tick counts as several, of which only the last is left.
        if Arc::ptr_eq(&self.why.outline, &recording.outline) && recording.ticks().start == self.untold {
            recording.replay_ticks(&mut self.why);
        } else {
            self.why = Why::of_recording(&recording);
        }
        self.untold = recording.ticks().end;
        self.why.failure()
    }
}
