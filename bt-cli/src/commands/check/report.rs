//! What `bt check` has found, as text or as JSON.

use std::collections::HashSet;

use bt_lang::analysis::{self, Bound};
use bt_lang::source::Sources;
use bt_lang::token::Span;
use bt_script::__private::Warning;
use serde_json::{Value, json};

use crate::failure::{Failure, tell};
use crate::names::tamed;
use crate::output;

/// The version of the JSON report. Fields may be added without changing it.
const VERSION: u32 = 1;

#[derive(Default)]
pub struct Report {
    pub failures: Vec<Failure>,
    warnings: Vec<Warning>,
    /// The name, file, line and column of each warning.
    warned: HashSet<(&'static str, String, u32, u32)>,
    /// `None` unless they were asked for.
    bounds: Option<Vec<Figure>>,
    /// The trees in a folder that only `--all` checks.
    pub passed_over: Vec<String>,
    /// What could not be done for a Rust file.
    pub left_out: Vec<String>,
    /// The note of the nodes that only a dictionary could check.
    pub unchecked_nodes: Option<String>,
}

/// One tree's bound.
struct Figure {
    tree: String,
    place: Place,
    leaf_calls: Result<u64, (Place, String)>,
}

#[derive(Default)]
struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl Report {
    pub fn new(has_bounds: bool) -> Self {
        Self { bounds: has_bounds.then(Vec::new), ..Self::default() }
    }

    pub fn add(&mut self, analysed: analysis::Report, sources: &Sources) {
        for finding in analysed.findings {
            self.warn(Warning::new(finding.lint.name(), finding.said, sources));
        }
        if let Some(figures) = &mut self.bounds {
            figures.extend(analysed.bounds.into_iter().map(|bound| Figure::new(bound, sources)));
        }
    }

    /// Adds a warning, unless another file that includes its file has brought it.
    pub fn warn(&mut self, warning: Warning) {
        let file = bt_lang::include::tidy(warning.file.as_ref()).to_string_lossy().into();
        if self.warned.insert((warning.name, file, warning.diagnostic.line, warning.diagnostic.column)) {
            self.warnings.push(warning);
        }
    }

    pub fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub fn show(&self) -> Result<(), Failure> {
        self.warnings.iter().for_each(|warning| tell(&(warning.colored() + "\n")));
        self.failures.iter().for_each(Failure::show);
        if self.has_warnings() {
            tell("note: `#[allow(name)]` on a node or a declaration silences the warning of that name");
        }
        self.left_out.iter().for_each(|what| tell(&tamed(&format!("note: {what}"))));
        self.unchecked_nodes.iter().for_each(|note| tell(&tamed(note)));
        if !self.passed_over.is_empty() {
            tell("note: these were passed over; `--all` checks them too:");
            self.passed_over.iter().for_each(|name| tell(&format!("  {}", tamed(name))));
        }
        let Some(figures) = &self.bounds else { return Ok(()) };
        output::print(figures.iter().map(|figure| tamed(&figure.line()) + "\n").collect::<String>())
    }

    pub fn print_json(&self) -> Result<(), Failure> {
        let diagnostics: Vec<Value> = self.failures.iter().flat_map(diagnostics).collect();
        let mut report = json!({ "version": VERSION, "diagnostics": diagnostics });
        let lists: [(&str, Vec<Value>); 3] = [
            ("warnings", self.warnings.iter().map(warning).collect()),
            ("passed_over", self.passed_over.iter().cloned().map(Value::from).collect()),
            ("left_out", self.left_out.iter().cloned().map(Value::from).collect()),
        ];
        for (field, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            report[field] = list.into();
        }
        if let Some(figures) = &self.bounds {
            report["bounds"] = figures.iter().map(Figure::json).collect();
        }
        output::print(format!("{report:#}\n"))
    }
}

impl Figure {
    fn new(Bound { tree, span, leaf_calls }: Bound, sources: &Sources) -> Self {
        let leaf_calls = leaf_calls.map_err(|cause| (Place::of(cause.span, sources), cause.message));
        Self { tree, place: Place::of(span, sources), leaf_calls }
    }

    fn line(&self) -> String {
        let Self { tree, place, .. } = self;
        match &self.leaf_calls {
            Ok(1) => format!("{place}: `{tree}` makes at most 1 leaf call in a tick"),
            Ok(calls) => format!("{place}: `{tree}` makes at most {calls} leaf calls in a tick"),
            Err((culprit, cause)) => format!("{place}: `{tree}` has no bound: {culprit}: {cause}"),
        }
    }

    fn json(&self) -> Value {
        let Place { file, line, column } = &self.place;
        let unbounded = self.leaf_calls.as_ref().err().map(|(Place { file, line, column }, cause)| {
            json!({ "file": file, "line": line, "column": column, "message": cause })
        });
        json!({
            "tree": self.tree, "file": file, "line": line, "column": column,
            "leaf_calls": self.leaf_calls.as_ref().ok(), "unbounded": unbounded,
        })
    }
}

impl Place {
    fn of(span: Span, sources: &Sources) -> Self {
        let place = sources.place(span);
        place.map(|place| Self { file: place.file.into(), line: place.line, column: place.column }).unwrap_or_default()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

fn diagnostic(file: &str, (line, column): (u32, u32), message: &str, help: Option<&str>) -> Value {
    json!({ "file": file, "line": line, "column": column, "message": message, "help": help })
}

fn located(it: &bt_script::Diagnostic) -> Value {
    diagnostic(&it.file, (it.line, it.column), &it.message, it.help.as_deref())
}

fn warning(warning: &Warning) -> Value {
    let mut fields = located(&warning.diagnostic);
    fields["name"] = warning.name.into();
    fields
}

fn diagnostics(failure: &Failure) -> Vec<Value> {
    match failure {
        Failure::Mistakes(error) => error.diagnostics().iter().map(located).collect(),
        Failure::File { name, cause } => vec![diagnostic(name, (0, 0), cause, None)],
        Failure::Shown => Vec::new(),
    }
}
