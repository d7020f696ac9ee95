//! Writes a page beside each recording that is named, as `bt view` does.
//!
//! `cargo run -p bt-view --example page -- guard.json`

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args_os().skip(1).map(PathBuf::from) {
        let recording = bt_view::Recording::from_json(&fs::read_to_string(&path)?)?;
        fs::write(path.with_extension("html"), recording.to_html())?;
    }
    Ok(())
}
