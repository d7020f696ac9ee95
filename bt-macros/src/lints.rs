//! How generated code keeps clear of lints.
//!
//! It cannot `allow` one, since that is an error in a crate that forbids it. But lints pass over what comes from
//! another crate's macro. They go by the span of the construct at fault, so only code that carries the user's spans
//! is looked at, and one token of ours in the right place hides it without moving its errors.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Attribute;

use crate::host::is_editor;
use crate::rust;

/// The place of `span`, as part of this macro's output. An error there gets a note that says so.
pub(crate) fn hidden(span: Span) -> Span {
    if is_editor() { span } else { span.resolved_at(Span::call_site()) }
}

/// rust-analyzer has lints of its own, which do look into macros. What it expands is never compiled, so it can allow them.
pub(crate) fn allowed_in_editor() -> Option<TokenStream> {
    is_editor().then(|| quote!(#[allow(nonstandard_style, unused)]))
}

/// For the declaration of a generated item or field that has the user's name for something else.
pub(crate) fn hidden_name(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(hidden(name.span()));
    name
}

/// `tokens`, whose lifetimes generated code may declare and then use once or never.
pub(crate) fn hidden_lifetimes(tokens: TokenStream) -> TokenStream {
    rust::map_lifetimes(tokens, &mut |name| Some(hidden_name(name)))
}

/// `name` as the end of a variable's name. A variable's span decides which code sees it, so it cannot be [`hidden`].
pub(crate) fn snake_case(name: &str) -> String {
    let is_fit = !name.contains(char::is_uppercase) && !name.starts_with('_') && !name.contains("__");
    if is_fit { name.into() } else { rust::fnv_1a(name).to_string() }
}

/// An `if` for code that has the user's spans. The whole expression is then this macro's, but not its parts.
pub(crate) fn hidden_if(span: Span) -> TokenStream {
    quote_spanned!(hidden(span)=> if)
}

/// The path at `span` of `name` in the prelude. The user may have imported it, which would make the path needless.
pub(crate) fn prelude_item(name: &TokenStream, span: Span) -> TokenStream {
    core_item(&quote!(prelude), name, span)
}

/// As [`prelude_item`], in another module of `bt-core`.
pub(crate) fn core_item(module: &TokenStream, name: &TokenStream, span: Span) -> TokenStream {
    let name = rust::respan(name.clone(), span);
    quote_spanned!(span=> __core::#module::#name)
}

/// The angle brackets after a node's name. Its lifetimes are left out, and the `<` is where that would be reported.
pub(crate) fn node_arguments(arguments: Option<&TokenStream>, span: Span) -> TokenStream {
    let open = quote_spanned!(hidden(span)=> <);
    quote_spanned!(span=> #open #arguments >)
}

/// `*reference`, where that may be a borrow such as `&mut key`.
pub(crate) fn dereference(reference: &TokenStream, span: Span) -> TokenStream {
    let star = quote_spanned!(hidden(span)=> *);
    quote!(#star #reference)
}

/// What the user allows in `attributes`, for generated code that repeats the user's tokens.
///
/// That code also uses the item, so the deprecation of the item itself is not to be reported there.
pub(crate) fn allowed(attributes: &[Attribute]) -> TokenStream {
    let repeat = |attribute: &Attribute| match (attribute.path().get_ident()?.to_string().as_str(), &attribute.meta) {
        ("allow" | "expect", syn::Meta::List(syn::MetaList { tokens, .. })) => Some(quote!(#[allow(#tokens)])),
        ("deprecated", _) => Some(quote!(#[allow(deprecated)])),
        _ => None,
    };
    rust::concat(attributes.iter().filter_map(repeat))
}

/// A node's type as a dictionary lists it, with [`node_arguments`] after a plain path.
pub(crate) fn listed_node(ty: TokenStream) -> TokenStream {
    let tokens = rust::flatten(ty.clone());
    let Ok(syn::Type::Path(syn::TypePath { qself: None, path, .. })) = syn::parse2(rust::concat(&tokens)) else {
        return ty;
    };
    let (Some(last), Some(end)) = (path.segments.last(), tokens.last()) else { return ty };
    let written = match &last.arguments {
        syn::PathArguments::AngleBracketed(syn::AngleBracketedGenericArguments { args, .. }) => Some(quote!(#args)),
        _ => None,
    };
    let arguments = node_arguments(written.as_ref(), end.span());
    let leading = path.leading_colon;
    let name = &last.ident;
    let modules = path.segments.pairs().take(path.segments.len() - 1);
    quote!(#leading #(#modules)* #name #arguments)
}
