//! Matches a node's arguments to its ports during const evaluation, where errors can be worded freely.
//!
//! Each check is a const argument of a type that the node's code depends on. When it fails, rustc
//! gives up on that type in silence, so one mistake gives one message.

pub use bt_macros::Relay;

use super::leaf::{Info, Kind, Mode, PortInfo};
use super::message::{Message, resembles, same};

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

/// One argument: its port's name or `""`, whether it has `=>`, and its text.
pub type Arg = (&'static str, bool, &'static str);

/// Where a node stands.
#[derive(Clone, Copy)]
pub enum Position {
    Leaf,
    /// With this many children.
    Parent(usize),
    Subtree,
}

/// What is wrong with an argument. The numbers are ports.
#[derive(Clone, Copy)]
enum Mistake {
    Unknown,
    Twice(usize),
    NeedsArrow(usize),
    StrayArrow(usize),
    Surplus,
}

/// The port that argument `index` fills. `place` is `""`, or a file and line and `": "`.
#[track_caller]
pub const fn port(info: &Info, args: &[Arg], index: usize, place: &str) -> usize {
    let mistake = match resolve(info.ports, args, index) {
        Ok(port) => return port,
        Err(mistake) => mistake,
    };
    let (name, _, text) = args[index];
    let message = Message::new(&[place, "`", info.name, "` "]);
    match mistake {
        Mistake::Surplus if index > 0 && matches!(resolve(info.ports, args, index - 1), Err(Mistake::Surplus)) => {
            return 0;
        }
        Mistake::Surplus | Mistake::Unknown if info.ports.is_empty() => message.add(&["takes no arguments"]),
        Mistake::Surplus => usage(message.add(&["has no port left for `", text, "`"]), info),
        Mistake::Twice(port) => {
            message.add(&["is given `", info.ports[port].name, "` twice\nhelp: remove one of them"])
        }
        Mistake::NeedsArrow(port) => {
            let gap = if name.is_empty() { "" } else { " " };
            let message = message.add(&["writes to its port `", info.ports[port].name, "`, which needs `=>`"]);
            message.add(&["\nhelp: write `", name, gap, "=> ", text, "`"])
        }
        Mistake::StrayArrow(port) => {
            let colon = if name.is_empty() { "" } else { ": " };
            let message = message.add(&["only reads its port `", info.ports[port].name, "`"]);
            message.add(&["\nhelp: write `", name, colon, text, "`, without `=>`"])
        }
        Mistake::Unknown => {
            let message = message.add(&["has no port `", name, "`"]);
            let mut ports = info.ports;
            loop {
                match ports {
                    [port, ..] if resembles(name, port.name) => {
                        break message.add(&["\nhelp: did you mean `", port.name, "`?"]);
                    }
                    [_, rest @ ..] => ports = rest,
                    [] => break usage(message, info),
                }
            }
        }
    }
    .raise()
}

/// Checks that a node may stand where it does, and that no port is left empty.
#[track_caller]
pub const fn node(info: &Info, args: &[Arg], position: Position, must_be_condition: bool, place: &str) -> usize {
    let name = info.name;
    let message = Message::new(&[place, "`", name, "` "]);
    match (info.kind, position) {
        (Kind::BoardTree, Position::Leaf) => message.add(&[
            "is a tree with a blackboard of its own\nhelp: write `Subtree< ",
            name,
            " >` to run it on this one",
        ]),
        (Kind::Action | Kind::Condition | Kind::PortTree | Kind::Decorator | Kind::Composite, Position::Subtree) => {
            message.add(&["does not run on a blackboard\nhelp: write `", name, "` without `Subtree`"])
        }
        (Kind::Decorator, Position::Leaf | Position::Parent(2..)) => {
            message.add(&["is a decorator, and takes one child\nhelp: write `", name, "< Child >`"])
        }
        (Kind::Composite, Position::Leaf) => {
            message.add(&["is a composite, and takes at least one child\nhelp: write `", name, "[First, Second]`"])
        }
        (Kind::Action | Kind::Condition | Kind::Tree | Kind::PortTree | Kind::BoardTree, Position::Parent(_)) => {
            message.add(&["takes no children\nhelp: to run others after it, write `Sequence[", name, ", ..]`"])
        }
        _ if must_be_condition && !info.pure => message.add(&[
            "is not a condition, so it cannot be a `ReactiveSwitch` test\n",
            "help: derive `Condition` for it, or move it into the case's body",
        ]),
        _ => match missing(info.ports, args) {
            Some(port) => hint(usage(message.add(&["needs its port `", port.name, "`"]), info), info, port),
            None => return 0,
        },
    }
    .raise()
}

