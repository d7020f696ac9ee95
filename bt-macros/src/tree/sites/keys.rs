//! Keys that are not plain fields: those of a blackboard of unknown type, and globals.

use bt_lang::ast::Key;
use bt_lang::token::{Span as Place, Token};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities::{self, literal_braces};
use crate::rust;
use crate::tree::output::{Helper, Output};
use crate::tree::unit::Unit;

/// A trait that a blackboard has if it has the key `name`. Its error names the key.
fn key_trait(unit: &Unit<'_>, out: &mut Output, name: &str, place: Place, global: bool) -> Ident {
    let own = format_ident!("Has{}Key_{name}", if global { "Global" } else { "" }, span = unit.input.at(place));
    if !out.helpers.insert(Helper::Trait(own.to_string())) {
        return own;
    }
    let prefix = literal_braces(&unit.input.prefix(place));
    let which = if global { "global " } else { "" };
    let message = format!("{prefix}the {which}blackboard `{{Self}}` has no key `{name}`");
    let label = format!("`{{Self}}` has no key `{name}`");
    let elsewhere = format!("`{name}` exists only inside the `With` that declares it");
    let fix =
        format!("correct `{name}` in the tree, or make it a field of `{{Self}}`, which needs `#[derive(Blackboard)]`");
    let note = if unit.header.bound_names.contains(name) { elsewhere } else { fix };
    let hash = rust::key_hash(name);
    let take =
        quote!(fn take<'__a>(__slots: &mut Self::Slots<'__a>) -> __bt::keys::Loan<'__a, Self::Type> where Self: '__a);
    out.items.extend(quote! {
        #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
        pub trait #own: __bt::keys::Split { type Type: ?::core::marker::Sized; type Access; #take; }

        #[diagnostic::do_not_recommend]
        impl<__T: __bt::keys::Key<#hash>> #own for __T {
            type Type = __T::Type;
            type Access = __T::Access;
            #[inline(always)]
            #take { <__T as __bt::keys::Key<#hash>>::take(__slots) }
        }
    });
    own
}

/// `<__B as HasKey>`, for a tree that fits any blackboard.
pub(super) fn any_board_key(unit: &Unit<'_>, out: &mut Output, key: &Token, written: bool) -> TokenStream {
    let has = key_trait(unit, out, key.name(), key.span, false);
    let span = has.span();
    out.bounds.add(quote_spanned!(span=> __B: #has));
    if written {
        out.bounds.add(quote_spanned!(span=> <__B as #has>::Access: __bt::keys::Writable));
    }
    quote_spanned!(span=> <__B as #has>)
}

/// An expression: `&mut` a global key.
pub(super) fn global(unit: &Unit<'_>, out: &mut Output, key: &Key) -> TokenStream {
    let name = unit.input.name(&key.name);
    let ty = unit.input.rust(&key.ty);
    let text = key.name.as_str();
    let function = format_ident!("global_{text}");
    let memory = unit.local("__memory");
    let cx = unit.local("__cx");
    if out.helpers.insert(Helper::Global(text.into())) {
        let span = unit.input.at(key.name.span);
        let (board_ty, board) = abilities::globals(unit, out, &format!("global {text}"), key.name.span);
        let body = if key.value.is_some() {
            quote!(__bt::keys::find(#board, #text).unwrap_or(&mut #memory.#name))
        } else {
            let has = key_trait(unit, out, text, key.name.span, true);
            let exactly = quote_spanned!(span=> __bt::data::Exactly<#ty>);
            if unit.header.has_open_context() {
                out.bounds.add(quote_spanned!(span=> #board_ty: #has));
                out.bounds.add(quote_spanned!(span=> <#board_ty as #has>::Type: #exactly + 'static));
            }
            let slots = quote_spanned!(span=> &mut __bt::keys::Split::split(#board));
            quote_spanned!(span=> <_ as #exactly>::exactly_mut(<#board_ty as #has>::take(#slots).into_mut()))
        };
        let args = unit.header.generics.split_for_impl().1;
        let context = &unit.header.context_ty;
        out.functions.extend(quote! {
            #[inline(always)]
            fn #function<'__g>(#memory: &'__g mut __Memory #args, #cx: &'__g mut #context) -> &'__g mut #ty { #body }
        });
    }
    quote!(Self::#function(#memory, #cx))
}
