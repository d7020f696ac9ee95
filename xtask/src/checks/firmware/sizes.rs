//! The bytes that a tree and its hand-written twin take.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use xshell::{Shell, cmd};

#[derive(Clone, Copy)]
pub struct Footprint {
    /// This and `ram` are above an empty firmware's.
    pub flash: u32,
    pub ram: u32,
    /// The whole image's, at its deepest.
    pub stack: u32,
}

pub struct Measurement {
    pub controller: &'static str,
    pub target: &'static str,
    pub tree: Footprint,
    pub hand: Footprint,
    pub ceiling: Footprint,
}

pub fn measure(shell: &Shell, image: &Path, empty_image: &Path, stack: u32) -> Result<Footprint> {
    let (empty_flash, empty_ram) = flash_and_ram(shell, empty_image)?;
    let (flash, ram) = flash_and_ram(shell, image)?;
    ensure!(flash > empty_flash && ram > empty_ram, "it is no larger than the empty firmware");
    Ok(Footprint { flash: flash - empty_flash, ram: ram - empty_ram, stack })
}

fn flash_and_ram(shell: &Shell, image: &Path) -> Result<(u32, u32)> {
    let table = cmd!(shell, "size {image}").read()?;
    let row = table.lines().nth(1).context("`size` gave no row")?;
    let columns: Vec<u32> = row.split_whitespace().map_while(|column| column.parse().ok()).collect();
    let [text, data, bss, ..] = columns[..] else { bail!("`size` gave the row {row:?}") };
    // Initial values take both flash and RAM.
    Ok((text + data, data + bss))
}

/// Prints all figures on one line, and fails if a tree has grown.
pub fn report(measurements: &[Measurement]) -> Result<()> {
    let mut summaries = Vec::new();
    let mut growths = Vec::new();
    for Measurement { controller, target, tree, hand, ceiling } in measurements {
        let mut summary = target.split('-').next().unwrap_or_default().to_owned();
        let flash = ("flash", tree.flash, hand.flash, ceiling.flash);
        let ram = ("RAM", tree.ram, hand.ram, ceiling.ram);
        let stack = ("stack", tree.stack, hand.stack, ceiling.stack);
        for (memory, tree_bytes, hand_bytes, ceiling) in [flash, ram, stack] {
            let ratio = f64::from(tree_bytes) / f64::from(hand_bytes);
            summary += &format!(" {memory} {tree_bytes}/{hand_bytes} B = {ratio:.2}x");
            if tree_bytes > ceiling {
                growths.push(format!("the {controller}'s {memory} on {target} from {ceiling} to {tree_bytes} B"));
            }
        }
        summaries.push(format!("{summary} ({controller})"));
    }
    println!("Tree/hand-written: {}", summaries.join("; "));
    ensure!(growths.is_empty(), "a tree has grown: {}", growths.join(", "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Footprint, Measurement, report};

    #[test]
    fn one_more_byte_of_any_memory_fails() {
        let ceiling = Footprint { flash: 900, ram: 30, stack: 200 };
        let passes =
            |tree| report(&[Measurement { controller: "pump", target: "m0", tree, hand: ceiling, ceiling }]).is_ok();
        assert!(passes(ceiling));
        assert!(!passes(Footprint { flash: 901, ..ceiling }));
        assert!(!passes(Footprint { ram: 31, ..ceiling }));
        assert!(!passes(Footprint { stack: 201, ..ceiling }));
    }
}
