//! What may be written at the cursor. It is told from the tokens before that, so the rest may be in any state.

use std::ops::Range;

use bt_lang::token::{self, Kind, Token};
use bt_lang::{Errors, lex};

use super::unit::OWN_FILE;

pub struct Cursor {
    /// The bytes of the word there.
    pub word: Range<usize>,
    /// The modules or the type before it, as in `aki::`.
    pub qualifier: String,
    pub wanted: Wanted,
}

pub enum Wanted {
    /// A node or, outside any, a declaration.
    Node {
        may_declare: bool,
    },
    Tree,
    Attribute,
    Lint,
    Type,
    /// The name after `global`.
    Global,
    /// A first value or a default, which names no key.
    Constant,
    Value,
    /// A key that is written.
    Key,
    /// What a message shows between braces.
    Placeholder,
    /// The start of an argument of `node`, which has been `given` some ports by name.
    Argument {
        node: String,
        given: Vec<String>,
        is_port: bool,
    },
    /// The start of the value of a port.
    PortValue {
        node: String,
        port: String,
    },
    /// What follows a `.`, after these names of a key and its members. An index is `[]`.
    Member(Vec<String>),
    /// A name in this folder, which is relative to the file's own.
    File(String),
}

/// The name around `offset`, which may be empty.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let after = text[offset..].trim_start_matches(is_in_word);
    text[..offset].trim_end_matches(is_in_word).len()..text.len() - after.len()
}

impl Cursor {
    /// `None` unless a word is at `offset`, and stands where something known could.
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let tokens = lex::mend(text, OWN_FILE, &mut Errors::default())?.lexed.tokens;
        let word = word_at(text, offset);
        let index = tokens.iter().position(|token| token.span.range().contains(&word.start))?;
        let mut before = &tokens[..index];
        match tokens[index].kind {
            Kind::Ident => {}
            Kind::Literal => return Self::in_literal(text, &tokens[index], before, word),
            _ => return None,
        }
        let mut qualifier = String::new();
        while let [rest @ .., name, _, _] = before
            && name.kind == Kind::Ident
            && ends_with(before, "::")
        {
            qualifier.insert_str(0, &format!("{}::", name.text));
            before = rest;
        }
        Some(Self { word, qualifier, wanted: wanted(before, &tokens[index + 1..])? })
    }

    fn in_literal(text: &str, literal: &Token, before: &[Token], word: Range<usize>) -> Option<Self> {
        let (_, typed) = text[literal.span.range().start..word.start].split_once('"')?;
        if before.last()?.is("include") {
            let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
            let rest = text[word.end..literal.span.range().end].split(['"', '/']).next()?;
            let word = word.start - (typed.len() - folder.len())..word.end + rest.len();
            return Some(Self { word, qualifier: String::new(), wanted: Wanted::File(folder.into()) });
        }
        let (earlier, shown) = typed.rsplit_once('{')?;
        let is_escaped = (earlier.len() - earlier.trim_end_matches('{').len()) % 2 == 1;
        let tokens = lex::lex(shown, OWN_FILE, &mut Errors::default()).filter(|_| !is_escaped)?.tokens;
        let wanted = if tokens.is_empty() { Wanted::Placeholder } else { member(&tokens)? };
        Some(Self { word, qualifier: String::new(), wanted })
    }
}

pub fn ends_with(tokens: &[Token], operator: &str) -> bool {
    tokens.len().checked_sub(operator.len()).is_some_and(|start| token::starts_with(&tokens[start..], operator))
}

/// The brackets that are open after `tokens`, and where the declaration starts if they end in the head of one.
fn surroundings(tokens: &[Token]) -> (Vec<usize>, Option<usize>) {
    let mut open: Vec<usize> = Vec::new();
    let mut declaration: Option<usize> = None;
    for (index, token) in tokens.iter().enumerate() {
        let is_among_items = open.last().is_none_or(|&opener| tokens[opener].is("{"));
        let is_header = declaration.is_some_and(|start| tokens[start].is("tree"));
        match token.kind {
            Kind::Ident if is_among_items && ["tree", "let", "const", "global", "alias"].contains(&&*token.text) => {
                declaration = Some(index);
            }
            _ if is_among_items && (token.is(";") || (token.is("{") && is_header)) => declaration = None,
            // A declaration that lacks its `;` ends where a node starts.
            Kind::Ident if is_among_items && !is_header && index > 0 && starts_anew(&tokens[index - 1], token) => {
                declaration = declaration.filter(|&start| start + 1 == index || tokens[index - 1].is("mut"));
            }
            _ => {}
        }
        match token.kind {
            Kind::Open => open.push(index),
            Kind::Close => {
                let opener = open.pop();
                declaration = declaration.filter(|&start| opener > Some(start));
            }
            _ => {}
        }
    }
    (open, declaration)
}

fn starts_anew(previous: &Token, token: &Token) -> bool {
    previous.ends_operand() && token.is_plain_name()
}

