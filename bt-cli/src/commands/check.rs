//! `bt check`.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use bt_lang::ast::{Body, ItemKind, Node};
use bt_lang::{catalogue, did_you_mean};
use serde_json::{Value, json};

use crate::failure::{self, Failure};
use crate::folder::{self, Found};
use crate::reader::Options;
use crate::{names, output};

/// The version of the JSON report. Fields may be added without changing it.
const REPORT_VERSION: u32 = 1;
const MAX_NAMES_IN_A_NOTE: usize = 8;

/// Report the mistakes in tree files
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search for .bt files; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In a folder, check every tree: those of other formats, hidden ones and linked ones too
    #[arg(long)]
    all: bool,
    /// Print the mistakes as JSON on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let search = if self.all { all_files } else { bt_files };
        let files: Vec<_> = self.paths.iter().flat_map(|path| search(path)).collect();
        let passed_over = if self.all { Vec::new() } else { passed_over(&self.paths, &files) };
        let mut unchecked = BTreeSet::new();
        let failures: Vec<Failure> = match self.options.reader() {
            Ok(mut reader) => {
                let mut check = |file: Result<PathBuf, Failure>| {
                    let (tree, remarks) = reader.tree_and_remarks(&file?)?;
                    for remark in remarks {
                        let place = tree.sources.place(remark.span).map(|place| place.to_string()).unwrap_or_default();
                        let (name, message, fix) = (remark.name, remark.message, remark.fix);
                        failure::tell(&names::tamed(&format!("warning[{name}]: {place}: {message}; {fix}")));
                    }
                    unchecked.extend(reader.manifest().map_or_else(|| program_nodes(&tree.body), |_| Vec::new()));
                    Ok(())
                };
                files.into_iter().filter_map(|file| check(file).err()).collect()
            }
            Err(failure) => vec![failure],
        };
        if self.json {
            let diagnostics: Vec<Value> = failures.iter().flat_map(diagnostics).collect();
            let mut report = json!({ "version": REPORT_VERSION, "diagnostics": diagnostics });
            if !passed_over.is_empty() {
                report["passed_over"] = passed_over.into();
            }
            output::print(format!("{report:#}\n"))?;
        } else {
            failures.iter().for_each(Failure::show);
            note(&unchecked).inspect(|note| failure::tell(&names::tamed(note)));
            if !passed_over.is_empty() {
                failure::tell("note: these were passed over; `--all` checks them too:");
                passed_over.iter().for_each(|name| failure::tell(&format!("  {}", names::tamed(name))));
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(Failure::Shown) }
    }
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

fn diagnostics(failure: &Failure) -> Vec<Value> {
    fn diagnostic(file: &str, (line, column): (u32, u32), message: &str, help: Option<&str>) -> Value {
        json!({ "file": file, "line": line, "column": column, "message": message, "help": help })
    }
    match failure {
        Failure::Mistakes(error) => {
            let found = error.diagnostics().iter();
            found.map(|it| diagnostic(&it.file, (it.line, it.column), &it.message, it.help.as_deref())).collect()
        }
        Failure::File { name, cause } => vec![diagnostic(name, (0, 0), cause, None)],
        Failure::Shown => Vec::new(),
    }
}
