//! `bt check`.

mod report;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use bt_lang::analysis::{self, MAX_OPTIONS, Program};
use bt_lang::ast::{Body, ItemKind, Node};
use bt_lang::{catalogue, did_you_mean};

use crate::failure::Failure;
use crate::folder::{self, Found};
use crate::names;
use crate::reader::{Options, Reader, Tree};
use crate::rust::{Blocks, NO_BLOCK};
use report::Report;

const MAX_NAMES_IN_A_NOTE: usize = 8;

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
        let search = if self.all { all_files } else { bt_files };
        let files: Vec<_> = self.paths.iter().flat_map(|path| search(path)).collect();
        let mut report = Report::new(self.bounds);
        if !self.all {
            report.passed_over = passed_over(&self.paths, &files);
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
    let mut unchecked = BTreeSet::new();
    let mut without_blocks = Vec::new();
    let count = files.len();
    for file in files {
        let checked = file.and_then(|path| {
            if names::is_rust(&path) {
                let has_blocks = check_rust(&path, &mut reader, report)?;
                without_blocks.extend((!has_blocks).then(|| Failure::file(&path, NO_BLOCK)));
                return Ok(());
            }
            let Tree { body, sources } = reader.tree(&path)?;
            unchecked.extend(reader.manifest().map_or_else(|| program_nodes(&body), |_| Vec::new()));
            let name = PathBuf::from(names::name(&path));
            report.add(
                analysis::script(body, &name.file_stem().unwrap_or_default().to_string_lossy(), &program),
                &sources,
            );
            Ok(())
        });
        report.failures.extend(checked.err());
    }
    // `src/*.rs` names many files without a tree, which is a mistake only if that leaves nothing to check.
    if without_blocks.len() == count {
        report.failures.extend(without_blocks);
    }
    report.unchecked_nodes = note(&unchecked);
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

fn bt_files(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    at_least_one(folder::files(path, &["bt"]), path, "it holds no .bt file")
}

fn all_files(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if !folder::is_folder(path) {
        return vec![Ok(path.into())];
    }
    let mut files = Vec::new();
    let mut searched = HashSet::new();
    let mut folders = VecDeque::from([path.to_owned()]);
    while let Some(next) = folders.pop_front() {
        for found in folder::all_trees(&next, &mut searched) {
            match found {
                Found::Tree(file) => files.push(Ok(file)),
                Found::LinkedFolder(link) => folders.push_back(link),
                Found::Unreadable(_, failure) => files.push(Err(failure)),
            }
        }
    }
    at_least_one(files, path, "it holds no tree file")
}

/// Passing a folder in which nothing was checked would mislead.
fn at_least_one(found: Vec<Result<PathBuf, Failure>>, folder: &Path, cause: &str) -> Vec<Result<PathBuf, Failure>> {
    if found.is_empty() { vec![Err(Failure::file(folder, cause))] } else { found }
}

/// The names of what `--all` would add to `files`.
fn passed_over(paths: &[PathBuf], files: &[Result<PathBuf, Failure>]) -> Vec<String> {
    let checked: HashSet<&Path> = files.iter().flatten().chain(paths).map(PathBuf::as_path).collect();
    let mut searched = HashSet::new();
    let folders = paths.iter().filter(|path| folder::is_folder(path));
    let found = folders.flat_map(|path| folder::all_trees(path, &mut searched));
    found.filter(|found| !checked.contains(found.path())).map(|found| names::name(found.path())).collect()
}

/// The names of the nodes that are neither built in nor declared in `body`.
fn program_nodes(body: &Body) -> Vec<String> {
    let mut used = Vec::new();
    let mut declared = HashSet::new();
    let mut bodies = vec![body];
    let mut nodes = Vec::<&Node>::new();
    while let Some(body) = bodies.pop() {
        nodes.extend(&body.root);
        for item in &body.items {
            match &item.kind {
                ItemKind::Tree(tree) => {
                    declared.insert(&tree.name.text);
                    bodies.push(&tree.body);
                }
                ItemKind::Alias(name, path) => {
                    declared.insert(&name.text);
                    used.push(path.text().into_owned());
                }
                _ => {}
            }
        }
    }
    while let Some(node) = nodes.pop() {
        used.push(node.path.text().into_owned());
        nodes.extend(node.enabled_children());
    }
    used.retain(|name| !declared.contains(name) && catalogue::find(name).is_none());
    used
}

/// Names the nodes that passed unseen, and first those that may be a built-in node misspelt.
fn note(unchecked: &BTreeSet<String>) -> Option<String> {
    let describe = |name: &String| match did_you_mean(name, catalogue::names()) {
        Some(hint) => (false, format!("`{name}` ({hint})")),
        None => (true, format!("`{name}`")),
    };
    let sorted: BTreeSet<_> = unchecked.iter().map(describe).collect();
    let mut names: Vec<String> = sorted.into_iter().take(MAX_NAMES_IN_A_NOTE).map(|(_, text)| text).collect();
    names.extend((unchecked.len() > names.len()).then(|| format!("and {} more", unchecked.len() - names.len())));
    let names = Some(names.join(", ")).filter(|names| !names.is_empty())?;
    Some(format!("note: without `--dictionary`, keys are not checked, nor are these nodes: {names}"))
}
