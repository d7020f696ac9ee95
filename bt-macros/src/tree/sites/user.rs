//! The calls of users' nodes and subtrees.

use bt_lang::Error;
use bt_lang::ir::{Node, Op};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::access::Access;
use super::declare::position;
use crate::rust;
use crate::tree::header::Board;
use crate::tree::memory;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::LeafType;

/// The call of one hook: `__call` on the state `__own`.
fn call_hook(scope: &Scope<'_>, out: &mut Output, node: &Node, memory: &TokenStream) -> TokenStream {
    let header = scope.unit.header;
    let LeafType { alias, shared, first_use: span, .. } = scope.unit.leaves[&node.id].clone();
    let board = rust::placed(&header.board_ty, span);
    let context = rust::placed(&header.context_ty, span);
    let is_subtree = matches!(node.op, Op::Subtree(_));
    let runs = match is_subtree {
        true => quote_spanned!(span=> __bt::leaf::RunOnBoard<#board, #context>),
        false if node.passes_board => quote_spanned!(span=> __bt::leaf::RunOnPortsAndBoard<#board, #context>),
        false => quote_spanned!(span=> __bt::leaf::RunOnPorts<#context>),
    };
    if header.has_open_context() || ((is_subtree || node.passes_board) && header.board == Board::Any) {
        // Naming the context keeps rustc from judging the bound while it looks `tick` up, which it words badly.
        out.bounds.add(quote_spanned!(span=> __bt::check::Checked<#context, #shared>: #runs));
    }
    let leaf = rust::respan(alias.clone(), span);
    // A node that is a type parameter can be checked only once it is known.
    let is_parameter = header.is_type_parameter(&alias.to_string());
    let position = position(node);
    let must_be_condition = node.must_be_condition;
    let check = is_parameter.then(|| quote!(const { __bt::check::parameter(<#leaf as __bt::leaf::NodeType>::INFO, #position, #must_be_condition) };));
    let Op::User { args, .. } = &node.op else {
        return quote_spanned!(span=> #check <#leaf as #runs>::call(__call, __own, &mut #memory, __board, __cx, __probe));
    };
    let mut access = Access::new(scope, out);
    access.passes_board = node.passes_board;
    if let Some(arg) = args.first().filter(|_| is_parameter) {
        let message = format!("`{}` is a type parameter, so its ports are unknown", node.name);
        let help = "let the node that is passed for it take its own arguments, in a tree";
        access.refuse(Error::new(arg.value.expr.span(), message).help(help));
    }
    let mut bindings = TokenStream::new();
    let mut afterwards = TokenStream::new();
    // Inputs go first, so that a key can be copied in and written by the same node.
    for written in [false, true] {
        for (index, arg) in args.iter().enumerate().filter(|(_, arg)| arg.written == written) {
            let (bind, after) = access.bind_or_keep(node, &alias, index, arg);
            bindings.extend(bind);
            afterwards.extend(after);
        }
    }
    let probe = scope.unit.probe();
    let wrote = access.writes_board.then(|| quote!(__bt::probe::Probe::wrote(#probe);));
    let passed = node.passes_board.then(|| quote_spanned!(span=> __board,));
    let call =
        quote_spanned!(span=> <#leaf as #runs>::call(__call, __ports, __own, &mut #memory, #passed __cx, __probe));
    let call = if afterwards.is_empty() { call } else { quote!(let __step = #call; #afterwards __step) };
    let call = quote_spanned! {span=>
        #check
        #wrote
        let mut __ports = <#leaf as __bt::leaf::NodeType>::ports();
        #bindings
        #call
    };
    access.uses(&["__own", "__probe"]);
    access.moved = Some(scope.unit.local("__call"));
    let may_hide_write = access.may_hide_write;
    let call = access.finish(node, &call);
    if may_hide_write { quote!(__bt::hidden_writes::tell({ #call }, #probe)) } else { call }
}

/// Declares the function that [`drive`] calls, if `node` is the first of the leaves that share it.
pub fn leaf(scope: &Scope<'_>, out: &mut Output, node: &Node) {
    let Some(ids) = scope.unit.analysis.sharing.groups.get(&node.id) else { return };
    let leaf = scope.unit.leaf(node.id);
    let hook = call_hook(scope, out, node, &memory::of_site(scope.unit, node));
    let which = scope.unit.local("__which");
    let head = scope.signature(
        "leaf",
        node.id,
        &quote!(#which: ::core::primitive::usize, __phase: __bt::leaf::Phase<'_, '_, #leaf>),
    );
    let inline = rust::inline_in_release();
    let probe = scope.unit.probe();
    let call = scope.unit.local("__call");
    let own = scope.unit.local("__own");
    out.functions.extend(quote! {
        #inline #head -> __Status {
            __bt::leaf::drive(__phase, [#(#ids),*][#which], #probe, #inline |#call, #own, #probe| { #hook })
        }
    });
}

/// An expression that takes a leaf through a `Phase`.
pub fn drive(scope: &Scope<'_>, node: &Node, phase: &TokenStream) -> TokenStream {
    let (site, which) = scope.unit.analysis.sharing.seats[&node.id];
    scope.call("leaf", site, &quote!(#which, #phase))
}

/// Declares the function `hook` of a decorator or composite, which makes one `Call` on its state.
pub fn control(scope: &Scope<'_>, out: &mut Output, node: &Node) {
    let leaf = scope.unit.leaf(node.id);
    let hook = call_hook(scope, out, node, &memory::of(scope.unit, node));
    let call = scope.unit.local("__call");
    let own = scope.unit.local("__own");
    let head = scope.signature(
        "hook",
        node.id,
        &quote!(#call: __bt::leaf::Call<'_, '_>, #own: &mut <#leaf as __bt::leaf::NodeType>::State),
    );
    let inline = rust::inline_in_release();
    out.functions.extend(quote!(#inline #head -> __core::Step { #hook }));
}
