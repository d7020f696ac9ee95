//! The arguments of built-in nodes that have children or wait.

use bt_lang::ir::{Binding, Event, Node, Operand};
use bt_lang::literal::Literal;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::Site;
use super::typed::Typed;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::{lints, literals, rust};

/// The calls that `ForEach` and `Filter` make.
pub struct EachSites {
    /// Empties `kept`, and gives the list's length.
    pub begin: TokenStream,
    /// Writes the element at `__index` to the item key, and says whether there is one.
    pub fetch: TokenStream,
    /// Pushes the item to `kept`, and says whether it fitted.
    pub push: Option<TokenStream>,
}

/// An expression: a duration in microseconds.
pub fn micros(scope: &Scope<'_>, out: &mut Output, node: &Node, name: &str, duration: &Operand) -> TokenStream {
    if let Some(Literal::Duration(micros)) = duration.expr.literal() {
        return quote!(#micros);
    }
    let site = Site::new(name, quote!(::core::primitive::u64));
    site.emit(scope, out, node, |access| access.convert(duration, &quote!(TimeSpan), &quote!(micros)))
}

/// An expression: a count as a `u32`.
pub fn count(scope: &Scope<'_>, out: &mut Output, node: &Node, count: &Operand) -> TokenStream {
    let site = Site::new("count", quote!(::core::primitive::u32));
    site.emit(scope, out, node, |access| access.convert(count, &quote!(Integer), &quote!(count)))
}

/// An expression: any number as an `f64`.
pub fn number(scope: &Scope<'_>, out: &mut Output, node: &Node, name: &str, number: &Operand) -> TokenStream {
    let site = Site::new(name, quote!(::core::primitive::f64));
    site.emit(scope, out, node, |access| access.convert(number, &quote!(Number), &quote!(float)))
}

/// An expression: the child that `RandomChoice` picks, as an `Option`.
pub fn pick(scope: &Scope<'_>, out: &mut Output, node: &Node, weights: Option<&Operand>) -> TokenStream {
    let bits = super::random_bits(scope.unit);
    let count = node.children.len();
    let Some(weights) = weights else { return quote!(__bt::random::index(#count, || #bits)) };
    let weights = Site::new("weights", quote!([::core::primitive::f64; #count])).emit(scope, out, node, |access| {
        if let Some(elements) = weights.elements() {
            let elements = elements.iter().map(|weight| access.convert(weight, &quote!(Number), &quote!(float)));
            return quote!([#(#elements),*]);
        }
        let Typed { code, ty, span } = access.list(weights, access.is_open(&[weights]));
        let number = access.rule(ty.as_ref(), &quote!(Number), span);
        quote_spanned! {span=>
            let __list = #code;
            ::core::array::from_fn(|__index| __list.get(__index).map_or(0.0, |__weight| #number::float(__weight)))
        }
    });
    quote!(__bt::random::weighted(&#weights, || #bits))
}

/// Statements that put each key that `node` binds in its variable, or else `fail`.
pub fn bind_keys(scope: &Scope<'_>, out: &mut Output, node: &Node, fail: &TokenStream) -> TokenStream {
    let bind = |index| {
        let name = scope.unit.bound_key(node.id, index);
        let value = binding(scope, out, node, index);
        quote!(let ::core::option::Option::Some(#name) = #value else { #fail };)
    };
    rust::concat((0..node.op.bindings().len()).map(bind))
}

/// An expression: the value of a key that `node` binds, as an `Option`.
fn binding(scope: &Scope<'_>, out: &mut Output, node: &Node, index: usize) -> TokenStream {
    let Binding { ty, value, unwrap, .. } = &node.op.bindings()[index];
    let ty = scope.unit.input.rust(ty);
    let optional = quote!(::core::option::Option<#ty>);
    let wanted = if *unwrap { optional.clone() } else { ty };
    Site::new(&format!("key{index}_"), optional).emit(scope, out, node, |access| {
        let span = access.span(value);
        let code = match (access.generic_type(value), value.expr.integer()) {
            (Some(key_ty), _) => {
                let exactly = access.via(Some(&key_ty), &quote!(__bt::data::Exactly<#wanted>), span);
                let key = access.shared(value);
                quote_spanned!(span=> ::core::clone::Clone::clone(#exactly::exactly(#key)))
            }
            (None, Some(integer)) => literals::integer_as(integer, &wanted, span),
            (None, None) if value.expr.is_place() => {
                let key = access.shared(value);
                quote_spanned!(span=> ::core::clone::Clone::clone(<__Asker as __bt::rule::Bind<_, #wanted>>::bind(#key)))
            }
            (None, None) => access.read(value),
        };
        match unwrap {
            true => quote_spanned!(span=> let __value: #wanted = #code; __value),
            false => {
                let some = quote_spanned!(lints::hidden(span)=> ::core::option::Option::Some);
                quote_spanned!(span=> let __value: #wanted = #code; #some(__value))
            }
        }
    })
}

fn hearing() -> Site<'static> {
    let extra = Some(("__query", quote!(&mut __bt::command::Query<'_>)));
    Site { name: "hear", extra, returns: quote!(::core::primitive::bool) }
}

/// An expression: whether `__query` sends an `event`, which is then written to its key.
pub fn hears(scope: &Scope<'_>, out: &mut Output, node: &Node, event: &Event) -> TokenStream {
    if let Some(name) = event.ty.text() {
        return hears_named(scope, out, node, &name, None, &[]);
    }
    let ty = scope.unit.input.rust(&event.ty);
    let span = scope.unit.input.at(event.ty.span());
    hearing().emit(scope, out, node, |access| {
        let wanted = event.is.as_ref().map_or(quote!(true), |is| {
            if access.is_open(&[is]) {
                access.needs_named_board(is.expr.span(), "it cannot compare an event with them");
            }
            let event = Ident::new("__event", span);
            let value = access.shared(is);
            let value = lints::dereference(&value, access.span(is));
            quote_spanned!(access.span(is)=> *#event == #value)
        });
        let write = event.key.as_ref().map(|key| {
            let code = quote_spanned!(span=> <#ty as ::core::clone::Clone>::clone(__event));
            let store = access.store(&Typed { code, ty: Some(ty.clone()), span }, key, access.is_open(&[key]));
            quote!(#store;)
        });
        let heard = quote_spanned!(span=> __query.hear::<#ty>(|__event| #wanted));
        let hidden_if = lints::hidden_if(span);
        quote_spanned!(span=> #hidden_if let ::core::option::Option::Some(__event) = #heard { #write true } else { false })
    })
}

/// An expression: whether `__query` is the event `name` for `target`, whose parts are then written to `keys`.
pub fn hears_named(
    scope: &Scope<'_>,
    out: &mut Output,
    node: &Node,
    name: &str,
    target: Option<&Binding>,
    keys: &[(usize, Operand)],
) -> TokenStream {
    let is_wanted = target.map_or(quote!(__target.is_none()), |binding| {
        let span = scope.unit.input.at(binding.ty.span());
        let key = Ident::new(&scope.unit.bound_key(node.id, 0).to_string(), span);
        let wanted = match binding.is_list_of_targets() {
            true => quote_spanned!(span=> &#key[..]),
            false => quote_spanned!(span=> ::core::slice::from_ref(&*#key)),
        };
        let target = quote!(__target);
        quote_spanned!(span=> __bt::detached::is_among(#target, #wanted))
    });
    let query = scope.unit.local("__query");
    hearing().emit(scope, out, node, |access| {
        let writes = keys.iter().map(|(part, key)| {
            if access.is_open(&[key]) {
                access.needs_named_board(key.expr.span(), "it cannot write an event to them");
            }
            let place = access.unique(key);
            let part = quote!(__bt::detached::part(__event, #part));
            quote_spanned!(access.span(key)=> __bt::detached::Receiver(#place).receive(#part);)
        });
        quote! {
            use __bt::detached::Receive as _;
            let ::core::option::Option::Some(__event) = #query.hear_named(#name, |__target| #is_wanted) else { return false };
            #(#writes)*
            true
        }
    })
}

pub fn each(
    scope: &Scope<'_>,
    out: &mut Output,
    node: &Node,
    list: &Operand,
    item: &Operand,
    kept: Option<&Operand>,
) -> EachSites {
    let count = quote!(::core::primitive::u32);
    let answer = quote!(::core::primitive::bool);
    let begin = Site::new("begin", count.clone()).emit(scope, out, node, |access| {
        let Typed { code, span, .. } = access.list(list, access.is_open(&[list, item]));
        let clear = kept.map(|kept| access.on_list(node, kept, "clear", &TokenStream::new())).into_iter();
        quote_spanned!(span=> #(#clear;)* let __list = #code; __bt::number::Integer::count(__list.len()))
    });
    let fetch = Site { name: "fetch", extra: Some(("__index", count)), returns: answer.clone() };
    let fetch = fetch.emit(scope, out, node, |access| {
        let index =
            quote_spanned!(access.span(list)=> ::core::option::Option::Some(__index as ::core::primitive::usize));
        access.copy_element(list, &index, item, access.is_open(&[list, item]))
    });
    let Some(kept) = kept else { return EachSites { begin, fetch, push: None } };
    let push = Site::new("keep", answer).emit(scope, out, node, |access| {
        if access.is_open(&[list, item]) {
            access.needs_named_board(node.span, "it cannot use `Filter`");
        }
        let Typed { code: list, span, .. } = access.list(list, false);
        let item = access.shared(item);
        let push = access.on_list(node, kept, "push", &quote_spanned!(span=> __item));
        quote_spanned!(span=> __bt::data::stored_element(#list, #item).is_none_or(|__item| __bt::data::Pushed::fitted(#push)))
    });
    EachSites { begin, fetch, push: Some(push) }
}
