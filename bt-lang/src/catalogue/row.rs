//! The shape of a catalogue row.

use crate::expr::Expr;
use crate::ir::{Binding, Event, Node, Op, Operand, Piece, Precheck, Role};
use crate::token::Span;
use crate::{Error, spec};

/// One built-in node.
#[derive(Debug)]
pub struct Row {
    /// Its main spelling.
    pub name: &'static str,
    /// Spellings that are accepted too.
    pub other_names: &'static [&'static str],
    /// Its parameters. Inputs without a name fill them in order, and so do `=>` keys.
    pub params: &'static [Param],
    /// Whether it takes an event type, as `::<Event>`.
    pub event: bool,
    /// The children it takes.
    pub children: Children,
    /// How it answers an `aki::` composite.
    pub precheck: Precheck,
    /// What it does. [`Row::description`] adds what it needs.
    pub summary: &'static str,
    /// Its answers to a child's S, F and R, which it passes on by default. For a leaf, when it gives each.
    pub answers: [&'static str; 3],
    /// What a halt does, beyond halting its running descendants.
    pub halt: &'static str,
    /// A tree that uses it, over [`EXAMPLE_SETUP`](super::EXAMPLE_SETUP).
    pub example: &'static str,
    /// The root's result on the example's first ticks, a second apart, as letters.
    pub example_results: &'static str,
    /// Its rule, as a primitive.
    pub lower: fn(&Bound) -> Result<Op, Error>,
}

/// The children that a node takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Children {
    /// None.
    None,
    /// Exactly these, by what each is for.
    Exactly(&'static [&'static str]),
    /// One or more.
    Many,
    /// The name of a tree.
    TreeName,
}

/// One parameter.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its name.
    pub name: &'static str,
    /// What it takes.
    pub kind: ParamKind,
    /// Whether it must be given.
    pub required: bool,
    /// Whether only `name: value` gives it.
    pub needs_name: bool,
}

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    /// An expression.
    Value,
    /// An integer expression.
    Count,
    /// A duration literal, a `Duration`, or seconds as a float.
    Duration,
    /// `true` or `false`, and which it is if left out.
    Flag(bool),
    /// An integer literal.
    Integer,
    /// One of these words; the first if left out.
    Choice(&'static [&'static str]),
    /// A string literal.
    Text,
    /// A string literal with keys between braces.
    Message,
    /// `=> key`.
    Written,
    /// Any number of `let name: Type = value`.
    Bindings,
}

pub(super) const fn required(name: &'static str, kind: ParamKind) -> Param {
    Param { name, kind, required: true, needs_name: false }
}

pub(super) const fn optional(name: &'static str, kind: ParamKind) -> Param {
    Param { name, kind, required: false, needs_name: false }
}

/// An optional parameter that only `name: value` gives.
pub(super) const fn named(name: &'static str, kind: ParamKind) -> Param {
    Param { needs_name: true, ..optional(name, kind) }
}

/// The parameters of a node that hears events. Without its name, `is` could be taken for a key that lacks its `=>`.
pub(super) const EVENT_PARAMS: &[Param] = &[named("is", ParamKind::Value), optional("key", ParamKind::Written)];

pub(super) fn event(node: &Bound) -> Event {
    Event { ty: node.event.clone(), is: node.maybe("is"), key: node.maybe("key") }
}

/// The defaults of every row.
pub(super) const LEAF: Row = Row {
    name: "",
    other_names: &[],
    params: &[],
    event: false,
    children: Children::None,
    precheck: Precheck::Yes,
    summary: "",
    answers: ["S", "F", "R"],
    halt: "Nothing more.",
    example: "",
    example_results: "",
    lower: |_| Ok(Op::Broken),
};
/// A leaf that never gives R.
pub(super) const INSTANT: Row = Row { halt: "It is never running.", ..LEAF };
pub(super) const CONDITION: Row = Row { precheck: Precheck::Own, ..INSTANT };
pub(super) const DECORATOR: Row = Row { children: Children::Exactly(&["child"]), precheck: Precheck::First, ..LEAF };
pub(super) const COMPOSITE: Row = Row { children: Children::Many, ..LEAF };

