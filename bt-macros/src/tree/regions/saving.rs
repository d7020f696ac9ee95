//! Writes a region's state to a snapshot, and reads it back.
//!
//! A snapshot follows the tree as written: each running node gives its place among its parent's
//! children, then its own values. Where regions begin and end does not show.

use std::collections::HashMap;

use bt_lang::ir::{Loop, Node, NodeId, Op};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Field, Holds, Region, Variant, plan};
use crate::tree::machine::Machine;

/// The children of `node`, with each arm's own in its place.
fn parts(node: &Node) -> impl Iterator<Item = &Node> {
    node.children
        .iter()
        .flat_map(|child| if child.is_arm() { &child.children[..] } else { std::slice::from_ref(child) })
}

/// For each node, its position among its parent's [`parts`], from 1.
pub(super) fn places(root: &Node) -> HashMap<NodeId, u32> {
    let below = root.walk().filter(|node| !node.is_arm()).flat_map(|node| parts(node).map(|part| part.id).zip(1..));
    below.chain([(root.id, 1)]).collect()
}

/// How many counters of a flat region's variants belong to `node`.
fn counters(node: &Node) -> usize {
    match &node.op {
        Op::Loop(Loop { limit: Some(_), .. }) => 1,
        Op::Each { kept, .. } => 2 + usize::from(kept.is_some()),
        _ => 0,
    }
}

fn is_evidence(field: &Field) -> bool {
    field.name == "__waits"
}

