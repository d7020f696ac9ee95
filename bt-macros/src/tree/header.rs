//! What a tree says of itself before its braces, as Rust.

use std::collections::HashSet;

use bt_lang::expr::Expr;
use bt_lang::{Error, Errors, ast, ir, module, spacing};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{GenericParam, Generics, Token, parse_quote};

use crate::input::Input;
use crate::ports::Port;
use crate::rust::{self, MAX_PARSED_TOKENS};
use crate::{generics, lints};

/// Where a tree's keys come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Board {
    /// Fields of the type after `for`. With `borrows`, some may be references.
    Named { borrows: bool },
    /// Traits of any type that has the keys.
    Any,
    /// Its ports.
    Ports,
}

pub(super) struct Header<'a> {
    /// The path of `bt-core`.
    pub core: &'a TokenStream,
    pub module_tree: &'a module::Tree,
    pub written: &'a ast::Tree,
    pub docs: &'a [String],
    pub is_bare: bool,
    pub name: Ident,
    /// The tree's own type, with its generic arguments.
    pub ty: TokenStream,
    pub generics: Generics,
    /// The attributes, less the derives that [`Self::derives`] holds.
    pub attributes: TokenStream,
    /// The derives that the macro implements itself.
    pub derives: Vec<syn::Path>,
    pub ports: Vec<Port>,
    /// The keys that any `With` in the tree declares.
    pub bound_names: HashSet<&'a str>,
    pub board: Board,
    pub board_ty: TokenStream,
    pub context_ty: TokenStream,
    /// What impls that mention the blackboard and the context declare beyond [`Self::generics`].
    pub run_params: Vec<GenericParam>,
}

