//! Between rustc's tokens and the grammar's, in both directions.

use std::cell::RefCell;
use std::collections::HashSet;

use bt_lang::ast::{Key, Mode, Name};
use bt_lang::expr::Expr;
use bt_lang::literal::Literal as Value;
use bt_lang::source::Sources;
use bt_lang::token::{Kind, Span as Place, Token};
use bt_lang::{Error, Errors, allow, cfg, spacing};
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::doc::Doc;
use crate::host::blame;
use crate::rust;

/// A place that is none of the user's tokens.
pub(crate) const NOWHERE: Place = Place { file: Place::MACRO, start: u32::MAX, end: u32::MAX };

/// Remembers where each of the grammar's tokens came from.
#[derive(Default)]
pub(crate) struct Input {
    /// What rustc gave for each token. A bracket has an empty group with its span.
    originals: Vec<TokenTree>,
    /// Included files.
    pub sources: Sources,
    /// For each included file, the `include` that named it.
    pub included: Vec<(u32, Place)>,
    /// Every name that has been handed back to rustc.
    pub names_used: RefCell<HashSet<String>>,
}

/// A type as text, spaced as rustfmt would.
pub(crate) fn type_text(ty: &TokenStream) -> String {
    spacing::ty(&Input::default().read(ty.clone()))
}

/// An expression as text, spaced as rustfmt would.
pub(crate) fn expression_text(expression: &TokenStream) -> String {
    spacing::expression(&Input::default().read(expression.clone()))
}

/// How a port of type `declared` is passed, and its type without the `&` or `&mut`.
pub(crate) fn passing(declared: &TokenStream) -> (Mode, TokenStream) {
    let mut input = Input::default();
    let ty = Expr(input.read(rust::concat(rust::flatten(declared.clone()))));
    match (Key { name: Name::default(), ty, value: None, attributes: Vec::new() }).passing() {
        (Mode::Copied, _) => (Mode::Copied, declared.clone()),
        (mode, referent) => (mode, input.rust(&referent)),
    }
}

impl Input {
    pub fn read(&mut self, stream: TokenStream) -> Vec<Token> {
        let mut tokens = Vec::new();
        // A stack of our own, so that deep input cannot overflow the compiler's.
        let mut open = vec![(stream.into_iter().peekable(), None)];
        while let Some((trees, closer)) = open.last_mut() {
            let Some(tree) = trees.next() else {
                if let Some((text, span)) = closer.take() {
                    tokens.push(self.token(Kind::Close, text, bracket(span)));
                }
                open.pop();
                continue;
            };
            match &tree {
                TokenTree::Group(group) => {
                    let brackets = brackets(group);
                    tokens.extend(brackets.map(|(text, _)| self.token(Kind::Open, text, bracket(group.span_open()))));
                    let closer = brackets.map(|(_, text)| (text, group.span_close()));
                    open.push((group.stream().into_iter().peekable(), closer));
                }
                TokenTree::Punct(punct) => match (punct.as_char(), trees.peek().cloned()) {
                    ('\'', Some(name @ TokenTree::Ident(_))) => {
                        trees.next();
                        tokens.push(self.token(Kind::Lifetime, &format!("'{name}"), name));
                    }
                    ('#', Some(TokenTree::Group(attribute))) if doc_comment(&attribute).is_some() => {
                        trees.next();
                        let text = doc_comment(&attribute).unwrap_or_default();
                        for line in text.split('\n') {
                            tokens.push(self.token(Kind::Doc, line.trim_end(), tree.clone()));
                        }
                    }
                    _ => {
                        let joint = punct.spacing() == Spacing::Joint;
                        tokens.push(self.token(Kind::Punct { joint }, &punct.to_string(), tree));
                    }
                },
                TokenTree::Ident(name) => tokens.push(self.token(Kind::Ident, &name.to_string(), tree)),
                TokenTree::Literal(literal) => tokens.push(self.token(Kind::Literal, &literal.to_string(), tree)),
            }
        }
        tokens
    }

    fn token(&mut self, kind: Kind, text: &str, original: TokenTree) -> Token {
        let index = self.originals.len();
        self.originals.push(original);
        Token { kind, text: text.into(), span: Place::new(Place::MACRO, index..index + 1) }
    }

