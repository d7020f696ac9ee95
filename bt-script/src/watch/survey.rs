//! Where a script's paths lead, found without reading the files.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Two surveys differ if a file was written between them, or a path leads to another file.
#[derive(PartialEq)]
pub(super) struct Survey(Vec<Sighting>);

/// Each part is `None` if it does not exist.
#[derive(PartialEq)]
struct Sighting {
    /// The file's name, in the real path of its folder. It may name a link.
    entry: Option<PathBuf>,
    /// The path with every link followed.
    target: Option<PathBuf>,
    stamp: Option<Stamp>,
}

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Archives and `cp -p` set the time of modification, but cannot set the inode or the time of its last change.
    #[cfg(unix)]
    inode: (u64, u64, i64, i64),
    #[cfg(not(unix))]
    created: Option<SystemTime>,
}

impl Survey {
    pub fn of(files: Vec<PathBuf>) -> Self {
        Self(files.iter().map(|file| Sighting::of(file)).collect())
    }

    /// The paths by which the system would tell of a change. A link and its target may lie in different folders.
    pub fn real_paths(&self) -> BTreeSet<PathBuf> {
        self.0.iter().flat_map(|sighting| [&sighting.entry, &sighting.target]).flatten().cloned().collect()
    }
}

impl Sighting {
    fn of(file: &Path) -> Self {
        let folder = Path::new(".").join(file).parent().and_then(|folder| folder.canonicalize().ok());
        Self {
            entry: folder.zip(file.file_name()).map(|(folder, name)| folder.join(name)),
            target: file.canonicalize().ok(),
            stamp: fs::metadata(file).ok().as_ref().map(Stamp::of),
        }
    }
}

impl Stamp {
    fn of(file: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.dev(), file.ino(), file.ctime(), file.ctime_nsec()),
            #[cfg(not(unix))]
            created: file.created().ok(),
        }
    }
}
