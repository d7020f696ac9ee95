//! Nodes with several children.

use super::row::{Bound, COMPOSITE, Children, DECORATOR, Param, ParamKind, Row, named, optional, required};
use crate::Error;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Op, Outcome, Precheck};

pub(super) const NEXT_ON_SUCCESS: [&str; 3] = ["next child; S after the last", "F", "R"];
pub(super) const NEXT_ON_FAILURE: [&str; 3] = ["S", "next child; F after the last", "R"];
const TEST_THEN_BODY: [&str; 3] = ["test: run its body; body: S", "test: next case; body: F", "R"];

const EVERY: Param = named("every", ParamKind::Duration);
const REACTIVE_PARAMS: &[Param] = &[named("halt_first", ParamKind::Flag(false)), EVERY];

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "Sequence",
        precheck: Precheck::All,
        summary: "Runs its children in order, within one tick, until one does not succeed. It resumes at the running \
                  child.",
        answers: NEXT_ON_SUCCESS,
        halt: "It starts from the first child next time.",
        example: "Sequence[Check(hp > 0), Walk, Fire]",
        example_results: "RS",
        lower: |_| Ok(Op::Chain { go_on: Success, resuming: false }),
        ..COMPOSITE
    },
    Row {
        name: "Selector",
        other_names: &["Fallback"],
        precheck: Precheck::Any,
        summary: "Tries its children in order, within one tick, until one does not fail. It resumes at the running \
                  child.",
        answers: NEXT_ON_FAILURE,
        halt: "It starts from the first child next time.",
        example: "Selector[Miss, Walk]",
        example_results: "RS",
        lower: |_| Ok(Op::Chain { go_on: Failure, resuming: false }),
        ..COMPOSITE
    },
    Row {
        name: "ResumingSequence",
        precheck: Precheck::All,
        summary: "A `Sequence` whose cursor is memory. Its own S or F rewinds it.",
        answers: NEXT_ON_SUCCESS,
        halt: "The cursor stays, so the same child starts afresh next time.",
        example: "ResumingSequence[Walk, Walk]",
        example_results: "RRS",
        lower: |_| Ok(Op::Chain { go_on: Success, resuming: true }),
        ..COMPOSITE
    },
    Row {
        name: "ReactiveSequence",
        params: REACTIVE_PARAMS,
        precheck: Precheck::All,
        summary: "A `Sequence` that starts from its first child on every tick. A later child that was running is \
                  halted after an earlier one has stopped the pass. An earlier child that succeeds disturbs nothing. With \
                  `halt_first`, the later child is halted before an earlier child starts an action. With `every`, which needs \
                  `Clock`, it looks back at most so often.",
        answers: ["next child; S after the last", "halt the later child; F", "halt the later child; R"],
        example: "ReactiveSequence[Check(hp > 0), Walk]",
        example_results: "RS",
        lower: |node| Ok(reactive(node, Success)),
        ..COMPOSITE
    },
    Row {
        name: "ReactiveSelector",
        params: REACTIVE_PARAMS,
        precheck: Precheck::Any,
        summary: "A `Selector` that starts from its first child on every tick. A later child that was running is \
                  halted after an earlier one has stopped the pass. An earlier child that fails disturbs nothing. With \
                  `halt_first`, the later child is halted before an earlier child starts an action. With `every`, which needs \
                  `Clock`, it looks back at most so often.",
        answers: ["halt the later child; S", "next child; F after the last", "halt the later child; R"],
        example: "ReactiveSelector[NotNull(target), Walk]",
        example_results: "RS",
        lower: |node| Ok(reactive(node, Failure)),
        ..COMPOSITE
    },
    Row {
        name: "IfElse",
        children: Children::Exactly(&["test", "then", "else"]),
        summary: "Runs one of two branches. The test may take several ticks, and is not repeated while a branch runs.",
        answers: ["test: run `then`; branch: S", "test: run `else`; branch: F", "R"],
        example: "IfElse[NotNull(target), Fire, Walk]",
        example_results: "RS",
        lower: |_| Ok(Op::IfElse),
        ..COMPOSITE
    },
    Row {
        name: "Switch",
        summary: "Runs the body of the first `Case` whose test succeeds. A test may run, and is resumed. A last child \
                  that is not a `Case` is the default; without one, no match gives F.",
        answers: TEST_THEN_BODY,
        example: "Switch[Case[NotNull(target), Fire], Case[Check(hp > 0), Walk], Miss]",
        example_results: "RS",
        lower: |_| Ok(Op::Switch { reactive: false, every: None }),
        ..COMPOSITE
    },
    Row {
        name: "ReactiveSwitch",
        params: &[EVERY],
        summary: "A `Switch` for priorities: it repeats its tests from the top on every tick, and halts the old body \
                  before the new one starts. Tests are conditions, or `Invert`, `Sequence` and `Selector` of them. A \
                  case whose body is a spent `Once`, or a cooling `Cooldown` without `wait`, is passed over untested, \
                  unless a subtree hides it. No match halts the body and gives F. With `every`, which needs `Clock`, it \
                  repeats its tests at most so often.",
        answers: TEST_THEN_BODY,
        example: "ReactiveSwitch[Case[Check(hp > 0), Cooldown(1min)< Fire >], Walk]",
        example_results: "SRS",
        lower: |node| Ok(Op::Switch { reactive: true, every: node.maybe("every") }),
        ..COMPOSITE
    },
    Row {
        name: "Case",
        children: Children::Exactly(&["test", "body"]),
        summary: "One arm of a `Switch` or a `ReactiveSwitch`.",
        answers: TEST_THEN_BODY,
        example: "Switch[Case[NotNull(target), Fire]]",
        example_results: "F",
        lower: |_| Ok(Op::Case),
        ..COMPOSITE
    },
    Row {
        name: "Parallel",
        params: &[optional("need", ParamKind::Integer)],
        summary: "Ticks its unfinished children in order until `need` of them have succeeded, all by default. Once the \
                  result is known, later children get no tick, and the running ones are halted.",
        answers: ["S if that makes `need`", "F if `need` is out of reach", "next child; R after the last"],
        example: "Parallel(need: 2)[Miss, Walk, Fire]",
        example_results: "RS",
        lower: quorum,
        ..COMPOSITE
    },
    Row {
        name: "Race",
        summary: "`Parallel(need: 1)`: the first success wins.",
        answers: ["S", "F if it was the last one left", "next child; R after the last"],
        example: "Race[Wait(1min), Miss, Walk]",
        example_results: "RS",
        lower: |node| Ok(Op::Parallel { successes: 1, failures: node.children, forgiving: false }),
        ..COMPOSITE
    },
    Row {
        name: "FirstToEnd",
        summary: "Ticks its children in order, and the first S or F decides. With `Forever`, it is a main task and its \
                  background.",
        answers: ["S", "F", "next child; R after the last"],
        example: "FirstToEnd[Walk, Forever< Fire >]",
        example_results: "RS",
        lower: |_| Ok(Op::Parallel { successes: 1, failures: 1, forgiving: false }),
        ..COMPOSITE
    },
    Row {
        name: "ReactiveParallel",
        summary: "Ticks every child on every tick, restarting the finished ones.",
        answers: ["S if all succeed on this tick", "F, unless another is running", "R"],
        example: "ReactiveParallel[Walk, Miss]",
        example_results: "RF",
        lower: |_| Ok(Op::ReactiveParallel),
        ..COMPOSITE
    },
    Row {
        name: "Rotate",
        summary: "Runs one child for each run, taking them in turn. The cursor is memory.",
        answers: ["move the cursor on; S", "move the cursor on; F", "R"],
        halt: "The cursor stays.",
        example: "Rotate[Fire, Miss]",
        example_results: "SFS",
        lower: |_| Ok(Op::Rotate { rewind_on_halt: false }),
        ..COMPOSITE
    },
    Row {
        name: "RandomChoice",
        params: &[optional("weights", ParamKind::Value)],
        summary: "Picks one child on entry and stays with it. `weights` is a list of numbers, equal by default. A \
                  weight that is missing, NaN or not positive is never picked, and it gives F if none is positive.",
        halt: "It picks anew next time.",
        example: "RandomChoice(weights: [0, 3, 1])[Miss, Fire, Fire]",
        example_results: "SSS",
        lower: random_choice,
        ..COMPOSITE
    },
    Row {
        name: "Best",
        params: &[optional("margin", ParamKind::Value), EVERY, named("fallback", ParamKind::Flag(false))],
        summary: "Runs the child of the highest `Score`, judged on every tick. The first wins a tie, and NaN loses; it \
                  gives F if all are NaN. A challenger must lead the running child by more than `margin`, which is \
                  then halted before the challenger starts. With `every`, which needs `Clock`, it judges at most so \
                  often. With `fallback`, a child that fails is out for the rest of the run, and the best of the others \
                  starts at once; it then takes at most 32 children.",
        example: "Best(margin: 0.1)[Score(0.5)< Miss >, Score(speed)< Walk >]",
        example_results: "RS",
        lower: best,
        ..COMPOSITE
    },
    Row {
        name: "Score",
        params: &[required("score", ParamKind::Value)],
        summary: "One arm of a `Best`. The score is any number, compared as an `f64`.",
        example: "Best[Score(hp)< Fire >, Score(3)< Miss >]",
        example_results: "S",
        lower: |node| Ok(Op::Score(node.get("score"))),
        ..DECORATOR
    },
    Row {
        name: "Finally",
        children: Children::Exactly(&["body", "cleanup"]),
        precheck: Precheck::First,
        summary: "Runs `cleanup`, a one-tick child, however the body ends. The result is the body's.",
        answers: ["run `cleanup`; S", "run `cleanup`; F", "R"],
        halt: "It runs `cleanup`, so `halt` and `reset` may run actions.",
        example: "Finally[Walk, Miss]",
        example_results: "RS",
        lower: |_| Ok(Op::Finally),
        ..COMPOSITE
    },
];

