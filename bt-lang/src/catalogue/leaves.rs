//! Nodes without children.

use super::decorators::DEADLINE_DROPPED;
use super::row::ParamKind::{Choice, Duration, Message, Value, Written};
use super::row::{Bound, CONDITION, Children, EVENT_PARAMS, LEAF, Row, Rule, event, optional, required, rule};
use crate::Error;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Data, Op, Precheck};

/// The rule of a leaf that never gives R.
pub(super) const fn instant(summary: &'static str, success: &'static str, failure: &'static str) -> Rule {
    rule(summary, [success, failure, "never"], "It is never running.")
}

pub(super) const ROWS: &[Row] = &[
    Row {
        name: "Succeed",
        rule: instant("A constant.", "always", "never"),
        example: "Succeed",
        example_results: "S",
        lower: |_| Ok(Op::Const(Success)),
        ..CONDITION
    },
    Row {
        name: "Fail",
        rule: instant("A constant.", "never", "always"),
        example: "Fail",
        example_results: "F",
        lower: |_| Ok(Op::Const(Failure)),
        ..CONDITION
    },
    Row {
        name: "Wait",
        params: &[required("duration", Duration), optional("jitter", Duration)],
        rule: rule(
            "Waits. `jitter` adds up to half of itself either way, and needs `RandomBits`.",
            ["on a later tick that is due", "never", "on entry, even for zero, and until due"],
            DEADLINE_DROPPED,
        ),
        example: "Wait(1500ms, jitter: 500ms)",
        example_results: "RRS",
        lower: |node| Ok(Op::Wait { duration: node.get("duration"), jitter: node.maybe("jitter"), strict: false }),
        ..LEAF
    },
    Row {
        name: "WaitFor",
        event: true,
        params: EVENT_PARAMS,
        rule: rule(
            "Waits for an event of a type, or with `is: value` for one that equals that value. Each one that is sent \
             while it runs is written to the key.",
            ["on the first tick after the event", "never", "until then"],
            "An event that it heard is forgotten.",
        ),
        example: "WaitFor::<u32>(=> target)",
        example_results: "RR",
        lower: |node| Ok(Op::WaitFor(event(node))),
        ..LEAF
    },
    Row {
        name: "Check",
        params: &[required("test", Value)],
        rule: instant("Tests a `bool` expression.", "it is true", "it is false"),
        example: "Check(hp > 50 && target.is_none())",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Check(node.get("test")))),
        ..CONDITION
    },
    Row {
        name: "IsNull",
        params: &[required("key", Value)],
        rule: instant("Tests an `Option`.", "it is `None`", "it is `Some`"),
        example: "IsNull(target)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::IsNull { key: node.get("key"), wanted: true })),
        ..CONDITION
    },
    Row {
        name: "NotNull",
        other_names: &["HasKey"],
        params: &[required("key", Value)],
        rule: instant("Tests an `Option`.", "it is `Some`", "it is `None`"),
        example: "NotNull(target)",
        example_results: "F",
        lower: |node| Ok(Op::Data(Data::IsNull { key: node.get("key"), wanted: false })),
        ..CONDITION
    },
    Row {
        name: "Includes",
        params: &[required("list", Value), required("item", Value)],
        rule: instant("Looks for an item in a list.", "an element equals it", "none does"),
        example: "Includes(seen, 7)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Includes { list: node.get("list"), item: node.get("item") })),
        ..CONDITION
    },
    Row {
        name: "Let",
        other_names: &["Calculate"],
        params: &[required("value", Value), required("key", Written)],
        rule: instant("Assigns. A value that is a key is cloned.", "always", "never"),
        example: "Sequence[Let(hp - 60, => hp), Check(hp > 0)]",
        example_results: "SF",
        lower: |node| Ok(Op::Data(Data::Let { value: node.get("value"), out: node.get("key") })),
        ..LEAF
    },
    Row {
        name: "GetField",
        params: &[required("field", Value), required("out", Written)],
        rule: instant(
            "`Let` from `key.field`, or from a map's entry, written `map[key]`.",
            "it was read",
            "the map has no such entry",
        ),
        example: "GetField(ammo[\"rockets\"], => hp)",
        example_results: "F",
        lower: get_field,
        ..LEAF
    },
    Row {
        name: "SetField",
        params: &[required("value", Value), required("field", Written)],
        rule: instant(
            "`Let` to `key.field`, or to a map's entry, written `map[key]`.",
            "it was written",
            "the map has no such entry",
        ),
        example: "SetField(30, => ammo[\"shells\"])",
        example_results: "S",
        lower: set_field,
        ..LEAF
    },
    Row {
        name: "Index",
        params: &[required("list", Value), required("index", Value), required("out", Written)],
        rule: instant("Copies a list's element. The first is 0.", "it was copied", "the index is out of range"),
        example: "Index(seen, 1, => target)",
        example_results: "S",
        lower: |node| {
            Ok(Op::Data(Data::Index { list: node.get("list"), index: node.get("index"), out: node.get("out") }))
        },
        ..LEAF
    },
    Row {
        name: "RandomIndex",
        params: &[required("list", Value), required("out", Written)],
        rule: instant("Copies an element at random.", "it was copied", "the list is empty"),
        example: "RandomIndex(seen, => target)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::RandomIndex { list: node.get("list"), out: node.get("out") })),
        ..LEAF
    },
    Row {
        name: "Push",
        params: &[required("item", Value), required("list", Written)],
        rule: instant("Appends to a `Vec` or a `heapless::Vec`.", "it was appended", "the list is full"),
        example: "Push(enemy, => seen)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Push { item: node.get("item"), list: node.get("list") })),
        ..LEAF
    },
    Row {
        name: "Concat",
        params: &[required("first", Value), required("second", Value), required("out", Written)],
        rule: instant(
            "Joins two lists into a `Vec` or a `heapless::Vec`.",
            "they fit",
            "they do not fit, and `out` is unchanged",
        ),
        example: "Concat(near, seen, => near)",
        example_results: "S",
        lower: |node| {
            Ok(Op::Data(Data::Concat { first: node.get("first"), second: node.get("second"), out: node.get("out") }))
        },
        ..LEAF
    },
    Row {
        name: "Random",
        params: &[required("min", Value), required("max", Value), required("out", Written)],
        rule: instant(
            "Draws an integer or a float, uniform from `min` up to but not including `max`.",
            "it was drawn",
            "the range is empty, or a bound is not finite",
        ),
        example: "Random(1, 7, => hp)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Random { min: node.get("min"), max: node.get("max"), out: node.get("out") })),
        ..LEAF
    },
    Row {
        name: "Now",
        params: &[required("key", Written)],
        rule: instant("Writes the time, as a `Timestamp` or as seconds in a float.", "always", "never"),
        example: "Now(=> last_seen)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Now(node.get("key")))),
        ..LEAF
    },
    Row {
        name: "Log",
        params: &[
            required("message", Message),
            optional("level", Choice(&["Info", "Error", "Warn", "Debug", "Trace"])),
        ],
        rule: instant(
            "Logs a message, which may hold `{key}`, `{key.field}`, `{key:?}` and `{key:.2}`.",
            "always",
            "never",
        ),
        example: "Log(\"hp is {hp}\", level: Warn)",
        example_results: "S",
        lower: |node| Ok(Op::Data(Data::Log { level: node.choice("level"), message: node.message.clone() })),
        ..LEAF
    },
    Row {
        name: "Subtree",
        children: Children::TreeName,
        precheck: Precheck::Own,
        rule: rule(
            "Runs another named tree on the same blackboard. Each use has its own state, memory and `let` keys.",
            ["that tree succeeds", "that tree fails", "that tree is running"],
            "That tree is halted.",
        ),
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
