//! A type's description, which is all that checking needs.

use std::fmt;
use std::sync::Arc;

use bt_lang::expr::{Expr, split_at_commas};
use bt_lang::token::{self, Kind, Span, Token};

use super::scalar::Prim;
use crate::limits::MAX_TYPE_DEPTH;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Ty {
    Prim(Prim),
    /// A literal, or what a `&str` port takes. It is stored as a `String`.
    Str,
    StaticStr,
    String,
    Option(Arc<Ty>),
    List(ListKind, Arc<Ty>),
    /// `HashMap` or `BTreeMap`, and its key and value.
    Map(&'static str, Arc<Ty>, Arc<Ty>),
    Named(Arc<str>),
    /// Passes every check: it follows a mistake, or there is no dictionary to say better.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListKind {
    Vec,
    Array(usize),
    /// `heapless::Vec`.
    Bounded(usize),
    /// What a `&[T]` port takes.
    Slice,
}

#[doc(hidden)]
impl Ty {
    pub(crate) const BOOL: Self = Self::Prim(Prim::Bool);
    pub(crate) const USIZE: Self = Self::Prim(Prim::Usize);

    pub(crate) fn named(name: &str) -> Self {
        Self::Named(name.into())
    }

    pub(crate) fn prim(&self) -> Option<Prim> {
        if let Self::Prim(prim) = self { Some(*prim) } else { None }
    }

    pub(crate) fn is_number(&self) -> bool {
        self.prim().is_some_and(Prim::is_number)
    }

    /// Whether a value of it may have this length. The code of a `Vec`, which may stand in for a list's, does not know.
    pub(crate) fn has_room_for(&self, length: usize) -> bool {
        match *self {
            Self::List(ListKind::Array(exact), _) => length == exact,
            Self::List(ListKind::Bounded(capacity), _) => length <= capacity,
            _ => true,
        }
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self, Self::Str | Self::StaticStr | Self::String)
    }

    pub(crate) fn is_unknown(&self) -> bool {
        match self {
            Self::Option(inner) | Self::List(_, inner) | Self::Map(_, _, inner) => inner.is_unknown(),
            other => *other == Self::Unknown,
        }
    }

    /// Whether the two are the same, as far as is known.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        self == other || self.is_unknown() || other.is_unknown()
    }

    /// The type inside an `Option`, or else this one.
    pub(crate) fn unwrapped(&self) -> &Self {
        if let Self::Option(inner) = self { inner } else { self }
    }

    pub(crate) fn element(&self) -> Option<&Self> {
        match self {
            Self::List(_, element) => Some(element),
            Self::Unknown => Some(self),
            _ => None,
        }
    }

    /// The names of listed types in this one.
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Self::Named(name) => vec![name],
            Self::Option(inner) | Self::List(_, inner) => inner.names(),
            Self::Map(_, key, value) => [key.names(), value.names()].concat(),
            _ => Vec::new(),
        }
    }

    /// Reads a type from a dictionary.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        Self::parse(&Expr::from_text(text, Span::default())?.0, 0)
    }

    pub(crate) fn parse(tokens: &[Token], depth: usize) -> Option<Self> {
        let inner = |tokens| Self::parse(tokens, depth + 1).map(Arc::new);
        let length = |tokens: &[Token]| usize::try_from(Expr(tokens.to_vec()).integer()?).ok();
        match tokens {
            _ if depth > MAX_TYPE_DEPTH => None,
            [and, .., word] if and.is("&") && word.is("str") && tokens.len() <= 3 => Some(Self::StaticStr),
            [open, body @ .., _] if open.is("[") && token::skip(tokens, 0) == tokens.len() => match body {
                [element @ .., semicolon, _] if semicolon.is(";") => {
                    Some(Self::List(ListKind::Array(length(&body[body.len() - 1..])?), inner(element)?))
                }
                _ => Some(Self::List(ListKind::Slice, inner(body)?)),
            },
            _ => {
                let generics_at = tokens.iter().position(|token| token.is("<")).unwrap_or(tokens.len());
                let (path, rest) = tokens.split_at(generics_at);
                let is_path = path.iter().all(|token| token.kind == Kind::Ident || token.is(":"));
                let name = path.last().filter(|_| is_path)?.name();
                let args = match rest {
                    [] => Vec::new(),
                    [_, args @ .., close] if close.is(">") => split_arguments(args),
                    _ => return None,
                };
                Some(match (name, args.as_slice()) {
                    ("Option", [value]) => Self::Option(inner(value)?),
                    ("Vec", [element]) => Self::List(ListKind::Vec, inner(element)?),
                    ("Vec", [element, capacity]) => Self::List(ListKind::Bounded(length(capacity)?), inner(element)?),
                    ("HashMap", [key, value]) => Self::Map("HashMap", inner(key)?, inner(value)?),
                    ("BTreeMap", [key, value]) => Self::Map("BTreeMap", inner(key)?, inner(value)?),
                    ("String", []) => Self::String,
                    ("str", []) => Self::Str,
                    (name, []) => Prim::named(name).map_or_else(|| Self::named(name), Self::Prim),
                    _ => return None,
                })
            }
        }
    }
}

/// Cuts generic arguments at the commas outside their own angle brackets.
fn split_arguments(tokens: &[Token]) -> Vec<&[Token]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut open = 0_isize;
    for piece in split_at_commas(tokens) {
        open += piece.iter().map(|token| isize::from(token.is("<")) - isize::from(token.is(">"))).sum::<isize>();
        end += piece.len();
        if open == 0 {
            parts.push(&tokens[start..end]);
            start = end + 1;
        }
        end += 1;
    }
    parts
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prim(prim) => f.write_str(prim.name()),
            Self::Str => f.write_str("str"),
            Self::StaticStr => f.write_str("&'static str"),
            Self::String => f.write_str("String"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
            Self::List(ListKind::Vec, element) => write!(f, "Vec<{element}>"),
            Self::List(ListKind::Array(length), element) => write!(f, "[{element}; {length}]"),
            Self::List(ListKind::Bounded(capacity), element) => write!(f, "heapless::Vec<{element}, {capacity}>"),
            Self::List(ListKind::Slice, element) => write!(f, "[{element}]"),
            Self::Map(name, key, value) => write!(f, "{name}<{key}, {value}>"),
            Self::Named(name) => f.write_str(name),
            Self::Unknown => f.write_str("_"),
        }
    }
}
