//! Runs the pump on two Cortex-M boards under QEMU, and compares its transcripts with the host's. Runs the case files
//! through the compact form of generated code. Checks what the images link, and ends with their sizes.

mod sizes;
mod symbols;

use anyhow::{Context as _, Result, ensure};
use xshell::cmd;

use self::sizes::Footprint;
use crate::compare;
use crate::context::Context;
use crate::tools::qemu::Qemu;
use crate::tools::targets;

pub struct Board {
    pub target: &'static str,
    qemu_machine: &'static str,
    /// What the tree measures with Rust 1.95. Lower it when the tree shrinks, and update `docs/firmware.md`.
    ceiling: Footprint,
}

pub const BOARDS: [Board; 2] = [
    Board { target: "thumbv6m-none-eabi", qemu_machine: "microbit", ceiling: Footprint { flash: 1428, ram: 68 } },
    Board { target: "thumbv7em-none-eabihf", qemu_machine: "mps2-an386", ceiling: Footprint { flash: 1416, ram: 68 } },
];

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    shell.change_dir("firmware");
    cmd!(shell, "cargo clippy --quiet --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo test --quiet --locked --workspace --test traces --test cases").run()?;
    let host_transcript = cmd!(shell, "cargo run --quiet --locked --bin tree").read()?;
    for output in ["valve", "motor", "alarm", "heartbeat"] {
        ensure!(host_transcript.contains(&format!("{output} on")), "the story never turns the {output} on");
    }

    targets::provide(shell, "core", &BOARDS.map(|board| board.target))?;
    let target_flags = BOARDS.map(|board| format!("--target={}", board.target));
    cmd!(shell, "cargo build --quiet --locked --release {target_flags...}").run()?;

    let qemu = Qemu::install(shell)?;
    let mut measurements = Vec::new();
    for board in &BOARDS {
        let target = board.target;
        let images = context.target.join(target).join("release");
        for image in ["tree", "hand"] {
            // QEMU's own warnings matter only if the run fails.
            let run = qemu.command(shell, board.qemu_machine, &images.join(image))?.ignore_status().output()?;
            ensure!(
                run.status.success(),
                "{image} did not finish on {target}: {}",
                String::from_utf8_lossy(&run.stderr)
            );
            let complaint = format!("{image} on {target} does not act as the tree does on the host");
            compare::same_text(&format!("{host_transcript}\n"), &String::from_utf8(run.stdout)?, &complaint)?;
        }
        symbols::check(shell, &images).with_context(|| format!("on {target}"))?;
        measurements.push(sizes::measure(shell, board, &images)?);
    }
    sizes::report(&measurements)
}
