//! Reloading a script when its files are saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use notify::{RecursiveMode, Watcher as _};

use crate::error::Error;
use crate::script::Script;
use crate::shared::Shared;

/// Editors save in several steps, so a reload waits for this much quiet.
const QUIET: Duration = Duration::from_millis(50);

/// But no longer than this many times that, in a folder where something else is always changing.
const MAX_WAITS: usize = 20;

/// A mistake is reported once it has stood this long, as the file may have been only half written.
const SETTLE: Duration = Duration::from_millis(300);

enum Signal {
    Changed,
    Stop,
}

/// Reloads a script for as long as it lives. [`Script::watch`] makes one.
///
/// ```
/// # use bt_core::prelude::*;
/// # bt_script::dictionary! { Guards {} }
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("guard.bt");
/// std::fs::write(&file, "Fail")?;
///
/// let script = bt_script::Script::<(), Guards>::load(&file)?;
/// let mut agent = script.instance();
/// let (reports, heard) = std::sync::mpsc::channel();
/// let _watcher = script.watch(move |result| drop(reports.send(result)))?;
///
/// std::fs::write(&file, "Succeed")?;
/// heard.recv()??;
/// assert_eq!(agent.tick(&mut (), &mut ()), Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping a watcher stops it, so keep it: `let _watcher = ..`"]
pub struct Watcher {
    stop: mpsc::Sender<Signal>,
    thread: Option<thread::JoinHandle<()>>,
}

impl<B, D> Script<B, D> {
    /// Reloads the script, on a thread of its own, whenever its file or one that it includes is saved.
    ///
    /// `report` hears the result of each reload. After an error the old tree keeps running. [`Watcher`] has an example.
    ///
    /// # Errors
    /// If the script was given as text, or the system cannot watch its files' folders.
    pub fn watch(&self, report: impl FnMut(Result<(), Error>) + Send + 'static) -> io::Result<Watcher> {
        if self.shared.origin.file.is_none() {
            let cause = "a script that was given as text has no file to watch";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        start(self.shared.clone(), Box::new(report))
    }
}

fn start(script: Arc<Shared>, mut report: Box<dyn FnMut(Result<(), Error>) + Send>) -> io::Result<Watcher> {
    let (stop, signals) = mpsc::channel();
    let changes = stop.clone();
    // Reading a file is an event too, and would make each reload cause the next.
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = changes.send(Signal::Changed);
        }
    };
    let watcher = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
    let mut folders = Folders { watcher, watched: BTreeSet::new() };
    folders.follow(&script).map_err(io::Error::other)?;
    let work = move || {
        let mut mistake: Option<(Error, Instant)> = None;
        loop {
            match script.reload() {
                Ok(true) => {
                    mistake = None;
                    report(Ok(()));
                }
                Ok(false) => {
                    if let Some((error, _)) = mistake.take_if(|(_, found)| found.elapsed() >= SETTLE) {
                        report(Err(error));
                    }
                }
                Err(error) => mistake = Some((error, Instant::now())),
            }
            // A file may have changed before its folder was watched, so a new folder means another look.
            if folders.follow(&script).unwrap_or(false) {
                continue;
            }
            let first = if mistake.is_some() { signals.recv_timeout(SETTLE).ok() } else { signals.recv().ok() };
            let after_first = std::iter::from_fn(|| signals.recv_timeout(QUIET).ok()).take(MAX_WAITS);
            if first.into_iter().chain(after_first).any(|signal| matches!(signal, Signal::Stop)) {
                return;
            }
        }
    };
    Ok(Watcher { stop, thread: Some(thread::Builder::new().name("bt-script watcher".into()).spawn(work)?) })
}

/// Folders are watched, not files, because saving by rename replaces the file.
struct Folders {
    watcher: notify::RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    /// Watches the folders of the files that were last read, and says whether any is new.
    fn follow(&mut self, script: &Shared) -> notify::Result<bool> {
        // For a file that is missing, the nearest folder that exists.
        let folder_of = |file: PathBuf| file.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        let mut wanted = BTreeSet::new();
        for file in script.files() {
            // A link and its target may lie in different folders, and either can change.
            wanted.extend(folder_of(Path::new(".").join(&file)));
            wanted.extend(file.canonicalize().ok().and_then(folder_of));
        }
        for gone in self.watched.difference(&wanted) {
            // The folder may have been removed, and its watch with it.
            let _ = self.watcher.unwatch(gone);
        }
        // Watching again does no harm, and picks up a folder that was replaced.
        wanted.iter().try_for_each(|folder| self.watcher.watch(folder, RecursiveMode::NonRecursive))?;
        let any_new = !wanted.is_subset(&self.watched);
        self.watched = wanted;
        Ok(any_new)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.stop.send(Signal::Stop);
        if let Some(thread) = self.thread.take().filter(|thread| thread.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}
