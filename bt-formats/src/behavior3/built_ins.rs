//! What each of behavior3's own nodes takes.

/// One of behavior3's nodes.
pub(super) struct BuiltIn {
    pub name: &'static str,
    /// The row of our catalogue that does its work.
    pub row: &'static str,
    /// `None` for any number.
    pub children: Option<usize>,
    /// Labels, marked as in a setting file.
    pub input: &'static [&'static str],
    pub output: &'static [&'static str],
    /// Names and types. An argument that has an input's label may be given by either.
    pub args: &'static [(&'static str, &'static str)],
    /// Whether it is an older name, or of the Lua runtime. A program's node of that name comes first.
    pub is_extra: bool,
}

const fn parent(name: &'static str, row: &'static str, children: Option<usize>) -> BuiltIn {
    BuiltIn { name, row, children, input: &[], output: &[], args: &[], is_extra: false }
}

const fn decorator(name: &'static str, row: &'static str) -> BuiltIn {
    parent(name, row, Some(1))
}

const fn leaf(name: &'static str, row: &'static str) -> BuiltIn {
    parent(name, row, Some(0))
}

const fn counted(name: &'static str, row: &'static str) -> BuiltIn {
    BuiltIn { input: &["count?"], args: &[("count", "int?")], ..decorator(name, row) }
}

const fn until(name: &'static str) -> BuiltIn {
    BuiltIn { input: &["maxLoop?"], args: &[("maxLoop", "int?")], ..decorator(name, name) }
}

/// The timers that an imported `Delay` can have pending: one for each frame of a second.
pub(super) const DELAY_SLOTS: i128 = 64;

pub(super) const LEVELS: &[&str] = &["info", "log", "debug", "warn", "error"];

pub(super) const BUILT_INS: &[BuiltIn] = &[
    parent("Sequence", "Sequence", None),
    parent("Selector", "Selector", None),
    parent("Parallel", "behavior3::Parallel", None),
    parent("Race", "Race", None),
    parent("Switch", "Switch", None),
    parent("Case", "Case", Some(2)),
    parent("IfElse", "IfElse", Some(3)),
    parent("Watchdog", "behavior3::Watchdog", Some(3)),
    decorator("AlwaysSuccess", "ForceSuccess"),
    decorator("AlwaysFailure", "ForceFailure"),
    decorator("AlwaysRunning", "behavior3::AlwaysRunning"),
    decorator("Invert", "Invert"),
    decorator("Once", "behavior3::Once"),
    counted("Repeat", "behavior3::Repeat"),
    until("RepeatUntilSuccess"),
    until("RepeatUntilFailure"),
    counted("RetryUntilSuccess", "RepeatUntilSuccess"),
    counted("RetryUntilFailure", "RepeatUntilFailure"),
    BuiltIn { args: &[("message", "string")], ..decorator("Assert", "Assert") },
    BuiltIn { input: &["time?"], args: &[("time", "float?")], ..decorator("Timeout", "Timeout") },
    BuiltIn {
        input: &["delay?"],
        args: &[("delay", "float?"), ("cacheVars", "string[]?")],
        ..decorator("Delay", "behavior3::Delay")
    },
    BuiltIn {
        input: &["target?"],
        output: &["target?", "arguments..."],
        args: &[("event", "string")],
        ..decorator("Listen", "behavior3::Listen")
    },
    BuiltIn { input: &["list"], output: &["item", "index?"], ..decorator("ForEach", "ForEach") },
    BuiltIn { input: &["list"], output: &["item", "kept"], ..decorator("Filter", "Filter") },
    leaf("JustSuccess", "Succeed"),
    leaf("JustFailure", "Fail"),
    BuiltIn { input: &["time?"], args: &[("time", "float?"), ("random", "float?")], ..leaf("Wait", "Wait") },
    BuiltIn { args: &[("event", "string")], ..leaf("WaitForEvent", "behavior3::WaitForEvent") },
    BuiltIn { args: &[("value", "expr")], ..leaf("Check", "Check") },
    BuiltIn { input: &["key"], ..leaf("IsNull", "IsNull") },
    BuiltIn { input: &["key"], ..leaf("NotNull", "NotNull") },
    BuiltIn { input: &["list", "item"], ..leaf("Includes", "Includes") },
    BuiltIn { input: &["value?"], output: &["key"], args: &[("value", "json?")], ..leaf("Let", "Let") },
    BuiltIn { output: &["key"], args: &[("value", "expr")], ..leaf("Calculate", "Let") },
    BuiltIn {
        input: &["object", "field?"],
        output: &["out"],
        args: &[("field", "string?")],
        ..leaf("GetField", "GetField")
    },
    BuiltIn {
        input: &["object", "field?", "value?"],
        args: &[("field", "string?"), ("value", "json?")],
        ..leaf("SetField", "SetField")
    },
    BuiltIn { input: &["list", "index?"], output: &["out"], args: &[("index", "int?")], ..leaf("Index", "Index") },
    BuiltIn { input: &["list"], output: &["out", "index?"], ..leaf("RandomIndex", "RandomIndex") },
    BuiltIn { input: &["list", "item"], ..leaf("Push", "Push") },
    BuiltIn { input: &["first", "second"], output: &["out"], ..leaf("Concat", "Concat") },
    BuiltIn {
        input: &["min?", "max?"],
        output: &["out"],
        args: &[("min", "float?"), ("max", "float?"), ("floor", "bool?")],
        ..leaf("Random", "Random")
    },
    BuiltIn {
        input: &["values..."],
        output: &["out"],
        args: &[("op", "string"), ("value1", "float?"), ("value2", "float?")],
        ..leaf("Math", "behavior3::Math")
    },
    BuiltIn { output: &["key"], ..leaf("Now", "Now") },
    BuiltIn { input: &["extra?"], args: &[("message", "string"), ("level", "string?")], ..leaf("Log", "Log") },
    BuiltIn { is_extra: true, ..decorator("AlwaysFail", "ForceFailure") },
    BuiltIn { is_extra: true, output: &["key"], ..leaf("Clear", "Let") },
    BuiltIn {
        is_extra: true,
        input: &["value?"],
        args: &[("value", "expr?"), ("gt", "int?"), ("ge", "int?"), ("eq", "int?"), ("lt", "int?"), ("le", "int?")],
        ..leaf("Cmp", "Check")
    },
];

pub(super) fn find(name: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|built_in| built_in.name == name)
}