    /// The first and last rustc spans of `place`. All of an included file is at its `include`.
    pub fn ends(&self, mut place: Place) -> (Span, Span) {
        while let Some(&(_, include)) = self.included.iter().find(|(file, _)| *file == place.file) {
            place = include;
        }
        let span = |index: u32| self.originals.get(index as usize).map_or_else(Span::call_site, TokenTree::span);
        (span(place.start), span(place.end.saturating_sub(1).max(place.start)))
    }

    pub fn span(&self, place: Place) -> Span {
        self.ends(place).0
    }

    /// The span for generated code that stands for `place`. Such code has one hygiene, whichever
    /// macros the user's tokens came through, so that its local variables find each other.
    pub fn at(&self, place: Place) -> Span {
        self.hygiene().located_at(self.span(place))
    }

    pub fn hygiene(&self) -> Span {
        blame(self.originals.first().map_or_else(Span::call_site, TokenTree::span))
    }

    /// `"file:line:column: "` for a place in an included file, which rustc cannot point into, or else `""`.
    pub fn prefix(&self, place: Place) -> String {
        self.sources.place(place).map(|place| format!("{place}: ")).unwrap_or_default()
    }

    /// `code`, such that any error in it names the line of `place` if that is in an included file.
    ///
    /// rustc cannot point into such a file, but it names the macro that an error comes from.
    pub fn traced(&self, place: Place, code: TokenStream) -> TokenStream {
        let Some(name) = self.line_macro(place) else { return code };
        quote_spanned!(name.span()=> macro_rules! #name { () => { #code } } #name! {})
    }

    /// The name of a macro that stands for the line of `place`, if that is in an included file.
    pub fn line_macro(&self, place: Place) -> Option<Ident> {
        let found = self.sources.place(place)?;
        let file = found.file.rsplit(['/', '\\']).next().unwrap_or_default();
        let file = file.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        Some(Ident::new(&format!("line_{}_of_{file}", found.line), self.span(place)))
    }

    /// Whether rustc can underline a name and suggest another. It cannot in an included file, or in a string.
    pub fn can_underline(&self, name: &Token) -> bool {
        name.span.file == Place::MACRO
            && matches!(self.originals.get(name.span.start as usize), Some(TokenTree::Ident(_)))
    }

    /// The file, line and column of `place`.
    pub fn position(&self, place: Place) -> (String, u32, u32) {
        match self.sources.place(place) {
            Some(place) => (place.file.into(), place.line, place.column),
            None if proc_macro::is_available() => {
                let span = self.span(place).unwrap();
                (span.file(), span.line() as u32, span.column() as u32)
            }
            None => (String::new(), 0, 0),
        }
    }

    pub fn error(&self, error: &Error) -> TokenStream {
        let help = error.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let message = format!("{}{}{help}", self.prefix(error.span), error.message);
        let (first, last) = self.ends(error.span);
        let braces = quote_spanned!(last=> { #message });
        quote_spanned!(first=> ::core::compile_error! #braces)
    }

    /// All the `errors`, in source order.
    pub fn errors(&self, errors: Errors) -> TokenStream {
        rust::concat(errors.into_sorted().iter().map(|error| self.error(error)))
    }

    pub fn name(&self, name: &Name) -> Ident {
        self.names_used.borrow_mut().insert(name.as_str().into());
        // Else an editor would take the `include` for the name, and rename it.
        let span = if name.span.file == Place::MACRO { self.span(name.span) } else { blame(self.span(name.span)) };
        match self.originals.get(name.span.start as usize) {
            // The 2024 edition reserves it.
            _ if name.text == "gen" => Ident::new_raw("gen", span),
            // Only rustc can make `$crate`.
            Some(TokenTree::Ident(original)) if name.span.file == Place::MACRO && *original == name.text => {
                original.clone()
            }
            _ if name.text.starts_with("r#") => Ident::new_raw(name.as_str(), span),
            _ => Ident::new(&name.text, span),
        }
    }

    /// A doc comment, from its plain `lines` and from those among the `attributes` that follow them.
    pub fn doc(&self, lines: &[String], attributes: &[Expr]) -> Doc {
        let computed = attributes.iter().filter_map(cfg::doc_value).map(|value| self.rust(&value));
        Doc::new(lines.iter().map(ToTokens::to_token_stream).chain(computed).collect())
    }

    /// The contents of a tree's attribute without the lints of trees, which rustc does not know. `None` if that is all.
    pub fn attribute(&self, attribute: &Expr) -> Option<TokenStream> {
        let Some(others) = allow::without_our_lints(attribute) else { return Some(self.rust(attribute)) };
        let entries = others.iter().map(|entry| self.rust(entry));
        (!others.is_empty()).then(|| quote_spanned!(self.span(attribute.span())=> allow(#(#entries),*)))
    }

    pub fn rust(&self, expr: &Expr) -> TokenStream {
        self.rust_with(expr, &mut |_| None)
    }

    /// `expr` for rustc, with each token for whose index `replace` gives something replaced by that.
    pub fn rust_with(&self, expr: &Expr, replace: &mut dyn FnMut(usize) -> Option<TokenStream>) -> TokenStream {
        let mut outer: Vec<(TokenStream, &Token)> = Vec::new();
        let mut stream = TokenStream::new();
        for (index, token) in expr.0.iter().enumerate() {
            match token.kind {
                Kind::Open => outer.push((std::mem::take(&mut stream), token)),
                Kind::Close => {
                    let Some((before, open)) = outer.pop() else { continue };
                    let delimiter = match open.text.as_str() {
                        "(" => Delimiter::Parenthesis,
                        "[" => Delimiter::Bracket,
                        _ => Delimiter::Brace,
                    };
                    let mut group = Group::new(delimiter, std::mem::replace(&mut stream, before));
                    group.set_span(self.span(open.span));
                    group.to_tokens(&mut stream);
                }
                _ => stream.extend(replace(index).unwrap_or_else(|| self.leaf(token))),
            }
        }
        stream
    }

    fn leaf(&self, token: &Token) -> TokenStream {
        let text = &token.text;
        let span = self.span(token.span);
        let punct = |character, joint| {
            let mut punct = Punct::new(character, if joint { Spacing::Joint } else { Spacing::Alone });
            punct.set_span(span);
            punct.into_token_stream()
        };
        match token.kind {
            Kind::Ident => self.name(&Name::new(text, token.span)).into_token_stream(),
            Kind::Lifetime => {
                let tick = punct('\'', true);
                let name = self.name(&Name::new(&text[1..], token.span));
                quote!(#tick #name)
            }
            Kind::Punct { joint } => rust::concat(text.chars().map(|character| punct(character, joint))),
            Kind::Doc => {
                let text = text.as_str();
                quote_spanned!(span=> #[doc = #text])
            }
            _ => self.literal(token),
        }
    }

    fn literal(&self, Token { text, span: place, .. }: &Token) -> TokenStream {
        // rustc's own lexer panics on some malformed literals, so text from a file is checked first.
        let is_safe = place.file == Place::MACRO || Value::parse(text).is_ok();
        let Some(Ok(mut literal)) = is_safe.then(|| text.parse::<Literal>()) else {
            return self.error(&Error::new(*place, format!("`{text}` is not a number, string or character")));
        };
        literal.set_span(self.span(*place));
        literal.into_token_stream()
    }
}

fn bracket(span: Span) -> TokenTree {
    let mut group = Group::new(Delimiter::None, TokenStream::new());
    group.set_span(span);
    group.into()
}

/// A group's brackets. An invisible group, from `macro_rules!`, gets parentheses if it holds an operator.
fn brackets(group: &Group) -> Option<(&'static str, &'static str)> {
    let is_operator = |tree: TokenTree| match tree {
        TokenTree::Punct(punct) => "+-*/%^|&=".contains(punct.as_char()),
        TokenTree::Ident(word) => word == "as",
        _ => false,
    };
    let count = |character| group.stream().into_iter().filter(|tree| rust::is_punct(tree, character)).count();
    let is_attribute =
        || group.stream().into_iter().nth(1).is_some_and(|tree| tree.to_string() == "=") && count('=') == 1;
    match group.delimiter() {
        Delimiter::Parenthesis => Some(("(", ")")),
        Delimiter::Bracket => Some(("[", "]")),
        Delimiter::Brace => Some(("{", "}")),
        Delimiter::None => {
            let compares = count('<') != count('>');
            ((compares || group.stream().into_iter().skip(1).any(is_operator)) && !is_attribute()).then_some(("(", ")"))
        }
    }
}

fn doc_comment(attribute: &Group) -> Option<String> {
    match rust::flatten(attribute.stream()).as_slice() {
        [TokenTree::Ident(doc), _, TokenTree::Literal(text)] if doc == "doc" => match Value::parse(&text.to_string()) {
            Ok(Value::Text(text)) => Some(text),
            _ => None,
        },
        _ => None,
    }
}
