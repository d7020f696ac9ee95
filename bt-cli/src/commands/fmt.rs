//! `bt fmt`.

use std::fs;
use std::path::{Path, PathBuf};

use bt_formats::{Format, layout};
use bt_lang::Errors;
use bt_lang::limits::MAX_BYTES;
use bt_lang::source::{self, Sources};

use crate::failure::Failure;
use crate::{folder, input, names, output};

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
        let files = self.paths.iter().flat_map(|path| folder::files(path, &["bt", "rs"]));
        // Each failure is shown as it comes, so that one bad file does not hide or stop the next.
        let failures = files.map(|file| self.format(&file?)).filter_map(Result::err).inspect(Failure::show).count();
        if failures == 0 { Ok(()) } else { Err(Failure::Shown) }
    }

    fn format(&self, path: &Path) -> Result<(), Failure> {
        let is_stdin = names::is_standard(path);
        let old = read(path).map_err(|cause| Failure::file(path, cause))?;
        let new = if names::is_rust(path) || (is_stdin && self.rust) { rust(path, &old)? } else { script(path, &old)? };
        match (self.check, new == old) {
            (true, false) => output::print(names::tamed(&names::name(path)) + "\n").and(Err(Failure::Shown)),
            (false, _) if is_stdin => output::print(new),
            (false, false) => output::replace(path, &new).map_err(|error| Failure::file(path, error)),
            (_, true) => Ok(()),
        }
    }
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let too_large = || std::io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
    if names::is_standard(path) {
        return Some(input::stdin()?).filter(|bytes| bytes.len() <= MAX_BYTES).ok_or_else(too_large);
    }
    match fs::metadata(path)? {
        file if !file.is_file() => Err(std::io::Error::other("it is not a plain file")),
        // A generated Rust file may be huge, and is none of our business unless it has a block.
        file if file.len() > MAX_BYTES as u64 && !names::is_rust(path) => Err(too_large()),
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
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let formatted = format(text, sources.add(names::name(path), text), &mut errors);
    Failure::if_any(errors, &sources)?;
    formatted.ok_or(Failure::Shown)
}
