//! An agent's state as the values that a compiled tree saves. `docs/snapshots.md` gives their order.

mod load;
mod save;

use bt_core::__private::edits::carry::Mark;
use bt_core::__private::edits::pairing::Identity;
use bt_core::__private::snapshot::{Done, Record, SaveTree, Scratch, Sink, Source, Stop};
use bt_lang::spec::Life;

use crate::instance::Instance;
use crate::program::{Node, Program};
use crate::run::State;
use crate::types::ops::Shape;
use crate::types::savers::{CellSaver, Saver, Savers};

const NOT_SERDE: &str = "is not `Serialize` and `Deserialize`";

/// What saving and loading both need.
#[derive(Clone, Copy)]
struct Schema<'a> {
    program: &'a Program,
    savers: &'a Savers,
}

impl Schema<'_> {
    /// The saver of a cell, and where in the agent's boxes it is.
    fn cell(self, cell: usize) -> Done<(CellSaver, usize)> {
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

    /// Why a cell has no saver.
    fn lack(self, cell: usize) -> Option<&'static str> {
        self.cell(cell).is_err().then(|| match self.program.layout.cells[cell].shape {
            Shape::Plain(_) => NOT_SERDE,
            _ => "is of a type that scripts cannot save",
        })
    }

    /// What is wrong with the first key or node that has no saver.
    fn obstacle(self) -> Option<String> {
        let layout = &self.program.layout;
        if let Some((key, lack)) = layout.lets.iter().find_map(|key| Some((key, self.lack(key.cell)?))) {
            return Some(format!("the key `{}`, of type `{}`, {lack}", key.name, key.first_value.ty));
        }
        let mut nodes = vec![&self.program.root];
        while let Some(node) = nodes.pop() {
            let (part, lack) = if self.store(node, Life::Kept).is_err() {
                ("the state or memory", NOT_SERDE)
            } else if let Some(lack) = node.op.bindings().iter().find_map(|key| self.lack(key.cell)) {
                ("a key", lack)
            } else {
                nodes.extend(node.children.iter().rev());
                continue;
            };
            let (name, args) = layout.name_and_args(node.id as usize);
            let line = layout.outline[node.id as usize].place[1];
            return Some(format!("{part} of `{name}({args})`, on line {line}, {lack}"));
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
        save::tree(self.schema(), &self.agent.state, sink)
    }

    fn load(&self, source: &mut impl Source) -> Done<Loaded> {
        load::tree(self.schema(), source).map(Loaded)
    }

    fn install(&mut self, Loaded(state): Loaded) {
        self.agent.state = state;
    }

    fn obstacle(&self) -> &str {
        let schema = self.schema();
        schema.program.obstacle.get_or_init(|| schema.obstacle().unwrap_or_default())
    }

    fn with_scratch(count: usize, work: &mut dyn FnMut(Scratch<'_>)) {
        work(Scratch {
            identities: &mut vec![Identity::BLANK; count],
            order: &mut vec![0; count],
            marks: &mut vec![Mark::IDLE; count],
            records: &mut vec![Record::BLANK; count],
        });
    }
}
