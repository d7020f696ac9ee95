//! Nodes without children.

use super::decorators::DEADLINE_DROPPED;
use super::row::ParamKind::{Choice, Duration, Message, Value, Written};
use super::row::{Bound, CONDITION, Children, EVENT_PARAMS, INSTANT, LEAF, Row, event, optional, required};
use crate::Error;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Data, Op, Precheck};

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "Succeed",
        summary: "A constant.",
        answers: ["always", "never", "never"],
        example: "Succeed",
        example_results: "S",
        lower: |_| Ok(Op::Const(Success)),
        ..CONDITION
    },
    Row {
        name: "Fail",
        summary: "A constant.",
        answers: ["never", "always", "never"],
        example: "Fail",
        example_results: "F",
        lower: |_| Ok(Op::Const(Failure)),
        ..CONDITION
    },
    Row {
        name: "Wait",
        params: &[required("duration", Duration), optional("jitter", Duration)],
        summary: "Waits. `jitter` adds up to half of itself either way, and needs `RandomBits`.",
        answers: ["on a later tick that is due", "never", "on entry, even for zero, and until due"],
        halt: DEADLINE_DROPPED,
        example: "Wait(1500ms, jitter: 500ms)",
        example_results: "RRS",
        lower: |node| Ok(Op::Wait { duration: node.get("duration"), jitter: node.maybe("jitter"), strict: false }),
        ..LEAF
    },
    Row {
        name: "WaitFor",
        event: true,
        params: EVENT_PARAMS,
        summary: "Waits for an event of a type, or with `is: value` for one that equals that value. Each one that is \
                  sent while it runs is written to the key.",
        answers: ["on the first tick after the event", "never", "until then"],
        halt: "An event that it heard is forgotten.",
        example: "WaitFor::<u32>(=> target)",
        example_results: "RR",
        lower: |node| Ok(Op::WaitFor(event(node))),
        ..LEAF
    },
    Row {
        name: "Check",
        params: &[required("test", Value)],
        summary: "Tests a `bool` expression.",
        answers: ["it is true", "it is false", "never"],
        example: "Check(hp > 50 && target.is_none())",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Check(node.get("test")))),
        ..CONDITION
    },
    Row {
        name: "IsNull",
        params: &[required("key", Value)],
        summary: "Tests an `Option`.",
        answers: ["it is `None`", "it is `Some`", "never"],
        example: "IsNull(target)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::IsNull { key: node.get("key"), wanted: true })),
        ..CONDITION
    },
    Row {
        name: "NotNull",
        other_names: &["HasKey"],
        params: &[required("key", Value)],
        summary: "Tests an `Option`.",
        answers: ["it is `Some`", "it is `None`", "never"],
        example: "NotNull(target)",
        example_results: "F",
        lower: |node| Ok(Op::Data(Data::IsNull { key: node.get("key"), wanted: false })),
        ..CONDITION
    },
    Row {
        name: "Includes",
        params: &[required("list", Value), required("item", Value)],
        summary: "Looks for an item in a list.",
        answers: ["an element equals it", "none does", "never"],
        example: "Includes(seen, 7)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Includes { list: node.get("list"), item: node.get("item") })),
        ..CONDITION
    },
    Row {
        name: "Let",
        other_names: &["Calculate"],
        params: &[required("value", Value), required("key", Written)],
        summary: "Assigns. A value that is a key is cloned.",
        answers: ["always", "never", "never"],
        example: "Sequence[Let(hp - 60, => hp), Check(hp > 0)]",
        example_results: "SF",
        lower: |node| Ok(Op::Data(Data::Let { value: node.get("value"), out: node.get("key") })),
        ..INSTANT
    },
    Row {
        name: "GetField",
        params: &[required("field", Value), required("out", Written)],
        summary: "`Let` from `key.field`, or from a map's entry, written `map[key]`.",
        answers: ["it was read", "the map has no such entry", "never"],
        example: "GetField(ammo[\"rockets\"], => hp)",
        example_results: "F",
        lower: get_field,
        ..INSTANT
    },
    Row {
        name: "SetField",
        params: &[required("value", Value), required("field", Written)],
        summary: "`Let` to `key.field`, or to a map's entry, written `map[key]`.",
        answers: ["it was written", "the map has no such entry", "never"],
        example: "SetField(30, => ammo[\"shells\"])",
        example_results: "S",
        lower: set_field,
        ..INSTANT
    },
    Row {
        name: "Index",
        params: &[required("list", Value), required("index", Value), required("out", Written)],
        summary: "Copies a list's element. The first is 0.",
        answers: ["it was copied", "the index is out of range", "never"],
        example: "Index(seen, 1, => target)",
        example_results: "S",
        lower: |node| {
            Ok(Op::Data(Data::Index { list: node.get("list"), index: node.get("index"), out: node.get("out") }))
        },
        ..INSTANT
    },
    Row {
        name: "RandomIndex",
        params: &[required("list", Value), required("out", Written)],
        summary: "Copies an element at random.",
        answers: ["it was copied", "the list is empty", "never"],
        example: "RandomIndex(seen, => target)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::RandomIndex { list: node.get("list"), out: node.get("out") })),
        ..INSTANT
    },
    Row {
        name: "Push",
        params: &[required("item", Value), required("list", Written)],
        summary: "Appends to a `Vec` or a `heapless::Vec`.",
        answers: ["it was appended", "the list is full", "never"],
        example: "Push(enemy, => seen)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Push { item: node.get("item"), list: node.get("list") })),
        ..INSTANT
    },
    Row {
        name: "Concat",
        params: &[required("first", Value), required("second", Value), required("out", Written)],
        summary: "Joins two lists into a `Vec` or a `heapless::Vec`.",
        answers: ["they fit", "they do not fit, and `out` is unchanged", "never"],
        example: "Concat(near, seen, => near)",
        example_results: "S",
        lower: |node| {
            Ok(Op::Data(Data::Concat { first: node.get("first"), second: node.get("second"), out: node.get("out") }))
        },
        ..INSTANT
    },
    Row {
        name: "Random",
        params: &[required("min", Value), required("max", Value), required("out", Written)],
        summary: "Draws an integer or a float, uniform from `min` up to but not including `max`.",
        answers: ["it was drawn", "the range is empty, or a bound is not finite", "never"],
        example: "Random(1, 7, => hp)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Random { min: node.get("min"), max: node.get("max"), out: node.get("out") })),
        ..INSTANT
    },
    Row {
        name: "Now",
        params: &[required("key", Written)],
        summary: "Writes the time, as a `Timestamp` or as seconds in a float.",
        answers: ["always", "never", "never"],
        example: "Now(=> last_seen)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Now(node.get("key")))),
        ..INSTANT
    },
    Row {
        name: "Log",
        params: &[
            required("message", Message),
            optional("level", Choice(&["Info", "Error", "Warn", "Debug", "Trace"])),
        ],
        summary: "Logs a message, which may hold `{key}`, `{key.field}`, `{key:?}` and `{key:.2}`.",
        answers: ["always", "never", "never"],
        example: "Log(\"hp is {hp}\", level: Warn)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Log { level: node.choice("level"), message: node.message.clone() })),
        ..INSTANT
    },
    Row {
        name: "Subtree",
        children: Children::TreeName,
        precheck: Precheck::Own,
        summary: "Runs another named tree on the same blackboard. Each use has its own state, memory and `let` keys.",
        answers: ["that tree succeeds", "that tree fails", "that tree is running"],
        halt: "That tree is halted.",
        example: "Subtree< Patrol >",
        example_results: "RS",
        // The tree's name stands where a child would, so lowering reads it.
        ..LEAF
    },
];

fn get_field(node: &Bound) -> Result<Op, Error> {
    let value = node.get("field");
    let out = node.get("out");
    Ok(Op::Data(match value.split_index() {
        Some((map, key)) => Data::MapGet { map, key, out },
        None => Data::Let { value, out },
    }))
}

fn set_field(node: &Bound) -> Result<Op, Error> {
    let value = node.get("value");
    let out = node.get("field");
    Ok(Op::Data(match out.split_index() {
        Some((map, key)) => Data::MapSet { value, map, key },
        None => Data::Let { value, out },
    }))
}
