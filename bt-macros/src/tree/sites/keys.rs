//! Keys that are not plain fields: those of a blackboard of unknown type, and globals.

use bt_lang::ast::Key;
use bt_lang::token::{Span as Place, Token};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities::literal_braces;
use crate::rust;
use crate::tree::machine::Machine;

impl Machine<'_> {
    /// A trait that a blackboard has if it has the key `name`. Its error names the key.
    fn key_trait(&mut self, name: &str, place: Place, global: bool) -> Ident {
        let own = format_ident!("Has{}Key_{name}", if global { "Global" } else { "" }, span = self.input.at(place));
        if !self.made.insert(own.to_string()) {
            return own;
        }
        let (prefix, which) = (literal_braces(&self.input.prefix(place)), if global { "global " } else { "" });
        let message = format!("{prefix}the {which}blackboard `{{Self}}` has no key `{name}`");
        let label = format!("`{{Self}}` has no key `{name}`");
        let note = match self.header.bound_names.contains(name) {
            true => format!("`{name}` exists only inside the `With` that declares it"),
            false => format!(
                "correct `{name}` in the tree, or make it a field of `{{Self}}`, which needs `#[derive(Blackboard)]`"
            ),
        };
        let hash = rust::key_hash(name);
        let take = quote!(fn take<'__a>(__slots: &mut Self::Slots<'__a>) -> __bt::keys::Loan<'__a, Self::Type> where Self: '__a);
        self.items.extend(quote! {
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
    pub(super) fn any_board_key(&mut self, key: &Token, written: bool) -> TokenStream {
        let has = self.key_trait(key.name(), key.span, false);
        let span = has.span();
        self.bounds.add(quote_spanned!(span=> __B: #has));
        if written {
            self.bounds.add(quote_spanned!(span=> <__B as #has>::Access: __bt::keys::Writable));
        }
        quote_spanned!(span=> <__B as #has>)
    }

    /// An expression: `&mut` a global key.
    pub(super) fn global(&mut self, key: &Key) -> TokenStream {
        let (name, ty, text) = (self.input.name(&key.name), self.input.rust(&key.ty), key.name.as_str());
        let (function, memory, cx) = (format_ident!("global_{text}"), self.env.memory.clone(), self.env.cx.clone());
        if self.made.insert(function.to_string()) {
            let span = self.input.at(key.name.span);
            let (board_ty, board) = self.globals(&format!("`global {text}`"), key.name.span);
            let body = if key.value.is_some() {
                quote!(__bt::keys::find(#board, #text).unwrap_or(&mut #memory.#name))
            } else {
                let has = self.key_trait(text, key.name.span, true);
                let exactly = quote_spanned!(span=> __bt::data::Exactly<#ty>);
                if self.header.written.context.is_none() || self.header.is_generic() {
                    self.bounds.add(quote_spanned!(span=> #board_ty: #has));
                    self.bounds.add(quote_spanned!(span=> <#board_ty as #has>::Type: #exactly + 'static));
                }
                let key =
                    quote_spanned!(span=> <#board_ty as #has>::take(&mut __bt::keys::Split::split(#board)).into_mut());
                quote_spanned!(span=> <_ as #exactly>::exactly_mut(#key))
            };
            let (args, context) = (self.generic_args(), &self.header.context_ty);
            self.functions.extend(quote! {
                #[inline(always)]
                fn #function<'__g>(#memory: &'__g mut __Memory #args, #cx: &'__g mut #context) -> &'__g mut #ty { #body }
            });
        }
        quote!(Self::#function(#memory, #cx))
    }
}
