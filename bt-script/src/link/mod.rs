//! Checks a lowered tree against a dictionary, and expands its subtrees into one [`Node`].

mod constants;
mod data;
mod detached;
mod frame;
mod ops;
mod ports;
mod trees;
mod unused;

use std::cell::Cell;
use std::collections::HashMap;

use bt_core::inspect::Role;
use bt_lang::constants::Constant;
use bt_lang::module::Tree;
use bt_lang::source::Sources;
use bt_lang::spec::{self, ChildUse, Spec, WakeRule};
use bt_lang::token::Span;
use bt_lang::{Error, Errors, ir};

use crate::expr::check::{Checker, Named};
use crate::expr::code::{Code, Step};
use crate::expr::eval::Env;
use crate::expr::term::Term;
use crate::limits::{MAX_DEPTH, MAX_NODES, MAX_STEPS, MAX_TOKENS};
use crate::program::{Entry, Layout, Node, Op, Screen, words};
use crate::types::registry::{Knowledge, Registry};
use frame::Frame;
use unused::Unused;

struct Linker<'a> {
    registry: &'a Registry,
    trees: HashMap<&'a str, &'a Tree>,
    /// The trees that have been linked, and whether each is only conditions.
    linked_trees: HashMap<&'a str, bool>,
    /// Set once the tree that runs is done.
    unused: Option<Unused<'a>>,
    /// The value of each constant, by its address in the module.
    constants: HashMap<*const Constant, Code>,
    sources: &'a Sources,
    errors: &'a mut Errors,
    layout: Layout,
    /// Tokens of expressions so far, and cells that can hold a list or a string.
    tokens: usize,
    growable_cells: usize,
    /// The last place that was looked up, as a span, line and column.
    last_place: (Span, u32, u32),
    /// Whether a limit has been passed, so that the rest is skipped.
    stopped: bool,
}

/// Links `main`, unless it is a library, and checks the trees that it declares.
pub(crate) fn link(main: &Tree, registry: &Registry, sources: &Sources, errors: &mut Errors) -> Option<(Node, Layout)> {
    let trees = main.helpers.iter().map(|tree| (tree.name(), tree)).collect();
    let mut linker = Linker {
        registry,
        trees,
        linked_trees: HashMap::new(),
        unused: None,
        constants: HashMap::new(),
        sources,
        errors,
        layout: Layout::default(),
        tokens: 0,
        growable_cells: 0,
        last_place: Default::default(),
        stopped: false,
    };
    linker.declare_constants(&main.lowered.constants);
    let root = (!main.is_library() || registry.knowledge == Knowledge::Program).then(|| {
        let mut frame = linker.frame(&main.lowered, None, Vec::new());
        linker.layout.own_lets = linker.layout.lets.len();
        linker.node(&main.lowered.root, &mut frame, 0)
    });
    let layout = std::mem::take(&mut linker.layout);
    linker.check_unused(&main.helpers);
    let root = root?;
    let detached = detached::routes(&root);
    Some((root, Layout { detached, ..layout }))
}

impl<'a> Linker<'a> {
    /// Only this and [`Self::tree_root`] recurse, and they keep their stack frames small.
    fn node(&mut self, written: &ir::Node, frame: &mut Frame, depth: usize) -> Node {
        let (mut node, inner) = self.head(written, frame, depth);
        let mut children = Vec::with_capacity(if inner.is_some() { 1 } else { written.children.len() });
        match inner {
            _ if self.stopped => {}
            Some(mut inner) => children.push(self.tree_root(&mut inner, &mut node, written, depth + 1)),
            None => {
                for child in &written.children {
                    children.extend((!self.stopped).then(|| self.node(child, frame, depth + 1)));
                }
            }
        }
        node.children = children.into();
        node.screen = Screen::of(&node);
        self.layout.outline[node.id as usize].shape[1] = self.layout.outline.len() as u32 - node.id - 1;
        node
    }

    #[inline(never)]
    fn head(&mut self, written: &ir::Node, frame: &mut Frame, depth: usize) -> (Node, Option<Box<trees::Inner<'a>>>) {
        let id = self.layout.outline.len() as u32;
        let span = written.span;
        let tokens = self.tokens;
        let spec = spec::of(written);
        for need in &spec.needs {
            self.require_ability(need.parameter.unwrap_or(&written.name), span, need.ability.name());
        }
        let (op, role, inner) = match written.op.path() {
            Some(path) => self.named(written, path, frame),
            None => (self.built_in(written, frame), built_in_role(written), None),
        };
        let spec = refined(spec, &op);
        let wake = spec.wake;
        self.limit(depth >= MAX_DEPTH, span, "levels of nodes", MAX_DEPTH);
        self.limit(id as usize >= MAX_NODES, span, "nodes", MAX_NODES);
        self.tokens += (written.args.len() + written.label.as_ref().map_or(0, String::len)) / 8;
        self.limit(self.tokens > MAX_TOKENS, span, "tokens in expressions", MAX_TOKENS);
        self.stopped |= self.errors.is_full();
        let at = self.layout.words;
        self.layout.words += 1 + spec.slots.iter().map(|slot| words(slot.kind)).sum::<usize>();
        let start = self.layout.heads.len();
        self.layout.heads.extend([&*written.name, &*written.args]);
        let head = [start, start + written.name.len(), self.layout.heads.len()];
        let place = self.place(span);
        let clauses = bt_lang::clauses::of(written).iter().map(|clause| clause.expr.to_string()).collect();
        let label = written.label.as_deref().map(Box::from);
        self.layout.outline.push(Entry { shape: [id, 0, depth as u32], role, label, head, place, at, spec, clauses });
        let chooses_a_child = matches!(op, Op::RandomChoice(_) | Op::Best { .. } | Op::ReactiveSwitch { .. });
        let scans_children = chooses_a_child || matches!(op, Op::Parallel { .. } | Op::Prechecked { .. });
        let cost = (1 + self.tokens - tokens + if scans_children { written.children.len() } else { 0 }) as i64;
        let screen = Screen::default();
        (Node { op, screen, children: Box::default(), at, cost, id, precheck: written.precheck, wake, span }, inner)
    }

