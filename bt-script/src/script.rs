//! A loaded script, and replacing it.

use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use bt_lang::source;

use crate::dictionary::{Dictionary, Scripted};
use crate::error::Error;
use crate::files;
use crate::instance::Instance;
use crate::shared::{Origin, Shared};
use crate::types::registry::Registry;

/// A tree that has been checked against the blackboard `B` and the dictionary `D`.
///
/// Clones are handles to the same script, and each agent has an [`Instance`] of it. When the script
/// is replaced, each instance changes over at its next tick: it halts what ran, and keeps the `let`
/// keys whose name and type stand, unless it is reset first or [keeps its state](crate::Loader::keep_state). One that
/// differs only in spacing and plain comments disturbs no agent. A replacement with a mistake changes nothing.
///
/// ```
/// # use bt_core::prelude::*;
/// # bt_script::dictionary! { Guards {} }
/// let script = bt_script::Script::<(), Guards>::parse("guard.bt", "let ticks: u8 = 0; Let(ticks + 1, => ticks)")?;
/// let mut agent = script.instance();
/// agent.tick(&mut (), &mut ());
///
/// assert!(script.replace("guard.bt", "Chek(ticks == 1)").is_err());
/// script.replace("guard.bt", "let ticks: u8 = 0; Check(ticks == 1)")?;
/// assert_eq!(agent.tick(&mut (), &mut ()), Status::Success);
/// # Ok::<(), bt_script::Error>(())
/// ```
pub struct Script<B, D> {
    pub(crate) shared: Arc<Shared>,
    types: PhantomData<fn(B, D)>,
}

// On the functions, a missing bound gets the message that names the type to list. On the `impl` it would not.
impl<B, D> Script<B, D> {
    /// Loads a file. It may include files in its own folder and below.
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error>
    where
        B: Scripted<D>,
        D: Dictionary,
    {
        let origin = Origin { file: Some(path.as_ref().into()), ..Origin::default() };
        let script = Self::unloaded(Registry::of::<B, D>(), origin);
        script.reload().map(|_| script)
    }

    /// Loads text. `name` stands for its file in messages.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error>
    where
        B: Scripted<D>,
        D: Dictionary,
    {
        let script = Self::unloaded(Registry::of::<B, D>(), Origin::default());
        script.replace(name, text).map(|()| script)
    }

    /// A script that fails until its first text is installed.
    pub(crate) fn unloaded(registry: Registry, origin: Origin) -> Self {
        Self { shared: Arc::new(Shared::new(registry, origin)), types: PhantomData }
    }

    /// One agent's state, not running, with its memory and `let` keys at their first values.
    #[must_use]
    pub fn instance(&self) -> Instance<B, D> {
        Instance::new(self.shared.clone())
    }

    /// Reads the script's files again, and says whether they had changed. A script that was given as text has none.
    ///
    /// # Errors
    /// Every mistake in the changed files, once for each change. The old tree stays.
    pub fn reload(&self) -> Result<bool, Error> {
        self.shared.reload()
    }

    /// Replaces the script with `text`.
    ///
    /// # Errors
    /// Every mistake in it. The old tree stays.
    pub fn replace(&self, name: &str, text: &str) -> Result<(), Error> {
        self.shared.install(Path::new(name), text, &mut files::beside_text(self.shared.origin.root.as_deref()))
    }

    /// As [`replace`](Self::replace), with `read` giving each included file, as for
    /// [`Loader::parse_with`](crate::Loader::parse_with).
    ///
    /// # Errors
    /// Every mistake in the files. The old tree stays.
    pub fn replace_with(
        &self,
        name: &str,
        text: &str,
        mut read: impl FnMut(&Path) -> io::Result<String>,
    ) -> Result<(), Error> {
        let mut read = |path: &Path| read(path).map(|text| source::normalize(&text)).map_err(|cause| cause.to_string());
        self.shared.install(Path::new(name), text, &mut read)
    }
}

impl<B, D> Clone for Script<B, D> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), types: PhantomData }
    }
}

impl<B, D> fmt::Debug for Script<B, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Script").field(&self.shared.current().name).finish()
    }
}

/// The script as one `.bt` text, with its includes in place, that loads to the same tree.
impl<B, D> fmt::Display for Script<B, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shared.current().text())
    }
}
