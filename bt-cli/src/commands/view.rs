//! `bt view`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bt_lang::limits::MAX_BYTES;
use bt_lang::source;
use bt_view::Recording;

use crate::failure::Failure;
use crate::{names, output};

/// Well above what a recorder's buffer can hold.
const MAX_RECORDING_BYTES: u64 = 512 << 20;
/// Near the start of every page.
const PAGE_MARK: &str = r#"<meta name="generator" content="bt-view">"#;

/// Write one HTML page that replays a recording
#[derive(clap::Args)]
pub struct Args {
    /// A file saved from a `bt_view::Recorder`; `-` is standard input
    recording: PathBuf,
    /// The page; `-` is standard output [default: beside the recording, ending in .html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let recording = read(&self.recording).map_err(|cause| Failure::file(&self.recording, cause))?;
        let beside = || (!names::is_standard(&self.recording)).then(|| self.recording.with_extension("html"));
        match self.output.or_else(beside).filter(|page| !names::is_standard(page)) {
            Some(page) => {
                write(&page, &recording.to_html(), &self.recording).map_err(|cause| Failure::file(&page, cause))?;
                output::print(names::tamed(&page.to_string_lossy()) + "\n")
            }
            None => output::print(recording.to_html()),
        }
    }
}

fn read(path: &Path) -> Result<Recording, Box<dyn std::error::Error>> {
    let file: Box<dyn Read> =
        if names::is_standard(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    if file.take(MAX_RECORDING_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_RECORDING_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_RECORDING_BYTES >> 20).into());
    }
    // The decoder of tree files takes UTF-16 too, but only up to their size.
    let text = match bytes.len() <= MAX_BYTES {
        true => source::decode(&bytes)?,
        false => String::from_utf8(bytes).map_err(|_| "it is not UTF-8; save the file as UTF-8")?,
    };
    if !text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        return Err("this is not a recording, which is JSON; `bt draw` shows a tree file".into());
    }
    Ok(Recording::from_json(&text)?)
}

/// The user may not have named `page`, so what is there is replaced only if it is an earlier page.
fn write(page: &Path, html: &str, recording: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    if page.is_file() {
        File::open(page)?.take(256).read_to_end(&mut start)?;
    }
    if !start.is_empty() && !String::from_utf8_lossy(&start).contains(PAGE_MARK) {
        return Err(io::Error::other(
            "it exists and is not a page of `bt view`; remove it, or name another `--output`",
        ));
    }
    output::save(page, html, &[recording.into()])
}
