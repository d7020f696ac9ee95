//! The impls for a dictionary's `cx` section. They stand where `__script` is bt-script's hidden module.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::Type;

use super::context::{self, Context, Member};
use crate::{lints, rust, types};

/// `input` is the dictionary's name, and then its section in brackets.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let tokens = rust::flatten(input);
    let [name, TokenTree::Group(section)] = tokens.as_slice() else { return TokenStream::new() };
    let mut errors = Vec::new();
    // After a mistake the dictionary fits any context, so that its uses cause no more.
    let any_context = || (Context::Trait { bounds: quote!(::core::marker::Sized), example: None }, Vec::new());
    let (context, members) = context::read(&rust::flatten(section.stream()), &mut errors).unwrap_or_else(any_context);
    let errors = errors.into_iter().map(syn::Error::into_compile_error);

    let (parameter, ty) = match &context {
        Context::Type(ty) => (None, quote!(#ty)),
        Context::Trait { bounds, .. } => (Some(quote!(__C: #bounds)), quote!(__C)),
    };
    let argument = parameter.is_some().then_some(&ty);
    let listings = members.iter().map(|member| listing(name, &context, &ty, member));
    let list = (!members.is_empty()).then(|| list(&context, &quote!(#(#listings)*)));
    let count = members.len();
    let indices = 0..count;
    let reached = members.iter().map(|member| reached(name, &context, member));
    let usize = quote!(::core::primitive::usize);
    let signature = quote! {
        (__index: #usize, __cx: &#ty, __question: __script::Question<'_, '_>) -> ::core::option::Option<__script::Done>
    };
    quote! {
        #(#errors)*

        impl __script::ListsMembers for #name {
            const COUNT: #usize = #count;

            fn list(__registry: &mut __script::Registry) {
                #list
            }
        }

        impl<#parameter> __script::Asks<#ty> for #name {
            fn ask #signature {
                fn __ask<__Asker, #parameter> #signature {
                    match __index {
                        #(#indices => #reached.answer(__question),)*
                        _ => ::core::option::Option::None,
                    }
                }
                __ask::<(), #argument>(__index, __cx, __question)
            }
        }
    }
}

/// Statements that run `listings`.
fn list(context: &Context, listings: &TokenStream) -> TokenStream {
    let mut joined_bounds = None;
    // Only a type has signatures to read, and a dictionary is listed without a context. So one stands for a trait.
    let (parameter, argument) = match context {
        Context::Type(_) => (TokenStream::new(), TokenStream::new()),
        Context::Trait { bounds, example: Some(example) } => (quote!(__C: #bounds), quote!(#example)),
        Context::Trait { bounds, example: None } => {
            let has_several = rust::flatten(bounds.clone()).iter().any(|token| rust::is_punct(token, '+'));
            joined_bounds = has_several.then(|| quote!(trait __AllBounds: #bounds {}));
            let object = if has_several { quote!(dyn __AllBounds) } else { quote!(dyn #bounds) };
            (quote!(__C: ?::core::marker::Sized + #bounds), object)
        }
    };
    quote! {
        #joined_bounds
        fn __list<__Asker, #parameter>(__registry: &mut __script::Registry) {
            #listings
        }
        __list::<(), #argument>(__registry);
    }
}

fn listing(dictionary: &TokenTree, context: &Context, ty: &TokenStream, member: &Member) -> TokenStream {
    let name = &member.name;
    let function = match member.placeholders {
        None => quote!(context_field::<#dictionary, #ty, _>),
        Some(_) => quote!(context_method::<#dictionary, #ty, _, _>),
    };
    let reached = reached(dictionary, context, member);
    quote!(__registry.#function(#name, |__cx| #reached.types);)
}

/// An expression: the member of `__cx`, ready to be asked. Only the calls of rules have the user's span.
fn reached(dictionary: &TokenTree, context: &Context, member: &Member) -> TokenStream {
    let span = member.span;
    let path = &member.path;
    let value = Ident::new("__value", span);
    let call = Ident::new("__call", span);
    let Some(placeholders) = member.placeholders else {
        let field = quote_spanned!(lints::hidden(span)=> &__cx.#(#path)*);
        let checked = quote_spanned!(span=> <__Asker as __script::FieldRule<#dictionary, _, _>>::field(#value));
        return quote!(({ let #value = #field; #checked }));
    };
    let (receiver, function) = receiver_and_function(context, member, placeholders);
    let method = quote_spanned!(span=> <__Asker as __script::MethodRule<_, _, _, _>>::method(#value, #call));
    let reader =
        quote_spanned!(span=> <__Asker as __script::ParametersRule<'_, #dictionary, _, _>>::parameters(&#call));
    let sender = quote_spanned!(span=> <__Asker as __script::ResultRule<#dictionary, _, _>>::result(&#call));
    quote!(({
        let #value = #receiver;
        let #call = #function;
        let #call = #method;
        let __reader = #reader;
        let __sender = #sender;
        #call.reached(__reader, __sender)
    }))
}

fn receiver_and_function(context: &Context, member: &Member, placeholders: usize) -> (TokenStream, TokenStream) {
    let span = lints::hidden(member.span);
    let path = &member.path;
    // Only a method call finds a field's method, or one behind `Deref`. It has to be told the number of arguments.
    if path.len() > 1 || placeholders > 0 {
        let arguments: Vec<_> =
            (0..placeholders).map(|index| format_ident!("__argument{index}", span = span)).collect();
        return (quote!(__cx), quote_spanned!(span=> move |_, #(#arguments),*| __cx.#(#path)*(#(#arguments),*)));
    }
    let Context::Type(ty) = context else { return (quote!(__cx), quote_spanned!(span=> __C::#(#path)*)) };
    match pointee(ty) {
        Some(pointee) => (quote!(&**__cx), quote_spanned!(span=> <#pointee>::#(#path)*)),
        None => (quote!(__cx), quote_spanned!(span=> <#ty>::#(#path)*)),
    }
}

/// The `T` of a context that is `&T`, `&mut T` or `Box<T>`.
fn pointee(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Reference(reference) => Some(&reference.elem),
        _ => {
            let (name, arguments) = types::name_and_arguments(ty)?;
            arguments.first().copied().filter(|_| name == "Box")
        }
    }
}
