//! The built-in leaves that read and write keys. Each site says whether its node succeeded.

use bt_lang::ir::{Data, Format, Node, Op, Operand, Outcome, Piece};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::access::Access;
use super::typed::{Like, Typed};
use super::{Site, clauses};
use crate::rust::literal_braces;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::{lints, literals};

/// An expression that runs a constant or a data node, and says whether it succeeded.
pub fn instant(scope: &Scope<'_>, out: &mut Output, node: &Node) -> TokenStream {
    let Op::Data(data) = &node.op else { return holds(scope, node) };
    if let Some(call) = clauses::site(scope, out, node) {
        return call;
    }
    Site::new("data", quote!(::core::primitive::bool)).emit(scope, out, node, |access| access.data(node, data))
}

/// An expression that tests a condition whose site is there already. Any other leaf of the user's holds untested.
pub fn holds(scope: &Scope<'_>, node: &Node) -> TokenStream {
    if let Op::Const(outcome) = node.op {
        return (outcome == Outcome::Success).into_token_stream();
    }
    if let Some(&(site, which)) = scope.unit.analysis.sharing.seats.get(&node.id) {
        let precheck = scope.call_unobserved("leaf", site, &quote!(#which, __bt::leaf::Phase::Precheck));
        return quote!((#precheck == __core::Status::Success));
    }
    let site = format_ident!("data{}", node.id);
    let args = &scope.args;
    let nobody = clauses::nobody(scope.unit, node);
    let probe = scope.unit.probe();
    quote!(__bt::hidden_writes::Holds::holds(Self::#site(#args #nobody), #probe))
}

impl Access<'_> {
    fn data(&mut self, node: &Node, data: &Data) -> TokenStream {
        let span = self.unit.input.at(node.span);
        match data {
            Data::Check(test) => self.check(test),
            Data::IsNull { key, wanted } => {
                let Typed { code, ty, span } = self.borrowed(key, self.is_open(&[key]));
                let nullable = self.rule(ty.as_ref(), &quote!(Nullable), span);
                quote_spanned!(span=> #nullable::is_none(#code) == #wanted)
            }
            Data::Includes { list, item } => self.includes(list, item),
            Data::Let { value, out } => {
                let open = self.is_open(&[value, out]);
                let value = self.owned_like(value, &Like::Key(out), open);
                let store = self.store(&value, out, open);
                quote!(#store; true)
            }
            Data::MapGet { map, key, out } => {
                self.require_closed(node, &[map, key, out]);
                let get = format_ident!("get", span = self.span(map));
                let map = self.shared(map);
                let key = self.map_key(key);
                let store = self.store(&Typed { code: quote_spanned!(span=> __found), ty: None, span }, out, false);
                let hidden_if = lints::hidden_if(span);
                let found = quote_spanned!(span=> ::core::option::Option::<&_>::cloned((#map).#get(#key)));
                quote_spanned!(span=> #hidden_if let ::core::option::Option::Some(__found) = #found { #store; true } else { false })
            }
            Data::MapSet { value, map, key } => self.map_set(node, value, map, key),
            Data::Index { list, index, out } => {
                let position = self.convert(index, &quote!(Integer), &quote!(index));
                self.copy_element(list, &position, out, self.is_open(&[list, out]))
            }
            Data::RandomIndex { list, out } => {
                let bits = super::random_bits(self.unit);
                let position = quote_spanned!(span=> __bt::random::index(__list.len(), || #bits));
                self.copy_element(list, &position, out, self.is_open(&[list, out]))
            }
            Data::Push { item, list } => self.push(node, item, list),
            Data::Concat { first, second, out } => self.concat(node, first, second, out),
            Data::Random { min, max, out } => self.random(min, max, out),
            Data::Math { function, draws, values, out } => {
                let values: Vec<_> =
                    values.iter().map(|value| self.convert(value, &quote!(Number), &quote!(float))).collect();
                let bits = if *draws { super::random_bits(self.unit) } else { quote!(0) };
                let function = format_ident!("{function}", span = span);
                let result =
                    Typed { code: quote_spanned!(span=> __result), ty: Some(quote!(::core::primitive::f64)), span };
                let store = self.store(&result, out, self.is_open(&[out]));
                quote_spanned! {span=>
                    let __result = __bt::math::#function(&[#(#values),*], &mut || #bits);
                    if __result.is_nan() { false } else { #store; true }
                }
            }
            Data::Now(key) => {
                let now = super::now(self.unit);
                let Typed { code, ty, span } = self.written(key, self.is_open(&[key]));
                let time = self.rule(ty.as_ref(), &quote!(FromTimestamp), span);
                let place = lints::dereference(&code, span);
                quote_spanned!(span=> #place = #time::from_timestamp(#now); true)
            }
            Data::Log { level, message } => self.log(level, message),
        }
    }

    /// Maps and growing lists are used through their own methods, which needs their types.
    fn require_closed(&mut self, node: &Node, operands: &[&Operand]) {
        if self.is_open(operands) {
            self.needs_named_board(node.span, &format!("it cannot use `{}`", node.name));
        }
    }

    /// `Growing(&mut list)`.
    fn growing(&mut self, node: &Node, list: &Operand) -> TokenStream {
        self.require_closed(node, &[list]);
        let key = self.unique(list);
        quote_spanned!(self.span(list)=> __bt::data::Growing(#key))
    }

    /// A call of `method` on the list that a node writes. If the key is no list, every such call gives the same error.
    pub fn on_list(&mut self, node: &Node, list: &Operand, method: &str, argument: &TokenStream) -> TokenStream {
        let span = self.span(list);
        let list = self.growing(node, list);
        let method = format_ident!("{method}", span = span);
        quote_spanned!(span=> <__Asker as __bt::data::Grows<_, _>>::checked(#list.list()).#method(#argument))
    }

    fn check(&mut self, test: &Operand) -> TokenStream {
        let Some(ty) = self.generic_type(test) else {
            let value = self.read(test);
            let span = self.span(test);
            return quote_spanned!(span=> let __holds: ::core::primitive::bool = #value; __holds);
        };
        let exactly = self.via(Some(&ty), &quote!(__bt::data::Exactly<::core::primitive::bool>), self.span(test));
        let key = self.shared(test);
        quote!(*#exactly::exactly(#key))
    }

    fn includes(&mut self, list: &Operand, item: &Operand) -> TokenStream {
        let open = self.is_open(&[list, item]);
        let list = self.list(list, open);
        let Typed { code: item, ty, span } = if item.expr.is_place() {
            self.borrowed(item, open)
        } else {
            let Typed { code, ty, span } = self.owned_like(item, &Like::Element(&list), open);
            Typed { code: quote_spanned!(span=> &(#code)), ty, span }
        };
        if let Some(ty) = ty {
            self.via(list.ty.as_ref(), &quote!(::core::cmp::PartialEq<#ty>), span);
        }
        let list = list.code;
        quote_spanned!(span=> let __list = #list; let __item = #item; ::core::iter::Iterator::any(&mut __list.iter(), |__element| *__element == *__item))
    }

    /// Copies the element at `index`, an `Option<usize>` that may use `__list`, to `out`.
    pub fn copy_element(&mut self, list: &Operand, index: &TokenStream, out: &Operand, open: bool) -> TokenStream {
        let Typed { code: list, ty, span } = self.list(list, open);
        let clone = self.via(ty.as_ref(), &quote!(::core::clone::Clone), span);
        let store = self.store(&Typed { code: quote_spanned!(span=> #clone::clone(__element)), ty, span }, out, open);
        let hidden_if = lints::hidden_if(span);
        quote_spanned! {span=>
            let __list = #list;
            #hidden_if let ::core::option::Option::Some(__element) = #index.and_then(|__at| __list.get(__at)) { #store; true } else { false }
        }
    }

    /// A string literal looks up `String` keys as it is.
    fn map_key(&mut self, key: &Operand) -> TokenStream {
        if key.expr.text().is_some() { self.read(key) } else { self.shared(key) }
    }

    fn map_set(&mut self, node: &Node, value: &Operand, map: &Operand, key: &Operand) -> TokenStream {
        self.require_closed(node, &[value, map, key]);
        let span = self.span(value);
        let (early, late) = match value.expr.integer().map(|integer| literals::any_number(integer, span)) {
            Some(literal) => (TokenStream::new(), quote_spanned!(span=> __bt::data::like(&*__entry, #literal))),
            None => {
                let value = self.owned(value, false).code;
                (quote_spanned!(span=> let __early = #value;), quote_spanned!(span=> __early))
            }
        };
        let get = format_ident!("get_mut", span = self.span(map));
        let map = self.unique(map);
        let key = self.map_key(key);
        let hidden_if = lints::hidden_if(span);
        quote_spanned! {span=>
            #early
            #hidden_if let ::core::option::Option::Some(__entry) = (#map).#get(#key) {
                let __value = #late;
                __bt::data::Store::store(__entry, __value);
                true
            } else {
                false
            }
        }
    }

    fn push(&mut self, node: &Node, item: &Operand, list: &Operand) -> TokenStream {
        self.require_closed(node, &[item, list]);
        let span = self.span(item);
        let item = match item.expr.integer() {
            Some(integer) => literals::any_number(integer, span),
            None => self.owned(item, false).code,
        };
        let push = self.on_list(node, list, "push", &quote_spanned!(span=> __item));
        quote_spanned!(span=> let __item = #item; __bt::data::Pushed::fitted(#push))
    }

    /// Builds the result apart, so that `out` may be one of the inputs, and is unchanged if they do not fit.
    fn concat(&mut self, node: &Node, first: &Operand, second: &Operand, out: &Operand) -> TokenStream {
        self.require_closed(node, &[first, second, out]);
        let first = self.list(first, false).code;
        let second = self.list(second, false).code;
        let span = self.span(out);
        let out = self.growing(node, out);
        quote_spanned! {span=>
            let mut __joined = #out.empty();
            let mut __fits = true;
            for __part in [#first, #second] {
                for __element in __part {
                    __fits &= __bt::data::Pushed::fitted(<__Asker as __bt::data::Grows<_, _>>::checked(&mut __joined).push(::core::clone::Clone::clone(__element)));
                }
            }
            if __fits { *#out.list() = __joined; }
            __fits
        }
    }

    fn random(&mut self, min: &Operand, max: &Operand, out: &Operand) -> TokenStream {
        let open = self.is_open(&[min, max, out]);
        let bits = super::random_bits(self.unit);
        let like = self.shared(out);
        let Typed { code: key, ty, span } = self.written(out, open);
        let draw = self.via(ty.as_ref(), &quote!(__bt::random::Draw), span);
        let mut limit = |bound: &Operand| match (open, bound.expr.integer()) {
            (true, _) => self.constant_as(bound, &quote!(#draw::Bound)).unwrap_or_else(|| {
                let Typed { code, ty, span } = self.borrowed(bound, true);
                let exactly = self.via(ty.as_ref(), &quote!(__bt::data::Exactly<#draw::Bound>), span);
                quote!(*#exactly::exactly(#code))
            }),
            (false, Some(integer)) => {
                let both = literals::integer_both_ways(integer, self.span(bound));
                quote_spanned!(span=> __bt::random::literal_bound(#like, #both))
            }
            (false, None) => self.read(bound),
        };
        let min = limit(min);
        let max = limit(max);
        let hidden_if = lints::hidden_if(span);
        let place = lints::dereference(&key, span);
        quote_spanned! {span=>
            let __drawn = __bt::random::draw_like(#like, #min, #max, || #bits);
            #hidden_if let ::core::option::Option::Some(__drawn) = __drawn { #place = __drawn; true } else { false }
        }
    }

    fn log(&mut self, level: &str, message: &[Piece]) -> TokenStream {
        let mut template = String::new();
        let mut values = Vec::new();
        for piece in message {
            match piece {
                Piece::Text(text) => template += &literal_braces(text),
                Piece::Value(value, Format { debug, precision }) => {
                    let precision = precision.map(|digits| format!(".{digits}")).unwrap_or_default();
                    template += &format!("{{:{precision}{}}}", if *debug { "?" } else { "" });
                    let ty = self.generic_type(value);
                    let shown = if *debug { quote!(Debug) } else { quote!(Display) };
                    self.via(ty.as_ref(), &quote!(::core::fmt::#shown), self.span(value));
                    values.push(self.shared(value));
                }
            }
        }
        let level = format_ident!("{level}");
        let log = super::log(self.unit, &quote!(#level), &quote!(#template #(, #values)*));
        quote!(#log; true)
    }
}
