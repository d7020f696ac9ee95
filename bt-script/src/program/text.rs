//! A script as one text. Printing is a fifth of loading, and most scripts are never shown, saved or replaced.

use std::path::Path;

use bt_lang::source::Sources;
use bt_lang::{Errors, print};

use super::Program;
use crate::pipeline::read_bt;

impl Program {
    /// The script as one text, with its includes.
    pub fn text(&self) -> &str {
        self.printed.get_or_init(|| {
            // The files are kept in the order in which they were read, which reading them again repeats.
            let mut files = self.sources.files().iter();
            let Some(main) = files.next() else { return String::new() };
            let mut read = |_: &Path| Ok(files.next().map(|file| file.text.clone()).unwrap_or_default());
            let mut sources = Sources::default();
            let file = sources.add(&*main.name, "");
            print::body(&read_bt(
                Path::new(&main.name),
                &main.text,
                file,
                &mut read,
                &mut sources,
                &mut Errors::default(),
            ))
        })
    }
}
