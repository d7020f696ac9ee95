//! Tells AkiBTDSL from `bt!` text, even when it has mistakes, so that they are reported in its own terms.

use bt_lang::{Errors, catalogue, lex, parse};

use super::schema::core_properties;
use super::syntax::{self, Statement, variable_type};

pub(crate) fn is_aki(text: &str) -> bool {
    let statements = syntax::parse(text, 0).unwrap_or_default();
    let strong = statements.iter().any(is_telling) || text.lines().any(declares) || nests_a_node(text);
    if !strong && !statements.iter().any(|statement| matches!(statement, Statement::Comment(_))) {
        return false;
    }
    // The signs may stand in a string or a comment of a sound `bt!` tree. To its grammar, an AkiBTDSL tree is one leaf.
    let mut errors = Errors::default();
    let body = parse::text(text, 0, &mut errors);
    !errors.is_empty() || (strong && body.items.is_empty() && body.root.is_some_and(|root| root.children.is_empty()))
}

/// A declaration, or one of AkiBT's core nodes as `bt!` would not have it.
fn is_telling(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::Comment(_) => false,
        Statement::Declaration(_) => true,
        Statement::Node(node) => core_properties(node.name.text).is_some_and(|known| {
            let ours = catalogue::find(node.name.text).map_or(&[][..], |row| row.params);
            node.properties.iter().any(|(key, _)| known.contains(&key.text) && ours.iter().all(|p| p.name != key.text))
        }),
    }
}

fn declares(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().and_then(variable_type).is_some() && words.next().is_some_and(|name| name.starts_with(is_name_part))
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '.'
}

/// Whether a value starts as `Name(port:`, `Name(port=>` or, in a list, `Name()`. No Rust expression does.
fn nests_a_node(text: &str) -> bool {
    let colons = text.char_indices().filter(|&(_, c)| lex::ascii_twin(c).unwrap_or(c) == ':');
    colons.filter(|&(at, _)| !text[..at].ends_with(':')).any(|(at, _)| {
        let Some(value) = after(&text[at..], ':') else { return false };
        let listed = after(value, '[');
        let name = listed.unwrap_or(value);
        let Some(inside) = after_name(name).and_then(|rest| after(rest, '(')) else { return false };
        match after_name(inside) {
            Some(rest) => rest.starts_with("=>") || after(rest, ':').is_some_and(|rest| !rest.starts_with(':')),
            None => {
                let of_nodes = listed.is_some() || text[..at].trim_end().ends_with("child");
                of_nodes && after(inside, ')').is_some() && !name.starts_with(char::is_lowercase)
            }
        }
    })
}

fn after(text: &str, symbol: char) -> Option<&str> {
    text.strip_prefix(|c| lex::ascii_twin(c).unwrap_or(c) == symbol).map(str::trim_start)
}

fn after_name(text: &str) -> Option<&str> {
    text.starts_with(is_name_part).then(|| text.trim_start_matches(is_name_part).trim_start())
}
