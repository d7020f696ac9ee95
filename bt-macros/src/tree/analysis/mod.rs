//! Decides how a tree's state is laid out, before any code is emitted.
//!
//! A tree is split into *regions*, each of which becomes one enum. A flat region has a variant for each place that
//! can wait, so that a tick jumps straight there. A node that must see every tick is a *supervisor*: a region by
//! itself, with a region for each child.

mod sharing;
mod splits;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use bt_lang::ir::{Node, NodeId, Op};
use bt_lang::spec::{self, ChildUse, Kind, Life, Slot, Spec};

use super::COMPACT;
use crate::sorted_map::SortedMap;
use sharing::Sharing;

/// The plan of one tree. It holds none of the compiler's tokens.
pub(super) struct Analysis {
    /// The tree, with the children of wide chains put in groups.
    pub root: Node,
    /// How many nodes were written. Higher ids belong to groups, of which observers and snapshots know nothing.
    pub node_count: NodeId,
    /// Each node's facts.
    pub specs: SortedMap<NodeId, Spec>,
    /// Each region, by the id of its root.
    pub regions: SortedMap<NodeId, Region>,
    /// What a snapshot calls each written node: its position among its parent's parts, from 1.
    #[cfg(any(feature = "serde", test))]
    pub places: SortedMap<NodeId, u32>,
    /// The written node that runs each node but the root. That is never an arm or a group.
    pub parents: SortedMap<NodeId, NodeId>,
    pub sharing: Sharing,
}

pub(super) struct Region {
    pub root: NodeId,
    pub shape: Shape,
    /// The states in which it runs.
    pub variants: Vec<Variant>,
    /// Whether only its parent knows if it runs. Its tick is then told when a run is new, and it is halted only in a run.
    pub is_untagged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// A variant for each place that can wait, in source order.
    Flat,
    /// A supervisor with a variant for each alternative.
    Choosing,
    /// A supervisor with one variant, which holds all its children.
    Holding,
    /// As `Holding`, but it runs exactly while a child does. So it needs no variant `Idle`, and no tag.
    Tagless,
}

pub(super) struct Variant {
    pub region: NodeId,
    pub name: String,
    /// The deepest node that is known to be running in this state.
    pub node: NodeId,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    /// A slot of this node in a flat region, which lasts while the node's child runs. A tick keeps it in a local variable.
    Counter(NodeId, Slot),
    /// Any other count, flag or deadline of the variant's node.
    Value(Slot),
    /// One of the keys that this node binds.
    Key(NodeId, usize),
    /// The state of this user's leaf.
    Leaf(NodeId),
    /// The state of this user's decorator or composite.
    Control(NodeId),
    /// The variant's first, second or later region, and its root.
    Child(usize, NodeId),
    /// Evidence that this region can run. One of conditions has none, so its variant costs no bytes and no test.
    Evidence(NodeId),
}

/// Whether the node is a region by itself. One with keys is, so that its children's functions can borrow them.
fn is_supervisor(spec: &Spec) -> bool {
    let sees_ticks = |used: &ChildUse| used.outlasts_a_tick() && *used != ChildUse::Resumed;
    spec.children.iter().any(sees_ticks) || spec.slots.iter().any(|slot| matches!(slot.kind, Kind::Key(_)))
}

impl Analysis {
    pub fn new(written: &Node) -> Self {
        let node_count = written.walk().count() as NodeId;
        let mut root = written.clone();
        let splits = splits::choose(&mut root, node_count);
        let mut specs = SortedMap::default();
        for node in root.walk() {
            specs.insert(node.id, spec::of(node));
        }
        let mut planner = Planner { specs: &specs, splits, regions: SortedMap::default() };
        planner.region(&root);
        Self {
            regions: planner.regions,
            #[cfg(any(feature = "serde", test))]
            places: places(written),
            parents: parents(&root, node_count),
            sharing: Sharing::new(written),
            root,
            node_count,
            specs,
        }
    }

    /// The regions that are not [small](Self::is_small).
    pub fn large_regions(&self) -> impl Iterator<Item = &Region> {
        self.regions.values().filter(|region| !self.is_small(region.root))
    }

    /// Whether the region at `root` is nested, and so small that a function of its own would cost rustc more than its code.
    pub fn is_small(&self, root: NodeId) -> bool {
        const MAX_VARIANTS: usize = 8;
        let mut variants = 0;
        let mut roots = vec![root];
        while let Some(next) = roots.pop().filter(|_| variants <= MAX_VARIANTS) {
            let own = &self.regions[&next].variants;
            for (_, child) in own.iter().flat_map(Variant::children) {
                roots.push(child);
            }
            variants += own.len();
        }
        root != self.root.id && variants <= MAX_VARIANTS
    }
}

#[cfg(any(feature = "serde", test))]
fn places(written: &Node) -> SortedMap<NodeId, u32> {
    let mut places = SortedMap::default();
    places.insert(written.id, 1);
    for node in written.walk() {
        for (part, place) in node.parts().zip(1..) {
            // An arm comes after its parent, which has placed the arm's children already.
            places.get_or_insert(part.id, place);
        }
    }
    places
}

fn parents(root: &Node, node_count: NodeId) -> SortedMap<NodeId, NodeId> {
    let mut parents = SortedMap::default();
    for node in root.walk() {
        let is_group = node.id >= node_count;
        let parent = if is_group { parents[&node.id] } else { node.id };
        for part in node.parts() {
            parents.get_or_insert(part.id, parent);
        }
    }
    parents
}

