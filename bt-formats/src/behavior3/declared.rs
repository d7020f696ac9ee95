//! The named trees of a text, at any depth. A text that loads has no two of one name.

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
