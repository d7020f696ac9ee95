//! Matches arguments to ports, and plans how each reaches its node.

use bt_core::__private::ports::DISCARDED;
use bt_lang::ir::{Node, Op, UserArg};
use bt_lang::manifest::{self, Mode, Port};
use bt_lang::{Error, did_you_mean};

use super::Linker;
use super::frame::Frame;
use crate::expr::code::{Code, Root, Step};
use crate::limits::MAX_BORROWED_PORTS;
use crate::program::{Arg, QUICK_PORTS, Source, Staging, UserNode};
use crate::types::ty::Ty;

fn usage(node: &str, ports: &[Port]) -> String {
    format!("it is written `{}`", manifest::usage(node, ports))
}

/// The port that `arg` fills, given those that are filled already.
fn find_port(node: &str, ports: &[Port], filled: &[Option<&UserArg>], arg: &UserArg) -> Result<usize, Error> {
    let span = arg.port.as_ref().map_or(arg.value.expr.span(), |port| port.span);
    let free = |written| {
        (0..ports.len()).find(|&index| filled[index].is_none() && (ports[index].mode == Mode::Written) == written)
    };
    let index = match &arg.port {
        Some(name) => ports.iter().position(|port| port.names().any(|own| own == name.as_str())).ok_or_else(|| {
            let similar = did_you_mean(name.as_str(), ports.iter().flat_map(Port::names));
            let error = Error::new(span, format!("`{node}` has no port `{}`", name.text));
            error.help(similar.unwrap_or_else(|| usage(node, ports)))
        })?,
        None if ports.is_empty() => return Err(Error::new(span, format!("`{node}` takes no arguments"))),
        None => free(arg.written).or(free(!arg.written)).ok_or_else(|| {
            Error::new(span, format!("`{node}` has no port left for `{}`", arg.value.expr)).help(usage(node, ports))
        })?,
    };
    let port = &ports[index].name;
    let refuse = |problem: String, help: &str| Err(Error::new(span, format!("`{node}` {problem}")).help(help));
    match (ports[index].mode == Mode::Written, arg.written) {
        (true, false) => {
            let help = format!("write `{port} => {}`", arg.value.expr.to_string().trim_start_matches("&mut "));
            refuse(format!("writes to its port `{port}`, which needs `=>`"), &help)
        }
        (false, true) => refuse(format!("only reads its port `{port}`"), "remove the `=>`"),
        _ if filled[index].is_some() => refuse(format!("is given `{port}` twice"), "remove one of them"),
        _ => Ok(index),
    }
}

/// Whether Rust would refuse to borrow both at once.
fn overlap(one: &Code, other: &Code) -> bool {
    fn prefix(code: &Code) -> Vec<&str> {
        code.field_path().unwrap_or_else(|| code.parts.first().map(prefix).unwrap_or_default())
    }
    one.root().is_some()
        && one.root() == other.root()
        && prefix(one).iter().zip(prefix(other)).all(|(left, right)| *left == right)
}

