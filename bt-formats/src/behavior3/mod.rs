//! The files of behavior3's editor: trees, and the setting file that lists nodes.
//!
//! ```
//! use bt_formats::behavior3;
//! use bt_lang::{Errors, print, source::Sources};
//!
//! let text = r#"{"root": {"id": 1, "name": "Invert", "children": [{"id": 2, "name": "Wait", "args": {"time": 1.5}}]}}"#;
//! let mut sources = Sources::default();
//! let mut errors = Errors::default();
//! let file = sources.add("guard.json", text);
//! let tree = behavior3::read(file, None, &mut |_| Err("no files".into()), &mut sources, &mut errors);
//! assert_eq!(print::body(&tree), "Invert< Wait(1.5s) >\n");
//!
//! let file = sources.add("copy.json", behavior3::write(&tree, "guard", None, &mut errors));
//! assert_eq!(behavior3::read(file, None, &mut |_| Err("no files".into()), &mut sources, &mut errors), tree);
//! assert!(errors.is_empty());
//! ```

mod built_ins;
mod decimals;
mod declared;
mod document;
mod folder;
mod head;
mod json;
mod label;
mod own;
mod read;
mod saving;
pub mod setting;
mod spellings;
mod types;
mod workspace;
mod write;

pub use decimals::without_decimals;
pub use document::main_file;
pub use head::claim_names;
pub(crate) use json::after_comments;
pub use label::name_node;
pub use read::{Remark, read, read_with_remarks};
pub use write::{write, write_folder};
