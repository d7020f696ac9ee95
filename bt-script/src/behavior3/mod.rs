//! What behavior3's trees need beyond a program's own nodes, and the setting file of its editor.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_script::behavior3::Values;
//! use bt_script::{Script, dictionary};
//!
//! dictionary! { Game { includes: [Values] } }
//!
//! let file = r#"{"root": {"id": 1, "name": "Sequence", "children": [
//!     {"id": 2, "name": "Let", "args": {"value": {"ammo": [4, 0]}}, "output": ["gun"]},
//!     {"id": 3, "name": "Check", "args": {"value": "gun.ammo[0] > 3"}}
//! ]}}"#;
//! let mut agent = Script::<(), Game>::parse("gun.json", file)?.instance();
//! assert_eq!(agent.tick(&mut (), &mut ()), Status::Success);
//! # Ok::<(), bt_script::Error>(())
//! ```

mod functions;
#[cfg(feature = "serde")]
mod stored;
mod value;

use bt_formats::behavior3::setting;
use bt_lang::source::{self, Sources};

pub use functions::Values;
pub use value::Value;

use crate::error::{Error, report};
use crate::manifest::{DictionaryFile, unwrap, wrap};

/// The text of `node-config.b3-setting`, with which the editor offers the dictionary's nodes and the built-in ones.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_script::{Loader, DictionaryFile, behavior3};
///
/// /// Walks on.
/// #[action]
/// fn walk(speed: f32) {}
///
/// bt_script::dictionary! { Guards { nodes: [walk] } }
///
/// let setting = behavior3::write_setting(&DictionaryFile::of::<(), Guards>());
/// assert!(setting.contains(r#""desc": "Walks on.""#));
///
/// let loader = Loader::new().dictionary(behavior3::read_setting("node-config.b3-setting", &setting)?);
/// assert!(loader.check_text("a.json", r#"{"root": {"name": "walk", "args": {"speed": 2}}}"#).is_ok());
/// assert!(loader.check_text("a.json", r#"{"root": {"name": "walk", "args": {"sped": 2}}}"#).is_err());
/// # Ok::<(), bt_script::Error>(())
/// ```
pub fn write_setting(dictionary: &DictionaryFile) -> String {
    setting::write(unwrap(dictionary))
}

/// A setting file as a dictionary that checks the editor's trees. `name` is for messages. See [`write_setting`].
///
/// # Errors
/// If it is not a list of node definitions.
pub fn read_setting(name: &str, text: &str) -> Result<DictionaryFile, Error> {
    let text = source::normalize(text);
    let mut sources = Sources::default();
    let nodes =
        setting::read(&text, sources.add(name, text.as_str())).map_err(|error| report(vec![error], &sources))?;
    let abilities = ["Clock", "RandomBits", "Logger"].map(String::from).into();
    let values = unwrap(&DictionaryFile::of::<(), Values>()).clone();
    Ok(wrap(bt_lang::manifest::Manifest { nodes, keys: None, abilities, ..values }))
}
