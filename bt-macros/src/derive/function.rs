//! `#[action]` and `#[condition]`. The function stays, and a type of the same name is its node.

use bt_lang::ast::Mode;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{
    Attribute, FnArg, GenericParam, Generics, ItemFn, Pat, PatType, Signature, Type, TypeParamBound, TypeTraitObject,
    parse_quote,
};

use super::fields::Fields;
use super::node::Node;
use super::options::Options;
use super::parameters::{self, Parameters};
use super::returns::{self, Returns};
use super::{Mistakes, Role, asynchronous};
use crate::cfg::Predicates;
use crate::host::{self, blame};
use crate::input::{passing, type_text};
use crate::{generics, lints, ports, rust};

pub(crate) fn expand(options: TokenStream, item: TokenStream, role: Role) -> TokenStream {
    let (mut predicates, arguments) = Predicates::read(options);
    let mut mistakes = Mistakes::default();
    let Ok(mut function) = syn::parse2::<ItemFn>(item.clone()) else {
        let message = format!("this attribute is for a function\nhelp: a struct takes `#[derive({role:?})]`");
        let error = syn::Error::new(Span::call_site(), message).into_compile_error();
        return quote!(#error #item);
    };
    let attribute = format!("{role:?}").to_lowercase();
    for stray in function.attrs.extract_if(.., |attribute| attribute.path().is_ident("bt")) {
        mistakes.add(stray, format!("a function's options go in its own attribute\nhelp: write `#[{attribute}(..)]`"));
    }
    let mut attributes = function.attrs.clone();
    attributes.push(parse_quote!(#[bt(#arguments)]));
    let options = Options::read(&attributes, &["alias", "crate"], &mut mistakes);
    configure_parameters(&mut function, &mut predicates, &mut mistakes);
    let core = options.core();
    let own_name = format_ident!("{attribute}");
    // After a mistake in the options, `core` may not be the crate's path.
    let again = |answers| quote!(#[#core::#own_name(#answers #arguments)] #item);
    if let Some(calls) = predicates.ask(&again).filter(|_| !options.faulty) {
        return calls;
    }
    mistakes.0.extend(predicates.errors);
    let call = Call::read(&mut function.sig, role, &mut mistakes);
    let (own, impls) = match call.is_async {
        true => asynchronous::impls(&function, call, &options, &mut mistakes),
        false => impls(&function.sig, call, role, &options),
    };
    let name = &function.sig.ident;
    let visibility = &function.vis;
    let mistakes = mistakes.0;
    // Trees name the type, so that is what an editor shows and completes.
    let doc = if host::is_editor() {
        let signature = format!("`{}`\n", type_text(&function.sig.to_token_stream()));
        let doc = options.doc.value();
        let allowed = lints::allowed_in_editor();
        quote!(#[doc = #signature] #[doc = #doc] #allowed)
    } else {
        quote!(#[doc(hidden)])
    };
    let params = &own.params;
    let marker = (!params.is_empty()).then(|| generics::phantom(&own)).map(|phantom| quote!(__marker: #phantom));
    let type_name = lints::hidden_name(name);
    quote! {
        #mistakes
        #function
        #doc
        #[derive(Debug)]
        #visibility struct #type_name<#params> { #marker }
        #impls
    }
}

/// The parameters of a plain function's node, and all that makes it one.
fn impls(signature: &Signature, mut call: Call, role: Role, options: &Options) -> (Generics, TokenStream) {
    let Parameters { node: own, inferred, predicates } = call.parameters(signature, &TokenStream::new());
    let ports = ports::locals(&call.fields.ports).iter().map(ToTokens::to_token_stream).collect();
    let result = call.expression(signature, &own, ports);
    let returns = (role == Role::Action && !returns::is_plain(&signature.output))
        .then(|| Returns::of_function(signature, &inferred, &mut call.fields));
    let span = blame(signature.output.span());
    let status = match (role, &returns) {
        (Role::Condition, _) => {
            let status = lints::prelude_item(&quote!(Status), span);
            quote_spanned!(span=> <#status as ::core::convert::From<::core::primitive::bool>>::from(#result))
        }
        (_, Some(returns)) => returns.status(&result),
        (_, None) => quote_spanned!(span=> __bt::leaf::Outcome::status(#result)),
    };
    let tick = if call.fields.reports { quote!(TickAs(__id)) } else { quote!(Tick) };
    let body = match call.fields.broken {
        true => quote!(__bt::leaf::DONE),
        false => quote! {
            match __call {
                __bt::leaf::Call::#tick => __core::Step::Return(#status),
                __bt::leaf::Call::Query(__query) => { __query.needs(__core::Wake::Now); __bt::leaf::DONE }
                _ => __bt::leaf::DONE,
            }
        },
    };
    let context = call.context.map_or(quote!(__C), |context| context.ty);
    let node = Node::new(&signature.ident, &own, role, options, &call.fields);
    let impls = node.impls(&node.run(&[inferred, call.params].concat(), &predicates, &context, &body), false);
    (own, impls)
}

/// Removes the parameters whose `cfg` is off. rustc does that before a derive, but not before an attribute.
fn configure_parameters(function: &mut ItemFn, predicates: &mut Predicates, mistakes: &mut Mistakes) {
    let mut is_kept = |attributes: &mut Vec<Attribute>| {
        let written = attributes.iter().map(|attribute| attribute.meta.to_token_stream()).collect();
        let Some(applied) = predicates.resolve(written) else { return false };
        if attributes.iter().any(|attribute| attribute.path().is_ident("cfg") || attribute.path().is_ident("cfg_attr"))
        {
            *attributes = mistakes.keep(Attribute::parse_outer.parse2(quote!(#(#[#applied])*))).unwrap_or_default();
        }
        true
    };
    let signature = &mut function.sig;
    for mut param in std::mem::take(&mut signature.generics.params) {
        let attributes = match &mut param {
            GenericParam::Lifetime(param) => &mut param.attrs,
            GenericParam::Type(param) => &mut param.attrs,
            GenericParam::Const(param) => &mut param.attrs,
        };
        if is_kept(attributes) {
            signature.generics.params.push(param);
        }
    }
    for mut input in std::mem::take(&mut signature.inputs) {
        let attributes = match &mut input {
            FnArg::Typed(input) => &mut input.attrs,
            FnArg::Receiver(receiver) => &mut receiver.attrs,
        };
        if is_kept(attributes) {
            signature.inputs.push(input);
        }
    }
}

/// How to call the function.
#[derive(Default)]
pub(super) struct Call {
    pub fields: Fields,
    is_async: bool,
    context: Option<Context>,
    /// The names given to the elided lifetimes and the `impl Trait` in the context.
    params: Vec<GenericParam>,
}

/// The parameter `cx`.
struct Context {
    position: usize,
    /// Its type, as written.
    written: TokenStream,
    /// The type of the tree's context.
    ty: TokenStream,
    /// What the function is given, from `__cx`.
    argument: TokenStream,
}

impl Call {
    /// Reads the parameters, and takes our attributes off them.
    fn read(signature: &mut Signature, role: Role, mistakes: &mut Mistakes) -> Self {
        let mut call = Self { is_async: signature.asyncness.is_some() && role == Role::Action, ..Self::default() };
        if let Some(word) = signature.asyncness.filter(|_| !call.is_async) {
            call.fields.broken = true;
            mistakes.add(word, "a condition answers at once, so it cannot be `async`\nhelp: make it an action");
        }
        for input in &mut signature.inputs {
            match input {
                FnArg::Typed(input) => call.parameter(input, role, mistakes),
                FnArg::Receiver(receiver) => {
                    call.fields.broken = true;
                    mistakes.add(receiver, "a method cannot be a node\nhelp: write a free function");
                }
            }
        }
        call
    }

    /// The type of `cx`, as written.
    pub fn written_context(&self) -> Option<&TokenStream> {
        self.context.as_ref().map(|context| &context.written)
    }

    /// `stored` is a type that must be known without the context, as those of the ports must.
    pub fn parameters(&self, signature: &Signature, stored: &TokenStream) -> Parameters {
        let context = self.written_context().cloned().unwrap_or_default();
        Parameters::split(&signature.generics, &self.fields.ports, stored, &context)
    }

    /// The call of the function, given its node's parameters and an argument for each port.
    pub fn expression(&self, signature: &Signature, own: &Generics, mut arguments: Vec<TokenStream>) -> TokenStream {
        if let Some(Context { position, argument, .. }) = &self.context {
            arguments.insert(*position, argument.clone());
        }
        let name = &signature.ident;
        let given = signature.generics.params.iter().filter_map(parameters::name);
        let turbofish = (!own.params.is_empty()).then(|| quote!(::<#(#given),*>));
        quote!(#name #turbofish(#(#arguments),*))
    }

    fn parameter(&mut self, input: &mut PatType, role: Role, mistakes: &mut Mistakes) {
        let options = Options::read(&input.attrs, &["alias", "default"], mistakes);
        input.attrs.retain(|attribute| !attribute.path().is_ident("bt") && !attribute.path().is_ident("doc"));
        let ty = input.ty.to_token_stream();
        let added = match &*input.pat {
            Pat::Ident(name) if is_context(&name.ident) => self.set_context(&ty),
            Pat::Ident(name) => self.fields.add(name.ident.clone(), ty, options, role),
            other => Err(syn::Error::new_spanned(
                other,
                "a port needs a name\nhelp: the context is the parameter called `cx`",
            )),
        };
        let added = added.and_then(|()| if self.is_async { asynchronous::check_parameter(input) } else { Ok(()) });
        self.fields.broken |= mistakes.keep(added).is_none();
    }

    fn set_context(&mut self, declared: &TokenStream) -> syn::Result<()> {
        let (mode, ty) = passing(declared);
        if mode == Mode::Copied && !self.is_async {
            let message = "the context is borrowed\nhelp: write `cx: &mut World` or `cx: &World`";
            return Err(syn::Error::new_spanned(declared, message));
        }
        if self.context.is_some() {
            return Err(syn::Error::new_spanned(declared, "a function takes the context once"));
        }
        let position = self.fields.ports.len();
        if self.is_async {
            // Its slot supplies `cx`, so the tree's context may be any.
            self.context =
                Some(Context { position, written: declared.clone(), ty: quote!(__C), argument: quote!(__cx) });
            return Ok(());
        }
        let ty = rust::fill_lifetimes(ty, &mut || rust::new_lifetime(&mut self.params));
        let mut ty = self.name_impls(ty)?;
        let mut argument = quote!(__cx);
        // A trait object is no context, as it is not sized. Its function runs in any context that lends one.
        if let Some(mut object) = trait_object(&ty) {
            if !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_))) {
                object.bounds.push(TypeParamBound::Lifetime(rust::new_lifetime(&mut self.params)));
            }
            let (lends, lend) = match mode {
                Mode::Written => (quote!(::core::borrow::BorrowMut), quote!(borrow_mut)),
                _ => (quote!(::core::borrow::Borrow), quote!(borrow)),
            };
            self.params.push(parse_quote!(__Lender: #lends<#object>));
            ty = quote!(__Lender);
            argument = quote!(<__Lender as #lends<#object>>::#lend(__cx));
        }
        self.context = Some(Context { position, written: declared.clone(), ty, argument });
        Ok(())
    }

    /// `ty` with a new type parameter for each `impl Trait` in it.
    fn name_impls(&mut self, ty: TokenStream) -> syn::Result<TokenStream> {
        let tokens = rust::flatten(ty);
        let mut named = TokenStream::new();
        let mut rest = tokens.as_slice();
        while let [first, after @ ..] = rest {
            rest = after;
            match first {
                TokenTree::Ident(word) if word == "impl" => {
                    let bounds;
                    (bounds, rest) = after.split_at(rust::first_type(after));
                    let bounds = self.name_impls(rust::concat(bounds))?;
                    let name = format_ident!("__Impl{}", self.params.len());
                    self.params.push(syn::parse2(quote!(#name: #bounds))?);
                    name.to_tokens(&mut named);
                }
                TokenTree::Group(group) => rust::regroup(group, self.name_impls(group.stream())?).to_tokens(&mut named),
                other => other.to_tokens(&mut named),
            }
        }
        Ok(named)
    }
}

/// Whether a parameter of this name is the context, and no port.
pub(super) fn is_context(name: &Ident) -> bool {
    name == "cx" || name == "_cx"
}

fn trait_object(ty: &TokenStream) -> Option<TypeTraitObject> {
    match syn::parse2(ty.clone()).ok()? {
        Type::TraitObject(object) => Some(object),
        Type::Paren(inner) => trait_object(&inner.elem.to_token_stream()),
        _ => None,
    }
}
