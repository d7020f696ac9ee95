//! What built-in nodes ask of the context.
//!
//! Each ability goes through one function, so a context that lacks it gets one error, which names
//! the first node that needs it.

use bt_lang::ir::Node;
use bt_lang::token::Span as Place;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use crate::tree::machine::Machine;

/// One of the context's traits.
struct Ability<'a> {
    name: &'a str,
    /// What a node wants of it.
    gives: &'a str,
    /// Its items, for the suggested impl.
    items: &'a str,
    /// Items of the trait that stands in for it, and of its impl.
    declared: TokenStream,
    defined: TokenStream,
}

/// `text` for `on_unimplemented`, where braces are placeholders.
pub(super) fn literal_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

impl Machine<'_> {
    /// `<Context as NeedsX>`, the first time that the ability is asked for.
    fn require(&mut self, who: &str, place: Place, ability: &Ability<'_>) -> Option<TokenStream> {
        let Ability { name, gives, items, declared, defined } = ability;
        if !self.made.insert(name.to_string()) {
            return None;
        }
        let (prefix, who) = (literal_braces(&self.input.prefix(place)), literal_braces(who));
        let message = format!("{prefix}{who} needs {gives}, but the context `{{Self}}` does not implement `{name}`");
        let label = format!("needs `{name}`");
        let note = format!("add `impl {name} for {{Self}} {}`", literal_braces(&format!("{{ {items} }}")));
        let span = self.input.at(place);
        let (own, stand_in) = (format_ident!("{name}"), format_ident!("Needs{name}", span = span));
        self.items.extend(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
            pub trait #stand_in { #declared }
            #[diagnostic::do_not_recommend]
            impl<__T: __core::#own> #stand_in for __T { #defined }
        });
        let context = &self.header.context_ty;
        if self.header.written.context.is_none() || self.header.is_generic() {
            self.bounds.add(quote_spanned!(span=> #context: #stand_in));
        }
        Some(quote_spanned!(span=> <_ as #stand_in>))
    }

    /// Declares `fn method(cx, ..)`, which calls the method of that name, and gives the start of a call to it.
    fn forward(
        &mut self,
        node: &Node,
        (name, gives, items): (&str, &str, &str),
        method: &str,
        params: &TokenStream,
        returns: &TokenStream,
        args: &TokenStream,
    ) -> TokenStream {
        let (own, method) = (format_ident!("{name}"), format_ident!("{method}"));
        let signature = quote!(fn #method(__cx: &mut Self, #params) -> #returns);
        let defined = quote!(#[inline(always)] #signature { __core::#own::#method(__cx, #args) });
        let ability = Ability { name, gives, items, declared: quote!(#signature;), defined };
        if let Some(stand_in) = self.require(&format!("`{}`", node.name), node.span, &ability) {
            let (context, span) = (&self.header.context_ty, self.input.at(node.span));
            let cx = proc_macro2::Ident::new("__cx", span);
            let call = quote_spanned!(span=> #stand_in::#method(#cx, #args));
            self.functions
                .extend(quote!(#[inline(always)] fn #method(#cx: &mut #context, #params) -> #returns { #call }));
        }
        quote!(Self::#method)
    }

    /// An expression: the time.
    pub fn now(&mut self, node: &Node) -> TokenStream {
        let clock = ("Clock", "the time", "fn now(&self) -> Timestamp { .. }");
        let (now, cx) =
            (self.forward(node, clock, "now", &quote!(), &quote!(__core::Timestamp), &quote!()), &self.env.cx);
        quote!(#now(#cx))
    }

    /// An expression: 32 random bits.
    pub fn random_bits(&mut self, node: &Node) -> TokenStream {
        let random = ("RandomBits", "random numbers", "fn random_bits(&mut self) -> u32 { .. }");
        let (bits, cx) = (
            self.forward(node, random, "random_bits", &quote!(), &quote!(::core::primitive::u32), &quote!()),
            &self.env.cx,
        );
        quote!(#bits(#cx))
    }

    /// An expression that logs the arguments of `format_args!`.
    pub fn log(&mut self, node: &Node, level: &TokenStream, message: &TokenStream) -> TokenStream {
        let logger =
            ("Logger", "a log", "fn log(&mut self, level: bt_core::Level, message: core::fmt::Arguments) { .. }");
        let params = quote!(__level: __core::Level, __message: ::core::fmt::Arguments<'_>);
        let (log, cx) =
            (self.forward(node, logger, "log", &params, &quote!(()), &quote!(__level, __message)), &self.env.cx);
        quote!(#log(#cx, __core::Level::#level, ::core::format_args!(#message)))
    }

    /// The type of the global blackboard, and an expression that borrows it.
    pub(super) fn globals(&mut self, who: &str, place: Place) -> (TokenStream, TokenStream) {
        let signature = quote!(fn globals(__cx: &mut Self) -> &mut Self::Keys);
        let ability = Ability {
            name: "Globals",
            gives: "the global blackboard",
            items: "type Keys = ..; fn globals(&mut self) -> &mut Self::Keys { .. }",
            declared: quote!(type Keys: __core::Blackboard; #signature;),
            defined: quote!(type Keys = __T::Keys; #[inline(always)] #signature { __core::Globals::globals(__cx) }),
        };
        self.require(who, place, &ability);
        // Every use has the span of the first `global`, so that rustc merges their errors.
        let span = self.input.at(self.tree.globals.first().map_or(place, |first| first.name.span));
        let (context, cx) = (crate::rust::placed(&self.header.context_ty, span), proc_macro2::Ident::new("__cx", span));
        (
            quote_spanned!(span=> <#context as NeedsGlobals>::Keys),
            quote_spanned!(span=> <#context as NeedsGlobals>::globals(#cx)),
        )
    }
}
