//! Keys that are not plain fields: those of a blackboard of unknown type, and those that need our own error.

use bt_lang::token::{Span as Place, Token};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::rust::{self, literal_braces};
use crate::tree::output::{Helper, Output};
use crate::tree::unit::Unit;
use crate::{key_numbers, lints};

/// The headline for a key that the blackboard `board` lacks.
fn no_such_key(unit: &Unit<'_>, name: &str, place: Place, which: &str, board: &str) -> String {
    format!("{}the {which}blackboard `{board}` has no key `{name}`", literal_braces(&unit.input.prefix(place)))
}

/// The likely cause of a missing key that some `With` declares.
fn bound_elsewhere(unit: &Unit<'_>, name: &str) -> Option<String> {
    unit.header.bound_names.contains(name).then(|| format!("`{name}` exists only inside the `With` that declares it"))
}

/// A type that exists if the tree's named blackboard has `key`. All the uses of a key share it, and so give one error.
pub(super) fn named_board_check(unit: &Unit<'_>, out: &mut Output, key: &Token) -> Ident {
    let name = key.name();
    let alias = format_ident!("__Key_{name}");
    if !out.helpers.insert(Helper::KeyCheck(name.into())) {
        return alias;
    }
    let board = rust::map_lifetimes(unit.header.board_ty.clone(), &mut |_| Some(format_ident!("static")));
    let board_name = unit.header.written.board.as_ref().map(|ty| bt_lang::spacing::ty(&ty.0)).unwrap_or_default();
    let message = no_such_key(unit, name, key.span, "", &literal_braces(&board_name));
    let cause = bound_elsewhere(unit, name);
    let may_suggest = cause.is_none();
    let cause = cause.into_iter();
    let asked = quote_spanned! {unit.input.at(key.span)=>
        <__Asker as __Known<__Verdict>>::ZERO + <__Asker as __Spelt<__Verdict, __Similar>>::ZERO
    };
    out.items.extend(quote! {
        type #alias = __bt::ports::At<{
            const __FINDING: __bt::check::Finding = __bt::check::key(__bt::keys::Listed::<#board>::NAMES, #name, #may_suggest);
            type __Verdict = <__bt::ports::At<{ __FINDING.verdict }> as __bt::verdict::Decode>::Verdict;
            type __Similar = <__Verdict as __bt::verdict::Suggest<#board, __bt::ports::At<{ __FINDING.index }>>>::Name;

            #[diagnostic::on_unimplemented(message = #message, label = "unknown key" #(, note = #cause)*)]
            trait __Known<Verdict> { const ZERO: ::core::primitive::usize = 0; }
            #[diagnostic::do_not_recommend]
            impl<Asker, Verdict: __bt::verdict::NotUnknown> __Known<Verdict> for Asker {}

            #[diagnostic::on_unimplemented(message = #message, label = "did you mean `{Similar}`?")]
            trait __Spelt<Verdict, Similar> { const ZERO: ::core::primitive::usize = 0; }
            #[diagnostic::do_not_recommend]
            impl<Asker, Verdict: __bt::verdict::NotMisspelt, Similar> __Spelt<Verdict, Similar> for Asker {}

            const fn __ask<__Asker>() -> ::core::primitive::usize { #asked }
            __ask::<()>()
        }>;
    });
    alias
}

/// A trait that a blackboard has if it has the key `name`. Its error names the key.
pub(super) fn key_trait(unit: &Unit<'_>, out: &mut Output, name: &str, place: Place, global: bool) -> Ident {
    let own = format_ident!("Has{}Key_{name}", if global { "Global" } else { "" }, span = unit.input.at(place));
    if !out.helpers.insert(Helper::Trait(own.to_string())) {
        return own;
    }
    let message = no_such_key(unit, name, place, if global { "global " } else { "" }, "{Self}");
    let label = format!("`{{Self}}` has no key `{name}`");
    let fix =
        format!("correct `{name}` in the tree, or make it a field of `{{Self}}`, which needs `#[derive(Blackboard)]`");
    let note = bound_elsewhere(unit, name).unwrap_or(fix);
    let numbers = key_numbers::both(name);
    let sound = key_numbers::sound(name);
    let take =
        quote!(fn take<'__a>(__slots: &mut Self::Slots<'__a>) -> __bt::keys::Loan<'__a, Self::Type> where Self: '__a);
    let declared = lints::hidden_name(&own);
    out.items.extend(quote! {
        #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
        pub trait #declared: __bt::keys::Split + __bt::keys::SoundsLike<#sound> { type Type: ?::core::marker::Sized; type Access; #take; }

        #[diagnostic::do_not_recommend]
        impl<__T: __bt::keys::Key<#numbers>> #own for __T {
            type Type = __T::Type;
            type Access = __T::Access;
            #[inline(always)]
            #take { <__T as __bt::keys::Key<#numbers>>::take(__slots) }
        }
    });
    own
}

/// Adds a bound that fails if the blackboard lacks `key` but has one that sounds like it, and whose error suggests that.
fn suggest_similar_key(unit: &Unit<'_>, out: &mut Output, key: &Token) {
    let name = key.name();
    let span = unit.input.at(key.span);
    let own = format_ident!("SpeltAs_{name}", span = span);
    if bound_elsewhere(unit, name).is_some() || !out.helpers.insert(Helper::Trait(own.to_string())) {
        return;
    }
    let message = no_such_key(unit, name, key.span, "", "{Board}");
    let numbers = key_numbers::both(name);
    let sound = key_numbers::sound(name);
    let declared = lints::hidden_name(&own);
    out.items.extend(quote! {
        #[diagnostic::on_unimplemented(message = #message, label = "did you mean `{Similar}`?")]
        pub trait #declared<Similar, Board> {}

        #[diagnostic::do_not_recommend]
        impl<Similar, Board: __bt::keys::SpeltKey<#numbers>> #own<Similar, Board> for () {}
    });
    let similar = quote_spanned!(span=> <__B as __bt::keys::SoundsLike<#sound>>);
    out.bounds.add(quote_spanned!(span=> #similar::Found: #own<#similar::Name, __B>));
}

/// `<__B as HasKey>`, for a tree that fits any blackboard.
pub(super) fn any_board_key(unit: &Unit<'_>, out: &mut Output, key: &Token, written: bool) -> TokenStream {
    suggest_similar_key(unit, out, key);
    let has = key_trait(unit, out, key.name(), key.span, false);
    let span = has.span();
    out.bounds.add(quote_spanned!(span=> __B: #has));
    if written {
        out.bounds.add(quote_spanned!(span=> <__B as #has>::Access: __bt::keys::Writable));
    }
    quote_spanned!(span=> <__B as #has>)
}
