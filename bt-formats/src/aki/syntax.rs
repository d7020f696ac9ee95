//! The grammar of both versions: text to declarations, nodes and values, with no meaning yet.

use bt_core::__private::text::is_disruptive;
use bt_lang::limits::{MAX_BRACKETS, MAX_BYTES, MAX_NODES};
use bt_lang::token::Span;
use bt_lang::{Error, did_you_mean, lex};

/// Each variable type and its Rust type. `Object` has an `Option` of its class.
pub(super) const VARIABLE_TYPES: [(&str, &str); 9] = [
    ("Int", "i32"),
    ("Float", "f32"),
    ("Bool", "bool"),
    ("String", "String"),
    ("Vector2", "Vec2"),
    ("Vector3", "Vec3"),
    ("Vector2Int", "IVec2"),
    ("Vector3Int", "IVec3"),
    ("Object", "Option"),
];

const MAX_PROPERTIES: usize = 64;
const COMMENT: &str = "///";

/// A run of characters, or what stands between quotes.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub quoted: bool,
    pub span: Span,
}

pub(super) enum Value<'a> {
    Word(Word<'a>),
    Tuple(Vec<Word<'a>>, Span),
    List(Vec<Value<'a>>, Span),
    Node(Node<'a>),
    /// The name after `=>`.
    Variable(Word<'a>),
}

pub(super) struct Node<'a> {
    pub name: Word<'a>,
    pub properties: Vec<(Word<'a>, Value<'a>)>,
    pub span: Span,
}

pub(super) struct Declaration<'a> {
    /// The Rust type, from [`VARIABLE_TYPES`].
    pub ty: Word<'a>,
    pub global: bool,
    pub name: Word<'a>,
    /// An `Object`'s assembly-qualified class.
    pub class: Option<Word<'a>>,
    pub value: Value<'a>,
}

pub(super) enum Statement<'a> {
    Comment(&'a str),
    Declaration(Declaration<'a>),
    Node(Node<'a>),
}

impl Word<'_> {
    /// The text, fit for a message.
    pub fn shown(&self) -> String {
        let shown = |c: char| if is_disruptive(c) { c.escape_debug().to_string() } else { c.into() };
        self.text.chars().take(40).map(shown).collect()
    }

    /// An error at this word. If it holds full-width punctuation, that is the likelier cause.
    pub fn refuse(&self, message: String) -> Error {
        self.full_width().unwrap_or_else(|| Error::new(self.span, message))
    }

    /// The error for a word that cannot be the name of `what`.
    pub fn unfit(&self, what: &str) -> Error {
        let error = self.refuse(format!("`{}` cannot be the name of {what}", self.shown()));
        if error.help.is_some() { error } else { error.help("use letters, digits and `_`") }
    }

    fn full_width(&self) -> Option<Error> {
        let (at, found) = self.text.char_indices().find(|&(_, c)| !self.quoted && lex::ascii_twin(c).is_some())?;
        let start = self.span.range().start + at;
        Some(lex::stray_character(found, Span::new(self.span.file, start..start + found.len_utf8())))
    }
}

impl Value<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Word(word) | Self::Variable(word) => word.span,
            Self::Tuple(_, span) | Self::List(_, span) => *span,
            Self::Node(node) => node.span,
        }
    }
}

/// The Rust type that `word` declares, and whether it stands between `$`.
pub(super) fn variable_type(word: &str) -> Option<(&'static str, bool)> {
    let global = word.strip_prefix('$').and_then(|word| word.strip_suffix('$'));
    let (_, ty) = VARIABLE_TYPES.iter().find(|(name, _)| *name == global.unwrap_or(word))?;
    Some((ty, global.is_some()))
}

/// The length of the unquoted word that `text` starts with.
pub(super) fn word_length(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| is_space(c) || "()[],:\"".contains(c) || text[at..].starts_with("=>");
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Where the first free-standing `///` in `text` is.
pub(super) fn comment_mark(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let length = word_length(&text[at..]);
        if &text[at..at + length] == COMMENT {
            return Some(at);
        }
        at += length.max(first.len_utf8());
    }
    None
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Stops at the first mistake: without keywords or separators at the top level, what follows one is guesswork.
pub(super) fn parse(text: &str, file: u32) -> Result<Vec<Statement<'_>>, Error> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Error::new(Span::new(file, 0..0), message));
    }
    let mut parser = Parser { text, file, at: 0, last_word: None, open: Vec::new(), nodes: 0 };
    let mut statements = Vec::new();
    while !parser.rest().is_empty() {
        statements.push(parser.statement()?);
    }
    Ok(statements)
}

struct Parser<'a> {
    text: &'a str,
    file: u32,
    at: usize,
    last_word: Option<Word<'a>>,
    /// Where each bracket that is still open stands.
    open: Vec<usize>,
    nodes: usize,
}

