//! What an editor sees of a tree: each of the user's names, as plain Rust that means the same thing.
//!
//! It is made from the tree as written, so it is there for half-typed nodes too. To complete a name,
//! rust-analyzer expands the macro with and without a marker in it, and expects the code before that
//! name to be the same in both. So nodes come first, then values, then ports, and then the rest.

use std::collections::HashMap;

use bt_lang::ast::{self, Flow, ItemKind, Name, Node, Path};
use bt_lang::catalogue::{self, ParamKind, Row};
use bt_lang::expr::Expr;
use bt_lang::token::Span as Place;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::expression::with_places;
use super::header::{Board, Header};
use crate::input::{Input, NOWHERE};
use crate::{ports, rust};

/// Items for the scope of the tree's impls.
pub(super) fn view(header: &Header<'_>, input: &Input) -> TokenStream {
    let body = &header.written.body;
    let mut view = View::new(header, input);
    // A tree in an included file shows no nodes, so it needs no names for them.
    if is_visible(header.written.name.span) {
        header.module_tree.inherited.written().for_each(|(name, path)| view.alias(name, path));
    }
    let mut keys = Vec::new();
    let mut first_values = Vec::new();
    for item in &body.items {
        match &item.kind {
            ItemKind::Let(key) | ItemKind::Global(key) => {
                keys.push((&item.docs[..], &key.name, &key.ty));
                if let Some(value) = key.value.as_ref().filter(|value| is_visible(value.span())) {
                    first_values.push(with_places(input, value, |_| None));
                }
            }
            ItemKind::Alias(name, path) => view.alias(name, path),
            ItemKind::Const(_) | ItemKind::Include(_) | ItemKind::Tree(_) => {}
        }
    }
    let scope = view.outermost_scope(&keys);
    body.root.iter().for_each(|root| view.node(root, &scope));

    let View { nodes, values, ports, items, .. } = view;
    let (params, _, where_clause) = header.generics.split_for_impl();
    let own_ports = ports::named(&header.ports, &header.name, &header.ty, &header.generics);
    quote! {
        fn __view #params () #where_clause {
            use __bt::keys::Unborrowed as _;
            { use __core::nodes::*; #nodes }
            #values
            #ports
            #(let _ = #first_values;)*
            #items
        }
        #own_ports
    }
}

/// A `let` key that keeps an editor from showing the size of a type which lacks its machine.
pub(super) fn key_of_unknown_size() -> Option<ast::Key> {
    let expr = |text| Expr::from_text(text, NOWHERE);
    let ty = expr("[u8; __bt::ports::any()]")?;
    Some(ast::Key { name: Name::new("__size", NOWHERE), ty, value: expr("__bt::ports::any()"), attributes: Vec::new() })
}

/// An editor has no place in an included file to show anything at.
fn is_visible(place: Place) -> bool {
    place.file == Place::MACRO
}

/// A key's doc comment, name and type.
type Declared<'a> = (&'a [String], &'a Name, &'a Expr);

/// The keys at some node: a struct of those declared last, which dereferences to all the others.
struct Scope<'a> {
    ty: TokenStream,
    /// Those that are not the blackboard's.
    declared: Vec<&'a str>,
}

struct View<'a> {
    header: &'a Header<'a>,
    input: &'a Input,
    aliases: HashMap<&'a str, &'a Path>,
    structs: usize,
    nodes: TokenStream,
    values: TokenStream,
    ports: TokenStream,
    items: TokenStream,
}

impl<'a> View<'a> {
    fn new(header: &'a Header<'a>, input: &'a Input) -> Self {
        Self {
            header,
            input,
            aliases: HashMap::new(),
            structs: 0,
            nodes: TokenStream::new(),
            values: TokenStream::new(),
            ports: TokenStream::new(),
            items: TokenStream::new(),
        }
    }

