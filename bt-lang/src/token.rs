//! Owned tokens. They form a flat list, so no input can make a walk over them recurse.

pub use crate::text::Text;

/// A range in a source.
///
/// In a file it counts bytes. In file [`Span::MACRO`] it counts the macro's tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file's number in [`Sources`](crate::source::Sources).
    pub file: u32,
    /// The first position.
    pub start: u32,
    /// The position after the last.
    pub end: u32,
}

impl Span {
    /// The file number of tokens that came from a macro's input.
    pub const MACRO: u32 = 0;

    /// The span of `range` in `file`.
    pub fn new(file: u32, range: std::ops::Range<usize>) -> Self {
        let clamp = |position| u32::try_from(position).unwrap_or(u32::MAX);
        Self { file, start: clamp(range.start), end: clamp(range.end) }
    }

    /// The whole of `file`, however long it is.
    pub fn all_of(file: u32) -> Self {
        Self { file, start: 0, end: u32::MAX }
    }

    /// Whether the two share a position, or meet.
    pub fn touches(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.end && other.start <= self.end
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file { Span { end: last.end.max(self.end), ..self } } else { self }
    }

    /// The positions covered.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// What a token is. Its text says the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or keyword, with its `r#` if raw.
    Ident,
    /// A lifetime, with its quote.
    Lifetime,
    /// A number, string or character, as written.
    Literal,
    /// One punctuation character.
    Punct {
        /// Whether more punctuation follows without a space.
        joint: bool,
    },
    /// `(`, `[` or `{`. Brackets always balance.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// One line of a doc comment, without its slashes.
    Doc,
}

/// One token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: Kind,
    /// How it was written.
    pub text: Text,
    /// Where it was written.
    pub span: Span,
}

impl Token {
    /// Whether this is the word, punctuation character or bracket `text`.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text == text && !matches!(self.kind, Kind::Literal | Kind::Doc)
    }

    /// The text without a raw prefix.
    #[inline]
    pub fn name(&self) -> &str {
        self.text.strip_prefix("r#").unwrap_or(&self.text)
    }

    /// Whether this is a name that is not one of Rust's keywords.
    pub fn is_plain_name(&self) -> bool {
        // `gen` is an ordinary name before the 2024 edition, and starts no expression in that one.
        self.kind == Kind::Ident && (!is_keyword(&self.text) || self.is("gen"))
    }

    /// Whether this ends a value, so that a `-`, `&` or `|` after it has two sides.
    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Literal | Kind::Close)
            || self.is_plain_name()
            || ["true", "false", "self", "?"].iter().any(|word| self.is(word))
    }
}

/// Whether Rust reserves `word`.
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "Self"
            | "abstract"
            | "as"
            | "async"
            | "await"
            | "become"
            | "box"
            | "break"
            | "const"
            | "continue"
            | "crate"
            | "do"
            | "dyn"
            | "else"
            | "enum"
            | "extern"
            | "false"
            | "final"
            | "fn"
            | "for"
            | "gen"
            | "if"
            | "impl"
            | "in"
            | "let"
            | "loop"
            | "macro"
            | "match"
            | "mod"
            | "move"
            | "mut"
            | "override"
            | "priv"
            | "pub"
            | "ref"
            | "return"
            | "self"
            | "static"
            | "struct"
            | "super"
            | "trait"
            | "true"
            | "try"
            | "type"
            | "typeof"
            | "unsafe"
            | "unsized"
            | "use"
            | "virtual"
            | "where"
            | "while"
            | "yield"
            | "$crate"
    )
}

/// Whether `tokens` begin with the operator `operator`, written without spaces.
#[inline]
pub fn starts_with(tokens: &[Token], operator: &str) -> bool {
    let length = operator.len();
    // Most tokens are ruled out by their kind alone.
    matches!(tokens.first(), Some(Token { kind: Kind::Punct { .. }, .. }))
        && tokens.len() >= length
        && tokens.iter().zip(operator.bytes()).enumerate().all(|(index, (token, byte))| {
            matches!(token.kind, Kind::Punct { joint } if joint || index + 1 == length)
                && token.text.as_bytes() == [byte]
        })
}

/// The operator that `tokens` begin with: the longest that Rust has, or else one token's text.
pub fn operator(tokens: &[Token]) -> &str {
    const LONG: [&str; 22] = [
        "..=", "<<=", ">>=", "::", "=>", "->", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "..", "+=", "-=", "*=",
        "/=", "%=", "|=", "&=",
    ];
    let is_joint = tokens.first().is_some_and(|token| token.kind == Kind::Punct { joint: true });
    let is_next =
        |operator: &&str| tokens[0].text.as_bytes() == &operator.as_bytes()[..1] && starts_with(tokens, operator);
    let long = if is_joint { LONG.iter().copied().find(is_next) } else { None };
    long.or(tokens.first().map(|token| token.text.as_str())).unwrap_or_default()
}

/// The index after the token at `index`, or after its closing bracket if it opens one.
pub fn skip(tokens: &[Token], index: usize) -> usize {
    let mut depth = 0_isize;
    for (offset, token) in tokens.get(index..).unwrap_or_default().iter().enumerate() {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return index + offset + 1;
        }
    }
    tokens.len()
}

/// The index after the `>` that closes the `<` at `index`, if one does.
pub fn skip_angles(tokens: &[Token], mut index: usize) -> Option<usize> {
    let mut depth = 0_usize;
    while let Some(token) = tokens.get(index) {
        if starts_with(&tokens[index..], "->") {
            index += 1;
        } else if token.is("<") {
            depth += 1;
        } else if token.is(">") {
            depth = depth.checked_sub(1)?;
            if depth == 0 {
                return Some(index + 1);
            }
        } else if token.kind == Kind::Close || token.is(";") {
            return None;
        }
        index = skip(tokens, index);
    }
    None
}

/// The span from the first of `tokens` to the last.
pub fn span_of(tokens: &[Token]) -> Span {
    tokens.first().zip(tokens.last()).map_or_else(Span::default, |(first, last)| first.span.to(last.span))
}
