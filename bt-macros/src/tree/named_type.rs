//! The named type, and its impls of the traits that users and other trees call.

use bt_lang::Errors;
use bt_lang::ir;
use bt_lang::lower::is_pure;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::GenericParam;

use super::analysis::Analysis;
use super::header::{Board, Header};
use super::output::Output;
use super::scope::Scope;
use super::unit::Unit;
use super::{cloning, constants, deadlines, memory, outline, place, ports_and_board, regions, sites, snapshot, state};
use crate::host::blame;
use crate::input::Input;
use crate::ports::{self, Info};
use crate::{generics, lints, rust};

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
    let nodes = analysis.root.walk().map(|node| (node.id, node)).collect();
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
    let enums = analysis.regions.values().map(|region| state::declare_enum(unit, region)).collect();
    let parts = [
        enums,
        memory::declare(unit),
        as_node(unit, &info),
        cloning::duplicate(unit),
        snapshot::impls(unit),
        on_board(unit, &out),
        on_ports(header, &out),
        as_tree(unit, &out),
        as_value(unit),
    ];
    let items = &out.items;
    let items = constants::around(header, input, helpers, &quote!(#items #(#parts)*));
    // Last, as it must know every name that the user's tokens have brought in.
    let imports = outline::built_in_imports(unit);
    let items = quote!(use __bt::walk::names::*; #imports #items);
    let items = rust::scoped(header.core, &header.allowed_lints(), &items);
    let visibility = input.rust(&header.written.visibility);
    let beside = header.is_generic().then(|| info.beside(&header.name, &visibility, header.core));
    let declaration = declaration(header, &visibility);
    out.errors.into_sorted().into_iter().for_each(|error| errors.push(error));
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
    let readers = unit
        .analysis
        .regions
        .values()
        .filter(|region| !unit.analysis.is_small(region.root))
        .map(|region| outline::waiting(unit, region));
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

/// `impl Trait<Board, Context> for Tree`, placed at the tree's name, so that errors which show it name none of our macros.
pub(super) fn running_impl(
    unit: &Unit<'_>,
    out: &Output,
    module: &TokenStream,
    implemented: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let Header { name, ty, generics, run_params, board_ty, context_ty, .. } = unit.header;
    let span = blame(name.span());
    let (params, _) = generics::extended(generics, run_params, &[]);
    // With no brackets of ours, rustc would offer to make a misspelt type a parameter.
    let params = if params.is_empty() { quote!(<>) } else { params };
    let implemented = lints::core_item(module, implemented, span);
    let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let bounds = &out.bounds.list;
    quote_spanned!(span=> impl #params #implemented<#board_ty, #context_ty> for #ty where #(#own,)* #(#bounds,)* { #items })
}

fn on_board(unit: &Unit<'_>, out: &Output) -> TokenStream {
    let Header { ty, generics, run_params, board_ty, context_ty, .. } = unit.header;
    let functions = &out.functions;
    // The functions ask each `rule` of the parameter `__Asker`.
    let with_asker = [run_params.as_slice(), &[syn::parse_quote!(__Asker)]].concat();
    let (params, where_clause) = generics::extended(generics, &with_asker, &out.bounds.list);
    let code = quote!(__Code::<Self, #board_ty, #context_ty, ()>);
    let inline = rust::inline_in_release();
    let scope = Scope::outermost(unit);
    let own_params = &scope.params;
    let args = &scope.args;
    let probe = unit.probe();
    let listens = regions::has_listeners(unit).then_some(true).into_iter();
    let items = quote! {
        #(const LISTENS: ::core::primitive::bool = #listens;)*

        #inline
        fn call<__P: __bt::probe::Probe>(
            __call: __bt::leaf::Call<'_, '_>, __state: &mut Self::State, #own_params #probe: &mut __P,
        ) -> __core::Step {
            match __call {
                __bt::leaf::Call::Tick => return __core::Step::Return(#code::tick0(__state, #args #probe)),
                __bt::leaf::Call::Halt => #code::walk0(__state, &mut __Halt, #args #probe),
                __bt::leaf::Call::Query(__query) => #code::walk0(__state, __query, #args #probe),
                _ => {}
            }
            __bt::leaf::DONE
        }
    };
    let runs = match unit.header.written.has_ports_and_board() {
        true => ports_and_board::impls(unit, out, &code),
        false => running_impl(unit, out, &quote!(__private::leaf), &quote!(RunOnBoard), &items),
    };
    quote! {
        struct __Code<Tree, Board, Context, Asker>(Tree, Board, Context, Asker);

        impl #params __Code<#ty, #board_ty, #context_ty, __Asker> #where_clause { #functions }

        #runs
    }
}

/// The struct of a tree's ports, and its value where their arguments have been unpacked.
pub(super) fn port_keys(Header { generics, ports, .. }: &Header<'_>) -> (TokenStream, TokenStream) {
    let locals = ports::locals(ports);
    let names: Vec<_> = ports.iter().map(|port| &port.name).collect();
    let borrowed = generics::borrowing(generics);
    let (params, _, where_clause) = borrowed.split_for_impl();
    let phantom = generics::phantom(&borrowed);
    let types = ports.iter().map(ports::Port::arg_type);
    let fields = names.iter().map(|name| lints::hidden_name(name));
    let declared = quote!(pub struct __PortKeys #params #where_clause { #(#fields: #types,)* __marker: #phantom });
    (declared, quote!(__PortKeys { #(#names: #locals,)* __marker: ::core::marker::PhantomData }))
}

/// A tree without a blackboard of its own runs as an action, on its ports.
fn on_ports(header: &Header<'_>, out: &Output) -> TokenStream {
    let Header { ty, generics, ports, board, context_ty, run_params, .. } = header;
    let not_for_board = |param: &&GenericParam| !matches!(quote!(#param).to_string().as_str(), "__B" | "'__a");
    let context_params: Vec<GenericParam> = run_params.iter().filter(not_for_board).cloned().collect();
    let (declared, keys, requires) = match board {
        Board::Named { .. } => return TokenStream::new(),
        // The `for` makes rustc skip the impl, rather than reject it, when the tree needs keys.
        Board::Any => {
            (TokenStream::new(), quote!(()), vec![quote!(for<'__x> #ty: __bt::leaf::RunOnBoard<(), #context_ty>)])
        }
        Board::Ports => {
            let (declared, keys) = port_keys(header);
            (declared, keys, out.bounds.list.clone())
        }
    };
    let (params, where_clause) = generics::extended(generics, &context_params, &requires);
    let body = quote!(<Self as __bt::leaf::RunOnBoard<_, #context_ty>>::call(__call, __state, __memory, &mut #keys, __cx, __probe));
    let call = ports::call(ports, context_ty, &body);
    quote! {
        #declared
        impl #params __bt::leaf::RunOnPorts<#context_ty> for #ty #where_clause { #call }
    }
}

fn as_tree(unit: &Unit<'_>, out: &Output) -> TokenStream {
    let Header { board_ty, context_ty, .. } = unit.header;
    if !unit.header.ports.is_empty() {
        return TokenStream::new();
    }
    let board = unit.local("__board");
    let cx = unit.local("__cx");
    let both = quote!(#board: &mut #board_ty, #cx: &mut #context_ty);
    let code = quote!(__Code::<Self, #board_ty, #context_ty, ()>);
    let execute = |mut command: TokenStream, probe: TokenStream| {
        if let Some(each) = unit.deadline_unit() {
            command = quote!(__bt::deadlines::prepare::<Self, #each>(#command, &mut self.memory, #code::now(#cx)));
        }
        quote!(__bt::command::execute::<Self, #board_ty, #context_ty, _>(#command, &mut self.state, &mut self.memory, #board, #cx, #probe))
    };
    let unobserved = |command: TokenStream| execute(quote!(__bt::command::Command::#command), quote!(&mut ()));
    let tick = unobserved(quote!(Tick));
    let halt = unobserved(quote!(Halt));
    let reset = unobserved(quote!(Reset));
    let query = unobserved(quote!(Query(__query)));
    let next_tick = match unit.deadline_unit() {
        None => quote!(__bt::command::Query::wake(|__query| #query)),
        Some(each) => quote! {
            let mut __sleep = __bt::deadlines::Sleep::<#each>::new::<Self>(&mut self.memory, #code::now(#cx));
            #code::walk0(&mut self.state, &mut __sleep, &mut self.memory, #board, #cx, &mut ());
            __sleep.wake()
        },
    };
    let watch = quote!(&mut __bt::probe::Watch { observer: __observer, frame: __bt::outline::Frame::root::<Self>() });
    let observe = execute(quote!(__command), watch);
    let note_writes = execute(quote!(__command), quote!(&mut { __wrote }));
    let inline = rust::inline_in_release();
    let try_clone = (!unit.header.derives.is_empty()).then(|| {
        quote!(
            #[inline]
            fn __try_clone(&self) -> ::core::option::Option<Self> {
                __bt::maybe_clone::MaybeClone(self).get()
            }
        )
    });
    let items = quote! {
        #try_clone
        #[inline]
        fn tick(&mut self, #both) -> __core::Status { #tick }
        #[inline]
        fn halt(&mut self, #both) { #halt; }
        #[inline]
        fn reset(&mut self, #both) { #reset; }
        #[inline]
        fn send(&mut self, __event: &dyn ::core::any::Any, #both) -> ::core::primitive::bool {
            __bt::command::Query::send(__event, |__query| #query)
        }
        #[inline]
        fn next_tick(&mut self, #both) -> __core::Wake { #next_tick }
        #[inline]
        fn __observe(
            &mut self, __command: __bt::command::Command<'_, '_>, #both, __observer: &mut dyn __core::inspect::Observer,
        ) -> __core::Status {
            #observe
        }
        #inline
        fn __note_writes(
            &mut self, __command: __bt::command::Command<'_, '_>, #both, __wrote: &::core::cell::Cell<::core::primitive::bool>,
        ) -> __core::Status {
            #note_writes
        }
    };
    running_impl(unit, out, &quote!(prelude), &quote!(Tree), &items)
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
        let (span, lazy) = derived.map_or((proc_macro2::Span::call_site(), quote!(for<'__x>)), |name| {
            (blame(name.span()), TokenStream::new())
        });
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
