//! Which key a name stands for.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use crate::ast::{self, Body, Flow, ItemKind, Key, Mode};
use crate::constants::Constants;
use crate::expr::Expr;
use crate::ir::{KeyRef, NodeId, Operand};
use crate::token::Token;
use crate::{Error, Errors, did_you_mean, quoted_list};

pub(super) struct Scope<'a> {
    pub lets: Vec<Key>,
    pub globals: Vec<Key>,
    pub constants: Constants,
    /// In a named tree, the keys of the blackboard that have been resolved.
    pub board_keys: Option<RefCell<HashSet<String>>>,
    /// Whether its ports stand in place of a blackboard.
    pub lacks_board: bool,
    ports: Vec<&'a Key>,
    declared: HashMap<&'a str, KeyRef>,
    /// The keys that ancestors bind, innermost last. A `None` hides those before it.
    bound: Vec<Option<(String, KeyRef)>>,
    /// The names that any node of the tree binds.
    bound_anywhere: HashSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(body: &'a Body, header: Option<&'a ast::Tree>, constants: Constants, errors: &mut Errors) -> Self {
        let ports: Vec<&Key> = header.iter().flat_map(|tree| &tree.ports).map(|(_, key)| key).collect();
        let mut lets = Vec::new();
        let mut globals = Vec::new();
        let mut declared = HashMap::new();
        let mut declare = |key: &'a Key, meaning| {
            if let Some(value) = &key.value
                && let Some(&at) = value.key_positions().first()
            {
                let message = format!("the first value of `{}` is a constant, and cannot name a key", key.name.text);
                errors.push(Error::new(value.0[at].span, message).help("assign it in the tree, with `Let`"));
            }
            let new = *declared.entry(key.name.as_str()).or_insert(meaning) == meaning;
            if !new {
                errors.push(Error::new(key.name.span, format!("the key `{}` is declared twice", key.name.text)));
            }
            new
        };
        for (index, key) in ports.iter().enumerate() {
            declare(key, KeyRef::Port(index));
        }
        for item in &body.items {
            match &item.kind {
                ItemKind::Let(key) if declare(key, KeyRef::Let(lets.len())) => lets.push(key.clone()),
                ItemKind::Global(key) if declare(key, KeyRef::Global(globals.len())) => globals.push(key.clone()),
                _ => {}
            }
        }
        let bound_anywhere = body.nodes().flat_map(bound_names).collect();
        let board_keys = header.map(|_| RefCell::default());
        let lacks_board = header.is_some_and(ast::Tree::lacks_board);
        Self { lets, globals, constants, board_keys, lacks_board, ports, declared, bound: Vec::new(), bound_anywhere }
    }

    /// Brings the keys that `node` binds into scope, and gives the mark to [`leave`](Self::leave) with.
    ///
    /// The children of a node that is `detached` run when its ancestors' keys may be gone.
    pub fn enter(&mut self, id: NodeId, node: &ast::Node, detached: bool) -> usize {
        let outer = self.bound.len();
        self.bound.extend(detached.then_some(None));
        let keys = bound_names(node).enumerate().map(|(index, name)| (name.into(), KeyRef::Bound(id, index)));
        self.bound.extend(keys.map(Some));
        outer
    }

    pub fn leave(&mut self, outer: usize) {
        self.bound.truncate(outer);
    }

    /// Whether `expr` is only the name of a constant.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        expr.lone().is_some_and(|token| self.constants.find(token.name()).is_some())
    }

    pub fn operand(&self, expr: &Expr, written: bool) -> Result<Operand, Error> {
        let mut keys = Vec::with_capacity(usize::from(expr.0.len() == 1));
        expr.for_each_key(|at| keys.push((at, KeyRef::Board)));
        for (at, key) in &mut keys {
            // In `=> list[index]`, only the first key is written.
            *key = self.resolve(&expr.0[*at], written && *at == 0)?;
        }
        Ok(Operand { expr: expr.clone(), keys })
    }

    fn resolve(&self, token: &Token, written: bool) -> Result<KeyRef, Error> {
        let name = token.name();
        let refuse = |message: String| Error::new(token.span, message);
        let bound = self.bound.iter().rev().map_while(Option::as_ref).find(|(bound, _)| bound == name);
        match bound.map(|(_, key)| key).or_else(|| self.declared.get(name)).copied() {
            Some(KeyRef::Port(index)) if written && self.ports[index].passing().0 != Mode::Written => {
                let error = refuse(format!("`{name}` is an input port of this tree, and cannot be written"));
                Err(error.help(format!("declare it as `{name}: &mut ..`")))
            }
            Some(key) => Ok(key),
            None if name == "cx" && written => Err(refuse("`=>` writes to a key, and `cx` is the context".into())),
            None if name == "cx" => Ok(KeyRef::Context),
            None if !self.lacks_board => {
                if let Some(keys) = self.board_keys.as_ref().filter(|keys| !keys.borrow().contains(name)) {
                    keys.borrow_mut().insert(name.into());
                }
                Ok(KeyRef::Board)
            }
            None => Err(refuse(format!("this tree has no port or key `{name}`")).help(self.suggest(name))),
        }
    }

    fn suggest(&self, name: &str) -> String {
        if self.bound_anywhere.contains(name) {
            return format!("`{name}` exists only inside the `With` that declares it");
        }
        let ports = self.ports.iter().map(|port| port.name.as_str());
        let declared = self.lets.iter().chain(&self.globals).map(|key| key.name.as_str());
        did_you_mean(name, ports.clone().chain(declared)).unwrap_or_else(|| {
            format!("a tree with ports has no blackboard unless it has a `for`; its ports are {}", quoted_list(ports))
        })
    }
}

fn bound_names(node: &ast::Node) -> impl Iterator<Item = &str> {
    node.args.iter().filter_map(|arg| match &arg.flow {
        Flow::Let(name, _) => Some(name.as_str()),
        _ => None,
    })
}
