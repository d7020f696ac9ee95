//! Decorators that run their child at most once for each run of their own, and `Listen`.

use super::row::ParamKind::{Bindings, Choice, Duration, Flag, Text};
use super::row::{Bound, DECORATOR, EVENT_PARAMS, Row, event, optional, required};
use crate::Error;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Op, Precheck};

pub(super) const DEADLINE_DROPPED: &str = "The deadline is dropped.";
const ENDINGS: &[&str] = &["Success", "Failure", "Any"];

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "Invert",
        other_names: &["Inverter"],
        precheck: Precheck::Not,
        summary: "Swaps success and failure.",
        answers: ["F", "S", "R"],
        example: "Invert< Walk >",
        example_results: "RF",
        lower: |_| Ok(Op::Map { success: Failure, failure: Success }),
        ..DECORATOR
    },
    Row {
        name: "ForceSuccess",
        other_names: &["AlwaysSuccess"],
        summary: "Succeeds however its child ends.",
        answers: ["S", "S", "R"],
        example: "ForceSuccess< Miss >",
        example_results: "S",
        lower: |_| Ok(Op::Map { success: Success, failure: Success }),
        ..DECORATOR
    },
    Row {
        name: "ForceFailure",
        other_names: &["AlwaysFailure"],
        summary: "Fails however its child ends.",
        answers: ["F", "F", "R"],
        example: "ForceFailure< Fire >",
        example_results: "F",
        lower: |_| Ok(Op::Map { success: Failure, failure: Failure }),
        ..DECORATOR
    },
    Row {
        name: "Timeout",
        params: &[required("duration", Duration)],
        summary: "Limits its child's time. The child always gets the entry tick. On a later tick that is due, it halts \
                  the child without ticking it, and gives F.",
        halt: DEADLINE_DROPPED,
        example: "Timeout(2s)< Forever< Fire > >",
        example_results: "RRF",
        lower: |node| Ok(Op::Timeout(node.get("duration"))),
        ..DECORATOR
    },
    Row {
        name: "Delay",
        params: &[required("duration", Duration)],
        summary: "Gives R until due, then starts its child in that same tick.",
        halt: DEADLINE_DROPPED,
        example: "Delay(1.5s)< Fire >",
        example_results: "RRS",
        lower: |node| Ok(Op::Delay(node.get("duration"))),
        ..DECORATOR
    },
    Row {
        name: "Cooldown",
        params: &[required("duration", Duration), optional("after", Choice(ENDINGS)), optional("wait", Flag(false))],
        summary: "Gives F while it cools, or R with `wait: true`. Cooling starts, and `duration` is read, when the \
                  child gives the result named by `after`. Cooling is memory.",
        halt: "With `after: Any`, a halt of the running child starts the cooling.",
        example: "Cooldown(2s)< Fire >",
        example_results: "SFS",
        lower: cooldown,
        ..DECORATOR
    },
    Row {
        name: "Once",
        summary: "Gives its child's first result, and F ever after. That it is spent is memory.",
        halt: "A halt does not use it up.",
        example: "Once< Walk >",
        example_results: "RSF",
        lower: |_| Ok(Op::Once { forgiving: false }),
        ..DECORATOR
    },
    Row {
        name: "builtin::Uninterruptible",
        summary: "While it runs, no `ReactiveSequence`, `ReactiveSelector`, `ReactiveSwitch` or `Best` above it looks \
                  back, even from another tree. A `Timeout`, the end of a parallel and `halt` still stop it.",
        example: "ReactiveSequence[Once< Fire >, builtin::Uninterruptible< Walk >]",
        example_results: "RS",
        lower: |_| Ok(Op::Uninterruptible),
        ..DECORATOR
    },
    Row {
        name: "Fresh",
        summary: "Resets its descendants' memory on entry.",
        example: "Fresh< Once< Fire > >",
        example_results: "SS",
        lower: |_| Ok(Op::Fresh),
        ..DECORATOR
    },
    Row {
        name: "With",
        params: &[required("keys", Bindings)],
        // Its child's precheck could name a key that exists only while the child runs.
        precheck: Precheck::Yes,
        summary: "Makes keys that exist while its child runs, each set once on entry. `value?` unwraps an `Option`, \
                  and gives F on `None`.",
        halt: "The keys are dropped.",
        example: "With(let prey: u32 = target?)< Check(prey > 0) >",
        example_results: "F",
        lower: |node| Ok(Op::With(node.bindings.clone())),
        ..DECORATOR
    },
    Row {
        name: "Assert",
        params: &[required("message", Text), optional("panic", Flag(false))],
        summary: "Reports `message` to the observer and the log when its child fails. With `panic: true` a compiled \
                  tree panics, and a script reports a fault.",
        answers: ["S", "report; F", "R"],
        example: "Assert(\"no target\")< NotNull(target) >",
        example_results: "F",
        lower: |node| {
            Ok(Op::Assert { message: node.get("message").expr.text().unwrap_or_default(), panic: node.flag("panic") })
        },
        ..DECORATOR
    },
    Row {
        name: "Listen",
        event: true,
        params: EVENT_PARAMS,
        precheck: Precheck::Yes,
        summary: "Always gives R. While it runs, `tree.send(&event, ..)` writes the event to the key and runs its \
                  one-tick child there and then. With `is: value` it hears only events that equal that value. Nothing \
                  is queued. Under a `Timeout`, it is a buff.",
        answers: ["ignored", "ignored", "halt the child"],
        halt: "It stops listening.",
        example: "Timeout(2s)< Listen::<u32>(=> enemy)< Fire > >",
        example_results: "RRF",
        lower: |node| Ok(Op::Listen(event(node))),
        ..DECORATOR
    },
];

fn cooldown(node: &Bound) -> Result<Op, Error> {
    let after = match node.choice("after") {
        "Success" => Some(Success),
        "Failure" => Some(Failure),
        _ => None,
    };
    Ok(Op::Cooldown { duration: node.get("duration"), after, wait: node.flag("wait") })
}
