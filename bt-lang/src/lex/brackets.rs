//! Balances brackets that do not pair up. The lines' indentation says which one is at fault, and where it should end.

use crate::Error;
use crate::limits::{MAX_BRACKETS, MAX_ERRORS};
use crate::token::{Kind, Span, Text, Token};

const OPENERS: [&str; 3] = ["(", "[", "{"];
const CLOSERS: [&str; 3] = [")", "]", "}"];

/// Which of the three pairs `bracket` belongs to.
fn shape(bracket: &Token) -> usize {
    (0..2).find(|&shape| bracket.text == OPENERS[shape] || bracket.text == CLOSERS[shape]).unwrap_or(2)
}

/// Whether the brackets pair up as they are, within the limit.
pub(super) fn are_balanced(tokens: &[Token]) -> bool {
    let mut open = Vec::new();
    let pair_up = tokens.iter().all(|token| match token.kind {
        Kind::Open => {
            open.push(shape(token));
            open.len() <= MAX_BRACKETS
        }
        Kind::Close => open.pop() == Some(shape(token)),
        _ => true,
    });
    pair_up && open.is_empty()
}

/// Where a token stands in its line.
#[derive(Clone, Copy)]
struct Margin {
    /// The line's indentation.
    indent: usize,
    is_first: bool,
}

fn margins(text: &str, tokens: &[Token]) -> Vec<Margin> {
    let mut previous_end = 0;
    let mut indent = 0;
    let margin = |token: &Token| {
        let gap = &text[previous_end..token.span.range().start];
        let line = gap.rsplit_once('\n').map(|(_, line)| line).or((previous_end == 0).then_some(gap));
        if let Some(line) = line {
            indent = line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
        }
        previous_end = token.span.range().end;
        Margin { indent, is_first: line.is_some() }
    };
    tokens.iter().map(margin).collect()
}

/// A bracket without a partner.
pub(super) struct Unpaired {
    /// Which token it is.
    index: usize,
    pub error: Error,
}

/// The brackets without which the rest pair up, in order. Past a limit, the errors after which reading stops.
pub(super) fn unpaired(text: &str, tokens: &[Token]) -> Result<Vec<Unpaired>, Vec<Error>> {
    let mut search = Search {
        tokens,
        margins: margins(text, tokens),
        open: Vec::new(),
        surplus: [0; 3],
        closed_late: [None; 3],
        closed_early: [None; 3],
        found: Vec::new(),
    };
    for token in tokens {
        match token.kind {
            Kind::Open => search.surplus[shape(token)] -= 1,
            Kind::Close => search.surplus[shape(token)] += 1,
            _ => {}
        }
    }
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open if search.open.len() == MAX_BRACKETS => {
                let message = format!("brackets nest deeper than the limit of {MAX_BRACKETS}");
                return Err(vec![Error::new(token.span, message)]);
            }
            Kind::Open => search.open.push(index),
            Kind::Close => search.close(index),
            _ => {}
        }
        if search.found.len() > MAX_ERRORS {
            return Err(search.found.into_iter().map(|unpaired| unpaired.error).collect());
        }
    }
    while let Some(opener) = search.open.pop() {
        search.never_closed(opener);
    }
    search.found.sort_by_key(|unpaired| unpaired.index);
    Ok(search.found)
}

/// Each array is by [`shape`], and each `usize` is a token's index.
struct Search<'a> {
    tokens: &'a [Token],
    margins: Vec<Margin>,
    open: Vec<usize>,
    /// How many more closers than openers the text has.
    surplus: [isize; 3],
    /// The first opener whose closer is indented as if it were an outer one's.
    closed_late: [Option<usize>; 3],
    /// The first closer that is indented, with what follows it, as if its list went on.
    closed_early: [Option<usize>; 3],
    found: Vec<Unpaired>,
}

