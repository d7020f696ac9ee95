//! Every text case, on the host, compiled as it is for a microcontroller.

#[path = "../../tests/support/case.rs"]
mod case;
#[expect(dead_code, reason = "the random trees use more of it")]
#[path = "../../tests/support/stage.rs"]
mod stage;

use bt_core::prelude::*;
use case::Case;
use stage::{Act, Cond, Stage};

type NewSubject = fn() -> Box<dyn Tree<(), Stage>>;

include!(concat!(env!("OUT_DIR"), "/cases.rs"));

fn subject(tree: impl Tree<(), Stage> + 'static) -> Box<dyn Tree<(), Stage>> {
    Box::new(Played(tree))
}

/// Only what a case calls. A `dyn` of the tree itself would have it compiled a second time, for observers.
struct Played<T>(T);

impl<T: Tree<(), Stage>> Tree<(), Stage> for Played<T> {
    fn tick(&mut self, keys: &mut (), stage: &mut Stage) -> Status {
        self.0.tick(keys, stage)
    }

    fn halt(&mut self, keys: &mut (), stage: &mut Stage) {
        self.0.halt(keys, stage);
    }

    fn reset(&mut self, keys: &mut (), stage: &mut Stage) {
        self.0.reset(keys, stage);
    }
}

#[test]
fn every_case_gives_its_trace() {
    assert!(COMPILED.len() >= 353, "case files are missing");
    for (line, compiled) in COMPILED {
        let case = Case::parse(line);
        case.assert_trace(&case.play(&mut *compiled()));
    }
}
