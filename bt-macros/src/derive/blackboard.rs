//! `#[derive(Blackboard)]`.

use std::collections::HashSet;

use bt_lang::ast::Mode;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Field, Visibility, parse_quote};

use super::Mistakes;
use super::fields::named_fields;
use super::options::Options;
use crate::input::{passing, type_text};
use crate::{generics, key_numbers, lints, rust};

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let name = &input.ident;
    let args = input.generics.split_for_impl().1;
    let own_type = quote!(#name #args);
    super::self_type::spell_out(&mut input, &own_type);
    input.generics.lifetimes_mut().for_each(|param| param.lifetime.ident = lints::hidden_name(&param.lifetime.ident));
    let mut mistakes = Mistakes::default();
    let options = Options::read(&input.attrs, &["crate"], &mut mistakes);
    let fields = mistakes.keep(named_fields(&input, "Blackboard")).unwrap_or_default();
    let mut allowed = options.allowed.clone();
    for field in &fields {
        allowed.extend(lints::allowed(&field.attrs));
    }
    let mut keys: Vec<Key<'_>> = fields.into_iter().filter_map(|field| Key::new(field, &mut mistakes)).collect();
    refuse_unaligned(&input, &mut keys, &mut mistakes);
    let by_type = by_type(&input, &keys);
    let by_index = by_index(&input, &keys);
    let mistakes = mistakes.0;
    let impls = rust::scoped(&options.core(), &allowed, &quote!(#by_type #by_index));
    quote!(#mistakes #impls)
}

/// Keys are lent, so a packed struct can have only those that need no alignment.
///
/// Of a type that is not listed here only rustc knows, and it says so at the derive.
fn refuse_unaligned(input: &DeriveInput, keys: &mut [Key<'_>], mistakes: &mut Mistakes) {
    const ALIGNED: &str = "char f32 f64 i16 i32 i64 i128 isize u16 u32 u64 u128 usize String";
    let is_packed = |attribute: &&syn::Attribute| {
        let hints = attribute.meta.require_list().map(|list| list.tokens.to_string()).unwrap_or_default();
        attribute.path().is_ident("repr") && hints.split(',').any(|hint| matches!(hint.trim(), "packed" | "packed(1)"))
    };
    let Some(packed) = input.attrs.iter().find(is_packed) else { return };
    let Some(Key { name, ty, .. }) = keys.iter().find(|key| ALIGNED.split(' ').any(|ty| ty == key.ty.to_string()))
    else {
        return;
    };
    let cause = format!("trees borrow keys, and `{name}: {ty}` cannot be borrowed from a packed struct");
    mistakes.add(packed, format!("{cause}\nhelp: remove `packed`, or hide the field with `#[bt(skip)]`"));
    // The keys stay, so that their uses add no errors.
    for Key { ty, place, .. } in keys {
        *place = quote!((*__bt::ports::any::<&mut #ty>()));
    }
}

struct Key<'a> {
    name: &'a Ident,
    /// The key's type: for a borrow, its target.
    ty: TokenStream,
    /// The key, given `self`.
    place: TokenStream,
    writable: bool,
    /// Whether it can be a `dyn Any`.
    erasable: bool,
}

impl<'a> Key<'a> {
    fn new(field: &'a Field, mistakes: &mut Mistakes) -> Option<Self> {
        let name = field.ident.as_ref()?;
        if Options::read(&field.attrs, &["skip"], mistakes).get("skip").is_some() {
            return None;
        }
        let declared = field.ty.to_token_stream();
        let (writable, ty, place) = match passing(&declared) {
            (Mode::Copied, ty) => (true, ty, quote!(self.#name)),
            (mode, target) => (mode == Mode::Written, target, quote!((*self.#name))),
        };
        let text = type_text(&ty);
        let is_slice = matches!(syn::parse2(ty.clone()), Ok(syn::Type::Slice(_)));
        let sized = !is_slice && text != "str" && !text.trim_start_matches('(').starts_with("dyn ");
        Some(Self { name, erasable: sized && !rust::has_lifetime(&ty), ty, place, writable })
    }
}

/// For bare trees and `global`: a trait for each key.
fn by_type(input: &DeriveInput, keys: &[Key<'_>]) -> TokenStream {
    let name = &input.ident;
    let generics = &input.generics;
    let (params, args, where_clause) = generics.split_for_impl();
    let borrowed = generics::borrowing(generics);
    let (slot_params, slot_args, _) = borrowed.split_for_impl();
    let names = keys.iter().map(|key| lints::hidden_name(key.name));
    let types = keys.iter().map(|key| &key.ty);
    let loans = keys.iter().map(|Key { name, place, writable, .. }| match writable {
        true => quote!(#name: __bt::keys::Loan::Unique(&mut #place)),
        false => quote!(#name: __bt::keys::Loan::Shared(&#place)),
    });
    let impls = keys.iter().map(|Key { name: key, ty, writable, .. }| {
        let numbers = key_numbers::both(&rust::plain(key));
        let access = if *writable { quote!(Unique) } else { quote!(Shared) };
        // A public struct may have a field of a private type, which an associated type cannot name directly.
        let is_private = matches!(input.vis, Visibility::Inherited);
        let phantom = quote!(::core::marker::PhantomData<#ty>);
        let named = if is_private { ty.clone() } else { quote!(__Key) };
        let (params, where_clause) = if is_private {
            generics::extended(generics, &[], &[])
        } else {
            let same = quote!(#phantom: __bt::keys::Same<#ty, Type = __Key>);
            generics::extended(generics, &[parse_quote!(__Key: ?::core::marker::Sized)], &[same])
        };
        let take = quote!(::core::mem::take(&mut __slots.#key));
        let take = if is_private { take } else { quote!(<#phantom as __bt::keys::Same<#ty>>::relend(#take)) };
        quote! {
            impl #params __bt::keys::Key<#numbers> for #name #args #where_clause {
                type Type = #named;
                type Access = __bt::keys::#access;

                #[inline(always)]
                fn take<'__a>(__slots: &mut Self::Slots<'__a>) -> __bt::keys::Loan<'__a, Self::Type> where Self: '__a { #take }
            }

            impl #params __bt::keys::SpeltKey<#numbers> for #name #args #where_clause {}
        }
    });
    let spellings = spellings(input, keys);
    quote! {
        #spellings

        pub struct __Slots #slot_params #where_clause {
            #(#names: __bt::keys::Loan<'__a, #types>,)*
            __marker: ::core::marker::PhantomData<&'__a #name #args>,
        }

        impl #params __bt::keys::Split for #name #args #where_clause {
            type Slots<'__a> = __Slots #slot_args where Self: '__a;
            type Names = __Names;

            #[inline(always)]
            fn split(&mut self) -> Self::Slots<'_> { __Slots { #(#loans,)* __marker: ::core::marker::PhantomData } }
        }

        #(#impls)*
    }
}

/// For errors that suggest a key: a type of each key's name.
fn spellings(input: &DeriveInput, keys: &[Key<'_>]) -> TokenStream {
    let name = &input.ident;
    let (params, args, where_clause) = input.generics.split_for_impl();
    let types = keys.iter().enumerate().map(|(index, key)| {
        let name = Ident::new_raw(&rust::plain(key.name), Span::call_site());
        quote!(pub enum #name {} impl __bt::keys::NameAt<__bt::ports::At<#index>> for __Names { type Name = #name; })
    });
    let mut taken = HashSet::new();
    let sounds = keys.iter().map(|key| key_numbers::sound(&rust::plain(key.name))).enumerate();
    let (indices, sounds): (Vec<_>, Vec<_>) = sounds.filter(|&(_, sound)| taken.insert(sound)).unzip();
    quote! {
        pub struct __Names;

        // A scope of their own, where they can hide none of the user's types.
        const _: () = { #(#types)* };

        #(impl #params __bt::keys::SoundsLike<#sounds> for #name #args #where_clause {
            type Name = <__Names as __bt::keys::NameAt<__bt::ports::At<#indices>>>::Name;
            type Found = ();
        })*
    }
}

/// For access by name, and for scripts.
fn by_index(input: &DeriveInput, keys: &[Key<'_>]) -> TokenStream {
    let name = &input.ident;
    let (_, args, _) = input.generics.split_for_impl();
    let mut generics = input.generics.clone();
    generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!('static)));
    let (params, _, where_clause) = generics.split_for_impl();
    let places = |wanted: fn(&Key<'_>) -> bool| -> (Vec<usize>, Vec<&TokenStream>) {
        keys.iter().enumerate().filter(|(_, key)| wanted(key)).map(|(index, key)| (index, &key.place)).unzip()
    };
    let (all, all_places) = places(|_| true);
    let (readable, read_places) = places(|key| key.erasable);
    let (writable, write_places) = places(|key| key.erasable && key.writable);
    let names = keys.iter().map(|key| rust::plain(key.name));
    let type_names = keys.iter().map(|key| type_text(&key.ty));
    let visits: Vec<_> = keys.iter().map(|Key { ty, .. }| quote!(__bt::keys::VisitType<#ty>)).collect();
    let mut seen = HashSet::new();
    let distinct = visits.iter().filter(|visit| seen.insert(visit.to_string()));
    let (visit_params, when_visitable) =
        generics::extended(&generics, &[parse_quote!(__V)], &[quote!(__V: #(#distinct +)*)]);
    let any = quote!(dyn ::core::any::Any);
    let option = quote!(::core::option::Option);
    let index = quote!(::core::primitive::usize);
    quote! {
        impl #params __core::Blackboard for #name #args #where_clause {}

        impl #params __bt::keys::Keys for #name #args #where_clause {
            const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];
            const TYPES: &'static [&'static ::core::primitive::str] = &[#(#type_names),*];

            #[inline]
            fn key(&self, __index: #index) -> #option<&#any> {
                match __index { #(#readable => #option::Some(&#read_places),)* _ => #option::None }
            }

            #[inline]
            fn key_mut(&mut self, __index: #index) -> #option<&mut #any> {
                match __index { #(#writable => #option::Some(&mut #write_places),)* _ => #option::None }
            }

            #[inline(always)]
            fn key_as<__T: ::core::any::Any>(&self, __index: #index) -> #option<&__T> {
                match __index { #(#readable => <#any>::downcast_ref(&#read_places),)* _ => #option::None }
            }

            #[inline]
            fn is_present(&self, __index: #index) -> ::core::primitive::bool {
                use __bt::keys::AlwaysPresent as _;
                match __index { #(#all => __bt::keys::Presence(&#all_places).is_present(),)* _ => false }
            }

            #[inline(always)]
            fn lend<'__a>(&'__a mut self, mut __to: impl ::core::ops::FnMut(#index, &'__a mut #any)) {
                #(__to(#writable, &mut #write_places);)*
            }
        }

        impl #visit_params __bt::keys::KeyTypes<__V> for #name #args #when_visitable {
            fn key_types(__visitor: &mut __V) { #(<__V as #visits>::visit_type(__visitor);)* }
        }
    }
}