impl<'a> Header<'a> {
    pub fn new(tree: &'a module::Tree, core: &'a TokenStream, input: &Input, errors: &mut Errors) -> Self {
        let module::Tree { docs, written, .. } = tree;
        let root = &tree.lowered.root;
        let name = input.name(&written.name);
        let mut generics = errors.keep(generics(written, input)).unwrap_or_default();
        let ports = ports(written, input, errors);
        if !ports.is_empty() {
            generics.type_params_mut().for_each(|param| param.bounds.push(parse_quote!('static)));
        }
        for param in generics.type_params_mut() {
            let names_it = |node: &ir::Node| node.op.path().is_some_and(|path| param.ident == path.text());
            if root.walk().any(names_it) {
                param.bounds.push(parse_quote!(#core::__private::leaf::NodeType));
            }
        }
        let args = generics.split_for_impl().1;
        let mut run_params = Vec::new();
        let (board, board_ty) = match &written.board {
            Some(ty) => {
                let ty = input.rust(ty);
                (Board::Named { borrows: rust::has_lifetime(&ty) }, name_lifetimes(ty, &mut run_params))
            }
            None if ports.is_empty() => (Board::Any, parameter("__B", &mut run_params)),
            None => {
                run_params.push(parse_quote!('__a));
                let borrowed = generics::borrowing(&generics);
                let args = borrowed.split_for_impl().1;
                (Board::Ports, quote!(__PortKeys #args))
            }
        };
        let context_ty = match &written.context {
            Some(ty) => name_lifetimes(sized_context(ty, input, errors), &mut run_params),
            None => parameter("__C", &mut run_params),
        };
        let (attributes, derives) = attributes(&written.attributes, input);
        let ty = quote!(#name #args);
        Self {
            core,
            module_tree: tree,
            written,
            docs,
            is_bare: tree.is_bare,
            name,
            ty,
            generics,
            attributes,
            derives,
            ports,
            bound_names: bound_names(root),
            board,
            board_ty,
            context_ty,
            run_params,
        }
    }

    /// The `allow`s for the tree's code, in which its expressions are.
    pub fn allowed_lints(&self) -> TokenStream {
        lints::allowed(&syn::Attribute::parse_outer.parse2(self.attributes.clone()).unwrap_or_default())
    }

    pub fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// Whether the context is not one known type, so that what nodes need of it must be bounds.
    pub fn has_open_context(&self) -> bool {
        self.written.context.is_none() || self.is_generic()
    }

    pub fn is_type_parameter(&self, name: &str) -> bool {
        self.generics.type_params().any(|param| param.ident == name)
    }

    /// The last field of a value of the named type, if that is generic.
    pub fn marker(&self) -> Option<TokenStream> {
        self.is_generic().then(|| quote!(marker: ::core::marker::PhantomData))
    }

    /// The paths of `Serialize` and `Deserialize` among its derives, each with that name.
    pub fn serde_derives(&self) -> impl Iterator<Item = (&syn::Path, String)> {
        let named = self.derives.iter().filter_map(|path| Some((path, path.segments.last()?.ident.to_string())));
        named.filter(|(_, name)| name == "Serialize" || name == "Deserialize")
    }

    /// An error for each of those, for a build without the feature `serde`.
    pub fn serde_refusals(&self) -> TokenStream {
        rust::concat(self.serde_derives().map(|(path, name)| {
            let message = format!("`{name}` for a tree needs the `serde` feature of bt-core");
            syn::Error::new_spanned(path, message).into_compile_error()
        }))
    }

    /// The type and const parameters that `tokens` mention.
    pub fn parameters_in(&self, tokens: &TokenStream) -> Generics {
        let mentioned = self.generics.params.iter().filter_map(|param| match param {
            GenericParam::Type(syn::TypeParam { ident, .. }) if rust::mentions(tokens, ident) => Some(quote!(#ident)),
            GenericParam::Const(syn::ConstParam { ident, ty, .. }) if rust::mentions(tokens, ident) => {
                Some(quote!(const #ident: #ty))
            }
            _ => None,
        });
        parse_quote!(<#(#mentioned),*>)
    }
}

fn bound_names(root: &ir::Node) -> HashSet<&str> {
    let mut names = HashSet::new();
    for key in root.walk().flat_map(|node| node.op.bindings()) {
        names.insert(key.name.as_str());
    }
    names
}

fn parameter(name: &str, params: &mut Vec<GenericParam>) -> TokenStream {
    let name = format_ident!("{name}");
    params.push(parse_quote!(#name));
    quote!(#name)
}

/// Names each elided lifetime, so that all the functions of an impl mean the same type.
fn name_lifetimes(ty: TokenStream, params: &mut Vec<GenericParam>) -> TokenStream {
    rust::fill_lifetimes(ty, &mut || rust::new_lifetime(params))
}

fn sized_context(written: &Expr, input: &Input, errors: &mut Errors) -> TokenStream {
    let ty = input.rust(written);
    if !written.0.first().is_some_and(|word| word.is("dyn")) {
        return ty;
    }
    let text = spacing::ty(&written.0);
    let borrowed = if text.contains('+') { format!("&mut ({text})") } else { format!("&mut {text}") };
    let error = Error::new(written.span(), format!("a context is a sized type, and `{text}` is not"));
    errors.push(error.help(format!("write `in {borrowed}` or `in Box<{text}>`")));
    quote!(&mut (#ty))
}

fn generics(written: &ast::Tree, input: &Input) -> Result<Generics, Error> {
    fn parse<T: syn::parse::Parse>(expr: &Expr, tokens: TokenStream) -> Result<T, Error> {
        if expr.0.len() > MAX_PARSED_TOKENS {
            return Err(Error::new(expr.span(), format!("generics are limited to {MAX_PARSED_TOKENS} tokens")));
        }
        syn::parse2(tokens).map_err(|error| Error::new(expr.span(), error.to_string()))
    }
    let mut generics: Generics = parse(&written.generics, input.rust(&written.generics))?;
    let predicates = input.rust(&written.predicates);
    generics.where_clause = Some(parse(&written.predicates, quote!(where #predicates))?);
    Ok(generics)
}

fn ports(written: &ast::Tree, input: &Input, errors: &mut Errors) -> Vec<Port> {
    let port = |(docs, key): &(Vec<String>, ast::Key)| {
        let name = input.name(&key.name);
        let declared =
            Port::new(name.clone(), input.rust(&key.ty)).map_err(|error| Error::new(key.ty.span(), error.to_string()));
        let port = errors.keep(declared).unwrap_or_else(|| Port::copied(name, quote!(())));
        Port {
            default: key.value.as_ref().map(|value| input.rust(value)),
            doc: input.doc(docs, &key.attributes),
            ..port
        }
    };
    written.ports.iter().map(port).collect()
}

/// The paths in `derive(..)`, if `attribute` is that.
fn derived_paths(attribute: &Expr, tokens: &TokenStream) -> Option<Punctuated<syn::Path, Token![,]>> {
    let list: syn::MetaList = (attribute.0.len() <= MAX_PARSED_TOKENS).then(|| syn::parse2(tokens.clone()))?.ok()?;
    list.path.is_ident("derive").then(|| list.parse_args_with(Punctuated::parse_terminated))?.ok()
}

fn attributes(written: &[Expr], input: &Input) -> (TokenStream, Vec<syn::Path>) {
    const OURS: [&str; 5] = ["Clone", "Debug", "Default", "Serialize", "Deserialize"];
    let mut kept = TokenStream::new();
    let mut ours = Vec::new();
    // The parser has read `bt(..)`.
    for attribute in written.iter().filter(|attribute| !attribute.0.first().is_some_and(|word| word.is("bt"))) {
        let Some(tokens) = input.attribute(attribute) else { continue };
        let Some(paths) = derived_paths(attribute, &tokens) else {
            kept.extend(quote!(#[#tokens]));
            continue;
        };
        for path in paths {
            match path.segments.last().filter(|last| OURS.iter().any(|name| last.ident == name)) {
                Some(_) => ours.push(path),
                None => kept.extend(quote!(#[derive(#path)])),
            }
        }
    }
    (kept, ours)
}
