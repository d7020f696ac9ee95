//! Which node of an edited tree is which node of the old one. `docs/snapshots.md` gives the rules.
//!
//! Both trees' nodes stand in one slice, the old tree's first, each in source order. The caller brings that slice, so
//! nothing is allocated. Nodes are sorted by their hashes, and never compared each with each.

use core::ops::Range;

use super::fingerprint::Hash;
use crate::node_info::{NodeInfo, Role};

pub(super) const NONE: u32 = u32::MAX;

/// What one node is known by.
#[derive(Clone, Copy)]
pub struct Identity {
    /// 0 if it has none.
    label: u32,
    /// Its name, and for a subtree that tree's.
    kind: u32,
    /// The kinds below it. This and the next leave out the inside of a subtree, which is paired by itself.
    shape: u32,
    args_below: u32,
    args: u32,
    parent: u32,
    /// The position after its last descendant.
    end: u32,
    /// The subtree node that it stands in.
    scope: u32,
    partner: u32,
    /// For an old node, the new one below which its children are expected.
    home: u32,
    depth: u16,
    /// How many subtree nodes are above it.
    nesting: u16,
    role: Role,
    /// Whether it has its partner only by its place, while arguments below it differ.
    is_doubtful: bool,
}

fn hash(code: &str) -> u32 {
    Hash::EMPTY.code(code).bits(32) as u32
}

fn mix(parts: [u32; 3]) -> u32 {
    parts.iter().fold(Hash::EMPTY, |hash, part| hash.bytes(&part.to_le_bytes())).bits(32) as u32
}

impl Identity {
    pub const BLANK: Self = Self {
        label: 0,
        kind: 0,
        shape: 0,
        args_below: 0,
        args: 0,
        parent: NONE,
        end: 0,
        scope: NONE,
        partner: NONE,
        home: NONE,
        depth: 0,
        nesting: 0,
        role: Role::Action,
        is_doubtful: false,
    };

    pub fn of(node: &NodeInfo<'_>) -> Self {
        // `Subtree` has its tree's name as its arguments. A tree with ports has it as its name.
        let names_a_tree = node.role == Role::Subtree && node.name == "Subtree";
        let tree = if names_a_tree { hash(node.args) } else { 0 };
        Self {
            label: node.label().map_or(0, |label| hash(label) | 1),
            kind: mix([hash(node.name), tree, (node.role == Role::Subtree).into()]),
            args: hash(node.args),
            depth: node.depth.try_into().unwrap_or(u16::MAX),
            role: node.role,
            ..Self::BLANK
        }
    }

    fn has_text_of(&self, other: &Self) -> bool {
        self.hashes() == other.hashes()
    }

    /// From the coarsest to the finest.
    fn hashes(&self) -> [u32; 4] {
        [self.kind, self.shape, self.args_below, self.args]
    }

    /// Whether only kinds speak for `new` being this node: any `Wait` is much like any other.
    fn merely_resembles(&self, new: &Self) -> bool {
        let is_leaf = self.shape == 0;
        self.label == 0 && (self.args_below != new.args_below || (is_leaf && self.args != new.args))
    }

    /// A new label changes nothing. One that has gone or changed may have gone with its node.
    fn may_become(&self, new: &Self) -> bool {
        self.label == 0 || (new.label == 0 && self.has_text_of(new))
    }
}

/// Two trees whose nodes have been paired. A node is its position in the slice.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub nodes: &'a [Identity],
    /// How many nodes the old tree has, and so the position of the new root.
    pub new_root: usize,
}

impl<'a> Pairing<'a> {
    /// Pairs the nodes before `new_root` with the others. `order` is as long as `nodes`, and is scratch space.
    pub fn find(nodes: &'a mut [Identity], new_root: usize, order: &mut [u32]) -> Self {
        link(nodes, 0..new_root);
        link(nodes, new_root..nodes.len());
        (0..).zip(&mut *order).for_each(|(node, slot)| *slot = node);
        order.sort_unstable_by_key(|&node| nodes[node as usize].nesting);
        pair_from_the_outside_in(&mut Pairer { nodes, new_root }, order);
        Self { nodes, new_root }
    }

    /// Pairs each node with the one in its position, for two trees that are known to be the same.
    pub fn in_order(nodes: &'a mut [Identity]) -> Self {
        let new_root = nodes.len() / 2;
        link(nodes, 0..new_root);
        link(nodes, new_root..nodes.len());
        let mut pairer = Pairer { nodes, new_root };
        (0..new_root).for_each(|old| pairer.join(old, new_root + old, false));
        Self { nodes, new_root }
    }

    /// The same node in the other tree.
    pub fn partner(self, node: usize) -> Option<usize> {
        self.counterpart(node).filter(|_| !self.nodes[node].is_doubtful)
    }

