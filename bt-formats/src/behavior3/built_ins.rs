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
    /// An argument that only the Lua runtime has.
    pub older_arg: Option<&'static str>,
}

const fn parent(name: &'static str, row: &'static str, children: Option<usize>) -> BuiltIn {
    BuiltIn { name, row, children, input: &[], output: &[], args: &[], older_arg: None }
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
        older_arg: Some("builtin"),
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
    BuiltIn {
        input: &["extra?"],
        args: &[("message", "string"), ("level", "string?")],
        older_arg: Some("str"),
        ..leaf("Log", "Log")
    },
];

/// The nodes that only the Lua runtime has. They are read, and never written.
const LUA_NODES: &[BuiltIn] = &[
    BuiltIn { input: &["count?"], args: &[("count", "int?")], ..parent("Loop", "behavior3::Repeat", None) },
    BuiltIn { args: &[("tick", "int")], ..leaf("WaitForCount", "Repeat") },
    BuiltIn { output: &["key"], ..leaf("Clear", "Let") },
    BuiltIn {
        input: &["value?"],
        args: &[("value", "expr?"), ("gt", "int?"), ("ge", "int?"), ("eq", "int?"), ("lt", "int?"), ("le", "int?")],
        ..leaf("Cmp", "Check")
    },
];

/// The Lua runtime's spellings, and those of behavior3-ts's README.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("AlwaysFail", "AlwaysFailure"),
    ("Concate", "Concat"),
    ("Foreach", "ForEach"),
    ("Inverter", "Invert"),
    ("ListenTree", "Listen"),
    ("Not", "Invert"),
];

const README_NAMES: [&str; 2] = ["Concate", "Foreach"];

impl BuiltIn {
    pub fn has_arg(&self, name: &str) -> bool {
        self.args.iter().any(|(known, _)| *known == name) || self.older_arg == Some(name)
    }
}

pub(super) fn find(name: &str) -> Option<&'static BuiltIn> {
    let name = OTHER_NAMES.iter().find(|(other, _)| *other == name).map_or(name, |(_, main)| main);
    BUILT_INS.iter().chain(LUA_NODES).find(|built_in| built_in.name == name)
}

/// Whether behavior3-ts has a node called `name`. That comes before one of the program's, where the file's node fits it.
pub(super) fn is_reserved(name: &str) -> bool {
    BUILT_INS.iter().any(|built_in| built_in.name == name)
}

/// Whether only the Lua runtime has a node called `name`.
pub(super) fn is_lua_only(name: &str) -> bool {
    find(name).is_some() && !is_reserved(name) && !README_NAMES.contains(&name)
}

/// Whether the Lua runtime lacks the node of behavior3-ts that is called `name`.
pub(super) fn is_typescript_only(name: &str) -> bool {
    const NAMES: &str = "AlwaysFailure AlwaysRunning Assert Case Delay JustFailure JustSuccess Math Race \
        RetryUntilFailure RetryUntilSuccess Switch WaitForEvent Watchdog";
    NAMES.split(' ').any(|known| known == name)
}

/// The editor's name for a program's node.
pub(super) fn editor_name(name: &str) -> String {
    format!("{}{name}", if is_reserved(name) { "r#" } else { "" })
}

/// The event of a tree's own that the Lua runtime, or its sample in the editor, calls `name`.
pub(super) fn lua_event(name: &str) -> &str {
    match name {
        "interrupted" => "treeInterrupted",
        "beforeRun" | "beforeRunTree" => "treeBeforeTicked",
        "afterRun" | "afterRunTree" => "treeAfterTicked",
        "afterRunSuccess" | "afterRunTreeSuccess" => "treeTickedSuccess",
        "afterRunFailure" | "afterRunTreeFailure" => "treeTickedFailure",
        same => same,
    }
}
