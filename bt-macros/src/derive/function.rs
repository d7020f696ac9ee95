//! `#[action]` and `#[condition]`. The function stays, and a type of the same name is its node.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, GenericParam, Generics, ItemFn, Lifetime, Pat, PatType, parse_quote};

use super::fields::Fields;
use super::node::Node;
use super::options::Options;
use super::{Mistakes, Role};
use crate::host::{self, blame};
use crate::input::type_text;
use crate::{ports, rust};

pub(crate) fn expand(options: TokenStream, item: TokenStream, role: Role) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let Ok(mut function) = syn::parse2::<ItemFn>(item.clone()) else {
        let message = format!("this attribute is for a function\nhelp: a struct takes `#[derive({role:?})]`");
        let error = syn::Error::new(Span::call_site(), message).into_compile_error();
        return quote!(#error #item);
    };
    let attributes = [function.attrs.clone(), vec![parse_quote!(#[bt(#options)])]].concat();
    let options = Options::read(&attributes, &["alias", "crate"], &mut mistakes);
    let mut call = Call { params: function.sig.generics.params.iter().cloned().collect(), ..Call::default() };
    for input in &mut function.sig.inputs {
        match input {
            FnArg::Typed(input) => call.parameter(input, role, &mut mistakes),
            FnArg::Receiver(receiver) => {
                call.fields.broken = true;
                mistakes.add(receiver, "a method cannot be a node\nhelp: write a free function");
            }
        }
    }
    let (name, visibility, no_generics) = (&function.sig.ident, &function.vis, Generics::default());
    let node = Node::new(name, &no_generics, role, &options, &call.fields);
    let mut locals = ports::locals(&call.fields.ports);
    let context = call.context.map_or(quote!(__C), |(position, ty)| {
        locals.insert(position, format_ident!("__cx"));
        ty
    });
    let result = quote!(#name(#(#locals),*));
    let returns = blame(function.sig.output.span());
    let status = match role {
        Role::Condition => {
            quote_spanned!(returns=> <__core::Status as ::core::convert::From<::core::primitive::bool>>::from(#result))
        }
        _ => quote_spanned!(returns=> __bt::leaf::Outcome::status(#result)),
    };
    let body = match call.fields.broken {
        true => quote!(__bt::leaf::DONE),
        false => quote! {
            match __call {
                __bt::leaf::Call::Tick => __core::Step::Return(#status),
                __bt::leaf::Call::Ask(__query) => { __query.needs(__core::Wake::Now); __bt::leaf::DONE }
                _ => __bt::leaf::DONE,
            }
        },
    };
    let predicates: Vec<_> = function
        .sig
        .generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates)
        .map(ToTokens::to_token_stream)
        .collect();
    let (impls, mistakes) = (node.impls(&node.run(&call.params, &predicates, &context, &body), false), mistakes.0);
    // Trees name the type, so that is what an editor shows and completes.
    let doc = match host::is_editor() {
        true => {
            let doc = format!("`{}`\n\n{}", type_text(&function.sig.to_token_stream()), options.doc);
            quote!(#[doc = #doc])
        }
        false => quote!(#[doc(hidden)]),
    };
    quote! {
        #mistakes
        #function
        #doc
        #[allow(non_camel_case_types, dead_code, clippy::empty_structs_with_brackets)]
        #[derive(Debug)]
        #visibility struct #name {}
        #impls
    }
}

/// How to call the function.
#[derive(Default)]
struct Call {
    fields: Fields,
    /// Which argument is the context, and its type.
    context: Option<(usize, TokenStream)>,
    params: Vec<GenericParam>,
}

impl Call {
    fn parameter(&mut self, input: &mut PatType, role: Role, mistakes: &mut Mistakes) {
        let options = Options::read(&input.attrs, &["alias", "default"], mistakes);
        input.attrs.retain(|attribute| !attribute.path().is_ident("bt") && !attribute.path().is_ident("doc"));
        let ty = input.ty.to_token_stream();
        let added = match &*input.pat {
            Pat::Ident(name) if name.ident == "cx" || name.ident == "_cx" => self.set_context(&ty),
            Pat::Ident(name) => self.fields.add(name.ident.clone(), ty, options, role),
            other => Err(syn::Error::new_spanned(
                other,
                "a port needs a name\nhelp: the context is the parameter called `cx`",
            )),
        };
        self.fields.broken |= mistakes.keep(added).is_none();
    }

    fn set_context(&mut self, declared: &TokenStream) -> syn::Result<()> {
        let refusal = || {
            syn::Error::new_spanned(declared, "the context is borrowed\nhelp: write `cx: &mut World` or `cx: &World`")
        };
        let (_, ty) = rust::split_borrow(declared).ok_or_else(refusal)?;
        let ty = rust::map_lifetimes(ty, &mut |name| {
            let fresh = (name == "_").then(|| format_ident!("__cx{}", self.params.len()))?;
            let lifetime = Lifetime { apostrophe: Span::call_site(), ident: fresh.clone() };
            self.params.push(parse_quote!(#lifetime));
            Some(fresh)
        });
        let ty = match syn::parse2::<syn::TypeImplTrait>(ty.clone()) {
            Ok(syn::TypeImplTrait { bounds, .. }) => {
                self.params.push(parse_quote!(__Context: #bounds));
                quote!(__Context)
            }
            Err(_) => ty,
        };
        self.context = Some((self.fields.ports.len(), ty));
        Ok(())
    }
}
