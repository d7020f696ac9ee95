//! From files to a checked program.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bt_lang::ast::Body;
use bt_lang::include::{Includer, Reader, tidy};
use bt_lang::source::{self, Sources};
use bt_lang::{Errors, manifest, parse, print};

use crate::dictionary::{Dictionary, Scripted};
use crate::error::{Error, report};
use crate::link::link;
use crate::manifest::{Manifest, rename, unwrap};
use crate::program::Program;
use crate::script::Script;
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
    manifest: Option<Manifest>,
}

impl Loader {
    /// A loader with no root folder and no manifest.
    pub fn new() -> Self {
        Self::default()
    }

    /// The folder that included files must lie in. By default it is the main file's, and a script
    /// that is given as text includes nothing.
    #[must_use]
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// What [`check`](Self::check) checks against, and the names that [`load`](Self::load) gives nodes and ports.
    #[must_use]
    pub fn manifest(self, manifest: Manifest) -> Self {
        Self { manifest: Some(manifest), ..self }
    }

    /// Loads a file, which can later be [reloaded](Script::reload).
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn load<B: Scripted<D>, D: Dictionary>(&self, path: impl AsRef<Path>) -> Result<Script<B, D>, Error> {
        let script = Script::unloaded(self.clone(), Some(path.as_ref().into()));
        script.reload().map(|_| script)
    }

    /// Loads text. `name` stands for its file in messages, and is relative to the root folder.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn parse<B: Scripted<D>, D: Dictionary>(&self, name: &str, text: &str) -> Result<Script<B, D>, Error> {
        let script = Script::unloaded(self.clone(), None);
        script.replace(name, text).map(|()| script)
    }

    /// Checks a file against the manifest. Without one, unknown nodes, keys, types and functions pass.
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = source::read(path).map_err(|cause| Error::at(&path.to_string_lossy(), (0, 0), cause))?;
        build(&self.checking(), path, &text, &mut self.file_reader(path)).map(drop)
    }

    /// As [`check`](Self::check), for text.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn check_text(&self, name: &str, text: &str) -> Result<(), Error> {
        build(&self.checking(), Path::new(name), text, &mut self.text_reader()).map(drop)
    }

    fn checking(&self) -> Registry {
        Registry::for_checking(self.manifest.as_ref().map(unwrap))
    }

    pub(crate) fn registry<B: Scripted<D>, D: Dictionary>(&self) -> Registry {
        let mut registry = Registry::of::<B, D>();
        self.manifest.iter().for_each(|edited| rename(&mut registry.manifest, unwrap(edited)));
        #[cfg(feature = "formats")]
        self.manifest.iter().for_each(|edited| bt_formats::aki::adopt_names(&mut registry.manifest, unwrap(edited)));
        registry
    }

    /// Reads what the file `main` includes.
    pub(crate) fn file_reader(&self, main: &Path) -> impl FnMut(&Path) -> Result<String, String> {
        let root = self.root.clone().unwrap_or_else(|| Path::new(".").join(main).with_file_name(""));
        move |path| read_inside(&root, path)
    }

    /// Reads what a text includes.
    pub(crate) fn text_reader(&self) -> impl FnMut(&Path) -> Result<String, String> {
        |path| match &self.root {
            Some(root) => read_inside(root, &root.join(path)),
            None => Err("this script was given as text, with no root folder".into()),
        }
    }
}

/// Reads a plain file that lies in `root`, even once links are followed.
pub fn read_inside(root: &Path, path: &Path) -> Result<String, String> {
    let outside = || "it lies outside the script's root folder".to_owned();
    let absolute = |path: &Path| std::path::absolute(path).map(|path| tidy(&path)).map_err(|error| error.to_string());
    let real = |path: &Path| path.canonicalize().map_err(|error| error.to_string());
    // The first test needs no file, so a script cannot learn what exists elsewhere.
    if !absolute(path)?.starts_with(absolute(root)?) && !absolute(path)?.starts_with(real(root)?) {
        return Err(outside());
    }
    match real(path)? {
        file if !file.starts_with(real(root)?) => Err(outside()),
        file if !file.is_file() => Err("it is not a plain file".into()),
        file => source::read(&file),
    }
}

/// Reads `text` in whichever format it has, with the files that it includes.
pub fn read_body(
    path: &Path,
    text: &str,
    manifest: Option<&manifest::Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Body {
    let text = source::normalize(text);
    let file = sources.add(path.to_string_lossy(), text.as_str());
    #[cfg(feature = "formats")]
    match bt_formats::detect(&text) {
        bt_formats::Format::Aki => return bt_formats::aki::read(&text, file, manifest, errors),
        bt_formats::Format::Behavior3 => return bt_formats::behavior3::read(file, manifest, read, sources, errors),
        bt_formats::Format::Bt => {}
    }
    let _ = manifest;
    let mut body = parse::text(&text, file, errors);
    Includer::new(sources, read).expand(&mut body, path, errors);
    body
}

/// `None` for a file of trees with ports, which can be checked but not run.
pub(crate) fn build(registry: &Registry, path: &Path, text: &str, read: Reader<'_>) -> Result<Option<Program>, Error> {
    let (mut sources, mut errors) = (Sources::default(), Errors::default());
    let known = Some(&registry.manifest).filter(|_| registry.knowledge != crate::types::registry::Knowledge::Nothing);
    let body = read_body(path, text, known, read, &mut sources, &mut errors);
    let main = body.trees().find(|tree| tree.ports.is_empty()).filter(|_| body.root.is_none());
    let name = main.map_or_else(
        || path.file_stem().unwrap_or_default().to_string_lossy().into(),
        |tree| tree.name.as_str().into(),
    );
    let text = if errors.is_empty() { print::body(&body) } else { String::new() };
    let linked = link(body, registry, &sources, &mut errors);
    if !errors.is_empty() {
        let errors = errors.into_sorted().into_iter();
        #[cfg(feature = "formats")]
        let errors = errors.map(|error| bt_formats::behavior3::name_node(error, &sources));
        return Err(report(errors.collect(), &sources));
    }
    Ok(linked.map(|(root, layout)| {
        let shortcuts = crate::run::shortcut::Shortcuts::find(&root, layout.outline.len());
        Program { name, text, sources, root, layout, shortcuts, superseded: AtomicBool::new(false) }
    }))
}
