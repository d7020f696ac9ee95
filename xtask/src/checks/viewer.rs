//! Tests the page that replays a recording, in headless Chromium. It opens local files only.
//!
//! `CHROMIUM` names a browser that is not on `PATH`. Screenshots are left in `target/viewer`.

use std::path::PathBuf;

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;
use crate::tools::browser;

pub fn pages_folder(context: &Context) -> PathBuf {
    context.main_target.join("viewer")
}

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    let pages = pages_folder(context);
    let chromium = browser::install(shell, &pages)?;

    cmd!(shell, "node .ci/viewer-tests/recordings.cjs {pages}").run()?;
    shell.copy_file("bt-view/tests/recordings/version-1.json", &pages)?;
    let built = context.build_command_and_examples(&["inspect"])?;
    cmd!(shell, "{built}/examples/inspect {pages}").ignore_stdout().run()?;
    for name in ["large", "markup", "empty", "version-1"] {
        cmd!(shell, "{built}/bt view {pages}/{name}.json").ignore_stdout().run()?;
    }

    let tests = cmd!(shell, "node --test --test-reporter=spec .ci/viewer-tests/page.cjs");
    Ok(tests.env("CHROMIUM", chromium).env("PAGES", &pages).env("NODE_PATH", pages.join("node_modules")).run()?)
}
