//! How far a guess of the lexer's may reach. Any other mistake that is found there may be only an echo of it.

use crate::token::{self, Kind, Span, Token};

/// The parts of `text` that depend on how the mistake at `guilty` was mended, or `None` if all of it does.
pub(super) fn around(guilty: Span, text: &str, tokens: &[Token]) -> Option<Vec<Span>> {
    let index = tokens.partition_point(|token| token.span.start < guilty.start);
    let mut open = Vec::new();
    for (position, token) in tokens[..index].iter().enumerate() {
        match token.kind {
            Kind::Open => open.push(position),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
    }
    // Outside a node's children and a tree's braces, it may have changed what the file declares.
    let outermost = *open.first().filter(|&&opener| !tokens[opener].is("("))?;
    let lines = |first: usize, last: usize| {
        let start = tokens[first].span.start.min(guilty.start) as usize;
        let end = tokens[last].span.range().end;
        let start = text[..start].rfind('\n').map_or(0, |line_break| line_break + 1);
        Span::new(guilty.file, start..text[end..].find('\n').map_or(text.len(), |length| end + length))
    };
    // Any bracket but an open `(` decides whose child each later node is.
    let moves_nodes = text[guilty.range()].starts_with(['[', ']', '{', '}', ')']);
    match open.iter().rposition(|&opener| tokens[opener].is("[")).filter(|_| !moves_nodes) {
        Some(list) => {
            // The list's owner counts its children, and the child reaches from the comma before it to the one after.
            let head = open[list];
            let starts = std::iter::successors(Some(head + 1), |&at| Some(token::skip(tokens, at)));
            let inside = starts.take_while(|&at| tokens[at].kind != Kind::Close);
            let commas: Vec<usize> = inside.filter(|&at| tokens[at].is(",")).collect();
            let (before, after) = commas.split_at(commas.partition_point(|&comma| comma < index));
            let first = before.last().map_or(head, |comma| comma + 1);
            let last = after.first().map_or_else(|| token::skip(tokens, head) - 1, |comma| comma + 1);
            Some(vec![lines(head, head), lines(first, last)])
        }
        None => Some(vec![lines(outermost, token::skip(tokens, outermost) - 1)]),
    }
}
