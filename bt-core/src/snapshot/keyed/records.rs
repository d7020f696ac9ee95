//! The lines of a keyed snapshot: first one for each node, and then one for each run and each value.

use core::fmt::{self, Display};

use super::tokens::{Text, Token, Tokens};
use crate::__private::outline::{node_info, with_label};
use crate::__private::snapshot::Name;
use crate::inspect::{NodeInfo, Role};

/// A node's line: its depth after a sign for its role, its name, its arguments and its label.
pub(super) struct NodeLine<'a>(pub &'a NodeInfo<'a>);

impl Display for NodeLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NodeInfo { depth, name, args, label, role, .. } = self.0;
        let sign = match role {
            Role::Arm => '|',
            Role::Subtree => '>',
            Role::Composite | Role::Decorator | Role::Action | Role::Condition => '-',
        };
        writeln!(f, "{sign}{depth} {} {} {}", Text(name), Text(args), Text(label))
    }
}

impl<'a> Tokens<'a> {
    /// Passes a node's line, if one is next. It has only what the node is known by.
    pub fn node(&mut self) -> Option<NodeInfo<'a>> {
        let mut ahead = *self;
        let (sign, depth) = ahead.word()?.split_at_checked(1)?;
        let role = match sign {
            "|" => Role::Arm,
            ">" => Role::Subtree,
            "-" => Role::Action,
            _ => return None,
        };
        let node = node_info([0, 0, depth.parse().ok()?], role, ahead.text()?, ahead.text()?, ("", 0, 0));
        let label = ahead.text()?;
        *self = ahead;
        Some(with_label(node, Some(label)))
    }

    /// Passes any other line.
    pub fn line(&mut self) -> Option<Line<'a>> {
        let node = if self.eat("tree") { None } else { Some(self.word()?.parse().ok()?) };
        let what = self.what()?;
        let value = if let What::Value(_) = what { self.value()? } else { "" };
        Some(Line { node, what, value })
    }

    /// Passes what a line says of its node.
    pub fn what(&mut self) -> Option<What<'a>> {
        Some(match self.next()? {
            Token::Text(key) => What::Value(Name::Key(key)),
            Token::Word("runs") => What::Run { has_hooks: false },
            Token::Word("acts") => What::Run { has_hooks: true },
            Token::Word(word) => match word.split_at_checked(1)? {
                (".", slot) => What::Value(Name::Slot(slot)),
                ("#", number) => What::Value(Name::Note(number.parse().ok()?)),
                _ => return None,
            },
        })
    }
}

pub(super) struct Line<'a> {
    /// `None` for the tree's own keys.
    pub node: Option<u32>,
    pub what: What<'a>,
    pub value: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum What<'a> {
    Run { has_hooks: bool },
    Value(Name<'a>),
}

impl Line<'_> {
    /// Whether it is a built-in node's slot that holds something: a gate that is shut, or a cursor that has moved.
    pub fn is_set_slot(&self) -> bool {
        matches!(self.what, What::Value(Name::Slot(_))) && !matches!(self.value.trim_end(), "0" | "false")
    }
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.node {
            Some(node) => write!(f, "{node} ")?,
            None => f.write_str("tree ")?,
        }
        match self.what {
            What::Run { has_hooks } => f.write_str(if has_hooks { "acts" } else { "runs" })?,
            What::Value(Name::Key(key)) => Text(key).fmt(f)?,
            What::Value(Name::Slot(slot)) => write!(f, ".{slot}")?,
            What::Value(Name::Note(number)) => write!(f, "#{number}")?,
        }
        write!(f, " {}", self.value)
    }
}
