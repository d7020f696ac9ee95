//! The files of behavior3's editor: trees, and the setting file that lists nodes.
//!
//! ```
//! use bt_formats::behavior3;
//! use bt_lang::{Errors, print, source::Sources};
//!
//! let text = r#"{"root": {"id": 1, "name": "Invert", "children": [{"id": 2, "name": "Wait", "args": {"time": 1.5}}]}}"#;
//! let (mut sources, mut errors) = (Sources::default(), Errors::default());
//! let file = sources.add("guard.json", text);
//! let tree = behavior3::read(file, None, &mut |_| Err("no files".into()), &mut sources, &mut errors);
//! assert_eq!(print::body(&tree), "Invert< Wait(1500ms) >\n");
//!
//! let file = sources.add("copy.json", behavior3::write(&tree, "guard", None, &mut errors));
//! assert_eq!(behavior3::read(file, None, &mut |_| Err("no files".into()), &mut sources, &mut errors), tree);
//! assert!(errors.is_empty());
//! ```

mod built_ins;
mod document;
mod json;
mod read;
pub mod setting;
mod types;
mod workspace;
mod write;

pub use document::name_node;
pub use read::read;
pub use write::write;

/// Starts the editor's name for a node of ours, whose arguments hold tree text.
const OWN_PREFIX: &str = "bt::";

/// The argument that holds, as tree text, whatever a program's node is given that the editor's fields cannot hold.
const VERBATIM_ARG: &str = "bt";

/// The argument that holds the type of a turbofish, or the tree of a `Subtree`.
const TYPE_ARG: &str = "bt_type";

/// The version of what is stored under `custom.bt`.
const NOTES_VERSION: u64 = 1;
