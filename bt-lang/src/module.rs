//! All the trees of one source, lowered. The macro, the loader and the command each start from this.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::ast::{self, Body, ItemKind, Name};
use crate::constants::Constants;
use crate::ir::{self, Node, Op};
use crate::lower::{self, Aliases, Declared, inline_main_tree, take_trees};
use crate::{Error, Errors, cfg, ports_and_board, print};

/// Which trees of a source are wanted for their own sake.
pub enum Roots<'a> {
    /// Every tree at the top level, as in a macro. If the source has a root node, it is one tree of this name.
    Every(Name),
    /// The source's own root node, or else its [main tree](lower::main_tree). All other trees are its helpers.
    Main {
        /// The tree that is preferred.
        name: Option<&'a str>,
        /// Whether a source that has only trees with ports is accepted.
        may_be_library: bool,
    },
}

/// The trees of one source. It is there after any mistake, with [`Op::Broken`] for what could not be read.
pub struct Module {
    /// The trees that were asked for. [`Roots::Main`] gives exactly one.
    pub roots: Vec<Tree>,
    /// The declared tree that [`Roots::Main`] chose, if the source has no root node.
    pub main_name: Option<Name>,
}

/// A tree, as written and as lowered.
pub struct Tree {
    /// Its doc comment.
    pub docs: Vec<String>,
    /// As written, without the trees that it declares.
    pub written: ast::Tree,
    /// The aliases of the bodies around it.
    pub inherited: Rc<Aliases>,
    /// The constants above it in those bodies.
    inherited_constants: Constants,
    /// As primitives.
    pub lowered: ir::Tree,
    /// Whether it is the source itself, and so has no header.
    pub is_bare: bool,
    /// The trees that it declares, at any depth and in source order.
    pub helpers: Vec<Tree>,
}

/// What a tree is in its source.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Named,
    /// The source itself.
    Bare,
    /// The source itself, which has no root node, and that is no mistake.
    Library,
}

impl Module {
    /// Takes the named trees out of `body`, lowers each, and breaks the cycles among them.
    pub fn build(mut body: Body, roots: Roots<'_>, errors: &mut Errors) -> Self {
        cfg::refuse_undecided(&body, errors);
        let declares_trees = body.trees().next().is_some();
        let mut main_name = None;
        let roots = match roots {
            Roots::Every(_) if !body.is_bare_tree() => top_level(body, errors),
            Roots::Every(name) => vec![Tree::new(whole_source(name, body), Form::Bare, errors)],
            Roots::Main { name, may_be_library } => {
                main_name = choose_main_tree(&mut body, name);
                let is_library = may_be_library && declares_trees && body.root.is_none();
                let form = if is_library { Form::Library } else { Form::Bare };
                vec![Tree::new(whole_source(Name::default(), body), form, errors)]
            }
        };
        let mut module = Self { roots, main_name };
        for root in &mut module.roots {
            let own = (root.written.name.as_str(), &mut root.lowered.root);
            break_cycles([own].into_iter().chain(root.helpers.iter_mut().map(Tree::named_root)).collect(), errors);
        }
        break_cycles(module.roots.iter_mut().map(Tree::named_root).collect(), errors);
        ports_and_board::connect(&mut module.roots, errors);
        module
    }
}

impl Tree {
    fn new(declared: Declared, form: Form, errors: &mut Errors) -> Self {
        let Declared { docs, tree: mut written, inherited, constants: inherited_constants } = declared;
        let aliases = inherited.with_those_of(&written.body, errors);
        let helpers = helpers(&mut written, &aliases, &inherited_constants, errors);
        let constants = inherited_constants.with_those_of(&written.body, errors);
        let is_bare = form != Form::Named;
        let unheard = &mut Errors::default();
        let errors = if form == Form::Library { unheard } else { errors };
        let lowered = lower::tree_with(&aliases, constants, &written.body, (!is_bare).then_some(&written), errors);
        Self { docs, written, inherited, inherited_constants, lowered, is_bare, helpers }
    }

    /// Its body as a text that stands alone, and so starts with the aliases and constants that it inherits.
    pub fn printed_body(&self) -> String {
        let body = &self.written.body;
        let mut text = self.inherited.printed() + &self.inherited_constants.printed();
        // A blank line parts the root from the items, and the printer knows only of the body's own.
        if !text.is_empty() && body.items.is_empty() && body.root.is_some() {
            text.push('\n');
        }
        text + &print::body(body)
    }

    /// Its name, without a raw prefix.
    pub fn name(&self) -> &str {
        self.written.name.as_str()
    }

    /// Whether it only declares other trees, and has no root node to run.
    pub fn is_library(&self) -> bool {
        self.written.body.root.is_none() && !self.helpers.is_empty()
    }

    fn named_root(&mut self) -> (&str, &mut Node) {
        (self.written.name.as_str(), &mut self.lowered.root)
    }
}

fn whole_source(name: Name, body: Body) -> Declared {
    let tree = ast::Tree { name, body, ..ast::Tree::default() };
    Declared { docs: Vec::new(), tree, inherited: Rc::default(), constants: Constants::default() }
}

