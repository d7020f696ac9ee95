//! A checked script, with its subtrees expanded. Agents share it.

mod node;
mod screen;
mod shortcuts;
mod succession;
mod text;
mod user;
mod uses;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use bt_core::__private::edits::pairing::Identity;
use bt_core::__private::outline::{node_info, with_label};
use bt_core::Status;
use bt_core::inspect::{NodeInfo, Role};
use bt_lang::ir::Precheck;
use bt_lang::source::Sources;
use bt_lang::spec::{Life, Slot, Spec, WakeRule};
use bt_lang::token::Span;

pub(crate) use node::*;
pub(crate) use screen::{Screen, Screened, screen};
pub(crate) use shortcuts::{Jump, Leaf, NO_NODE, Shortcuts, Target, side};
use succession::LastAnswer;
pub(crate) use user::*;
pub(crate) use uses::SubtreeUse;

use crate::expr::code::Code;
use crate::types::ops::Ops;
use crate::types::store::NodeCode;

pub(crate) struct Program {
    pub name: String,
    /// For [`Self::text`].
    printed: OnceLock<String>,
    pub sources: Sources,
    pub root: Node,
    pub layout: Layout,
    pub shortcuts: Shortcuts,
    /// Set once a reload has replaced it. Agents look at it on every tick.
    pub superseded: AtomicBool,
    kept_cells: LastAnswer<(usize, usize)>,
    identities: LastAnswer<Identity>,
    /// Why its agents cannot be saved, once that has been asked.
    #[cfg(feature = "serde")]
    pub obstacle: OnceLock<String>,
    /// Whether it was read from another system's file.
    #[cfg(all(feature = "formats", feature = "serde"))]
    pub is_translated: bool,
}

/// What one agent stores, and the outline.
#[derive(Default)]
pub(crate) struct Layout {
    /// Whether any expression names `cx`.
    pub asks_context: bool,
    /// By node id.
    pub outline: Vec<Entry>,
    /// The text of all names and arguments.
    pub heads: String,
    pub words: usize,
    /// How many `Finally` nodes there are.
    pub cleanups: i64,
    /// Whether there is a `builtin::Uninterruptible`, perhaps in a listed tree.
    pub has_uninterruptible: bool,
    /// For each use of a listed node, which it is.
    pub stores: Vec<(usize, NodeCode)>,
    /// The type of each of the agent's own cells.
    pub cells: Vec<Arc<Ops>>,
    pub lets: Vec<LetKey>,
    /// How many of them are the main tree's, which come first.
    pub own_lets: usize,
    pub uses: Vec<SubtreeUse>,
    /// The main tree's detached nodes.
    pub detached: Vec<Route>,
}

pub(crate) struct Entry {
    pub shape: [u32; 3],
    pub role: Role,
    pub label: Option<Box<str>>,
    /// Where its name starts in [`Layout::heads`], where its arguments start, and where they end.
    pub head: [usize; 3],
    /// File number, line and column.
    pub place: [u32; 3],
    /// The node's first word.
    pub at: usize,
    pub spec: Spec,
    /// The text of each clause, for a `Check` that has several.
    pub clauses: Box<[String]>,
}

pub(crate) struct LetKey {
    pub name: String,
    /// Whether it is the stand-in for a `global`.
    pub is_global: bool,
    pub cell: usize,
    pub first_value: Code,
}

impl Layout {
    pub fn name_and_args(&self, id: usize) -> (&str, &str) {
        let [start, middle, end] = self.outline[id].head;
        (&self.heads[start..middle], &self.heads[middle..end])
    }
}

impl Program {
    /// `text` may be left out if the sources are all `.bt` files.
    pub fn new(name: String, text: Option<String>, sources: Sources, root: Node, layout: Layout) -> Self {
        Self {
            shortcuts: Shortcuts::find(&root, &layout.outline),
            superseded: AtomicBool::new(false),
            kept_cells: LastAnswer::default(),
            identities: LastAnswer::default(),
            #[cfg(feature = "serde")]
            obstacle: OnceLock::new(),
            #[cfg(all(feature = "formats", feature = "serde"))]
            is_translated: text.is_some(),
            name,
            printed: text.map(OnceLock::from).unwrap_or_default(),
            sources,
            root,
            layout,
        }
    }

    /// The tree `Fail`.
    pub fn failing() -> Self {
        let op = Op::Const(Status::Failure);
        let precheck = Precheck::Yes;
        let wake = WakeRule::Child;
        let screen = Screen::default();
        let root =
            Node { op, screen, children: Box::default(), at: 0, cost: 1, id: 0, precheck, wake, span: Span::default() };
        let role = Role::Condition;
        let spec = Spec::default();
        let clauses = Box::default();
        let entry = Entry { shape: [0; 3], role, label: None, head: [0, 4, 4], place: [0; 3], at: 0, spec, clauses };
        let layout = Layout { outline: vec![entry], heads: "Fail".into(), words: 1, ..Layout::default() };
        Self::new(String::new(), Some("Fail\n".into()), Sources::default(), root, layout)
    }

    pub fn spec(&self, node: &Node) -> &Spec {
        &self.layout.outline[node.id as usize].spec
    }

    /// What `node` stores for `life`, each with its first word.
    pub fn slots(&self, node: &Node, life: Life) -> impl Iterator<Item = (Slot, usize)> {
        let mut next = node.at + 1;
        self.spec(node).slots.iter().filter_map(move |slot| {
            let at = next;
            next += words(slot.kind);
            (slot.life == life).then_some((*slot, at))
        })
    }

    pub fn info(&self, id: u32) -> NodeInfo<'_> {
        let (name, args) = self.layout.name_and_args(id as usize);
        let Entry { shape, role, label, place: [file, line, column], .. } = &self.layout.outline[id as usize];
        let node = node_info(
            *shape,
            *role,
            name,
            args,
            (self.sources.file(*file).map_or("", |file| &file.name), *line, *column),
        );
        with_label(node, label.as_deref())
    }
}
