//! A tree as text.

use core::fmt::{self, Write};

use super::Inspect;
use crate::__private::text::Visible;

pub(super) struct Source<'a, T>(pub &'a T);

impl<T: Inspect> fmt::Display for Source<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.__write_source(f)
    }
}

/// Writes `Guard { idle }`, or the running nodes, as in `Guard { Parallel[Walk, Repeat(3)[Shoot]] }`.
pub(crate) fn write_debug(tree: &dyn Inspect, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // A string in an argument may span lines, and a script is named after its file.
    let f = &mut Visible(f);
    let mut result = write!(f, "{} {{ ", tree.tree_name());
    let mut depth = None;
    tree.nodes(&mut |node| {
        if tree.is_running(node) {
            result = result.and_then(|()| {
                match depth.replace(node.depth) {
                    Some(previous) if previous < node.depth => f.write_str("[")?,
                    Some(previous) => close(previous - node.depth, f).and_then(|()| f.write_str(", "))?,
                    None => {}
                }
                write!(f, "{node}")
            });
        }
    });
    result?;
    match depth {
        Some(depth) => close(depth, f)?,
        None => f.write_str("idle")?,
    }
    f.write_str(" }")
}

fn close(levels: u32, f: &mut impl Write) -> fmt::Result {
    (0..levels).try_for_each(|_| f.write_str("]"))
}
