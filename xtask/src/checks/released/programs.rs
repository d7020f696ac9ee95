//! Which of the release's programs are tried, and why the others are not.
//!
//! `tests/cases.rs` and `tests/script_cases.rs` are left out, since today's run the same files, and so are the benchmarks'
//! and the firmware's tests, which today's checks repeat. The tests of compile errors and of the manual's text hold wording,
//! and those of `bt-lang` and `bt-formats` hold insides: neither is promised.

pub const RELEASE: &str = "32507b8";

pub struct Program {
    /// Its folder, in which it runs.
    pub package: &'static str,
    pub source: &'static str,
    pub action: Action,
}

pub enum Action {
    /// With these arguments. An example asserts its own outcome.
    Run(&'static [&'static str]),
    /// All but those that expect a wrong result, a refusal of what now works, or what was not promised. Today's tests
    /// of the same names have the rest of what those assert.
    Test {
        outdated: &'static [&'static str],
    },
    CheckTypes,
}

/// These modules test `bt-lang`, which is no part of the public surface.
pub const TESTS_OF_THE_INSIDES: &[&str] = &["tests/macro/manual.rs"];

pub const MAIN: &[Program] = &[
    example(".", "examples/attacker.rs"),
    Program { package: ".", source: "examples/crowd.rs", action: Action::Run(&["2000"]) },
    example(".", "examples/editor/main.rs"),
    example(".", "examples/flows.rs"),
    example(".", "examples/hot_reload.rs"),
    example(".", "examples/navigation.rs"),
    example(".", "examples/patrol.rs"),
    example(".", "examples/skills.rs"),
    example(".", "examples/soldier.rs"),
    example("bt-view", "examples/inspect.rs"),
    // This writes the tutorial's program, for the test after it.
    example(".", "tests/support/build.rs"),
    tests(".", "tests/tutorial.rs", &[]),
    tests(".", "tests/aki/main.rs", &[]),
    tests(".", "tests/allocations.rs", &[]),
    tests(".", "tests/macro/main.rs", &[]),
    tests(".", "tests/scheduler.rs", &[]),
    tests(
        ".",
        "tests/script/main.rs",
        &[
            // It holds the wording of the error for `cx.open`.
            "errors::one_mistake_gives_one_error_with_the_program_or_with_its_manifest",
            // It takes version 2 for that of a later release.
            "snapshots::a_refusal_gives_its_reason",
        ],
    ),
    tests(".", "tests/script_memory.rs", &[]),
    // It expects `bt check` to refuse any Rust file.
    tests("bt-cli", "tests/command.rs", &["check_reports_every_file"]),
    tests("bt-cli", "tests/draw_and_view.rs", &[]),
    tests(
        "bt-script",
        "tests/behavior3/main.rs",
        &[
            // It holds a conversion in which an `f32` of 0.3 is not 0.3.
            "compiled::a_converted_file_compiles",
            // It takes apart `custom.bt` as version 1 wrote it.
            "conversion::the_editors_fields_alone_mean_the_same",
            // It expects two variables' names to clash, and takes version 2 for that of a later release.
            "files::mistakes_name_the_node_and_the_cause",
        ],
    ),
    tests("bt-view", "tests/adapters.rs", &[]),
    tests("bt-view", "tests/draw.rs", &[]),
    tests("bt-view", "tests/record.rs", &[]),
    tests("bt-view", "tests/scripts.rs", &[]),
    tests("bt-view", "tests/why.rs", &[]),
];

pub const BEVY: &[Program] = &[
    example("bt-bevy", "examples/flock/main.rs"),
    // To generate their code would take a minute, and today's tests of the plugin still have all of these.
    Program { package: "bt-bevy", source: "tests/app/main.rs", action: Action::CheckTypes },
];

const fn example(package: &'static str, source: &'static str) -> Program {
    Program { package, source, action: Action::Run(&[]) }
}

const fn tests(package: &'static str, source: &'static str, outdated: &'static [&'static str]) -> Program {
    Program { package, source, action: Action::Test { outdated } }
}
