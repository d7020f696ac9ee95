//! Matches a node's arguments to its ports during const evaluation. [`verdict`](super::verdict) words the result.
//!
//! The checks are a const argument of a type that the node's code depends on. When one fails, rustc
//! gives up on that type in silence, so one mistake gives one message.

pub use bt_macros::Relay;

use super::leaf::{Info, Kind, Mode, PortInfo};
use super::message::{Message, resembles, same};
use super::verdict::Verdict;

/// `T`, once the checks in `Self` have passed.
pub trait Pass<T> {
    type Type;
}

impl<Checks, T> Pass<T> for Checks {
    type Type = T;
}

pub type Checked<Checks, T> = <Checks as Pass<T>>::Type;

/// `T` by a path of our own, whose span says where rustc is to report a bound that `T` fails.
pub type Placed<T> = T;

/// One argument: its port's name or `""`, and whether it has `=>`.
pub type Arg = (&'static str, bool);

/// Where a node stands.
#[derive(Clone, Copy)]
pub enum Position {
    Leaf,
    OneChild,
    SeveralChildren,
    Subtree,
}

/// What a check has found.
pub struct Finding {
    /// A `Verdict`, as the number that a const argument can be.
    pub verdict: usize,
    /// The index of the port or key that it concerns, or else 0.
    pub index: usize,
}

const fn found(verdict: Verdict, index: usize) -> Finding {
    Finding { verdict: verdict as usize, index }
}

/// The port that argument `index` fills.
pub const fn argument(info: &Info, args: &[Arg], index: usize) -> Finding {
    match resolve(info.ports, args, index) {
        (Verdict::Surplus, _) if index > 0 && matches!(resolve(info.ports, args, index - 1).0, Verdict::Surplus) => {
            // The first argument too many stands for the rest.
            found(Verdict::Passed, 0)
        }
        (Verdict::Surplus | Verdict::Unknown, _) if info.ports.is_empty() => found(Verdict::TakesNoArguments, 0),
        (Verdict::Unknown, _) => {
            let mut port = 0;
            while port < info.ports.len() {
                if resembles(args[index].0, info.ports[port].name) {
                    return found(Verdict::Misspelt, port);
                }
                port += 1;
            }
            found(Verdict::Unknown, 0)
        }
        (verdict, port) => found(verdict, port),
    }
}

/// Whether a node may stand where it does, and no port is left empty.
pub const fn node(info: &Info, args: &[Arg], position: Position, must_be_condition: bool) -> Finding {
    let (verdict, port) = judge_node(info, args, position, must_be_condition);
    found(verdict, port)
}

const fn judge_node(info: &Info, args: &[Arg], position: Position, must_be_condition: bool) -> (Verdict, usize) {
    let verdict = match (info.kind, position) {
        (Kind::BoardTree, Position::Leaf) => Verdict::NeedsSubtree,
        (Kind::Action | Kind::Condition | Kind::PortTree | Kind::Decorator | Kind::Composite, Position::Subtree) => {
            Verdict::StraySubtree
        }
        (Kind::Decorator, Position::Leaf | Position::SeveralChildren) => Verdict::TakesOneChild,
        (Kind::Composite, Position::Leaf) => Verdict::TakesChildren,
        (
            Kind::Action | Kind::Condition | Kind::Tree | Kind::PortTree | Kind::BoardTree,
            Position::OneChild | Position::SeveralChildren,
        ) => Verdict::TakesNoChildren,
        _ if must_be_condition && !info.pure => Verdict::NotACondition,
        _ => match missing(info.ports, args) {
            Some(port) => return (Verdict::Missing, port),
            None => Verdict::Passed,
        },
    };
    (verdict, 0)
}

/// Checks a node that is a tree's type parameter. It is known only after types are checked, when no trait can fail.
#[track_caller]
pub const fn parameter(info: &Info, position: Position, must_be_condition: bool) {
    match judge_node(info, &[], position, must_be_condition) {
        (Verdict::Passed, _) => {}
        (Verdict::Missing, port) => Message::fill(
            "`{Self}` needs its port `{Name}`\nhelp: pass a tree that gives `{Self}` its arguments",
            info.name,
            info.ports[port].name,
        )
        .raise(),
        (verdict, _) => Message::fill(verdict.template(), info.name, "").raise(),
    }
}

/// Checks a key that rustc alone would report without its line, or without the likely cause.
pub const fn key(keys: Option<&[&str]>, key: &str, may_suggest: bool) -> Finding {
    let Some(keys) = keys else { return found(Verdict::Passed, 0) };
    let mut index = 0;
    while index < keys.len() {
        if same(keys[index], key) {
            return found(Verdict::Passed, 0);
        }
        index += 1;
    }
    while may_suggest && index > 0 {
        index -= 1;
        if resembles(key, keys[index]) {
            return found(Verdict::Misspelt, index);
        }
    }
    found(Verdict::Unknown, 0)
}

pub const fn all_pure(mut leaves: &[&Info]) -> bool {
    while let [Info { pure: true, .. }, rest @ ..] = leaves {
        leaves = rest;
    }
    leaves.is_empty()
}

const fn is_written(port: &PortInfo) -> bool {
    matches!(port.mode, Mode::Written)
}

const fn resolve(ports: &[PortInfo], args: &[Arg], index: usize) -> (Verdict, usize) {
    let (name, written) = args[index];
    let Some(port) = target(ports, args, index) else {
        return match first_free(ports, args, !written) {
            _ if !name.is_empty() => (Verdict::Unknown, 0),
            Some(port) => (Verdict::WrongDirection, port),
            None => (Verdict::Surplus, 0),
        };
    };
    if is_written(&ports[port]) != written {
        (Verdict::WrongDirection, port)
    } else if is_filled(ports, args.split_at(index).0, port) {
        (Verdict::Twice, port)
    } else {
        (Verdict::Passed, port)
    }
}

/// The port that an argument names, or that its position among those of its direction gives.
const fn target(ports: &[PortInfo], args: &[Arg], index: usize) -> Option<usize> {
    let (name, written) = args[index];
    let mut earlier = 0;
    let mut at = 0;
    while at < index {
        earlier += (args[at].0.is_empty() && args[at].1 == written) as usize;
        at += 1;
    }
    let mut port = 0;
    while port < ports.len() {
        if !name.is_empty() {
            if is_called(&ports[port], name) {
                return Some(port);
            }
        } else if is_written(&ports[port]) == written {
            if earlier == 0 {
                return Some(port);
            }
            earlier -= 1;
        }
        port += 1;
    }
    None
}

const fn is_called(port: &PortInfo, name: &str) -> bool {
    let mut aliases = port.aliases;
    while let [alias, rest @ ..] = aliases {
        if same(alias, name) {
            return true;
        }
        aliases = rest;
    }
    same(port.name, name)
}

const fn is_filled(ports: &[PortInfo], args: &[Arg], port: usize) -> bool {
    let mut index = 0;
    while index < args.len() {
        if matches!(target(ports, args, index), Some(filled) if filled == port) {
            return true;
        }
        index += 1;
    }
    false
}

const fn first_free(ports: &[PortInfo], args: &[Arg], written: bool) -> Option<usize> {
    let mut port = 0;
    while port < ports.len() {
        if is_written(&ports[port]) == written && !is_filled(ports, args, port) {
            return Some(port);
        }
        port += 1;
    }
    None
}

/// A required port that is empty, unless a faulty argument was probably meant for it.
const fn missing(ports: &[PortInfo], args: &[Arg]) -> Option<usize> {
    let mut port = 0;
    while port < ports.len() && (ports[port].default.is_some() || is_filled(ports, args, port)) {
        port += 1;
    }
    if port == ports.len() {
        return None;
    }
    let mut index = 0;
    while index < args.len() {
        if !matches!(resolve(ports, args, index).0, Verdict::Passed) {
            return None;
        }
        index += 1;
    }
    Some(port)
}
