//! The types of users' nodes and subtrees, and the checks of their arguments.

use std::collections::HashMap;

use bt_lang::ast::Path;
use bt_lang::ir::{Node, NodeId, Op, UserArg};
use bt_lang::token::{Kind, Span as Place, Token};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Generics, parse_quote};

use crate::input::Input;
use crate::sorted_map::SortedMap;
use crate::tree::header::Header;
use crate::tree::output::{Helper, Output};
use crate::tree::unit::{LeafType, Unit};
use crate::{generics, lints, relay, rust};

fn position_name(node: &Node) -> &'static str {
    match (&node.op, node.children.len()) {
        (Op::Subtree(_), _) => "Subtree",
        _ if node.passes_board => "Subtree",
        (_, 0) => "Leaf",
        (_, 1) => "OneChild",
        _ => "SeveralChildren",
    }
}

pub(super) fn position(node: &Node) -> TokenStream {
    let name = format_ident!("{}", position_name(node));
    quote!(__bt::check::Position::#name)
}

/// The type `At<port>` for one argument of the node `checked`, and of all that are checked as it is.
fn port_alias(checked: NodeId, index: usize) -> Ident {
    format_ident!("__Port{checked}_{index}")
}

/// That type for an argument of any node.
pub(super) fn port_of(unit: &Unit<'_>, node: &Node, index: usize) -> Ident {
    port_alias(unit.leaves[&node.id].checked_as, index)
}

/// All that the checks of a node depend on, beside its type.
#[derive(PartialEq, Eq, Hash)]
struct Usage<'a> {
    /// For each argument, its port's name or `""`, and whether it has `=>`.
    args: Vec<(&'a str, bool)>,
    position: &'static str,
    must_be_condition: bool,
}

impl<'a> Usage<'a> {
    fn of(node: &'a Node) -> Self {
        let row = |arg: &'a UserArg| (arg.port.as_ref().map_or("", |port| port.as_str()), arg.written);
        let args = node.op.args().iter().map(row).collect();
        Self { args, position: position_name(node), must_be_condition: node.must_be_condition }
    }
}

/// What all the nodes with one path have in common. A mistake in it gives one error, at the first of them.
struct Named<'a> {
    /// The type, before any check.
    ty: TokenStream,
    /// The tree's parameters that it mentions.
    parameters: Generics,
    /// A constant: its `Info`.
    info: Ident,
    /// The checked type of the first such node, and where that stands.
    first: Option<(TokenStream, Span)>,
    /// The first node of each usage, and its checked type. Checks are much of a tree's compile time.
    checked: HashMap<Usage<'a>, (NodeId, TokenStream)>,
}

/// Names the type of every user's node in `root`.
pub fn declare_leaves(
    header: &Header<'_>,
    input: &Input,
    root: &Node,
    out: &mut Output,
) -> SortedMap<NodeId, LeafType> {
    let mut leaves = SortedMap::default();
    let mut paths = HashMap::new();
    for node in root.walk() {
        let Some(path) = node.op.path() else { continue };
        let text = bt_lang::print::path(path);
        // Each `$crate` may be another crate.
        let apart = text.contains("$crate").then_some(node.id);
        let named = paths.entry((text, apart)).or_insert_with(|| name_type(header, input, out, node, path));
        let usage = Usage::of(node);
        let (checked_as, alias) = match named.checked.get(&usage) {
            Some(checked) => checked.clone(),
            None if header.is_type_parameter(&path.text()) => (node.id, named.ty.clone()),
            None => {
                let alias = checked_type(header, input, out, node, path, named);
                named.checked.insert(usage, (node.id, alias.clone()));
                (node.id, alias)
            }
        };
        let (shared, first_use) = named.first.get_or_insert((alias.clone(), input.at(path.span()))).clone();
        leaves.insert(node.id, LeafType { alias, shared, first_use, checked_as });
    }
    out.items.extend(quote!(
        use __bt::{
            data::PlainList as _,
            keys::{Unborrowed as _, Unlisted as _},
        };
    ));
    leaves
}

