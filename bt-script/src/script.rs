//! A loaded script, and replacing it.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bt_lang::include::Reader;
use bt_lang::source;

use crate::dictionary::{Dictionary, Scripted};
use crate::error::Error;
use crate::instance::Instance;
use crate::loader::{Loader, build};
use crate::program::Program;
use crate::types::registry::Registry;

/// A tree that has been checked against the blackboard `B` and the dictionary `D`.
///
/// Clones are handles to the same script, and each agent has an [`Instance`] of it. When the script
/// is replaced, each instance changes over at its next tick: it halts what ran, and keeps the `let`
/// keys whose name and type stand. A replacement with a mistake changes nothing.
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

pub(crate) struct Shared {
    loader: Loader,
    pub registry: Registry,
    path: Option<PathBuf>,
    current: Mutex<Arc<Program>>,
    /// What each file gave at the last reload, good or bad. The main file is first.
    pub seen: Mutex<Vec<(PathBuf, Result<String, String>)>>,
}

/// Nothing here is left half done by a panic, so a poisoned lock is still good.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    pub fn current(&self) -> Arc<Program> {
        lock(&self.current).clone()
    }

    fn install(&self, path: &Path, text: &str, read: Reader<'_>) -> Result<(), Error> {
        if let Some(program) = build(&self.registry, path, text, read)? {
            let old = std::mem::replace(&mut *lock(&self.current), Arc::new(program));
            old.superseded.store(true, Ordering::Release);
        }
        Ok(())
    }

    pub fn reload(&self) -> Result<bool, Error> {
        let Some(main) = &self.path else { return Ok(false) };
        let (mut seen, mut read) = (lock(&self.seen), self.loader.file_reader(main));
        let text = source::read(main);
        if seen
            .split_first()
            .is_some_and(|((_, was), included)| *was == text && included.iter().all(|(path, was)| read(path) == *was))
        {
            return Ok(false);
        }
        *seen = vec![(main.clone(), text.clone())];
        let text = text.map_err(|cause| Error::at(&main.to_string_lossy(), (0, 0), cause))?;
        let mut noting = |path: &Path| {
            let text = read(path);
            seen.push((path.into(), text.clone()));
            text
        };
        self.install(main, &text, &mut noting).map(|()| true)
    }
}

impl<B: Scripted<D>, D: Dictionary> Script<B, D> {
    /// Loads a file. It may include files in its own folder and below.
    ///
    /// # Errors
    /// Every mistake in it, or why it cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new().load(path)
    }

    /// Loads text. `name` stands for its file in messages.
    ///
    /// # Errors
    /// Every mistake in it.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Loader::new().parse(name, text)
    }

    /// A script that fails until its first text is installed.
    pub(crate) fn unloaded(loader: Loader, path: Option<PathBuf>) -> Self {
        let (registry, current) = (loader.registry::<B, D>(), Mutex::new(Arc::new(Program::failing())));
        Self {
            shared: Arc::new(Shared { loader, registry, path, current, seen: Mutex::default() }),
            types: PhantomData,
        }
    }
}

impl<B, D> Script<B, D> {
    /// One agent's state, not running, with its memory and `let` keys at their first values.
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
        self.shared.install(Path::new(name), text, &mut self.shared.loader.text_reader())
    }

    /// As [`replace`](Self::replace), with `read` giving the text of each included file, or the
    /// reason why not. It is for archives and asset systems, and decides itself what may be read.
    ///
    /// # Errors
    /// Every mistake in the files. The old tree stays.
    pub fn replace_with(
        &self,
        name: &str,
        text: &str,
        mut read: impl FnMut(&Path) -> Result<String, String>,
    ) -> Result<(), Error> {
        self.shared.install(Path::new(name), text, &mut |path| read(path).map(|text| source::normalize(&text)))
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
        f.write_str(&self.shared.current().text)
    }
}
