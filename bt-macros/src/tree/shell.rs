//! The named type, and its impls of the traits that users and other trees call.

use bt_lang::ir::{self, NodeId, Op};
use bt_lang::lower::is_pure;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::GenericParam;

use super::header::{Board, Header};
use super::machine::{Env, Machine};
use super::regions::Region;
use crate::generics;
use crate::host::blame;
use crate::ports::{self, Info};
use crate::rust;

/// rustc needs about a minute to check this many leaves and composites. A script may have more.
const MAX_COMPILED_NODES: NodeId = 10_000;

pub(super) fn expand(machine: Machine<'_>, core: &TokenStream, helpers: &TokenStream) -> TokenStream {
    if machine.node_count <= MAX_COMPILED_NODES {
        return expand_tree(machine, core, helpers);
    }
    let Machine { header, tree, input, errors, .. } = machine;
    let message = format!("this tree has more nodes than the limit of {MAX_COMPILED_NODES} for a compiled tree");
    errors.push(bt_lang::Error::new(tree.root.span, message).help("move branches into trees of their own"));
    // The type is still declared, so that its uses add no errors.
    expand_tree(Machine::new(header, &stump(tree), input, errors), core, helpers)
}

/// `tree` without its nodes and keys.
pub(super) fn stump(tree: &ir::Tree) -> ir::Tree {
    let mut root = tree.root.clone();
    (root.op, root.children) = (Op::Broken, Vec::new());
    ir::Tree { lets: Vec::new(), globals: Vec::new(), root }
}

