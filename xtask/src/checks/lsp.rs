//! What is in `editors/`: `bt lsp` in headless Neovim, the grammar in `vscode-textmate`, and the VS Code extension packed.
//!
//! The `.vsix` is left in `target/editors`.

use anyhow::Result;
use xshell::cmd;

use crate::command::CommandExt;
use crate::context::Context;
use crate::tools::editors::Editors;
use crate::tools::prepend_to_path;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    let Editors { neovim, node_modules } = Editors::install(shell)?;
    // With an example, the dependencies have the features that `cargo test` gives them.
    prepend_to_path(shell, &context.build_command_and_examples(&["attacker"])?)?;
    let folder = context.main_target.join("editors");
    shell.remove_path(&folder)?;
    shell.create_dir(&folder)?;

    let session = cmd!(shell, "{neovim} --clean --headless -n -u editors/neovim/bt.lua -l editors/tests/neovim.lua");
    session.env("XDG_STATE_HOME", &folder).env("XDG_CACHE_HOME", &folder).run()?;

    let package = folder.join("bt.vsix");
    {
        let _inside = shell.push_dir("editors/vscode");
        cmd!(shell, "npm install --silent --no-audit --no-fund --no-package-lock").run()?;
        cmd!(shell, "{node_modules}/.bin/vsce package --allow-missing-repository --out {package}").run_silently()?;
    }
    let unpacked = folder.join("unpacked");
    cmd!(shell, "python3 -m zipfile --extract {package} {unpacked}").run()?;
    let tests = cmd!(shell, "node --test --test-reporter=spec editors/tests/grammar.cjs editors/tests/extension.cjs");
    Ok(tests.env("NODE_PATH", node_modules).env("UNPACKED", unpacked).run()?)
}
