//! An action's `Result` or `Option`: its ports `ok` and `err`, and the code that makes it a status.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Generics, ReturnType, Signature, Type};

use super::fields::Fields;
use super::parameters;
use crate::host::blame;
use crate::input::type_text;
use crate::ports::{self, Port};
use crate::rust;
use crate::types::{borrows, name_and_arguments, unwrapped};

const OK_DOC: &str = "The value, when the action succeeds.";
const ERR_DOC: &str = "The error, when the action fails.";

/// Where the parts of an action's result go.
pub(super) struct Returns {
    /// The variable of the port `ok`, if there is one.
    ok: Option<Ident>,
    err: Option<Ident>,
    /// Whether there may be an error to tell the probe.
    has_error: bool,
    span: Span,
}

/// The type of `ok` or of `err`.
struct Part {
    ty: TokenStream,
    shown: String,
}

impl Returns {
    /// Adds the ports to `fields`, but for one whose type borrows or names a parameter that is `inferred` from the context.
    pub fn of_function(signature: &Signature, inferred: &[GenericParam], fields: &mut Fields) -> Self {
        let output = &signature.output;
        let span = blame(if let ReturnType::Type(_, ty) = output { ty.span() } else { Span::call_site() });
        let (ok, err) = match output {
            ReturnType::Type(_, ty) if !is_plain(output) => parts(ty, &signature.generics),
            _ => (Vec::new(), Vec::new()),
        };
        let has_error = !err.is_empty();
        fields.reports |= has_error;
        let can_be_named = |part: &Part| !borrows(&part.ty) && !names_any(&part.ty, inferred);
        let ok = ok.into_iter().find(can_be_named).filter(|part| part.shown.rsplit("::").next() != Some("Status"));
        let ok = ok.and_then(|part| add_port(fields, "ok", part, OK_DOC));
        let err = err.into_iter().find(can_be_named).and_then(|part| add_port(fields, "err", part, ERR_DOC));
        Self { ok, err, has_error, span }
    }

    /// For a struct with `#[bt(error = ..)]`.
    pub fn of_struct(error: &TokenStream, fields: &mut Fields) -> syn::Result<Self> {
        if borrows(error) {
            return Err(syn::Error::new_spanned(error, "an error outlives the call, so it cannot hold a borrow"));
        }
        fields.reports = true;
        let err = add_port(fields, "err", Part::written(error), ERR_DOC);
        Ok(Self { ok: None, err, has_error: true, span: Span::call_site() })
    }

    /// An expression that writes the parts of `result` to their ports, and gives the status. The leaf's id is `__id`.
    pub fn status(&self, result: &TokenStream) -> TokenStream {
        let outcome = quote!(__bt::leaf::outcome);
        let borrowed = quote_spanned!(self.span=> __borrowed);
        let unnameable = quote_spanned!(self.span=> __unnameable);
        let check =
            quote_spanned!(self.span=> <__P as __bt::leaf::outcome::Returnable<_, _>>::check(__borrowed, __unnameable));
        let write_ok = self.ok.as_ref().map(|port| quote!(#outcome::write(#port, __value);));
        let write_err = self.err.as_ref().map(|port| quote!(#outcome::write(#port, __error);));
        let report = self.has_error.then(|| quote!(#outcome::Payload(&__error).report(__id, __probe);));
        quote!({
            use #outcome::{AnyPayload as _, AnyWhole as _};
            let __whole = #result;
            let #borrowed = &__whole;
            let #unnameable = || ();
            #check;
            match #outcome::Whole(__whole).split() {
                ::core::result::Result::Ok(__value) => {
                    let __status = #outcome::Payload(&__value).status();
                    #write_ok
                    __status
                }
                ::core::result::Result::Err(__error) => {
                    #report
                    #write_err
                    __core::Status::Failure
                }
            }
        })
    }
}

impl Part {
    fn written(ty: &impl ToTokens) -> Self {
        let ty = ty.to_token_stream();
        Self { shown: type_text(&ty), ty }
    }
}

/// Whether the type is known to be neither a `Result` nor an `Option`. Any other name may be an alias of one.
pub(super) fn is_plain(output: &ReturnType) -> bool {
    let ReturnType::Type(_, ty) = output else { return true };
    match unwrapped(ty) {
        Type::Path(path) => {
            path.path.segments.last().is_some_and(|last| last.ident == "Status" || last.ident == "bool")
        }
        Type::Macro(_) => false,
        _ => true,
    }
}

fn names_any<'a>(ty: &TokenStream, params: impl IntoIterator<Item = &'a GenericParam>) -> bool {
    params.into_iter().filter_map(parameters::name).any(|name| rust::mentions(ty, name))
}

/// The ways to name the value and the error of `ty`, best first.
fn parts(ty: &Type, generics: &Generics) -> (Vec<Part>, Vec<Part>) {
    let outcome = quote!(__bt::leaf::outcome);
    // A constant cannot depend on the function's parameters.
    let is_fallible = match names_any(&ty.to_token_stream(), &generics.params) {
        true => quote!(true),
        false => quote!({ use #outcome::AnyPayload as _; <#outcome::Payload<'static, #ty>>::IS_FALLIBLE }),
    };
    let projected = |part: &str, shown: String| {
        let part = format_ident!("{part}");
        Part { ty: quote!(<__bt::kept::If<#is_fallible> as #outcome::Parts<#ty>>::#part), shown }
    };
    let whole = type_text(&ty.to_token_stream());
    let error = projected("Err", format!("(the error of {whole})"));
    let (name, arguments) = name_and_arguments(ty).unwrap_or_default();
    match (name.as_str(), &arguments[..]) {
        ("Option", [value]) => (vec![Part::written(value)], Vec::new()),
        ("Result", [value, error]) => (vec![Part::written(value)], vec![Part::written(error)]),
        // Such as `io::Result<T>`.
        ("Result", [value]) => (vec![projected("Ok", Part::written(value).shown), Part::written(value)], vec![error]),
        _ => (vec![projected("Ok", format!("(the value of {whole})"))], vec![error]),
    }
}

/// Gives the port's variable. There is no port for a type that says nothing, or for a name that the action uses itself.
fn add_port(fields: &mut Fields, name: &str, Part { ty, shown }: Part, doc: &str) -> Option<Ident> {
    if matches!(shown.as_str(), "()" | "!") || fields.has_port(name) {
        return None;
    }
    fields.ports.push(Port::returned(name, ty, shown, doc));
    ports::locals(&fields.ports).pop()
}
