//! Every file in `tests/cases`, through the real macro and through the loader. A new file only needs adding.

mod support;

use std::time::Duration;

use bt_core::prelude::*;
use bt_script::Script;
use support::case::{Case, Move};
use support::cast::Cast;
use support::journal::Journal;
use support::stage::{Act, Cond, Stage};

type Subject = dyn support::subject::Subject<()>;
type NewSubject = fn() -> Box<Subject>;

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn subject(tree: impl support::subject::Subject<()> + 'static) -> Box<Subject> {
    Box::new(tree)
}

fn load(text: &str) -> Box<Subject> {
    Box::new(Script::<(), Cast>::parse("case.bt", text).unwrap().instance())
}

/// Each case, compiled and loaded.
fn pairs() -> impl Iterator<Item = (Case, [Box<Subject>; 2])> {
    assert!(COMPILED.len() >= 353, "case files are missing");
    COMPILED.iter().map(|(line, compiled)| {
        let case = Case::parse(line);
        let loaded = load(case.tree.as_str().expect("text"));
        (case, [compiled(), loaded])
    })
}

fn cases() -> impl Iterator<Item = (Case, Box<Subject>)> {
    pairs().flat_map(|(case, trees)| trees.map(|tree| (case.clone(), tree)))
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
        let mut stage = case.stage.clone();
        let mut wake = Wake::Now;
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
    assert!(skipped > 400, "only {skipped} ticks were called needless");
}

#[test]
fn both_back_ends_tell_an_observer_the_same() {
    for (case, trees) in pairs() {
        let [compiled, loaded] = trees.map(|mut tree| {
            let mut stage = case.stage.clone();
            let mut journal = Journal::default();
            for &step in &case.moves {
                step.play(&mut *tree.watched(&mut journal), &mut stage);
                journal.assert_matches(&*tree);
                journal.lines.push(format!("{:?}", tree.next_tick(&mut (), &mut stage)));
            }
            journal.lines
        });
        assert_eq!(compiled, loaded, "case {:?}: {}", case.name, case.tree);
    }
}

#[test]
fn a_decompiled_tree_loads_to_the_same_tree() {
    for (case, tree) in cases() {
        let mut reloaded = load(&tree.text());
        assert_eq!(reloaded.text(), tree.text());
        case.assert_trace(&case.play(&mut *reloaded));
    }
}

/// Each step runs in the other back end than the last, on a new tree, under a clock whose origin has moved by an hour.
#[test]
fn saving_and_restoring_after_each_step_leaves_the_trace_unchanged() {
    const HOUR: Duration = Duration::from_secs(3_600);
    for (case, new) in pairs() {
        for first in [0, 1] {
            let mut stage = case.stage.clone();
            let mut tree = new[first].duplicate();
            let mut shift = Duration::ZERO;
            let handed_over = |(number, &step): (usize, &Move)| {
                let shifted = if let Move::Tick(now) = step { Move::Tick(now + shift) } else { step };
                let trace = shifted.play(&mut *tree, &mut stage);
                let saved = tree.save(stage.now);
                (shift, stage.now, tree) = (shift + HOUR, stage.now + HOUR, new[(first + number + 1) % 2].duplicate());
                tree.restore_from(&saved, stage.now);
                assert_eq!(tree.save(stage.now), saved, "case {:?}", case.name);
                trace
            };
            case.assert_trace(&case.moves.iter().enumerate().map(handed_over).collect::<Vec<_>>());
        }
    }
}
