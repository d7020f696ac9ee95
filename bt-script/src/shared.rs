//! What a script's handles and agents share: the program that is current, and the means to replace it.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bt_lang::include::Reader;
use bt_lang::source;

use crate::error::Error;
use crate::files;
use crate::pipeline::build;
use crate::program::Program;
use crate::types::registry::Registry;

/// Where a script comes from, and how it is reloaded.
#[derive(Default)]
pub(crate) struct Origin {
    /// Its file, unless it was given as text.
    pub file: Option<PathBuf>,
    /// The folder that includes must lie in, if not the file's.
    pub root: Option<PathBuf>,
    /// The tree to run, if the text has several and no root.
    pub main: Option<&'static str>,
    /// Whether agents keep what runs over an edit.
    pub keeps_state: bool,
}

pub(crate) struct Shared {
    pub registry: Registry,
    pub origin: Origin,
    current: Mutex<Arc<Program>>,
    /// What each file gave at the last reload, good or bad. The main file is first.
    seen: Mutex<Vec<(PathBuf, Result<String, String>)>>,
}

/// Nothing here is left half done by a panic, so a poisoned lock is still good.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared {
    /// A script that fails until its first text is installed.
    pub fn new(registry: Registry, origin: Origin) -> Self {
        Self { registry, origin, current: Mutex::new(Arc::new(Program::failing())), seen: Mutex::default() }
    }

    pub fn current(&self) -> Arc<Program> {
        lock(&self.current).clone()
    }

    pub fn install(&self, path: &Path, text: &str, read: Reader<'_>) -> Result<(), Error> {
        if let Some(program) = build(&self.registry, self.origin.main, path, text, read)? {
            // Agents compare the two texts, and should not have to print them within a tick.
            let current = self.current();
            if Arc::strong_count(&current) > 2 {
                current.text();
                program.text();
            }
            let old = std::mem::replace(&mut *lock(&self.current), Arc::new(program));
            old.superseded.store(true, Ordering::Release);
        }
        Ok(())
    }

    /// Says whether any file had changed.
    pub fn reload(&self) -> Result<bool, Error> {
        let Some(main) = &self.origin.file else { return Ok(false) };
        let mut seen = lock(&self.seen);
        let mut read = files::beside_file(self.origin.root.as_deref(), main);
        let text = source::read(main);
        if let [(_, was), included @ ..] = seen.as_slice()
            && *was == text
            && included.iter().all(|(path, was)| read(path) == *was)
        {
            return Ok(false);
        }
        *seen = vec![(main.clone(), text.clone())];
        let text = text.map_err(|cause| Error::in_file(main, cause))?;
        let mut noting = |path: &Path| {
            let text = read(path);
            seen.push((path.into(), text.clone()));
            text
        };
        self.install(main, &text, &mut noting).map(|()| true)
    }

    /// The files that the last reload read, or tried to.
    #[cfg(feature = "watch")]
    pub fn files(&self) -> Vec<PathBuf> {
        lock(&self.seen).iter().map(|(file, _)| file.clone()).collect()
    }
}
