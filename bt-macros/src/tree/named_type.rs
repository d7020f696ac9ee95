//! The named type: all its parts put together, and its impls as a node and as a value.

use bt_lang::Errors;
use bt_lang::ir;
use bt_lang::lower::is_pure;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::analysis::Analysis;
use super::header::{Board, Header};
use super::output::Output;
use super::scope::Scope;
use super::unit::Unit;
use super::{cloning, constants, deadlines, memory, outline, place, regions, running, sites, state, suggestions};
use crate::host::blame;
use crate::input::Input;
use crate::ports::{self, Info};
use crate::sorted_map::SortedMap;
use crate::{generics, rust};

/// The type of one tree, with all its code. `helpers` are further items for the scope of that code.
pub(super) fn expand(
    header: &Header<'_>,
    tree: &ir::Tree,
    input: &Input,
    helpers: &TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let analysis = &Analysis::new(&tree.root);
    let mut out = Output::default();
    let leaves = sites::declare_leaves(header, input, &tree.root, &mut out);
    let mut nodes = SortedMap::default();
    for node in analysis.root.walk() {
        nodes.insert(node.id, node);
    }
    let unit = &Unit { header, tree, nodes, input, analysis, leaves };
    sites::declare_abilities(unit, &mut out);
    regions::emit(&Scope::outermost(unit), &mut out, &analysis.root);

    let doc = input.doc(header.docs, &header.written.attributes);
    let kind = match header.board {
        Board::Named { .. } => quote!(BoardTree),
        Board::Any => quote!(Tree),
        Board::Ports => quote!(PortTree),
    };
    let name = rust::plain(&header.name);
    let info = Info { name, aliases: &[], doc: &doc, kind, pure: purity(unit), ports: &header.ports };
    let enums = rust::concat(analysis.regions.values().map(|region| state::declare_enum(unit, region)));
    let parts = [
        enums,
        memory::declare(unit),
        as_node(unit, &info),
        cloning::duplicate(unit),
        #[cfg(feature = "serde")]
        super::snapshot::impls(unit),
        #[cfg(not(feature = "serde"))]
        header.serde_refusals(),
        running::impls(unit, &out),
        as_value(unit),
    ];
    let items = &out.items;
    let items = constants::around(header, input, helpers, &quote!(#items #(#parts)*));
    // Last, as it must know every name that the user's tokens have brought in.
    let imports = suggestions::built_in_imports(unit);
    let items = quote!(use __bt::walk::names::*; #imports #items);
    let items = rust::scoped(header.core, &header.allowed_lints(), &items);
    let visibility = input.rust(&header.written.visibility);
    let beside = header.is_generic().then(|| info.beside(&header.name, &visibility, header.core));
    let declaration = declaration(header, &visibility);
    for error in out.errors.into_sorted() {
        errors.push(error);
    }
    quote!(#declaration #beside #items)
}

fn declaration(header: &Header<'_>, visibility: &TokenStream) -> TokenStream {
    let Header { core, docs, attributes, name, ty, generics, .. } = header;
    let where_clause = &generics.where_clause;
    let leaf = quote!(<#ty as #core::__private::leaf::NodeType>);
    let marker = header.is_generic().then(|| generics::phantom(generics)).map(|phantom| quote!(marker: #phantom));
    quote! {
        #(#[doc = #docs])*
        #attributes
        #visibility struct #name #generics #where_clause { state: #leaf::State, memory: #leaf::Memory, #marker }
    }
}

/// A constant expression: whether the tree is only conditions.
fn purity(unit: &Unit<'_>) -> TokenStream {
    let is_leaf = |node: &ir::Node| node.op.path().is_some() && node.children.is_empty();
    if unit.header.is_generic() || !unit.tree.root.walk().all(|node| is_leaf(node) || is_pure(&node.op)) {
        return quote!(false);
    }
    let leaves = unit.leaves.values().map(|leaf| &leaf.alias);
    quote!(__bt::check::all_pure(&[#(<#leaves as __bt::leaf::NodeType>::INFO),*]))
}

fn as_node(unit: &Unit<'_>, info: &Info<'_>) -> TokenStream {
    let Header { ty, generics, ports, .. } = unit.header;
    let (params, args, where_clause) = generics.split_for_impl();
    let (port_items, port_impls) = ports::expand(ports, ty, generics);
    let state = state::ty(unit, 0);
    let idle = state::idle(unit, 0);
    let is_idle = state::is_idle(unit, 0, &quote!(__state));
    let place = place::of_tree(unit);
    let memory_items = deadlines::memory_items(unit);
    let readers = unit.analysis.large_regions().map(|region| outline::waiting(unit, region));
    let has_uninterruptible = regions::has_uninterruptible(unit);
    let outline = outline::outline(unit);
    let explanations = crate::explain::impls(info, ty, generics);
    quote! {
        struct __Shape<Tree>(Tree);

        impl #params __Shape<#ty> #where_clause { #(#readers)* }

        impl #params __bt::leaf::NodeType for #ty #where_clause {
            const INFO: &'static __bt::leaf::Info = #info;
            #memory_items
            #has_uninterruptible
            const IS_TREE: ::core::primitive::bool = true;
            const OUTLINE: ::core::option::Option<&'static __bt::outline::Outline> =
                ::core::option::Option::Some(<Self as __bt::compiled::Compiled>::OWN_OUTLINE);
            type State = #state;
            type Waits = ();
            type Memory = __Memory #args;
            #port_items

            #[inline(always)]
            fn state() -> Self::State { #idle }

            #[inline(always)]
            fn is_idle(__state: &Self::State) -> ::core::primitive::bool { #is_idle }

            #[inline(always)]
            fn place(__state: &Self::State, __detail: __bt::grouping::Detail) -> ::core::option::Option<::core::primitive::usize> { #place }

            #[inline]
            fn waiting(__state: &Self::State, __frame: __bt::outline::Frame, __visit: __bt::outline::VisitId<'_>) {
                __Shape::<Self>::waiting0(__state, __frame, __visit);
            }
        }

        impl #params __bt::compiled::Compiled for #ty #where_clause {
            const OWN_OUTLINE: &'static __bt::outline::Outline = #outline;

            #[inline]
            fn run_state(&self) -> &Self::State { &self.state }
        }

        #port_impls
        #explanations
    }
}

/// `new`, `Default`, `Debug`, and `Clone` if it is wanted.
fn as_value(unit: &Unit<'_>) -> TokenStream {
    let Header { ty, generics, derives, is_bare, .. } = unit.header;
    let (params, _, where_clause) = generics.split_for_impl();
    let idle = state::idle(unit, 0);
    let marker = unit.header.marker();
    let first_memory = deadlines::own_first_memory(unit);
    let derived =
        derives.iter().filter_map(|path| path.segments.last()).map(|last| &last.ident).find(|name| *name == "Clone");
    let clone = (derived.is_some() || *is_bare).then(|| {
        // Without the `for`, a field that is not `Clone` is an error at the derive, as it should be.
        let lazy = derived.is_none().then(|| quote!(for<'__x>));
        let span = derived.map_or(Span::call_site(), |name| blame(name.span()));
        let (_, when) = generics::extended(generics, &[], &[quote_spanned!(span=> #lazy Self: __bt::leaf::Duplicate)]);
        quote! {
            impl #params ::core::clone::Clone for #ty #when {
                #[inline]
                fn clone(&self) -> Self {
                    let state = <Self as __bt::leaf::Duplicate>::duplicate_state(&self.state);
                    Self { state, memory: <Self as __bt::leaf::Duplicate>::duplicate_memory(&self.memory), #marker }
                }
            }
        }
    });
    quote! {
        impl #params #ty #where_clause {
            /// A tree that is not running, with its memory and `let` keys at their first values.
            #[inline]
            #[must_use]
            pub const fn new() -> Self { Self { state: #idle, memory: #first_memory, #marker } }
        }

        impl #params ::core::default::Default for #ty #where_clause {
            #[inline]
            fn default() -> Self { Self::new() }
        }

        impl #params ::core::fmt::Debug for #ty #where_clause {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { __bt::debug(self, __f) }
        }

        #clone
    }
}
