//! Watching follows paths through whatever is replaced, and scripts do not disturb each other.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use bt_script::{Script, Watcher};

bt_script::dictionary! { Nodes {} }

/// A folder, and the process's watcher to itself, since one test counts what that holds.
struct Stage {
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Stage {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        Self { folder: tempfile::tempdir().unwrap(), _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Makes a link, or points it elsewhere in one step.
    fn link(&self, name: &str, target: &str) {
        symlink(target, self.path("new-link")).unwrap();
        fs::rename(self.path("new-link"), self.path(name)).unwrap();
    }

    fn load(&self, name: &str) -> Script<(), Nodes> {
        Script::load(self.path(name)).unwrap()
    }

    /// Returns once the script's thread has reloaded it, and so has its watches in place.
    fn watch(&self, name: &str, edited: &str) -> (Script<(), Nodes>, Watcher) {
        let script = self.load(name);
        let watcher = script.watch(drop).unwrap();
        self.is_heard(&script, edited, "Ready");
        (script, watcher)
    }

    #[track_caller]
    fn is_heard(&self, script: &Script<(), Nodes>, name: &str, mark: &str) {
        self.write(name, &tree(mark));
        becomes(script, mark);
    }
}

fn tree(mark: &str) -> String {
    format!("Check(\"{mark}\" == \"\")")
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came about");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn becomes(script: &Script<(), Nodes>, mark: &str) {
    eventually(|| script.to_string().contains(mark));
}

#[test]
fn any_folder_above_may_be_replaced() {
    let stage = Stage::new();
    stage.write("a/b/c/guard.bt", "Fail");
    let (script, _watcher) = stage.watch("a/b/c/guard.bt", "a/b/c/guard.bt");
    for (number, folder) in ["a", "a/b", "a/b/c"].into_iter().enumerate() {
        fs::rename(stage.path(folder), stage.path(&format!("old{number}"))).unwrap();
        stage.is_heard(&script, "a/b/c/guard.bt", &format!("Moved{number}"));
        fs::remove_dir_all(stage.path(folder)).unwrap();
        stage.is_heard(&script, "a/b/c/guard.bt", &format!("Removed{number}"));
    }
}

#[test]
fn a_link_on_the_way_may_be_pointed_elsewhere() {
    let stage = Stage::new();
    for version in ["One", "Two", "Three"] {
        stage.write(&format!("{version}/ai/guard.bt"), &tree(version));
    }
    stage.link("release", "One");
    stage.link("current", "release");
    stage.link("guard.bt", "current/ai/guard.bt");
    let (script, _watcher) = stage.watch("guard.bt", "One/ai/guard.bt");
    stage.link("release", "Two");
    becomes(&script, "Two");
    stage.is_heard(&script, "Two/ai/guard.bt", "Edited");
    stage.link("guard.bt", "guard.bt");
    stage.link("guard.bt", "Three/ai/guard.bt");
    becomes(&script, "Three");
}

#[test]
fn an_included_links_target_may_go_and_come_back() {
    let stage = Stage::new();
    stage.write("guard.bt", "include \"part.bt\"");
    stage.write("built/deep/part.bt", "Fail");
    stage.link("part.bt", "built/deep/part.bt");
    let script = stage.load("guard.bt");
    let (reports, heard) = mpsc::channel();
    let _watcher = script.watch(move |result| drop(reports.send(result))).unwrap();
    fs::remove_dir_all(stage.path("built")).unwrap();
    assert!(heard.recv_timeout(Duration::from_secs(60)).unwrap().is_err());
    stage.is_heard(&script, "built/deep/part.bt", "Back");
}

#[test]
fn a_stuck_or_panicking_callback_holds_up_no_other_script() {
    let stage = Stage::new();
    stage.write("guard.bt", "Fail");
    let [stuck, panicking] = [(); 2].map(|()| stage.load("guard.bt"));
    let _stuck_watcher;
    // Declared later, so that it is dropped first, and frees the thread that the watcher waits for.
    let (_release, released) = mpsc::channel::<()>();
    _stuck_watcher = stuck.watch(move |_| released.recv().unwrap_or_default()).unwrap();
    let _panicking_watcher = panicking.watch(|_| panic!("a careless callback")).unwrap();
    let (script, _watcher) = stage.watch("guard.bt", "guard.bt");
    becomes(&stuck, "Ready");
    becomes(&panicking, "Ready");
    stage.is_heard(&script, "guard.bt", "Again");
    becomes(&panicking, "Again");
}

#[cfg(target_os = "linux")]
#[test]
fn scripts_share_one_watcher_that_ends_with_the_last() {
    // For each inotify instance, how many folders it watches.
    let instances = || {
        let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
        let is_inotify =
            |entry: &fs::DirEntry| fs::read_link(entry.path()).is_ok_and(|to| to.ends_with("anon_inode:inotify"));
        let info =
            |entry: fs::DirEntry| fs::read_to_string(PathBuf::from("/proc/self/fdinfo").join(entry.file_name())).ok();
        descriptors
            .filter(is_inotify)
            .filter_map(info)
            .map(|info| info.matches("inotify wd:").count())
            .collect::<Vec<_>>()
    };
    let stage = Stage::new();
    let watch = |number: usize| {
        let name = format!("folder{}/guard{number}.bt", number % 2);
        stage.write(&name, "Fail");
        let script = stage.load(&name);
        let watcher = script.watch(drop).unwrap();
        (script, watcher)
    };
    let mut watched: Vec<_> = (0..40).map(watch).collect();
    eventually(|| instances() == [2]);
    watched.truncate(1);
    assert_eq!(instances(), [1]);
    stage.is_heard(&watched[0].0, "folder0/guard0.bt", "Alone");
    watched.clear();
    eventually(|| instances().is_empty());
    let (script, _watcher) = watch(1);
    stage.is_heard(&script, "folder1/guard1.bt", "Anew");
}
