//! An agent's state as the values that a compiled tree saves. `docs/snapshots.md` gives their order.

mod load;
mod save;

use bt_core::__private::snapshot::{Done, SaveTree, Sink, Source, Stop};
use bt_lang::spec::Life;

use crate::instance::Instance;
use crate::program::{Node, Program};
use crate::run::State;
use crate::types::savers::{Reader, Saver, Savers, Writer};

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

    /// The saver of a listed node's memory or state, and where in the agent's boxes that is, if it has a box.
    fn store(self, node: &Node, life: Life) -> Done<Option<(Saver, usize)>> {
        let Some((user, store)) = node.op.user().and_then(|user| Some((user, user.store?))) else { return Ok(None) };
        let [memory, state] = self.savers.nodes.get(user.index).copied().flatten().ok_or(Stop)?;
        Ok(Some((if life == Life::Kept { memory } else { state }, store)))
    }

    /// The first key or node that has no saver.
    fn culprit(self) -> Option<String> {
        let unsaved = |cell| self.cell(cell).is_err();
        if let Some(key) = self.program.layout.lets.iter().find(|key| unsaved(key.cell)) {
            return Some(format!("the key `{}`, of type `{}`,", key.name, key.first_value.ty));
        }
        let mut nodes = vec![&self.program.root];
        while let Some(node) = nodes.pop() {
            let part = if self.store(node, Life::Kept).is_err() {
                "the state or memory"
            } else if node.op.bindings().iter().any(|key| unsaved(key.cell)) {
                "a key"
            } else {
                nodes.extend(node.children.iter().rev());
                continue;
            };
            let entry = &self.program.layout.outline[node.id as usize];
            let (name, args) = self.program.layout.name_and_args(node.id as usize);
            return Some(format!("{part} of `{name}({args})`, on line {},", entry.place[1]));
        }
        None
    }

    /// The main tree's `let` keys, which come before those of its subtrees.
    fn own_lets(self) -> std::ops::Range<usize> {
        0..self.program.layout.own_lets
    }
}

#[doc(hidden)]
pub struct Loaded(State);

impl<B, D> Instance<B, D> {
    fn schema(&self) -> Schema<'_> {
        Schema { program: &self.agent.program, savers: &self.agent.shared.registry.savers }
    }
}

impl<B, D> SaveTree for Instance<B, D> {
    type Loaded = Loaded;

    fn save(&self, sink: &mut impl Sink) -> Done {
        save::tree(self.schema(), &self.agent.state, &mut Writer { now: sink.now(), sink })
    }

    fn load(&self, source: &mut impl Source) -> Done<Loaded> {
        load::tree(self.schema(), &mut Reader { now: source.now(), source }).map(Loaded)
    }

    fn install(&mut self, Loaded(state): Loaded) {
        self.agent.state = state;
    }

    fn obstacle(&self) -> &str {
        let schema = self.schema();
        schema.program.obstacle.get_or_init(|| {
            let culprit = schema.culprit();
            culprit.map(|culprit| format!("{culprit} is not `Serialize` and `Deserialize`")).unwrap_or_default()
        })
    }
}
