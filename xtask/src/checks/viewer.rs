//! Tests the page that replays a recording, and the live one, in headless Chromium. It opens only local files, and the
//! `live` example that it starts on loopback.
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
    for stored in ["version-1", "version-1-values"] {
        shell.copy_file(format!("bt-view/tests/recordings/{stored}.json"), &pages)?;
    }
    let built = context.build_command_and_examples(&["inspect", "live"])?;
    cmd!(shell, "{built}/examples/inspect {pages}").ignore_stdout().run()?;
    for name in ["large", "raid", "markup", "empty", "version-1", "version-1-values"] {
        cmd!(shell, "{built}/bt view {pages}/{name}.json").ignore_stdout().run()?;
    }

    let tests = cmd!(shell, "node --test --test-reporter=spec .ci/viewer-tests/all.cjs").env("BUILT", built);
    Ok(tests.env("CHROMIUM", chromium).env("PAGES", &pages).env("NODE_PATH", pages.join("node_modules")).run()?)
}
