//! The walk that finds every mention. It follows the scopes of `bt_lang::lower`.

use std::collections::HashMap;

use bt_lang::ast::{Body, Flow, Item, ItemKind, Key, Name, Node, Path, Tree};
use bt_lang::catalogue::{self, ParamKind};
use bt_lang::expr::Expr;
use bt_lang::manifest::Manifest;
use bt_lang::token::{self, Span};
use bt_lang::{lower, print, spacing};

use super::expressions::{capitalised, placeholders};
use super::{Kind, Mention, Names, Symbol, SymbolId, key_signature, tree_signature};
use crate::lsp::unit::OWN_FILE;

type Scope = HashMap<String, SymbolId>;

struct Walk<'a> {
    manifest: Option<&'a Manifest>,
    /// It is taken by the innermost scope around it.
    cursor: Option<Span>,
    names: Names,
    /// A tree is in sight everywhere, wherever it is declared.
    trees: Scope,
    /// One for each body around the place, outermost first.
    aliases: Vec<Scope>,
    constants: Vec<Scope>,
    /// The tree's own, and then one for each `With`.
    keys: Vec<Scope>,
    undeclared: HashMap<(Kind, String), SymbolId>,
}

pub fn names(body: &Body, manifest: Option<&Manifest>, cursor: Option<usize>) -> Names {
    let mut walk = Walk {
        manifest,
        cursor: cursor.map(|offset| Span::new(OWN_FILE, offset..offset)),
        names: Names::default(),
        trees: Scope::new(),
        aliases: Vec::new(),
        constants: Vec::new(),
        keys: Vec::new(),
        undeclared: HashMap::new(),
    };
    walk.declare_trees(body);
    walk.body(body, None, Span::all_of(OWN_FILE));
    walk.names
}

fn find(scopes: &[Scope], name: &str) -> Option<SymbolId> {
    scopes.iter().rev().find_map(|scope| scope.get(name).copied())
}

fn declared(kind: Kind, name: &Name, signature: String, docs: &[String]) -> Symbol {
    let docs = docs.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n");
    Symbol { kind, name: name.text.clone(), declared: Some(name.span), signature, docs, ..Symbol::default() }
}

fn typed(kind: Kind, keyword: &str, key: &Key, docs: &[String]) -> Symbol {
    let signature = format!("{keyword}{}", key_signature(key));
    Symbol { ty: spacing::ty(&key.ty.0), ..declared(kind, &key.name, signature, docs) }
}

