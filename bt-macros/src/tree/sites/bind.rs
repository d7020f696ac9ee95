//! The binding of arguments to the ports of users' nodes.

use bt_lang::ir::{Node, Operand, UserArg};
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities::literal_braces;
use super::access::Access;
use super::declare::port_alias;
use crate::rust;
use crate::tree::output::Helper;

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
        let port = port_alias(node, index);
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
        let port = port_alias(node, index);
        let kind = quote!(__bt::ports::KindOf<#leaf, #port>);
        let port_ty = quote!(__bt::ports::ValueOf<#leaf, #port>);
        let (method, value) = match arg.written {
            true => (quote!(receive), self.unique(&arg.value)),
            false => {
                (quote!(feed), self.literals(node, index, &port_ty).unwrap_or_else(|| self.input(&arg.value, &port_ty)))
            }
        };
        let key_ty = self.generic_type(&arg.value);
        let fits = self.fits(node, index, arg, key_ty.is_none() && arg.value.expr.span().file == Place::MACRO);
        let fits = self.via(key_ty.as_ref(), &rust::respan(quote!(#fits<#kind, #port_ty>), span), span);
        let local = format_ident!("__arg{index}", span = span);
        let given = self.cover(&arg.value, &quote!(), &quote!(#local));
        let method = rust::respan(method, span);
        Supply { local, value, converted: quote_spanned!(span=> #fits::#method #given) }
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
        let both_ways = |value: &&Operand| Some(rust::integer_and_float(value.expr.integer()?, self.span(value)));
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
            let both = rust::integer_both_ways(integer, span);
            let port_ty = rust::respan(port_ty.clone(), span);
            return quote_spanned!(span=> &<#port_ty as __bt::number::FromInteger>::literal(#both));
        }
        // Ports are lent without a `&`, but one that is written does no harm.
        let lent = tokens.len() > 1 && tokens[0].is("&") && !tokens[1].is("mut");
        self.shared(&value.slice(usize::from(lent)..tokens.len()))
    }

    /// A trait of the tree's own that stands in for `Feed` or `Receive`, so that rustc names no hidden path.
    ///
    /// The arguments that rustc can underline share one. Each of the others has one whose error names it.
    fn fits(&mut self, node: &Node, index: usize, arg: &UserArg, underlined: bool) -> Ident {
        let (original, signature, method, name) = match arg.written {
            true => (quote!(Receive), quote!(receive(&mut self)), quote!(receive), "FitsWrittenPort"),
            false => (quote!(Feed), quote!(feed(&self)), quote!(feed), "FitsPort"),
        };
        let name = if underlined { format_ident!("{name}") } else { format_ident!("{name}{}_{index}", node.id) };
        if !self.out.helpers.insert(Helper::Trait(name.to_string())) {
            return name;
        }
        let unwrap = "if the key is an `Option`, unwrap it around the node: `With(let value: {T} = key?)< .. >`";
        let (verb, given) = if arg.written { ("writes", "the key holds") } else { ("takes", "is given") };
        let note = if arg.written { "a written key has exactly its port's type" } else { unwrap };
        let message = if underlined {
            format!("this port {verb} `{{T}}`, but {given} `{{Self}}`")
        } else {
            let prefix = literal_braces(&self.unit.input.prefix(arg.value.expr.span()));
            let node = literal_braces(&node.name);
            let value = literal_braces(&arg.value.expr.to_string());
            format!("{prefix}this port of `{node}` {verb} `{{T}}`, but `{value}` is `{{Self}}`")
        };
        self.out.items.extend(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = "`{Self}` does not fit `{T}`", note = #note)]
            pub trait #name<K: __bt::ports::PortKind, T: ?::core::marker::Sized> { fn #signature -> K::Arg<'_>; }

            #[diagnostic::do_not_recommend]
            impl<K: __bt::ports::PortKind, T: ?::core::marker::Sized, V: ?::core::marker::Sized + __bt::ports::#original<K, T>> #name<K, T> for V {
                #[inline(always)]
                fn #signature -> K::Arg<'_> { <V as __bt::ports::#original<K, T>>::#method(self) }
            }
        });
        name
    }
}
