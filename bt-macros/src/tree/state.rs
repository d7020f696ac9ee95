//! The regions of an [`Analysis`](super::analysis::Analysis) as Rust: their enums, and values and patterns of those.

use bt_lang::ir::{NodeId, Op};
use bt_lang::spec::{Kind, Life, Slot};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::COMPACT;
use super::analysis::{Field, Region, Shape, Variant};
use super::unit::Unit;
use crate::generics;

/// Beyond this many leaves, a region is taken to be one that can run.
const MAX_EVIDENCE: usize = 8;

/// The type and the first value of a slot that is a flag, a number or a time. Every width is chosen here.
pub(super) fn plain_slot(unit: &Unit<'_>, Slot { kind, life, .. }: Slot) -> (TokenStream, TokenStream) {
    match kind {
        Kind::Flag => (quote!(::core::primitive::bool), quote!(false)),
        Kind::Deadline => match unit.deadline_unit() {
            None => (quote!(__core::Timestamp), quote!(__core::Timestamp::ZERO)),
            Some(each) if life == Life::Kept => {
                (quote!(__bt::deadlines::Kept<#each>), quote!(__bt::deadlines::Kept::NONE))
            }
            Some(each) => (quote!(__core::WrappingDeadline<#each>), quote!(__bt::deadlines::unused())),
        },
        Kind::Beat => {
            let ty = unit.deadline_unit().map_or(quote!(Beat), |each| quote!(ShortBeat::<#each>));
            (quote!(__bt::beat::#ty), quote!(__bt::beat::#ty::UNUSED))
        }
        Kind::ChildIndex | Kind::Count(0..=0xff) => (quote!(::core::primitive::u8), quote!(0)),
        Kind::Count(..=0xffff) => (quote!(::core::primitive::u16), quote!(0)),
        Kind::Count(_) => (quote!(::core::primitive::u32), quote!(0)),
        Kind::Key(_) | Kind::Timers(_) | Kind::Subscription | Kind::User => {
            unreachable!("{kind:?} holds a user's type")
        }
    }
}

const _: () = assert!(bt_lang::limits::MAX_BRANCHES <= 0x100, "a child's index is one byte");

fn enum_name(root: NodeId) -> Ident {
    format_ident!("__Region{root}")
}

/// The enum of the region at `root`.
pub(super) fn ty(unit: &Unit<'_>, root: NodeId) -> TokenStream {
    let name = enum_name(root);
    let args = unit.header.generics.split_for_impl().1;
    quote!(#name #args)
}

/// The state of the region at `root` when it is not running.
pub(super) fn idle(unit: &Unit<'_>, root: NodeId) -> TokenStream {
    let region = &unit.analysis.regions[&root];
    if region.is_untagged_leaf() {
        let name = enum_name(root);
        let whole = whole(unit, &region.variants[0]);
        let marker = unit.header.is_generic().then(|| quote!(::core::marker::PhantomData));
        return quote!((match __RunningLeaf::unstarted() {
            ::core::result::Result::Ok(__leaf) => #whole,
            ::core::result::Result::Err(__never_waits) => #name::Idle(__never_waits, #marker),
        }));
    }
    if region.shape != Shape::Tagless {
        let name = enum_name(root);
        let marker = unit.header.is_generic().then(|| quote!((::core::marker::PhantomData)));
        return quote!(#name::Idle #marker);
    }
    // The supervisor's own values mean nothing until it is entered.
    let value = |field| match field {
        Field::Child(_, child) => idle(unit, child),
        Field::Value(slot) => plain_slot(unit, slot).1,
        _ => unreachable!("a region with {field:?} has a tag"),
    };
    with_fields(unit, &region.variants[0], &value)
}

/// The statement that makes `__state`, of the region at `root`, idle.
pub(super) fn clear(unit: &Unit<'_>, root: NodeId) -> TokenStream {
    let idle = idle(unit, root);
    quote!(*__state = #idle;)
}

/// The pattern of every state in which the region at `root` is not running.
pub(super) fn idle_pattern(unit: &Unit<'_>, root: NodeId) -> TokenStream {
    let region = &unit.analysis.regions[&root];
    let name = enum_name(root);
    if region.shape != Shape::Tagless {
        return quote!(#name::Idle { .. });
    }
    if region.is_untagged {
        // Its parent is a flat region, so this is never part of another pattern.
        return quote!(_ if false);
    }
    // Without a caught panic, the children of such a node all start and end together.
    let is_all_or_none = COMPACT && matches!(unit.nodes[&root].op, Op::Parallel { successes: 1, failures: 1, .. });
    let witnesses = || region.variants[0].children().take(if is_all_or_none { 1 } else { usize::MAX });
    let names = witnesses().map(|(field, _)| field_name(unit, field));
    let patterns = witnesses().map(|(_, child)| idle_pattern(unit, child));
    quote!(#name::Running { #(#names: #patterns,)* .. })
}

/// An expression: whether `state`, of the region at `root`, is not running.
pub(super) fn is_idle(unit: &Unit<'_>, root: NodeId, state: &TokenStream) -> TokenStream {
    let idle = idle_pattern(unit, root);
    quote!((match #state { #idle => true, _ => false }))
}

fn path(variant: &Variant) -> TokenStream {
    let region = enum_name(variant.region);
    let name = format_ident!("{}", variant.name);
    quote!(#region::#name)
}

/// As a pattern it binds every field by its name, and as a value it takes each from a variable of that name.
pub(super) fn whole(unit: &Unit<'_>, variant: &Variant) -> TokenStream {
    let path = path(variant);
    let names = variant.fields.iter().map(|&field| field_name(unit, field));
    quote!(#path { #(#names),* })
}

/// The pattern that binds all but the counters.
pub(super) fn without_counters(unit: &Unit<'_>, variant: &Variant) -> TokenStream {
    let path = path(variant);
    let fields = variant.fields.iter().filter(|field| !matches!(field, Field::Counter(..)));
    let names = fields.map(|&field| field_name(unit, field));
    quote!(#path { #(#names,)* .. })
}

/// The variant, with what `value` gives for each field.
pub(super) fn with_fields(unit: &Unit<'_>, variant: &Variant, value: &dyn Fn(Field) -> TokenStream) -> TokenStream {
    let path = path(variant);
    let names = variant.fields.iter().map(|&field| field_name(unit, field));
    let values = variant.fields.iter().copied().map(value);
    quote!(#path { #(#names: #values),* })
}

/// The pattern that binds nothing.
pub(super) fn any(variant: &Variant) -> TokenStream {
    let path = path(variant);
    quote!(#path { .. })
}

/// Binds every field of `__state`, which is known to be this variant. The optimiser knows it too.
pub(super) fn open(unit: &Unit<'_>, variant: &Variant) -> TokenStream {
    let whole = whole(unit, variant);
    quote!(let #whole = &mut *__state else { return __Running };)
}

pub(super) fn field_name(unit: &Unit<'_>, field: Field) -> TokenStream {
    let name = match field {
        Field::Counter(node, slot) => format_ident!("__saved_{}{node}", slot.name),
        Field::Value(slot) => format_ident!("__{}", slot.name),
        Field::Key(node, index) => unit.bound_key(node, index),
        Field::Leaf(_) => format_ident!("__leaf"),
        Field::Control(_) => format_ident!("__own"),
        Field::Child(index, _) => format_ident!("__child{index}"),
        Field::Evidence(_) => format_ident!("__waits"),
    };
    quote!(#name)
}

fn field_type(unit: &Unit<'_>, field: Field) -> TokenStream {
    match field {
        Field::Counter(_, slot) | Field::Value(slot) => plain_slot(unit, slot).0,
        Field::Key(node, index) => unit.bound_type(node, index),
        Field::Leaf(node) => {
            let leaf = unit.leaf(node);
            quote!(__RunningLeaf<#leaf>)
        }
        Field::Control(node) => {
            let control = unit.leaf(node);
            quote!(<#control as __bt::leaf::NodeType>::State)
        }
        Field::Child(_, root) => ty(unit, root),
        Field::Evidence(root) => evidence(unit, &unit.analysis.regions[&root]),
    }
}

/// A `Waits` type, which is uninhabited if all that could run in `region` turns out to be conditions.
fn evidence(unit: &Unit<'_>, region: &Region) -> TokenStream {
    let of_leaf = |variant: &Variant| {
        let leaf = matches!(variant.fields.last()?, Field::Leaf(_)).then(|| unit.leaf(variant.node))?;
        Some(quote!(<#leaf as __bt::leaf::NodeType>::Waits))
    };
    match region.variants.iter().map(of_leaf).collect::<Option<Vec<_>>>() {
        Some(leaves) if leaves.len() <= MAX_EVIDENCE => {
            let either = leaves.into_iter().reduce(|one, other| quote!(<#one as __bt::leaf::Waits>::Or<#other>));
            either.unwrap_or_else(|| quote!(::core::convert::Infallible))
        }
        _ => quote!(()),
    }
}

pub(super) fn declare_enum(unit: &Unit<'_>, region: &Region) -> TokenStream {
    let (params, _, where_clause) = unit.header.generics.split_for_impl();
    let name = enum_name(region.root);
    let has_tag = region.shape != Shape::Tagless && !region.is_untagged_leaf();
    let marker = unit.header.is_generic().then(|| generics::phantom(&unit.header.generics)).into_iter();
    let idle = if region.is_untagged_leaf() {
        // Only one of the two variants can exist, so rustc stores no tag.
        let leaf = unit.leaf(region.root);
        Some(quote!(Idle(<<#leaf as __bt::leaf::NodeType>::Waits as __bt::leaf::Waits>::Not, #(#marker)*),))
    } else {
        has_tag.then(|| quote!(Idle #((#marker))*,))
    };
    let variants = region.variants.iter().map(|variant| {
        let name = format_ident!("{}", variant.name);
        let names = variant.fields.iter().map(|&field| field_name(unit, field));
        let types = variant.fields.iter().map(|&field| field_type(unit, field));
        quote!(#name { #(#names: #types),* })
    });
    // rustc would hide a tag in a field's spare values, and decoding those takes code.
    let byte_tag = (COMPACT && has_tag && variants.len() <= usize::from(u8::MAX)).then(|| quote!(#[repr(u8)]));
    quote!(#byte_tag pub enum #name #params #where_clause { #idle #(#variants),* })
}
