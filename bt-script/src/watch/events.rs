//! The system's watcher, which all scripts share: by default Linux gives a user only 128.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Signal;
use crate::shared::lock;

/// It exists for as long as any subscription does.
static SYSTEM: Mutex<Option<System>> = Mutex::new(None);

struct System {
    watcher: RecommendedWatcher,
    /// How many subscriptions need each folder. `notify` keeps one watch for a path, which one `unwatch` ends.
    folders: BTreeMap<PathBuf, usize>,
    /// `watch` and `unwatch` wait for the thread that delivers events. So that thread takes only this lock, and
    /// nobody holds it during those calls.
    listeners: Arc<Mutex<BTreeMap<u64, Listener>>>,
    next_id: u64,
}

struct Listener {
    files: BTreeSet<PathBuf>,
    signals: Sender<Signal>,
}

/// One script's share of the system's watcher.
pub(super) struct Subscription {
    id: u64,
    /// Folders are watched, not files, because saving by rename replaces the file.
    folders: BTreeSet<PathBuf>,
}

impl Subscription {
    pub fn new(signals: Sender<Signal>) -> notify::Result<Self> {
        let mut slot = lock(&SYSTEM);
        let system = slot.take().map_or_else(System::start, Ok)?;
        let system = slot.insert(system);
        let id = system.next_id;
        system.next_id += 1;
        lock(&system.listeners).insert(id, Listener { files: BTreeSet::new(), signals });
        Ok(Self { id, folders: BTreeSet::new() })
    }

    /// Listens for these files, given by real paths, and no others. If one cannot be watched, the rest still are.
    pub fn follow(&mut self, files: BTreeSet<PathBuf>) -> notify::Result<()> {
        let mut slot = lock(&SYSTEM);
        let system = slot.as_mut().expect("the watcher outlives its subscriptions");
        let folders: BTreeSet<PathBuf> = files.iter().filter_map(|file| file.parent()).map(Into::into).collect();
        lock(&system.listeners).entry(self.id).and_modify(|listener| listener.files = files);
        for folder in folders.difference(&self.folders) {
            *system.folders.entry(folder.clone()).or_default() += 1;
        }
        for folder in self.folders.difference(&folders) {
            system.release(folder);
        }
        self.folders = folders;
        let mut outcome = Ok(());
        for folder in &self.folders {
            // A watch stays with the folder that had the path. Watching again moves it to the one that has it now.
            outcome = outcome.and(system.watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        outcome
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut slot = lock(&SYSTEM);
        let Some(system) = slot.as_mut() else { return };
        self.folders.iter().for_each(|folder| system.release(folder));
        lock(&system.listeners).remove(&self.id);
        let was_last = lock(&system.listeners).is_empty();
        if was_last {
            *slot = None;
        }
    }
}

impl System {
    fn start() -> notify::Result<Self> {
        let listeners = Arc::new(Mutex::new(BTreeMap::<u64, Listener>::new()));
        let audience = listeners.clone();
        let deliver = move |event: notify::Result<Event>| {
            // After an error or an overflow, anything may have been missed.
            let event = event.ok().filter(|event| !event.need_rescan());
            for listener in lock(&audience).values() {
                if event.as_ref().is_none_or(|event| event.paths.iter().any(|path| listener.is_affected_by(path))) {
                    let _ = listener.signals.send(Signal::Changed);
                }
            }
        };
        // By default reading a file is an event too, and would make each reload cause the next.
        let watcher = RecommendedWatcher::new(deliver, Config::default().with_event_kinds(EventKindMask::CORE))?;
        Ok(Self { watcher, folders: BTreeMap::new(), listeners, next_id: 0 })
    }

    fn release(&mut self, folder: &Path) {
        let Some(users) = self.folders.get_mut(folder) else { return };
        *users -= 1;
        if *users == 0 {
            self.folders.remove(folder);
            // The folder may have been removed, and its watch with it.
            let _ = self.watcher.unwatch(folder);
        }
    }
}

impl Listener {
    /// Whether `path` is one of the files, or a folder above one. kqueue names the folder alone.
    fn is_affected_by(&self, path: &Path) -> bool {
        let mut from_path = self.files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        from_path.next().is_some_and(|file| file.starts_with(path))
    }
}
