//! The types of users' nodes and subtrees, and the checks of their arguments.

use std::collections::{BTreeMap, HashMap};

use bt_lang::ast::Path;
use bt_lang::ir::{Node, NodeId, Op, UserArg};
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Generics;

use crate::input::Input;
use crate::tree::header::Header;
use crate::tree::output::{Helper, Output};
use crate::tree::unit::LeafType;
use crate::{relay, rust};

pub(super) fn position(node: &Node) -> TokenStream {
    match (&node.op, node.children.len()) {
        (Op::Subtree(_), _) => quote!(__bt::check::Position::Subtree),
        (_, 0) => quote!(__bt::check::Position::Leaf),
        (_, children) => quote!(__bt::check::Position::Parent(#children)),
    }
}

/// The type `At<port>` for one argument.
pub(super) fn port_alias(node: &Node, index: usize) -> Ident {
    format_ident!("__Port{}_{index}", node.id)
}

/// What all the nodes with one path have in common. A mistake in it gives one error, at the first of them.
struct Named {
    /// The type, before any check.
    ty: TokenStream,
    /// The tree's parameters that it mentions.
    parameters: Generics,
    /// A constant: its `Info`.
    info: TokenStream,
    /// The checked type of the first such node, and where that stands.
    first: Option<(TokenStream, Span)>,
}

/// Names the type of every user's node in `root`.
pub fn declare_leaves(header: &Header<'_>, input: &Input, root: &Node, out: &mut Output) -> BTreeMap<NodeId, LeafType> {
    let mut leaves = BTreeMap::new();
    let mut paths: HashMap<_, Named> = HashMap::new();
    for node in root.walk() {
        let Some(path) = node.op.path() else { continue };
        let text = bt_lang::print::path(path);
        // Each `$crate` may be another crate.
        let apart = text.contains("$crate").then_some(node.id);
        let named = paths.entry((text, apart)).or_insert_with(|| name_type(header, input, out, node, path));
        let is_parameter = header.is_type_parameter(&path.text());
        let alias = if is_parameter { named.ty.clone() } else { checked_type(input, out, node, path, named) };
        let (shared, first_use) = named.first.get_or_insert((alias.clone(), input.at(path.span()))).clone();
        leaves.insert(node.id, LeafType { alias, shared, first_use });
    }
    // Like every trait that words an error, it is the tree's own, so that rustc names it without a hidden path.
    out.items.extend(quote! {
        use __bt::{data::PlainList as _, keys::{Unborrowed as _, Unlisted as _}};

        #[diagnostic::on_unimplemented(
            message = "`{Self}` is not a node",
            label = "not a node",
            note = "add `#[derive(Action)]` or `#[derive(Condition)]` to `{Self}`"
        )]
        trait IsTreeNode { const INFO: &'static __bt::leaf::Info; }

        #[diagnostic::do_not_recommend]
        impl<__T: __bt::leaf::NodeType> IsTreeNode for __T { const INFO: &'static __bt::leaf::Info = __T::INFO; }
    });
    leaves
}

fn name_type(header: &Header<'_>, input: &Input, out: &mut Output, node: &Node, path: &Path) -> Named {
    let span = input.at(path.span());
    let segments = path.segments.iter().map(|name| (!name.text.is_empty()).then(|| input.name(name)));
    let plain = quote_spanned!(span=> #(#segments)::*);
    if header.is_type_parameter(&path.text()) {
        return Named { ty: plain, parameters: Generics::default(), info: TokenStream::new(), first: None };
    }
    let generics = path.generics.as_ref().map(|generics| input.rust(generics));
    let generics = generics.map(|generics| quote_spanned!(span=> <#generics>));
    let parameters = header.parameters_in(&quote!(#plain #generics));
    let (params, args, _) = parameters.split_for_impl();
    let raw = format_ident!("__Raw{}", node.id, span = span);
    let mut items = quote!(type #raw #params = <fn(&'static ()) -> #plain #generics as __bt::leaf::Returns>::Type;);
    let info = if parameters.params.is_empty() {
        let constant = format_ident!("__INFO{}", node.id);
        items.extend(quote_spanned!(span=> const #constant: &__bt::leaf::Info = <#raw as IsTreeNode>::INFO;));
        constant.into_token_stream()
    } else {
        plain
    };
    if let Some(line) = input.line_macro(path.span()) {
        out.items.extend(out.helpers.insert(Helper::Relay(line.to_string())).then(|| relay::import(&line)));
        items = relay::send(&line, &format_ident!("__Relay{}", node.id), &items);
    }
    out.items.extend(items);
    Named { ty: quote!(#raw #args), parameters, info, first: None }
}

/// An alias that depends on const checks of the arguments. If one fails, rustc says no more of this node.
fn checked_type(input: &Input, out: &mut Output, node: &Node, path: &Path, named: &Named) -> TokenStream {
    let args = node.op.args();
    let Named { ty, info, .. } = named;
    let table = format_ident!("__ARGS{}", node.id);
    let rows = args.iter().map(|UserArg { port, written, value }| {
        let port = port.as_ref().map_or("", |port| port.as_str());
        let text = value.expr.to_string();
        // Whoever writes `&mut key` is to be told `=> key`.
        let text = text.trim_start_matches("&mut ");
        quote!((#port, #written, #text))
    });
    let ports: Vec<Ident> = (0..args.len()).map(|index| port_alias(node, index)).collect();
    let resolved = args.iter().enumerate().map(|(index, arg)| {
        let place = arg.port.as_ref().map_or(arg.value.expr.span(), |port| port.span);
        const_check(input, place, &quote!(port), &quote!(#info, #table, #index))
    });
    let position = position(node);
    let must_be_condition = node.must_be_condition;
    let whole = const_check(input, path.span(), &quote!(node), &quote!(#info, #table, #position, #must_be_condition));
    let alias = format_ident!("__Node{}", node.id, span = input.at(path.span()));
    let (params, type_args, _) = named.parameters.split_for_impl();
    let items = quote! {
        const #table: &[__bt::check::Arg] = &[#(#rows),*];
        #(type #ports = #resolved;)*
        type #alias #params = __bt::check::Checked<(#(#ports,)* #whole,), #ty>;
    };
    out.items.extend(items);
    quote!(#alias #type_args)
}

/// A type that exists if the const function `check` accepts `args`. If not, its message underlines `place`.
fn const_check(input: &Input, place: Place, check: &TokenStream, args: &TokenStream) -> TokenStream {
    let hygiene = input.hygiene();
    let (first, last) = input.ends(place);
    let prefix = input.prefix(place);
    let function = rust::respan(quote!(__bt::check::#check), hygiene.located_at(first));
    let args = quote_spanned!(hygiene.located_at(last)=> (#args, #prefix));
    quote!(__bt::ports::At<{ #function #args }>)
}
