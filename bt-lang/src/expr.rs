//! Runs of Rust tokens. The grammar finds the keys in them and leaves the rest to a back end.

use std::collections::HashSet;

use crate::literal::Literal;
use crate::token::{self, Kind, Span, Token, starts_with};
use crate::{Errors, lex, spacing};

/// A Rust expression or type, unparsed.
#[derive(Clone, Debug, Default)]
pub struct Expr(pub Vec<Token>);

/// Equal when written with the same tokens, wherever they stand.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|token| &token.text).eq(other.0.iter().map(|token| &token.text))
    }
}

impl std::fmt::Display for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&spacing::expression(&self.0))
    }
}

impl Expr {
    /// The tokens of `text`, all placed at `span`. `None` if it cannot be cut into tokens.
    pub fn from_text(text: &str, span: Span) -> Option<Self> {
        let mut errors = Errors::default();
        let lexed = lex::lex(text, span.file, &mut errors).filter(|_| errors.is_empty())?;
        Some(Self(lexed.tokens.into_iter().map(|token| Token { span, ..token }).collect()))
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        token::span_of(&self.0)
    }

    /// The token, if there is exactly one.
    pub fn lone(&self) -> Option<&Token> {
        self.0.first().filter(|_| self.0.len() == 1)
    }

    /// The value, if this is one literal.
    pub fn literal(&self) -> Option<Literal<'_>> {
        Literal::parse(&self.lone().filter(|token| token.kind == Kind::Literal)?.text).ok()
    }

    /// The value, if this is one string literal.
    pub fn text(&self) -> Option<String> {
        match self.literal()? {
            Literal::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The literal after an optional minus sign, and whether the sign is there.
    pub fn signed_literal(&self) -> Option<(bool, Literal<'_>)> {
        match self.0.as_slice() {
            [minus, number] if minus.is("-") => Some((true, Literal::parse(&number.text).ok()?)),
            _ => Some((false, self.literal()?)),
        }
    }

    /// The value, if this is an integer literal without a type suffix.
    pub fn integer(&self) -> Option<i128> {
        let (negative, Literal::Int(value, "")) = self.signed_literal()? else { return None };
        i128::try_from(value).ok().map(|value| if negative { -value } else { value })
    }

    /// The elements, if this is an array written as a list.
    pub fn elements(&self) -> Option<Vec<Expr>> {
        let [open, inner @ .., _] = self.0.as_slice() else { return None };
        let listed =
            open.is("[") && token::skip(&self.0, 0) == self.0.len() && !inner.iter().any(|token| token.is(";"));
        listed.then(|| split_at_commas(inner).into_iter().map(|tokens| Expr(tokens.to_vec())).collect())
    }

    /// Whether this is a key, followed only by fields and indices.
    pub fn is_place(&self) -> bool {
        let mut at = 1;
        while let Some(token) = self.0.get(at) {
            let field = self.0.get(at + 1).is_some_and(|next| matches!(next.kind, Kind::Ident | Kind::Literal));
            at = match token.text.as_str() {
                "." if field => at + 2,
                "[" => token::skip(&self.0, at),
                _ => return false,
            };
        }
        is_lone_name(&self.0, 0)
    }

    /// Whether it has an `unwrap`, an `expect`, an index, or a division by anything but a literal.
    pub fn may_panic(&self) -> bool {
        self.0.windows(2).any(|pair| match pair[1].text.as_str() {
            _ if pair[0].is("/") || pair[0].is("%") => pair[1].kind != Kind::Literal,
            "unwrap" | "expect" => pair[0].is("."),
            // After an operator or a keyword, a bracket opens an array. A literal is a tuple's field.
            "[" => {
                matches!(pair[0].kind, Kind::Ident | Kind::Close | Kind::Literal) && !token::is_keyword(&pair[0].text)
            }
            _ => false,
        })
    }

    /// Each word that may name a key or a constant, as those between a message's braces do.
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        let of_kind = |kind| self.0.iter().filter(move |token| token.kind == kind);
        let after_braces = of_kind(Kind::Literal).flat_map(|literal| literal.text.split('{').skip(1));
        let holes = after_braces.filter_map(|rest| rest.split('}').next());
        let in_holes = holes.flat_map(|hole| hole.split(|c| !unicode_ident::is_xid_continue(c)));
        of_kind(Kind::Ident).map(Token::name).chain(in_holes)
    }

    /// Splits `map[key]` into the map and the key.
    pub fn split_index(&self) -> Option<(Expr, Expr)> {
        let starts =
            std::iter::successors(Some(0), |&at| Some(token::skip(&self.0, at)).filter(|&at| at < self.0.len()));
        let open = starts.last().filter(|&open| open > 0 && self.0[open].is("["))?;
        Some((Expr(self.0[..open].to_vec()), Expr(self.0[open + 1..self.0.len() - 1].to_vec())))
    }

    /// The indices of the tokens that name keys. `cx` counts as one.
    pub fn key_positions(&self) -> Vec<usize> {
        let mut keys = Vec::new();
        self.for_each_key(|at| keys.push(at));
        keys
    }

    /// Gives `found` each of the [`key_positions`](Self::key_positions).
    pub(crate) fn for_each_key(&self, mut found: impl FnMut(usize)) {
        let tokens = &self.0;
        // The commonest expression by far.
        if tokens.len() == 1 {
            return if is_lone_name(tokens, 0) {
                found(0)
            };
        }
        let mut bound = HashSet::new();
        // The patterns of the `matches!` calls that have begun. Each is within `LOOKAHEAD`, so they are few.
        let mut tested: Vec<(usize, usize)> = Vec::new();
        let mut at = 0;
        while at < tokens.len() {
            tested.extend(matches_pattern(tokens, at));
            tested.retain(|&(start, _)| start >= at);
            let tested_end = tested.iter().rfind(|&&(start, _)| start == at).map(|&(_, end)| end);
            if let Some(end) = tested_end.or_else(|| pattern_end(tokens, at)) {
                bound.extend((at..end).filter(|&at| is_lone_name(tokens, at)).map(|at| tokens[at].name()));
                at = end;
            } else if tokens[at].is("as") {
                let prefix =
                    |token: &&Token| token.kind == Kind::Lifetime || ["&", "*", "mut", "const"].contains(&&*token.text);
                at = token::skip(tokens, at + 1 + tokens[at + 1..].iter().take_while(prefix).count());
            } else if let Some(end) = turbofish_end(tokens, at) {
                at = end;
            } else {
                if is_lone_name(tokens, at) && !bound.contains(tokens[at].name()) {
                    found(at);
                }
                at += 1;
            }
        }
    }
}

