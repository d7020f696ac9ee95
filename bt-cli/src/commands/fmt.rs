//! `bt fmt`.

use std::fs;
use std::path::{Path, PathBuf};

use bt_formats::{Format, layout};
use bt_lang::Errors;
use bt_lang::limits::MAX_BYTES;
use bt_lang::source::{self, Sources};
use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::{input, output};

/// Format .bt files, and the bt! blocks of .rs files, in place
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Standard input is Rust
    #[arg(long)]
    rust: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        Failure::show_each(self.paths.iter().flat_map(|path| files(path)).map(|file| self.format(&file?)))
    }

    fn format(&self, path: &Path) -> Result<(), Failure> {
        let is_stdin = input::is_stdin(path);
        let old = read(path).map_err(|cause| Failure::file(path, cause))?;
        let new = if input::is_rust(path) || (is_stdin && self.rust) { rust(path, &old)? } else { script(path, &old)? };
        match (self.check, new == old) {
            (true, false) => output::print(output::tamed(&input::name(path)) + "\n").and(Err(Failure::Shown)),
            (false, _) if is_stdin => output::print(new),
            (false, false) => output::replace(path, &new).map_err(|error| Failure::file(path, error)),
            (_, true) => Ok(()),
        }
    }
}

/// `path`, or the files to format below it. Hidden folders, `target` and links are passed over.
fn files(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if input::is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let is_wanted = |entry: &DirEntry| {
        entry.file_type().is_file() && entry.path().extension().is_some_and(|kind| kind == "bt" || kind == "rs")
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
    let wanted = entries.filter(|entry| entry.as_ref().map_or(true, is_wanted));
    wanted.map(|entry| entry.map(DirEntry::into_path).map_err(|error| Failure::file(path, error))).collect()
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let too_large = || std::io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
    if input::is_stdin(path) {
        return Some(input::stdin()?).filter(|bytes| bytes.len() <= MAX_BYTES).ok_or_else(too_large);
    }
    match fs::metadata(path)? {
        file if !file.is_file() => Err(std::io::Error::other("it is not a plain file")),
        // A generated Rust file may be huge, and is none of our business unless it has a block.
        file if file.len() > MAX_BYTES as u64 && !input::is_rust(path) => Err(too_large()),
        _ => fs::read(path),
    }
}

fn rust(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let text = str::from_utf8(bytes).map_err(|_| Failure::file(path, "it is not UTF-8, as Rust must be"))?;
    formatted(path, text, layout::rust).map(String::into_bytes)
}

/// The result has the encoding, byte-order mark and line endings of `bytes`.
fn script(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let text = source::decode(bytes).map_err(|cause| Failure::file(path, cause))?;
    if bt_formats::detect(&text) != Format::Bt {
        return Err(Failure::file(path, "this is not `bt!` text; `bt convert --to bt` turns it into that"));
    }
    let (mark, encode): (_, fn(&str) -> Vec<u8>) = match bytes {
        [0xFF, 0xFE, ..] => ("\u{feff}", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        [0xFE, 0xFF, ..] => ("\u{feff}", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        [0xEF, 0xBB, 0xBF, ..] => ("\u{feff}", |text| text.into()),
        _ => ("", |text| text.into()),
    };
    let crlf = encode("\r\n");
    let ending = if bytes.windows(crlf.len()).any(|window| window == crlf) { "\r\n" } else { "\n" };
    Ok(encode(&format!("{mark}{}", formatted(path, &text, layout::script)?.replace('\n', ending))))
}

fn formatted(path: &Path, text: &str, format: fn(&str, u32, &mut Errors) -> Option<String>) -> Result<String, Failure> {
    let (mut sources, mut errors) = (Sources::default(), Errors::default());
    let formatted = format(text, sources.add(input::name(path), text), &mut errors);
    Failure::if_any(errors, &sources)?;
    formatted.ok_or(Failure::Shown)
}
