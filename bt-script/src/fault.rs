//! What goes wrong while a script runs.

use std::fmt;

use bt_lang::source::Sources;
use bt_lang::token::Span;

/// A place where the compiled tree would have panicked, or where a script passed a limit.
///
/// The node is halted and fails. The fault goes to the observer, to the context's `Logger` if the
/// dictionary lists one, and to [`Instance::take_fault`](crate::Instance::take_fault).
///
/// ```
/// # use bt_core::prelude::*;
/// # bt_script::dictionary! { Empty {} }
/// let script = bt_script::Script::<(), Empty>::parse("hp.bt", "let hp: u8 = 0;\nLet(hp - 1, => hp)")?;
/// let mut agent = script.instance();
/// assert_eq!(agent.tick(&mut (), &mut ()), Status::Failure);
/// assert_eq!(agent.take_fault().unwrap().to_string(), "hp.bt:2:5: this arithmetic overflows `u8`");
/// # Ok::<(), bt_script::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The file.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The cause.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

impl std::error::Error for Fault {}

/// A fault on its way up. It is boxed, so that results stay small.
#[derive(Debug)]
pub struct Trap(pub(crate) Box<(Span, String)>);

#[doc(hidden)]
pub type Done<T = ()> = Result<T, Trap>;

impl Trap {
    #[cold]
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new((span, message.into())))
    }

    /// For a value that is not of the type that was checked at load.
    #[cold]
    pub(crate) fn mistyped(span: Span) -> Self {
        Self::new(span, "this value is not of its declared type; two listed types may share a name")
    }

    pub(crate) fn locate(self, sources: &Sources) -> Fault {
        let (span, message) = *self.0;
        let (file, line, column) = crate::error::place_of(span, sources);
        Fault { file: file.into(), line, column, message }
    }
}
