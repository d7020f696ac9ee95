//! AkiBTDSL, the script language of the AkiBT behaviour trees.
//!
//! ```
//! use bt_formats::aki;
//! use bt_lang::{Errors, print};
//!
//! let mut errors = Errors::default();
//! let tree = aki::read("Float pause 2 Invertor(child: TimeWait(waitTime=>pause))", 1, None, &mut errors);
//! assert_eq!(print::body(&tree), "let pause: f32 = 2.0;\n\nInvert< aki::TimeWait(pause) >\n");
//!
//! let text = aki::write(&tree, None, &mut errors);
//! assert_eq!(aki::read(&text, 1, None, &mut errors), tree);
//! assert!(errors.is_empty());
//! ```

mod check;
mod leaves;
mod notes;
mod read;
mod schema;
mod signs;
mod syntax;
mod type_dictionary;
mod write;

pub use check::check_names;
pub use leaves::leaves;
pub use read::read;
pub(crate) use signs::is_aki;
pub use type_dictionary::{TypeDictionary, adopt_names};
pub use write::write;