impl Linker<'_> {
    /// The checked argument of each port, or `None` for its default.
    pub(super) fn arguments(&mut self, node: &Node, ports: &[Port], types: &[Ty], frame: &Frame) -> Vec<Option<Code>> {
        let name = if let Op::Subtree(_) = node.op { &node.args } else { &node.name };
        let mut filled = vec![None; ports.len()];
        let mut sound = true;
        self.tokens += ports.len();
        for arg in node.op.args() {
            match self.errors.keep(find_port(name, ports, &filled, arg)) {
                Some(index) => filled[index] = Some(arg),
                None => sound = false,
            }
        }
        // An argument that found no port may have been meant for the missing one.
        let missing = ports.iter().zip(&filled).find(|(port, arg)| arg.is_none() && port.default.is_none());
        if sound && let Some((port, _)) = missing {
            let error = Error::new(node.span, format!("`{name}` needs its port `{}`", port.name));
            self.errors.push(error.help(usage(name, ports)));
        }
        let mut values = Vec::with_capacity(ports.len());
        for ((port, ty), arg) in ports.iter().zip(types).zip(filled) {
            values.push(arg.map(|arg| self.argument(port, ty, arg, frame)));
        }
        let given = || values.iter().enumerate().filter_map(|(at, value)| Some((at, &ports[at], value.as_ref()?)));
        for (index, port, written) in given().filter(|(_, port, _)| port.mode == Mode::Written) {
            let clashes = |&(at, other, value): &(usize, &Port, &Code)| {
                at != index
                    && (other.mode == Mode::Lent || other.mode == Mode::Written && at < index)
                    && overlap(written, value)
            };
            if let Some((_, other, _)) = given().find(clashes) {
                let message = format!("this key is written by `{}` while `{}` borrows it", port.name, other.name);
                self.errors.push(Error::new(written.span, message).help("give each port a key of its own"));
            }
        }
        values
    }

    fn argument(&mut self, port: &Port, ty: &Ty, arg: &UserArg, frame: &Frame) -> Code {
        // As in a compiled tree, a `&` before a key does no harm.
        let tokens = &arg.value.expr.0;
        let has_borrow =
            tokens.len() > 1 && tokens[0].is("&") && (port.mode == Mode::Lent || !arg.value.keys.is_empty());
        let unborrowed = has_borrow.then(|| arg.value.slice(1..tokens.len()));
        let given = unborrowed.as_ref().unwrap_or(&arg.value);
        self.code(frame, |check| {
            let value = if port.mode == Mode::Written { check.place(given) } else { check.argument(given, ty) };
            match port.mode {
                Mode::Copied => check.fed(value, ty),
                Mode::Lent => check.lent(value, ty),
                Mode::Written if port.default.as_deref() == Some(DISCARDED) => {
                    check.require_store(&value, ty);
                    value
                }
                Mode::Written => check.require(value, ty),
            }
        })
    }

    /// Gives `value` a cell that is set before each call, and stored back after it if it is `written`.
    pub(super) fn stage(&mut self, value: Code, written: bool, staging: &mut Staging) -> Code {
        let (cell, key) = self.cell(value.ty.clone(), value.span);
        staging.outputs.extend(written.then(|| (value.clone(), key.clone())));
        staging.inputs.push((cell, value));
        key
    }

    pub(super) fn user_node(&mut self, node: &Node, index: usize, frame: &Frame) -> UserNode {
        let listed = &self.registry.manifest.nodes[index];
        let values = self.arguments(node, &listed.ports, &self.registry.declared.ports[index], frame);
        let code = self.registry.nodes.get(index).copied();
        self.layout.has_uninterruptible |= code.is_some_and(|code| code.has_uninterruptible);
        let stored = code.filter(|code| !code.is_bare);
        let returns = self.registry.returns.get(&index);
        let mut user = UserNode {
            index,
            store: stored.map(|_| self.layout.stores.len()),
            has_hooks: stored.is_some_and(|code| !code.is_tree) && listed.kind != manifest::Kind::Condition,
            whole_keys: [u16::MAX; QUICK_PORTS],
            writes_whole_keys: true,
            is_condition: listed.kind == manifest::Kind::Condition,
            is_tree: code.is_some_and(|code| code.is_tree),
            reports: returns.is_some_and(|returns| returns.reports),
            is_plain: false,
            staging: Staging::default(),
            args: Vec::with_capacity(values.len()),
            loans: Vec::new(),
        };
        self.layout.stores.extend(stored.map(|code| (index, code)));
        let mut given = listed.ports.iter().map(|port| port.mode).zip(values);
        // The node's code still has the ports that scripts lack.
        let is_lacking = |port| returns.is_some_and(|returns| returns.lacking.contains(&port));
        let all = (0..).map_while(|port| if is_lacking(port) { Some((Mode::Written, None)) } else { given.next() });
        for (mode, value) in all {
            let arg = value.map(|value| self.plan(value, mode, &mut user));
            let whole_key = match &arg {
                Some(Arg { source: Source::Board(key), path, .. }) if path.is_empty() => u16::try_from(*key).ok(),
                _ => None,
            };
            // `u16::MAX` marks a port that has no whole key.
            let quick = whole_key.filter(|&key| key < u16::MAX).zip(user.whole_keys.get_mut(user.args.len()));
            let is_quick = quick.map(|(key, slot)| *slot = key).is_some();
            let borrows = arg.is_some() && mode != Mode::Copied;
            user.writes_whole_keys &= !borrows || (mode == Mode::Written && is_quick);
            user.staging.end_port(user.args.len());
            user.args.push(arg);
        }
        user.is_plain = !user.reports && user.staging.inputs.is_empty();
        self.limit(user.loans.len() > MAX_BORROWED_PORTS, node.span, "borrowed ports of one node", MAX_BORROWED_PORTS);
        user
    }

    /// A node reaches constants, and keys and their fields. Anything else is staged, which also keeps
    /// the last good value for the `halt` and `stop` that follow a fault.
    fn plan(&mut self, value: Code, mode: Mode, user: &mut UserNode) -> Arg {
        let written = mode == Mode::Written;
        let ops = value.ops.clone();
        let constant = match &value.step {
            Step::Constant(cell) => Some(cell.clone()),
            Step::Scalar(_) => self.evaluate(&value).and_then(Result::ok).map(Into::into),
            _ => None,
        };
        if let Some(cell) = constant {
            return Arg { source: Source::Constant(cell), path: vec![(ops.get, ops.get_mut)], ops, loan: 0 };
        }
        let root = value.root().filter(|_| value.is_lendable());
        let is_taken = |&(taken, by_writer): &(Root, bool)| Some(taken) == root && (by_writer || written);
        let direct = root.is_some() && (mode == Mode::Copied || !user.loans.iter().any(is_taken));
        let place = if direct { value } else { self.stage(value, written, &mut user.staging) };
        let mut path = Vec::new();
        let mut source = Source::Board(0);
        for part in std::iter::successors(Some(&place), |code| code.parts.first()) {
            match part.step {
                Step::Field(_, get, get_mut) => path.insert(0, (get, get_mut)),
                Step::Key(Root::Board(index)) => source = Source::Board(index),
                Step::Key(Root::Cell(index)) => {
                    path.insert(0, (part.ops.get, part.ops.get_mut));
                    source = Source::Cell(index);
                }
                _ => {}
            }
        }
        let loan = user.loans.len();
        user.loans.extend(place.root().filter(|_| mode != Mode::Copied).map(|root| (root, written)));
        Arg { source, path, ops, loan }
    }
}
