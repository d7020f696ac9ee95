//! Neovim, and the packages with which VS Code reads a grammar and packs an extension.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{cache_folder, conda, lock, node};

const NEOVIM: &str = "nvim=0.12.2";
const NODE_PACKAGES: [&str; 3] = ["vscode-textmate@9.4.0", "vscode-oniguruma@2.0.1", "@vscode/vsce@3.9.2"];

pub struct Editors {
    pub neovim: PathBuf,
    pub node_modules: PathBuf,
}

impl Editors {
    pub fn install(shell: &Shell) -> Result<Self> {
        let neovim = cache_folder()?.join(NEOVIM.replace('=', "-"));
        conda::install(shell, &neovim, &[NEOVIM])?;

        node::install(shell)?;
        let _lock = lock("editors")?;
        let folder = cache_folder()?.join(NODE_PACKAGES.join("+").replace(['@', '/'], "-"));
        let node_modules = folder.join("node_modules");
        // npm writes this last.
        if !node_modules.join(".package-lock.json").is_file() {
            shell.create_dir(&folder)?;
            // The optional packages and the scripts serve only signing and publishing.
            let flags = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--omit=optional"];
            cmd!(shell, "npm install {flags...} --prefix {folder} {NODE_PACKAGES...}").run()?;
        }
        Ok(Self { neovim: neovim.join("bin/nvim"), node_modules })
    }
}
