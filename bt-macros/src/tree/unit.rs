//! A named or bare tree, checked and lowered.

use bt_lang::{Errors, ast, ir, lower};

/// A tree, as written and as lowered, with the trees declared inside it.
pub(super) struct Unit {
    pub docs: Vec<String>,
    pub written: ast::Tree,
    pub lowered: ir::Tree,
    pub helpers: Vec<Unit>,
}

pub(super) fn break_cycles(mut trees: Vec<(&str, &mut ir::Node)>, errors: &mut Errors) {
    lower::containment_errors(&mut trees).into_iter().for_each(|error| errors.push(error));
}

impl Unit {
    pub fn new(docs: Vec<String>, mut written: ast::Tree, is_bare: bool, errors: &mut Errors) -> Self {
        let mut helpers = Vec::new();
        for (docs, mut helper) in lower::take_trees(&mut written.body, errors) {
            if written.generics.0.is_empty() {
                helper.context = helper.context.or(written.context.clone());
                helper.board = helper.board.or(written.board.clone()).filter(|_| helper.ports.is_empty());
            }
            helpers.push(Self::new(docs, helper, false, errors));
        }
        let mut lowered = lower::tree(&written.body, (!is_bare).then_some(&written), errors);
        let inner = helpers.iter_mut().map(|helper| (helper.written.name.as_str(), &mut helper.lowered.root));
        break_cycles([(written.name.as_str(), &mut lowered.root)].into_iter().chain(inner).collect(), errors);
        Self { docs, written, lowered, helpers }
    }
}