/// Cuts `tokens` at the commas outside brackets and turbofish, dropping a trailing comma.
pub fn split_at_commas(tokens: &[Token]) -> Vec<&[Token]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while at < tokens.len() {
        if tokens[at].is(",") {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
        at = turbofish_end(tokens, at).unwrap_or_else(|| token::skip(tokens, at));
    }
    parts.extend(tokens.get(start..).filter(|rest| !rest.is_empty()));
    parts
}

/// How far a search for the end of a pattern or turbofish looks, which keeps a scan linear.
const LOOKAHEAD: usize = 128;

fn nearby(tokens: &[Token], at: usize) -> &[Token] {
    &tokens[..tokens.len().min(at + LOOKAHEAD)]
}

#[inline]
pub(crate) fn turbofish_end(tokens: &[Token], at: usize) -> Option<usize> {
    let opens = starts_with(&tokens[at..], "::") && tokens.get(at + 2)?.is("<");
    opens.then(|| token::skip_angles(nearby(tokens, at), at + 2))?
}

/// Where the pattern starts and ends, if `matches!(..)` starts at `at`.
fn matches_pattern(tokens: &[Token], at: usize) -> Option<(usize, usize)> {
    let tokens = nearby(tokens, at);
    let [name, bang, open, ..] = &tokens[at..] else { return None };
    if !(name.is("matches") && bang.is("!") && open.kind == Kind::Open) {
        return None;
    }
    let mut parts = std::iter::successors(Some(at + 3), |&at| (at < tokens.len()).then(|| token::skip(tokens, at)))
        .take_while(|&at| at < tokens.len());
    let mut find = |word| parts.find(|&at| tokens[at].is(word) || tokens[at].kind == Kind::Close);
    let start = find(",").filter(|&comma| tokens[comma].is(","))? + 1;
    find("if").filter(|&end| start < end).map(|end| (start, end))
}

/// The end of the closure parameters, `let` or `for` pattern, or match arm pattern that starts at `at`.
fn pattern_end(tokens: &[Token], at: usize) -> Option<usize> {
    let tokens = nearby(tokens, at);
    let before = at.checked_sub(1).map(|before| &tokens[before]);
    let find = |from: usize, ends: &dyn Fn(usize) -> bool| {
        std::iter::successors(Some(from), |&at| Some(token::skip(tokens, at)))
            .take_while(|&at| tokens.get(at).is_some_and(|token| token.kind != Kind::Close))
            .find(|&at| ends(at))
    };
    if tokens[at].is("|") && !before.is_some_and(|before| before.ends_operand() || before.is("|")) {
        find(at + 1, &|at| tokens[at].is("|")).map(|end| end + 1)
    } else if tokens[at].is("let") || tokens[at].is("for") {
        find(at + 1, &|at| tokens[at].is("=") || tokens[at].is("in"))
    } else if before.is_some_and(|before| before.is("{") || before.is(",") || before.is("}")) {
        let arrow = find(at, &|at| tokens[at].is(",") || starts_with(&tokens[at..], "=>"))?;
        let guard = (at..arrow).find(|&at| tokens[at].is("if"));
        Some(guard.unwrap_or(arrow)).filter(|&end| end > at && !tokens[arrow].is(","))
    } else {
        None
    }
}

fn is_lone_name(tokens: &[Token], at: usize) -> bool {
    let Some(token) = tokens.get(at) else { return false };
    let follows =
        |operator: &str| at.checked_sub(operator.len()).is_some_and(|from| starts_with(&tokens[from..], operator));
    token.is_plain_name()
        && !token.name().starts_with(char::is_uppercase)
        && (!follows(".") || follows(".."))
        && !follows("::")
        && !matches!(token::operator(&tokens[at + 1..]), "(" | "::" | "!" | ":")
}
