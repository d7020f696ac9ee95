//! The two back ends do the same with each compiled random tree. In a failure, the compiled one is on the left.

use std::ops::Range;

use bt_core::prelude::*;

use crate::story::{Seen, Story, assert_same};
use crate::trees::{Pair, Subject, load, pairs};

/// Stories cost little beside compiling a tree, so each tree gets many.
pub const STORIES: Range<u64> = 0..12;

#[test]
fn traces_wakes_and_snapshots_agree() {
    for Pair { text, compiled, loaded } in pairs() {
        for seed in STORIES {
            let story = || Story::new(&text, seed);
            assert_same(&story().play(&*compiled), &story().play(&*loaded), &text, seed);
        }
    }
}

#[test]
fn observers_hear_the_same_and_change_nothing() {
    for Pair { text, compiled, loaded } in pairs() {
        for seed in STORIES {
            let story = || Story::new(&text, seed);
            let mut observed = story().observed().play(&*compiled);
            assert_same(&observed, &story().observed().play(&*loaded), &text, seed);
            observed.iter_mut().for_each(|seen| seen.events.clear());
            assert_same(&observed, &story().play(&*compiled), &text, seed);
        }
    }
}

#[test]
fn both_print_the_same_text() {
    for Pair { text, compiled, loaded } in pairs() {
        // Only the compiled tree has a name, so the script of its text is the one to compare.
        assert_eq!(load(&compiled.text()).text(), loaded.text(), "{text}");
    }
}

/// Plays each step on a new tree of the next back end in turn, restored from the last one's snapshot.
fn play_in_turns(story: Story, back_ends: [&Subject; 2]) -> Vec<Seen> {
    let mut turn = 0;
    story.play_with(back_ends[0], |tree, now| {
        let saved = tree.save(now);
        turn += 1;
        *tree = back_ends[turn % 2].duplicate();
        tree.restore_from(&saved, now);
        assert_eq!(tree.save(now), saved, "restoring changed the snapshot");
    })
}

/// A snapshot holds the time that is left. So a restored tree knows that it is due, but not since when.
fn without_lateness(mut steps: Vec<Seen>) -> Vec<Seen> {
    for seen in steps.iter_mut().filter(|seen| seen.wake.is_due(seen.now)) {
        seen.wake = Wake::Now;
    }
    steps
}

#[test]
fn each_goes_on_from_the_snapshot_of_the_other() {
    for Pair { text, compiled, loaded } in pairs() {
        for seed in STORIES {
            let story = || Story::new(&text, seed).observed();
            let in_turns = play_in_turns(story(), [&*compiled, &*loaded]);
            assert_same(&in_turns, &play_in_turns(story(), [&*loaded, &*compiled]), &text, seed);
            let left_alone = story().play(&*compiled);
            assert_same(&without_lateness(left_alone), &without_lateness(in_turns), &text, seed);
        }
    }
}

#[test]
fn a_clone_goes_on_where_its_original_was() {
    for Pair { text, compiled, loaded } in pairs() {
        for tree in [compiled, loaded] {
            let cloned = Story::new(&text, 0).play_with(&*tree, |tree, _| *tree = tree.duplicate());
            assert_same(&cloned, &Story::new(&text, 0).play(&*tree), &text, 0);
        }
    }
}
