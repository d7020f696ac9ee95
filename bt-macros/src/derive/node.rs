//! `#[derive(Action)]` and its three siblings.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{DeriveInput, GenericParam, Generics, parse_quote};

use super::fields::{Fields, Stored};
use super::options::Options;
use super::returns::Returns;
use super::{Mistakes, Role, parameters};
use crate::generics;
use crate::host::{self, blame};
use crate::ports::{self, Info};
use crate::{lints, rust};

pub(crate) fn expand(input: TokenStream, role: Role) -> TokenStream {
    let mut input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let own_type = with_lifetimes(&input.ident, &input.generics, &quote!('static));
    super::self_type::spell_out(&mut input, &own_type);
    let mut mistakes = Mistakes::default();
    let options = match role {
        Role::Action => Options::read(&input.attrs, &["alias", "crate", "error"], &mut mistakes),
        _ => Options::read(&input.attrs, &["alias", "crate"], &mut mistakes),
    };
    let mut fields = Fields::read(&input, role, &mut mistakes);
    let returns = options.get("error").and_then(|(_, error)| mistakes.keep(Returns::of_struct(error, &mut fields)));
    fields.broken |= options.get("error").is_some() && returns.is_none();
    let node = Node::new(&input.ident, &input.generics, role, &options, &fields);
    let run = if fields.broken {
        node.run(&[], &[], &quote!(__C), &quote!(__bt::leaf::DONE))
    } else {
        node.run_hooks(returns.as_ref())
    };
    let has_parameters = !node.generics.params.is_empty();
    let beside =
        has_parameters.then(|| node.info().beside(&input.ident, &input.vis.to_token_stream(), &options.core()));
    let mistakes = mistakes.0;
    let impls = node.impls(&run, role != Role::Condition);
    quote!(#mistakes #beside #impls)
}

/// A struct or a function that is a node.
pub(super) struct Node<'a> {
    name: &'a Ident,
    declared: &'a Generics,
    /// The declared parameters without lifetimes, and all `'static`. The impls are for [`Self::ty`] of `'static`.
    generics: Generics,
    role: Role,
    options: &'a Options,
    fields: &'a Fields,
}

impl<'a> Node<'a> {
    pub fn new(name: &'a Ident, declared: &'a Generics, role: Role, options: &'a Options, fields: &'a Fields) -> Self {
        let own: Vec<&Ident> = declared.lifetimes().map(|param| &param.lifetime.ident).collect();
        let erased =
            |tokens| rust::map_lifetimes(tokens, &mut |name| own.contains(&name).then(|| format_ident!("static")));
        let params = declared.params.iter().filter(|param| !matches!(param, GenericParam::Lifetime(_)));
        let mut generics: Generics = syn::parse2(erased(quote!(<#(#params),*>))).unwrap_or_default();
        generics.where_clause = syn::parse2(erased(declared.where_clause.to_token_stream())).ok();
        generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!('static)));
        Self { name, declared, generics, role, options, fields }
    }

    pub fn generics(&self) -> &Generics {
        &self.generics
    }

    pub fn static_type(&self) -> TokenStream {
        self.ty(&quote!('static))
    }

    /// The type, with `lifetime` for each of its own.
    fn ty(&self, lifetime: &TokenStream) -> TokenStream {
        with_lifetimes(self.name, self.declared, lifetime)
    }

    fn info(&self) -> Info<'_> {
        Info {
            name: rust::plain(self.name),
            aliases: &self.options.aliases,
            doc: &self.options.doc,
            kind: format_ident!("{}", format!("{:?}", self.role)).into_token_stream(),
            pure: (self.role == Role::Condition).into_token_stream(),
            ports: &self.fields.ports,
        }
    }

    /// Everything that makes it a node, given its `impl RunOnPorts`.
    pub fn impls(&self, run: &TokenStream, has_hooks: bool) -> TokenStream {
        let Fields { ports, state, memory, .. } = self.fields;
        let (params, args, where_clause) = self.generics.split_for_impl();
        let ty = self.static_type();
        let info = self.info();
        let phantom = generics::phantom(&self.generics);
        let (port_items, port_impls) = ports::expand(ports, &ty, &self.generics);
        let is_bare = !has_hooks && state.is_empty() && memory.is_empty();
        let reports = self.fields.reports.then(|| {
            quote!(
                const REPORTS: ::core::primitive::bool = true;
            )
        });
        let waits = if self.role == Role::Condition { quote!(::core::convert::Infallible) } else { quote!(()) };
        let list = |fields: &[Stored], value: fn(&Stored) -> TokenStream| {
            let names = fields.iter().map(|field| lints::hidden_name(&field.name));
            let values = fields.iter().map(value);
            quote!(#(#names: #values,)*)
        };
        let cloned = |Stored { name, .. }: &Stored| quote!(::core::clone::Clone::clone(&__from.#name));
        let state_types = list(state, |field| field.ty.clone());
        let memory_types = list(memory, |field| field.ty.clone());
        let new_state = list(state, |field| field.first_value.clone());
        let new_memory = list(memory, |field| field.first_value.clone());
        let cloned_state = list(state, cloned);
        let cloned_memory = list(memory, cloned);
        // The `for` makes rustc skip the impl, rather than reject it, when a field is not `Clone`.
        let clonable: Vec<_> =
            state.iter().chain(memory).map(|Stored { ty, .. }| quote!(for<'__x> #ty: ::core::clone::Clone)).collect();
        let (_, when_clonable) = generics::extended(&self.generics, &[], &clonable);
        let marker = quote!(__marker: ::core::marker::PhantomData);
        #[cfg(feature = "serde")]
        let persist = super::snapshot::persist(&ty, &self.generics, self.fields);
        #[cfg(not(feature = "serde"))]
        let persist = TokenStream::new();
        let named = host::is_editor().then(|| ports::named(ports, self.name, &ty, &self.generics));
        let explanations = crate::explain::impls(&info, &ty, &self.generics);
        let items = quote! {
            pub struct __State #params #where_clause { #state_types __marker: #phantom }
            pub struct __Memory #params #where_clause { #memory_types __marker: #phantom }

            impl #params __bt::leaf::NodeType for #ty #where_clause {
                const INFO: &'static __bt::leaf::Info = #info;
                const MEMORY: Self::Memory = __Memory { #new_memory #marker };
                const IS_BARE: ::core::primitive::bool = #is_bare;
                #reports
                type State = __State #args;
                type Waits = #waits;
                type Memory = __Memory #args;
                #port_items

                #[inline(always)]
                fn state() -> Self::State { __State { #new_state #marker } }
            }

            impl #params __bt::leaf::Duplicate for #ty #when_clonable {
                #[inline]
                fn duplicate_state(__from: &Self::State) -> Self::State { __State { #cloned_state #marker } }
                #[inline]
                fn duplicate_memory(__from: &Self::Memory) -> Self::Memory { __Memory { #cloned_memory #marker } }
            }

            #persist
            #port_impls
            #explanations
            #named
            #run
        };
        let allowed = rust::concat([&self.options.allowed, &self.fields.allowed]);
        rust::scoped(&self.options.core(), &allowed, &items)
    }

    /// `impl RunOnPorts<context>`, whose `call` unpacks the ports and then runs `body`. `__C` is declared if it is the context.
    pub fn run(
        &self,
        params: &[GenericParam],
        predicates: &[TokenStream],
        context: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let any_context = rust::mentions(context, &format_ident!("__C")).then(|| parse_quote!(__C));
        let params: Vec<GenericParam> = params.iter().cloned().chain(any_context).collect();
        let (params, where_clause) = generics::extended(&self.generics, &params, predicates);
        let params = lints::hidden_lifetimes(params);
        let ty = self.static_type();
        let call = ports::call(if self.fields.broken { &[] } else { &self.fields.ports }, context, body);
        // With the derive's own span, rustc would advise implementing `RunOnPorts` by hand.
        quote_spanned!(blame(self.name.span())=> impl #params __bt::leaf::RunOnPorts<#context> for #ty #where_clause { #call })
    }

    /// Builds the struct, calls one hook, and stores its state and memory again.
    fn run_hooks(&self, returns: Option<&Returns>) -> TokenStream {
        let name = self.name;
        let locals = ports::locals(&self.fields.ports);
        let ports = self.fields.ports.iter().filter(|port| port.returned.is_none()).map(|port| &port.name);
        let mut taken = Vec::new();
        let mut returned = Vec::new();
        for (fields, owner) in [(&self.fields.state, quote!(__state)), (&self.fields.memory, quote!(__memory))] {
            for field in fields {
                let (take, give_back) = lend(field, &owner);
                taken.push(take);
                returned.push(give_back);
            }
        }
        let (hooks, arms) = hooks(self.role, returns);
        let any = self.ty(&quote!('__l));
        let elided = self.ty(&quote!('_));
        let body = quote! {
            let mut __node: #elided = #name { #(#ports: #locals,)* #(#taken,)* };
            let __step = match __call { #arms _ => __bt::leaf::DONE };
            #(#returned)*
            __step
        };
        let span = blame(name.span());
        let hooks = match self.options.get("error") {
            Some((_, error)) => {
                let hooks = lints::core_item(&quote!(__private::leaf), &hooks, span);
                let context = rust::respan(quote!(__C), span);
                quote_spanned!(span=> #hooks<#context, Error = #error>)
            }
            None => lints::prelude_item(&quote!(#hooks<__C>), span),
        };
        self.run(&[], &[quote!(for<'__l> #any: #hooks)], &quote!(__C), &body)
    }
}

/// The type `name` with the parameters of `generics`, but `lifetime` for each of its lifetimes.
fn with_lifetimes(name: &Ident, generics: &Generics, lifetime: &TokenStream) -> TokenStream {
    let args =
        generics.params.iter().map(|param| parameters::name(param).map_or(lifetime.clone(), |name| quote!(#name)));
    quote_spanned!(name.span()=> #name<#(#args),*>)
}

/// The struct field that lends a stored field for one call, and the statement that takes it back.
fn lend(Stored { name, ty, in_place, first_value }: &Stored, owner: &TokenStream) -> (TokenStream, TokenStream) {
    const COPIED: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    let back = quote!(#owner.#name = __node.#name;);
    if *in_place {
        (quote!(#name: &mut #owner.#name), TokenStream::new())
    } else if COPIED.split(' ').any(|primitive| primitive == ty.to_string()) {
        (quote!(#name: #owner.#name), back)
    } else {
        (quote!(#name: ::core::mem::replace(&mut #owner.#name, #first_value)), back)
    }
}

/// The name of the trait that the user implements, and the match arms that call it.
fn hooks(role: Role, returns: Option<&Returns>) -> (TokenStream, TokenStream) {
    let call = quote!(__bt::leaf::Call);
    let wake_arm = |hook: TokenStream| quote!(#call::Query(__query) => { __query.needs(__core::#hook(&mut __node, __cx)); __bt::leaf::DONE });
    let (hooks, arms) = match role {
        Role::Condition => {
            let status = quote!(::core::convert::From::from(__core::Check::check(&mut __node, __cx)));
            let wake = wake_arm(quote!(Check::next_needed_tick));
            return (quote!(Check), quote!(#call::Tick => __core::Step::Return(#status), #wake));
        }
        Role::Action => match returns
            .map(|returns| returns.status(&quote!(__core::TryTick::try_tick(&mut __node, __cx))))
        {
            Some(status) => (quote!(TryTick), quote!(#call::TickAs(__id) => __core::Step::Return(#status),)),
            None => (quote!(Tick), quote!(#call::Tick => __core::Step::Return(__core::Tick::tick(&mut __node, __cx)),)),
        },
        Role::Decorator => (
            quote!(Decorate),
            quote! {
                #call::Enter(_) => __core::Decorate::before(&mut __node, __cx).map_or(__core::Step::Tick(0), __core::Step::Return),
                #call::After { result, .. } => __core::Step::Return(__core::Decorate::after(&mut __node, __cx, result)),
            },
        ),
        Role::Composite => (
            quote!(Compose),
            quote! {
                #call::Enter(__children) => __core::Compose::enter(&mut __node, __cx, __children),
                #call::After { children, child, result } => __core::Compose::after(&mut __node, __cx, children, child, result),
            },
        ),
    };
    let wake =
        wake_arm(if role == Role::Action { quote!(#hooks::next_tick) } else { quote!(#hooks::next_needed_tick) });
    let arms = quote! {
        #arms
        #wake
        #call::Start => { __core::#hooks::start(&mut __node, __cx); __bt::leaf::DONE }
        #call::Halt => { __core::#hooks::halt(&mut __node, __cx); __bt::leaf::DONE }
        #call::Stop => { __core::#hooks::stop(&mut __node, __cx); __bt::leaf::DONE }
    };
    (hooks, arms)
}
