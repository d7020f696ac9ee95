//! Properties of seeded random trees.

use bt_core::prelude::*;
use bt_script::Script;
use fastrand::Rng;

use crate::support::case::Move;
use crate::support::cast::Cast;
use crate::support::journal::Journal;
use crate::support::stage::Stage;

const DECORATORS: &[&str] = &[
    "Invert",
    "ForceFailure",
    "Repeat(2)",
    "Retry(2, burst: true)",
    "UntilFailure",
    "Forever",
    "RepeatUntilSuccess(2)",
    "Timeout(20ms)",
    "Delay(10ms)",
    "Cooldown(30ms, after: Any)",
    "Cooldown(20ms, wait: true)",
    "Once",
    "Fresh",
    "With(let a: u8 = 1)",
    "aki::ReturnSuccess",
    "behavior3::AlwaysRunning",
    "behavior3::Once",
];
const COMPOSITES: &[&str] = &[
    "Sequence",
    "Fallback",
    "ResumingSequence",
    "ReactiveSequence",
    "ReactiveSelector",
    "Parallel",
    "Parallel(need: 2)",
    "Race",
    "FirstToEnd",
    "ReactiveParallel",
    "Rotate",
    "IfElse",
    "aki::Sequence",
    "aki::Selector",
    "behavior3::Parallel",
];

struct Grower {
    rng: Rng,
    scripts: Vec<String>,
}

impl Grower {
    fn leaf(&mut self, name: &str, results: &[u8]) -> String {
        self.scripts.push((0..5).map(|_| char::from(results[self.rng.usize(..results.len())])).collect());
        format!("{name}({})", self.scripts.len() - 1)
    }

    fn node(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf("Act", b"SFRR") };
        match self.rng.u8(..12) {
            0 => self.leaf("Cond", b"SF"),
            1 => "Wait(15ms)".into(),
            2 => format!("Finally[{}, {}]", self.node(depth), self.node(0)),
            3 => format!("Switch[Case[{}, {}], {}]", self.node(depth), self.node(depth), self.node(depth)),
            4 => format!(
                "ReactiveSwitch[Case[{}, {}], {}]",
                self.leaf("Cond", b"SF"),
                self.node(depth),
                self.node(depth)
            ),
            5..9 => format!("{}<{}>", DECORATORS[self.rng.usize(..DECORATORS.len())], self.node(depth)),
            _ => format!(
                "{}[{},{},{}]",
                COMPOSITES[self.rng.usize(..COMPOSITES.len())],
                self.node(depth),
                self.node(depth),
                self.node(depth)
            ),
        }
    }
}

fn random_trees() -> impl Iterator<Item = (Script<(), Cast>, Stage, Vec<Move>)> {
    (0..400).map(|seed| {
        let mut grower = Grower { rng: Rng::with_seed(seed), scripts: Vec::new() };
        let script = Script::parse("random.bt", &grower.node(4)).unwrap();
        let step = |number: u64| match grower.rng.u8(..10) {
            0 => Move::Halt,
            1 => Move::Reset,
            _ => Move::Tick(Timestamp::from_millis(number * 7)),
        };
        let moves = (0..25).map(step).chain([Move::Halt]).collect();
        (script, Stage::new((0..).zip(grower.scripts.iter().map(String::as_str))), moves)
    })
}

/// The stage asserts that each action's hooks come in turn, and the journal that each node ends once, after its descendants.
#[test]
fn the_halting_rules_hold() {
    let mut halts = 0;
    for (script, mut stage, moves) in random_trees() {
        let (mut tree, mut journal) = (script.instance(), Journal::default());
        for step in moves {
            halts += step.play(&mut tree.observed(&mut journal), &mut stage).matches('!').count();
            journal.assert_matches(&tree);
        }
    }
    assert!(halts > 1_000, "only {halts} actions were halted");
}

#[test]
fn printing_then_loading_is_the_identity() {
    for (script, stage, moves) in random_trees() {
        let again = Script::<(), Cast>::parse("random.bt", &script.to_string()).unwrap();
        assert_eq!(again.to_string(), script.to_string());
        let [first, second] = [&script, &again].map(|script| {
            let (mut tree, mut stage, mut journal) = (script.instance(), stage.clone(), Journal::default());
            moves.iter().for_each(|step| drop(step.play(&mut tree.observed(&mut journal), &mut stage)));
            journal.lines
        });
        assert_eq!(first, second);
    }
}
