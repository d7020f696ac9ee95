//! The keyed format: the version, the tree's fingerprint, a checksum, and one text that holds the tree's outline and
//! each value with its node.
//!
//! An edit may put nodes in any order, so a reader must jump about. serde reads only forwards, and postcard cannot even
//! skip a value whose type has gone. But every format can lend a string, with no allocator of ours.

pub(crate) mod decode;
mod edits;
mod encode;
mod load;
mod records;
mod report;
#[cfg(feature = "alloc")]
mod saved_tree;
mod source;
mod tokens;
mod write;

pub(super) use edits::{Edits, NoEdits};
pub(super) use load::read;
#[cfg(feature = "alloc")]
pub use saved_tree::SavedTree;
pub(super) use source::Answers;
pub(super) use write::Saving;

use super::survey::Survey;
use crate::__private::edits::fingerprint::Hash;

pub(super) const VERSION: u32 = 3;

/// 53 bits, which any JSON reader keeps whole.
fn fingerprint(survey: &Survey) -> u64 {
    survey.tree.bits(53)
}

fn checksum(text: Hash, fingerprint: u64) -> u32 {
    text.bytes(&fingerprint.to_le_bytes()).bits(32) as u32
}
