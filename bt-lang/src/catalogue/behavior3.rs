//! The nodes of behavior3 that have no primitive of ours behind them.

use super::row::ParamKind::{Bindings, Choice, Duration, Integer, Text, Value, Written};
use super::row::{Bound, COMPOSITE, Children, DECORATOR, INSTANT, LEAF, Row, optional, required};
use crate::Error;
use crate::ir::{Data, Detached, Event, KeyRef, Op, Operand, Precheck, Trigger};

const DEFAULT_SLOTS: i128 = 4;
const MAX_SLOTS: i128 = 255;
const DETACHED: [&str; 3] = ["ignored", "ignored", "halt the child"];

/// The operations of `Math`, grouped by how many values they take.
const OPERATIONS: &[&str] = &[
    "Abs",
    "Ceil",
    "Floor",
    "Round",
    "Sign",
    "Sin",
    "Cos",
    "Tan",
    "Sqrt",
    "Log",
    "Atan2",
    "Pow",
    "RandInt",
    "RandFloat",
    "Min",
    "Max",
    "Sum",
    "Average",
    "Product",
    "Random",
];

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "behavior3::Watchdog",
        children: Children::Exactly(&["test", "body", "fallback"]),
        summary: "Runs its body while its test succeeds. The test gets one tick on every tick. When it fails, the body \
                  is halted and the fallback gets one tick.",
        answers: ["test: tick the body; body: S", "test: the fallback, then F; body: F", "test: halt both; F; body: R"],
        example: "behavior3::Watchdog[Check(hp > 0), Sequence[Let(0, => hp), Walk], Fire]",
        example_results: "RF",
        lower: |_| Ok(Op::Watchdog),
        ..COMPOSITE
    },
    Row {
        name: "behavior3::Delay",
        params: &[required("duration", Duration), optional("keys", Bindings), optional("slots", Integer)],
        precheck: Precheck::Yes,
        summary: "Succeeds at once, and sets a timer. The child gets one tick at the start of its tree's first tick \
                  that is due. It sees the `let` keys as they were set on entry, and no `With` key from outside. \
                  Timers are memory: `slots` may be pending, 4 by default, and one more gives F and a report.",
        answers: DETACHED,
        halt: "It is never running, and its timers stay.",
        example: "Sequence[Check(hp > 0), behavior3::Delay(2s, let blow: i32 = hp)< Let(hp - blow, => hp) >]",
        example_results: "SSF",
        lower: delay,
        ..DECORATOR
    },
    Row {
        name: "behavior3::Listen",
        params: &[
            required("event", Text),
            optional("filter", Bindings),
            optional("target", Written),
            optional("arg0", Written),
            optional("arg1", Written),
            optional("arg2", Written),
            optional("arg3", Written),
        ],
        precheck: Precheck::Yes,
        summary: "Succeeds at once, and from then on gives its child one tick for each `NamedEvent` of that name. It \
                  hears events without a target, or those whose target equals its one `let` key, or an element of that \
                  key if it is called `targets`. First it writes the target and the arguments to its keys; one that is \
                  absent or of another type leaves a key unchanged, or an `Option` `None`. It also hears its own \
                  tree's `treeBeforeTicked`, `treeAfterTicked`, `treeTickedSuccess`, `treeTickedFailure`, \
                  `treeInterrupted` and `treeCleaned`. That it listens is memory, and entering it again only replaces \
                  its key. The child sees no `With` key from outside.",
        answers: DETACHED,
        halt: "It is never running, and goes on listening.",
        example: "Sequence[Check(hp > 0), behavior3::Listen(\"treeAfterTicked\")< Let(0, => hp) >]",
        example_results: "SF",
        lower: listen,
        ..DECORATOR
    },
    Row {
        name: "behavior3::WaitForEvent",
        params: &[required("event", Text)],
        summary: "Waits for a `NamedEvent` of that name without a target.",
        answers: ["on the first tick after the event", "never", "until then"],
        halt: "An event that it heard is forgotten.",
        example: "behavior3::WaitForEvent(\"go\")",
        example_results: "RR",
        lower: |node| Ok(Op::WaitFor(Event { ty: node.get("event").expr, is: None, key: None })),
        ..LEAF
    },
    Row {
        name: "behavior3::Math",
        params: &[required("op", Choice(OPERATIONS)), required("values", Value), required("out", Written)],
        summary: "Computes an `f64` from numbers that are written as a list. `Round` takes a half upwards, `RandInt` \
                  includes both bounds, and `Random` is below 1. Those that draw need `RandomBits`. In a compiled \
                  tree, `Sin`, `Cos`, `Tan`, `Atan2`, `Pow`, `Sqrt` and `Log` need the `math` feature of bt-core.",
        answers: ["it was written", "the result is NaN", "never"],
        example: "With(let top: f64 = 0.0)< Sequence[behavior3::Math(Max, [hp, speed], => top), Check(top > 99.0)] >",
        example_results: "S",
        lower: math,
        ..INSTANT
    },
];

fn delay(node: &Bound) -> Result<Op, Error> {
    let slots = node.maybe("slots").and_then(|slots| slots.expr.integer()).unwrap_or(DEFAULT_SLOTS);
    if !(1..=MAX_SLOTS).contains(&slots) {
        return Err(Error::new(node.get("slots").expr.span(), format!("`slots` is from 1 to {MAX_SLOTS}")));
    }
    let trigger = Trigger::Timer { duration: node.get("duration"), slots: slots as usize };
    Ok(Op::Detached(Detached { bindings: node.bindings.clone(), trigger }))
}

fn listen(node: &Bound) -> Result<Op, Error> {
    if let Some(surplus) = node.bindings.get(1) {
        let error = Error::new(surplus.name.span, "`behavior3::Listen` has one key for its target");
        return Err(error.help("for several, write `let targets: [Type; 2] = [first, second]`"));
    }
    let keys = ["target", "arg0", "arg1", "arg2", "arg3"].into_iter().enumerate();
    let keys: Vec<_> = keys.filter_map(|(part, name)| Some((part, node.maybe(name)?))).collect();
    let is_bound = |key: &&Operand| key.keys.iter().any(|(_, key)| matches!(key, KeyRef::Bound(..)));
    if let Some(key) = keys.iter().map(|(_, key)| key).find(is_bound) {
        let error = Error::new(key.expr.span(), format!("`{}` may no longer exist when the event comes", key.expr));
        return Err(error.help("write to a key of the blackboard, or a `let` key of the tree"));
    }
    let trigger = Trigger::Event { name: node.get("event").expr.text().unwrap_or_default(), keys };
    Ok(Op::Detached(Detached { bindings: node.bindings.clone(), trigger }))
}

fn math(node: &Bound) -> Result<Op, Error> {
    let op = node.choice("op");
    let list = node.get("values");
    let refuse = |message: String| Error::new(list.expr.span(), message);
    let values = list.elements().ok_or_else(|| refuse("the values are written as a list, such as `[hp, 2]`".into()))?;
    let (wanted, fits) = match op {
        "Random" => ("no values", values.is_empty()),
        "Min" | "Max" | "Sum" | "Average" | "Product" => ("at least one value", !values.is_empty()),
        "Atan2" | "Pow" | "RandInt" | "RandFloat" => ("two values", values.len() == 2),
        _ => ("one value", values.len() == 1),
    };
    if !fits {
        return Err(refuse(format!("`{op}` takes {wanted}, but has {}", values.len())));
    }
    let draws = op.starts_with("Rand");
    Ok(Op::Data(Data::Math { function: op.to_lowercase(), draws, values, out: node.get("out") }))
}
