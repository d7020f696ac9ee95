//! Regions: the parts of a tree that each have one enum.
//!
//! A [`flat`] region has a variant for each place that can wait, and a tick jumps straight there.
//! A node that must see every tick is a *watcher*, and is a region by itself, with a region for
//! each child. Every region is idle again once it has ended or been halted.

mod blocks;
mod branches;
mod detached;
mod flat;
mod leaves;
mod loops;
mod parallel;
mod plan;
mod priorities;
mod saving;
#[cfg(test)]
mod snapshot;
mod watchers;
mod wrappers;

use bt_lang::ir::{Node, NodeId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::machine::Machine;
use crate::generics;

/// Whether to spend a few instructions a tick to save flash. bt-core asks for it on targets without an operating system.
const COMPACT: bool = cfg!(feature = "compact");

/// Beyond this many leaves, a region is taken to be one that can run.
const MAX_EVIDENCE: usize = 8;

/// A region that has been generated.
#[derive(Clone)]
pub(super) struct Region {
    root: NodeId,
    pub ty: TokenStream,
    /// Its state when not running.
    pub idle: TokenStream,
    /// The pattern of every state in which it is not running.
    idle_pattern: TokenStream,
    /// A `Waits` type, which is uninhabited if it is only conditions.
    waits: TokenStream,
    /// The arguments that its functions take after the state.
    args: TokenStream,
}

fn enum_name(root: NodeId) -> Ident {
    format_ident!("__Region{root}")
}

/// How a region's enum shows that it is not running.
#[derive(Clone)]
struct Rest {
    value: TokenStream,
    pattern: TokenStream,
    /// Whether it takes a variant, `Idle`. A watcher that runs exactly while a child does needs none, and so has no tag.
    is_variant: bool,
}

/// Every ancestor that can interrupt a region halts it, so inlining a halt copies it many times.
fn inline_halts() -> Option<TokenStream> {
    (!COMPACT).then(|| quote!(#[inline]))
}

impl Region {
    pub fn function(&self, verb: &str) -> Ident {
        format_ident!("{verb}{}", self.root)
    }

    fn call(&self, verb: &str, first: &TokenStream) -> TokenStream {
        let (function, args) = (self.function(verb), &self.args);
        quote!(Self::#function(#first, #args))
    }

    fn tick(&self, state: &TokenStream) -> TokenStream {
        self.call("tick", state)
    }

    /// Does nothing if it is not running.
    fn halt(&self, state: &TokenStream) -> TokenStream {
        self.call("halt", state)
    }

    /// Needs `Now` if it is not running.
    fn ask(&self, state: &TokenStream) -> TokenStream {
        self.call("ask", &quote!(#state, __query))
    }

    fn is_idle(&self, state: &TokenStream) -> TokenStream {
        let idle = &self.idle_pattern;
        quote!(::core::matches!(#state, #idle))
    }
}

/// One variant of a region's enum.
#[derive(Clone)]
struct Variant {
    /// `Region::Name`.
    path: TokenStream,
    name: Ident,
    /// The deepest node that is known to be running in this state.
    node: NodeId,
    fields: Vec<Field>,
}

#[derive(Clone)]
struct Field {
    name: Ident,
    holds: Holds,
}

#[derive(Clone)]
enum Holds {
    /// A counter, flag or deadline of this type.
    Copied(TokenStream),
    /// A `With` key of this type.
    Key(TokenStream),
    /// The variant's node, a running leaf of this type.
    Leaf(TokenStream),
    /// The state of the variant's node, a user's decorator or composite of this type.
    Control(TokenStream),
    Region(Region),
}

impl Field {
    fn new(name: &str, holds: Holds) -> Self {
        Self { name: format_ident!("__{name}"), holds }
    }

    fn ty(&self) -> TokenStream {
        match &self.holds {
            Holds::Copied(ty) | Holds::Key(ty) | Holds::Region(Region { ty, .. }) => ty.clone(),
            Holds::Leaf(leaf) => quote!(__bt::leaf::Held<#leaf>),
            Holds::Control(node) => quote!(<#node as __bt::leaf::Leaf>::State),
        }
    }
}

impl Variant {
    fn new(region: NodeId, name: Ident, node: NodeId, fields: Vec<Field>) -> Self {
        let region = enum_name(region);
        Self { path: quote!(#region::#name), name, node, fields }
    }

    /// As a pattern it binds every field by its name, and as a value it takes each from a variable of that name.
    fn whole(&self) -> TokenStream {
        let (path, names) = (&self.path, self.fields.iter().map(|field| &field.name));
        quote!(#path { #(#names),* })
    }

    fn any(&self) -> TokenStream {
        let path = &self.path;
        quote!(#path { .. })
    }

    /// Binds every field of `__state`, which is known to be this variant. The optimiser knows it too.
    fn open(&self) -> TokenStream {
        let whole = self.whole();
        quote!(let #whole = &mut *__state else { return __core::Status::Running };)
    }
}

/// A region's variants, and the bodies of its functions over `__state`.
struct Code {
    rest: Rest,
    variants: Vec<Variant>,
    tick: TokenStream,
    halt: TokenStream,
    /// Match arms for the variants that need anything but `Wake::Now`.
    ask: TokenStream,
}

impl Machine<'_> {
    /// Generates the whole tree, and gives its outermost region.
    pub fn regions(&mut self) -> Region {
        let mut root = self.tree.root.clone();
        self.places = saving::places(&root);
        self.cuts = plan::plan(&mut root, self.node_count);
        self.region(&root)
    }

    fn region(&mut self, root: &Node) -> Region {
        let code = if plan::is_watcher(root) { self.watcher(root) } else { self.flat(root) };
        let code = if root.id == 0 { self.serve(code) } else { code };
        let (name, args, probe) = (enum_name(root.id), self.args(), &self.env.probe);
        let region = Region {
            root: root.id,
            ty: [quote!(#name), self.generic_args()].into_iter().collect(),
            idle: code.rest.value.clone(),
            idle_pattern: code.rest.pattern.clone(),
            waits: evidence(&code.variants),
            args: quote!(#args #probe),
        };
        self.declare_enum(&region, &code);
        self.declare_functions(&region, &code);
        self.declare_reader(&region, &code.variants);
        self.declare_cloner(&region, &code.variants);
        if cfg!(feature = "serde") {
            self.declare_saver(&region, root, &code.variants);
        }
        region
    }

    /// The variant `Idle` of the region at `root`.
    fn idle_variant(&self, root: NodeId) -> Rest {
        let (name, marker) = (enum_name(root), self.header.is_generic().then(|| quote!((::core::marker::PhantomData))));
        Rest { value: quote!(#name::Idle #marker), pattern: quote!(#name::Idle { .. }), is_variant: true }
    }

    fn declare_enum(&mut self, region: &Region, Code { rest, variants, .. }: &Code) {
        let (params, _, where_clause) = self.header.generics.split_for_impl();
        let marker = self
            .header
            .is_generic()
            .then(|| generics::phantom(&self.header.generics))
            .map(|phantom| quote!((#phantom)));
        let variants = variants.iter().map(|Variant { name, fields, .. }| {
            let (names, types) = (fields.iter().map(|field| &field.name), fields.iter().map(Field::ty));
            quote!(#name { #(#names: #types),* })
        });
        let name = enum_name(region.root);
        let idle = rest.is_variant.then(|| quote!(Idle #marker,));
        // rustc would hide a tag in a field's spare values, and decoding those takes code.
        let has_byte_tag = COMPACT && rest.is_variant && variants.len() <= usize::from(u8::MAX);
        let tag = has_byte_tag.then(|| quote!(#[repr(u8)]));
        self.items.extend(quote!(#tag pub enum #name #params #where_clause { #idle #(#variants),* }));
    }

    fn declare_functions(&mut self, region: &Region, Code { tick, halt, ask, .. }: &Code) {
        let [tick_name, halt_name, ask_name] = ["tick", "halt", "ask"].map(|verb| region.function(verb));
        let (ty, params, probe) = (&region.ty, self.params(), &self.env.probe);
        let (rest, halt_inline) = (quote!(#params #probe: &mut __P), inline_halts());
        self.functions.extend(quote! {
            #[inline]
            fn #tick_name<__P: __bt::probe::Probe>(__state: &mut #ty, #rest) -> __core::Status { #tick }

            #halt_inline
fn #halt_name<__P: __bt::probe::Probe>(__state: &mut #ty, #rest) { #halt }

            #[inline]
            fn #ask_name<__P: __bt::probe::Probe>(__state: &mut #ty, __query: &mut __bt::command::Query<'_>, #rest) {
                match __state { #ask _ => __query.needs(__core::Wake::Now) }
            }
        });
    }

    fn declare_reader(&mut self, region: &Region, variants: &[Variant]) {
        let arms = variants.iter().map(|variant| {
            let (whole, node) = (variant.whole(), variant.node);
            let own = (node < self.node_count).then(|| quote!(__frame.waits_at(#node, __visit);));
            let inner = variant.fields.iter().map(|Field { name, holds }| match holds {
                Holds::Leaf(_) => quote!(__bt::leaf::Held::waiting(#name, __frame, #node, __visit);),
                Holds::Region(inner) => {
                    let waiting = inner.function("waiting");
                    quote!(Self::#waiting(#name, __frame, __visit);)
                }
                _ => TokenStream::new(),
            });
            quote!(#whole => { #own #(#inner)* })
        });
        let (name, Region { ty, idle_pattern, .. }) = (region.function("waiting"), region);
        let reader = quote! {
            #[inline]
            fn #name(__state: &#ty, __frame: __bt::outline::Frame, __visit: __bt::outline::VisitId<'_>) {
                match __state { #idle_pattern => {} #(#arms)* }
            }
        };
        self.readers.extend(reader);
    }

    fn declare_cloner(&mut self, region: &Region, variants: &[Variant]) {
        let arms = variants.iter().map(|variant| {
            let fields = variant.fields.iter().map(|Field { name, holds }| match holds {
                Holds::Copied(_) => quote!(#name: *#name),
                Holds::Key(_) => quote!(#name: ::core::clone::Clone::clone(#name)),
                Holds::Leaf(_) => quote!(#name: __bt::leaf::Held::duplicate(#name)),
                Holds::Control(node) => quote!(#name: <#node as __bt::leaf::Duplicate>::duplicate_state(#name)),
                Holds::Region(inner) => {
                    let duplicate = inner.function("duplicate");
                    quote!(#name: Self::#duplicate(#name))
                }
            });
            let (whole, path) = (variant.whole(), &variant.path);
            quote!(#whole => #path { #(#fields),* },)
        });
        let (name, Region { ty, idle, .. }) = (region.function("duplicate"), region);
        self.cloners.extend(quote! {
            #[inline]
            fn #name(__from: &#ty) -> #ty { match __from { #(#arms)* _ => #idle } }
        });
    }
}

/// The `Waits` type of a region with these variants.
fn evidence(variants: &[Variant]) -> TokenStream {
    let leaf = |variant: &Variant| match &variant.fields.last()?.holds {
        Holds::Leaf(leaf) => Some(quote!(<#leaf as __bt::leaf::Leaf>::Waits)),
        _ => None,
    };
    match variants.iter().map(leaf).collect::<Option<Vec<_>>>() {
        Some(leaves) if leaves.len() <= MAX_EVIDENCE => {
            let either = leaves.into_iter().reduce(|one, other| quote!(<#one as __bt::leaf::Waits>::Or<#other>));
            either.unwrap_or_else(|| quote!(::core::convert::Infallible))
        }
        _ => quote!(()),
    }
}
