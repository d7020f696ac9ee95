//! Every file in `tests/cases`, through the real macro. A new file only needs adding.

mod support;

use bt_core::prelude::*;
use support::case::{Case, Move};
use support::stage::{Act, Cond, Stage};

trait Subject: Tree<(), Stage> + Inspect {
    fn duplicate(&self) -> Box<dyn Subject>;
}

impl<T: Tree<(), Stage> + Inspect + Clone + 'static> Subject for T {
    fn duplicate(&self) -> Box<dyn Subject> {
        Box::new(self.clone())
    }
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn cases() -> impl Iterator<Item = (Case, Box<dyn Subject>)> {
    assert!(COMPILED.len() >= 353, "case files are missing");
    COMPILED.iter().map(|(line, new)| (Case::parse(line), new()))
}

#[test]
fn every_case_gives_its_trace() {
    for (case, mut tree) in cases() {
        case.assert_trace(&case.play(&mut *tree));
    }
}

#[test]
fn a_clone_goes_on_where_its_original_was() {
    for (case, mut tree) in cases() {
        let mut stage = case.stage.clone();
        let on_a_clone = |step: &Move| {
            tree = tree.duplicate();
            step.play(&mut *tree, &mut stage)
        };
        case.assert_trace(&case.moves.iter().map(on_a_clone).collect::<Vec<_>>());
    }
}

#[test]
fn skipping_needless_ticks_changes_nothing_that_leaves_see() {
    let mut skipped = 0;
    for (case, mut tree) in cases() {
        let (mut stage, mut wake) = (case.stage.clone(), Wake::Now);
        let lazily = |step: &Move| match step {
            Move::Tick(now) if !wake.is_due(*now) => {
                skipped += 1;
                "=>R".to_owned()
            }
            _ => {
                let trace = step.play(&mut *tree, &mut stage);
                wake = tree.next_tick(&mut (), &mut stage);
                trace
            }
        };
        case.assert_trace(&case.moves.iter().map(lazily).collect::<Vec<_>>());
    }
    assert!(skipped > 200, "only {skipped} ticks were called needless");
}