fn expand_tree(mut machine: Machine<'_>, core: &TokenStream, helpers: &TokenStream) -> TokenStream {
    let header = machine.header;
    machine.declare_leaves();
    let root = machine.regions();
    let (first_memory, cloned_memory) = machine.declare_memory();
    let pure = machine.purity();
    let doc = rust::doc_text(header.docs);
    let kind = match header.board {
        Board::Named { .. } => quote!(BoardTree),
        Board::Any => quote!(Tree),
        Board::Ports => quote!(PortTree),
    };
    let info = Info { name: rust::plain(&header.name), aliases: &[], doc: &doc, kind, pure, ports: &header.ports };
    let visibility = machine.input.rust(&header.written.visibility);
    let parts = [
        machine.as_leaf(&root, &info, &first_memory),
        machine.as_duplicate(&root, &cloned_memory),
        machine.as_snapshot(&root),
        machine.as_machine(&root),
        machine.as_action(),
        machine.as_tree(),
        machine.as_value(&root),
    ];
    let (imports, items) = (machine.built_in_imports(), &machine.items);
    let items = rust::scoped(core, &quote!(#imports #helpers #items #(#parts)*));
    let conditions =
        header.written.attributes.iter().filter(|attribute| attribute.0.first().is_some_and(|word| word.is("cfg")));
    let conditions: Vec<_> = conditions.map(|attribute| machine.input.rust(attribute)).collect();
    let beside = header.is_generic().then(|| {
        let constant = info.beside(&header.name, &visibility, core);
        quote!(#(#[#conditions])* #constant)
    });
    let declaration = declaration(header, &visibility, core);
    quote!(#declaration #beside #(#[#conditions])* #items)
}

fn declaration(header: &Header<'_>, visibility: &TokenStream, core: &TokenStream) -> TokenStream {
    let Header { docs, attributes, name, ty, generics, .. } = header;
    let (where_clause, leaf) = (&generics.where_clause, quote!(<#ty as #core::__private::leaf::Leaf>));
    let marker = header.is_generic().then(|| generics::phantom(generics)).map(|phantom| quote!(marker: #phantom));
    quote! {
        #(#[doc = #docs])*
        #attributes
        #visibility struct #name #generics #where_clause { state: #leaf::State, memory: #leaf::Memory, #marker }
    }
}

impl Machine<'_> {
    /// A constant expression: whether the tree is only conditions.
    fn purity(&self) -> TokenStream {
        let is_leaf = |node: &ir::Node| matches!(node.op, Op::User { .. } | Op::Subtree(_)) && node.children.is_empty();
        if self.header.is_generic() || !self.tree.root.walk().all(|node| is_leaf(node) || is_pure(&node.op)) {
            return quote!(false);
        }
        let leaves = self.leaves.values().map(|leaf| &leaf.alias);
        quote!(__bt::check::all_pure(&[#(<#leaves as __bt::leaf::Leaf>::INFO),*]))
    }

    fn as_leaf(&self, root: &Region, info: &Info<'_>, first_memory: &TokenStream) -> TokenStream {
        let Header { ty, generics, ports, .. } = self.header;
        let (params, args, where_clause) = generics.split_for_impl();
        let (port_items, port_impls) = ports::expand(ports, ty, generics);
        let (Region { ty: state, idle, .. }, waiting) = (root, root.function("waiting"));
        let (readers, outline) = (&self.readers, self.outline());
        quote! {
            struct __Shape<Tree>(Tree);

            impl #params __Shape<#ty> #where_clause { #readers }

            impl #params __bt::leaf::Leaf for #ty #where_clause {
                const INFO: &'static __bt::leaf::Info = #info;
                const MEMORY: Self::Memory = #first_memory;
                const IS_TREE: ::core::primitive::bool = true;
                const OUTLINE: ::core::option::Option<&'static __bt::outline::Outline> =
                    ::core::option::Option::Some(<Self as __bt::compiled::Compiled>::OWN_OUTLINE);
                type State = #state;
                type Waits = ();
                type Memory = __Memory #args;
                #port_items

                #[inline(always)]
                fn state() -> Self::State { #idle }

                #[inline]
                fn waiting(__state: &Self::State, __frame: __bt::outline::Frame, __visit: __bt::outline::VisitId<'_>) {
                    __Shape::<Self>::#waiting(__state, __frame, __visit);
                }
            }

            impl #params __bt::compiled::Compiled for #ty #where_clause {
                const OWN_OUTLINE: &'static __bt::outline::Outline = #outline;

                #[inline]
                fn run_state(&self) -> &Self::State { &self.state }
            }

            #port_impls
        }
    }

    fn as_duplicate(&self, root: &Region, cloned_memory: &TokenStream) -> TokenStream {
        let (params, where_clause) = generics::extended(&self.header.generics, &[], &self.clone_bounds.list);
        let (ty, cloners, duplicate) = (&self.header.ty, &self.cloners, root.function("duplicate"));
        quote! {
            impl #params __Shape<#ty> #where_clause { #cloners }

            impl #params __bt::leaf::Duplicate for #ty #where_clause {
                #[inline]
                fn duplicate_state(__from: &Self::State) -> Self::State { __Shape::<Self>::#duplicate(__from) }
                #[inline]
                fn duplicate_memory(__from: &Self::Memory) -> Self::Memory { #cloned_memory }
            }
        }
    }

    fn run_generics(&self) -> (TokenStream, TokenStream) {
        generics::extended(&self.header.generics, &self.header.run_params, &self.bounds.list)
    }

    fn as_machine(&self, root: &Region) -> TokenStream {
        let Header { ty, board_ty, context_ty, .. } = self.header;
        let ((params, where_clause), functions) = (self.run_generics(), &self.functions);
        let [tick, halt, ask] = ["tick", "halt", "ask"].map(|verb| root.function(verb));
        let (code, inline) = (quote!(__Code::<Self, #board_ty, #context_ty>), rust::inline_in_release());
        let (own_params, args, probe) = (self.params(), self.args(), &self.env.probe);
        let listens = self.has_listeners().then(|| {
            quote!(
                const LISTENS: ::core::primitive::bool = true;
            )
        });
        quote! {
            struct __Code<Tree, Board, Context>(Tree, Board, Context);

            impl #params __Code<#ty, #board_ty, #context_ty> #where_clause { #functions }

            impl #params __bt::leaf::Machine<#board_ty, #context_ty> for #ty #where_clause {
                #listens

                #inline
                fn call<__P: __bt::probe::Probe>(
                    __call: __bt::leaf::Call<'_, '_>, __state: &mut Self::State, #own_params #probe: &mut __P,
                ) -> __core::Step {
                    match __call {
                        __bt::leaf::Call::Tick => return __core::Step::Return(#code::#tick(__state, #args #probe)),
                        __bt::leaf::Call::Halt => #code::#halt(__state, #args #probe),
                        __bt::leaf::Call::Ask(__query) => #code::#ask(__state, __query, #args #probe),
                        _ => {}
                    }
                    __bt::leaf::DONE
                }
            }
        }
    }

    /// A tree without a blackboard of its own runs as an action, on its ports.
    fn as_action(&self) -> TokenStream {
        let Header { ty, generics, ports, board, context_ty, run_params, .. } = self.header;
        let locals = ports::locals(ports);
        let names: Vec<_> = ports.iter().map(|port| &port.name).collect();
        let not_for_board = |param: &&GenericParam| !matches!(quote!(#param).to_string().as_str(), "__B" | "'__a");
        let context_params: Vec<GenericParam> = run_params.iter().filter(not_for_board).cloned().collect();
        let (declared, keys, requires) = match board {
            Board::Named { .. } => return TokenStream::new(),
            // The `for` makes rustc skip the impl, rather than reject it, when the tree needs keys.
            Board::Any => {
                (TokenStream::new(), quote!(()), vec![quote!(for<'__x> #ty: __bt::leaf::Machine<(), #context_ty>)])
            }
            Board::Ports => {
                let borrowed = generics::borrowing(generics);
                let ((params, _, where_clause), phantom) = (borrowed.split_for_impl(), generics::phantom(&borrowed));
                let types = ports.iter().map(ports::Port::arg_type);
                let declared =
                    quote!(pub struct __PortKeys #params #where_clause { #(#names: #types,)* __marker: #phantom });
                let keys = quote!(__PortKeys { #(#names: #locals,)* __marker: ::core::marker::PhantomData });
                (declared, keys, self.bounds.list.clone())
            }
        };
        let (params, where_clause) = generics::extended(generics, &context_params, &requires);
        let body = quote!(<Self as __bt::leaf::Machine<_, #context_ty>>::call(__call, __state, __memory, &mut #keys, __cx, __probe));
        let call = ports::call(ports, context_ty, &body);
        quote! {
            #declared
            impl #params __bt::leaf::Run<#context_ty> for #ty #where_clause { #call }
        }
    }

    fn as_tree(&self) -> TokenStream {
        let Header { ty, board, board_ty, context_ty, .. } = self.header;
        if *board == Board::Ports {
            return TokenStream::new();
        }
        let ((params, where_clause), Env { board, cx, .. }) = (self.run_generics(), &self.env);
        let both = quote!(#board: &mut #board_ty, #cx: &mut #context_ty);
        let obey = |command: TokenStream, probe: TokenStream| quote!(__bt::command::obey::<Self, #board_ty, #context_ty, _>(#command, &mut self.state, &mut self.memory, #board, #cx, #probe));
        let [tick, halt, reset, ask] = [quote!(Tick), quote!(Halt), quote!(Reset), quote!(Ask(__query))]
            .map(|command| obey(quote!(__bt::command::Command::#command), quote!(&mut ())));
        let watch =
            quote!(&mut __bt::probe::Watch { observer: __observer, frame: __bt::outline::Frame::root::<Self>() });
        let observe = obey(quote!(__command), watch);
        let (note_writes, inline) = (obey(quote!(__command), quote!(&mut { __wrote })), rust::inline_in_release());
        quote! {
            impl #params __core::Tree<#board_ty, #context_ty> for #ty #where_clause {
                #[inline]
                fn tick(&mut self, #both) -> __core::Status { #tick }
                #[inline]
                fn halt(&mut self, #both) { #halt; }
                #[inline]
                fn reset(&mut self, #both) { #reset; }
                #[inline]
                fn send(&mut self, __event: &dyn ::core::any::Any, #both) -> ::core::primitive::bool {
                    __bt::command::Query::send(__event, |__query| #ask)
                }
                #[inline]
                fn next_tick(&mut self, #both) -> __core::Wake { __bt::command::Query::wake(|__query| #ask) }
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
            }
        }
    }

    /// `new`, `Default`, `Debug`, and `Clone` if it is wanted.
    fn as_value(&self, root: &Region) -> TokenStream {
        let Header { ty, generics, derives, is_bare, .. } = self.header;
        let (params, _, where_clause) = generics.split_for_impl();
        let (idle, marker) =
            (&root.idle, self.header.is_generic().then(|| quote!(marker: ::core::marker::PhantomData)));
        let derived = derives
            .iter()
            .filter_map(|path| path.segments.last())
            .map(|last| &last.ident)
            .find(|name| *name == "Clone");
        let clone = (derived.is_some() || *is_bare).then(|| {
            // Without the `for`, a field that is not `Clone` is an error at the derive, as it should be.
            let (span, lazy) = derived.map_or((proc_macro2::Span::call_site(), quote!(for<'__x>)), |name| {
                (blame(name.span()), TokenStream::new())
            });
            let (_, when) =
                generics::extended(generics, &[], &[quote_spanned!(span=> #lazy Self: __bt::leaf::Duplicate)]);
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
                pub const fn new() -> Self { Self { state: #idle, memory: <Self as __bt::leaf::Leaf>::MEMORY, #marker } }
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
}
