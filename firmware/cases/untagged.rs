//! `FirstToEnd` and `Timeout` inside a flat region, where compact code gives them and their leaves no tags.

#[path = "../../tests/support/stage.rs"]
#[allow(dead_code, reason = "the cases use the rest")]
mod stage;

use bt_core::prelude::*;
use stage::{Act, Cond, Stage};

bt! {
    tree Untagged for () in Stage { ForceSuccess< FirstToEnd[Act(1), Timeout(10ms)< Act(2) >, Act(3), Cond(4)] > }
    tree Generic<Last> for () in Stage { ForceSuccess< FirstToEnd[Act(1), Timeout(10ms)< Act(2) >, Subtree< Last >] > }
    tree Third for () in Stage { Act(3) }
    tree Tagged for () in Stage { FirstToEnd[Act(1), Timeout(10ms)< Act(2) >, Act(3), Cond(4)] }

    tree UntaggedActions for () in Stage { ForceSuccess< FirstToEnd[Act(1), Sequence[Timeout(10ms)< Act(2) >], Act(3)] > }
    tree TaggedActions for () in Stage { FirstToEnd[Act(1), Timeout(10ms)< Act(2) >, Act(3)] }
}

/// The calls that leaves get in four ticks and a halt, and whether each tick leaves the tree running.
fn play(mut tree: impl Tree<(), Stage>, results: [&str; 3]) -> Vec<(bool, String)> {
    let mut stage = Stage::new((1..).zip(results).chain([(4, "SF")]));
    let mut steps = Vec::new();
    for millis in [0, 5, 10, 15] {
        stage.now = Timestamp::from_millis(millis);
        steps.push((tree.tick(&mut (), &mut stage) == Status::Running, stage.take_calls()));
    }
    tree.halt(&mut (), &mut stage);
    steps.push((false, stage.take_calls()));
    steps
}

#[test]
fn leaves_get_the_same_calls_as_with_tags_whichever_ends_first() {
    const RESULTS: [&str; 4] = ["SRRR", "RFRR", "RRRS", "RRRR"];
    for first in RESULTS {
        for second in RESULTS {
            for third in RESULTS {
                let results = [first, second, third];
                assert_eq!(play(Untagged::new(), results), play(Tagged::new(), results), "{results:?}");
                let with_subtree = play(Generic::<Third>::new(), results);
                assert_eq!(with_subtree, play(TaggedActions::new(), results), "{results:?}");
                assert_eq!(play(UntaggedActions::new(), results), play(TaggedActions::new(), results), "{results:?}");
            }
        }
    }
}
