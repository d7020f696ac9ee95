//! What built-in nodes ask of the context.
//!
//! Each ability goes through one function, so a context that lacks it gets one error, which names
//! the first node that needs it.

use bt_lang::spec::Ability;
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::rust::{self, literal_braces};
use crate::tree::output::{Helper, Output};
use crate::tree::unit::Unit;

/// One of the context's traits, as an error describes it.
struct Wording {
    name: &'static str,
    /// What a node wants of it.
    gives: &'static str,
    /// Its items, for the suggested impl.
    items: &'static str,
}

/// `<Asker as StandIn<Context>>`, all at `span`. As for a `rule`, the asker is a type parameter unless this is a bound.
fn asked(unit: &Unit<'_>, name: &str, span: Span) -> TokenStream {
    let stand_in = format_ident!("Needs{name}", span = span);
    let context = rust::placed(&unit.header.context_ty, span);
    let asker = if unit.header.has_open_context() { context.clone() } else { quote_spanned!(span=> __Asker) };
    quote_spanned!(span=> <#asker as #stand_in<#context>>)
}

/// Declares a trait that stands in for the context's own, with the items `declared` and `defined`.
fn stand_in(
    unit: &Unit<'_>,
    out: &mut Output,
    who: &str,
    place: Place,
    wording: &Wording,
    [declared, defined]: [TokenStream; 2],
) {
    let Wording { name, gives, items } = wording;
    let who = literal_braces(&format!("{}`{who}`", unit.input.prefix(place)));
    let message = format!("{who} needs {gives}, but the context `{{__T}}` does not implement `{name}`");
    let label = format!("needs `{name}`");
    let note = format!("add `impl {name} for {{__T}} {}`", literal_braces(&format!("{{ {items} }}")));
    let span = unit.input.at(place);
    let own = format_ident!("{name}");
    let stand_in = format_ident!("Needs{name}", span = span);
    out.items.extend(quote! {
        #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
        pub trait #stand_in<__T> { #declared }
        #[diagnostic::do_not_recommend]
        impl<__Asker, __T: __core::#own> #stand_in<__T> for __Asker { #defined }
    });
    let context = &unit.header.context_ty;
    if unit.header.has_open_context() {
        out.bounds.add(quote_spanned!(span=> #context: #stand_in<#context>));
    }
}

/// Declares the function of each ability that some node's spec needs.
pub fn declare_abilities(unit: &Unit<'_>, out: &mut Output) {
    for node in unit.nodes.values() {
        // What the node always needs comes first.
        for need in unit.spec(node).needs.iter().rev() {
            if out.helpers.insert(Helper::Ability(need.ability.name())) {
                declare_ability(unit, out, &node.name, node.span, need.ability);
            }
        }
    }
    // The tree itself reads the time, for the deadlines that its subtrees may keep.
    if unit.deadline_unit().is_some() && out.helpers.insert(Helper::Ability(Ability::Clock.name())) {
        declare_ability(unit, out, "deadline_unit", unit.header.written.name.span, Ability::Clock);
    }
}

/// Declares `fn method(cx, ..)`, which calls the ability's method of that name.
fn declare_ability(unit: &Unit<'_>, out: &mut Output, who: &str, place: Place, ability: Ability) {
    let (gives, items) = match ability {
        Ability::Clock => ("the time", "fn now(&self) -> Timestamp { .. }"),
        Ability::RandomBits => ("random numbers", "fn random_bits(&mut self) -> u32 { .. }"),
        Ability::Logger => ("a log", "fn log(&mut self, level: bt_core::Level, message: core::fmt::Arguments) { .. }"),
    };
    let (method, returns) = match ability {
        Ability::Clock => (quote!(now), quote!(__core::Timestamp)),
        Ability::RandomBits => (quote!(random_bits), quote!(::core::primitive::u32)),
        Ability::Logger => (quote!(log), quote!(())),
    };
    let params =
        (ability == Ability::Logger).then(|| quote!(__level: __core::Level, __message: ::core::fmt::Arguments<'_>));
    let args = params.as_ref().map(|_| quote!(__level, __message));
    let own = format_ident!("{}", ability.name());
    let signature = quote!(fn #method(__cx: &mut __T, #params) -> #returns);
    let code = [quote!(#signature;), quote!(#[inline(always)] #signature { __core::#own::#method(__cx, #args) })];
    stand_in(unit, out, who, place, &Wording { name: ability.name(), gives, items }, code);
    let context = &unit.header.context_ty;
    let span = unit.input.at(place);
    let cx = Ident::new("__cx", span);
    let asked = asked(unit, ability.name(), span);
    let call = quote_spanned!(span=> #asked::#method(#cx, #args));
    out.functions.extend(quote!(#[inline(always)] fn #method(#cx: &mut #context, #params) -> #returns { #call }));
}

/// An expression: the time.
pub fn now(unit: &Unit<'_>) -> TokenStream {
    let cx = unit.local("__cx");
    quote!(Self::now(#cx))
}

/// An expression: 32 random bits.
pub fn random_bits(unit: &Unit<'_>) -> TokenStream {
    let cx = unit.local("__cx");
    quote!(Self::random_bits(#cx))
}

/// An expression that logs the arguments of `format_args!`.
pub fn log(unit: &Unit<'_>, level: &TokenStream, message: &TokenStream) -> TokenStream {
    let cx = unit.local("__cx");
    quote!(Self::log(#cx, __core::Level::#level, ::core::format_args!(#message)))
}

/// The type of the global blackboard, and an expression that borrows it.
pub(super) fn globals(unit: &Unit<'_>, out: &mut Output, who: &str, place: Place) -> (TokenStream, TokenStream) {
    if out.helpers.insert(Helper::Ability("Globals")) {
        let items = "type Keys = ..; fn globals(&mut self) -> &mut Self::Keys { .. }";
        let signature = quote!(fn globals(__cx: &mut __T) -> &mut Self::Keys);
        let declared = quote!(type Keys: __core::Blackboard; #signature;);
        let defined = quote!(type Keys = __T::Keys; #[inline(always)] #signature { __core::Globals::globals(__cx) });
        stand_in(
            unit,
            out,
            who,
            place,
            &Wording { name: "Globals", gives: "the global blackboard", items },
            [declared, defined],
        );
    }
    // Every use has the span of the first `global`, so that rustc merges their errors.
    let span = unit.input.at(unit.tree.globals.first().map_or(place, |first| first.name.span));
    let asked = asked(unit, "Globals", span);
    (quote_spanned!(span=> #asked::Keys), quote_spanned!(span=> #asked::globals(__cx)))
}
