//! `bt convert`.

use std::fs;
use std::path::{Path, PathBuf};

use bt_formats::{aki, behavior3};
use bt_lang::{Errors, lower, print};

use crate::failure::{self, Failure};
use crate::output::{self, Destination};
use crate::reader::{Options, Tree};
use crate::{folder, input, names};

/// Print a tree in another format
#[derive(clap::Args)]
pub struct Args {
    /// The file, or a folder that `--folder` wrote; `-` is standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// With `--to behavior3`, write a file for each tree into this folder, so that the editor shows them all
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// The text of `bt!`
    Bt,
    /// AkiBTDSL
    Aki,
    /// The JSON of behavior3's editor
    Behavior3,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        if let Some(folder) = self.folder.as_ref().filter(|_| self.to != Target::Behavior3) {
            return Err(Failure::file(folder, "only `--to behavior3` writes a folder"));
        }
        let file = if folder::is_folder(&self.file) { main_file(&self.file)? } else { self.file };
        let mut reader = self.options.reader()?;
        let Tree { mut body, sources } = reader.tree(&file)?;
        let stem = file.file_stem().filter(|_| !names::is_standard(&file));
        let name = stem.map_or("tree".into(), |stem| stem.to_string_lossy());
        let mut errors = Errors::default();
        if let Some(folder) = &self.folder {
            let files = behavior3::write_folder(&body, &name, reader.manifest(), &mut errors);
            Failure::if_any(errors, &sources)?;
            return save_folder(folder, &files, &reader.inputs.0);
        }
        let text = match self.to {
            Target::Bt => print::body(&body),
            Target::Behavior3 => behavior3::write(&body, &name, reader.manifest(), &mut errors),
            Target::Aki => {
                lower::inline_main_tree(&mut body, None);
                aki::write(&body, reader.manifest(), &mut errors)
            }
        };
        Failure::if_any(errors, &sources)?;
        self.destination.write(&text, &reader.inputs.0)?;
        let roots = body.root.iter().chain(body.trees().flat_map(|tree| &tree.body.root));
        if self.to == Target::Behavior3 && roots.count() > 1 {
            failure::tell("note: the editor shows one tree of this file; `--folder` writes a file for each");
        }
        Ok(())
    }
}

/// The name of the main file that `path` was written with, if it is a file of such a folder.
fn written_with(path: &Path) -> Option<String> {
    // Opening a named pipe would wait for a writer.
    path.is_file().then(|| behavior3::main_file(&input::text(path).ok()?))?
}

/// The main file of a folder that `--folder` wrote.
fn main_file(folder: &Path) -> Result<PathBuf, Failure> {
    let entries = fs::read_dir(folder).map_err(|error| Failure::file(folder, error))?;
    let files = entries.flatten().map(|entry| entry.path()).filter(|path| names::has_extension(path, "json"));
    let is_main = |path: &PathBuf| written_with(path).is_some_and(|main| path.ends_with(main));
    match <[PathBuf; 1]>::try_from(files.filter(is_main).collect::<Vec<_>>()) {
        Ok([main]) => Ok(main),
        Err(mains) if mains.is_empty() => {
            Err(Failure::file(folder, "it is a folder that `--folder` did not write; name a file"))
        }
        Err(_) => Err(Failure::file(folder, "`--folder` has written several trees' files here; name one of them")),
    }
}

/// Writes all of `files`, of which the first is the main one, or none if one of them may not be replaced.
fn save_folder(folder: &Path, files: &[(String, String)], inputs: &[PathBuf]) -> Result<(), Failure> {
    for (name, _) in files {
        let path = folder.join(name);
        output::check_replaceable(&path, inputs).map_err(|cause| Failure::file(&path, cause))?;
        // The user named the folder and not this file, so it is replaced only if an earlier run wrote it.
        if path.exists() && written_with(&path).as_ref() != Some(&files[0].0) {
            return Err(Failure::file(
                &path,
                "it is in the way, and was not written from this tree; move it, or name another `--folder`",
            ));
        }
    }
    fs::create_dir_all(folder).map_err(|cause| Failure::file(folder, cause))?;
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        output::save(&path, text, &[]).map_err(|cause| Failure::file(&path, cause))
    })
}
