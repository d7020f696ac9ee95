//! The named trees of a text, at any depth. Two includes of one file declare each of its trees twice.

use bt_lang::ast::{Body, ItemKind, Tree};

pub(super) fn trees(body: &Body) -> Vec<&Tree> {
    body.trees().flat_map(|tree| [tree].into_iter().chain(trees(&tree.body))).collect()
}

pub(super) fn tree_mut<'a>(body: &'a mut Body, name: &str) -> Option<&'a mut Tree> {
    body.items.iter_mut().find_map(|item| match &mut item.kind {
        ItemKind::Tree(tree) => {
            if tree.name.text == name {
                return Some(&mut **tree);
            }
            tree_mut(&mut tree.body, name)
        }
        _ => None,
    })
}

/// Gives `visit` each tree, before those that it declares.
pub(super) fn visit_trees(body: &mut Body, visit: &mut impl FnMut(&mut Tree)) {
    for item in &mut body.items {
        if let ItemKind::Tree(tree) = &mut item.kind {
            visit(tree);
            visit_trees(&mut tree.body, visit);
        }
    }
}
