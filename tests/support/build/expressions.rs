//! The compiled side of the random expressions.

#[path = "../../expressions/grower.rs"]
mod grower;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::Done;

const TREES: usize = 8;

/// A tree costs rustc far more than an expression does, so each holds many, of which the key `which` picks one.
const NODES_IN_A_TREE: usize = 50;

pub fn write(seed: u64, out: &Path) -> Done {
    let mut nodes = grower::nodes(seed).enumerate();
    let mut code = String::new();
    let mut arms = String::new();
    for tree in 0..TREES {
        let branches = nodes.by_ref().take(NODES_IN_A_TREE);
        let branches = branches.map(|(which, node)| format!("Sequence[Check(which == {which}), {node}],\n"));
        // As with the cases, clippy has nothing to find in generated code.
        writeln!(
            code,
            "#[cfg(not(clippy))] bt! {{ tree Nodes{tree} for Keys in World<'_> {{ Selector[{}] }} }}",
            String::from_iter(branches)
        )?;
        writeln!(arms, "#[cfg(not(clippy))] {tree} => Nodes{tree}::new().tick(keys, __cx),")?;
    }
    writeln!(code, "pub const SEED: u64 = {seed};\npub const COUNT: usize = {};", TREES * NODES_IN_A_TREE)?;
    writeln!(
        code,
        "#[allow(clippy::match_single_binding)] pub fn tick(keys: &mut Keys, __cx: &mut World<'_>) -> Status {{"
    )?;
    writeln!(code, "match keys.which / {NODES_IN_A_TREE} {{ {arms} _ => unreachable!() }} }}")?;
    Ok(fs::write(out.join("expressions.rs"), code)?)
}
