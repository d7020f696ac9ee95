//! The random trees, in both back ends.

use bt_core::prelude::*;
use bt_script::Script;

use crate::grower;
use crate::world::*;

pub type Subject = dyn crate::support::subject::Subject<Keys>;

type NewSubject = fn() -> Box<Subject>;

include!(concat!(env!("OUT_DIR"), "/random.rs"));

pub fn load(text: &str) -> Box<Subject> {
    let script = Script::<Keys, Nodes>::parse("random.bt", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    Box::new(script.instance())
}

/// One tree in both back ends, neither of which has run.
pub struct Pair {
    pub text: String,
    pub compiled: Box<Subject>,
    pub loaded: Box<Subject>,
}

pub fn pairs() -> impl Iterator<Item = Pair> {
    assert!(COMPILED.len() >= 24, "compiled trees are missing");
    COMPILED.iter().zip(grower::trees(SEED)).map(|(new, text)| Pair { compiled: new(), loaded: load(&text), text })
}

/// Some of those that have deadlines, compiled with `#[bt(deadline_unit = 1us)]`.
pub fn pairs_with_short_deadlines() -> impl Iterator<Item = Pair> {
    assert!(SHORT_DEADLINES.len() >= 12, "compiled trees are missing");
    SHORT_DEADLINES.iter().map(|&(text, new)| Pair { compiled: new(), loaded: load(text), text: text.to_owned() })
}
