//! How deadlines are set and tested: as `Timestamp`s, or in 32 bits if the tree has a `deadline_unit`.

use bt_lang::expr::Expr;
use bt_lang::ir::{Node, Operand};
use bt_lang::literal::Literal;
use bt_lang::spec::{Kind, Life};
use bt_lang::token::Kind as TokenKind;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::output::Output;
use super::scope::Scope;
use super::unit::Unit;
use super::{expression, memory, sites};

impl Unit<'_> {
    /// The microseconds that a 32-bit deadline counts, if the tree has those.
    pub fn deadline_unit(&self) -> Option<u32> {
        self.header.written.deadline_unit
    }
}

/// An expression: the deadline `micros` after `now`, for a slot that lasts for `life`.
pub(super) fn after(unit: &Unit<'_>, life: Life, now: &TokenStream, micros: &TokenStream) -> TokenStream {
    match unit.deadline_unit() {
        None => quote!(__bt::number::deadline(#now, #micros)),
        Some(each) if life == Life::Kept => quote!(__bt::deadlines::Kept::<#each>::after(#now, #micros)),
        Some(each) => quote!(__core::WrappingDeadline::<#each>::after(#now, #micros)),
    }
}

/// An expression: whether the time of `deadline` is still to come.
pub(super) fn is_pending(unit: &Unit<'_>, life: Life, now: &TokenStream, deadline: &TokenStream) -> TokenStream {
    match unit.deadline_unit() {
        None => quote!(#now < #deadline),
        // It has been retired if it is due.
        Some(_) if life == Life::Kept => quote!(#deadline.is_set()),
        Some(_) => quote!(!(#deadline).is_due(#now)),
    }
}

/// The opposite of [`is_pending`].
pub(super) fn is_due(unit: &Unit<'_>, life: Life, now: &TokenStream, deadline: &TokenStream) -> TokenStream {
    if unit.deadline_unit().is_none() {
        return quote!(#now >= #deadline);
    }
    let is_pending = is_pending(unit, life, now, deadline);
    quote!(!#is_pending)
}

/// An expression: the `Wake` of `deadline`.
pub(super) fn wake(unit: &Unit<'_>, deadline: &TokenStream) -> TokenStream {
    if unit.deadline_unit().is_none() {
        return quote!(__core::Wake::At(#deadline));
    }
    let now = sites::now(unit);
    quote!(__bt::deadlines::Short::to_wake(#deadline, #now))
}

/// The statement that tells `__request` of `deadline`.
pub(super) fn needs(unit: &Unit<'_>, deadline: &TokenStream) -> TokenStream {
    if unit.deadline_unit().is_none() {
        return quote!(__request.needs(__core::Wake::At(#deadline)););
    }
    let now = sites::now(unit);
    quote!(__request.needs_deadline(#deadline, || #now);)
}

/// The tree's first memory, as an expression of its own impls.
pub(super) fn own_first_memory(unit: &Unit<'_>) -> TokenStream {
    let name = if unit.deadline_unit().is_some() { quote!(FIRST_MEMORY) } else { quote!(MEMORY) };
    quote!(<Self as __bt::leaf::NodeType>::#name)
}

/// The items of `NodeType` that give the tree's memory.
pub(super) fn memory_items(unit: &Unit<'_>) -> TokenStream {
    let first_memory = memory::first_value(unit);
    let Some(each) = unit.deadline_unit() else { return quote!(const MEMORY: Self::Memory = #first_memory;) };
    let memory = unit.local("__memory");
    let mut visits = Vec::new();
    for node in unit.nodes.values() {
        for slot in unit.spec(node).slots_of(Life::Kept) {
            let place = memory::place(unit, node, slot);
            visits.push(match slot.kind {
                Kind::Deadline => quote!(__visit(&mut #place.0);),
                Kind::Timers(_) => quote!(#place.visit_deadlines(__visit);),
                Kind::User => {
                    let leaf = unit.leaf(node.id);
                    quote!(<#leaf as __bt::leaf::NodeType>::visit_deadlines(&mut #place, __visit);)
                }
                _ => continue,
            });
        }
    }
    quote! {
        const MEMORY: Self::Memory = __bt::deadlines::refuse_as_subtree();
        const FIRST_MEMORY: Self::Memory = #first_memory;
        const DEADLINE_UNIT: ::core::primitive::u32 = #each;

        #[inline(always)]
        fn visit_deadlines(#memory: &mut Self::Memory, __visit: &mut impl ::core::ops::FnMut(&mut ::core::primitive::u32)) {
            #(#visits)*
        }
    }
}

/// An expression: the microseconds of `duration`, the argument `name` of `node`, from which a deadline is set.
pub(super) fn micros(scope: &Scope<'_>, out: &mut Output, node: &Node, name: &str, duration: &Operand) -> TokenStream {
    check_reach(scope.unit, out, node, duration, None);
    sites::micros(scope, out, node, name, duration)
}

/// Refuses a constant `duration` that is beyond the reach of the tree's deadlines, with half of `jitter` added.
pub(super) fn check_reach(
    unit: &Unit<'_>,
    out: &mut Output,
    node: &Node,
    duration: &Operand,
    jitter: Option<&Operand>,
) {
    let Some(each) = unit.deadline_unit() else { return };
    let Some(micros) = constant_micros(unit, duration) else { return };
    let jitter = jitter.and_then(|jitter| constant_micros(unit, jitter)).into_iter();
    let message = format!(
        "{}this duration of `{}` does not fit a 32-bit deadline, which reaches 7/8 of 2^32 units: \
         choose a longer `deadline_unit`",
        crate::rust::literal_braces(&unit.input.prefix(node.span)),
        node.name,
    );
    let fits = quote!(__bt::deadlines::fits(#micros #(+ #jitter / 2)*, #each));
    let span = unit.input.at(duration.expr.span());
    let asked = quote_spanned!(span=> <__Asker as __Reaches<__Answer>>::ZERO);
    out.items.extend(quote! {
        const _: () = {
            type __Answer = __bt::kept::If<{ #fits }>;

            #[diagnostic::on_unimplemented(message = #message, label = "too long")]
            trait __Reaches<Answer> { const ZERO: ::core::primitive::usize = 0; }
            #[diagnostic::do_not_recommend]
            impl<Asker> __Reaches<__bt::kept::If<true>> for Asker {}

            const fn __ask<__Asker>() -> ::core::primitive::usize { #asked }
        };
    });
}

/// A constant expression of type `u128`, if `duration` is known to be a constant.
fn constant_micros(unit: &Unit<'_>, duration: &Operand) -> Option<TokenStream> {
    let value = expression::with_places(unit.input, &duration.expr, |_| None);
    let is_float = matches!(duration.expr.literal(), Some(Literal::Float(..)));
    let is_constant = duration.keys.is_empty() && is_constant(&duration.expr);
    // An item cannot name the tree's parameters.
    if !is_constant || !unit.header.parameters_in(&value).params.is_empty() {
        return None;
    }
    let value = if is_float { quote!(#value as ::core::primitive::f64) } else { value };
    Some(quote!(__bt::deadlines::Constant(#value).micros()))
}

/// Whether `expr` is a literal, a name in capitals, or a constructor of `Duration` with arithmetic on those.
fn is_constant(expr: &Expr) -> bool {
    const CONSTRUCTORS: [&str; 6] =
        ["from_nanos", "from_micros", "from_millis", "from_secs", "from_mins", "from_hours"];
    let tokens = &expr.0;
    let is_capitals = |name: &str| !name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
    let opening = tokens.iter().position(|token| token.is("(")).unwrap_or(tokens.len());
    let (path, arguments) = tokens.split_at(opening);
    let is_path = path.iter().all(|token| token.kind == TokenKind::Ident || token.is(":"));
    match (path, arguments) {
        ([_], []) if expr.literal().is_some() => {
            matches!(expr.literal(), Some(Literal::Duration(_) | Literal::Float(..)))
        }
        ([.., name], []) => is_path && is_capitals(&name.text),
        ([.., ty, _, _, name], [_, inner @ .., _]) if is_path && ty.is("Duration") => {
            let is_arithmetic = inner.iter().all(|token| match token.kind {
                TokenKind::Ident => is_capitals(&token.text),
                kind => kind == TokenKind::Literal || ["+", "-", "*", "/"].iter().any(|operator| token.is(operator)),
            });
            is_arithmetic && CONSTRUCTORS.contains(&name.text.as_str())
        }
        _ => false,
    }
}
