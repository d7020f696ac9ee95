//! What a Rust file declares outside its `bt!` blocks, as far as its tokens show.

use bt_lang::analysis::Program;
use bt_lang::expr::Expr;
use bt_lang::manifest::Kind;
use bt_lang::token::{self, Token};

/// The derive or attribute that makes each kind of node.
const MARKS: [(&str, Kind); 6] = [
    ("Action", Kind::Action),
    ("action", Kind::Action),
    ("Condition", Kind::Condition),
    ("condition", Kind::Condition),
    ("Decorator", Kind::Decorator),
    ("Composite", Kind::Composite),
];

/// The most tokens of a declaration's head, or of a field, that are searched for its end.
const LOOKAHEAD: usize = 64;

/// Whether `tokens` start with a `bt!` block.
pub fn is_block(tokens: &[Token]) -> bool {
    matches!(tokens, [name, bang, open, ..] if name.is("bt") && bang.is("!") && open.kind == token::Kind::Open)
}

/// The rest of `tokens` from each one that is in no block and no attribute, or starts one.
fn outside_blocks(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let rests = std::iter::successors(Some(tokens), |rest| match rest {
        [hash, open, ..] if hash.is("#") && open.is("[") => rest.get(token::skip(rest, 1)..),
        _ => rest.get(if is_block(rest) { token::skip(rest, 2) } else { 1 }..),
    });
    rests.filter(|rest| !rest.is_empty())
}

/// The names of the types and functions, each with its kind if it is a node.
pub fn items(tokens: &[Token]) -> Vec<(&str, Option<Kind>)> {
    let mut items = Vec::new();
    let mut kind = None;
    for rest in outside_blocks(tokens) {
        match rest {
            [hash, open, ..] if hash.is("#") && open.is("[") => {
                let attribute = &rest[..token::skip(rest, 1)];
                let mark = MARKS.iter().find(|(mark, _)| attribute.iter().any(|word| word.is(mark)));
                kind = mark.map(|&(_, kind)| kind).or(kind);
            }
            [word, name, ..] if ["struct", "enum", "type", "fn"].iter().any(|keyword| word.is(keyword)) => {
                items.push((name.name(), kind.take()));
            }
            _ => {}
        }
    }
    items
}

/// Tells `program` of the file's nodes, constants and fields.
pub fn declare(tokens: &[Token], program: &mut Program) {
    items(tokens).into_iter().for_each(|(name, kind)| program.declare_item(name, kind));
    for rest in outside_blocks(tokens) {
        let head = &rest[..rest.len().min(LOOKAHEAD)];
        let find = |ends: &[&str]| head.iter().position(|token| ends.iter().any(|end| token.is(end)));
        match rest {
            [word, name, colon, ..] if word.is("const") && colon.is(":") => {
                // A generic parameter, or a type with a `;` in it, has no value that could be a count.
                let value = find(&["=", ",", ">"]).filter(|&at| head[at].is("=")).zip(find(&[";"]));
                let value = value.and_then(|(equals, end)| head.get(equals + 1..end));
                program.declare_constant(name.name(), Expr(value.unwrap_or_default().to_vec()));
            }
            [word, name, ..] if word.is("struct") => {
                if let Some(open) = find(&["{", ";"]).filter(|&at| head[at].is("{")) {
                    declare_fields(name.name(), &rest[open + 1..token::skip(rest, open)], program);
                }
            }
            _ => {}
        }
    }
}

/// `fields` ends with the struct's closing brace.
fn declare_fields(board: &str, mut fields: &[Token], program: &mut Program) {
    while let [name, colon, rest @ ..] = fields {
        if !colon.is(":") {
            fields = &fields[token::skip(fields, 0)..];
            continue;
        }
        let mut end = 0;
        while rest.get(end).is_some_and(|token| !token.is(",") && !token.is("}")) {
            let nearby = &rest[..rest.len().min(end + LOOKAHEAD)];
            end = rest[end]
                .is("<")
                .then(|| token::skip_angles(nearby, end))
                .flatten()
                .unwrap_or_else(|| token::skip(rest, end));
        }
        program.declare_key(board, name.name(), Expr(rest[..end].to_vec()));
        fields = &rest[end..];
    }
}
