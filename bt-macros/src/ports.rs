//! Ports, as derived nodes, functions and trees all declare them.

use bt_lang::ast::Mode;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, parse_quote};

use crate::doc::Doc;
use crate::generics::{borrowing, extended, phantom};
use crate::host::blame;
use crate::input::{expression_text, passing, type_text};
use crate::{lints, literals, rust};

pub(crate) struct Port {
    pub name: Ident,
    pub mode: Mode,
    /// The type, without its `&` or `&mut`.
    pub ty: TokenStream,
    /// Empty for `Default::default()`.
    pub default: Option<TokenStream>,
    pub aliases: Vec<String>,
    pub doc: Doc,
    /// For the port `ok` or `err`, its type as messages name it. `ty` may be a projection.
    pub returned: Option<String>,
}

impl Port {
    pub fn new(name: Ident, declared: TokenStream) -> syn::Result<Self> {
        let (mode, ty) = passing(&declared);
        if rust::has_lifetime(&ty) {
            let message = "a port can hold a borrow only as `&'a T` or `&'a mut T`\nhelp: borrow the whole key, as in `&'a Option<T>`";
            return Err(syn::Error::new_spanned(declared, message));
        }
        Ok(Self { mode, ..Self::copied(name, ty) })
    }

    pub fn copied(name: Ident, ty: TokenStream) -> Self {
        Self { name, mode: Mode::Copied, ty, default: None, aliases: Vec::new(), doc: Doc::default(), returned: None }
    }

    /// The port `ok` or `err`, which takes a part of what its action returns.
    pub fn returned(name: &str, ty: TokenStream, shown: String, doc: &str) -> Self {
        Self {
            mode: Mode::Written,
            // As `DISCARDED` in `bt-core`.
            default: Some(quote!(_)),
            doc: Doc::new(vec![doc.to_token_stream()]),
            returned: Some(shown),
            ..Self::copied(format_ident!("{name}"), ty)
        }
    }

    pub fn type_text(&self) -> String {
        self.returned.clone().unwrap_or_else(|| type_text(&self.ty))
    }

