//! A tree's part in snapshots: its memory, its impls, and the serde derives.

use bt_lang::ir::{Detached, Node, Op, Trigger};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::machine::{Machine, Predicates};
use super::regions::Region;
use crate::generics;

impl Machine<'_> {
    pub fn as_snapshot(&self, root: &Region) -> TokenStream {
        let derives = self.serde_derives();
        if !cfg!(feature = "serde") {
            return derives;
        }
        let (ty, savers, memory) = (&self.header.ty, &self.savers, &self.env.memory);
        let (params, where_clause) =
            generics::extended(&self.header.generics, &[parse_quote!(__Lazy)], &self.saved_bounds().list);
        let (own_params, _, own_where_clause) = self.header.generics.split_for_impl();
        let keys = self.tree.lets.iter().chain(self.tree.globals.iter().filter(|key| key.value.is_some()));
        let keys = keys.map(|key| {
            let (name, text) = (self.input.name(&key.name), key.name.as_str());
            (
                quote!(__save::Sink::name(__sink, #text); __save::Saved::<__Lazy>::save(&#memory.#name, __sink)?;),
                quote!(#memory.#name = __save::Saved::<__Lazy>::load(__source)?;),
            )
        });
        let (saves, loads): (Vec<_>, Vec<_>) =
            keys.chain(self.tree.root.walk().filter_map(|node| self.node_memory(node))).unzip();
        let (save, load) = (root.function("save"), root.function("load"));
        let marker = self.header.is_generic().then(|| quote!(marker: ::core::marker::PhantomData));
        quote! {
            use __bt::snapshot as __save;

            impl #params __Shape<(#ty, __Lazy)> #where_clause { #savers }

            impl #params __save::Persist<__Lazy> for #ty #where_clause {
                fn save_state(__state: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                    __Shape::<(Self, __Lazy)>::#save(__state, __sink)
                }

                fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                    __Shape::<(Self, __Lazy)>::#load(__save::Slot::load(__source)?, __source)
                }

                fn save_memory(#memory: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                    #(#saves)*
                    ::core::result::Result::Ok(())
                }

                fn load_memory(__source: &mut impl __save::Source) -> __save::Done<Self::Memory> {
                    let mut #memory = <Self as __bt::leaf::Leaf>::MEMORY;
                    #(#loads)*
                    ::core::result::Result::Ok(#memory)
                }
            }

            impl #own_params __save::Parts for #ty #own_where_clause {
                #[inline]
                fn memory(&self) -> &Self::Memory { &self.memory }
                #[inline]
                fn from_parts(state: Self::State, memory: Self::Memory) -> Self { Self { state, memory, #marker } }
            }

            #derives
        }
    }

    fn saved_bounds(&self) -> Predicates {
        let mut bounds = Predicates::default();
        let bindings = self.tree.root.walk().flat_map(|node| node.op.bindings());
        let keys = self.tree.lets.iter().chain(self.tree.globals.iter().filter(|key| key.value.is_some()));
        for ty in keys.map(|key| &key.ty).chain(bindings.map(|binding| &binding.ty)).map(|ty| self.input.rust(ty)) {
            bounds.add(generics::saved(&ty));
        }
        for leaf in self.leaves.values().map(|leaf| &leaf.shared) {
            bounds.add(quote!(#leaf: __save::Persist<__Lazy>));
        }
        bounds
    }

    /// The statements that save and load a node's memory.
    fn node_memory(&self, node: &Node) -> Option<(TokenStream, TokenStream)> {
        let (place, children) = (self.memory_of(node), node.children.len());
        let load = match node.op {
            Op::Chain { resuming: true, .. } | Op::Rotate { .. } => quote!(__save::Source::index(__source, #children)),
            Op::Once { .. } | Op::Cooldown { .. } => quote!(__save::Slot::load(__source)),
            Op::Detached(ref detached) => return Some(detached_memory(&place, detached)),
            _ => {
                let leaf = &self.leaves.get(&node.id)?.alias;
                let persist = quote!(<#leaf as __save::Persist<__Lazy>>);
                return Some((
                    quote!(#persist::save_memory(&#place, __sink)?;),
                    quote!(#place = #persist::load_memory(__source)?;),
                ));
            }
        };
        Some((quote!(__save::Slot::save(&#place, __sink)?;), quote!(#place = #load?;)))
    }

    /// `Serialize` and `Deserialize` are a snapshot at the clock's origin, so deadlines keep their times.
    fn serde_derives(&self) -> TokenStream {
        let (ty, generics) = (&self.header.ty, &self.header.generics);
        let derive = |path: &syn::Path| {
            let name =
                path.segments.last().map(|last| last.ident.to_string()).filter(|name| name.ends_with("erialize"))?;
            if !cfg!(feature = "serde") {
                let message = format!("`{name}` for a tree needs the `serde` feature of bt-core");
                return Some(syn::Error::new_spanned(path, message).into_compile_error());
            }
            let whole = [quote_spanned!(path.span()=> Self: __save::Whole)];
            let (snapshot, origin) = (quote!(__core::snapshot::Snapshot), quote!(__core::Timestamp::ZERO));
            let implemented = if name == "Serialize" {
                let (params, where_clause) = generics::extended(generics, &[], &whole);
                quote! {
                    impl #params __save::serde::Serialize for #ty #where_clause {
                        fn serialize<__S: __save::serde::Serializer>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                            __save::serde::Serialize::serialize(&#snapshot::snapshot(self, #origin), to)
                        }
                    }
                }
            } else {
                let (params, where_clause) = generics::extended(generics, &[parse_quote!('__de)], &whole);
                quote! {
                    impl #params __save::serde::Deserialize<'__de> for #ty #where_clause {
                        fn deserialize<__D: __save::serde::Deserializer<'__de>>(from: __D) -> ::core::result::Result<Self, __D::Error> {
                            let mut tree = Self::new();
                            __save::serde::de::DeserializeSeed::deserialize(#snapshot::restorer(&mut tree, #origin), from)?;
                            ::core::result::Result::Ok(tree)
                        }
                    }
                }
            };
            // Naming it keeps the user's import of it in use.
            Some(quote!(use #path as _; #implemented))
        };
        self.header.derives.iter().filter_map(derive).collect()
    }
}

/// How many timers are pending and then each one's deadline and keys, or whether it listens and then its key.
fn detached_memory(place: &TokenStream, Detached { bindings, trigger }: &Detached) -> (TokenStream, TokenStream) {
    let indices = (0..bindings.len()).map(syn::Index::from);
    let save = quote!(#(__save::Sink::put(__sink, &__keys.#indices)?;)*);
    let takes = bindings.iter().map(|_| quote!(__save::Source::take(__source)?));
    let load = quote!((#(#takes,)*));
    match trigger {
        Trigger::Timer { slots, .. } => (
            quote! {
                __save::Slot::save(&(::core::iter::Iterator::count(#place.pending()) as ::core::primitive::u32), __sink)?;
                for (__deadline, __keys) in #place.pending() { __save::Slot::save(__deadline, __sink)?; #save }
            },
            quote!(for _ in 0..__save::Source::index(__source, #slots + 1)? { #place.set(__save::Slot::load(__source)?, #load); }),
        ),
        Trigger::Event { .. } => (
            quote!(__save::Slot::save(&#place.is_some(), __sink)?; if let ::core::option::Option::Some(__keys) = &#place { #save }),
            quote!(if __save::Slot::load(__source)? { #place = ::core::option::Option::Some(#load); }),
        ),
    }
}
