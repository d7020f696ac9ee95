//! What the spelling of a user's type says of it. A macro cannot see through an alias.

use proc_macro2::TokenStream;
use syn::{GenericArgument, PathArguments, Type, parse_quote};

use crate::rust;

/// Whether a type has a lifetime other than `'static`, written or elided.
pub(crate) fn borrows(ty: &TokenStream) -> bool {
    rust::has_lifetime(&rust::fill_lifetimes(ty.clone(), &mut || parse_quote!('elided)))
}

/// `ty` without the brackets that `macro_rules!` or the user has put round it.
pub(crate) fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(inner) => unwrapped(&inner.elem),
        other => other,
    }
}

/// The last name in a type's path, and the types in its angle brackets.
pub(crate) fn name_and_arguments(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(path) = unwrapped(ty) else { return None };
    let last = path.path.segments.last()?;
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(brackets) = &last.arguments {
        for argument in &brackets.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    Some((last.ident.to_string(), types))
}
