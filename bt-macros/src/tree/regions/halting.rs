//! What a flat region does when it is halted, once the node that was waiting has been.

use bt_lang::ir::{Node, NodeId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::flat::Flat;
use crate::tree::COMPACT;
use crate::tree::analysis::{Field, Variant};

impl Flat<'_> {
    /// Makes a halt do `work` for `node`, if one of its descendants was running. Its descendants' work is there already.
    pub(super) fn on_halt(&mut self, node: &Node, work: &TokenStream) {
        let below: Vec<NodeId> = node.walk().skip(1).map(|descendant| descendant.id).collect();
        // Variants are in source order, after `Idle`.
        let mut tags = (1_usize..).zip(&self.region.variants).filter(|(_, variant)| below.contains(&variant.node));
        let Some((first, _)) = tags.next() else { return };
        let last = tags.last().map_or(first, |(last, _)| last);
        let tell = self.tell_halts(node.id + 1);
        self.halt_work.extend(quote!(if let #first..=#last = __tag { #tell #work }));
    }

    /// The statement that tells the observer of each node on the way up, down to the id `first`.
    fn tell_halts(&self, first: NodeId) -> TokenStream {
        let probe = self.unit.probe();
        quote!(__P::halt_upwards(#probe, &mut __untold, #first);)
    }

    /// What follows the walk in a halt. `__tag` is the region's from before it.
    pub(super) fn after_halt(&self, root: &Node) -> TokenStream {
        // A leaf or a region has told of its own halt. Ids count from 1 here, so that 0 is no node.
        let first_untold = |variant: &Variant| {
            let has_told = variant.fields.iter().any(|field| matches!(field, Field::Leaf(_) | Field::Child(..)));
            let id = if has_told { self.unit.analysis.parents.get(&variant.node) } else { Some(&variant.node) };
            Literal::u32_unsuffixed(id.map_or(0, |id| id + 1))
        };
        let untold = self.region.variants.iter().map(first_untold);
        let clear = self.clear();
        let work = &self.halt_work;
        // A group's own id is higher than its children's.
        let tell = self
            .tell_halts(root.walk().map(|node| node.id).find(|&id| id < self.unit.analysis.node_count).unwrap_or(0));
        let work = quote!(let mut __untold = __bt::probe::Upwards::new(&[0, #(#untold),*], __tag); #work #tell);
        // The work may panic, and must not then be done again. Where nothing unwinds, all variants share one last store.
        if COMPACT { quote!(#work #clear) } else { quote!(#clear #work) }
    }
}
