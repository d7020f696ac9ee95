//! The uses of trees that have both ports and a blackboard.
//!
//! Such a tree has the whole blackboard while it runs, so no key of that can be lent to it as well. One that it writes
//! through a port is copied in and stored back, which is refused wherever the tree could tell the copy from the key.

use std::collections::{HashMap, HashSet};

use crate::ast::{Key, Mode};
use crate::ir::{KeyRef, Node, NodeId, Op, UserArg};
use crate::lower::passes_no_arguments;
use crate::module::Tree;
use crate::{Error, Errors};

/// How many uses of one tree by another are followed in all. Each written key has a search of its own.
const MAX_STEPS: usize = 1_000_000;

/// Marks the nodes that run such a tree, and checks their arguments.
pub(crate) fn connect(roots: &mut [Tree], errors: &mut Errors) {
    let is_concerned =
        |tree: &Tree| tree.written.has_ports_and_board() || tree.lowered.root.walk().any(|node| node.passes_board);
    if !roots.iter().flat_map(with_helpers).any(is_concerned) {
        return;
    }
    let source = Source::new(roots);
    let mut steps = 0;
    // Each use, and whether it is sound.
    let mut uses = HashMap::new();
    for (owner, (_, tree)) in source.trees.iter().enumerate() {
        for node in tree.lowered.root.walk().filter(|node| source.passes_board(owner, node)) {
            uses.insert((owner, node.id), errors.keep(source.check(owner, node, &mut steps)).is_some());
        }
    }
    let mut owner = 0;
    for root in roots {
        let helpers = root.helpers.iter_mut().map(|helper| &mut helper.lowered);
        for tree in [&mut root.lowered].into_iter().chain(helpers) {
            mark(&mut tree.root, &|id| uses.get(&(owner, id)).copied());
            owner += 1;
        }
    }
}

fn with_helpers(root: &Tree) -> impl Iterator<Item = &Tree> {
    [root].into_iter().chain(&root.helpers)
}

fn mark(node: &mut Node, is_sound_use: &dyn Fn(NodeId) -> Option<bool>) {
    match is_sound_use(node.id) {
        Some(true) => node.passes_board = true,
        Some(false) => node.op = Op::Broken,
        None => {}
    }
    node.children.iter_mut().for_each(|child| mark(child, is_sound_use));
}

