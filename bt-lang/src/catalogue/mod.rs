//! Every built-in node: its spelling, parameters, rule and primitive.
//!
//! Both back ends, the dictionary and the node reference read these rows.
//!
//! Stored trees must keep their meaning, so a row only grows: by an optional parameter after its others, or by a
//! word after a choice's others. Its main spelling is part of every snapshot's fingerprint.

mod behavior3;
mod composites;
mod decorators;
mod foreign;
mod leaves;
mod loops;
#[cfg(feature = "analysis")]
mod page;
mod reference;
mod row;

use std::sync::LazyLock;

#[cfg(feature = "analysis")]
pub use page::reference;
pub use reference::{EXAMPLE_SETUP, entry};
pub use row::{Bound, Children, Param, ParamKind, Row};

/// The module of every node that is added after the first release. Any other new name could capture a user's node.
pub(crate) const LATER: &str = "builtin";

/// Every row, in the order of the reference.
pub fn rows() -> impl Iterator<Item = &'static Row> + Clone {
    let families = [composites::ROWS, loops::ROWS, decorators::ROWS, leaves::ROWS, foreign::ROWS, behavior3::ROWS];
    families.into_iter().flatten()
}

/// The row with this name or other name, such as `Fallback` or `aki::Sequence`.
pub fn find(name: &str) -> Option<&'static Row> {
    /// The spellings of each length. Every node of a tree is looked up, and few names share a length.
    static BY_LENGTH: LazyLock<Vec<Vec<(&str, &Row)>>> = LazyLock::new(|| {
        let mut by_length = vec![Vec::new(); names().map(str::len).max().unwrap_or(0) + 1];
        for row in rows() {
            for &name in row.other_names.iter().chain([&row.name]) {
                by_length[name.len()].push((name, row));
            }
        }
        by_length
    });
    let initial = name.as_bytes().first();
    let is_it = |known: &str| known.as_bytes().first() == initial && known == name;
    BY_LENGTH.get(name.len())?.iter().find(|(known, _)| is_it(known)).map(|&(_, row)| row)
}

/// Every name that [`find`] knows.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    rows().flat_map(|row| row.other_names.iter().copied().chain([row.name]))
}

/// The built-in node that someone who writes `name`, which is not one, may know from elsewhere.
pub fn guess(name: &str) -> Option<&'static str> {
    Some(match name {
        "If" => "IfElse",
        "Not" => "Invert",
        "Loop" => "Forever",
        "Set" | "Assign" => "Let",
        "IsNone" => "IsNull",
        "IsSome" => "NotNull",
        "Contains" => "Includes",
        _ => return None,
    })
}
