//! A file's mistakes and lints, and the state of the files in which they were found.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_lang::{catalogue, closest};
use bt_script::__private::{lints, mistakes};
use lsp_types::{
    Code, CodeActionResponse, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity as Severity, Location,
    Position,
};

use super::fixes::{self, Fix};
use super::symbols::Kind;
use super::unit::{OWN_FILE, Unit};
use super::workspace::{Document, Program, Stamp, Workspace};

/// Of each kind. An editor is slow to draw thousands, and they would be no more help.
const MAX_WARNINGS: usize = 500;

pub struct Finding {
    pub diagnostic: Diagnostic,
    pub fix: Option<Fix>,
}

pub struct Report {
    pub findings: Vec<Finding>,
    program: Rc<Program>,
    /// The file itself, and each that it tried to include.
    inputs: Vec<(PathBuf, Stamp)>,
}

impl Report {
    /// A report of nothing, which holds until the file or its dictionary changes.
    pub fn empty(workspace: &Workspace, path: &Path) -> Self {
        let inputs = vec![(path.into(), workspace.stamp(path))];
        Self { findings: Vec::new(), program: workspace.program(path), inputs }
    }

    pub fn of(workspace: &Workspace, path: &Path) -> Self {
        let mut report = Self::empty(workspace, path);
        let Some(text) = workspace.text(path) else { return report };
        let mut read = |included: &Path| {
            report.inputs.push((included.into(), workspace.stamp(included)));
            workspace.included(path, included)
        };
        let found = mistakes(&report.program.loader, path, &text.content, &mut read);
        let Some(unit) = Unit::read(workspace, path, None) else { return report };
        let fault = report.program.fault.iter().map(|fault| finding(&unit, 0..0, Severity::Warning, fault, None));
        report.findings.extend(fault);
        report.findings.extend(found.iter().map(|(mistake, bytes)| error(workspace, &unit, mistake, bytes.clone())));
        if unit.is_whole {
            report.findings.extend(warnings(workspace, &unit));
        }
        if report.program.dictionary.is_none() {
            report.findings.extend(misspelt_built_ins(&unit));
        }
        report
    }

    pub fn is_current(&self, workspace: &Workspace, path: &Path) -> bool {
        self.inputs.iter().all(|(input, stamp)| workspace.stamp(input) == *stamp)
            && Rc::ptr_eq(&self.program, &workspace.program(path))
    }

    /// The fixes of the findings that touch `wanted`.
    pub fn quick_fixes(&self, document: &Document, wanted: lsp_types::Range) -> Vec<CodeActionResponse> {
        let order = |position: Position| (position.line, position.character);
        let touched = self.findings.iter().filter(|Finding { diagnostic: Diagnostic { range, .. }, .. }| {
            order(range.start) <= order(wanted.end) && order(wanted.start) <= order(range.end)
        });
        touched.filter_map(|finding| Some(finding.fix.as_ref()?.action(document, &finding.diagnostic))).collect()
    }
}

fn finding(unit: &Unit, bytes: Range<usize>, severity: Severity, message: &str, help: Option<&str>) -> Finding {
    let message = help.map_or_else(|| message.to_owned(), |help| format!("{message}\nhelp: {help}"));
    let diagnostic = Diagnostic {
        range: unit.text.range(bytes),
        severity: Some(severity),
        source: Some("bt".into()),
        message: message.into(),
        ..Diagnostic::default()
    };
    Finding { diagnostic, fix: None }
}

fn error(workspace: &Workspace, unit: &Unit, mistake: &bt_script::Diagnostic, bytes: Range<usize>) -> Finding {
    let bt_script::Diagnostic { file, line, message, help, .. } = mistake;
    let file = Path::new(file);
    if file == unit.path || *line == 0 {
        let fix = fixes::for_mistake(&unit.text.content, bytes.clone(), message, help.as_deref());
        return Finding { fix, ..finding(unit, bytes, Severity::Error, message, help.as_deref()) };
    }
    // Another file may be right for its other users, so its mistake is shown where this one includes it.
    let name = file.file_name().unwrap_or_default().display();
    let include = unit.include_of(file).unwrap_or_default();
    let mut found = finding(unit, include, Severity::Error, &format!("{name}:{line}: {message}"), help.as_deref());
    found.diagnostic.related_information = workspace.text(file).map(|text| {
        let location = Location { uri: workspace.uri(file), range: text.range(bytes) };
        vec![DiagnosticRelatedInformation { location, message: message.clone() }]
    });
    found
}

/// The lints of the unit's own file.
fn warnings(workspace: &Workspace, unit: &Unit) -> Vec<Finding> {
    let name = unit.path.to_string_lossy();
    let read = |included: &Path| workspace.included(&unit.path, included).map_err(io::Error::other);
    let found = lints(&unit.program.loader, &name, &unit.text.content, read);
    let own = found.into_iter().filter(|warning| warning.file == name).take(MAX_WARNINGS);
    own.map(|warning| {
        let mut found = finding(unit, warning.range.clone(), Severity::Warning, &warning.message, Some(&warning.fix));
        found.diagnostic.code = Some(Code::String(warning.name.into()));
        Finding { fix: fixes::allow(unit, warning.name, warning.range), ..found }
    })
    .collect()
}

/// Without a dictionary any name may be the program's, so these are only pointed out, as `bt check` does.
fn misspelt_built_ins(unit: &Unit) -> Vec<Finding> {
    let resembled = unit.names.symbols.iter().map(|symbol| {
        let is_unknown = symbol.kind == Kind::Node && catalogue::find(&symbol.name).is_none();
        // A function's name is in lower case by choice.
        let is_suspect = is_unknown && symbol.name.starts_with(char::is_uppercase);
        is_suspect.then(|| closest(&symbol.name, catalogue::names()))?
    });
    let resembled: Vec<Option<&str>> = resembled.collect();
    let own = unit.names.mentions.iter().filter(|mention| mention.span.file == OWN_FILE);
    let suspects = own.filter_map(|mention| Some((mention, resembled[mention.symbol]?))).take(MAX_WARNINGS);
    suspects
        .map(|(mention, meant)| {
            let name = &unit.names.symbols[mention.symbol].name;
            let message = format!("`{name}` is not built in, and there is no dictionary to look it up in");
            let help = format!("did you mean `{meant}`?");
            let fix = Some(Fix::replace(mention.span.range(), meant));
            Finding { fix, ..finding(unit, mention.span.range(), Severity::Hint, &message, Some(&help)) }
        })
        .collect()
}