fn quorum(node: &Bound) -> Result<Op, Error> {
    let children = node.children;
    let mut successes = children;
    if let Some(need) = node.maybe("need") {
        let Some(count) = need.expr.integer().filter(|count| (1..=children as i128).contains(count)) else {
            let noun = if children == 1 { "child" } else { "children" };
            let message = format!("`need` is {}, but this `Parallel` has {children} {noun}", need.expr);
            let help = format!("write a number from 1 to {children}, or leave it out to need them all");
            return Err(Error::new(need.expr.span(), message).help(help));
        };
        successes = count as usize;
    }
    Ok(Op::Parallel { successes, failures: children - successes + 1, forgiving: false })
}

fn random_choice(node: &Bound) -> Result<Op, Error> {
    let weights = node.maybe("weights");
    if let Some(weights) = &weights
        && let Some(listed) = weights.expr.elements().filter(|listed| listed.len() != node.children)
    {
        let message = format!("the weights number {}, but the children {}", listed.len(), node.children);
        return Err(Error::new(weights.expr.span(), message).help("give one weight for each child"));
    }
    Ok(Op::RandomChoice { weights })
}

fn reactive(node: &Bound, go_on: Outcome) -> Op {
    Op::Reactive { go_on, halt_first: node.flag("halt_first"), every: node.maybe("every") }
}

fn best(node: &Bound) -> Result<Op, Error> {
    let fallback = node.flag("fallback");
    if fallback && node.children > u32::BITS as usize {
        let message = format!("`Best` has {} children, and with `fallback` its limit is {}", node.children, u32::BITS);
        return Err(Error::new(node.span, message).help("split them between several nodes"));
    }
    Ok(Op::Best { margin: node.maybe("margin"), every: node.maybe("every"), fallback })
}
