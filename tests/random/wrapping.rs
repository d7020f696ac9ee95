//! Random trees with 32-bit deadlines do, across the counter's wrap, what scripts do on a clock that never wraps.

use bt_core::prelude::*;

use crate::back_ends::STORIES;
use crate::story::{Seen, Story, assert_same};
use crate::trees::{Pair, pairs_with_short_deadlines};

const WRAP: u64 = 1 << 32;

/// A tree wakes at least this often while it keeps a deadline.
const RETIRING_MICROS: u64 = 1 << 28;

/// Stories last about 300 ms. Each seed puts the wrap at another step.
fn story(text: &str, seed: u64) -> Story {
    Story::new(text, seed).observed().starting_at(Timestamp::from_micros(WRAP - 15_000 * (seed + 1)))
}

/// Leaves out the clock's readings, and the wakes that only retire a deadline.
fn relative(mut steps: Vec<Seen>) -> Vec<Seen> {
    for seen in &mut steps {
        seen.wake = match seen.wake {
            wake if wake.is_due(seen.now) => Wake::Now,
            Wake::At(time) if time.as_micros() - seen.now.as_micros() == RETIRING_MICROS => Wake::OnEvent,
            Wake::At(time) => Wake::At((time - seen.now).into()),
            other => other,
        };
        seen.trace = seen.trace.replace(&format!("{:?}", seen.now), "");
        seen.keys.truncate(seen.keys.find("when").unwrap());
        seen.now = Timestamp::ZERO;
    }
    steps
}

#[test]
fn traces_wakes_and_snapshots_agree_across_the_wrap() {
    for Pair { text, compiled, loaded } in pairs_with_short_deadlines() {
        for seed in STORIES {
            let wrapping = story(&text, seed).wrapping_at(WRAP).play(&*compiled);
            assert!(wrapping.last().unwrap().now.as_micros() < WRAP / 2, "the story ends before the wrap");
            assert_same(&relative(wrapping), &relative(story(&text, seed).play(&*loaded)), &text, seed);
        }
    }
}

#[test]
fn each_step_can_start_from_a_snapshot_that_a_script_has_passed_on() {
    for Pair { text, compiled, loaded } in pairs_with_short_deadlines() {
        for seed in STORIES {
            let restored = story(&text, seed).wrapping_at(WRAP).play_with(&*compiled, |tree, now| {
                let mut script = loaded.duplicate();
                script.restore_from(&tree.save(now), Timestamp::ZERO);
                *tree = compiled.duplicate();
                tree.restore_from(&script.save(Timestamp::ZERO), now);
            });
            assert_same(&relative(restored), &relative(story(&text, seed).play(&*loaded)), &text, seed);
        }
    }
}
