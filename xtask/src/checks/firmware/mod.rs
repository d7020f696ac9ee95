//! Runs two controllers, each as a tree and by hand, on two Cortex-M boards under QEMU, and compares their transcripts
//! with the host's. Does the same for a robot on embassy. Runs the case files through the compact form of generated code.
//! Checks what the images link, and ends with their sizes.

mod dock;
mod sizes;
mod symbols;

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use xshell::{Shell, cmd};

use self::sizes::{Footprint, Measurement};
use super::benches;
use crate::compare;
use crate::context::Context;
use crate::tools::qemu::Qemu;
use crate::tools::targets;

pub struct Board {
    pub target: &'static str,
    qemu_machine: &'static str,
}

pub const BOARDS: [Board; 2] = [
    Board { target: "thumbv6m-none-eabi", qemu_machine: "microbit" },
    Board { target: "thumbv7em-none-eabihf", qemu_machine: "mps2-an386" },
];

struct Controller {
    name: &'static str,
    tree_image: &'static str,
    hand_image: &'static str,
    /// What the tree measures on each board with Rust 1.95. Lower it when the tree shrinks, and update `docs/firmware.md`.
    ceilings: [Footprint; BOARDS.len()],
}

const CONTROLLERS: [Controller; 2] = [
    Controller {
        name: "pump",
        tree_image: "tree",
        hand_image: "hand",
        ceilings: [Footprint { flash: 956, ram: 36, stack: 280 }, Footprint { flash: 1092, ram: 36, stack: 236 }],
    },
    Controller {
        name: "doser",
        tree_image: "doser-tree",
        hand_image: "doser-hand",
        ceilings: [Footprint { flash: 2052, ram: 44, stack: 256 }, Footprint { flash: 2072, ram: 44, stack: 196 }],
    },
];

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    shell.change_dir("firmware");
    cmd!(shell, "cargo clippy --quiet --locked --workspace --exclude dock --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo test --quiet --locked --workspace --exclude dock").arg("--test=*").run()?;

    targets::provide(shell, "core", &BOARDS.map(|board| board.target))?;
    let target_flags = BOARDS.map(|board| format!("--target={}", board.target));
    cmd!(shell, "cargo build --quiet --locked --release {target_flags...}").run()?;

    let qemu = Qemu::install(shell)?;
    let mut measurements = Vec::new();
    for Controller { name, tree_image, hand_image, ceilings } in CONTROLLERS {
        let host_transcript = cmd!(shell, "cargo run --quiet --locked --bin {tree_image}").read()? + "\n";
        for output in ["valve", "motor", "alarm", "heartbeat"] {
            let is_used = host_transcript.contains(&format!("{output} on"));
            ensure!(is_used, "the story never turns the {output} of the {name} on");
        }
        for (board, ceiling) in BOARDS.iter().zip(ceilings) {
            let target = board.target;
            let images = context.target.join(target).join("release");
            let measure = |image: &str| {
                let stack = run(shell, &qemu, board, &images.join(image), &host_transcript)?;
                sizes::measure(shell, &images.join(image), &images.join("empty"), stack)
            };
            let tree = measure(tree_image).with_context(|| format!("{tree_image} on {target}"))?;
            let hand = measure(hand_image).with_context(|| format!("{hand_image} on {target}"))?;
            symbols::check(shell, &images, tree_image).with_context(|| format!("{tree_image} on {target}"))?;
            measurements.push(Measurement { controller: name, target, tree, hand, ceiling });
        }
    }
    measurements.push(dock::check(context, &qemu)?);
    let growth = sizes::report(&measurements);
    if !benches::is_recorded_rust(shell)? {
        return context.skips.record("the firmware's ceilings: they are those of Rust 1.95");
    }
    growth
}

/// Runs an image, compares what it prints, and gives the bytes of stack that it says it has used.
fn run(shell: &Shell, qemu: &Qemu, board: &Board, image: &Path, transcript: &str) -> Result<u32> {
    let run = qemu.command(shell, board.qemu_machine, image)?.ignore_status().output()?;
    // QEMU's own warnings are there too, and matter only if the run fails.
    let errors = String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "it did not finish: {errors}");
    compare::same_text(transcript, &String::from_utf8(run.stdout)?, "it does not act as the tree does on the host")?;
    let stack = errors.lines().find_map(|line| line.strip_prefix("stack ")?.parse().ok());
    stack.with_context(|| format!("it did not report its stack: {errors}"))
}
