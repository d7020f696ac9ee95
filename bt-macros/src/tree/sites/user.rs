//! Users' nodes and subtrees: their types, the checks of their arguments, and the binding of their ports.

use std::collections::HashMap;

use bt_lang::ast::Path;
use bt_lang::ir::{Node, Op, Operand, UserArg};
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities::literal_braces;
use super::access::Access;
use crate::rust;
use crate::tree::header::Board;
use crate::tree::machine::{LeafType, Machine};

fn path_and_args(node: &Node) -> Option<(&Path, &[UserArg])> {
    match &node.op {
        Op::User { path, args } => Some((path, args)),
        Op::Subtree(path) => Some((path, &[])),
        _ => None,
    }
}

fn position(node: &Node) -> TokenStream {
    match (&node.op, node.children.len()) {
        (Op::Subtree(_), _) => quote!(__bt::check::Position::Subtree),
        (_, 0) => quote!(__bt::check::Position::Leaf),
        (_, children) => quote!(__bt::check::Position::Parent(#children)),
    }
}

/// Whether a value is a borrowed constant or a closure, which fit `&'static` and `fn` ports only by Rust's coercions.
fn is_coerced(value: &Operand) -> bool {
    let coerces =
        matches!(&value.expr.0[..], [first, second, ..] if first.is("|") || (first.is("&") && !second.is("mut")));
    coerces && value.keys.is_empty()
}

/// The type `At<port>` for one argument.
fn port_alias(node: &Node, index: usize) -> Ident {
    format_ident!("__Port{}_{index}", node.id)
}

impl Machine<'_> {
    /// Names the type of every user's node.
    pub fn declare_leaves(&mut self) {
        let mut first_uses: HashMap<String, (TokenStream, Span)> = HashMap::new();
        for node in self.tree.root.walk() {
            let Some((path, args)) = path_and_args(node) else { continue };
            let alias = self.declare_leaf(node, path, args);
            let (shared, first_use) = first_uses
                .entry(bt_lang::print::path(path))
                .or_insert((alias.clone(), self.input.at(path.span())))
                .clone();
            self.clone_bounds.add(quote!(for<'__x> #shared: __bt::leaf::Duplicate));
            self.leaves.insert(node.id, LeafType { alias, shared, first_use });
        }
        self.items.extend(quote!(
            use __bt::{
                data::PlainList as _,
                keys::{Unborrowed as _, Unlisted as _},
            };
        ));
    }

    /// The alias depends on const checks of the arguments. If one fails, rustc says no more of this node.
    fn declare_leaf(&mut self, node: &Node, path: &Path, args: &[UserArg]) -> TokenStream {
        let (input, span) = (self.input, self.input.at(path.span()));
        let segments = path.segments.iter().map(|name| (!name.text.is_empty()).then(|| input.name(name)));
        let plain = quote_spanned!(span=> #(#segments)::*);
        if self.header.generics.type_params().any(|param| param.ident == path.text()) {
            return plain;
        }
        let generics = path
            .generics
            .as_ref()
            .map(|generics| input.rust(generics))
            .map(|generics| quote_spanned!(span=> <#generics>));
        let parameters = self.header.parameters_in(&quote!(#plain #generics));
        let (params, type_args, _) = parameters.split_for_impl();
        let (raw, alias) =
            (format_ident!("__Raw{}", node.id, span = span), format_ident!("__Node{}", node.id, span = span));
        let info = match parameters.params.is_empty() {
            true => quote_spanned!(span=> <#raw as __bt::leaf::Leaf>::INFO),
            false => plain.clone(),
        };
        let table = format_ident!("__ARGS{}", node.id);
        let rows = args.iter().map(|UserArg { port, written, value }| {
            let (port, text) = (port.as_ref().map_or("", |port| port.as_str()), value.expr.to_string());
            // Whoever writes `&mut key` is to be told `=> key`.
            let text = text.trim_start_matches("&mut ");
            quote!((#port, #written, #text))
        });
        let ports: Vec<Ident> = (0..args.len()).map(|index| port_alias(node, index)).collect();
        let resolved = args.iter().enumerate().map(|(index, arg)| {
            let place = arg.port.as_ref().map_or(arg.value.expr.span(), |port| port.span);
            self.const_check(place, &quote!(port), &quote!(#info, #table, #index))
        });
        let (position, must_be_condition) = (position(node), node.must_be_condition);
        let whole = self.const_check(path.span(), &quote!(node), &quote!(#info, #table, #position, #must_be_condition));
        let named = quote!(type #raw #params = <fn(&'static ()) -> #plain #generics as __bt::leaf::Returns>::Type;);
        let named = input.traced(path.span(), named);
        let items = quote! {
            #named
            const #table: &[__bt::check::Arg] = &[#(#rows),*];
            #(type #ports = #resolved;)*
            type #alias #params = __bt::check::Checked<(#(#ports,)* #whole,), #raw #type_args>;
        };
        self.items.extend(items);
        quote!(#alias #type_args)
    }

    /// A type that exists if the const function `check` accepts `args`. If not, its message underlines `place`.
    fn const_check(&self, place: Place, check: &TokenStream, args: &TokenStream) -> TokenStream {
        let (hygiene, (first, last), prefix) = (self.input.hygiene(), self.input.ends(place), self.input.prefix(place));
        let function = rust::respan(quote!(__bt::check::#check), hygiene.located_at(first));
        let args = quote_spanned!(hygiene.located_at(last)=> (#args, #prefix));
        quote!(__bt::ports::At<{ #function #args }>)
    }

    /// The call of one hook: `__call` on the state `__own`.
    fn call_hook(&mut self, node: &Node) -> TokenStream {
        let LeafType { alias, shared, first_use: span } = self.leaves[&node.id].clone();
        let (header, memory) = (self.header, self.memory_of(node));
        let (board_ty, context) =
            (rust::respan(header.board_ty.clone(), span), rust::respan(header.context_ty.clone(), span));
        let is_subtree = matches!(node.op, Op::Subtree(_));
        let runs = match is_subtree {
            true => quote_spanned!(span=> __bt::leaf::Machine<#board_ty, #context>),
            false => quote_spanned!(span=> __bt::leaf::Run<#context>),
        };
        if header.written.context.is_none() || header.is_generic() || (is_subtree && header.board == Board::Any) {
            // Naming the context keeps rustc from judging the bound while it looks `tick` up, which it words badly.
            self.bounds.add(quote_spanned!(span=> __bt::check::Checked<#context, #shared>: #runs));
        }
        let leaf = rust::respan(alias.clone(), span);
        // A node that is a type parameter can be checked only once it is known.
        let is_parameter = header.generics.type_params().any(|param| param.ident == alias.to_string());
        let (position, must_be_condition) = (position(node), node.must_be_condition);
        let check = is_parameter.then(|| quote!(const { __bt::check::node(<#leaf as __bt::leaf::Leaf>::INFO, &[], #position, #must_be_condition, "") };));
        let Op::User { args, .. } = &node.op else {
            return quote_spanned!(span=> #check <#leaf as #runs>::call(__call, __own, &mut #memory, __board, __cx, __probe));
        };
        Access::around(self, node, |access| {
            if let Some(arg) = args.first().filter(|_| is_parameter) {
                let error = bt_lang::Error::new(
                    arg.value.expr.span(),
                    format!("`{}` is a type parameter, so its ports are unknown", node.name),
                );
                access.refuse(error.help("let the node that is passed for it take its own arguments, in a tree"));
            }
            // Inputs go first, so that a key can be copied in and written by the same node.
            let (written, read): (Vec<_>, Vec<_>) = args.iter().enumerate().partition(|(_, arg)| arg.written);
            let bindings: TokenStream =
                read.into_iter().chain(written).map(|(index, arg)| access.bind(node, &alias, index, arg)).collect();
            let probe = &access.machine.env.probe;
            let wrote = access.writes_board.then(|| quote!(__bt::probe::Probe::wrote(#probe);));
            quote_spanned! {span=>
                #check
                #wrote
                let mut __ports = <#leaf as __bt::leaf::Leaf>::ports();
                #bindings
                <#leaf as #runs>::call(__call, __ports, __own, &mut #memory, __cx, __probe)
            }
        })
    }

    pub fn leaf_site(&mut self, node: &Node) {
        let (hook, leaf, id) = (self.call_hook(node), &self.leaves[&node.id].alias, node.id);
        let (name, params, inline) = (format_ident!("leaf{id}"), self.params(), rust::inline_in_release());
        let (call, own, probe) = (self.local("__call"), self.local("__own"), &self.env.probe);
        self.functions.extend(quote! {
            #inline
            fn #name<__P: __bt::probe::Probe>(__phase: __bt::leaf::Phase<'_, '_, #leaf>, #params #probe: &mut __P) -> __core::Status {
                __bt::leaf::drive(__phase, #id, #probe, #inline |#call, #own, #probe| { #hook })
            }
        });
    }

    /// An expression that takes a leaf through a `Phase`.
    pub fn drive(&self, node: &Node, phase: &TokenStream) -> TokenStream {
        let (name, args, probe) = (format_ident!("leaf{}", node.id), self.args(), &self.env.probe);
        quote!(Self::#name(__bt::leaf::Phase::#phase, #args #probe))
    }

    pub fn leaf_guard(&self, node: &Node) -> TokenStream {
        let (name, args, probe) = (format_ident!("leaf{}", node.id), self.args(), &self.env.probe);
        quote!((Self::#name(__bt::leaf::Phase::Guard, #args &mut #probe.unobserved()) == __core::Status::Success))
    }

    pub fn control_site(&mut self, node: &Node) {
        let (hook, leaf) = (self.call_hook(node), &self.leaves[&node.id].alias);
        let (name, params, inline) = (format_ident!("hook{}", node.id), self.params(), rust::inline_in_release());
        let (call, own, probe) = (self.local("__call"), self.local("__own"), &self.env.probe);
        self.functions.extend(quote! {
            #inline
            fn #name<__P: __bt::probe::Probe>(
                #call: __bt::leaf::Call<'_, '_>, #own: &mut <#leaf as __bt::leaf::Leaf>::State, #params #probe: &mut __P,
            ) -> __core::Step {
                #hook
            }
        });
    }

    /// An expression that makes a `Call` of a decorator or composite whose state is `__own`.
    pub fn hook(&self, node: &Node, call: &TokenStream) -> TokenStream {
        let (name, args, probe) = (format_ident!("hook{}", node.id), self.args(), &self.env.probe);
        quote!(Self::#name(__bt::leaf::Call::#call, __own, #args &mut #probe.unobserved()))
    }
}

impl Access<'_, '_> {
    /// The statements that put one argument in `__ports`.
    fn bind(&mut self, node: &Node, leaf: &TokenStream, index: usize, arg: &UserArg) -> TokenStream {
        let (span, port) = (self.span(&arg.value), port_alias(node, index));
        let (kind, port_ty) = (quote!(__bt::ports::KindOf<#leaf, #port>), quote!(__bt::ports::ValueOf<#leaf, #port>));
        if is_coerced(&arg.value) {
            let (value, local) = (self.read(&arg.value), self.machine.local(&format!("__arg{index}")));
            return quote_spanned! {span=>
                let #local: <#kind as __bt::ports::PortKind>::Arg<'_> = #value;
                <#leaf as __bt::ports::Port<#port>>::put(&mut __ports, #local);
            };
        }
        let (fits, method, value) = match arg.written {
            true => (quote!(Receive), quote!(receive), self.unique(&arg.value)),
            false => (quote!(Feed), quote!(feed), self.input(&arg.value, &port_ty)),
        };
        let (mut fits, key_ty) = (quote!(__bt::ports::#fits), self.generic_type(&arg.value));
        if key_ty.is_some() || arg.value.expr.span().file != Place::MACRO {
            fits = self.placed(node, index, arg, &fits, &method);
        }
        let fits = self.via(key_ty.as_ref(), &quote!(#fits<#kind, #port_ty>), span);
        let local = format_ident!("__arg{index}", span = span);
        let given = self.cover(&arg.value, &quote!(), &quote!(#local));
        let method = rust::respan(method, span);
        quote_spanned!(span=> let #local = #value; <#leaf as __bt::ports::Port<#port>>::put(&mut __ports, #fits::#method #given);)
    }

    /// A reference to the value of an input.
    fn input(&mut self, value: &Operand, port_ty: &TokenStream) -> TokenStream {
        let (span, tokens) = (self.span(value), &value.expr.0);
        if let Some(integer) = value.expr.integer() {
            let (both, port_ty) = (rust::integer_both_ways(integer, span), rust::respan(port_ty.clone(), span));
            return quote_spanned!(span=> &<#port_ty as __bt::number::FromInteger>::literal(#both));
        }
        // Ports are lent without a `&`, but one that is written does no harm.
        let lent = tokens.len() > 1 && tokens[0].is("&") && !tokens[1].is("mut");
        self.shared(&value.slice(usize::from(lent)..tokens.len()))
    }

    /// A copy of the trait `fits` whose error names the argument, for when rustc cannot underline it.
    fn placed(
        &mut self,
        node: &Node,
        index: usize,
        arg: &UserArg,
        fits: &TokenStream,
        method: &TokenStream,
    ) -> TokenStream {
        let prefix = self.machine.input.prefix(arg.value.expr.span());
        let (name, value) = (format_ident!("Fits{}_{index}", node.id), arg.value.expr.to_string());
        let message = format!(
            "{}this port of `{}` takes `{{T}}`, but `{}` is `{{Self}}`",
            literal_braces(&prefix),
            literal_braces(&node.name),
            literal_braces(&value)
        );
        let receiver = if arg.written { quote!(&mut self) } else { quote!(&self) };
        let note = match arg.written {
            true => "a written key has exactly its port's type",
            false => {
                "change the key's type or the port's; an `Option` is unwrapped by `With(let value: {T} = key?)< .. >`"
            }
        };
        self.machine.items.extend(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = "`{Self}` does not fit `{T}`", note = #note)]
            pub trait #name<K: __bt::ports::PortKind, T: ?::core::marker::Sized> { fn #method(#receiver) -> K::Arg<'_>; }

            #[diagnostic::do_not_recommend]
            impl<K: __bt::ports::PortKind, T: ?::core::marker::Sized, V: ?::core::marker::Sized + #fits<K, T>> #name<K, T> for V {
                #[inline(always)]
                fn #method(#receiver) -> K::Arg<'_> { <V as #fits<K, T>>::#method(self) }
            }
        });
        quote!(#name)
    }
}
