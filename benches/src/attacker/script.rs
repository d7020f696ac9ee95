//! The attacker's file, loaded while the program runs.

use bt_core::prelude::*;
use bt_script::{Script, dictionary};

use super::{Attack, Attacker, approach, find_target, is_target_too_far};
use crate::crowd::{Crowd, grouped, polled};

const TEXT: &str = include_str!("attacker.bt");
const NODES: usize = 7;

dictionary! { Leaves { nodes: [is_target_too_far, approach, Attack, find_target] } }

fn load(text: &str) -> Script<Attacker, Leaves> {
    Script::parse("attacker.bt", text).unwrap_or_else(|error| panic!("{error}"))
}

static SCRIPT: std::sync::LazyLock<Script<Attacker, Leaves>> = std::sync::LazyLock::new(|| load(TEXT));

pub fn attackers(agents: usize) -> Box<dyn Crowd> {
    polled(agents, || SCRIPT.instance(), |ai, me, world| ai.tick(me, world))
}

pub fn grouped_attackers(agents: usize) -> Box<dyn Crowd> {
    grouped(agents, || SCRIPT.instance(), |ai, me, world| ai.tick(me, world), Inspect::__place)
}

struct Loading {
    text: String,
    script: Option<Script<Attacker, Leaves>>,
}

/// A sequence of as many attackers as make this many nodes.
pub fn loading(nodes: usize) -> Box<dyn Crowd> {
    let text = format!("Sequence[{}]", vec![TEXT; nodes.div_ceil(NODES)].join(","));
    Box::new(Loading { text, script: None })
}

impl Crowd for Loading {
    fn frame(&mut self) {
        self.script = Some(load(&self.text));
    }

    fn checksum(&self) -> u64 {
        let mut nodes = 0;
        self.script.iter().for_each(|script| script.instance().nodes(&mut |_| nodes += 1));
        nodes
    }
}
