//! Mistakes in a tree, gathered so that independent ones are reported together.

use crate::limits::MAX_ERRORS;
use crate::token::Span;

/// Each costs as much to find as a mistake, so they need a bound too.
const MAX_ECHOES: usize = 10 * MAX_ERRORS;

/// One mistake: where it is, what is wrong, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The guilty tokens.
    pub span: Span,
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// The fix.
    pub help: Option<String>,
}

impl Error {
    /// An error without a fix.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None }
    }

    /// Adds the fix.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    /// Adds the fix, if there is one.
    #[must_use]
    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }
}

/// The mistakes found so far, up to [`MAX_ERRORS`].
#[derive(Clone, Debug, Default)]
pub struct Errors {
    found: Vec<Error>,
    /// The places where a further mistake may be only an echo of one that is known.
    doubts: Vec<Span>,
    /// How many have been dropped there.
    echoes: usize,
}

impl Errors {
    /// Records a mistake, unless it is already known or may be an echo.
    pub fn push(&mut self, error: Error) {
        if self.is_full() || self.found.contains(&error) {
            return;
        }
        match self.doubts.iter().any(|doubt| doubt.touches(error.span)) {
            true => self.echoes += 1,
            false => self.found.push(error),
        }
    }

    /// Drops all further mistakes in `span`, whose reading is a guess after a mistake that has been recorded.
    pub(crate) fn doubt(&mut self, span: Span) {
        // A text must never pass because its only mistakes were dropped.
        if !self.is_empty() {
            self.doubts.push(span);
        }
    }

    /// Records the mistake in `result`, if any.
    pub fn keep<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Whether nothing is wrong so far.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether further mistakes would be dropped, so that looking for them is wasted work.
    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_ERRORS || self.echoes >= MAX_ECHOES
    }

    /// The mistakes in source order.
    pub fn into_sorted(mut self) -> Vec<Error> {
        self.found.sort_by_key(|error| error.span);
        self.found
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    let allowed = (length / 3).max(1);
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| length <= 64 && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// A "did you mean" line for [`closest`].
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, candidates).map(|name| format!("did you mean `{name}`?"))
}

/// Names in backticks, with commas between them.
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
