//! A tree as it was written. Equality ignores where things stand and which brackets hold children.

use std::borrow::Cow;

use crate::expr::Expr;
use crate::token::{Kind, Span};

/// A name and its place.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// As written, with its `r#` if raw.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

impl Name {
    /// A name at `span`.
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    /// The name without a raw prefix.
    pub fn as_str(&self) -> &str {
        self.text.strip_prefix("r#").unwrap_or(&self.text)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// A span that takes no part in equality.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent(pub Span);

impl PartialEq for Extent {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A file, a macro's input, or what stands between a named tree's braces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Everything but the root, in order.
    pub items: Vec<Item>,
    /// The root node.
    pub root: Option<Node>,
    /// All of it.
    pub extent: Extent,
}

impl Body {
    /// Whether, as a macro's input, it is one tree without a name rather than a list of named ones.
    pub fn is_bare_tree(&self) -> bool {
        self.trees().next().is_none() || self.root.as_ref().is_some_and(|root| !root.broken)
    }

    /// Its root and all below that, disabled or not, in source order. The trees that it declares have their own.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut stack: Vec<&Node> = self.root.iter().collect();
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The named trees declared directly in this body.
    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Tree(tree) => Some(&**tree),
            _ => None,
        })
    }
}

/// A declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// Its doc comment, line by line, with the space after the slashes.
    pub docs: Vec<String>,
    /// What it declares.
    pub kind: ItemKind,
    /// All of it, from its first doc comment.
    pub extent: Extent,
}

/// The kinds of declaration.
#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    /// `let name: Type = value;`
    Let(Key),
    /// `global name: Type;`. With `= value`, the key is the tree's own if there is no such global.
    Global(Key),
    /// `const NAME: Type = value;`
    Const(Key),
    /// `alias name = path;`
    Alias(Name, Path),
    /// `include "path"`, with the path unescaped.
    Include(Name),
    /// `tree Name { .. }`
    Tree(Box<Tree>),
}

/// A declared key, a constant or a tree's port.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Expr,
    /// Its first value, or a port's default.
    pub value: Option<Expr>,
    /// The contents of each `#[..]` before it.
    pub attributes: Vec<Expr>,
}

impl Key {
    /// As a tree's port: how it is passed, and its type without the `&` or `&mut`. A `&'static T` is copied.
    pub fn passing(&self) -> (Mode, Expr) {
        let (is_static, referent) = match self.ty.0.as_slice() {
            [and, life, rest @ ..] if and.is("&") && life.kind == Kind::Lifetime => (life.is("'static"), rest),
            [and, rest @ ..] if and.is("&") => (false, rest),
            _ => return (Mode::Copied, self.ty.clone()),
        };
        match referent {
            [word, rest @ ..] if word.is("mut") => (Mode::Written, Expr(rest.to_vec())),
            _ if is_static => (Mode::Copied, self.ty.clone()),
            _ => (Mode::Lent, Expr(referent.to_vec())),
        }
    }
}

/// A named tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// The contents of each `#[..]` before it.
    pub attributes: Vec<Expr>,
    /// The microseconds of `#[bt(deadline_unit = ..)]` among those. Only compiled trees heed it.
    pub deadline_unit: Option<u32>,
    /// `pub`, `pub(crate)` or nothing.
    pub visibility: Expr,
    /// Its name.
    pub name: Name,
    /// Its generic parameters, with their angle brackets, or nothing.
    pub generics: Expr,
    /// Its ports, each with its doc comment.
    pub ports: Vec<(Vec<String>, Key)>,
    /// The type after `for`.
    pub board: Option<Expr>,
    /// The type after `in`.
    pub context: Option<Expr>,
    /// The predicates after `where`, or nothing.
    pub predicates: Expr,
    /// What stands between its braces.
    pub body: Body,
}

impl Tree {
    /// Whether its ports stand in place of a blackboard.
    pub fn lacks_board(&self) -> bool {
        !self.ports.is_empty() && self.board.is_none()
    }

    /// Whether it has ports beside a blackboard.
    pub fn has_ports_and_board(&self) -> bool {
        !self.ports.is_empty() && self.board.is_some()
    }
}

/// A node's name: `Attack`, `combat::Attack` or `Listen::<Hit>`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// The names between the `::`. The first is empty after a leading `::`.
    pub segments: Vec<Name>,
    /// What stands between the turbofish's angle brackets.
    pub generics: Option<Expr>,
}

impl Path {
    /// The path `text`, such as `aki::Sequence`, placed at `span`.
    pub fn new(text: &str, span: Span) -> Self {
        Self { segments: text.split("::").map(|name| Name::new(name, span)).collect(), generics: None }
    }

    /// The segments as written, without the turbofish.
    pub fn text(&self) -> Cow<'_, str> {
        self.joined(|name| &name.text)
    }

    /// The segments without raw prefixes.
    pub fn plain_text(&self) -> Cow<'_, str> {
        self.joined(Name::as_str)
    }

    fn joined(&self, text_of: impl Fn(&Name) -> &str) -> Cow<'_, str> {
        match self.segments.as_slice() {
            [only] => text_of(only).into(),
            several => several.iter().map(text_of).collect::<Vec<_>>().join("::").into(),
        }
    }

    /// Where the segments stand.
    pub fn span(&self) -> Span {
        self.segments.iter().map(|name| name.span).reduce(Span::to).unwrap_or_default()
    }
}

/// One node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Its doc comment, line by line, with the space after the slashes.
    pub docs: Vec<String>,
    /// The contents of each `#[..]` before it, but for `#[disabled]`.
    pub attributes: Vec<Expr>,
    /// Whether `#[disabled]` leaves it out of the running tree.
    pub disabled: bool,
    /// Whether a mistake in it has been reported, so that nothing more should be said of it.
    pub broken: bool,
    /// Its label, without the quote.
    pub label: Option<Name>,
    /// Its name.
    pub path: Path,
    /// Its arguments.
    pub args: Vec<Arg>,
    /// Its children.
    pub children: Vec<Node>,
    /// All of it, from its first doc comment.
    pub extent: Extent,
}

impl Node {
    /// Stands for a node at `span` whose mistake has been reported.
    pub fn broken(span: Span) -> Self {
        Self { broken: true, path: Path::new("Fail", span), extent: Extent(span), ..Self::default() }
    }

    /// The children that are not disabled.
    pub fn enabled_children(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(|child| !child.disabled)
    }
}

/// One argument.
#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    /// The port, if the argument names it.
    pub port: Option<Name>,
    /// Which way the value goes.
    pub flow: Flow,
    /// The value, or the key that is written.
    pub value: Expr,
}

impl Arg {
    /// Where it stands.
    pub fn span(&self) -> Span {
        self.port.as_ref().map_or(self.value.span(), |port| port.span.to(self.value.span()))
    }
}

/// The forms of argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    /// `value` or `port: value`.
    In,
    /// `=> key` or `port => key`.
    Out,
    /// `let name: Type = value`.
    Let(Name, Expr),
}

/// How a port's value is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Mode {
    /// `T`.
    #[default]
    Copied,
    /// `&T`.
    Lent,
    /// `&mut T`, given with `=>`.
    Written,
}
