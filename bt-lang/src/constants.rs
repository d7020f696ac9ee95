//! The `const` items that a tree sees: its own, and those above it in the bodies around it.
//!
//! Trees share the constants of those bodies, and hold no copy. No constant hides another, and none names a later one,
//! so a back end may declare all that a tree sees side by side.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::ast::{self, Body, Item, ItemKind, Key};
use crate::expr::Expr;
use crate::token::{self, Kind, Token};
use crate::{Error, Errors, print};

/// One `const` item.
#[derive(Debug)]
pub struct Constant {
    /// Its doc comment.
    pub docs: Vec<String>,
    /// Its name, type and value.
    pub declared: Key,
    /// Which of its body's items it is.
    position: usize,
}

/// The constants of one body.
#[derive(Debug)]
struct Table {
    outer: Constants,
    constants: Vec<Constant>,
    indices: HashMap<String, usize>,
    /// The names in their values that are left to the program, each with the first constant that has it.
    programs_names: HashMap<String, String>,
}

/// The constants that are in sight at some place.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    table: Option<Rc<Table>>,
    /// How many of that table's are above the place.
    count: usize,
}

impl Constants {
    /// These, and those that `body` declares.
    pub(crate) fn with_those_of(&self, body: &Body, errors: &mut Errors) -> Self {
        let mut table = Table {
            outer: self.clone(),
            constants: Vec::new(),
            indices: HashMap::new(),
            programs_names: HashMap::new(),
        };
        for (position, item) in body.items.iter().enumerate() {
            if let ItemKind::Const(declared) = &item.kind {
                errors.keep(table.add(Constant { docs: item.docs.clone(), declared: declared.clone(), position }));
            }
        }
        match table.constants.len() {
            0 => self.clone(),
            count => Self { table: Some(Rc::new(table)), count },
        }
    }

    /// Those that the item at `position` of a body sees, given all that the body sees and those `around` it.
    pub(crate) fn above(&self, position: usize, around: &Self) -> Self {
        match &self.table {
            Some(table) if !around.table.as_ref().is_some_and(|outer| Rc::ptr_eq(outer, table)) => {
                let count = table.constants.partition_point(|constant| constant.position < position);
                Self { table: Some(table.clone()), count }
            }
            _ => around.clone(),
        }
    }

    /// Whether no body around the place has a constant.
    pub fn is_empty(&self) -> bool {
        self.table.is_none()
    }

    /// The constant called `name`.
    pub fn find(&self, name: &str) -> Option<&Constant> {
        self.innermost_first().find_map(|(table, count)| table.constants[..count].get(*table.indices.get(name)?))
    }

    /// All of them, each after those that it may name.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Constant> {
        let tables: Vec<_> = self.innermost_first().collect();
        tables.into_iter().rev().flat_map(|(table, count)| &table.constants[..count])
    }

    /// Their declarations as text.
    pub(crate) fn printed(&self) -> String {
        let as_item = |constant: &Constant| Item {
            docs: constant.docs.clone(),
            kind: ItemKind::Const(constant.declared.clone()),
            extent: ast::Extent::default(),
        };
        self.iter().map(|constant| print::item(&as_item(constant))).collect()
    }

    /// Whether each name in `tree` is the same constant, or none, in these as in `others`.
    pub(crate) fn agree_on(&self, others: &Self, tree: &ast::Tree) -> bool {
        if self.is_empty() && others.is_empty() {
            return true;
        }
        let mut waiting = expressions_of(tree);
        let mut seen = HashSet::new();
        while let Some(expr) = waiting.pop() {
            for name in expr.words().filter(|name| seen.insert(*name)) {
                let [ours, theirs] = [self, others].map(|own| own.find(name).map(|constant| &constant.declared));
                if ours != theirs {
                    return false;
                }
                waiting.extend(ours.into_iter().flat_map(type_and_value));
            }
        }
        true
    }

    fn innermost_first(&self) -> impl Iterator<Item = (&Table, usize)> {
        let levels = std::iter::successors(Some(self), |level| Some(&level.table.as_ref()?.outer));
        levels.filter_map(|level| Some((level.table.as_deref()?, level.count)))
    }
}

impl Table {
    fn find(&self, name: &str) -> Option<&Constant> {
        self.indices.get(name).map(|&index| &self.constants[index]).or_else(|| self.outer.find(name))
    }

    fn add(&mut self, constant: Constant) -> Result<(), Error> {
        let declared = &constant.declared;
        let name = declared.name.as_str().to_owned();
        let span = declared.name.span;
        match self.find(&name) {
            // Two includes of one file declare the same constant twice, which is no mistake.
            Some(earlier) if earlier.declared == *declared => return Ok(()),
            Some(_) => return Err(Error::new(span, format!("the constant `{name}` is declared twice"))),
            None => {}
        }
        let value = declared.value.clone().unwrap_or_default();
        if let Some(&at) = value.key_positions().first() {
            let message = format!("the constant `{name}` cannot name a key");
            return Err(Error::new(value.0[at].span, message).help("compute it in the tree, with `Let`"));
        }
        for used in lone_names(&value.0) {
            if self.find(used).is_none() {
                self.programs_names.entry(used.into()).or_insert_with(|| name.clone());
            }
        }
        let tables = self.outer.innermost_first().map(|(table, _)| table).chain([&*self]);
        let user = tables.filter_map(|table| table.programs_names.get(&name)).find(|user| self.sees(user, &name));
        match user {
            Some(user) if *user == name => Err(Error::new(span, format!("the constant `{name}` names itself"))),
            Some(user) => {
                Err(Error::new(span, format!("the constant `{name}` is declared below `{user}`, which names it"))
                    .help(format!("move it above `{user}`")))
            }
            None => {
                self.indices.insert(name, self.constants.len());
                self.constants.push(constant);
                Ok(())
            }
        }
    }

    /// Whether `user` is in sight of the constant `name`, which is being added.
    fn sees(&self, user: &str, name: &str) -> bool {
        user == name || self.find(user).is_some()
    }
}

/// The names in `tokens` that are no part of a path, and neither a field nor a call.
fn lone_names(tokens: &[Token]) -> impl Iterator<Item = &str> {
    let is_lone = |&at: &usize| {
        let follows = |operator: &str| {
            at.checked_sub(operator.len()).is_some_and(|from| token::starts_with(&tokens[from..], operator))
        };
        tokens[at].kind == Kind::Ident
            && !follows("::")
            && (!follows(".") || follows(".."))
            && !matches!(token::operator(&tokens[at + 1..]), "::" | "(" | ":")
    };
    (0..tokens.len()).filter(is_lone).map(|at| tokens[at].name())
}

fn type_and_value(key: &Key) -> impl Iterator<Item = &Expr> {
    key.value.iter().chain([&key.ty])
}

/// Each run of tokens in `tree` that may name a constant.
fn expressions_of(tree: &ast::Tree) -> Vec<&Expr> {
    let mut expressions: Vec<&Expr> = tree.ports.iter().flat_map(|(_, port)| type_and_value(port)).collect();
    for item in &tree.body.items {
        if let ItemKind::Let(key) | ItemKind::Global(key) | ItemKind::Const(key) = &item.kind {
            expressions.extend(type_and_value(key));
        }
    }
    for node in tree.body.nodes() {
        expressions.extend(node.args.iter().map(|arg| &arg.value).chain(&node.path.generics));
    }
    expressions
}
