//! The impls for a dictionary's `cx` section. They stand where `__script` is bt-script's hidden module.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{GenericArgument, PathArguments, Type};

use super::context::{self, Context, Member};
use crate::{lints, rust};

/// `input` is the dictionary's name, and then its section in brackets.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let tokens = rust::flatten(input);
    let [name, TokenTree::Group(section)] = tokens.as_slice() else { return TokenStream::new() };
    let mut errors = Vec::new();
    // After a mistake the dictionary fits any context, so that its uses cause no more.
    let any_context = || (Context::Trait { bounds: quote!(::core::marker::Sized), example: None }, Vec::new());
    let (context, members) = context::read(&rust::flatten(section.stream()), &mut errors).unwrap_or_else(any_context);
    let errors = errors.into_iter().map(syn::Error::into_compile_error);

    let (generics, ty) = match &context {
        Context::Type(ty) => (None, quote!(#ty)),
        Context::Trait { bounds, .. } => (Some(quote!(<__C: #bounds>)), quote!(__C)),
    };
    let listings = members.iter().map(|member| listing(name, &context, &ty, member));
    let listings = quote!(#(#listings)*);
    let list = match &context {
        Context::Trait { bounds, example } if !members.is_empty() => list_trait(bounds, example.as_deref(), &listings),
        _ => listings,
    };
    let count = members.len();
    let indices = 0..count;
    let reached = members.iter().map(|member| reached(name, &context, member));
    quote! {
        #(#errors)*

        impl __script::ListsMembers for #name {
            const COUNT: ::core::primitive::usize = #count;

            fn list(__registry: &mut __script::Registry) {
                #list
            }
        }

        impl #generics __script::Asks<#ty> for #name {
            fn ask(
                __index: ::core::primitive::usize,
                __cx: &#ty,
                __question: __script::Question<'_, '_>,
            ) -> ::core::option::Option<__script::Done> {
                match __index {
                    #(#indices => #reached.answer(__question),)*
                    _ => ::core::option::Option::None,
                }
            }
        }
    }
}

/// Only a type has signatures to read, and a dictionary is listed without a context. So a trait object stands for one.
fn list_trait(bounds: &TokenStream, example: Option<&Type>, listings: &TokenStream) -> TokenStream {
    let has_several = rust::flatten(bounds.clone()).iter().any(|token| rust::is_punct(token, '+'));
    let (joined, ty) = match example {
        Some(example) => (None, quote!(#example)),
        None if has_several => (Some(quote!(trait __AllBounds: #bounds {})), quote!(dyn __AllBounds)),
        None => (None, quote!(dyn #bounds)),
    };
    let relaxed = example.is_none().then(|| quote!(?::core::marker::Sized+));
    quote! {
        #joined
        fn __list<__C: #relaxed #bounds>(__registry: &mut __script::Registry) {
            #listings
        }
        __list::<#ty>(__registry);
    }
}

fn listing(dictionary: &TokenTree, context: &Context, ty: &TokenStream, member: &Member) -> TokenStream {
    let span = lints::hidden(member.span);
    let name = &member.name;
    let function = match member.placeholders {
        None => quote_spanned!(span=> list_field::<#ty, _>),
        Some(_) => quote_spanned!(span=> list_method::<#ty, _, _>),
    };
    let reached = reached(dictionary, context, member);
    quote_spanned!(span=> __script::Members::<#dictionary>::#function(__registry, #name, |__cx| #reached.types);)
}

/// An expression: the member of `__cx`, ready to be asked.
fn reached(dictionary: &TokenTree, context: &Context, member: &Member) -> TokenStream {
    let span = lints::hidden(member.span);
    let function = Ident::new(if member.placeholders.is_some() { "method" } else { "field" }, span);
    let operands = operands(context, member);
    quote_spanned!(span=> __script::Members::<#dictionary>::#function(#operands))
}

/// A reference to a field, or else a receiver and the function to call on it.
fn operands(context: &Context, member: &Member) -> TokenStream {
    let span = lints::hidden(member.span);
    let path = &member.path;
    let Some(placeholders) = member.placeholders else { return quote_spanned!(span=> &__cx.#(#path)*) };
    // Only a method call finds a field's method, or one behind `Deref`. It has to be told the number of arguments.
    if path.len() > 1 || placeholders > 0 {
        let arguments: Vec<_> =
            (0..placeholders).map(|index| format_ident!("__argument{index}", span = span)).collect();
        return quote_spanned!(span=> __cx, move |_, #(#arguments),*| __cx.#(#path)*(#(#arguments),*));
    }
    let Context::Type(ty) = context else { return quote_spanned!(span=> __cx, __C::#(#path)*) };
    match pointee(ty) {
        Some(pointee) => quote_spanned!(span=> &**__cx, <#pointee>::#(#path)*),
        None => quote_spanned!(span=> __cx, <#ty>::#(#path)*),
    }
}

/// The `T` of a context that is `&T`, `&mut T` or `Box<T>`.
fn pointee(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Reference(reference) => Some(&reference.elem),
        Type::Path(path) => {
            let last = path.path.segments.last().filter(|last| last.ident == "Box")?;
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
            if let GenericArgument::Type(pointee) = arguments.args.first()? { Some(pointee) } else { None }
        }
        _ => None,
    }
}
