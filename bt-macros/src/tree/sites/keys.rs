//! Keys that are not plain fields: those of a blackboard of unknown type, globals, and those that need our own error.

use bt_lang::ast::Key;
use bt_lang::token::{Span as Place, Token};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities;
use crate::lints;
use crate::rust::{self, literal_braces};
use crate::tree::output::{Helper, Output};
use crate::tree::unit::Unit;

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
fn key_trait(unit: &Unit<'_>, out: &mut Output, name: &str, place: Place, global: bool) -> Ident {
    let own = format_ident!("Has{}Key_{name}", if global { "Global" } else { "" }, span = unit.input.at(place));
    if !out.helpers.insert(Helper::Trait(own.to_string())) {
        return own;
    }
    let message = no_such_key(unit, name, place, if global { "global " } else { "" }, "{Self}");
    let label = format!("`{{Self}}` has no key `{name}`");
    let fix =
        format!("correct `{name}` in the tree, or make it a field of `{{Self}}`, which needs `#[derive(Blackboard)]`");
    let note = bound_elsewhere(unit, name).unwrap_or(fix);
    let numbers = rust::key_numbers(name);
    let sound = rust::key_sound(name);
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
    let numbers = rust::key_numbers(name);
    let sound = rust::key_sound(name);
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

/// An expression: `&mut` a global key.
pub(super) fn global(unit: &Unit<'_>, out: &mut Output, key: &Key) -> TokenStream {
    let tuple = globals(unit, out, &[key]);
    quote!(#tuple.0)
}

/// An expression: a tuple of `&mut` each of these global keys. One that has a first value must be alone.
pub(super) fn globals(unit: &Unit<'_>, out: &mut Output, keys: &[&Key]) -> TokenStream {
    let position = |key: &&Key| unit.tree.globals.iter().position(|other| std::ptr::eq(*key, other));
    let positions: Vec<String> = keys.iter().filter_map(position).map(|position| position.to_string()).collect();
    let function = format_ident!("globals{}", positions.join("_"));
    let first = keys[0];
    let memory = first.value.is_some().then(|| unit.local("__memory"));
    let memory = memory.as_slice();
    let cx = unit.local("__cx");
    if out.helpers.insert(Helper::Global(function.to_string())) {
        let text = first.name.as_str();
        let span = unit.input.at(first.name.span);
        let (board_ty, board) = abilities::globals(unit, out, &format!("global {text}"), first.name.span);
        let body = if let [memory] = memory {
            let name = unit.input.name(&first.name);
            quote!((__bt::keys::find(#board, #text).unwrap_or(&mut #memory.#name),))
        } else {
            let takes = keys.iter().map(|key| take_global(unit, out, key, &board_ty));
            let slots = unit.local("__slots");
            let split = quote_spanned!(span=> __bt::keys::Split::split(#board));
            quote!(let #slots = &mut #split; (#(#takes,)*))
        };
        let types = keys.iter().map(|key| unit.input.rust(&key.ty));
        let args = unit.header.generics.split_for_impl().1;
        let context = &unit.header.context_ty;
        out.functions.extend(quote! {
            #[inline(always)]
            fn #function<'__g>(#(#memory: &'__g mut __Memory #args,)* #cx: &'__g mut #context) -> (#(&'__g mut #types,)*) { #body }
        });
    }
    quote!(Self::#function(#(#memory,)* #cx))
}

/// An expression that takes `key` from the `__slots` of the global blackboard.
fn take_global(unit: &Unit<'_>, out: &mut Output, key: &Key, board_ty: &TokenStream) -> TokenStream {
    let ty = unit.input.rust(&key.ty);
    let span = unit.input.at(key.name.span);
    let has = key_trait(unit, out, key.name.as_str(), key.name.span, true);
    let exactly = quote_spanned!(span=> __bt::data::Exactly<#ty>);
    if unit.header.has_open_context() {
        out.bounds.add(quote_spanned!(span=> #board_ty: #has));
        out.bounds.add(quote_spanned!(span=> <#board_ty as #has>::Type: #exactly + 'static));
    }
    quote_spanned!(span=> <_ as #exactly>::exactly_mut(<#board_ty as #has>::take(__slots).into_mut()))
}
