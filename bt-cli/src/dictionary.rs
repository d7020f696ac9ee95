//! A dictionary file: ours, AkiBTDSL's, or the setting file of behavior3's editor.

use std::path::Path;

use bt_formats::aki::TypeDictionary;
use bt_lang::manifest;
use bt_script::__private::{unwrap_manifest, wrap_manifest};
use bt_script::{DictionaryFile, Loader};

use crate::failure::Failure;
use crate::{input, names};

pub struct Dictionary {
    pub manifest: DictionaryFile,
    /// Whether it lists types and functions too. AkiBTDSL's has little but names.
    pub is_typed: bool,
}

impl Dictionary {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let name = names::name(path);
        let json = input::text(path)?;
        if bt_formats::behavior3::setting::is_setting(&json) {
            return Ok(Self { manifest: bt_script::behavior3::read_setting(&name, &json)?, is_typed: true });
        }
        match TypeDictionary::parse(&json) {
            Some(Ok(foreign)) => Ok(Self { manifest: wrap_manifest(foreign.manifest()), is_typed: false }),
            Some(Err(cause)) => Err(Failure::file(path, format!("this is not a valid dictionary: {cause}"))),
            None => Ok(Self { manifest: DictionaryFile::parse(&name, &json)?, is_typed: true }),
        }
    }

    /// A loader that checks against it, as far as it has types.
    pub fn loader(&self) -> Loader {
        if self.is_typed { Loader::new().dictionary(self.manifest.clone()) } else { Loader::new() }
    }

    pub fn data(&self) -> &manifest::Manifest {
        unwrap_manifest(&self.manifest)
    }
}