impl Walk<'_> {
    fn add(&mut self, symbol: Symbol) -> SymbolId {
        self.names.symbols.push(symbol);
        self.names.symbols.len() - 1
    }

    fn mention(&mut self, span: Span, symbol: SymbolId) {
        self.names.mentions.push(Mention { span, symbol });
    }

    /// Gives the symbol that `name` declares. A second declaration, as two includes of a file make, is the `earlier`.
    fn declare(&mut self, name: &Name, earlier: Option<SymbolId>, symbol: Symbol) -> (String, SymbolId) {
        let symbol = earlier.unwrap_or_else(|| self.add(symbol));
        self.mention(name.span, symbol);
        (name.as_str().into(), symbol)
    }

    fn undeclared(&mut self, kind: Kind, name: &str) -> SymbolId {
        let next = self.names.symbols.len();
        let symbol = *self.undeclared.entry((kind, name.into())).or_insert(next);
        if symbol == next {
            self.add(Symbol { kind, name: name.into(), ..Symbol::default() });
        }
        symbol
    }

    fn declare_trees(&mut self, body: &Body) {
        for item in &body.items {
            let ItemKind::Tree(tree) = &item.kind else { continue };
            let ports = tree.ports.iter().map(|(docs, port)| self.add(typed(Kind::OwnKey, "", port, docs))).collect();
            let signature = format!("tree {}{}", tree.name.text, tree_signature(tree));
            let symbol = Symbol { ports, ..declared(Kind::Tree, &tree.name, signature, &item.docs) };
            let (name, symbol) = self.declare(&tree.name, self.trees.get(tree.name.as_str()).copied(), symbol);
            self.trees.insert(name, symbol);
            self.declare_trees(&tree.body);
        }
    }

    /// Walks the body of a file, or of the tree `header`.
    fn body(&mut self, body: &Body, header: Option<&Tree>, extent: Span) {
        // The main tree's declarations join those of the body, and the other trees stay apart.
        let main = lower::main_tree(body, header.map(|tree| tree.name.as_str()));
        let is_main = |tree: &Tree| main.is_some_and(|main| std::ptr::eq(main, tree));
        self.aliases.push(Scope::new());
        self.constants.push(Scope::new());
        body.items.iter().chain(main.iter().flat_map(|main| &main.body.items)).for_each(|item| self.alias(item));
        let outer_keys = std::mem::take(&mut self.keys);
        for item in &body.items {
            match &item.kind {
                ItemKind::Const(constant) => self.constant(constant, &item.docs),
                ItemKind::Tree(tree) if !is_main(tree) => self.body(&tree.body, Some(tree), item.extent.0),
                _ => {}
            }
        }
        self.keys = outer_keys;
        let own_keys = self.own_keys(body, header);
        self.keys.push(own_keys);
        for item in &body.items {
            if let ItemKind::Tree(tree) = &item.kind
                && is_main(tree)
            {
                self.body(&tree.body, Some(tree), item.extent.0);
            }
        }
        body.root.iter().for_each(|root| self.node(root));
        self.look_around(extent);
        self.keys.pop();
        self.constants.pop();
        self.aliases.pop();
    }

    fn alias(&mut self, item: &Item) {
        let ItemKind::Alias(name, path) = &item.kind else { return };
        let target = Some(self.node_named(path));
        let signature = format!("alias {} = {}", name.text, print::path(path));
        let symbol = Symbol { target, ..declared(Kind::Alias, name, signature, &item.docs) };
        let (_, symbol) = self.declare(name, find(&self.aliases, &name.text), symbol);
        if let Some(scope) = self.aliases.last_mut() {
            scope.insert(name.text.clone(), symbol);
        }
    }

    fn constant(&mut self, constant: &Key, docs: &[String]) {
        self.type_and_value(constant);
        let earlier = find(&self.constants, constant.name.as_str());
        let entry = self.declare(&constant.name, earlier, typed(Kind::Constant, "const ", constant, docs));
        if let Some(scope) = self.constants.last_mut() {
            scope.extend([entry]);
        }
    }

    fn own_keys(&mut self, body: &Body, header: Option<&Tree>) -> Scope {
        let mut scope = Scope::new();
        if let Some(tree) = header {
            let known = self.ports_of(self.trees[tree.name.as_str()]);
            for (docs, port) in &tree.ports {
                self.type_and_value(port);
                let earlier = known.get(port.name.as_str()).copied();
                scope.extend([self.declare(&port.name, earlier, typed(Kind::OwnKey, "", port, docs))]);
            }
        }
        for item in &body.items {
            let (key, symbol) = match &item.kind {
                ItemKind::Let(key) => (key, typed(Kind::OwnKey, "let ", key, &item.docs)),
                ItemKind::Global(key) => (key, typed(Kind::Global, "global ", key, &item.docs)),
                _ => continue,
            };
            self.type_and_value(key);
            scope.extend([self.declare(&key.name, scope.get(key.name.as_str()).copied(), symbol)]);
        }
        scope
    }

    fn ports_of(&self, tree: SymbolId) -> Scope {
        let name = |port: SymbolId| self.names.symbols[port].name.trim_start_matches("r#").to_owned();
        self.names.symbols[tree].ports.iter().map(|&port| (name(port), port)).collect()
    }

    fn type_and_value(&mut self, key: &Key) {
        self.constants_in(&key.ty);
        key.value.iter().for_each(|value| self.constants_in(value));
    }

    fn node(&mut self, node: &Node) {
        // The parser makes up a name for a node that it cannot read.
        if node.broken && node.path.text() == "Fail" {
            return node.children.iter().for_each(|child| self.node(child));
        }
        let named = self.node_named(&node.path);
        let row = catalogue::find(&self.names.symbols[named].name);
        let takes_message = row.is_some_and(|row| row.params.iter().any(|param| param.kind == ParamKind::Message));
        let mut bound = Scope::new();
        for arg in &node.args {
            if let Some(port) = &arg.port {
                let is_it = |own: &&SymbolId| self.names.symbols[**own].name.trim_start_matches("r#") == port.as_str();
                let symbol = self.names.symbols[named].ports.iter().find(is_it).copied();
                symbol.into_iter().for_each(|symbol| self.mention(port.span, symbol));
            }
            match arg.value.lone().filter(|only| takes_message && only.kind == token::Kind::Literal) {
                Some(message) => placeholders(message).iter().for_each(|shown| self.expression(shown)),
                None => self.expression(&arg.value),
            }
            if let Flow::Let(name, ty) = &arg.flow {
                let key = Key { name: name.clone(), ty: ty.clone(), value: None, attributes: Vec::new() };
                self.type_and_value(&key);
                let symbol = typed(Kind::OwnKey, "let ", &key, &[]);
                bound.extend([self.declare(name, bound.get(name.as_str()).copied(), symbol)]);
            }
        }
        self.keys.push(bound);
        node.children.iter().for_each(|child| self.node(child));
        if let Some(last) = node.args.last() {
            self.look_around(Span { start: last.value.span().end + 1, ..node.extent.0 });
        }
        self.keys.pop();
    }

    /// Notes the mention that `path` is, and gives the tree or node that it comes to.
    fn node_named(&mut self, path: &Path) -> SymbolId {
        path.generics.iter().for_each(|generics| self.constants_in(generics));
        let written = path.text();
        if let Some(alias) = find(&self.aliases, &written) {
            self.mention(path.span(), alias);
            return self.names.symbols[alias].target.unwrap_or(alias);
        }
        let is_listed = || self.manifest.is_some_and(|manifest| manifest.node(&path.plain_text()).is_some());
        let may_be_tree = catalogue::find(&written).is_none() && (path.segments.len() == 1 || !is_listed());
        let last = path.segments.last().filter(|_| may_be_tree);
        let tree = last.and_then(|last| Some((last.span, *self.trees.get(last.as_str())?)));
        let (span, symbol) = tree.unwrap_or_else(|| (path.span(), self.undeclared(Kind::Node, &written)));
        self.mention(span, symbol);
        symbol
    }

    fn expression(&mut self, expr: &Expr) {
        for key in expr.key_positions().into_iter().map(|at| &expr.0[at]).filter(|key| !key.is("cx")) {
            let symbol = find(&self.keys, key.name()).unwrap_or_else(|| self.undeclared(Kind::BoardKey, key.name()));
            self.mention(key.span, symbol);
        }
        self.constants_in(expr);
    }

    fn constants_in(&mut self, expr: &Expr) {
        for name in capitalised(expr) {
            find(&self.constants, name.name()).into_iter().for_each(|symbol| self.mention(name.span, symbol));
        }
    }

    /// Notes what is in sight, if the cursor is in `extent` and no scope inside that has taken it.
    fn look_around(&mut self, extent: Span) {
        if self.cursor.take_if(|cursor| cursor.touches(extent)).is_some() {
            let scopes = [&self.keys, &self.constants, &self.aliases].map(|scopes| scopes.iter().rev());
            let scopes = scopes.into_iter().flatten().chain([&self.trees]);
            self.names.in_sight = scopes.flat_map(Scope::values).copied().collect();
        }
    }
}