    /// The node that stands in its place in the other tree, though it may do something else there.
    pub fn counterpart(self, node: usize) -> Option<usize> {
        some(self.nodes[node].partner)
    }

    pub fn parent(self, node: usize) -> Option<usize> {
        some(self.nodes[node].parent)
    }

    /// From its parent up.
    pub fn ancestors(self, node: usize) -> impl Iterator<Item = usize> + Clone + use<'a> {
        core::iter::successors(self.parent(node), move |&node| self.parent(node))
    }

    /// Its children, with each arm's own in its place.
    pub fn parts(self, node: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.children(node).flat_map(move |child| {
            let is_arm = self.role(child) == Role::Arm;
            self.children(child).take(if is_arm { usize::MAX } else { 0 }).chain((!is_arm).then_some(child))
        })
    }

    pub fn children(self, node: usize) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let nodes = self.nodes;
        let within = move |child: usize| (child < nodes[node].end as usize).then_some(child);
        core::iter::successors(within(node + 1), move |&child| within(nodes[child].end as usize))
    }

    /// The node and its descendants.
    pub fn branch(self, node: usize) -> Range<usize> {
        node..self.nodes[node].end as usize
    }

    pub fn role(self, node: usize) -> Role {
        self.nodes[node].role
    }

    /// Whether `old` and `new` are of one kind, and their labels do not tell them apart.
    pub fn are_alike(self, old: usize, new: usize) -> bool {
        let [old, new] = [old, new].map(|node| &self.nodes[node]);
        old.kind == new.kind && (old.label == 0 || new.label == 0 || old.label == new.label)
    }

    pub fn have_same_args(self, old: usize, new: usize) -> bool {
        self.nodes[old].args == self.nodes[new].args
    }
}

pub(super) fn some(node: u32) -> Option<usize> {
    (node != NONE).then_some(node as usize)
}

/// Works out one tree's structure from its nodes' depths, and hashes what is below each node.
fn link(nodes: &mut [Identity], tree: Range<usize>) {
    for node in tree.clone().skip(1) {
        let mut parent = node - 1;
        while parent != tree.start && nodes[parent].depth >= nodes[node].depth {
            parent = nodes[parent].parent as usize;
        }
        let Identity { role, scope, nesting, .. } = nodes[parent];
        let is_inner_root = role == Role::Subtree;
        nodes[node].parent = parent as u32;
        nodes[node].scope = if is_inner_root { parent as u32 } else { scope };
        nodes[node].nesting = nesting.saturating_add(is_inner_root.into());
    }
    for node in tree.rev() {
        nodes[node].end = nodes[node].end.max(node as u32 + 1);
        let child = nodes[node];
        let Some(parent) = some(child.parent).map(|parent| &mut nodes[parent]) else { continue };
        parent.end = parent.end.max(child.end);
        if parent.role != Role::Subtree {
            parent.shape = mix([parent.shape, child.kind, child.shape]);
            parent.args_below = mix([parent.args_below, child.args, child.args_below]);
        }
    }
}

/// A subtree's nodes can only be paired once the nodes that run it are. `order` is sorted by nesting.
fn pair_from_the_outside_in(pairer: &mut Pairer<'_>, mut order: &mut [u32]) {
    while let Some(&first) = order.first() {
        let nesting = pairer.nodes[first as usize].nesting;
        let count = order.partition_point(|&node| pairer.nodes[node as usize].nesting == nesting);
        let (level, deeper) = order.split_at_mut(count);
        pairer.by_label(level);
        pairer.by_hashes(level);
        level.sort_unstable();
        let olds = level.partition_point(|&node| (node as usize) < pairer.new_root);
        for &old in &level[..olds] {
            pairer.part_from_strays(old as usize);
            pairer.by_place(old as usize);
        }
        order = deeper;
    }
}

struct Pairer<'a> {
    nodes: &'a mut [Identity],
    new_root: usize,
}