/// Checks a key that rustc alone would report without its line, or without the likely cause.
#[track_caller]
pub const fn key(keys: Option<&[&str]>, board: &str, key: &str, bound_elsewhere: bool, place: &str) -> usize {
    let Some(mut keys) = keys else { return 0 };
    let mut similar = None;
    while let [first, rest @ ..] = keys {
        if same(first, key) {
            return 0;
        }
        if resembles(key, first) {
            similar = Some(*first);
        }
        keys = rest;
    }
    let message = Message::new(&[place, "the blackboard `", board, "` has no key `", key, "`"]);
    match similar {
        _ if bound_elsewhere => message.add(&["\nhelp: `", key, "` exists only inside the `With` that declares it"]),
        Some(similar) => message.add(&["\nhelp: did you mean `", similar, "`?"]),
        None => message,
    }
    .raise()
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

const fn resolve(ports: &[PortInfo], args: &[Arg], index: usize) -> Result<usize, Mistake> {
    let (name, written, _) = args[index];
    let Some(port) = target(ports, args, index) else {
        return Err(match first_free(ports, args, !written) {
            _ if !name.is_empty() => Mistake::Unknown,
            Some(port) if written => Mistake::StrayArrow(port),
            Some(port) => Mistake::NeedsArrow(port),
            None => Mistake::Surplus,
        });
    };
    match (is_written(&ports[port]), written) {
        (true, false) => Err(Mistake::NeedsArrow(port)),
        (false, true) => Err(Mistake::StrayArrow(port)),
        _ if is_filled(ports, args.split_at(index).0, port) => Err(Mistake::Twice(port)),
        _ => Ok(port),
    }
}

/// The port that an argument names, or that its position among those of its direction gives.
const fn target(ports: &[PortInfo], args: &[Arg], index: usize) -> Option<usize> {
    let (name, written, _) = args[index];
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
const fn missing<'a>(ports: &'a [PortInfo], args: &[Arg]) -> Option<&'a PortInfo> {
    let mut index = 0;
    while index < args.len() {
        if resolve(ports, args, index).is_err() {
            return None;
        }
        index += 1;
    }
    let mut port = 0;
    while port < ports.len() {
        if ports[port].default.is_none() && !is_filled(ports, args, port) {
            return Some(&ports[port]);
        }
        port += 1;
    }
    None
}

/// What else the author of a node may have meant `port` to be.
const fn hint(message: Message, info: &Info, port: &PortInfo) -> Message {
    let is_function = info.name.as_bytes()[0].is_ascii_lowercase();
    match (info.kind, port.mode) {
        (Kind::Action | Kind::Condition, Mode::Lent | Mode::Written) if is_function => message.add(&[
            "\nhelp: if `",
            port.name,
            "` is the context, call that parameter `cx`; a node takes the blackboard's keys one by one",
        ]),
        (Kind::Action | Kind::Decorator | Kind::Composite, Mode::Copied) if !is_function => {
            message.add(&["\nhelp: if the node keeps `", port.name, "` for itself, mark that field `#[bt(state)]`"])
        }
        _ => message,
    }
}

const fn usage(message: Message, info: &Info) -> Message {
    let mut message = message.add(&["\nhelp: ", if info.ports.len() == 1 { "its port is " } else { "its ports are " }]);
    let mut ports = info.ports;
    while let [port, rest @ ..] = ports {
        message = message.add(&["`", port.name, ": ", if is_written(port) { "&mut " } else { "" }, port.ty]);
        if let Some(default) = port.default {
            message = message.add(&[" = ", default]);
        }
        let written = if is_written(port) { "` (given as `=> key`)" } else { "`" };
        message = message.add(&[written, if rest.is_empty() { "" } else { ", " }]);
        ports = rest;
    }
    message
}
