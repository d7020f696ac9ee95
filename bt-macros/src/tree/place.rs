//! Numbers for where a tree is waiting, by which a crowd is grouped.
//!
//! The coarse one is read for every agent in turn, so a branch in it would be mispredicted as a tick's is. It stops at
//! the first region that holds others in several of its variants. The fine one looks inside those.

use bt_lang::ir::{NodeId, Op};
use proc_macro2::TokenStream;
use quote::quote;

use super::analysis::{Field, Shape, Variant};
use super::state;
use super::unit::Unit;

/// An expression of type `Option<usize>`, for the root's `__state` and a `__detail`.
pub(super) fn of_tree(unit: &Unit<'_>) -> TokenStream {
    let coarse = coarse(unit, 0, &quote!(__state));
    let fine = fine(unit, 0, &quote!(__state));
    quote!(match __detail { __bt::grouping::Detail::Coarse => __Some(#coarse), _ => #fine })
}

/// The variants that hold a region, or a tree that is known to be one.
fn holders<'a>(unit: &Unit<'a>, root: NodeId) -> Vec<&'a Variant> {
    let holds = |variant: &&Variant| {
        variant.children().next().is_some() || matches!(unit.nodes[&variant.node].op, Op::Subtree(_))
    };
    unit.analysis.regions[&root].variants.iter().filter(holds).collect()
}

fn coarse(unit: &Unit<'_>, root: NodeId, state: &TokenStream) -> TokenStream {
    let region = &unit.analysis.regions[&root];
    let [holder] = holders(unit, root)[..] else { return quote!(__tag_of(#state)) };
    let pattern = state::without_counters(unit, holder);
    let inside = coarse_inside(unit, holder);
    // The numbers of the region's own tags are taken.
    let tags = region.variants.len() + 1;
    let others = (region.shape != Shape::Tagless).then(|| quote!(__other => __tag_of(__other)));
    quote!((match #state { #pattern => #inside.wrapping_add(#tags), #others }))
}

fn coarse_inside(unit: &Unit<'_>, holder: &Variant) -> TokenStream {
    if holder.fields.contains(&Field::Leaf(holder.node)) {
        let leaf = unit.leaf(holder.node);
        return quote!(<#leaf as __bt::leaf::NodeType>::place(&__leaf.state, __bt::grouping::Detail::Coarse).unwrap_or(0));
    }
    let children = holder.children().map(|(field, root)| coarse(unit, root, &state::field_name(unit, field)));
    // An odd factor spreads the combinations of children that run side by side.
    children.reduce(|earlier, next| quote!(#earlier.wrapping_mul(11).wrapping_add(#next))).unwrap_or_default()
}

fn fine(unit: &Unit<'_>, root: NodeId, state: &TokenStream) -> TokenStream {
    let holders = holders(unit, root);
    let inside = |holder: &&Variant| match holder.children().next() {
        _ if holders.len() > 1 => {
            let place = coarse_inside(unit, holder);
            quote!(__Some(#place))
        }
        // The coarse number has looked inside already. The first child is the main one of those side by side.
        Some((field, child)) => fine(unit, child, &state::field_name(unit, field)),
        None => {
            let leaf = unit.leaf(holder.node);
            quote!(<#leaf as __bt::leaf::NodeType>::place(&__leaf.state, __detail))
        }
    };
    let patterns = holders.iter().map(|holder| state::without_counters(unit, holder));
    let places = holders.iter().map(inside);
    let others = (unit.analysis.regions[&root].shape != Shape::Tagless).then(|| quote!(_ => __None));
    quote!(match #state { #(#patterns => #places,)* #others })
}