impl Pairer<'_> {
    fn view(&self) -> Pairing<'_> {
        Pairing { nodes: self.nodes, new_root: self.new_root }
    }

    /// Equal for the nodes of one use of a tree, before and after the edit.
    fn scope(&self, node: usize) -> u32 {
        let scope = self.nodes[node].scope;
        let old_scope = some(scope).filter(|_| node >= self.new_root).and_then(|scope| self.view().partner(scope));
        old_scope.map_or(scope, |scope| scope as u32)
    }

    fn is_free(&self, node: usize) -> bool {
        self.nodes[node].partner == NONE
    }

    fn join(&mut self, old: usize, new: usize, is_doubtful: bool) {
        for (node, partner) in [(old, new), (new, old)] {
            self.nodes[node].partner = partner as u32;
            self.nodes[node].is_doubtful = is_doubtful;
        }
    }

    fn by_label(&mut self, level: &mut [u32]) {
        let key = |this: &Self, node: usize| (this.scope(node), this.nodes[node].label, this.nodes[node].kind);
        level.sort_unstable_by_key(|&node| (key(self, node as usize), node));
        self.join_where_alone(level, key, |old, _| old.label != 0);
    }

    fn by_hashes(&mut self, level: &mut [u32]) {
        // Those that their labels have paired go last, and are in no tie.
        level.sort_unstable_by_key(|&node| {
            let node = node as usize;
            (!self.is_free(node), self.scope(node), self.nodes[node].hashes())
        });
        let free = &level[..level.partition_point(|&node| self.is_free(node as usize))];
        // The shape, then the arguments below too, and then all.
        for count in 2..=4 {
            let key = |this: &Self, node: usize| {
                let mut hashes = this.nodes[node].hashes();
                hashes[count..].fill(0);
                (this.scope(node), hashes)
            };
            self.join_where_alone(free, key, Identity::may_become);
        }
    }

    /// Joins an old and a new node wherever those two alone have a key. `sorted` has equal keys together.
    fn join_where_alone<K: PartialEq>(
        &mut self,
        mut sorted: &[u32],
        key: impl Fn(&Self, usize) -> K,
        may_join: fn(&Identity, &Identity) -> bool,
    ) {
        while let Some(&first) = sorted.first() {
            let shared = key(self, first as usize);
            let count = sorted.iter().take_while(|&&node| key(self, node as usize) == shared).count();
            let (tied, rest) = sorted.split_at(count);
            if let &[one, other] = tied {
                let old = one.min(other) as usize;
                let new = one.max(other) as usize;
                if old < self.new_root && new >= self.new_root && may_join(&self.nodes[old], &self.nodes[new]) {
                    self.join(old, new, false);
                }
            }
            sorted = rest;
        }
    }

    /// Unpairs each child of `old` whose partner merely resembles it, and stands in another branch.
    ///
    /// A patch that deletes one `Wait` and adds another elsewhere has not moved it.
    fn part_from_strays(&mut self, old: usize) {
        let Some(home) = self.home(old) else { return };
        self.nodes[old].home = home as u32;
        let branch = self.view().branch(home);
        let mut child = old + 1;
        while child < self.nodes[old].end as usize {
            let stray = self.view().counterpart(child).filter(|new| !branch.contains(new));
            if let Some(stray) = stray.filter(|&new| self.nodes[child].merely_resembles(&self.nodes[new])) {
                self.nodes[child].partner = NONE;
                self.nodes[stray].partner = NONE;
            }
            child = self.nodes[child].end as usize;
        }
    }

    /// Its counterpart, or a node of its kind above a child that has surely been found, or else its parent's home.
    fn home(&self, old: usize) -> Option<usize> {
        let view = self.view();
        let surely_found =
            |child: usize| view.partner(child).filter(|&new| !view.nodes[child].merely_resembles(&view.nodes[new]));
        let by_a_child = || {
            let found = view.children(old).find_map(surely_found)?;
            view.ancestors(found).find(|&above| view.are_alike(old, above))
        };
        view.counterpart(old).or_else(by_a_child).or_else(|| some(view.nodes[view.parent(old)?].home))
    }

    /// Pairs the children of `old` that are still tied, if the edit has moved none and changed at most one.
    ///
    /// So twins keep their state while the edit is elsewhere, and so does one `Wait` of many when it is tuned.
    fn by_place(&mut self, old: usize) {
        let view = self.view();
        let Some(new) = view.counterpart(old) else { return };
        if view.role(old) == Role::Subtree || view.nodes[old].shape != view.nodes[new].shape {
            return;
        }
        let mut edited = 0;
        for (old_child, new_child) in view.children(old).zip(view.children(new)) {
            let is_free = self.is_free(old_child) && self.is_free(new_child);
            if !is_free && view.counterpart(old_child) != Some(new_child) {
                return;
            }
            edited += usize::from(is_free && !view.nodes[old_child].has_text_of(&view.nodes[new_child]));
        }
        let mut old_child = old + 1;
        let mut new_child = new + 1;
        while edited <= 1 && old_child < self.nodes[old].end as usize && new_child < self.nodes[new].end as usize {
            let [before, after] = [old_child, new_child].map(|node| self.nodes[node]);
            if self.is_free(old_child) && before.may_become(&after) {
                self.join(old_child, new_child, before.args_below != after.args_below);
            }
            old_child = before.end as usize;
            new_child = after.end as usize;
        }
    }
}