/// Takes the trees that `outer` declares out of it. They inherit its `in` and `deadline_unit`, and its `for` unless
/// they have ports.
fn helpers(outer: &mut ast::Tree, aliases: &Rc<Aliases>, around: &Constants, errors: &mut Errors) -> Vec<Tree> {
    let mut helpers = Vec::new();
    for mut declared in take_trees(&mut outer.body, aliases, around, errors) {
        let helper = &mut declared.tree;
        helper.deadline_unit = helper.deadline_unit.or(outer.deadline_unit);
        // A helper cannot name the outer tree's parameters, which those types may hold.
        if outer.generics.0.is_empty() {
            helper.context = helper.context.take().or(outer.context.clone());
            helper.board = helper.board.take().or(outer.board.clone().filter(|_| helper.ports.is_empty()));
        }
        helpers.push(Tree::new(declared, Form::Named, errors));
    }
    helpers
}

fn top_level(body: Body, errors: &mut Errors) -> Vec<Tree> {
    let aliases = Rc::<Aliases>::default().with_those_of(&body, errors);
    let all_constants = Constants::default().with_those_of(&body, errors);
    let mut trees = Vec::new();
    let items = body.items.into_iter().enumerate();
    for (position, item) in items.filter(|(_, item)| !matches!(item.kind, ItemKind::Alias(..) | ItemKind::Const(_))) {
        let ItemKind::Tree(mut tree) = item.kind else {
            let error = Error::new(item.extent.0, "this key belongs to no tree");
            errors.push(error.help("move it between a tree's braces"));
            continue;
        };
        let main_tree = lower::main_tree(&tree.body, Some(tree.name.as_str()));
        tree.deadline_unit = tree.deadline_unit.or(main_tree.and_then(|main| main.deadline_unit));
        inline_main_tree(&mut tree.body, Some(tree.name.as_str()));
        let constants = all_constants.above(position, &Constants::default());
        let declared = Declared { docs: item.docs, tree: *tree, inherited: aliases.clone(), constants };
        trees.push(Tree::new(declared, Form::Named, errors));
    }
    trees
}

/// Gives a body without a root node that of its main tree, and says which that is.
fn choose_main_tree(body: &mut Body, wanted: Option<&str>) -> Option<Name> {
    let is_wanted = |tree: &ast::Tree| Some(tree.name.as_str()) == wanted && tree.ports.is_empty();
    let position = body.items.iter().position(|item| matches!(&item.kind, ItemKind::Tree(tree) if is_wanted(tree)));
    // The other trees may use one that is chosen by name, as they can use the compiled tree. So a copy stays
    // declared, and only that keeps the helpers.
    if let Some(position) = position.filter(|_| body.root.is_none()) {
        let copy = body.items[position].clone();
        if let ItemKind::Tree(tree) = &mut body.items[position].kind {
            tree.body.items.retain(|item| !matches!(item.kind, ItemKind::Tree(_)));
        }
        body.items.insert(position + 1, copy);
    }
    inline_main_tree(body, wanted)
}

/// Reports the trees that contain themselves, and breaks each cycle at one use.
fn break_cycles(trees: Vec<(&str, &mut Node)>, errors: &mut Errors) {
    // A source without named trees has nothing that a node could name.
    if trees.iter().all(|(name, _)| name.is_empty()) {
        return;
    }
    let indices: HashMap<&str, usize> = trees.iter().enumerate().map(|(index, (name, _))| (*name, index)).collect();
    let as_use = |node: &Node| Some((node.id, node.span, *indices.get(&*node.op.path()?.plain_text())?));
    let mut uses: Vec<Vec<_>> = trees.iter().map(|(_, root)| root.walk().filter_map(as_use).collect()).collect();
    let mut broken = HashSet::new();
    // Depth first, with a stack of our own: a chain of trees may be as long as the file.
    let mut open = vec![false; trees.len()];
    for start in 0..trees.len() {
        let mut path = vec![start];
        while let Some(&owner) = path.last() {
            open[owner] = true;
            match uses[owner].pop() {
                Some((id, span, used)) if open[used] => {
                    let through = if owner == used { String::new() } else { format!(", through `{}`", trees[owner].0) };
                    let error = Error::new(span, format!("the tree `{}` contains itself{through}", trees[used].0));
                    errors.push(error.help("its state would have no end; to run it again, use `Repeat` or `Forever`"));
                    broken.insert((owner, id));
                }
                Some((.., used)) => path.push(used),
                None => {
                    open[owner] = false;
                    path.pop();
                }
            }
        }
    }
    for (owner, (_, root)) in trees.into_iter().enumerate().filter(|_| !broken.is_empty()) {
        let mut nodes = vec![root];
        while let Some(node) = nodes.pop() {
            if broken.contains(&(owner, node.id)) {
                node.op = Op::Broken;
            }
            nodes.extend(&mut node.children);
        }
    }
}
