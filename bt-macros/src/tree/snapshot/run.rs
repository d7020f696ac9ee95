//! Writes a region's state to a snapshot, and reads it back.
//!
//! A snapshot follows the tree as written: each running node gives its place among its parent's
//! children, then its own values. Where regions begin and end does not show.

use bt_lang::ir::{Node, NodeId};
use bt_lang::spec::{ChildUse, Kind, Spec};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::tree::analysis::{Field, Region, Shape, Variant};
use crate::tree::state;
use crate::tree::unit::Unit;

/// An expression: the place of the running child of a node with this spec.
fn running_child(spec: &Spec) -> TokenStream {
    let can_wait = spec.waits_by_itself();
    quote!(__source.running_child(#can_wait)?)
}

fn save_no_run() -> TokenStream {
    quote!(__sink.no_run()?;)
}

fn damaged() -> TokenStream {
    quote!(return ::core::result::Result::Err(__save::Stop))
}

/// The two functions of the region at `root`, if there is one.
pub(super) fn save_and_load(unit: &Unit<'_>, root: &Node) -> Option<TokenStream> {
    let region = unit.analysis.regions.get(&root.id)?;
    let mut saver = Saver { unit, region, save_arms: TokenStream::new() };
    let load = match region.shape {
        Shape::Flat => saver.flat(root, &TokenStream::new()),
        Shape::Choosing => Some(saver.choosing(root)),
        Shape::Holding | Shape::Tagless => Some(saver.holding(root)),
    };
    let load_arm = load.map(|load| saver.arm(root, &load));
    let save_arms = saver.save_arms;
    let save_name = format_ident!("save{}", root.id);
    let load_name = format_ident!("load{}", root.id);
    let ty = state::ty(unit, root.id);
    let idle = state::idle(unit, root.id);
    let idle_pattern = state::idle_pattern(unit, root.id);
    let save_idle = save_no_run();
    let damaged = damaged();
    Some(quote! {
        #[inline]
        fn #save_name(__state: &#ty, __sink: &mut impl __save::Sink) -> __save::Done {
            match __state { #idle_pattern => { #save_idle } #save_arms }
            ::core::result::Result::Ok(())
        }

        #[inline]
        fn #load_name(__place: ::core::primitive::u32, __source: &mut impl __save::Source) -> __save::Done<#ty> {
            ::core::result::Result::Ok(match __place { 0 => #idle, #load_arm _ => #damaged })
        }
    })
}

/// Gathers one region's arms for saving, while it gives the code for loading.
struct Saver<'a> {
    unit: &'a Unit<'a>,
    region: &'a Region,
    save_arms: TokenStream,
}

impl Saver<'_> {
    /// The statement that saves `field`, and the one that loads it into a variable of its name.
    fn field(&self, field: Field) -> (TokenStream, TokenStream) {
        let name = state::field_name(self.unit, field);
        let persist = |node| {
            let leaf = self.unit.leaf(node);
            quote!(<#leaf as __save::Persist<__Lazy>>)
        };
        let (save, load) = match field {
            Field::Evidence(_) => return (TokenStream::new(), quote!(let #name = __save::evidence()?;)),
            Field::Counter(_, slot) | Field::Value(slot) => {
                let slot_name = slot.name;
                let load = match slot.kind {
                    Kind::Count(max) => quote!(__save::count(#slot_name, #max, __source)),
                    _ => quote!(__save::Slot::load(#slot_name, __source)),
                };
                (quote!(__save::Slot::save(#name, #slot_name, __sink)), load)
            }
            Field::Key(node, index) => {
                let key = self.unit.nodes[&node].op.bindings()[index].name.as_str();
                let saved = quote!(__save::Saved::<__Lazy>);
                (quote!(#saved::save(#name, #key, __sink)), quote!(#saved::load(#key, __source)))
            }
            Field::Leaf(node) => {
                let persist = persist(node);
                (
                    quote!(#persist::save_state(&#name.state, __sink)),
                    quote!(__save::load_running::<__Lazy, _>(__source)),
                )
            }
            Field::Control(node) => {
                let persist = persist(node);
                (quote!(#persist::save_state(#name, __sink)), quote!(#persist::load_state(__source)))
            }
            Field::Child(_, root) => {
                let save = format_ident!("save{root}");
                let load = format_ident!("load{root}");
                let place = self.place_of_child(root);
                (quote!(Self::#save(#name, __sink)), quote!(Self::#load(#place, __source)))
            }
        };
        (quote!(#save?;), quote!(let #name = #load?;))
    }

    /// An expression: the place of the region at `child` if it runs, or else 0.
    fn place_of_child(&self, child: NodeId) -> TokenStream {
        // Where the child's place chose the variant, it has been read already.
        if matches!(self.region.shape, Shape::Flat | Shape::Choosing) {
            return quote!(__place);
        }
        let spec = &self.unit.analysis.specs[&self.region.root];
        let place = self.unit.analysis.places[&child];
        if spec.fork().is_some() { quote!(__source.branch(__parent, #place)?) } else { running_child(spec) }
    }

    /// The statement that says that `node` runs. A group has none.
    fn save_run(&self, node: &Node) -> Option<TokenStream> {
        let id = node.id;
        let place = self.unit.analysis.places.get(&id)?;
        let has_hooks = self.unit.spec(node).has_hooks();
        Some(quote!(__sink.run(#id, #place, #has_hooks)?;))
    }

    /// Its one variant has a field for each child.
    fn holding(&mut self, node: &Node) -> TokenStream {
        let fork = self.unit.spec(node).fork().map(|fork| format_ident!("{fork:?}")).into_iter();
        let load = self.variant(&self.region.variants[0], &self.save_run(node).unwrap_or_default());
        quote!(#(let __parent = __source.fork(__save::Fork::#fork)?;)* #load)
    }

    /// The first and last place that `node` stands for. A group stands for all its children.
    fn span(&self, node: &Node) -> (u32, u32) {
        match (self.unit.analysis.places.get(&node.id), node.children.first().zip(node.children.last())) {
            (Some(&place), _) => (place, place),
            (None, Some((first, last))) => (self.span(first).0, self.span(last).1),
            (None, None) => (0, 0),
        }
    }

    fn arm(&self, node: &Node, load: &TokenStream) -> TokenStream {
        let (first, last) = self.span(node);
        quote!(__place @ #first..=#last => { #load })
    }

    /// Adds the arm that saves `variant` after `before`, and gives the code that loads it. Counters are in `before`.
    fn variant(&mut self, variant: &Variant, before: &TokenStream) -> TokenStream {
        let fields = variant.fields.iter().filter(|field| !matches!(field, Field::Counter(..)));
        let (saves, loads): (TokenStream, TokenStream) = fields.map(|&field| self.field(field)).collect();
        let whole = state::whole(self.unit, variant);
        self.save_arms.extend(quote!(#whole => { #before #saves }));
        quote!(#loads #whole)
    }

    /// The running child's place says which variant it is.
    fn choosing(&mut self, node: &Node) -> TokenStream {
        let own_place = self.save_run(node).unwrap_or_default();
        let place = running_child(self.unit.spec(node));
        let parts = node.parts().zip(&self.unit.spec(node).children);
        let alternatives = parts.filter(|(_, used)| **used == ChildUse::Alternative);
        let arms = alternatives.zip(&self.region.variants).map(|((child, _), variant)| {
            let load = self.variant(variant, &own_place);
            self.arm(child, &load)
        });
        let damaged = damaged();
        quote!(match #place { #(#arms)* _ => #damaged })
    }

    /// The code that loads `node` once its place is read, if it can be running. `before` saves its ancestors.
    fn flat(&mut self, node: &Node, before: &TokenStream) -> Option<TokenStream> {
        let own = self.region.variant_of(node);
        if node.id != self.region.root && self.unit.analysis.regions.contains_key(&node.id) {
            return own.map(|nested| self.variant(nested, before));
        }
        let own_place = self.save_run(node);
        let fields = own.iter().flat_map(|variant| &variant.fields);
        let counters = fields.filter(|field| matches!(field, Field::Counter(owner, _) if *owner == node.id));
        let (saves, loads): (TokenStream, TokenStream) = counters.map(|&field| self.field(field)).collect();
        let before = quote!(#before #own_place #saves);
        if node.children.is_empty() {
            return own.map(|variant| self.variant(variant, &before));
        }
        let no_child = save_no_run();
        let waiting = own.map(|variant| self.variant(variant, &quote!(#before #no_child)));
        let mut arms: Vec<_> = waiting.into_iter().map(|load| quote!(0 => { #load })).collect();
        for part in node.parts() {
            let load = self.flat(part, &before);
            arms.extend(load.map(|load| self.arm(part, &load)));
        }
        // A group has no place of its own, so the one that has been read is its child's.
        let next = if own_place.is_some() { running_child(self.unit.spec(node)) } else { quote!(__place) };
        let damaged = damaged();
        (!arms.is_empty()).then(|| quote!(#loads match #next { #(#arms)* _ => #damaged }))
    }
}
