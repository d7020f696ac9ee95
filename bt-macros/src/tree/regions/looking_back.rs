//! When a reactive node stays with its running child, and does not look back at the others.

use bt_lang::ir::{Node, Op};
use bt_lang::spec::Life;
use proc_macro2::TokenStream;
use quote::quote;

use super::supervisors::Supervisor;
use crate::tree::output::Predicates;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;
use crate::tree::{deadlines, memory, sites};

/// The item of `NodeType` that says whether the tree or a subtree has a `builtin::Uninterruptible`.
pub fn has_uninterruptible(unit: &Unit<'_>) -> TokenStream {
    let has_own = unit.nodes.values().any(|node| matches!(node.op, Op::Uninterruptible));
    let mut of_leaves = Predicates::default();
    for leaf in unit.leaves.values().map(|leaf| &leaf.shared) {
        of_leaves.add(quote!(<#leaf as __bt::leaf::NodeType>::HAS_UNINTERRUPTIBLE));
    }
    let of_leaves = of_leaves.list;
    quote!(const HAS_UNINTERRUPTIBLE: ::core::primitive::bool = __bt::leaf::any(&[#has_own #(, #of_leaves)*]);)
}

/// An expression: whether the function `verb` of `node` meets a running `builtin::Uninterruptible` in `state`.
pub(super) fn is_uninterruptible(scope: &Scope<'_>, verb: &str, node: &Node, state: &TokenStream) -> TokenStream {
    let ty = &scope.unit.header.ty;
    let walk = scope.call(verb, node.id, &quote!(#state, &mut __asked));
    quote!((<#ty as __bt::leaf::NodeType>::HAS_UNINTERRUPTIBLE && {
        let mut __asked = __bt::command::Query::Uninterruptible(false);
        #walk;
        __asked.met_uninterruptible()
    }))
}

impl Supervisor<'_> {
    /// Statements that declare `__stays`, and that note a look back.
    pub(super) fn decide_to_stay(&mut self) -> TokenStream {
        let probe = self.unit.probe();
        let is_held = is_uninterruptible(self.scope, "children", self.node, &quote!(__state));
        let Some(period) = self.node.op.look_back_period() else {
            return quote!(let __stays = !__entering && (#probe.is_resuming() || #is_held););
        };
        let now = sites::now(self.unit);
        let micros = deadlines::micros(self.scope, self.out, self.node, "every", period);
        let next_look = memory::of(self.unit, self.node);
        let is_early = deadlines::is_pending(self.unit, Life::Kept, &now, &next_look);
        let deadline = deadlines::after(self.unit, Life::Kept, &now, &micros);
        quote! {
            let __stays = !__entering && (#probe.is_resuming() || #is_early || #is_held);
            if !__stays { #next_look = #deadline; }
        }
    }
}
