//! `bt check`.

mod report;
mod search;
mod unchecked;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bt_formats::behavior3::Remark;
use bt_lang::Error;
use bt_lang::analysis::{self, MAX_OPTIONS, Program};
use bt_script::__private::Warning;

use crate::failure::Failure;
use crate::names;
use crate::reader::{Options, Reader, Tree};
use crate::rust::{Blocks, NO_BLOCK};
use report::Report;

/// Report the mistakes in tree files, and warn of likely ones
#[derive(clap::Args)]
pub struct Args {
    /// Tree files, Rust files with `bt!` blocks, or folders to search for .bt files; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In a folder, check every tree: those of other formats, hidden ones and linked ones too
    #[arg(long)]
    all: bool,
    /// Print the report as JSON on standard output
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    /// Print the most leaf calls that one tick of each tree can make
    #[arg(long)]
    bounds: bool,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let search = if self.all { search::all_files } else { search::bt_files };
        let files: Vec<_> = self.paths.iter().flat_map(|path| search(path)).collect();
        let mut report = Report::new(self.bounds);
        if !self.all {
            report.passed_over = search::passed_over(&self.paths, &files);
        }
        match self.options.reader() {
            Ok(reader) => check_all(files, reader, &mut report),
            Err(failure) => report.failures.push(failure),
        }
        if self.json { report.print_json() } else { report.show() }?;
        let is_refused = !report.failures.is_empty() || (self.deny_warnings && report.has_warnings());
        if is_refused { Err(Failure::Shown) } else { Ok(()) }
    }
}

fn check_all(files: Vec<Result<PathBuf, Failure>>, mut reader: Reader, report: &mut Report) {
    let program = Program::of(reader.manifest());
    let mut unchecked_nodes = BTreeSet::new();
    let mut without_blocks = Vec::new();
    let count = files.len();
    for file in files {
        let checked = file.and_then(|path| {
            if names::is_rust(&path) {
                let has_blocks = check_rust(&path, &mut reader, report)?;
                without_blocks.extend((!has_blocks).then(|| Failure::file(&path, NO_BLOCK)));
                return Ok(());
            }
            let (Tree { body, sources }, remarks) = reader.tree_and_remarks(&path)?;
            for Remark { name, span, message, fix } in remarks {
                report.warn(Warning::new(name, Error::new(span, message).help(fix), &sources));
            }
            if reader.manifest().is_none() {
                unchecked_nodes.extend(unchecked::program_nodes(&body));
            }
            let file_name = PathBuf::from(names::name(&path));
            let tree_name = file_name.file_stem().unwrap_or_default().to_string_lossy();
            report.add(analysis::script(body, &tree_name, &program), &sources);
            Ok(())
        });
        report.failures.extend(checked.err());
    }
    // `src/*.rs` names many files without a tree, which is a mistake only if that leaves nothing to check.
    if without_blocks.len() == count {
        report.failures.extend(without_blocks);
    }
    report.unchecked_nodes = unchecked::note(&unchecked_nodes);
}

/// Says whether the file has a block.
fn check_rust(path: &Path, reader: &mut Reader, report: &mut Report) -> Result<bool, Failure> {
    let blocks = Blocks::read(path, reader.root.as_deref(), &mut reader.inputs)?;
    let program = blocks.program(reader.manifest());
    let Blocks { bodies, templates, sources, mut errors, .. } = blocks;
    let analysed = analysis::blocks(&bodies, &program, &mut errors);
    Failure::if_any(errors, &sources)?;
    let mut leave_out = |what: String| report.left_out.push(format!("{}: {what}", names::name(path)));
    if templates > 0 {
        leave_out("a block that holds a macro's `$` variables is not checked".into());
    }
    if analysed.is_none() {
        leave_out(format!("its blocks have more than {MAX_OPTIONS} `cfg` options, so they get no lints or bounds"));
    }
    report.add(analysed.unwrap_or_default(), &sources);
    Ok(!bodies.is_empty())
}
