//! The keys that one use of a tree can name.

use std::collections::HashMap;

use bt_lang::ast::Key;
use bt_lang::constants::Constants;
use bt_lang::expr::Expr;
use bt_lang::ir::{self, KeyRef, NodeId, Operand};
use bt_lang::token::{Span, Token};
use bt_lang::{Error, did_you_mean};

use super::Linker;
use crate::expr::code::{Code, Root, Step};
use crate::limits::MAX_GROWABLE_CELLS;
use crate::program::LetKey;
use crate::types::registry::{Knowledge, Registry};
use crate::types::ty::{ListKind, Ty};

#[derive(Default)]
pub(super) struct Frame {
    /// Which of the layout's uses of a subtree it is, unless it is the main tree.
    pub subtree: Option<usize>,
    pub constants: Constants,
    lets: Vec<Code>,
    globals: Vec<Code>,
    ports: Vec<Code>,
    pub bound: HashMap<(NodeId, usize), Code>,
    /// The names of its `let` and `global` keys.
    own_names: Vec<String>,
    /// The names that its `With` nodes declare.
    bound_names: Vec<String>,
}

impl Frame {
    /// The place that a key stands for.
    pub fn resolve(&self, registry: &Registry, key: KeyRef, token: &Token) -> Result<Code, Error> {
        let name = token.name();
        let span = token.span;
        let own = match (key, &registry.declared.keys) {
            (KeyRef::Let(index), _) => self.lets.get(index),
            (KeyRef::Global(index), _) => self.globals.get(index),
            (KeyRef::Port(index), _) => self.ports.get(index),
            (KeyRef::Bound(node, index), _) => self.bound.get(&(node, index)),
            (KeyRef::Context, _) => {
                return Err(Error::new(span, "a script cannot use `cx` as a whole")
                    .help("name a field or a method that the dictionary lists, as in `cx.hour`"));
            }
            (KeyRef::Board, None) => None,
            (KeyRef::Board, Some(keys)) => {
                let (index, ty) = keys.get(name).ok_or_else(|| self.no_such_key(registry, name, span))?;
                return Ok(registry.code(Step::Key(Root::Board(*index)), Vec::new(), ty.clone(), span));
            }
        };
        Ok(own.cloned().unwrap_or_else(|| registry.unknown(span)))
    }

    pub fn has_key(&self, registry: &Registry, name: &str) -> bool {
        self.own_names.iter().chain(&self.bound_names).any(|own| own == name)
            || registry.declared.keys.as_ref().is_some_and(|keys| keys.contains_key(name))
    }

    fn no_such_key(&self, registry: &Registry, name: &str, span: Span) -> Error {
        let keys = registry.manifest.keys.iter().flatten().map(|key| key.name.as_str());
        let help = match self.bound_names.iter().any(|bound| bound == name) {
            true => format!("`{name}` exists only inside the `With` that declares it"),
            false => did_you_mean(name, keys)
                .unwrap_or_else(|| format!("declare it before the root: `let {name}: Type = value;`")),
        };
        Error::new(span, format!("the blackboard has no key `{name}`")).help(help)
    }
}

impl Registry {
    fn written_type(&self, written: &Expr) -> Result<Ty, Error> {
        let span = written.span();
        let ty = Ty::parse(&written.0, 0).ok_or_else(|| Error::new(span, "scripts do not have this type"))?;
        match ty.names().into_iter().find(|name| !self.knows_type(name)) {
            Some(_) if self.knowledge == Knowledge::Nothing => Ok(Ty::Unknown),
            Some(name) => {
                let listed = self.manifest.types.iter().map(|ty| ty.name.as_str());
                Err(Error::new(span, format!("the dictionary has no type `{name}`"))
                    .help("the program adds it to `types` in its `dictionary!`")
                    .maybe_help(did_you_mean(name, listed.chain(["String", "Duration", "Timestamp", "bool"]))))
            }
            None => self.require_storable(&ty, span).map(|()| ty),
        }
    }
}