impl Region {
    pub fn is_untagged_leaf(&self) -> bool {
        self.is_untagged && self.shape == Shape::Flat
    }

    /// The variant of a flat region in which `node` itself waits.
    pub fn variant_of(&self, node: &Node) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.node == node.id)
    }
}

impl Variant {
    /// Each field that holds a region, with that region's root.
    pub fn children(&self) -> impl Iterator<Item = (Field, NodeId)> {
        self.fields
            .iter()
            .filter_map(|&field| if let Field::Child(_, root) = field { Some((field, root)) } else { None })
    }
}

struct Planner<'a> {
    specs: &'a SortedMap<NodeId, Spec>,
    splits: HashSet<NodeId>,
    regions: SortedMap<NodeId, Region>,
}

impl Planner<'_> {
    fn region(&mut self, root: &Node) {
        let mut region = Region { root: root.id, shape: Shape::Flat, variants: Vec::new(), is_untagged: false };
        if is_supervisor(&self.specs[&root.id]) {
            for part in root.parts() {
                self.region(part);
            }
            self.supervisor(root, &mut region);
        } else {
            self.flat(root, Vec::new(), &mut region);
        }
        self.regions.insert(root.id, region);
    }

    /// Adds the variants of `node` and its descendants. Each starts with the `counters` of its ancestors.
    fn flat(&mut self, node: &Node, mut counters: Vec<Field>, region: &mut Region) {
        let spec = &self.specs[&node.id];
        let mut add_variant = |fields| {
            let path = node.name.split("::<").next().unwrap_or_default();
            let name = format!("{}_{}", path.rsplit("::").next().unwrap_or_default().trim_start_matches("r#"), node.id);
            region.variants.push(Variant { region: region.root, name, node: node.id, fields });
        };
        if node.id != region.root && (is_supervisor(spec) || self.splits.contains(&node.id)) {
            add_variant([counters, vec![Field::Child(0, node.id)]].concat());
            self.region(node);
            return self.untag(node);
        }
        let mut own = Vec::new();
        for slot in spec.slots_of(Life::Running).chain(spec.slots_of(Life::BeforeChild)) {
            match slot.kind {
                Kind::User => own.push(Field::Leaf(node.id)),
                _ if slot.life == Life::Running && !node.children.is_empty() => {
                    counters.push(Field::Counter(node.id, slot))
                }
                _ => own.push(Field::Value(slot)),
            }
        }
        // Labelled blocks jump only forwards, so even a loop that never waits needs a state between its rounds.
        if spec.waits_by_itself() || spec.loops {
            add_variant([counters.clone(), own].concat());
        }
        // A cleanup is owed even if the body panics, so the body's state is stored before it starts.
        if !COMPACT && spec.children.iter().any(|used| matches!(used, ChildUse::OneTick(_))) {
            for part in node.parts() {
                self.splits.insert(part.id);
            }
        }
        for (part, &used) in node.parts().zip(&spec.children) {
            if used == ChildUse::Resumed { self.flat(part, counters.clone(), region) } else { self.region(part) }
        }
    }

    /// A flat region stores `node` only while it runs. If all its children then run too, neither it nor the leaves among
    /// them need to say whether they do. A caught panic could leave it half started, so this is for compact code.
    fn untag(&mut self, node: &Node) {
        if !COMPACT || !matches!(node.op, Op::Parallel { successes: 1, failures: 1, forgiving: false } | Op::Timeout(_))
        {
            return;
        }
        let leaves = node.children.iter().filter(|child| child.op.path().is_some() && child.children.is_empty());
        for id in leaves.map(|leaf| leaf.id).chain([node.id]) {
            if let Some(region) = self.regions.get_mut(&id) {
                region.is_untagged = true;
            }
        }
    }

    fn supervisor(&self, node: &Node, region: &mut Region) {
        let spec = &self.specs[&node.id];
        let variant = |name, fields| Variant { region: node.id, name, node: node.id, fields };
        let stored = node.parts().zip(&spec.children).filter(|(_, used)| used.outlasts_a_tick());
        let children = stored.map(|(part, _)| part.id).enumerate();
        if spec.children.contains(&ChildUse::Alternative) {
            region.shape = Shape::Choosing;
            for (index, child) in children {
                // Only a reactive chain ticks a child before it knows whether to store it, and never its last.
                let is_tried = matches!(node.op, Op::Reactive { .. }) && index + 1 < node.children.len();
                let fields = [Field::Child(0, child)].into_iter().chain(is_tried.then_some(Field::Evidence(child)));
                region.variants.push(variant(format!("Child{index}"), fields.collect()));
            }
            return;
        }
        let field = |slot: Slot| match slot.kind {
            Kind::Key(index) => Field::Key(node.id, index),
            Kind::User => Field::Control(node.id),
            _ => Field::Value(slot),
        };
        let mut fields: Vec<Field> = spec.slots_of(Life::Running).map(field).collect();
        // A key or a user's state has no value to hold while the node is idle.
        let is_plain = fields.iter().all(|field| matches!(field, Field::Value(_)));
        region.shape = if is_plain { Shape::Tagless } else { Shape::Holding };
        fields.extend(children.map(|(index, child)| Field::Child(index, child)));
        region.variants.push(variant("Running".into(), fields));
    }
}