    /// Its name and its aliases.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.aliases.iter().cloned().chain([rust::plain(&self.name)])
    }

    fn mode(&self) -> TokenStream {
        match self.mode {
            Mode::Copied => quote!(Copied),
            Mode::Lent => quote!(Lent),
            Mode::Written => quote!(Written),
        }
    }

    /// The name of its `PortKind`.
    fn kind(&self) -> TokenStream {
        if self.returned.is_some() { quote!(Returned) } else { self.mode() }
    }

    /// The type of its argument, borrowed for `'__a`.
    pub fn arg_type(&self) -> TokenStream {
        let ty = &self.ty;
        match self.mode {
            Mode::Copied => ty.clone(),
            Mode::Lent => quote!(&'__a #ty),
            Mode::Written if self.returned.is_some() => quote!(__bt::ports::Destination<'__a, #ty>),
            Mode::Written => quote!(&'__a mut #ty),
        }
    }

    pub fn default_text(&self) -> Option<String> {
        self.default.as_ref().map(|value| if value.is_empty() { "default".into() } else { expression_text(value) })
    }

    fn info(&self) -> TokenStream {
        let aliases = &self.aliases;
        let doc = self.doc.constant();
        let name = rust::plain(&self.name);
        let mode = self.mode();
        let ty = self.type_text();
        let default = match self.default_text() {
            Some(text) => quote!(::core::option::Option::Some(#text)),
            None => quote!(::core::option::Option::None),
        };
        quote! {
            __bt::leaf::PortInfo {
                name: #name, aliases: &[#(#aliases),*], doc: #doc, mode: __bt::leaf::Mode::#mode, ty: #ty, default: #default,
            }
        }
    }

    /// Binds `local` to this port's argument, or to its default. That of `ok` or `err` stays an `Option`.
    fn unpack(&self, local: &Ident) -> TokenStream {
        if self.returned.is_some() {
            return quote!(let #local = __ports.#local;);
        }
        let ty = &self.ty;
        let spare = format_ident!("{local}_spare");
        let is_borrow = |value: &TokenStream| value.to_string().starts_with('&');
        let default = quote!(::core::default::Default::default());
        let otherwise = match (&self.default, self.mode) {
            // The tree has been checked, so the optimiser removes this arm.
            (None, _) => quote!(return __core::Step::Return(__core::Status::Failure)),
            (Some(value), Mode::Lent | Mode::Copied) if value.is_empty() => default,
            (Some(value), Mode::Lent) if is_borrow(value) => literals::with_durations(value.clone()),
            (Some(value), Mode::Lent) => {
                let value = literals::constant(value.clone(), ty);
                quote!({ #spare = #value; ::core::borrow::Borrow::<#ty>::borrow(&#spare) })
            }
            (Some(value), Mode::Copied) => literals::typed_constant(value.clone(), ty),
            (Some(value), Mode::Written) if value.is_empty() => quote!({ #spare = #default; &mut #spare }),
            (Some(value), Mode::Written) => {
                let value = literals::typed_constant(value.clone(), ty);
                quote!({ #spare = #value; &mut #spare })
            }
        };
        let needs_spare = self.default.as_ref().is_some_and(|value| {
            self.mode == Mode::Written || (self.mode == Mode::Lent && !value.is_empty() && !is_borrow(value))
        });
        let spare = needs_spare.then(|| quote!(let mut #spare;));
        quote! {
            #spare
            let #local = match __ports.#local {
                ::core::option::Option::Some(__value) => __value,
                ::core::option::Option::None => #otherwise,
            };
        }
    }
}

/// What dictionaries and error messages know of a node.
pub(crate) struct Info<'a> {
    pub name: String,
    pub aliases: &'a [String],
    pub doc: &'a Doc,
    pub kind: TokenStream,
    pub pure: TokenStream,
    pub ports: &'a [Port],
}

impl ToTokens for Info<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { name, aliases, kind, pure, .. } = self;
        let doc = self.doc.constant();
        let ports = self.ports.iter().map(Port::info);
        tokens.extend(quote! {
            &__bt::leaf::Info {
                name: #name, aliases: &[#(#aliases),*], doc: #doc, kind: __bt::leaf::Kind::#kind, pure: #pure,
                ports: &[#(#ports),*],
            }
        });
    }
}

impl Info<'_> {
    /// For a generic node, this information as a constant of the node's own name.
    ///
    /// Const arguments cannot depend on a generic tree's parameters, so such a tree cannot reach it through the type.
    pub fn beside(&self, name: &Ident, visibility: &TokenStream, core: &TokenStream) -> TokenStream {
        let name = lints::hidden_name(name);
        let in_editor = lints::allowed_in_editor();
        quote! {
            #[doc(hidden)]
            #in_editor
            #visibility const #name: &#core::__private::leaf::Info = {
                use #core::__private as __bt;
                #self
            };
        }
    }
}

/// The name of each port's field in `__Ports`, and of the variable that holds its argument in [`call`].
pub(crate) fn locals(ports: &[Port]) -> Vec<Ident> {
    (0..ports.len()).map(|index| format_ident!("__port{index}")).collect()
}

/// `RunOnPorts::call`, which unpacks `ports` and then runs `body`.
pub(crate) fn call(ports: &[Port], context: &TokenStream, body: &TokenStream) -> TokenStream {
    call_with(ports, &TokenStream::new(), context, body)
}

/// As [`call`], with a `parameter` before the context.
pub(crate) fn call_with(
    ports: &[Port],
    parameter: &TokenStream,
    context: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let unpack = ports.iter().zip(locals(ports)).map(|(port, local)| port.unpack(&local));
    let inline = rust::inline_in_release();
    quote! {
        #inline
        fn call<__P: __bt::probe::Probe>(
            __call: __bt::leaf::Call<'_, '_>,
            __ports: Self::Ports<'_>,
            __state: &mut Self::State,
            __memory: &mut Self::Memory,
            #parameter
            __cx: &mut #context,
            __probe: &mut __P,
        ) -> __core::Step {
            #(#unpack)*
            #body
        }
    }
}

/// The name of the struct that [`named`] declares.
pub(crate) fn named_struct(node: &Ident) -> Ident {
    format_ident!("{}_ports", rust::plain(node), span = proc_macro2::Span::call_site())
}

/// For editors: a struct with a public field for each name of each port.
pub(crate) fn named(ports: &[Port], name: &Ident, node: &TokenStream, generics: &Generics) -> TokenStream {
    let (params, args, where_clause) = generics.split_for_impl();
    let mut fields = Vec::new();
    for Port { name, ty, doc, aliases, .. } in ports {
        let aliases = aliases.iter().filter_map(|alias| syn::parse_str::<Ident>(alias).ok());
        let doc = doc.value();
        for name in aliases.chain([name.clone()]) {
            fields.push(quote!(#[doc = #doc] pub #name: #ty));
        }
    }
    let name = named_struct(name);
    quote! {
        pub struct #name #params #where_clause { #(#fields),* }
        impl #params __bt::ports::Named for #node #where_clause { type Ports = #name #args; }
    }
}

/// The items of `impl NodeType` that concern ports, and the items that stand beside it.
pub(crate) fn expand(ports: &[Port], node: &TokenStream, generics: &Generics) -> (TokenStream, TokenStream) {
    let borrowed = borrowing(generics);
    let (params, args, where_clause) = borrowed.split_for_impl();
    let phantom = phantom(&borrowed);
    let names = locals(ports);
    let types = ports.iter().map(Port::arg_type);
    let list = (0..ports.len()).rev().fold(quote!(()), |rest, index| quote!((__bt::ports::At<#index>, #rest)));
    let within = quote! {
        type Ports<'__a> = __Ports #args;
        type PortList = #list;

        #[inline(always)]
        fn ports<'__a>() -> Self::Ports<'__a> {
            __Ports { #(#names: ::core::option::Option::None,)* __marker: ::core::marker::PhantomData }
        }
    };
    let impls = ports.iter().enumerate().map(|(index, port)| {
        let name = &names[index];
        let kind = port.kind();
        let ty = &port.ty;
        let kind = quote!(__bt::ports::#kind<#ty>);
        let same = quote!((): __bt::ports::SameKind<#kind, Kind = __Kind>);
        let (params, where_clause) = extended(generics, &[parse_quote!(__Kind: __bt::ports::PortKind)], &[same]);
        let copy = (port.mode == Mode::Copied)
            .then(|| quote_spanned!(blame(ty.span())=> let () = <__Kind as __bt::rule::CopiedPort<#ty>>::CHECKED;));
        quote! {
            impl #params __bt::ports::Port<__bt::ports::At<#index>> for #node #where_clause {
                type Kind = __Kind;

                #[inline(always)]
                fn put<'__a>(__ports: &mut Self::Ports<'__a>, __arg: <Self::Kind as __bt::ports::PortKind>::Arg<'__a>) {
                    #copy
                    __ports.#name = ::core::option::Option::Some(<() as __bt::ports::SameKind<#kind>>::same(__arg));
                }
            }
        }
    });
    let beside = quote! {
        pub struct __Ports #params #where_clause { #(#names: ::core::option::Option<#types>,)* __marker: #phantom }
        #(#impls)*
    };
    (within, beside)
}
