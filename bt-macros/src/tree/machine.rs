//! What is gathered while one tree is expanded.

use std::collections::{BTreeMap, HashMap, HashSet};

use bt_lang::Errors;
use bt_lang::ir::{self, Node, NodeId, Outcome};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::header::Header;
use crate::input::Input;

pub(super) struct Machine<'a> {
    pub header: &'a Header<'a>,
    pub tree: &'a ir::Tree,
    pub input: &'a Input,
    pub errors: &'a mut Errors,
    pub env: Env,
    /// How many nodes were written. Higher ids belong to groups that planning adds.
    pub node_count: NodeId,
    /// The nodes that planning has made regions of their own, to keep labels few.
    pub cuts: HashSet<NodeId>,
    /// The keys that the ancestors of the current node bind, with their types.
    pub bound_keys: Vec<((NodeId, usize), TokenStream)>,
    /// The type alias of each user's node, and of the first node with the same path.
    pub leaves: BTreeMap<NodeId, LeafType>,
    /// Types, traits and constants.
    pub items: TokenStream,
    /// Functions that need the blackboard and the context.
    pub functions: TokenStream,
    /// What those functions require of generic blackboards, contexts and nodes.
    pub bounds: Predicates,
    /// Functions that only read the state.
    pub readers: TokenStream,
    /// Functions that clone the state, and what they require.
    pub cloners: TokenStream,
    pub clone_bounds: Predicates,
    /// Functions that write the state to a snapshot and read it back, and each node's place in one.
    pub savers: TokenStream,
    pub places: HashMap<NodeId, u32>,
    /// What the tree does for the `behavior3::Delay` and `Listen` nodes generated so far.
    pub services: Services,
    /// The helper items made so far, by name, so that each is made once.
    pub made: HashSet<String>,
}

#[derive(Clone)]
pub(super) struct LeafType {
    pub alias: TokenStream,
    /// The same type, named so that it is equal in text for all the nodes that have it.
    pub shared: TokenStream,
    /// Where that type was first named. Errors about it all point there, so rustc shows one.
    pub first_use: proc_macro2::Span,
}

/// What a tree does for its detached nodes, in source order.
#[derive(Default)]
pub(super) struct Services {
    /// Statements that fire the timers that are due.
    pub timers: Vec<(u32, TokenStream)>,
    /// Statements that answer `__query`.
    pub answers: Vec<(u32, TokenStream)>,
}

/// The parameters that every generated function has.
pub(super) struct Env {
    pub memory: Ident,
    pub board: Ident,
    pub cx: Ident,
    pub probe: Ident,
}

/// Where-clause predicates, without repeats.
#[derive(Default)]
pub(super) struct Predicates {
    pub list: Vec<TokenStream>,
    seen: HashSet<String>,
}

impl Predicates {
    pub fn add(&mut self, predicate: TokenStream) {
        if self.seen.insert(predicate.to_string()) {
            self.list.push(predicate);
        }
    }
}

pub(super) fn status(outcome: Outcome) -> TokenStream {
    match outcome {
        Outcome::Success => quote!(__core::Status::Success),
        Outcome::Failure => quote!(__core::Status::Failure),
    }
}

pub(super) fn running() -> TokenStream {
    quote!(__core::Status::Running)
}

/// The narrowest unsigned type that holds `max`.
pub(super) fn narrowest(max: usize) -> TokenStream {
    match max {
        0..=0xff => quote!(::core::primitive::u8),
        0x100..=0xffff => quote!(::core::primitive::u16),
        _ => quote!(::core::primitive::u32),
    }
}

impl<'a> Machine<'a> {
    pub fn new(header: &'a Header<'a>, tree: &'a ir::Tree, input: &'a Input, errors: &'a mut Errors) -> Self {
        let local = |name| Ident::new(name, input.hygiene());
        Self {
            header,
            tree,
            input,
            errors,
            env: Env { memory: local("__memory"), board: local("__board"), cx: local("__cx"), probe: local("__probe") },
            node_count: tree.root.walk().count() as NodeId,
            cuts: HashSet::new(),
            bound_keys: Vec::new(),
            leaves: BTreeMap::new(),
            items: TokenStream::new(),
            functions: TokenStream::new(),
            bounds: Predicates::default(),
            readers: TokenStream::new(),
            cloners: TokenStream::new(),
            clone_bounds: Predicates::default(),
            savers: TokenStream::new(),
            places: HashMap::new(),
            services: Default::default(),
            made: HashSet::new(),
        }
    }

    /// A local variable that code with the user's spans can name.
    pub fn local(&self, name: &str) -> Ident {
        Ident::new(name, self.input.hygiene())
    }

    pub fn bound_key(&self, (node, index): (NodeId, usize)) -> Ident {
        self.local(&format!("__with{node}_{index}"))
    }

    /// The tree's generic arguments, for the types that it declares.
    pub fn generic_args(&self) -> TokenStream {
        let args = self.header.generics.split_for_impl().1;
        quote!(#args)
    }

    /// The parameters of a function at the current node, but for the probe.
    pub fn params(&self) -> TokenStream {
        let (Env { memory, board, cx, .. }, Header { board_ty, context_ty, .. }) = (&self.env, self.header);
        let args = self.generic_args();
        let bound = self.bound_keys.iter().map(|(key, ty)| {
            let name = self.bound_key(*key);
            quote!(#name: &mut #ty)
        });
        quote!(#memory: &mut __Memory #args, #board: &mut #board_ty, #cx: &mut #context_ty, #(#bound,)*)
    }

    /// The arguments for [`Self::params`].
    pub fn args(&self) -> TokenStream {
        let Env { memory, board, cx, .. } = &self.env;
        let bound = self.bound_keys.iter().map(|(key, _)| self.bound_key(*key));
        quote!(#memory, #board, #cx, #(#bound,)*)
    }

    /// Calls a method of the probe for `node`, unless observers do not hear of it.
    fn tell(&self, node: &Node, method: &str, more: &TokenStream) -> TokenStream {
        let (probe, id, method) = (&self.env.probe, node.id, format_ident!("{method}"));
        if id < self.node_count { quote!(#probe.#method(#id #more);) } else { TokenStream::new() }
    }

    pub fn tell_enter(&self, node: &Node) -> TokenStream {
        self.tell(node, "enter", &TokenStream::new())
    }

    pub fn tell_result(&self, node: &Node, status: &TokenStream) -> TokenStream {
        self.tell(node, "result", &quote!(, #status))
    }

    pub fn tell_halt(&self, node: &Node) -> TokenStream {
        self.tell(node, "halt", &TokenStream::new())
    }

    pub fn tell_report(&self, node: &Node, report: &TokenStream) -> TokenStream {
        self.tell(node, "report", &quote!(, __core::inspect::Report::#report))
    }
}
