//! An agent's state as the values that a compiled tree saves. `docs/snapshots.md` gives their order.

mod load;
mod save;

use bt_core::__private::snapshot::{Done, Sink, Source, Stop, Whole};

use crate::instance::Instance;
use crate::program::{Node, Op, Program, UserNode};
use crate::run::State;
use crate::types::savers::{Reader, Saver, Savers, Writer};

/// The positions of a listed node's two savers.
const MEMORY: usize = 0;
const STATE: usize = 1;

/// What saving and loading both need.
#[derive(Clone, Copy)]
struct Schema<'a> {
    program: &'a Program,
    savers: &'a Savers,
}

impl Schema<'_> {
    /// The saver of a cell, and where in the agent's boxes it is.
    fn cell(self, cell: usize) -> Done<(Saver, usize)> {
        let layout = &self.program.layout;
        let saver = self.savers.values.get(&layout.cells[cell].id).ok_or(Stop)?;
        Ok((*saver, layout.stores.len() + cell))
    }

    /// The savers of a listed node's memory and state.
    fn node(self, user: &UserNode) -> Done<[Saver; 2]> {
        self.savers.nodes.get(user.index).copied().flatten().ok_or(Stop)
    }

    /// The first key or node that has no saver.
    fn culprit(self) -> Option<String> {
        let unsaved = |cell| self.cell(cell).is_err();
        if let Some(key) = self.program.layout.lets.iter().find(|key| unsaved(key.cell)) {
            return Some(format!("the key `{}`, of type `{}`,", key.name(), key.first_value.ty));
        }
        let mut nodes = vec![&self.program.root];
        while let Some(node) = nodes.pop() {
            let part = match &node.op {
                Op::Leaf(user) | Op::Control(user) if user.store.is_some() && self.node(user).is_err() => {
                    "the state or memory"
                }
                Op::With(bindings) if bindings.iter().any(|key| unsaved(key.cell)) => "a key",
                Op::Detached(detached) if detached.bindings.iter().any(|key| unsaved(key.cell)) => "a key",
                _ => {
                    nodes.extend(node.children.iter().rev());
                    continue;
                }
            };
            let entry = &self.program.layout.outline[node.id as usize];
            return Some(format!("{part} of `{}({})`, on line {},", entry.name, entry.args, entry.place[1]));
        }
        None
    }

    /// The main tree's `let` keys, which come before those of its subtrees.
    fn own_lets(self) -> std::ops::Range<usize> {
        0..self.program.layout.lets.iter().take_while(|key| !key.path.contains('.')).count()
    }
}

/// The children of `node`, with each arm's own in its place, and the index of the child that each belongs to.
fn parts(node: &Node) -> impl Iterator<Item = (usize, &Node)> {
    node.children.iter().enumerate().flat_map(|(index, child)| {
        let parts = if child.op.is_arm() { &child.children[..] } else { std::slice::from_ref(child) };
        parts.iter().map(move |part| (index, part))
    })
}

/// Whether several of its children may be running.
fn runs_many(op: &Op) -> bool {
    matches!(op, Op::Parallel { .. } | Op::ReactiveParallel | Op::Control(_))
}

/// A `Parallel` saves a count only for a quorum between one and all. Otherwise it follows from which children run.
fn is_counted(needed: u32, node: &Node) -> bool {
    needed > 1 && (needed as usize) < node.children.len()
}

#[doc(hidden)]
pub struct Loaded(State);

impl<B, D> Whole for Instance<B, D> {
    type Loaded = Loaded;

    fn save(&self, sink: &mut impl Sink) -> Done {
        let (program, registry, state) = self.parts();
        save::tree(Schema { program, savers: &registry.savers }, state, &mut Writer(sink))
    }

    fn load(&self, source: &mut impl Source) -> Done<Loaded> {
        let (program, registry, _) = self.parts();
        load::tree(Schema { program, savers: &registry.savers }, &mut Reader(source)).map(Loaded)
    }

    fn install(&mut self, Loaded(state): Loaded) {
        self.set_state(state);
    }

    fn obstacle(&self) -> &str {
        let (program, registry, _) = self.parts();
        program.obstacle.get_or_init(|| {
            let culprit = Schema { program, savers: &registry.savers }.culprit();
            culprit.map(|culprit| format!("{culprit} is not `Serialize` and `Deserialize`")).unwrap_or_default()
        })
    }
}
