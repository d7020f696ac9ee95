//! Decorators that run their child more than once.

use super::row::ParamKind::{Count, Duration, Flag, Value, Written};
use super::row::{Bound, DECORATOR, Row, optional, required};
use crate::Error;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Loop, Op, Outcome, Pace};

pub(super) const COUNT_DROPPED: &str = "The count is dropped.";

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "Repeat",
        params: &[optional("count", Count), optional("burst", Flag(false))],
        summary: "Runs its child until it has succeeded `count` times, one round a tick. Without `count` it is \
                  endless, and 0 gives S at once. `burst: true` starts each round in the same tick, and needs \
                  `count`.",
        answers: ["R; S after the last round", "F", "R"],
        halt: COUNT_DROPPED,
        example: "Repeat(3)< Fire >",
        example_results: "RRS",
        lower: |node| counted(node, "count", Success),
        ..DECORATOR
    },
    Row {
        name: "Retry",
        params: &[optional("attempts", Count), optional("burst", Flag(false))],
        summary: "Runs its child until it succeeds, at most `attempts` times in all, one a tick. Without `attempts` it \
                  is endless, and 0 gives F at once. `burst: true` starts each attempt in the same tick, and needs \
                  `attempts`.",
        answers: ["S", "R; F after the last attempt", "R"],
        halt: COUNT_DROPPED,
        example: "Retry(2)< Miss >",
        example_results: "RF",
        lower: |node| counted(node, "attempts", Failure),
        ..DECORATOR
    },
    Row {
        name: "UntilSuccess",
        summary: "Runs its child, one round a tick, until it succeeds.",
        answers: ["S", "R", "R"],
        example: "UntilSuccess< Rotate[Miss, Fire] >",
        example_results: "RS",
        lower: |_| Ok(Op::Loop(Loop { until: Some((Success, Success)), limit: None, pace: Pace::EachTick })),
        ..DECORATOR
    },
    Row {
        name: "UntilFailure",
        summary: "Runs its child, one round a tick, until it fails.",
        answers: ["R", "S", "R"],
        example: "UntilFailure< Rotate[Fire, Miss] >",
        example_results: "RS",
        lower: |_| Ok(Op::Loop(Loop { until: Some((Failure, Success)), limit: None, pace: Pace::EachTick })),
        ..DECORATOR
    },
    Row {
        name: "Forever",
        summary: "Runs its child, one round a tick, whatever the result.",
        answers: ["R", "R", "R"],
        example: "Forever< Miss >",
        example_results: "RRR",
        lower: |_| Ok(Op::Loop(Loop { until: None, limit: None, pace: Pace::EachTick })),
        ..DECORATOR
    },
    Row {
        name: "builtin::Every",
        params: &[required("period", Duration)],
        summary: "Starts its child at once, and then on a beat that late ticks do not shift, until the child fails. It \
                  starts at most one round a tick. If several beats have passed, one round stands for them all. \
                  `period` is read as each round starts.",
        answers: ["R, or the next round if its beat has come", "F", "R"],
        halt: "The beat is dropped.",
        example: "builtin::Every(2s)< Rotate[Fire, Miss] >",
        example_results: "RRF",
        lower: |node| Ok(Op::Every(node.get("period"))),
        ..DECORATOR
    },
    Row {
        name: "RepeatUntilSuccess",
        params: &[optional("max", Count)],
        summary: "Runs its child until it succeeds, for at most `max` rounds (at least 1; endless if left out), at \
                  behavior3's pace: a round that ends on the tick it began gives R before the count is looked at, and \
                  one that was resumed goes on in the same tick.",
        answers: ["S", "next round; F when none is left", "R"],
        halt: COUNT_DROPPED,
        example: "RepeatUntilSuccess(2)< Miss >",
        example_results: "RRF",
        lower: |node| Ok(until(node, Success)),
        ..DECORATOR
    },
    Row {
        name: "RepeatUntilFailure",
        params: &[optional("max", Count)],
        summary: "Runs its child until it fails, for at most `max` rounds, at the pace of `RepeatUntilSuccess`.",
        answers: ["next round; F when none is left", "S", "R"],
        halt: COUNT_DROPPED,
        example: "RepeatUntilFailure(5)< Rotate[Fire, Miss] >",
        example_results: "RS",
        lower: |node| Ok(until(node, Failure)),
        ..DECORATOR
    },
    Row {
        name: "ForEach",
        other_names: &["Foreach"],
        params: &[required("list", Value), required("item", Written)],
        summary: "Runs its child for each element, within one tick, resuming where it ran. It ends at the length read \
                  on entry, or earlier if the list shrinks. An empty list gives S.",
        answers: ["next element; S after the last", "F", "R"],
        halt: "It starts from the first element next time.",
        example: "ForEach(seen, => target)< Walk >",
        example_results: "RRS",
        lower: |node| Ok(Op::Each { list: node.get("list"), item: node.get("item"), kept: None }),
        ..DECORATOR
    },
    Row {
        name: "Filter",
        params: &[required("list", Value), required("item", Written), required("kept", Written)],
        summary: "Empties `kept`, then runs its child as `ForEach` does, and pushes `item` each time that it succeeds. \
                  It gives S if it kept any element, and F if it kept none or `kept` is full.",
        answers: ["keep the element; next", "next element", "R"],
        halt: "`kept` holds what was kept so far.",
        example: "Filter(seen, => enemy, => near)< Check(enemy > 7) >",
        example_results: "S",
        lower: filter,
        ..DECORATOR
    },
];

fn counted(node: &Bound, count: &str, again_on: Outcome) -> Result<Op, Error> {
    let limit = node.maybe(count).map(|count| (count, again_on));
    let burst = node.flag("burst");
    if burst && limit.is_none() {
        let error = Error::new(node.get("burst").expr.span(), "a `burst` without a count might never end its tick");
        return Err(error.help(format!("write `{}(3, burst: true)`, or remove `burst`", node.row.name)));
    }
    let pace = if burst { Pace::Burst } else { Pace::EachTick };
    Ok(Op::Loop(Loop { until: Some((!again_on, !again_on)), limit, pace }))
}

fn until(node: &Bound, wanted: Outcome) -> Op {
    let limit = node.maybe("max").map(|max| (max, Failure));
    Op::Loop(Loop { until: Some((wanted, Success)), limit, pace: Pace::AfterResume })
}

fn filter(node: &Bound) -> Result<Op, Error> {
    let list = node.get("list");
    let kept = node.get("kept");
    if list.expr == kept.expr {
        let error = Error::new(kept.expr.span(), format!("`Filter` empties `{}` before it reads it", kept.expr));
        return Err(error.help("keep the elements in another key"));
    }
    Ok(Op::Each { list, item: node.get("item"), kept: Some(kept) })
}