impl<'a> Parser<'a> {
    /// The text from the next token on.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start_matches(is_space);
        self.at = self.text.len() - rest.len();
        rest
    }

    fn span(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.at += if found { symbol.len() } else { 0 };
        found
    }

    fn expected(&mut self, what: &str) -> Error {
        let rest = self.rest();
        if let Some(likelier) = self.last_word.and_then(|word| word.full_width()) {
            return likelier;
        }
        let span = |start: usize, length: usize| Span::new(self.file, start..start + length);
        match (rest.chars().next(), self.open.last()) {
            (Some(first), _) => {
                let length = if rest.starts_with("=>") { 2 } else { word_length(rest).max(first.len_utf8()) };
                let found = Word { text: &rest[..length], quoted: false, span: span(self.at, length) };
                found.refuse(format!("expected {what}, found `{}`", found.shown()))
            }
            (_, Some(&at)) => Error::new(span(at, 1), format!("this `{}` is never closed", &self.text[at..=at])),
            _ => Error::new(span(self.text.trim_end().len(), 0), format!("expected {what}, but the text ends")),
        }
    }

    fn comment(&mut self) -> Result<Option<&'a str>, Error> {
        let rest = self.rest();
        if !rest.starts_with(COMMENT) || word_length(rest) != COMMENT.len() {
            return Ok(None);
        }
        let inside = &rest[COMMENT.len()..];
        let length = comment_mark(inside).ok_or_else(|| {
            Error::new(Span::new(self.file, self.at..self.at + COMMENT.len()), "this comment is never closed")
                .help("a comment ends with a second `///`, not with its line")
        })?;
        self.at += length + 2 * COMMENT.len();
        Ok(Some(&inside[..length]))
    }

    fn skip_comments(&mut self) -> Result<(), Error> {
        while self.comment()?.is_some() {}
        Ok(())
    }

    fn word(&mut self, what: &str) -> Result<Word<'a>, Error> {
        let rest = self.rest();
        let start = self.at;
        let (text, quoted) = match rest.strip_prefix('"') {
            Some(body) => {
                let unclosed = || Error::new(Span::new(self.file, start..start + 1), "this string is never closed");
                (body.split_once('"').ok_or_else(unclosed)?.0, true)
            }
            None if word_length(rest) == 0 => return Err(self.expected(what)),
            None => (&rest[..word_length(rest)], false),
        };
        self.at += text.len() + if quoted { 2 } else { 0 };
        Ok(*self.last_word.insert(Word { text, quoted, span: self.span(start) }))
    }

    fn statement(&mut self) -> Result<Statement<'a>, Error> {
        if let Some(comment) = self.comment()? {
            return Ok(Statement::Comment(comment));
        }
        let first = self.word("a variable or a node")?;
        if first.text.starts_with("//") {
            let error = Error::new(first.span, "this is not a comment in AkiBTDSL");
            return Err(error.help("write `/// text ///`, with spaces around the text"));
        }
        if self.rest().starts_with('(') {
            return self.node(first).map(Statement::Node);
        }
        let Some((ty, global)) = variable_type(first.text) else {
            let help = did_you_mean(first.text.trim_matches('$'), VARIABLE_TYPES.map(|(name, _)| name));
            let error = first.refuse(format!("`{}` is not a variable's type, and no `(` follows it", first.shown()));
            let help = help.unwrap_or_else(|| "write `Type name value` or `Node(property: value)`".into());
            return Err(if error.help.is_some() { error } else { error.help(help) });
        };
        self.declaration(Word { text: ty, ..first }, global).map(Statement::Declaration)
    }

    fn declaration(&mut self, ty: Word<'a>, global: bool) -> Result<Declaration<'a>, Error> {
        let name = self.word("the variable's name")?;
        let mut class = None;
        let mut value = self.value()?;
        if let Value::Word(word) = value
            && ty.text == "Option"
            && word.quoted
            && word.text.contains(['.', ','])
        {
            class = Some(word);
            value = self.value()?;
        }
        if matches!(value, Value::Node(_)) {
            return Err(name.refuse(format!("the variable `{}` needs a value", name.shown())));
        }
        Ok(Declaration { ty, global, name, class, value })
    }

    fn node(&mut self, name: Word<'a>) -> Result<Node<'a>, Error> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(Error::new(name.span, format!("this tree has more nodes than the limit of {MAX_NODES}")));
        }
        let properties = self.separated(")", Self::property)?;
        if let Some((surplus, _)) = properties.get(MAX_PROPERTIES) {
            return Err(Error::new(surplus.span, format!("a node takes at most {MAX_PROPERTIES} properties")));
        }
        Ok(Node { name, properties, span: self.span(name.span.range().start) })
    }

    fn property(&mut self) -> Result<(Word<'a>, Value<'a>), Error> {
        let key = self.word("a property's name")?;
        if self.eat("=>") {
            Ok((key, Value::Variable(self.word("a variable's name")?)))
        } else if self.eat(":") {
            Ok((key, self.value()?))
        } else {
            Err(self.expected(&format!("`:` or `=>` after `{}`", key.shown())))
        }
    }

    fn value(&mut self) -> Result<Value<'a>, Error> {
        self.skip_comments()?;
        let rest = self.rest();
        let start = self.at;
        if rest.starts_with('(') {
            Ok(Value::Tuple(self.separated(")", |parser| parser.word("a number"))?, self.span(start)))
        } else if rest.starts_with('[') {
            Ok(Value::List(self.separated("]", Self::value)?, self.span(start)))
        } else {
            let word = self.word("a value")?;
            if self.rest().starts_with('(') { self.node(word).map(Value::Node) } else { Ok(Value::Word(word)) }
        }
    }

    /// What stands between the bracket that is next and `closer`. All recursion passes through here.
    fn separated<T>(&mut self, closer: &str, element: fn(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.open.push(self.at);
        self.at += 1;
        if self.open.len() > MAX_BRACKETS {
            let message = format!("brackets nest deeper than the limit of {MAX_BRACKETS}");
            return Err(Error::new(self.span(self.at - 1), message));
        }
        let mut elements = Vec::new();
        self.skip_comments()?;
        while !self.eat(closer) {
            elements.push(element(self)?);
            self.skip_comments()?;
            if !self.eat(",") && !self.rest().starts_with(closer) {
                return Err(self.expected(&format!("`,` or `{closer}`")));
            }
            self.skip_comments()?;
        }
        self.open.pop();
        self.last_word = None;
        Ok(elements)
    }
}
