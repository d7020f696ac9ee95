//! The arguments of built-in nodes that have children or wait.

use bt_lang::ir::{Binding, Event, Node, Operand};
use bt_lang::literal::Literal;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::typed::Typed;
use crate::rust;
use crate::tree::machine::Machine;

/// The calls that `ForEach` and `Filter` make.
pub(in crate::tree) struct EachSites {
    /// Empties `kept`, and gives the list's length.
    pub begin: TokenStream,
    /// Writes the element at `__index` to the item key, and says whether there is one.
    pub fetch: TokenStream,
    /// Pushes the item to `kept`, and says whether it fitted.
    pub keep: Option<TokenStream>,
}

impl Machine<'_> {
    /// An expression: a duration in microseconds.
    pub fn micros(&mut self, node: &Node, name: &str, duration: &Operand) -> TokenStream {
        match duration.expr.literal() {
            Some(Literal::Duration(micros)) => quote!(#micros),
            _ => self.site(node, name, &[], &quote!(::core::primitive::u64), |access| {
                access.convert(duration, &quote!(TimeSpan), &quote!(micros))
            }),
        }
    }

    /// An expression: a count as a `u32`.
    pub fn count(&mut self, node: &Node, count: &Operand) -> TokenStream {
        self.site(node, "count", &[], &quote!(::core::primitive::u32), |access| {
            access.convert(count, &quote!(Integer), &quote!(count))
        })
    }

    /// An expression: any number as an `f64`.
    pub fn number(&mut self, node: &Node, name: &str, number: &Operand) -> TokenStream {
        self.site(node, name, &[], &quote!(::core::primitive::f64), |access| {
            access.convert(number, &quote!(Number), &quote!(float))
        })
    }

    /// An expression: the child that `RandomChoice` picks, as an `Option`.
    pub fn pick(&mut self, node: &Node, weights: Option<&Operand>) -> TokenStream {
        let (bits, count) = (self.random_bits(node), node.children.len());
        let Some(weights) = weights else { return quote!(__bt::random::index(#count, || #bits)) };
        let weights = self.site(node, "weights", &[], &quote!([::core::primitive::f64; #count]), |access| {
            if let Some(elements) = weights.elements() {
                let elements = elements.iter().map(|weight| access.convert(weight, &quote!(Number), &quote!(float)));
                return quote!([#(#elements),*]);
            }
            let Typed { code, ty, span } = access.list(weights, access.is_open([weights]));
            let number = access.via(ty.as_ref(), &quote!(__bt::number::Number), span);
            quote_spanned! {span=>
                let __list = #code;
                ::core::array::from_fn(|__index| __list.get(__index).map_or(0.0, |__weight| #number::float(*__weight)))
            }
        });
        quote!(__bt::random::weighted(&#weights, || #bits))
    }

    /// An expression: the value of a `With` key, as an `Option`.
    pub fn binding(&mut self, node: &Node, index: usize, Binding { ty, value, unwrap, .. }: &Binding) -> TokenStream {
        let ty = self.input.rust(ty);
        let optional = quote!(::core::option::Option<#ty>);
        let wanted = if *unwrap { optional.clone() } else { ty.clone() };
        self.site(node, &format!("key{index}_"), &[], &optional, |access| {
            let span = access.span(value);
            let code = match (access.generic_type(value), value.expr.integer()) {
                (Some(key_ty), _) => {
                    let (exactly, key) =
                        (access.via(Some(&key_ty), &quote!(__bt::data::Exactly<#wanted>), span), access.shared(value));
                    quote_spanned!(span=> ::core::clone::Clone::clone(#exactly::exactly(#key)))
                }
                (None, Some(integer)) => {
                    let both = rust::integer_both_ways(integer, span);
                    quote_spanned!(span=> <#wanted as __bt::number::FromInteger>::literal(#both))
                }
                (None, None) if value.expr.is_place() => {
                    let key = access.shared(value);
                    quote_spanned!(span=> ::core::clone::Clone::clone(<_ as __bt::data::Bind<#wanted>>::bind(#key)))
                }
                (None, None) => access.read(value),
            };
            let result = if *unwrap {
                quote_spanned!(span=> __value)
            } else {
                quote_spanned!(span=> ::core::option::Option::Some(__value))
            };
            quote_spanned!(span=> let __value: #wanted = #code; #result)
        })
    }

    /// An expression: whether `__query` sends an `event`, which is then written to `key`.
    pub fn hears(&mut self, node: &Node, Event { ty: event, is, key }: &Event) -> TokenStream {
        if let Some(name) = event.text() {
            return self.hears_named(node, &name, None, &[]);
        }
        let (event, span) = (self.input.rust(event), self.input.at(event.span()));
        let query = [("__query", quote!(&mut __bt::command::Query<'_>))];
        self.site(node, "hear", &query, &quote!(::core::primitive::bool), |access| {
            let wanted = is.as_ref().map_or(quote!(true), |is| {
                if access.is_open([is]) {
                    access.needs_named_board(is.expr.span(), "it cannot compare an event with them");
                }
                let (event, value) = (proc_macro2::Ident::new("__event", span), access.shared(is));
                quote_spanned!(access.span(is)=> *#event == *#value)
            });
            let write = key.as_ref().map(|key| {
                let open = access.is_open([key]);
                let value = Typed {
                    code: quote_spanned!(span=> <#event as ::core::clone::Clone>::clone(__event)),
                    ty: Some(event.clone()),
                    span,
                };
                let store = access.store(&value, key, open);
                quote!(#store;)
            });
            let heard = quote_spanned!(span=> __query.hear::<#event>(|__event| #wanted));
            quote_spanned!(span=> if let ::core::option::Option::Some(__event) = #heard { #write true } else { false })
        })
    }

    /// An expression: whether `__query` is the event `name` for `target`, whose parts are then written to `keys`.
    pub fn hears_named(
        &mut self,
        node: &Node,
        name: &str,
        target: Option<&Binding>,
        keys: &[(usize, Operand)],
    ) -> TokenStream {
        let is_wanted = target.map_or(quote!(__target.is_none()), |binding| {
            let span = self.input.at(binding.ty.span());
            let key = proc_macro2::Ident::new(&self.bound_key((node.id, 0)).to_string(), span);
            let wanted = match binding.is_list_of_targets() {
                true => quote_spanned!(span=> &#key[..]),
                false => quote_spanned!(span=> ::core::slice::from_ref(&*#key)),
            };
            let target = quote!(__target);
            quote_spanned!(span=> __bt::detached::is_among(#target, #wanted))
        });
        let (query, local) = ([("__query", quote!(&mut __bt::command::Query<'_>))], self.local("__query"));
        self.site(node, "hear", &query, &quote!(::core::primitive::bool), |access| {
            let writes = keys.iter().map(|(part, key)| {
                if access.is_open([key]) {
                    access.needs_named_board(key.expr.span(), "it cannot write an event to them");
                }
                let (place, part) = (access.unique(key), quote!(__bt::detached::part(__event, #part)));
                quote_spanned!(access.span(key)=> __bt::detached::Receiver(#place).receive(#part);)
            });
            quote! {
                use __bt::detached::Receive as _;
                let ::core::option::Option::Some(__event) = #local.hear_named(#name, |__target| #is_wanted) else { return false };
                #(#writes)*
                true
            }
        })
    }

    pub fn each_sites(&mut self, node: &Node, list: &Operand, item: &Operand, kept: Option<&Operand>) -> EachSites {
        let (count, answer) = (quote!(::core::primitive::u32), quote!(::core::primitive::bool));
        let begin = self.site(node, "begin", &[], &count, |access| {
            let Typed { code, span, .. } = access.list(list, access.is_open([list, item]));
            let clear = kept.map(|kept| access.on_list(node, kept, "clear", &TokenStream::new())).into_iter();
            quote_spanned!(span=> #(#clear;)* let __list = #code; __bt::number::Integer::count(__list.len()))
        });
        let fetch = self.site(node, "fetch", &[("__index", count)], &answer, |access| {
            let index =
                quote_spanned!(access.span(list)=> ::core::option::Option::Some(__index as ::core::primitive::usize));
            access.copy_element(list, &index, item, access.is_open([list, item]))
        });
        let keep = kept.map(|kept| {
            self.site(node, "keep", &[], &answer, |access| {
                if access.is_open([list, item]) {
                    access.needs_named_board(node.span, "it cannot use `Filter`");
                }
                let (Typed { code: list, span, .. }, item) = (access.list(list, false), access.shared(item));
                let push = access.on_list(node, kept, "push", &quote_spanned!(span=> __item));
                quote_spanned!(span=> __bt::data::stored_element(#list, #item).is_none_or(|__item| __bt::data::Pushed::fitted(#push)))
            })
        });
        EachSites { begin, fetch, keep }
    }
}
