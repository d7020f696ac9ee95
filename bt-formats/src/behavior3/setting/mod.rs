//! `node-config.b3-setting`, which tells the editor what nodes there are.

mod read;
mod write;

pub use read::{is_setting, read};
pub use write::write;
