//! Why a script or a dictionary was refused.

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use bt_core::__private::text::is_disruptive;
use bt_lang::source::Sources;

/// How much of a line is shown on each side of a mistake, in bytes.
const CONTEXT: usize = 120;

/// Every mistake in a script. It displays as rustc would show them.
///
/// ```
/// # bt_script::dictionary! { Empty {} }
/// let error = bt_script::Script::<(), Empty>::parse("guard.bt", "Sequnce[Fail]").unwrap_err();
/// let first = &error.diagnostics()[0];
/// assert_eq!((first.line, first.column), (1, 1));
/// assert_eq!(first.help.as_deref(), Some("did you mean `Sequence`?"));
/// assert!(error.to_string().starts_with("error: the dictionary has no node `Sequnce`\n --> guard.bt:1:1"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

/// One mistake. It displays as [`Error`] does.
///
/// ```
/// let error = bt_script::Loader::new().check_text("guard.bt", "Wait(500)").unwrap_err();
/// for mistake in error.diagnostics() {
///     assert_eq!(format!("{}:{}: {}", mistake.file, mistake.line, mistake.message), "guard.bt:1: `Wait(500)` has no unit");
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file.
    pub file: String,
    /// The line, from 1. It is 0 for a mistake of the whole file.
    pub line: u32,
    /// The column, in characters from 1.
    pub column: u32,
    /// The cause.
    pub message: String,
    /// The fix, if one is known.
    pub help: Option<String>,
    /// Part of the line, and the guilty bytes of that.
    excerpt: Option<(String, std::ops::Range<usize>)>,
    /// The guilty bytes of the file.
    pub(crate) range: std::ops::Range<usize>,
}

impl Error {
    /// The mistakes, in the order of the source.
    #[must_use]
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// The same text as `Display`, with a terminal's colours.
    #[must_use]
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// A mistake at a line and column of `file`, or of all of it if they are 0.
    pub(crate) fn at(file: &str, (line, column): (u32, u32), message: String) -> Self {
        Self(vec![Diagnostic { file: file.into(), line, column, message, help: None, excerpt: None, range: 0..0 }])
    }

    pub(crate) fn in_file(path: &Path, message: String) -> Self {
        Self::at(&path.to_string_lossy(), (0, 0), message)
    }

    fn render(&self, renderer: &Renderer) -> String {
        self.0.iter().map(|diagnostic| diagnostic.render(renderer, None)).collect::<Vec<_>>().join("\n\n")
    }
}

/// Locates errors in their sources.
pub fn report(errors: Vec<bt_lang::Error>, sources: &Sources) -> Error {
    Error(errors.into_iter().map(|error| locate(error, sources)).collect())
}

pub(crate) fn locate(bt_lang::Error { span, message, help }: bt_lang::Error, sources: &Sources) -> Diagnostic {
    let (file, line, column) = place_of(span, sources);
    let excerpt = sources.file(span.file).and_then(|file| excerpt(&file.text, span.range()));
    Diagnostic { file: file.into(), line, column, message, help, excerpt, range: span.range() }
}

/// The file, line and column of `span`. They are empty and 0 if it is in no file.
pub(crate) fn place_of(span: bt_lang::token::Span, sources: &Sources) -> (&str, u32, u32) {
    sources.place(span).map_or(("", 0, 0), |place| (place.file, place.line, place.column))
}

fn excerpt(text: &str, guilty: std::ops::Range<usize>) -> Option<(String, std::ops::Range<usize>)> {
    let (before, after) = text.split_at_checked(guilty.start)?;
    let before = before.rsplit('\n').next()?;
    let after = after.split('\n').next()?;
    let before = (before.len().saturating_sub(CONTEXT)..).find_map(|start| before.get(start..))?;
    let after = (0..=after.len().min(CONTEXT)).rev().find_map(|end| after.get(..end))?;
    let (marked, rest) = after.split_at_checked(guilty.len().min(after.len()))?;
    // The renderer expands tabs and pictures ASCII's other control characters, but lets most of the rest through.
    let safe = |part: &str| part.replace(|c: char| !c.is_ascii() && is_disruptive(c), "\u{fffd}");
    let before = safe(before);
    let marked = safe(marked);
    Some((format!("{before}{marked}{}", safe(rest)), before.len()..before.len() + marked.len()))
}

/// `text`, short and without the characters that would steer a terminal or reorder a line.
fn tamed(text: &str) -> String {
    let safe = text.chars().map(|c| if is_disruptive(c) && c != '\n' { '\u{fffd}' } else { c });
    safe.take(600).chain(text.chars().nth(600).map(|_| '…')).collect()
}

impl Diagnostic {
    /// As an error, or as a warning if it has the name of a `lint`.
    pub(crate) fn render(&self, renderer: &Renderer, lint: Option<&str>) -> String {
        let title = |message: String| match lint {
            Some(lint) => Level::WARNING.primary_title(message).id(lint),
            None => Level::ERROR.primary_title(message),
        };
        let file = tamed(&self.file);
        let message = tamed(&self.message);
        let Some((line, guilty)) = &self.excerpt else {
            let place = if self.line == 0 { file } else { format!("{file}:{}:{}", self.line, self.column) };
            return renderer.render(&[Group::with_title(title(format!("{place}: {message}")))]);
        };
        let mark = AnnotationKind::Primary.span(guilty.clone());
        let snippet = Snippet::source(line).line_start(self.line as usize).annotation(mark);
        let title = title(message);
        let help = self.help.as_deref().map(|help| Level::HELP.message(tamed(help)));
        // The renderer counts columns from the excerpt's start, which for a long line is not the line's.
        let group = if line[..guilty.start].chars().count() + 1 == self.column as usize {
            title.element(snippet.path(file))
        } else {
            let origin = Origin::path(file).line(self.line as usize).char_column(self.column as usize);
            title.element(origin).element(snippet)
        };
        renderer.render(&[group.elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain(), None))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// As `Display`, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
