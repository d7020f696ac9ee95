//! The docking robot: the tree of `examples/dock.rs` on embassy and a Cortex-M0, beside a hand-written `select`.

use anyhow::{Context as _, Result};
use xshell::cmd;

use super::sizes::{self, Footprint, Measurement};
use super::{BOARDS, run, symbols};
use crate::context::Context;
use crate::tools::qemu::Qemu;

/// What the tree measures with Rust 1.95. Lower it when the tree shrinks, and update `docs/async.md`.
const CEILING: Footprint = Footprint { flash: 3468, ram: 280, stack: 424 };

/// The times, in microseconds, are those that the example has on tokio.
const TRANSCRIPT: &str = "\
0 motor 40
22000 range 180
44000 range 160
66000 range 140
86000 the bus hangs
98000 range 120
120000 range 100
142000 the sensor does not answer
144000 range 80
166000 range 60
188000 range 40
210000 range 20
210000 motor 0
210000 docked at 20
210000 after a fault
210000 motor 40
232000 range 180
254000 range 160
260000 motor 0
260000 stopped at 160
";

pub fn check(context: &Context, qemu: &Qemu) -> Result<Measurement> {
    let shell = &context.shell;
    let board = &BOARDS[0];
    let target = board.target;
    cmd!(shell, "cargo build --quiet --locked --release -p dock --target={target}").run()?;
    // In the same profile, so that embassy's macros are built once.
    cmd!(shell, "cargo clippy --quiet --locked --release -p dock --target={target} -- -D warnings").run()?;

    let images = context.target.join(target).join("release");
    let measure = |image: &str| {
        let stack = run(shell, qemu, board, &images.join(image), TRANSCRIPT)?;
        sizes::measure(shell, &images.join(image), &images.join("dock-empty"), stack)
    };
    let tree = measure("dock-tree").context("dock-tree")?;
    let hand = measure("dock-hand").context("dock-hand")?;

    // Any `async fn` can panic, so the tree is held to what its twin links. Its error is `Debug`, but nothing observes it.
    symbols::check_beside(shell, &images, "dock-tree", "dock-hand")?;
    Ok(Measurement { controller: "dock", target, tree, hand, ceiling: CEILING })
}