fn save_field(field: &Field) -> TokenStream {
    let name = &field.name;
    match &field.holds {
        Holds::Copied(_) if is_evidence(field) => TokenStream::new(),
        Holds::Copied(_) => quote!(__save::Slot::save(#name, __sink)?;),
        Holds::Key(_) => quote!(__save::Saved::<__Lazy>::save(#name, __sink)?;),
        Holds::Leaf(leaf) => quote!(<#leaf as __save::Persist<__Lazy>>::save_state(&#name.state, __sink)?;),
        Holds::Control(node) => quote!(<#node as __save::Persist<__Lazy>>::save_state(#name, __sink)?;),
        Holds::Region(inner) => {
            let save = inner.function("save");
            quote!(Self::#save(#name, __sink)?;)
        }
    }
}

/// Declares a variable for `field`. A region's place is read first, unless it is in `__place` already.
fn load_field(field: &Field, has_place: bool) -> TokenStream {
    let name = &field.name;
    let value = match &field.holds {
        Holds::Copied(_) if is_evidence(field) => quote!(__save::evidence()),
        Holds::Copied(_) => quote!(__save::Slot::load(__source)),
        Holds::Key(_) => quote!(__save::Saved::<__Lazy>::load(__source)),
        Holds::Leaf(_) => quote!(__save::load_held::<__Lazy, _>(__source)),
        Holds::Control(node) => quote!(<#node as __save::Persist<__Lazy>>::load_state(__source)),
        Holds::Region(inner) => {
            let (load, place) = (inner.function("load"), if has_place { quote!(__place) } else { read_place() });
            quote!(Self::#load(#place, __source))
        }
    };
    quote!(let #name = #value?;)
}

fn read_place() -> TokenStream {
    quote!(<::core::primitive::u32 as __save::Slot>::load(__source)?)
}

fn write_place(place: u32) -> TokenStream {
    quote!(__save::Slot::save(&#place, __sink)?;)
}

fn damaged() -> TokenStream {
    quote!(return ::core::result::Result::Err(__save::Stop))
}

/// One region's two functions, as they are built.
struct Saver<'a> {
    places: &'a HashMap<NodeId, u32>,
    variants: HashMap<NodeId, &'a Variant>,
    save_arms: TokenStream,
}

impl Machine<'_> {
    pub(super) fn declare_saver(&mut self, region: &Region, root: &Node, variants: &[Variant]) {
        let by_node = variants.iter().map(|variant| (variant.node, variant)).collect();
        let mut saver = Saver { places: &self.places, variants: by_node, save_arms: TokenStream::new() };
        let load = match plan::is_watcher(root) {
            true => Some(saver.watcher(root, variants)),
            false => saver.flat(root, &TokenStream::new(), 0),
        };
        let load_arm = load.map(|load| saver.arm(root, &load));
        let (save_name, load_name, Region { ty, idle, idle_pattern, .. }) =
            (region.function("save"), region.function("load"), region);
        let (save_arms, save_idle, damaged) = (saver.save_arms, write_place(0), damaged());
        self.savers.extend(quote! {
            #[inline]
            fn #save_name(__state: &#ty, __sink: &mut impl __save::Sink) -> __save::Done {
                match __state { #idle_pattern => { #save_idle } #save_arms _ => { #save_idle } }
                ::core::result::Result::Ok(())
            }

            #[inline]
            fn #load_name(__place: ::core::primitive::u32, __source: &mut impl __save::Source) -> __save::Done<#ty> {
                ::core::result::Result::Ok(match __place { 0 => #idle, #load_arm _ => #damaged })
            }
        });
    }
}

impl Saver<'_> {
    /// The first and last place that `node` stands for. A group that planning made stands for all its children.
    fn span(&self, node: &Node) -> (u32, u32) {
        match (self.places.get(&node.id), node.children.first().zip(node.children.last())) {
            (Some(&place), _) => (place, place),
            (None, Some((first, last))) => (self.span(first).0, self.span(last).1),
            (None, None) => (0, 0),
        }
    }

    fn arm(&self, node: &Node, load: &TokenStream) -> TokenStream {
        let (first, last) = self.span(node);
        quote!(__place @ #first..=#last => { #load })
    }

    /// Adds the arm that saves `variant`: `before`, then `fields`. Gives the code that loads those fields and builds it.
    fn finish(&mut self, variant: &Variant, before: &TokenStream, fields: &[Field], has_place: bool) -> TokenStream {
        let (whole, saves) = (variant.whole(), fields.iter().map(save_field));
        self.save_arms.extend(quote!(#whole => { #before #(#saves)* }));
        let loads = fields.iter().map(|field| load_field(field, has_place));
        quote!(#(#loads)* #whole)
    }

    fn watcher(&mut self, node: &Node, variants: &[Variant]) -> TokenStream {
        let own_place = write_place(self.span(node).0);
        if !matches!(node.op, Op::Reactive { .. } | Op::Guarded { .. } | Op::Switch { .. } | Op::Best { .. }) {
            return variants.iter().map(|variant| self.finish(variant, &own_place, &variant.fields, false)).collect();
        }
        // These have a variant for each child, so the child's place says which.
        let bodies = node
            .children
            .iter()
            .map(|child| if child.is_arm() { child.children.last().unwrap_or(child) } else { child });
        let arms = bodies.zip(variants).map(|(body, variant)| {
            let load = self.finish(variant, &own_place, &variant.fields, true);
            self.arm(body, &load)
        });
        let (place, damaged) = (read_place(), damaged());
        quote!(match #place { #(#arms)* _ => #damaged })
    }

    /// The code that loads `node` once its place is read, if it can be running. `before` saves its
    /// ancestors, which have `outer` counters.
    fn flat(&mut self, node: &Node, before: &TokenStream, outer: usize) -> Option<TokenStream> {
        let own = self.variants.get(&node.id).copied();
        if let Some(nested) =
            own.filter(|variant| matches!(variant.fields.last(), Some(Field { holds: Holds::Region(_), .. })))
        {
            return Some(self.finish(nested, before, &nested.fields[outer..], true));
        }
        let (place, inner) = (self.places.get(&node.id).copied(), outer + counters(node));
        // A node with counters has a variant of its own, unless it is in a region of its own.
        let counted = own.map_or(&[][..], |variant| &variant.fields[outer..inner]);
        let (own_place, saves) = (place.map(write_place), counted.iter().map(save_field));
        let before = quote!(#before #own_place #(#saves)*);
        if node.children.is_empty() {
            return own.map(|variant| self.finish(variant, &before, &variant.fields[inner..], false));
        }
        let no_child = write_place(0);
        let waiting =
            own.map(|variant| self.finish(variant, &quote!(#before #no_child), &variant.fields[inner..], false));
        let mut arms: Vec<_> = waiting.into_iter().map(|load| quote!(0 => { #load })).collect();
        for part in parts(node) {
            let load = self.flat(part, &before, inner);
            arms.extend(load.map(|load| self.arm(part, &load)));
        }
        let (loads, damaged) = (counted.iter().map(|field| load_field(field, false)), damaged());
        let next = if place.is_some() { read_place() } else { quote!(__place) };
        (!arms.is_empty()).then(|| quote!(#(#loads)* match #next { #(#arms)* _ => #damaged }))
    }
}