    fn alias(&mut self, name: &'a Name, path: &'a Path) {
        let path = self.aliases.get(&*path.text()).copied().unwrap_or(path);
        self.aliases.insert(&name.text, path);
        let name = self.input.name(name);
        let row = catalogue::find(&path.text());
        let module = row.map(|_| quote!(__core::nodes::));
        let target = self.path(path);
        self.items.extend(quote!(use #module #target as #name;));
    }

    fn outermost_scope(&mut self, keys: &[Declared<'a>]) -> Scope<'a> {
        let Header { name, written, generics, .. } = self.header;
        let ports = ports::named_struct(name);
        let args = generics.split_for_impl().1;
        let mut board = Scope {
            ty: written.board.as_ref().map_or_else(|| quote!(#ports #args), |board| self.ty(board)),
            declared: written.ports.iter().map(|(_, port)| port.name.as_str()).chain(["cx"]).collect(),
        };
        if written.has_ports_and_board() {
            let ports: Vec<_> = written.ports.iter().map(|(docs, port)| (&docs[..], &port.name, &port.ty)).collect();
            board = self.scope(&board, &ports, &TokenStream::new());
        }
        let context = written.context.as_ref().map_or_else(|| quote!(()), |context| self.ty(context));
        self.scope(&board, keys, &quote!(#[doc = "The context."] cx: &'static mut (#context)))
    }

    fn scope(&mut self, outer: &Scope<'a>, keys: &[Declared<'a>], more: &TokenStream) -> Scope<'a> {
        let mut declared = outer.declared.clone();
        let mut fields = Vec::new();
        for &(docs, name, ty) in keys {
            declared.push(name.as_str());
            let name = self.input.name(name);
            let ty = self.ty(ty);
            fields.push(quote!(#(#[doc = #docs])* #name: #ty));
        }
        let name = self.fresh_struct("Keys");
        let target = &outer.ty;
        let (params, args, where_clause) = self.header.generics.split_for_impl();
        self.items.extend(quote! {
            struct #name #params #where_clause { #(#fields,)* #more }
            impl #params ::core::ops::Deref for #name #args #where_clause {
                type Target = #target;
                fn deref(&self) -> &Self::Target { loop {} }
            }
            impl #params ::core::ops::DerefMut for #name #args #where_clause {
                fn deref_mut(&mut self) -> &mut Self::Target { loop {} }
            }
        });
        Scope { ty: quote!(#name #args), declared }
    }

    fn fresh_struct(&mut self, kind: &str) -> Ident {
        self.structs += 1;
        format_ident!("__{kind}{}", self.structs)
    }

    fn node(&mut self, node: &'a Node, scope: &Scope<'a>) {
        let stands_for_nothing = node.broken && node.path.text() == "Fail";
        if node.disabled || stands_for_nothing || !is_visible(node.path.span()) {
            return;
        }
        let meant = self.aliases.get(&*node.path.text()).copied().unwrap_or(&node.path);
        let row = catalogue::find(&meant.text());
        let path = self.path(&node.path);
        let generics = node.path.generics.as_ref().map(|generics| self.input.rust(generics));
        let ty = generics.as_ref().filter(|_| row.is_none()).map_or(path.clone(), |generics| quote!(#path<#generics>));
        // These are surely the user's, and the built-in nodes must not hide any name in them.
        let is_own = row.is_none() && (generics.is_some() || node.path.text().starts_with("r#"));
        if is_own { &mut self.ports } else { &mut self.nodes }.extend(quote!(let _: #ty;));
        let mut values = Vec::new();
        for arg in &node.args {
            for part in row.map_or(vec![arg.value.clone()], |row| rust_in(row, &arg.value)) {
                values.push(self.value(&part, scope));
            }
        }
        let keys = &scope.ty;
        // The last statement is where the next argument will be.
        let next = self.place(None, scope);
        let uses = quote!(#(let _ = &(#values);)* let _ = &(#next););
        self.values.extend(quote!({ let __keys: &mut #keys = __bt::ports::any(); #uses }));
        self.ports.extend(generics.filter(|_| row.is_some()).map(|event| quote!(let _: #event;)));
        let ports: Vec<_> = node.args.iter().filter_map(|arg| Some(self.input.name(arg.port.as_ref()?))).collect();
        match row {
            _ if ports.is_empty() => {}
            Some(row) => self.parameters(row, &ports),
            None => self.ports(&ty, &ports),
        }
        let bound = node.args.iter().filter_map(|arg| match &arg.flow {
            Flow::Let(name, ty) => Some((&[][..], name, ty)),
            _ => None,
        });
        let bound: Vec<_> = bound.collect();
        let inner = (!bound.is_empty()).then(|| self.scope(scope, &bound, &TokenStream::new()));
        node.children.iter().for_each(|child| self.node(child, inner.as_ref().unwrap_or(scope)));
    }

    fn value(&self, expr: &Expr, scope: &Scope<'_>) -> TokenStream {
        let keys = expr.key_positions();
        if self.header.board == Board::Any && keys.iter().any(|&at| !scope.declared.contains(&expr.0[at].name())) {
            return TokenStream::new();
        }
        let value = with_places(self.input, expr, |at| {
            keys.contains(&at).then(|| self.place(Some(&Name::new(&expr.0[at].text, expr.0[at].span)), scope))
        });
        let wants_operand = expr.0.last().is_some_and(|last| "+-*/%&|!<>=".contains(&*last.text));
        let next = wants_operand.then(|| self.place(None, scope));
        quote!(#value #next)
    }

    /// A key. With `None` it is all that would stand before one.
    fn place(&self, key: Option<&Name>, scope: &Scope<'_>) -> TokenStream {
        let field = key.map(|key| self.input.name(key)).into_iter();
        let is_declared = key.is_some_and(|key| scope.declared.contains(&key.as_str()));
        match self.header.board {
            Board::Named { borrows: true } if !is_declared => quote!((*__bt::keys::Peel(&__keys #(.#field)*).peel())),
            _ => quote!(__keys #(.#field)*),
        }
    }

    /// The ports of a user's node. `offset_of!` names a struct's own field, for renaming, and may name a private one.
    fn ports(&mut self, ty: &TokenStream, names: &[Ident]) {
        self.ports.extend(quote!({
            let __ports: &<#ty as __bt::ports::Named>::Ports = __bt::ports::any();
            #(let _ = &__ports.#names;)*
            #(let _ = ::core::mem::offset_of!(#ty, #names);)*
        }));
    }

    /// The parameters of a built-in node.
    fn parameters(&mut self, row: &Row, names: &[Ident]) {
        let name = self.fresh_struct("Parameters");
        let usage = format!("`{}`", row.usage());
        let fields = row.params.iter().map(|param| Ident::new_raw(param.name, Span::call_site()));
        self.items.extend(quote!(struct #name { #(#[doc = #usage] #fields: ()),* }));
        self.ports.extend(quote!({ let __ports: &#name = __bt::ports::any(); #(let _ = &__ports.#names;)* }));
    }

    /// A node's path without its generics. A built-in node's other names become its main one.
    fn path(&self, path: &Path) -> TokenStream {
        let mut segments = path.segments.clone();
        if let Some(row) = catalogue::find(&path.text()) {
            let last = segments.last().map_or(path.span(), |last| last.span);
            let places = segments.iter().rev().map(|segment| segment.span).chain([last]);
            segments = row.name.rsplit("::").zip(places).map(|(name, place)| Name::new(name, place)).collect();
            segments.reverse();
        }
        let segments = segments.iter().map(|name| (!name.text.is_empty()).then(|| self.input.name(name)));
        quote!(#(#segments)::*)
    }

    fn ty(&self, ty: &Expr) -> TokenStream {
        rust::fill_lifetimes(self.input.rust(ty), &mut || syn::parse_quote!('static))
    }
}

/// The parts of a built-in node's argument that mean what they do in Rust.
///
/// Its own words do not, nor the `?` of `With`, a list of mixed weights, or a map's key without its `&`.
fn rust_in(row: &Row, value: &Expr) -> Vec<Expr> {
    let Some((last, before)) = value.0.split_last() else { return Vec::new() };
    let offers = |kind| matches!(kind, ParamKind::Choice(words) if words.iter().any(|word| last.is(word)));
    if row.params.iter().any(|param| offers(param.kind)) {
        Vec::new()
    } else if last.is("?") {
        vec![Expr(before.to_vec())]
    } else if let Some((map, key)) = value.split_index().filter(|_| value.is_place()) {
        vec![map, key]
    } else {
        value.elements().unwrap_or_else(|| vec![value.clone()])
    }
}
