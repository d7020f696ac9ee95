//! Files: bytes to text, and spans to lines and columns.

use std::io::Read;
use std::path::Path;

use crate::limits::MAX_BYTES;
use crate::token::Span;

/// One file's name and text.
#[derive(Clone, Debug)]
pub struct File {
    /// The name to show in messages.
    pub name: String,
    /// The text that spans index.
    pub text: String,
    line_starts: Vec<usize>,
}

/// The files that one tree was read from.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<File>);

/// A position as editors count it, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The file's name.
    pub file: &'a str,
    /// The line.
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Sources {
    /// Adds a file, and gives the number that its spans carry.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> u32 {
        let text: String = text.into();
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.0.push(File { name: name.into(), text, line_starts });
        self.0.len() as u32
    }

    /// The file with this number. A macro's input has none.
    pub fn file(&self, number: u32) -> Option<&File> {
        self.0.get((number as usize).checked_sub(1)?)
    }

    /// Every file, in the order added.
    pub fn files(&self) -> &[File] {
        &self.0
    }

    /// Where `span` starts.
    pub fn place(&self, span: Span) -> Option<Place<'_>> {
        let file = self.file(span.file)?;
        let start = span.range().start.min(file.text.len());
        let line = file.line_starts.partition_point(|&line_start| line_start <= start);
        let column = file.text.get(file.line_starts[line - 1]..start)?.chars().count() + 1;
        Some(Place { file: &file.name, line: line as u32, column: column as u32 })
    }
}

/// Reads a text file of at most [`MAX_BYTES`].
///
/// # Errors
/// The cause, without the file's name.
pub fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    decode(&bytes)
}

/// Turns UTF-8, or UTF-16 with a byte-order mark, into text without the mark and with `\n` endings.
///
/// # Errors
/// The cause, if there are too many bytes or they are in another encoding.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
    }
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 (the encoding may be GBK or Latin-1); save the file as UTF-8")
        })?,
    };
    if text.contains('\0') {
        return Err("it holds NUL bytes (the encoding may be UTF-32, or UTF-16 without a byte-order \
            mark); save the file as UTF-8"
            .into());
    }
    Ok(normalize(&text))
}

/// Drops a byte-order mark, and turns Windows and old Mac line endings into `\n`.
pub fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, rest) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
    text.ok_or_else(|| "it starts as UTF-16 but is damaged; save the file as UTF-8".into())
}
