//! Properties of many more random trees than are compiled, on the interpreter alone.

use crate::grower;
use crate::story::{Story, assert_same};
use crate::trees::{SEED, load};

/// Each tree's text, and the seed of its story.
fn trees() -> impl Iterator<Item = (String, u64)> {
    grower::trees(SEED).zip(0..600)
}

/// The stage asserts that each action's hooks come in turn, and the journal that each node ends once, after its descendants.
#[test]
fn the_halting_rules_hold() {
    let mut halts = 0;
    for (text, seed) in trees() {
        for seen in Story::new(&text, seed).observed().play(&*load(&text)) {
            halts += seen.trace.matches('!').count();
        }
    }
    assert!(halts > 1_000, "only {halts} actions were halted");
}

#[test]
fn printing_then_loading_is_the_identity() {
    for (text, seed) in trees() {
        let first = load(&text);
        let second = load(&first.text());
        assert_eq!(second.text(), first.text());
        let story = || Story::new(&text, seed).observed();
        assert_same(&story().play(&*first), &story().play(&*second), &text, seed);
    }
}