impl Linker<'_> {
    /// Declares the keys of one use of `tree`.
    pub(super) fn frame(&mut self, tree: &ir::Tree, subtree: Option<usize>, ports: Vec<Code>) -> Frame {
        let bindings = tree.root.walk().flat_map(|node| node.op.bindings());
        let bound_names = bindings.map(|binding| binding.name.as_str().into()).collect();
        let own_names = tree.lets.iter().chain(&tree.globals).map(|key| key.name.as_str().into()).collect();
        let constants = &tree.constants;
        self.declare_constants(constants);
        let mut frame =
            Frame { subtree, constants: constants.clone(), ports, own_names, bound_names, ..Frame::default() };
        frame.lets = tree.lets.iter().map(|key| self.let_key(key, false, constants)).collect();
        frame.globals = tree.globals.iter().map(|key| self.global_key(key, constants)).collect();
        frame
    }

    /// The type that a declaration writes.
    pub(super) fn ty(&mut self, written: &Expr) -> Ty {
        let known = self.registry.written_type(written);
        self.errors.keep(known).unwrap_or(Ty::Unknown)
    }

    /// A new cell of the agent's, and the key that it holds.
    pub(super) fn cell(&mut self, ty: Ty, span: Span) -> (usize, Code) {
        let cell = self.layout.cells.len();
        self.tokens += 1;
        let can_grow = matches!(ty.unwrapped(), Ty::String | Ty::List(..) | Ty::Map(..));
        self.growable_cells += usize::from(can_grow && self.unused.is_none());
        self.limit(self.growable_cells > MAX_GROWABLE_CELLS, span, "lists and strings of its own", MAX_GROWABLE_CELLS);
        let key = self.registry.code(Step::Key(Root::Cell(cell)), Vec::new(), ty, span);
        self.layout.cells.push(key.ops.clone());
        (cell, key)
    }

    /// A first value or a default, which names no key.
    pub(super) fn constant(&mut self, value: &Expr, ty: &Ty, lent: bool, constants: &Constants) -> Code {
        let operand = Operand { expr: value.clone(), keys: Vec::new() };
        // Lowering has reported a key here.
        if !value.key_positions().is_empty() {
            return self.registry.unknown(value.span());
        }
        let frame = Frame { constants: constants.clone(), ..Frame::default() };
        let code = match lent {
            true => self.code(&frame, |check| check.lent_default(&operand, ty)),
            false => self.exactly(&operand, ty, &frame),
        };
        if let Some(Err(error)) = self.evaluate(&code) {
            self.errors.push(error);
        }
        code
    }

    fn let_key(&mut self, key: &Key, is_global: bool, constants: &Constants) -> Code {
        let mut ty = self.ty(&key.ty);
        if matches!(ty, Ty::Str | Ty::List(ListKind::Slice, _)) {
            let error = Error::new(key.ty.span(), format!("a key cannot be a `{ty}`"));
            self.errors.push(error.help("write `String` or `Vec<..>`"));
            ty = Ty::Unknown;
        }
        let first_value = self.constant(key.value.as_ref().unwrap_or(&Expr::default()), &ty, false, constants);
        let (cell, code) = self.cell(ty, key.name.span);
        self.layout.lets.push(LetKey { name: key.name.as_str().into(), is_global, cell, first_value });
        code
    }

    fn global_key(&mut self, key: &Key, constants: &Constants) -> Code {
        let name = key.name.as_str();
        let span = key.name.span;
        let shared = self.registry.declared.globals.as_ref().and_then(|globals| globals.get(name)).cloned();
        // The tree's own key exists even when the global hides it, as in a compiled tree, whose snapshots hold it.
        let own = key.value.is_some().then(|| self.let_key(key, true, constants));
        let is_shared = |own: &Code| shared.as_ref().is_some_and(|(_, held)| held.fits(&own.ty));
        if let Some(own) = own.filter(|own| !is_shared(own)) {
            return own;
        }
        let ty = self.ty(&key.ty);
        self.require_ability(&format!("global {name}"), span, "Globals");
        match &shared {
            Some((_, held)) if !held.fits(&ty) => {
                self.errors.push(Error::new(key.ty.span(), format!("the global `{name}` holds `{held}`, not `{ty}`")))
            }
            None if self.registry.declared.globals.is_some() => {
                let names = self.registry.manifest.globals.iter().flatten().map(|key| key.name.as_str());
                let error = Error::new(span, format!("the global blackboard has no key `{name}`"));
                self.errors.push(error.maybe_help(did_you_mean(name, names)));
            }
            _ => {}
        }
        self.registry.code(Step::Key(Root::Global(shared.map_or(0, |(index, _)| index))), Vec::new(), ty, span)
    }
}