fn name_type<'a>(header: &Header<'_>, input: &Input, out: &mut Output, node: &Node, path: &Path) -> Named<'a> {
    let span = input.at(path.span());
    let segments = path.segments.iter().map(|name| (!name.text.is_empty()).then(|| input.name(name)));
    let plain = quote_spanned!(span=> #(#segments)::*);
    let info = format_ident!("__INFO{}", node.id);
    if header.is_type_parameter(&path.text()) {
        return Named { ty: plain, parameters: Generics::default(), info, first: None, checked: HashMap::new() };
    }
    let generics = path.generics.as_ref().map(|generics| input.rust(generics));
    let generics = lints::node_arguments(generics.as_ref(), input.hygiene().located_at(input.ends(path.span()).1));
    let parameters = header.parameters_in(&quote!(#plain #generics));
    let (params, args, _) = parameters.split_for_impl();
    let raw = format_ident!("__Raw{}", node.id, span = span);
    let mut items = quote!(type #raw #params = <fn(&'static ()) -> #plain #generics as __bt::leaf::Returns>::Type;);
    let value = if parameters.params.is_empty() {
        let asked = quote_spanned!(span=> <__Asker as __bt::rule::Node<#raw>>::INFO);
        quote!({ const fn __ask<__Asker>() -> &'static __bt::leaf::Info { #asked } __ask::<()>() })
    } else {
        plain
    };
    items.extend(quote!(const #info: &__bt::leaf::Info = #value;));
    if let Some(line) = input.line_macro(path.span()) {
        out.items.extend(out.helpers.insert(Helper::Relay(line.to_string())).then(|| relay::import(&line)));
        items = relay::send(&line, &format_ident!("__Relay{}", node.id), &items);
    }
    out.items.extend(items);
    Named { ty: quote!(#raw #args), parameters, info, first: None, checked: HashMap::new() }
}

/// An alias that depends on const checks of the arguments. If one fails, rustc says no more of this node.
fn checked_type(
    header: &Header<'_>,
    input: &Input,
    out: &mut Output,
    node: &Node,
    path: &Path,
    named: &Named<'_>,
) -> TokenStream {
    let Named { ty, info, parameters, .. } = named;
    let is_generic = !parameters.params.is_empty();
    let outer = if is_generic { without_self(&header.generics) } else { Generics::default() };
    let mut words = Words { outer: &outer, declared: Vec::new() };
    let node_word = words.declare(path.segments.last().map(|name| name.as_str()), "node");
    let explained = |place: Place, finding: &Ident, index: &TokenStream, name: &Ident, value: &Ident| {
        let verdict = quote!(__bt::ports::At<{ #finding.verdict }>);
        let check = quote!(let _: __bt::verdict::Explained<#ty, #verdict, #index, #node_word, #name, #value>;);
        // rustc reports a type and its parts apart, unless they have one span.
        input.traced(place, rust::respan(check, input.at(place)))
    };
    let rows = Usage::of(node).args.into_iter().map(|(name, has_arrow)| quote!((#name, #has_arrow)));
    let table = quote!(&[#(#rows),*]);
    let mut checks = TokenStream::new();
    for (index, arg) in node.op.args().iter().enumerate() {
        let finding = format_ident!("__ARGUMENT{}_{index}", node.id);
        let port = port_alias(node.id, index);
        out.items.extend(quote! {
            const #finding: __bt::check::Finding = __bt::check::argument(#info, #table, #index);
            type #port = __bt::ports::At<{ #finding.index }>;
        });
        let key = lone_name(arg);
        let name = words.declare(arg.port.as_ref().map(|port| port.as_str()), "port");
        let value = words.declare(key.map(Token::name), "key");
        let place = arg.port.as_ref().map(|port| port.span).or(key.map(|key| key.span));
        checks.extend(explained(place.unwrap_or(arg.value.expr.span()), &finding, &quote!(#port), &name, &value));
    }
    let finding = format_ident!("__WHOLE{}", node.id);
    let position = position(node);
    let must_be_condition = node.must_be_condition;
    checks.extend(explained(
        path.span(),
        &finding,
        &quote!(__bt::ports::At<{ #finding.index }>),
        &node_word,
        &node_word,
    ));

    let function = format_ident!("__check{}", node.id);
    let alias = format_ident!("__Node{}", node.id, span = input.at(path.span()));
    let (alias_params, alias_args, _) = parameters.split_for_impl();
    let declared: Vec<_> = words.declared.iter().map(|word| parse_quote!(#word)).collect();
    let (params, where_clause) = generics::extended(&outer, &declared, &[]);
    let units = declared.iter().map(|_| quote!(()));
    // A constant cannot mention the tree's parameters, so the alias of a node that does cannot depend on its checks.
    let passed = if is_generic { quote!(()) } else { quote!(__bt::ports::At<{ #function::<#(#units),*>() }>) };
    out.items.extend(quote! {
        const #finding: __bt::check::Finding = __bt::check::node(#info, #table, #position, #must_be_condition);
        const fn #function #params() -> ::core::primitive::usize #where_clause { #checks 0 }
        type #alias #alias_params = __bt::check::Checked<#passed, #ty>;
    });
    quote!(#alias #alias_args)
}

/// `generics` for a function that stands alone, and so has no `Self`.
fn without_self(generics: &Generics) -> Generics {
    let predicates =
        generics::predicates(generics).filter(|predicate| !rust::mentions(&quote!(#predicate), &format_ident!("Self")));
    // Clippy reports a function that has a parameter's bounds in two places.
    let mut moved = generics.clone();
    let of_params = moved
        .type_params_mut()
        .filter(|_| generics.where_clause.as_ref().is_some_and(|clause| !clause.predicates.is_empty()))
        .map(|param| {
            let bounds = std::mem::take(&mut param.bounds);
            let name = &param.ident;
            quote!(#name: #bounds)
        });
    let where_clause = Some(parse_quote!(where #(#of_params,)* #(#predicates,)*));
    Generics { where_clause, ..moved }
}

/// The name that is all of an argument. Whoever writes `&mut key` is to be told `=> key`.
fn lone_name(arg: &UserArg) -> Option<&Token> {
    let name = match arg.value.expr.0.as_slice() {
        [name] => name,
        [and, word, name] if and.is("&") && word.is("mut") => name,
        _ => return None,
    };
    (name.kind == Kind::Ident).then_some(name)
}

/// Type parameters that are named as words of the tree are, so that an error can print those words.
struct Words<'a> {
    /// The parameters and bounds beside them, whose names they must not hide.
    outer: &'a Generics,
    declared: Vec<Ident>,
}

impl Words<'_> {
    fn declare(&mut self, word: Option<&str>, otherwise: &str) -> Ident {
        const NEVER_RAW: [&str; 6] = ["_", "$crate", "crate", "self", "Self", "super"];
        let mut word = word.filter(|word| !NEVER_RAW.contains(word)).unwrap_or(otherwise).to_owned();
        let Generics { params, where_clause, .. } = self.outer;
        // Clippy would report a parameter that hides a primitive type.
        let is_primitive = |word: &str| {
            let width = word.strip_prefix(['u', 'i', 'f']);
            matches!(word, "bool" | "char" | "str")
                || width.is_some_and(|width| width == "size" || width.parse::<u8>().is_ok())
        };
        while is_primitive(&word)
            || rust::mentions(&quote!(#params #where_clause), &Ident::new(&word, Span::call_site()))
        {
            word.push('_');
        }
        // With the user's span, rustc would advise adding a bound to it.
        let word = Ident::new_raw(&word, Span::call_site());
        if !self.declared.contains(&word) {
            self.declared.push(word.clone());
        }
        word
    }
}
