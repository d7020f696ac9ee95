//! Loading with options, and checking without the program.

use std::io;
use std::path::{Path, PathBuf};

use crate::dictionary::{Dictionary, Scripted};
use crate::error::Error;
use crate::files;
use crate::manifest::{DictionaryFile, rename, unwrap};
use crate::pipeline::build;
use crate::script::Script;
use crate::shared::Origin;
use crate::types::registry::Registry;

/// Options for loading and checking scripts. [`Script::load`] and [`Script::parse`] use the defaults.
///
/// ```
/// use bt_script::Loader;
/// # bt_script::dictionary! { Guards {} }
///
/// let mods = tempfile::tempdir()?;
/// std::fs::create_dir(mods.path().join("guards"))?;
/// std::fs::write(mods.path().join("common.bt"), "tree Rest { Succeed }")?;
/// std::fs::write(mods.path().join("guards/main.bt"), "include \"../common.bt\"\nSubtree< Rest >")?;
///
/// let main = mods.path().join("guards/main.bt");
/// assert!(Loader::new().load::<(), Guards>(&main).is_err());
/// assert!(Loader::new().root(mods.path()).load::<(), Guards>(&main).is_ok());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    root: Option<PathBuf>,
    pub(crate) dictionary: Option<DictionaryFile>,
    keeps_state: bool,
}

impl Loader {
    /// A loader with no root folder and no dictionary file.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// The folder that included files must lie in. By default it is the main file's, and a script
    /// that is given as text includes nothing.
    #[must_use]
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// What [`check_file`](Self::check_file) checks against, and the names that [`load`](Self::load) gives nodes and ports.
    #[must_use]
    pub fn dictionary(self, file: DictionaryFile) -> Self {
        Self { dictionary: Some(file), ..self }
    }

    /// Whether agents keep their state over a reload. An action that is still there then runs on, with its new
    /// arguments, and what cannot run on is halted. By default an agent is halted, and keeps only its `let` keys.
    ///
    /// ```
    /// # use bt_core::prelude::*;
    /// # bt_script::dictionary! { Guards {} }
    /// let script = bt_script::Loader::new().keep_state(true).parse::<(), Guards>("guard.bt", "Once< Succeed >")?;
    /// let mut guard = script.instance();
    /// assert_eq!(guard.tick(&mut (), &mut ()), Status::Success);
    ///
    /// script.replace("guard.bt", "Selector[Check(1 > 2), Once< Succeed >]")?;
    /// assert_eq!(guard.tick(&mut (), &mut ()), Status::Failure);
    /// # Ok::<(), bt_script::Error>(())
    /// ```
    #[must_use]
    pub fn keep_state(self, keep: bool) -> Self {
        Self { keeps_state: keep, ..self }
    }

    /// Loads a file, which can later be [reloaded](Script::reload).
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn load<B: Scripted<D>, D: Dictionary>(&self, path: impl AsRef<Path>) -> Result<Script<B, D>, Error> {
        let script = self.unloaded(Some(path.as_ref().into()));
        script.reload().map(|_| script)
    }

    /// Loads text. `name` stands for its file in messages, and is relative to the root folder.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn parse<B: Scripted<D>, D: Dictionary>(&self, name: &str, text: &str) -> Result<Script<B, D>, Error> {
        let script = self.unloaded(None);
        script.replace(name, text).map(|()| script)
    }

    /// Loads text, with `read` giving each included file. It is for archives and asset systems, and `read` alone
    /// decides what may be read: the root folder plays no part.
    ///
    /// ```
    /// # use std::{collections::HashMap, io::ErrorKind, path::Path};
    /// # bt_script::dictionary! { Guards {} }
    /// let archive = HashMap::from([(Path::new("ai/rest.bt"), "Succeed".to_string())]);
    /// let read = |path: &Path| archive.get(path).cloned().ok_or(ErrorKind::NotFound.into());
    ///
    /// let script = bt_script::Loader::new().parse_with::<(), Guards>("ai/main.bt", r#"include "rest.bt""#, read)?;
    /// assert_eq!(script.to_string(), "Succeed\n");
    /// # Ok::<(), bt_script::Error>(())
    /// ```
    ///
    /// # Errors
    /// Every mistake in the files.
    pub fn parse_with<B: Scripted<D>, D: Dictionary>(
        &self,
        name: &str,
        text: &str,
        read: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<Script<B, D>, Error> {
        let script = self.unloaded(None);
        script.replace_with(name, text, read).map(|()| script)
    }

    /// Checks a file against the dictionary file. Without one, unknown nodes, keys, types and functions pass.
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn check_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let mut read = files::beside_file(self.root.as_deref(), path);
        build(&self.checking(), None, path, &files::read(path)?, &mut read).map(drop)
    }

    /// As [`check_file`](Self::check_file), for text.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn check_text(&self, name: &str, text: &str) -> Result<(), Error> {
        build(&self.checking(), None, Path::new(name), text, &mut files::beside_text(self.root.as_deref())).map(drop)
    }

    pub(crate) fn checking(&self) -> Registry {
        Registry::for_checking(self.dictionary.as_ref().map(unwrap))
    }

    fn unloaded<B: Scripted<D>, D: Dictionary>(&self, file: Option<PathBuf>) -> Script<B, D> {
        let mut registry = Registry::of::<B, D>();
        if let Some(edited) = self.dictionary.as_ref().map(unwrap) {
            rename(&mut registry.manifest, edited);
            #[cfg(feature = "formats")]
            bt_formats::aki::adopt_names(&mut registry.manifest, edited);
            registry = registry.finish();
        }
        Script::unloaded(registry, Origin { file, root: self.root.clone(), main: None, keeps_state: self.keeps_state })
    }
}