fn wanted(before: &[Token], after: &[Token]) -> Option<Wanted> {
    if before.last().is_some_and(|last| last.is(".")) && !ends_with(before, "..") {
        return member(before);
    }
    let (open, declaration) = surroundings(before);
    if let Some(start) = declaration {
        return in_declaration(&before[start..]);
    }
    let is_attribute = |&opener: &usize| opener > 0 && before[opener - 1].is("#");
    if open.iter().any(is_attribute) {
        let is_in_allow = open.last().is_some_and(|&opener| before[opener].is("(") && before[opener - 1].is("allow"));
        return if is_in_allow { Some(Wanted::Lint) } else { before.last()?.is("[").then_some(Wanted::Attribute) };
    }
    if ends_with(before, "::<") {
        return Some(Wanted::Type);
    }
    // No list of children stands inside parentheses, so the outermost hold a node's arguments.
    if let Some(depth) = open.iter().position(|&opener| before[opener].is("(")) {
        let (head, arguments) = before.split_at(open[depth]);
        let is_nested = depth + 1 < open.len();
        return if is_nested { Some(Wanted::Value) } else { in_arguments(path_ending(head), &arguments[1..], after) };
    }
    Some(match before {
        [.., node, bracket] if node.is("Subtree") && (bracket.is("<") || bracket.kind == Kind::Open) => Wanted::Tree,
        _ => {
            let is_child = before.last().is_some_and(|last| last.is("<") || last.is(",") || last.is(":"));
            Wanted::Node { may_declare: !is_child && open.iter().all(|&opener| before[opener].is("{")) }
        }
    })
}

/// `head` starts at the declaration's keyword.
fn in_declaration(head: &[Token]) -> Option<Wanted> {
    let mark = head.iter().rev().find(|token| token.is("=") || (token.is(",") && head[0].is("tree")));
    match (head[0].text.as_str(), mark) {
        ("global", _) if head.len() == 1 => Some(Wanted::Global),
        ("alias", mark) => mark.map(|_| Wanted::Node { may_declare: false }),
        (_, Some(mark)) if mark.is("=") && !head.last()?.is(")") => Some(Wanted::Constant),
        _ => [":", "<", "[", "&", "mut"].contains(&&*head.last()?.text).then_some(Wanted::Type),
    }
}

/// `before` are the tokens after the node's `(`.
fn in_arguments(node: String, before: &[Token], after: &[Token]) -> Option<Wanted> {
    let mut earlier = bt_lang::expr::split_at_commas(before);
    let own = earlier.pop_if(|_| !before.last().is_some_and(|last| last.is(","))).unwrap_or_default();
    let names_port = |rest: &[Token]| matches!(token::operator(rest), ":" | "=>");
    Some(match own {
        [] => {
            let named = earlier.iter().filter_map(|arg| arg.split_first()).filter(|(_, rest)| names_port(rest));
            let given = named.map(|(port, _)| port.name().to_owned()).collect();
            Wanted::Argument { node, given, is_port: names_port(after) }
        }
        [word] if word.is("let") => return None,
        [word, rest @ ..] if word.is("let") && !rest.iter().any(|token| token.is("=")) => Wanted::Type,
        [port, colon] if colon.is(":") => Wanted::PortValue { node, port: port.name().into() },
        _ if ends_with(own, "=>") => Wanted::Key,
        [.., last] if last.is("as") => Wanted::Type,
        _ => Wanted::Value,
    })
}

/// The path with which `tokens` end, without its turbofish.
fn path_ending(mut tokens: &[Token]) -> String {
    if tokens.last().is_some_and(|last| last.is(">")) {
        let turbofish = (0..tokens.len()).rfind(|&at| token::starts_with(&tokens[at..], "::<"));
        tokens = &tokens[..turbofish.unwrap_or(0)];
    }
    let mut segments = Vec::new();
    while let [rest @ .., name] = tokens {
        segments.push(name.text.as_str());
        tokens = if ends_with(rest, "::") { &rest[..rest.len() - 2] } else { &[] };
    }
    segments.reverse();
    segments.join("::")
}

/// What follows `tokens`, if they end in a key, its members and a `.`.
fn member(tokens: &[Token]) -> Option<Wanted> {
    let (_, mut tokens) = tokens.split_last().filter(|(last, _)| last.is("."))?;
    let mut names = Vec::new();
    loop {
        let (last, rest) = tokens.split_last()?;
        if last.kind == Kind::Close {
            let mut depth = 0;
            let opens = |token: &Token| {
                depth += i32::from(token.kind == Kind::Close) - i32::from(token.kind == Kind::Open);
                depth == 0
            };
            tokens = &tokens[..tokens.iter().rposition(opens)?];
            names.extend(last.is("]").then(|| "[]".to_owned()));
            continue;
        }
        names.push(Some(last).filter(|name| name.kind == Kind::Ident)?.name().to_owned());
        match rest {
            [owner @ .., dot] if dot.is(".") && !ends_with(rest, "..") => tokens = owner,
            _ => break,
        }
    }
    names.reverse();
    Some(Wanted::Member(names))
}
