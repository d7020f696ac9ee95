//! What `bt_script::dictionary!` cannot do as a `macro_rules!` macro: place an error at the user's token, and read `cx`.

mod context;
pub(crate) mod members;
pub(crate) mod sections;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::rust;

/// `input` is a word for a part of a dictionary, and then the user's tokens for that part. Gives their error, if any.
pub(crate) fn check(input: TokenStream) -> TokenStream {
    let tokens = rust::flatten(input);
    let [part, tokens @ ..] = tokens.as_slice() else { return TokenStream::new() };
    let Some(first) = tokens.first() else { return TokenStream::new() };
    let message = match part.to_string().as_str() {
        "unknown_section" => &format!(
            "`{first}` is given twice, or is not a section; they are `includes`, `nodes`, `types`, `functions`, \
             `constants`, `context` and `cx`"
        ),
        "unknown_ability" => {
            "`context` lists the traits that the context has, among `Clock`, `RandomBits`, `Logger` and `Globals<Shared>`"
        }
        // Scripts know a type by its last name, which a generic type or a tuple does not have.
        "type" if tokens.iter().any(is_structure) => {
            "`types` lists plain names: an `Option`, list or map of known types needs no listing, and `type` can name any other"
        }
        // These are variants, written as Rust declares them.
        "fields" if first.to_string().starts_with(|letter: char| letter.is_ascii_uppercase()) => {
            "in `types`, braces list a struct's fields; an enum's variants go in brackets, as in `Mode [Calm, Angry]`"
        }
        _ => return TokenStream::new(),
    };
    syn::Error::new_spanned(rust::concat(tokens), message).into_compile_error()
}

fn is_structure(token: &TokenTree) -> bool {
    let is_bracket = matches!(token, TokenTree::Group(group) if group.delimiter() != Delimiter::Brace);
    is_bracket || rust::is_punct(token, '<') || rust::is_punct(token, '&')
}
