//! Standard output, and files that are written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::Failure;
use crate::names::{is_standard, name};

/// The option of every subcommand that prints one text.
#[derive(clap::Args)]
pub struct Destination {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// Writes `text`, which was made from the files `inputs`.
    pub fn write(&self, text: &str, inputs: &[PathBuf]) -> Result<(), Failure> {
        let Some(path) = self.output.as_deref().filter(|path| !is_standard(path)) else { return print(text) };
        save(path, text, inputs).map_err(|cause| Failure::file(path, cause))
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

/// Creates or replaces a file, unless it is one of `inputs`.
pub fn save(path: &Path, text: &str, inputs: &[PathBuf]) -> io::Result<()> {
    if !path.is_file() {
        return fs::write(path, text);
    }
    check_replaceable(path, inputs)?;
    replace(path, text.as_bytes())
}

/// Refuses a file that is one of `inputs`, or is read-only.
pub fn check_replaceable(path: &Path, inputs: &[PathBuf]) -> io::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    // Files are compared, not paths, as a file can have any number of those.
    if let Ok(output) = Handle::from_path(path)
        && let Some(input) = inputs.iter().find(|input| handle(input).is_some_and(|input| input == output))
    {
        let cause = format!("it is the file that was read as {}; name another `--output`", name(input));
        return Err(io::Error::other(cause));
    }
    check_writable(&fs::metadata(path)?)
}

fn check_writable(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(())
}

fn handle(input: &Path) -> Option<Handle> {
    if is_standard(input) {
        return Handle::stdin().ok();
    }
    // Opening a named pipe again would wait for a writer.
    if input.is_file() { Handle::from_path(input).ok() } else { None }
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one. A link stays a link.
///
/// Another user's file is overwritten instead, where that is the only way to leave it theirs.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = fs::metadata(&path)?;
    check_writable(&metadata)?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    if !keep_owner(new.as_file(), &metadata)
        && let Ok(mut old) = File::options().write(true).open(&path)
    {
        // The copy has shown that the disk has room, and now gives it up.
        drop(new);
        old.write_all(bytes)?;
        old.set_len(bytes.len() as u64)?;
        return old.sync_all();
    }
    // After the owner, as changing that clears the set-user and set-group bits.
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Says whether `file` now has the owner and group of `old`. Only root may give a file away, so this does what it can.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
    file.metadata().is_ok_and(|new| new.uid() == old.uid() && new.gid() == old.gid())
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) -> bool {
    true
}
