//! Nodes of other systems whose meaning differs from ours of the same name.

use super::composites::{NEXT_ON_FAILURE, NEXT_ON_SUCCESS};
use super::decorators::DEADLINE_DROPPED;
use super::loops::COUNT_DROPPED;
use super::row::ParamKind::{Count, Duration, Flag};
use super::row::{Bound, COMPOSITE, Children, DECORATOR, LEAF, Param, Row, optional, required};
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Loop, Op, Outcome, Pace, Precheck};

const ABORT: &[Param] = &[optional("abortOnConditionChanged", Flag(true))];

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "aki::Sequence",
        params: ABORT,
        precheck: Precheck::All,
        summary: "AkiBT's Sequence. Before it resumes a child it asks the earlier children's guards, and if one says \
                  no, it halts the child and starts over in the same tick. A condition's guard is its test; a sequence \
                  asks all its children, a selector any, a decorator its child, and every other node says yes.",
        answers: NEXT_ON_SUCCESS,
        example: "aki::Sequence[Check(hp > 50), Let(0, => hp), Walk]",
        example_results: "RF",
        lower: |node| Ok(guarded(node, Success)),
        ..COMPOSITE
    },
    Row {
        name: "aki::Selector",
        params: ABORT,
        precheck: Precheck::Any,
        summary: "AkiBT's Selector. As `aki::Sequence`, but it starts over when an earlier child's guard says yes. \
                  Actions always say yes, so an earlier one that fails restarts it on every tick.",
        answers: NEXT_ON_FAILURE,
        example: "aki::Selector[Check(hp == 0), Sequence[Let(0, => hp), Wait(1min)]]",
        example_results: "RS",
        lower: |node| Ok(guarded(node, Failure)),
        ..COMPOSITE
    },
    Row {
        name: "aki::Conditional",
        params: &[optional("evaluateOnRunning", Flag(false))],
        children: Children::Exactly(&["test", "child"]),
        precheck: Precheck::First,
        summary: "A condition around a child. Its guard is the test alone. With `evaluateOnRunning: true` the test is \
                  repeated on every tick, and the child is halted when it fails.",
        answers: ["test: run the child; child: S", "F", "R"],
        example: "aki::Conditional[Check(hp > 0), Walk]",
        example_results: "RS",
        lower: |node| {
            let go_on = Success;
            let reactive = node.flag("evaluateOnRunning");
            Ok(if reactive {
                Op::Reactive { go_on, halt_first: false, every: None }
            } else {
                Op::Chain { go_on, resuming: false }
            })
        },
        ..COMPOSITE
    },
    Row {
        name: "aki::Rotator",
        params: &[optional("resetOnAbort", Flag(false))],
        summary: "AkiBT's `Rotate`.",
        answers: ["move the cursor on; S", "move the cursor on; F", "R"],
        halt: "With `resetOnAbort: true`, the cursor goes back to the first child.",
        example: "aki::Rotator(resetOnAbort: true)[Fire, Miss]",
        example_results: "SFS",
        lower: |node| Ok(Op::Rotate { rewind_on_halt: node.flag("resetOnAbort") }),
        ..COMPOSITE
    },
    Row {
        name: "aki::ReturnSuccess",
        summary: "Gives its child one tick, and succeeds.",
        answers: ["S", "S", "halt the child; S"],
        halt: "It is never running.",
        example: "aki::ReturnSuccess< Walk >",
        example_results: "S",
        lower: |_| Ok(Op::Poke),
        ..DECORATOR
    },
    Row {
        name: "aki::TimeWait",
        params: &[required("waitTime", Duration)],
        summary: "AkiBT's wait, which ends only when more than `waitTime` has passed.",
        answers: ["on a tick after the deadline", "never", "until then"],
        halt: DEADLINE_DROPPED,
        example: "aki::TimeWait(1s)",
        example_results: "RRS",
        lower: |node| Ok(Op::Wait { duration: node.get("waitTime"), jitter: None, strict: true }),
        ..LEAF
    },
    Row {
        name: "behavior3::Parallel",
        summary: "Ticks its unfinished children in order, and succeeds when all have ended, whatever their results.",
        answers: ["S if it was the last one left", "S if it was the last one left", "next child; R after the last"],
        example: "behavior3::Parallel[Miss, Walk]",
        example_results: "RS",
        lower: |node| Ok(Op::Parallel { successes: node.children, failures: 1, forgiving: true }),
        ..COMPOSITE
    },
    Row {
        name: "behavior3::Once",
        summary: "`Once< ForceSuccess< .. > >`.",
        answers: ["S", "S", "R"],
        halt: "A halt does not use it up.",
        example: "behavior3::Once< Miss >",
        example_results: "SF",
        lower: |_| Ok(Op::Once { forgiving: true }),
        ..DECORATOR
    },
    Row {
        name: "behavior3::Repeat",
        params: &[optional("count", Count)],
        summary: "`Repeat(count, burst: true)`. Without `count` it is endless, at the pace of `RepeatUntilSuccess`.",
        answers: ["next round; S after the last", "F", "R"],
        halt: COUNT_DROPPED,
        example: "behavior3::Repeat(3)< Fire >",
        example_results: "S",
        lower: |node| {
            let limit = node.maybe("count").map(|count| (count, Success));
            let pace = if limit.is_some() { Pace::Burst } else { Pace::AfterResume };
            Ok(Op::Loop(Loop { until: Some((Failure, Failure)), limit, pace }))
        },
        ..DECORATOR
    },
    Row {
        name: "behavior3::AlwaysRunning",
        summary: "`Forever`, at the pace of `RepeatUntilSuccess`.",
        answers: ["next round", "next round", "R"],
        example: "behavior3::AlwaysRunning< Walk >",
        example_results: "RRR",
        lower: |_| Ok(Op::Loop(Loop { until: None, limit: None, pace: Pace::AfterResume })),
        ..DECORATOR
    },
];

fn guarded(node: &Bound, go_on: Outcome) -> Op {
    if node.flag("abortOnConditionChanged") { Op::Prechecked { go_on } } else { Op::Chain { go_on, resuming: false } }
}
