//! Standard output, and files that are written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::names::is_standard;

/// The option of every subcommand that prints one text.
#[derive(clap::Args)]
pub struct Destination {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// Writes `text`, which was made from the file `source`.
    pub fn write(&self, text: &str, source: &Path) -> Result<(), Failure> {
        let Some(path) = self.output.as_deref().filter(|path| !is_standard(path)) else { return print(text) };
        if path.canonicalize().is_ok_and(|path| source.canonicalize().is_ok_and(|source| source == path)) {
            return Err(Failure::file(path, "it is the file that was read; name another `--output`"));
        }
        save(path, text).map_err(|cause| Failure::file(path, cause))
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::file(Path::new("<stdout>"), error)),
        _ => Ok(()),
    }
}

/// Creates or replaces a file.
pub fn save(path: &Path, text: &str) -> io::Result<()> {
    if path.is_file() { replace(path, text.as_bytes()) } else { fs::write(path, text) }
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one. A link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    keep_owner(new.as_file(), &metadata);
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Only root may give a file away, so this does what it can.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
