//! The tree language that `bt!` compiles and `bt-script` loads.
//!
//! This crate is internal: its items change without notice. Depend on `bt-core` or `bt-script`,
//! whose public items name none of its types.
//!
//! Data flows one way. Text ([`source`], [`lex`]) or a macro's input becomes [`token`]s, which
//! [`parse`] turns into an [`ast`]. [`include`](mod@include) splices files in, and [`lower`] checks
//! each node against the [`catalogue`] and gives the primitives of [`ir`]. [`module`] does that for
//! all the trees of a source, and [`spec`] tells the back ends the facts about each primitive.
//! With the feature of that name, `analysis` finds a module's lints and bounds.
//!
//! ```
//! use bt_lang::{Errors, ir::Op, lower, parse};
//!
//! let mut errors = Errors::default();
//! let body = parse::text("Fallback[Flee, Repeat(3)< Attack >]", 1, &mut errors);
//! let tree = lower::tree(&body, None, &mut errors);
//! assert!(errors.is_empty());
//! assert_eq!(tree.root.name, "Selector");
//! assert!(matches!(tree.root.children[1].op, Op::Loop(_)));
//! ```

pub mod allow;
#[cfg(feature = "analysis")]
pub mod analysis;
pub mod ast;
pub mod catalogue;
pub mod cfg;
pub mod clauses;
pub mod constants;
mod error;
pub mod expr;
pub mod include;
pub mod ir;
pub mod lex;
pub mod limits;
pub mod literal;
pub mod lower;
#[cfg(feature = "analysis")]
pub mod manifest;
pub mod module;
pub mod parse;
mod ports_and_board;
pub mod print;
pub mod source;
pub mod spacing;
pub mod spec;
mod steady;
mod text;
pub mod token;

pub use error::{Error, Errors, closest, did_you_mean, quoted_list};
