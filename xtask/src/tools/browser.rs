//! Chromium, a font for Chinese, and Playwright to drive them.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use xshell::{Shell, cmd};

use super::{find_program, lock, node};
use crate::command::CommandExt;

const PLAYWRIGHT: &str = "playwright-core@1.64.1";

/// Puts Playwright in the `node_modules` of `folder`, and gives the browser's path.
pub fn install(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    let _lock = lock("browser")?;
    let chromium = shell.var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned());
    let mut missing = Vec::new();
    if find_program(shell, &chromium).is_none() {
        missing.push("chromium");
    }
    if cmd!(shell, "fc-list :lang=zh").ignore_stderr().read().unwrap_or_default().is_empty() {
        missing.extend(["fontconfig", "fonts-dejavu-core", "fonts-wqy-microhei"]);
    }
    if !missing.is_empty() {
        install_system_packages(shell, &missing)?;
    }
    node::install(shell)?;
    // It is named for the version, and written last.
    let mark = folder.join("node_modules").join(format!(".{PLAYWRIGHT}"));
    if !mark.is_file() {
        shell.create_dir(folder)?;
        cmd!(shell, "npm install --silent --no-save --no-audit --no-fund --prefix {folder} {PLAYWRIGHT}").run()?;
        shell.write_file(mark, "")?;
    }
    find_program(shell, &chromium).with_context(|| format!("there is no program {chromium}"))
}

fn install_system_packages(shell: &Shell, packages: &[&str]) -> Result<()> {
    println!("Installing {}", packages.join(" "));
    let is_root = cmd!(shell, "id -u").read()? == "0";
    let apt_get = || {
        let launcher = if is_root { shell.cmd("env") } else { cmd!(shell, "sudo env") };
        launcher.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"])
    };
    apt_get().arg("update").run_silently()?;
    apt_get().args(["install", "--yes", "--no-install-recommends"]).args(packages).run_silently()
}
