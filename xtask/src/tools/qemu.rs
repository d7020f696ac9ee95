//! `qemu-system-arm`. Debian's packages are only unpacked, as installing them can remove a newer `qemu-utils`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use super::{cache_folder, find_program, lock};
use crate::files;

const PROGRAM: &str = "qemu-system-arm";

pub struct Qemu {
    program: PathBuf,
    /// The unpacked libraries, which the system's loader does not know of.
    library_folders: Vec<PathBuf>,
}

impl Qemu {
    pub fn install(shell: &Shell) -> Result<Self> {
        if let Some(program) = find_program(shell, PROGRAM) {
            return Ok(Self { program, library_folders: Vec::new() });
        }
        let _lock = lock("qemu")?;
        let folder = cache_folder()?.join("qemu");
        let complete_mark = folder.join(".complete");
        if !complete_mark.is_file() {
            unpack_packages(shell, &folder)?;
            shell.write_file(complete_mark, "")?;
        }
        let library_folders = files::matching(&folder, "**/lib/*-linux-gnu")?;
        Ok(Self { program: folder.join("usr/bin").join(PROGRAM), library_folders })
    }

    /// Runs an image for a minute at most. Through semihosting, the output and the exit code are the firmware's.
    pub fn command<'a>(&self, shell: &'a Shell, board: &str, image: &Path) -> Result<Cmd<'a>> {
        let program = &self.program;
        let command = cmd!(shell, "timeout 60 {program} -machine {board} -kernel {image}")
            .args(["-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none"])
            .args(["-semihosting-config", "enable=on,target=native"]);
        if self.library_folders.is_empty() {
            return Ok(command);
        }
        Ok(command.env("LD_LIBRARY_PATH", env::join_paths(&self.library_folders)?))
    }
}

fn unpack_packages(shell: &Shell, folder: &Path) -> Result<()> {
    ensure!(find_program(shell, "apt-get").is_some(), "install {PROGRAM}");
    shell.remove_path(folder)?;
    shell.create_dir(folder.join("lists/partial"))?;
    let downloads = shell.create_dir(folder.join("debs"))?;
    let _directory = shell.push_dir(&downloads);

    // With lists of its own, apt needs no root.
    let user = cmd!(shell, "id -un").read()?;
    let parsed_lists = format!("Dir::Cache::pkgcache={}/lists.bin", folder.display());
    let apt_get = || {
        cmd!(shell, "apt-get -qq -o Dir::State::Lists={folder}/lists -o APT::Sandbox::User={user}").args([
            "-o",
            &parsed_lists,
            "-o",
            "Dir::Cache::srcpkgcache=",
        ])
    };
    apt_get().arg("update").run()?;
    let plan = apt_get().args(["install", "--simulate", "--no-install-recommends", PROGRAM]).read()?;
    let packages = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    apt_get().arg("download").args(packages).run()?;
    for package in files::matching(&downloads, "*.deb")? {
        cmd!(shell, "dpkg -x {package} {folder}").quiet().run()?;
    }
    Ok(())
}