    fn limit(&mut self, passed: bool, span: Span, what: &str, limit: usize) {
        if passed && !std::mem::replace(&mut self.stopped, true) {
            let subject = match self.unused {
                None => "with its subtrees, this script passes",
                Some(_) => "the trees that this script does not run pass",
            };
            self.errors.push(Error::new(span, format!("{subject} the limit of {limit} {what}")));
        }
    }

    /// Counts on from the last place if it can, so that a script on one long line loads in linear time.
    fn place(&mut self, span: Span) -> [u32; 3] {
        let (last, line, column) = self.last_place;
        let text = self.sources.file(span.file).filter(|_| last.file == span.file).map(|file| file.text.as_str());
        let between = text.and_then(|text| text.get(last.range().start..span.range().start));
        let between = between.filter(|text| text.len() < 4096 && !text.contains('\n'));
        let (line, column) = match between {
            Some(between) => (line, column + between.chars().count() as u32),
            None => self.sources.place(span).map_or((0, 0), |place| (place.line, place.column)),
        };
        self.last_place = (span, line, column);
        [span.file, line, column]
    }

    /// Checks expressions in `frame`.
    fn checking<T>(&mut self, frame: &Frame, check: impl FnOnce(&mut Checker<'_>) -> T) -> T {
        let keys = |key, token: &_| frame.resolve(self.registry, key, token);
        let constant = |name: &str| self.constants.get(&std::ptr::from_ref(frame.constants.find(name)?)).cloned();
        let constants = (!frame.constants.is_empty()).then_some::<Named<'_>>(&constant);
        check(&mut Checker {
            registry: self.registry,
            keys: &keys,
            constants,
            errors: self.errors,
            runs: self.unused.is_none(),
        })
    }

    /// The code that `check` gives, with its constant parts computed.
    fn code(&mut self, frame: &Frame, check: impl FnOnce(&mut Checker<'_>) -> Code) -> Code {
        let mut code = self.checking(frame, check);
        self.fold(&mut code);
        if !code.parts.is_empty() && !code.is_place() {
            code.term = Term::of(&code).map(Into::into);
        }
        code
    }

    fn fold(&mut self, code: &mut Code) {
        self.tokens += 1;
        self.layout.asks_context |= matches!(code.step, Step::Ask(_));
        code.parts.iter_mut().for_each(|part| self.fold(part));
        let is_value = |code: &Code| matches!(code.step, Step::Scalar(_) | Step::Constant(_));
        // A part that faults is left to do so when it runs, as an `if` may never reach it.
        if !is_value(code)
            && code.is_computable()
            && code.parts.iter().all(is_value)
            && let Some(Ok(cell)) = self.evaluate(code)
        {
            code.step = Step::of_value(code, cell);
            code.parts.clear();
        }
    }

    /// The value of code that names no key, in a cell. `None` if the script will not run.
    fn evaluate(&self, code: &Code) -> Option<Result<crate::types::ops::Boxed, Error>> {
        (self.registry.knowledge == Knowledge::Program && self.errors.is_empty()).then(|| {
            let mut cell = (code.ops.new_cell)();
            let env =
                Env { board: &mut (), globals: None, context: None, cells: &mut [], steps: &Cell::new(MAX_STEPS) };
            env.fill(code, &mut *cell).map(|()| cell).map_err(|trap| Error::new(trap.0.0, trap.0.1))
        })
    }

    /// Checks that the context has the trait `name`, which `who` needs.
    fn require_ability(&mut self, who: &str, span: Span, name: &str) {
        let is_listed = self.registry.manifest.abilities.iter().any(|has| has == name);
        if !is_listed && self.registry.knowledge != Knowledge::Nothing {
            let error = Error::new(span, format!("`{who}` needs `{name}`, which the dictionary does not list"));
            self.errors.push(error.help("the program adds it to `context` in its `dictionary!`"));
        }
    }
}

/// Adds what only linking finds out: that a name stands for a tree of the script's own, or for a condition.
fn refined(spec: Spec, op: &Op) -> Spec {
    match op {
        Op::Tree(tree) => {
            // Staged arguments are computed again on every tick.
            let root = if tree.staging.inputs.is_empty() { ChildUse::Resumed } else { ChildUse::Supervised };
            Spec { children: vec![root], wake: WakeRule::Child, ..spec }
        }
        Op::Leaf(leaf) if leaf.is_condition => Spec { wake: WakeRule::Child, ..spec },
        _ => spec,
    }
}

fn built_in_role(node: &ir::Node) -> Role {
    match node.role {
        Some(ir::Role::Composite | ir::Role::Decorator) if node.is_arm() => Role::Arm,
        Some(ir::Role::Composite) => Role::Composite,
        Some(ir::Role::Decorator) => Role::Decorator,
        Some(ir::Role::Condition) => Role::Condition,
        Some(ir::Role::Action) | None => Role::Action,
    }
}
