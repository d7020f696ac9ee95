//! Reloading a script when its files are saved.
//!
//! The system tells of a save at once, but it watches a folder and not a path. It says nothing when a folder above is
//! replaced, or a link on the way is pointed elsewhere. So each script's thread also surveys its paths now and then.

mod events;
mod survey;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use events::Subscription;
use survey::Survey;

use crate::error::Error;
use crate::script::Script;
use crate::shared::Shared;

/// Editors save in several steps, so a reload waits for this much quiet.
const QUIET: Duration = Duration::from_millis(50);

/// But no longer than this many times that, for a file that is always changing.
const MAX_WAITS: usize = 20;

/// A mistake is reported once it has stood this long, as the file may have been only half written.
const SETTLE: Duration = Duration::from_millis(300);

/// The time between two surveys.
const SURVEY_PERIOD: Duration = Duration::from_millis(500);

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
    /// A `report` that is slow holds up only this script, and one that panics is still called after the next reload.
    ///
    /// It follows the paths, so a file, a link or any folder on the way may be replaced, or go and come back.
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

fn start(script: Arc<Shared>, report: Box<dyn FnMut(Result<(), Error>) + Send>) -> io::Result<Watcher> {
    let (stop, signals) = mpsc::channel();
    let mut subscription = Subscription::new(stop.clone()).map_err(io::Error::other)?;
    subscription.follow(Survey::of(script.files()).real_paths()).map_err(io::Error::other)?;
    let worker = Worker { script, subscription, signals, report, mistake: None };
    let thread = thread::Builder::new().name("bt-script watcher".into()).spawn(|| worker.run())?;
    Ok(Watcher { stop, thread: Some(thread) })
}

/// One script's thread. No other script waits for its reloads or its reports.
struct Worker {
    script: Arc<Shared>,
    subscription: Subscription,
    signals: mpsc::Receiver<Signal>,
    report: Box<dyn FnMut(Result<(), Error>) + Send>,
    /// A mistake that has not been reported, and when it was found.
    mistake: Option<(Error, Instant)>,
}

impl Worker {
    fn run(mut self) {
        loop {
            // The survey and the watches come before the reading, so that no change falls between them.
            let files = self.script.files();
            let survey = Survey::of(files.clone());
            // Surveys still find the changes in a folder that the system cannot watch.
            let _ = self.subscription.follow(survey.real_paths());
            self.reload();
            // A file that is newly included has been read but not yet watched, which calls for another look.
            let first = if self.script.files() == files { self.wait(&survey) } else { Signal::Changed };
            let after_first = std::iter::from_fn(|| self.signals.recv_timeout(QUIET).ok()).take(MAX_WAITS);
            if std::iter::once(first).chain(after_first).any(|signal| matches!(signal, Signal::Stop)) {
                return;
            }
        }
    }

    fn reload(&mut self) {
        match self.script.reload() {
            Ok(true) => {
                self.mistake = None;
                self.tell(Ok(()));
            }
            Ok(false) => {
                if let Some((error, _)) = self.mistake.take_if(|(_, found)| found.elapsed() >= SETTLE) {
                    self.tell(Err(error));
                }
            }
            Err(error) => self.mistake = Some((error, Instant::now())),
        }
    }

    fn tell(&mut self, result: Result<(), Error>) {
        // The panic hook has shown the message, and the script is none the worse.
        let _ = panic::catch_unwind(AssertUnwindSafe(|| (self.report)(result)));
    }

    /// Waits for a signal, for the files to differ from `survey`, or for a mistake to settle.
    fn wait(&self, survey: &Survey) -> Signal {
        if self.mistake.is_some() {
            return self.signals.recv_timeout(SETTLE).unwrap_or(Signal::Changed);
        }
        loop {
            match self.signals.recv_timeout(SURVEY_PERIOD) {
                Ok(signal) => return signal,
                Err(RecvTimeoutError::Disconnected) => return Signal::Stop,
                Err(RecvTimeoutError::Timeout) if Survey::of(self.script.files()) != *survey => return Signal::Changed,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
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
