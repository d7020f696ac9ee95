//! The binding of arguments to the ports of users' nodes.

use bt_lang::ir::{Node, Operand, UserArg};
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::access::Access;
use super::declare::port_of;
use crate::literals;
use crate::rust::{self, literal_braces};
use crate::tree::output::Helper;

/// A trait of the tree's own that stands in for one of `bt-core`'s `ports`, and words its error.
#[derive(Clone, Copy, Debug, PartialEq)]
enum StandIn {
    /// `Receive`.
    Written,
    /// `Feed`.
    Read,
    /// `FeedOnceUnwrapped`.
    OnceUnwrapped,
    /// `Feed`, after the one above, so that only an `Option` can fail it.
    AsItIs,
}

/// Whether a value is a borrowed constant or a closure, which fit `&'static` and `fn` ports only by Rust's coercions.
fn is_coerced(value: &Operand) -> bool {
    let coerces =
        matches!(&value.expr.0[..], [first, second, ..] if first.is("|") || (first.is("&") && !second.is("mut")));
    coerces && value.keys.is_empty()
}

/// How one argument becomes what its port takes.
pub(super) struct Supply {
    /// The variable for `value`.
    pub local: Ident,
    /// A reference to the argument.
    pub value: TokenStream,
    /// What the port takes, made from `local`.
    pub converted: TokenStream,
}