impl Row {
    /// Its kind, as editors know it.
    pub fn role(&self) -> Role {
        match self.children {
            Children::None if self.precheck == Precheck::Own => Role::Condition,
            Children::None | Children::TreeName => Role::Action,
            Children::Exactly([_]) => Role::Decorator,
            Children::Exactly(_) | Children::Many => Role::Composite,
        }
    }

    /// The context's traits that every use of it needs: those of its primitive when no argument is given.
    pub fn needs(&'static self) -> Vec<&'static str> {
        let op = (self.lower)(&Bound::empty(self, Span::default(), 1)).unwrap_or(Op::Broken);
        spec::of(&Node { op, ..Node::default() }).needs.iter().map(|need| need.ability.name()).collect()
    }

    /// What it does and what it needs, in words.
    pub fn description(&'static self) -> String {
        self.needs().iter().fold(self.summary.into(), |text, ability| format!("{text} Needs `{ability}`."))
    }

    /// How it is written, with `?` after what may be left out.
    pub fn usage(&self) -> String {
        let param = |param: &Param| match (param.kind, if param.required { "" } else { "?" }) {
            (ParamKind::Written, mark) => format!("=> {}{mark}", param.name),
            (ParamKind::Bindings, "") => "let name: Type = value".into(),
            (ParamKind::Bindings, _) => "(let name: Type = value)?".into(),
            (ParamKind::Flag(default), _) => format!("{}: {default}", param.name),
            (ParamKind::Choice(words), _) => format!("{}: {}", param.name, words.join("|")),
            (_, mark) if param.needs_name => format!("{}: value{mark}", param.name),
            (_, mark) => format!("{}{mark}", param.name),
        };
        let event = if self.event { "::<Event>" } else { "" };
        let params: Vec<String> = self.params.iter().map(param).collect();
        let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
        let children = match self.children {
            Children::None => String::new(),
            Children::TreeName => "< Name >".into(),
            Children::Exactly([child]) => format!("< {child} >"),
            Children::Exactly(children) => format!("[{}]", children.join(", ")),
            Children::Many => "[..]".into(),
        };
        format!("{}{event}{params}{children}", self.name)
    }
}

/// A node's arguments, matched to its row's parameters and checked against their kinds.
#[derive(Debug)]
pub struct Bound {
    pub(crate) row: &'static Row,
    pub(crate) span: Span,
    pub(crate) values: Vec<Option<Operand>>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) message: Vec<Piece>,
    pub(crate) event: Expr,
    pub(crate) children: usize,
}

impl Bound {
    /// A use of `row` with this many children, whose arguments are yet to be matched.
    pub(crate) fn empty(row: &'static Row, span: Span, children: usize) -> Self {
        let values = vec![None; row.params.len()];
        Self { row, span, values, bindings: Vec::new(), message: Vec::new(), event: Expr::default(), children }
    }

    fn find(&self, name: &str) -> Option<(&Param, Option<&Operand>)> {
        self.row.params.iter().zip(self.values.iter().map(Option::as_ref)).find(|(param, _)| param.name == name)
    }

    pub(super) fn maybe(&self, name: &str) -> Option<Operand> {
        self.find(name)?.1.cloned()
    }

    /// A required parameter, which binding has made sure of.
    pub(super) fn get(&self, name: &str) -> Operand {
        self.maybe(name).unwrap_or_default()
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.find(name).is_some_and(|(param, value)| match value.and_then(|value| value.expr.lone()) {
            Some(word) => word.is("true"),
            None => param.kind == ParamKind::Flag(true),
        })
    }

    pub(super) fn choice(&self, name: &str) -> &'static str {
        let Some((&Param { kind: ParamKind::Choice(words), .. }, value)) = self.find(name) else { return "" };
        let written = value.and_then(|value| value.expr.0.last());
        words.iter().find(|word| written.is_none_or(|written| written.is(word))).copied().unwrap_or_default()
    }
}