impl Search<'_> {
    fn close(&mut self, closer: usize) {
        let own = shape(&self.tokens[closer]);
        let innermost = self.open.last().copied();
        let partner = self.open.iter().rposition(|&opener| shape(&self.tokens[opener]) == own);
        let is_innermost = |depth: usize| depth + 1 == self.open.len();
        if let Some(depth) = partner.filter(|&depth| is_innermost(depth) || self.surplus[own] <= 0) {
            for opener in self.open.split_off(depth + 1).into_iter().rev() {
                self.never_closed(opener);
            }
            let opener = self.open.remove(depth);
            return self.note_pair(opener, closer);
        }
        self.surplus[own] -= 1;
        // As in `Wait(1s]`, where the innermost bracket has no other closer to wait for.
        if let Some(opener) = innermost.filter(|&opener| self.surplus[shape(&self.tokens[opener])] < 0) {
            self.open.pop();
            let Token { text, span, .. } = &self.tokens[opener];
            let error = Error::new(*span, format!("this `{text}` is closed by a `{}`", CLOSERS[own]));
            self.surplus[shape(&self.tokens[opener])] += 1;
            self.note_end_of(opener, None);
            return self.found.extend([opener, closer].map(|index| Unpaired { index, error: error.clone() }));
        }
        let index = self.closed_early[own].take().filter(|&early| Some(early) > innermost).unwrap_or(closer);
        let error = Error::new(self.tokens[index].span, format!("this `{}` closes nothing", CLOSERS[own]));
        self.found.push(Unpaired { index, error });
    }

    fn never_closed(&mut self, opener: usize) {
        let own = shape(&self.tokens[opener]);
        let index = self.closed_late[own].take().filter(|&late| late > opener).unwrap_or(opener);
        let error = Error::new(self.tokens[index].span, format!("this `{}` is never closed", OPENERS[own]));
        self.surplus[own] += 1;
        self.note_end_of(opener, None);
        self.found.push(Unpaired { index, error });
    }

    fn note_pair(&mut self, opener: usize, closer: usize) {
        let own = shape(&self.tokens[opener]);
        self.note_end_of(opener, Some(own));
        let indent = self.margins[opener].indent;
        let margin = self.margins[closer];
        if margin.is_first && margin.indent < indent {
            self.closed_late[own].get_or_insert(opener);
        }
        let next = closer + 1 + usize::from(self.tokens.get(closer + 1).is_some_and(|next| next.is(",")));
        if margin.indent > indent && self.margins.get(next).is_some_and(|next| next.indent > indent) {
            self.closed_early[own].get_or_insert(closer);
        }
    }

    /// A bracket cannot take the blame for one outside a pair of another shape, as the pairs would then cross.
    fn note_end_of(&mut self, opener: usize, spared_shape: Option<usize>) {
        for other in (0..3).filter(|&other| Some(other) != spared_shape) {
            self.closed_late[other].take_if(|inside| *inside > opener);
            self.closed_early[other].take_if(|inside| *inside > opener);
        }
    }
}

/// `tokens` without the `unpaired` closers, and with a closer for each such opener. A new closer has an empty span.
pub(super) fn mend(text: &str, tokens: Vec<Token>, unpaired: &[Unpaired]) -> Vec<Token> {
    let margins = margins(text, &tokens);
    let mut mended: Vec<Token> = Vec::with_capacity(tokens.len() + unpaired.len());
    // Each open bracket's shape and, if it lacks a closer, its line's indentation.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    for (index, (token, margin)) in tokens.into_iter().zip(margins).enumerate() {
        let is_unpaired = unpaired.binary_search_by_key(&index, |unpaired| unpaired.index).is_ok();
        if is_unpaired && token.kind == Kind::Close {
            // It may be the wrong closer for the innermost bracket.
            if let Some((own, _)) = open.pop_if(|(_, indent)| indent.is_some()) {
                add_closer(&mut mended, own);
            }
            continue;
        }
        while let Some(&(own, Some(indent))) = open.last() {
            let ends_ports = own == 0 && open.len() == 1 && token.is("{");
            if !(token.kind == Kind::Close || ends_ports || (margin.is_first && margin.indent <= indent)) {
                break;
            }
            open.pop();
            add_closer(&mut mended, own);
        }
        match token.kind {
            Kind::Open => open.push((shape(&token), is_unpaired.then_some(margin.indent))),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
        mended.push(token);
    }
    open.into_iter().rev().for_each(|(own, _)| add_closer(&mut mended, own));
    mended
}

fn add_closer(tokens: &mut Vec<Token>, shape: usize) {
    // What ends the line parts this node or declaration from the next.
    let separator = tokens.pop_if(|last| last.is(",") || (last.is(";") && CLOSERS[shape] != "}"));
    let after = tokens.last().map_or_else(Span::default, |last| last.span);
    tokens.push(Token {
        kind: Kind::Close,
        text: Text::fixed(CLOSERS[shape]),
        span: Span { start: after.end, ..after },
    });
    tokens.extend(separator);
}