impl Access<'_> {
    /// The statements that put one argument in `__ports`.
    pub fn bind(&mut self, node: &Node, leaf: &TokenStream, index: usize, arg: &UserArg) -> TokenStream {
        let span = self.span(&arg.value);
        let port = port_of(self.unit, node, index);
        let kind = quote!(__bt::ports::KindOf<#leaf, #port>);
        if is_coerced(&arg.value) {
            let value = self.read(&arg.value);
            let local = self.unit.local(&format!("__arg{index}"));
            return quote_spanned! {span=>
                let #local: <#kind as __bt::ports::PortKind>::Arg<'_> = #value;
                <#leaf as __bt::ports::Port<#port>>::put(&mut __ports, #local);
            };
        }
        let Supply { local, value, converted } = self.supply(node, leaf, index, arg);
        quote_spanned!(span=> let #local = #value; <#leaf as __bt::ports::Port<#port>>::put(&mut __ports, #converted);)
    }

    pub(super) fn supply(&mut self, node: &Node, leaf: &TokenStream, index: usize, arg: &UserArg) -> Supply {
        let span = self.span(&arg.value);
        let port = port_of(self.unit, node, index);
        let kind = quote!(__bt::ports::KindOf<#leaf, #port>);
        let port_ty = quote!(__bt::ports::ValueOf<#leaf, #port>);
        let method = Ident::new(if arg.written { "receive" } else { "feed" }, span);
        let value = match arg.written {
            true => self.unique(&arg.value),
            false => self.literals(node, index, &port_ty).unwrap_or_else(|| self.input(&arg.value, &port_ty)),
        };
        let key_ty = self.generic_type(&arg.value);
        let local = format_ident!("__arg{index}", span = span);
        let given = self.cover(&arg.value, &quote!(), &quote!(#local));
        let mut ask = |stand_in| {
            let underlined = key_ty.is_none() && arg.value.expr.span().file == Place::MACRO;
            let name = self.declare_stand_in(stand_in, node, index, arg, underlined);
            let port = rust::respan(quote!(#kind, #port_ty), span);
            // A bound can leave nothing to be inferred.
            let choice = (stand_in == StandIn::OnceUnwrapped && key_ty.is_none()).then(|| quote_spanned!(span=> , _));
            match &key_ty {
                Some(key_ty) => self.via(Some(key_ty), &quote_spanned!(span=> #name<#key_ty, #port>), span),
                None => quote_spanned!(span=> <__Asker as #name<_, #port #choice>>),
            }
        };
        let converted = if arg.written || arg.value.keys.is_empty() {
            let fits = ask(if arg.written { StandIn::Written } else { StandIn::Read });
            quote_spanned!(span=> #fits::#method #given)
        } else {
            // A key may be an `Option` that wants unwrapping, which has an error of its own.
            let unwrapped = ask(StandIn::OnceUnwrapped);
            let fits = ask(StandIn::AsItIs);
            quote_spanned!(span=> { #unwrapped::check #given; #fits::#method #given })
        };
        Supply { local, value, converted }
    }

    /// If the leaves that share `node`'s site differ in an argument, a reference to that of the leaf `__which`.
    fn literals(&mut self, node: &Node, index: usize, port_ty: &TokenStream) -> Option<TokenStream> {
        let unit = self.unit;
        let values: Vec<&Operand> =
            unit.analysis.sharing.groups[&node.id].iter().map(|id| &unit.nodes[id].op.args()[index].value).collect();
        if values.iter().all(|value| value.expr == values[0].expr) {
            return None;
        }
        let span = self.span(values[0]);
        let which = unit.local("__which");
        let both_ways = |value: &&Operand| Some(literals::integer_and_float(value.expr.integer()?, self.span(value)));
        if let Some((integers, floats)) = values.iter().map(both_ways).collect::<Option<(Vec<_>, Vec<_>)>>() {
            let port_ty = rust::respan(port_ty.clone(), span);
            let both = quote_spanned!(span=> [#(#integers),*][#which], [#(#floats),*][#which]);
            return Some(quote_spanned!(span=> &<#port_ty as __bt::number::FromInteger>::literal(#both)));
        }
        let literals = values.iter().map(|value| self.read(value));
        Some(quote_spanned!(span=> &[#(#literals),*][#which]))
    }

    /// A reference to the value of an input.
    fn input(&mut self, value: &Operand, port_ty: &TokenStream) -> TokenStream {
        let span = self.span(value);
        let tokens = &value.expr.0;
        if let Some(integer) = value.expr.integer() {
            let number = literals::integer_as(integer, &rust::respan(port_ty.clone(), span), span);
            return quote_spanned!(span=> &#number);
        }
        // Ports are lent without a `&`, but one that is written does no harm.
        let lent = tokens.len() > 1 && tokens[0].is("&") && !tokens[1].is("mut");
        self.shared(&value.slice(usize::from(lent)..tokens.len()))
    }

    /// Declares and names a trait that any type has if a `V` fits a port of the kind `K` and the type `T`, like a `rule`.
    ///
    /// The arguments that rustc can underline share one. Each of the others has one whose error names it.
    fn declare_stand_in(
        &mut self,
        stand_in: StandIn,
        node: &Node,
        index: usize,
        arg: &UserArg,
        underlined: bool,
    ) -> Ident {
        let name = if underlined {
            format!("FitsPort{stand_in:?}")
        } else {
            format!("FitsPort{stand_in:?}{}_{index}", node.id)
        };
        let is_new = self.out.helpers.insert(Helper::Trait(name.clone()));
        let name = format_ident!("{name}");
        if !is_new {
            return name;
        }
        let (verb, given) = if arg.written { ("writes", "the key holds") } else { ("takes", "is given") };
        let message = if underlined {
            format!("this port {verb} `{{T}}`, but {given} `{{V}}`")
        } else {
            let prefix = literal_braces(&self.unit.input.prefix(arg.value.expr.span()));
            let node = literal_braces(&node.name);
            let value = literal_braces(&arg.value.expr.to_string());
            format!("{prefix}this port of `{node}` {verb} `{{T}}`, but `{value}` is `{{V}}`")
        };
        let note = match stand_in {
            StandIn::Written => Some("a written key has exactly its port's type"),
            StandIn::AsItIs => Some("unwrap the `Option` around the node: `With(let value: {T} = key?)< .. >`"),
            StandIn::Read | StandIn::OnceUnwrapped => None,
        };
        let note = note.into_iter();
        let items = stand_in_items(stand_in, &name, underlined);
        self.out.items.extend(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = "`{V}` does not fit `{T}`" #(, note = #note)*)]
            #items
        });
        name
    }
}

/// The trait `name`, and its impls.
fn stand_in_items(stand_in: StandIn, name: &Ident, underlined: bool) -> TokenStream {
    let any_size = quote!(?::core::marker::Sized);
    let params = quote!(V: #any_size, K: __bt::ports::PortKind, T: #any_size);
    let (original, method, borrow) = match stand_in {
        StandIn::Written => (quote!(Receive), quote!(receive), quote!(&mut)),
        StandIn::Read | StandIn::AsItIs => (quote!(Feed), quote!(feed), quote!(&)),
        // A lent port takes whatever has `Borrow`, so only `Choice` keeps the impl for an `Option` apart from that.
        StandIn::OnceUnwrapped => {
            return quote! {
                pub trait #name<#params, Choice = ()> { #[inline(always)] fn check(_: &V) {} }

                #[diagnostic::do_not_recommend]
                impl<Asker: #any_size, #params> #name<V, K, T> for Asker where V: __bt::ports::FeedOnceUnwrapped<K> {}

                #[diagnostic::do_not_recommend]
                impl<Asker: #any_size, T: 'static> #name<::core::option::Option<T>, __bt::ports::Lent<T>, T, ((),)> for Asker {}
            };
        }
    };
    // Statements are checked in turn, but bounds all together.
    let required = if stand_in == StandIn::AsItIs && !underlined { &quote!(LaterFeed) } else { &original };
    let signature = quote!(fn #method(__value: #borrow V) -> K::Arg<'_>);
    quote! {
        pub trait #name<#params> { #signature; }

        #[diagnostic::do_not_recommend]
        impl<Asker: #any_size, #params> #name<V, K, T> for Asker where V: __bt::ports::#required<K> {
            #[inline(always)]
            #signature { <V as __bt::ports::#original<K>>::#method(__value) }
        }
    }
}
