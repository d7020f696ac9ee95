//! The formatter: the layout of [`bt_lang::print`], with every comment kept and every name as it was written.
//!
//! ```
//! let mut errors = bt_lang::Errors::default();
//! let text = bt_formats::layout::script("Fallback{Flee, // first\n Repeat(3)[Attack]}", 1, &mut errors);
//! assert_eq!(text.unwrap(), "Fallback[\n    Flee, // first\n    Repeat(3)< Attack >,\n]\n");
//! ```

mod lines;
mod page;
mod rust;
mod script;
mod tree;

pub use rust::{blocks, rust};
pub use script::script;
