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

#[test]
fn every_case_gives_its_trace() {
    assert!(COMPILED.len() >= 353, "case files are missing");
    for (line, compiled) in COMPILED {
        let case = Case::parse(line);
        case.assert_trace(&case.play(&mut *compiled()));
    }
}
