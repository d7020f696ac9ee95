//! `#[action] async fn`. Its future lives in a slot of the context, and its node's state is a ticket for that.

use bt_lang::ast::Mode;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, ItemFn, Pat, PatType, ReturnType, Type, parse_quote};

use super::fields::Stored;
use super::function::{Call, is_context};
use super::node::Node;
use super::options::Options;
use super::parameters::Parameters;
use super::returns::Returns;
use super::{Mistakes, Role};
use crate::host::blame;
use crate::input::passing;
use crate::ports::{self, Port};
use crate::{generics, lints, rust, types};

/// Refuses a `&mut`, which the future would hold from one tick to the next.
pub(super) fn check_parameter(input: &PatType) -> syn::Result<()> {
    if passing(&input.ty.to_token_stream()).0 != Mode::Written {
        return Ok(());
    }
    let message = match &*input.pat {
        Pat::Ident(name) if is_context(&name.ident) => {
            "each run of an `async` action gets a clone of `cx`, so it cannot be `&mut`\n\
             help: share it behind a mutex, as in `cx: &Mutex<Bus>`"
        }
        _ => {
            "an `async` action outlasts the tick, so it cannot hold a key\n\
             help: return the value in a `Result` or an `Option`, and the port `ok` writes it"
        }
    };
    Err(syn::Error::new_spanned(&input.ty, message))
}

/// The parameters of the function's node, and all that makes it one.
pub(super) fn impls(
    function: &ItemFn,
    mut call: Call,
    options: &Options,
    mistakes: &mut Mistakes,
) -> (Generics, TokenStream) {
    let signature = &function.sig;
    let output = mistakes.keep(output_type(&signature.output));
    call.fields.broken |= output.is_none();
    let output = output.unwrap_or(quote!(()));
    let parameters = call.parameters(signature, &output);
    let inputs = Inputs::new(&call.fields.ports);
    let start = start_function(function, &call, &parameters, &inputs, &output);

    let status = Returns::of_function(signature, &[], &mut call.fields).status(&quote!(__returned));
    call.fields.reports = true;
    call.fields.state.push(Stored {
        name: format_ident!("ticket"),
        ty: quote!(__bt::leaf::ticket::Ticket),
        in_place: true,
        first_value: quote!(::core::default::Default::default()),
    });
    let node = Node::new(&signature.ident, &parameters.node, Role::Action, options, &call.fields);
    let ty = node.static_type();
    let has_slot = quote_spanned!(blame(signature.ident.span())=> __C: __core::task::HasSlot<#ty>);
    let run = match call.fields.broken {
        true => node.run(&[], &[], &quote!(__C), &quote!(__bt::leaf::DONE)),
        false => node.run(&[], &[has_slot], &quote!(__C), &hooks(&inputs, &status)),
    };

    // Through `Pass`, as the types may be more private than the action.
    let input = &inputs.ty;
    let named = [quote!((): __bt::check::Pass<(#input, #output), Type = (__Input, __Output)>)];
    let (named_params, when_named) =
        generics::extended(node.generics(), &[parse_quote!(__Input), parse_quote!(__Output)], &named);
    let (params, _, where_clause) = node.generics().split_for_impl();
    let items = quote! {
        #run
        impl #named_params __core::task::AsyncAction for #ty #when_named {
            type Input = __Input;
            type Output = __Output;
        }
        impl #params #ty #where_clause { #start }
    };
    let impls = node.impls(&items, true);
    (parameters.node, impls)
}

/// The type that the future gives.
fn output_type(output: &ReturnType) -> syn::Result<TokenStream> {
    match output {
        ReturnType::Type(_, ty) if types::borrows(&ty.to_token_stream()) => Err(syn::Error::new_spanned(
            ty,
            "an `async` action's result outlives its future, so it cannot hold a borrow",
        )),
        ReturnType::Type(_, ty) if !never_returns(output) => Ok(ty.to_token_stream()),
        _ => Ok(quote!(())),
    }
}

fn never_returns(output: &ReturnType) -> bool {
    matches!(output, ReturnType::Type(_, ty) if matches!(types::unwrapped(ty), Type::Never(_)))
}

/// The copy of the ports that a run starts with.
struct Inputs {
    /// A tuple.
    ty: TokenStream,
    /// That tuple, from the ports' variables.
    value: TokenStream,
    /// For each port, the function's argument from the tuple `__input`.
    arguments: Vec<TokenStream>,
    is_any_lent: bool,
}

impl Inputs {
    fn new(ports: &[Port]) -> Self {
        let mut types = Vec::new();
        let mut values = Vec::new();
        let mut arguments = Vec::new();
        for (index, (Port { ty, mode, .. }, local)) in ports.iter().zip(ports::locals(ports)).enumerate() {
            let index = syn::Index::from(index);
            if *mode == Mode::Lent {
                let span = blame(ty.span());
                types.push(quote_spanned!(span=> <#ty as __bt::leaf::owned::Borrowed>::Owned));
                let own = quote_spanned!(span=> <__P as __bt::leaf::owned::Own<#ty, _>>::own);
                values.push(quote!(#own(#local, || ())));
                arguments.push(quote!(::core::borrow::Borrow::<#ty>::borrow(&__input.#index)));
            } else {
                types.push(ty.clone());
                values.push(local.into_token_stream());
                arguments.push(quote!(__input.#index));
            }
        }
        let is_any_lent = ports.iter().any(|port| port.mode == Mode::Lent);
        Self { ty: quote!((#(#types,)*)), value: quote!((#(#values,)*)), arguments, is_any_lent }
    }
}

/// `__start`, with which a slot makes the future of a run.
fn start_function(
    function: &ItemFn,
    call: &Call,
    parameters: &Parameters,
    inputs: &Inputs,
    output: &TokenStream,
) -> TokenStream {
    let Parameters { node: own, inferred, predicates } = parameters;
    let future = call.expression(&function.sig, own, inputs.arguments.clone());
    // A block round the future would store its arguments twice, so there is one only where it is needed.
    let body = match inputs.is_any_lent {
        _ if call.fields.broken => quote!(::core::future::pending()),
        _ if never_returns(&function.sig.output) => quote!(async move { #future.await; }),
        true => quote!(async move { #future.await }),
        false => future,
    };
    let visibility = &function.vis;
    let input = &inputs.ty;
    let cx = call.written_context().cloned().unwrap_or(quote!(()));
    let inline = rust::inline_in_release();
    lints::hidden_lifetimes(quote! {
        #[doc(hidden)]
        #inline
        #visibility fn __start<#(#inferred),*>(__input: #input, __cx: #cx) -> impl ::core::future::Future<Output = #output>
        where #(#predicates,)*
        {
            #body
        }
    })
}

/// The body of `RunOnPorts::call`. `status` is that of the function's result, `__returned`.
fn hooks(inputs: &Inputs, status: &TokenStream) -> TokenStream {
    let input = &inputs.value;
    quote! {
        let __slot = <__C as __core::task::HasSlot<Self>>::__slot(__cx);
        match __call {
            __bt::leaf::Call::TickAs(__id) => __core::Step::Return(match __state.ticket.poll(__slot, || #input, __id, __probe) {
                ::core::ops::ControlFlow::Continue(__returned) => #status,
                ::core::ops::ControlFlow::Break(__status) => __status,
            }),
            __bt::leaf::Call::Stop => { __state.ticket.stop(__slot); __bt::leaf::DONE }
            __bt::leaf::Call::Query(__query) => { __query.needs(__state.ticket.next_tick(__slot)); __bt::leaf::DONE }
            _ => __bt::leaf::DONE,
        }
    }
}
