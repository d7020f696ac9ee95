//! The impls by which users and other trees run a tree.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::GenericParam;

use super::header::{Board, Header};
use super::output::Output;
use super::scope::Scope;
use super::unit::Unit;
use super::{ports_and_board, regions};
use crate::host::blame;
use crate::{generics, lints, ports, rust};

/// The functions that `out` has gathered, and the impls that call them.
pub(super) fn impls(unit: &Unit<'_>, out: &Output) -> TokenStream {
    let on_board = on_board(unit, out);
    let on_ports = on_ports(unit.header, out);
    let as_tree = as_tree(unit, out);
    quote!(#on_board #on_ports #as_tree)
}

/// The type that has the tree's functions, as the tree's own impls name it.
fn code_type(Header { board_ty, context_ty, .. }: &Header<'_>) -> TokenStream {
    quote!(__Code::<Self, #board_ty, #context_ty, ()>)
}

/// Statements that carry out `__call` on the root region. `args` follow its state, and end in the probe.
pub(super) fn call_root(header: &Header<'_>, args: &TokenStream) -> TokenStream {
    let code = code_type(header);
    quote! {
        match __call {
            __bt::leaf::Call::Tick => return __core::Step::Return(#code::tick0(__state, #args)),
            __bt::leaf::Call::Halt => #code::walk0(__state, &mut __Halt, #args),
            __bt::leaf::Call::Query(__query) => #code::walk0(__state, __query, #args),
            _ => {}
        }
        __bt::leaf::DONE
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
    let own = generics::predicates(generics);
    let bounds = &out.bounds.list;
    quote_spanned!(span=> impl #params #implemented<#board_ty, #context_ty> for #ty where #(#own,)* #(#bounds,)* { #items })
}

fn on_board(unit: &Unit<'_>, out: &Output) -> TokenStream {
    let Header { ty, generics, run_params, board_ty, context_ty, .. } = unit.header;
    let functions = &out.functions;
    // The functions ask each `rule` of the parameter `__Asker`.
    let with_asker = [run_params.as_slice(), &[syn::parse_quote!(__Asker)]].concat();
    let (params, where_clause) = generics::extended(generics, &with_asker, &out.bounds.list);
    let inline = rust::inline_in_release();
    let scope = Scope::outermost(unit);
    let own_params = &scope.params;
    let args = &scope.args;
    let probe = unit.probe();
    let body = call_root(unit.header, &quote!(#args #probe));
    let listens = regions::has_listeners(unit).then_some(true).into_iter();
    let items = quote! {
        #(const LISTENS: ::core::primitive::bool = #listens;)*

        #inline
        fn call<__P: __bt::probe::Probe>(
            __call: __bt::leaf::Call<'_, '_>, __state: &mut Self::State, #own_params #probe: &mut __P,
        ) -> __core::Step {
            #body
        }
    };
    let runs = match unit.header.written.has_ports_and_board() {
        true => ports_and_board::impls(unit, out),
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
    let code = code_type(unit.header);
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