/// All the trees of a source, each known by its position.
struct Source<'a> {
    /// Each with the number of its root.
    trees: Vec<(usize, &'a Tree)>,
    /// By name, and for a helper by the number of its root, as only that root's trees see it.
    positions: HashMap<(Option<usize>, &'a str), usize>,
    /// For each tree, those that it runs. `None` is one on the same blackboard that is declared elsewhere.
    runs: Vec<Vec<Option<usize>>>,
}

impl<'a> Source<'a> {
    fn new(roots: &'a [Tree]) -> Self {
        let mut source = Self { trees: Vec::new(), positions: HashMap::new(), runs: Vec::new() };
        for (number, root) in roots.iter().enumerate() {
            for (index, tree) in with_helpers(root).enumerate() {
                source.positions.insert(((index > 0).then_some(number), tree.name()), source.trees.len());
                source.trees.push((number, tree));
            }
        }
        source.runs = (0..source.trees.len()).map(|owner| source.run_by(owner)).collect();
        source
    }

    fn run_by(&self, owner: usize) -> Vec<Option<usize>> {
        let as_run = |node: &Node| match self.declared(owner, node) {
            None if !node.passes_board && !matches!(node.op, Op::Subtree(_)) => None,
            declared => Some(declared),
        };
        self.trees[owner].1.lowered.root.walk().filter_map(as_run).collect()
    }

    /// The tree that `node`, of the tree `owner`, names.
    fn declared(&self, owner: usize, node: &Node) -> Option<usize> {
        let (root, tree) = self.trees[owner];
        let name = node.op.path()?.plain_text().to_string();
        let position = |root| self.positions.get(&(root, name.as_str())).copied();
        let is_parameter =
            tree.written.generics.0.windows(2).any(|pair| (pair[0].is("<") || pair[0].is(",")) && pair[1].is(&name));
        position(Some(root)).or_else(|| position(None)).filter(|_| !is_parameter)
    }

    fn passes_board(&self, owner: usize, node: &Node) -> bool {
        let has_both = |position: usize| self.trees[position].1.written.has_ports_and_board();
        let is_leaf = matches!(node.op, Op::User { .. }) && node.children.is_empty();
        is_leaf && (node.passes_board || self.declared(owner, node).is_some_and(has_both))
    }

    fn check(&self, owner: usize, node: &Node, steps: &mut usize) -> Result<(), Error> {
        let name = &node.name;
        let used = self.declared(owner, node);
        let header = used.map(|used| &self.trees[used].1.written);
        if header.is_some_and(|header| !header.has_ports_and_board()) {
            return Err(passes_no_arguments(name, node.span));
        }
        let caller = &self.trees[owner].1.written;
        if caller.lacks_board() {
            let error = Error::new(node.span, format!("`{name}` runs on a blackboard, and this tree has only ports"));
            return Err(error.help(format!("name the blackboard: `tree {}(..) for ..`", caller.name.text)));
        }
        let ports = header.iter().flat_map(|header| &header.ports).map(|(_, port)| port);
        let mut inputs = ports.clone().filter(|port| port.passing().0 != Mode::Written);
        for arg in node.op.args() {
            if arg.written {
                self.check_written(name, used, arg, steps)?;
                continue;
            }
            let port = match &arg.port {
                Some(named) => ports.clone().find(|port| port.name.as_str() == named.as_str()),
                None => inputs.next(),
            };
            port.map_or(Ok(()), |port| check_read(name, port, arg))?;
        }
        Ok(())
    }

    fn check_written(&self, name: &str, used: Option<usize>, arg: &UserArg, steps: &mut usize) -> Result<(), Error> {
        // An index counts too: it must still choose the same element when the value is stored.
        for &(at, _) in arg.value.keys.iter().filter(|(_, key)| *key == KeyRef::Board) {
            let token = &arg.value.expr.0[at];
            let key = token.name();
            if let Some(how) = self.reaches(used, key, steps) {
                let message = format!("`{name}` cannot be given `=> {}`, as {how}", arg.value.expr);
                return Err(Error::new(token.span, message).help(format!("use a `let` key in place of `{key}`")));
            }
        }
        Ok(())
    }

    /// How the tree `start` may come to use `key` of the blackboard, if it may.
    fn reaches(&self, start: Option<usize>, key: &str, steps: &mut usize) -> Option<String> {
        let mut waiting = vec![start];
        let mut seen = HashSet::new();
        while let Some(next) = waiting.pop() {
            let Some(position) = next else {
                return Some(format!("a tree that is declared elsewhere may also use `{key}` on the blackboard"));
            };
            if !seen.insert(position) {
                continue;
            }
            let (_, tree) = self.trees[position];
            if tree.lowered.board_keys.contains(key) {
                return Some(format!("`{}` also uses `{key}` on the blackboard", tree.name()));
            }
            *steps += self.runs[position].len();
            if *steps > MAX_STEPS {
                return Some(format!("the search for other uses of `{key}` passes the limit of {MAX_STEPS} subtrees"));
            }
            waiting.extend(&self.runs[position]);
        }
        None
    }
}

fn check_read(name: &str, port: &Key, arg: &UserArg) -> Result<(), Error> {
    let tokens = &arg.value.expr.0;
    let given = arg.value.slice(usize::from(tokens[0].is("&"))..tokens.len());
    let is_on_board = given.keys.first() == Some(&(0, KeyRef::Board)) && given.expr.is_place();
    if !is_on_board || port.passing().0 != Mode::Lent {
        return Ok(());
    }
    let message = format!("`{name}` has the whole blackboard, so it cannot be lent `{}` too", given.expr);
    Err(Error::new(arg.value.expr.span(), message).help(format!("lend it a copy: `{}.clone()`", given.expr)))
}
