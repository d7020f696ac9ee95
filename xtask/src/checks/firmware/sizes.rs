//! The bytes that the tree and its hand-written twin take above an empty firmware.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use xshell::{Shell, cmd};

use super::Board;

#[derive(Clone, Copy)]
pub struct Footprint {
    pub flash: u32,
    pub ram: u32,
}

pub struct Measurement {
    board: &'static Board,
    tree: Footprint,
    hand: Footprint,
}

pub fn measure(shell: &Shell, board: &'static Board, images: &Path) -> Result<Measurement> {
    let empty = footprint(shell, &images.join("empty"))?;
    let above_empty = |image: &str| -> Result<Footprint> {
        let whole = footprint(shell, &images.join(image))?;
        ensure!(whole.flash > empty.flash && whole.ram > empty.ram, "{image} is no larger than the empty firmware");
        Ok(Footprint { flash: whole.flash - empty.flash, ram: whole.ram - empty.ram })
    };
    Ok(Measurement { board, tree: above_empty("tree")?, hand: above_empty("hand")? })
}

fn footprint(shell: &Shell, image: &Path) -> Result<Footprint> {
    let table = cmd!(shell, "size {image}").read()?;
    let row = table.lines().nth(1).context("`size` gave no row")?;
    let columns: Vec<u32> = row.split_whitespace().map_while(|column| column.parse().ok()).collect();
    let [text, data, bss, ..] = columns[..] else { bail!("`size` gave the row {row:?}") };
    // Initial values take both flash and RAM.
    Ok(Footprint { flash: text + data, ram: data + bss })
}

/// Prints all figures on one line, and fails if the tree has grown.
pub fn report(measurements: &[Measurement]) -> Result<()> {
    let mut summaries = Vec::new();
    let mut growths = Vec::new();
    for Measurement { board, tree, hand } in measurements {
        let mut summary = board.target.split('-').next().unwrap_or_default().to_owned();
        let flash = ("flash", tree.flash, hand.flash, board.ceiling.flash);
        let ram = ("RAM", tree.ram, hand.ram, board.ceiling.ram);
        for (memory, tree_bytes, hand_bytes, ceiling) in [flash, ram] {
            let ratio = f64::from(tree_bytes) / f64::from(hand_bytes);
            summary += &format!(" {memory} {tree_bytes}/{hand_bytes} B = {ratio:.2}x");
            if tree_bytes > ceiling {
                growths.push(format!("{memory} on {} from {ceiling} to {tree_bytes} B", board.target));
            }
        }
        summaries.push(summary);
    }
    println!("Tree/hand-written: {}", summaries.join("; "));
    ensure!(growths.is_empty(), "the tree has grown: {}", growths.join(", "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Footprint, Measurement, report};
    use crate::checks::firmware::BOARDS;

    #[test]
    fn one_more_byte_of_either_memory_fails() {
        for board in &BOARDS {
            let Footprint { flash, ram } = board.ceiling;
            let passes = |tree| report(&[Measurement { board, tree, hand: board.ceiling }]).is_ok();
            assert!(passes(Footprint { flash, ram }));
            assert!(!passes(Footprint { flash: flash + 1, ram }));
            assert!(!passes(Footprint { flash, ram: ram + 1 }));
        }
    }
}
