//! Which `let` keys a reload keeps when it has no `keep_state`.
//!
//! A subtree's keys belong to one use of it. Uses have no names, so each has marks: its tree and arguments, and then its
//! place in each branch around it. Two uses are the same if they share a mark that no other use has, in either program.
//! One that shares none starts from its first values.
//!
//! `Pairing` cannot serve here, as it gives other answers. It goes by labels, and takes a tree's only use for the same one
//! whatever its arguments. Here a use that is given another key starts over, and one of several keeps its keys when a
//! constant argument changes, even if it has moved too.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::Layout;

/// One use of a tree that the script declares.
pub(crate) struct SubtreeUse {
    /// Its node's id.
    pub node: usize,
    /// The use that it stands in, unless it is in the main tree.
    pub outer: Option<usize>,
    /// The tree's name, and the arguments that name a key. It outlasts an edit to a constant argument.
    pub tree_and_keys: String,
    pub lets: Range<usize>,
}

/// Pairs of an old cell and the new one that takes its value.
pub(super) fn kept_cells(old: &Layout, new: &Layout) -> Vec<(usize, usize)> {
    let old_uses = Uses::of(old);
    let new_uses = Uses::of(new);
    let mut kept = Vec::new();
    // `None` is the main tree.
    let mut same_uses = vec![(None, None)];
    while let Some((old_use, new_use)) = same_uses.pop() {
        let old_keys = old.lets[old_uses.lets(old_use)].iter();
        let old_cells: HashMap<_, _> = old_keys.map(|key| ((&key.name, &key.first_value.ty), key.cell)).collect();
        for key in &new.lets[new_uses.lets(new_use)] {
            kept.extend(old_cells.get(&(&key.name, &key.first_value.ty)).map(|&old_cell| (old_cell, key.cell)));
        }
        let old_owners = old_uses.owners_of_marks(old_use);
        let new_owners = new_uses.owners_of_marks(new_use);
        for &inner in new_uses.directly_in(new_use) {
            let mut own_marks = new_uses.marks(inner).filter(|mark| new_owners[mark].is_some());
            let same = own_marks.find_map(|mark| *old_owners.get(&mark)?);
            same_uses.extend(same.map(|same| (Some(same), Some(inner))));
        }
    }
    kept
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The uses of subtrees in one program.
struct Uses<'a> {
    layout: &'a Layout,
    by_outer: HashMap<Option<usize>, Vec<usize>>,
    /// By node id, its parent in its own tree, and which child of that it is.
    parents: Vec<Option<(usize, usize)>>,
    /// By node id, a hash of its branch as written. That leaves out what is inside a subtree.
    branches: Vec<u64>,
}

impl<'a> Uses<'a> {
    fn of(layout: &'a Layout) -> Self {
        let outline = &layout.outline;
        let mut by_outer: HashMap<_, Vec<usize>> = HashMap::new();
        let mut is_use = vec![false; outline.len()];
        for (index, subtree) in layout.uses.iter().enumerate() {
            by_outer.entry(subtree.outer).or_default().push(index);
            is_use[subtree.node] = true;
        }
        let after = |id: usize| id + 1 + outline[id].shape[1] as usize;
        let mut parents = vec![None; outline.len()];
        let mut branches = vec![0; outline.len()];
        for id in (0..outline.len()).rev() {
            let mut branch = hash(layout.name_and_args(id));
            let within = |child: usize| (child < after(id) && !is_use[id]).then_some(child);
            for (position, child) in std::iter::successors(within(id + 1), |&child| within(after(child))).enumerate() {
                parents[child] = Some((id, position));
                branch = hash((branch, branches[child]));
            }
            branches[id] = branch;
        }
        Self { layout, by_outer, parents, branches }
    }

    fn lets(&self, subtree: Option<usize>) -> Range<usize> {
        subtree.map_or(0..self.layout.own_lets, |subtree| self.layout.uses[subtree].lets.clone())
    }

    fn directly_in(&self, outer: Option<usize>) -> &[usize] {
        self.by_outer.get(&outer).map_or(&[], Vec::as_slice)
    }

    /// Each mark of one use. A use that shares one with another shares all the earlier ones, so no two marks disagree.
    fn marks(&self, subtree: usize) -> impl Iterator<Item = u64> {
        let SubtreeUse { node, tree_and_keys, .. } = &self.layout.uses[subtree];
        let routes = std::iter::successors(Some((*node, 0)), |&(node, route)| {
            self.parents[node].map(|(parent, position)| (parent, hash((route, position))))
        });
        [hash(tree_and_keys)].into_iter().chain(routes.map(|(ancestor, route)| hash((self.branches[ancestor], route))))
    }

    /// For each mark of the uses directly in `outer`, the use that has it, or `None` if several do.
    fn owners_of_marks(&self, outer: Option<usize>) -> HashMap<u64, Option<usize>> {
        let mut owners = HashMap::new();
        for &subtree in self.directly_in(outer) {
            for mark in self.marks(subtree) {
                owners.entry(mark).and_modify(|owner| *owner = None).or_insert(Some(subtree));
            }
        }
        owners
    }
}
