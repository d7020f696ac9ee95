//! What a tree shows of itself: its nodes, and which of them run.

use bt_lang::ir::{Node, NodeId, Role};
use bt_lang::{print, spacing};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::analysis::{Field, Region};
use super::state;
use super::unit::Unit;
use crate::sorted_map::SortedMap;

/// An expression of type `&'static Outline`.
pub(super) fn outline(unit: &Unit<'_>) -> TokenStream {
    let mut tables = Tables::default();
    tables.add(unit, &unit.tree.root, 0);
    let Tables { rows, kinds, files, labels, .. } = tables;
    let written = unit.header.written;
    let name = if unit.header.is_bare { "Tree" } else { written.name.as_str() };
    let mut header = print::signature(written);
    // Without it, the text would be that of a tree which has only its ports.
    if let Some(board) = written.board.as_ref().filter(|_| written.has_ports_and_board()) {
        header += &format!(" for {}", spacing::ty(&board.0));
    }
    let body = unit.header.module_tree.printed_body();
    let mut entries = quote!(__bt::outline::entries(&[#(#rows),*], &[#(#kinds),*], &[#(#files),*]));
    if !labels.is_empty() {
        entries = quote!(__bt::outline::labelled(#entries, &[#(#labels),*]));
    }
    quote!(&__bt::outline::Outline { name: #name, header: #header, body: #body, entries: &#entries })
}

#[derive(Default)]
struct Tables {
    rows: Vec<TokenStream>,
    kinds: Vec<TokenStream>,
    files: Vec<String>,
    /// The position of each row that has a label, and that label's length.
    labels: Vec<TokenStream>,
    /// The position in `kinds` of each role, and of each site's leaves.
    known_kinds: SortedMap<(&'static str, Option<NodeId>), usize>,
}

impl Tables {
    fn add(&mut self, unit: &Unit<'_>, node: &Node, depth: usize) {
        // The row comes before its descendants', but needs their number.
        let index = self.rows.len();
        self.rows.push(TokenStream::new());
        node.children.iter().for_each(|child| self.add(unit, child, depth + 1));
        let descendants = self.rows.len() - index - 1;
        let (file, line, column) = unit.input.position(node.span);
        let file = self.files.iter().position(|known| *known == file).unwrap_or_else(|| {
            self.files.push(file);
            self.files.len() - 1
        });
        let above = unit.analysis.parents.get(&node.id).map_or(0, |&parent| parent as usize + 1);
        let numbers = [self.kind(unit, node), file, descendants, depth, above, line as usize, column as usize];
        let numbers = numbers.map(Literal::usize_unsuffixed);
        let Node { name, label, args, .. } = node;
        if let Some(label) = label {
            let length = Literal::usize_unsuffixed(label.len());
            self.labels.push(quote!((#index, #length)));
        }
        let names = format!("{}{name}", label.as_deref().unwrap_or_default());
        self.rows[index] = quote!((#names, #args, #(#numbers),*));
    }

    fn kind(&mut self, unit: &Unit<'_>, node: &Node) -> usize {
        let role = match node.role.filter(|_| !node.is_arm()) {
            Some(Role::Composite) => "Composite",
            Some(Role::Decorator) => "Decorator",
            Some(Role::Action) => "Action",
            Some(Role::Condition) => "Condition",
            None => "Arm",
        };
        let site = unit.analysis.sharing.seats.get(&node.id).map(|&(first, _)| first);
        let position = *self.known_kinds.get_or_insert((role, site), self.kinds.len());
        if position == self.kinds.len() {
            let role = format_ident!("{role}");
            self.kinds.push(match site.map(|first| unit.leaf(first)) {
                Some(leaf) => quote!(__bt::compiled::kind_of::<#leaf>()),
                None => quote!((__core::inspect::Role::#role, __None)),
            });
        }
        position
    }
}

/// The function that visits the nodes where `region` waits.
pub(super) fn waiting(unit: &Unit<'_>, region: &Region) -> TokenStream {
    let name = format_ident!("waiting{}", region.root);
    let ty = state::ty(unit, region.root);
    let visits = visits(unit, region, &quote!(__state));
    quote! {
        #[inline]
        fn #name(__state: &#ty, __frame: __bt::outline::Frame, __visit: __bt::outline::VisitId<'_>) { #visits }
    }
}

/// A statement that visits the waiting nodes of `region`, whose state is behind the reference `of`.
fn visits(unit: &Unit<'_>, region: &Region, of: &TokenStream) -> TokenStream {
    let arms = region.variants.iter().map(|variant| {
        let node = variant.node;
        let pattern = state::without_counters(unit, variant);
        let own = match variant.fields.contains(&Field::Leaf(node)) {
            true => Some(quote!(__RunningLeaf::waiting(__leaf, __frame, #node, __visit);)),
            false => (node < unit.analysis.node_count).then(|| quote!(__frame.waits_at(#node, __visit);)),
        };
        let below = variant.children().map(|(field, root)| {
            let child = state::field_name(unit, field);
            let function = format_ident!("waiting{root}");
            match unit.analysis.is_small(root) {
                true => visits(unit, &unit.analysis.regions[&root], &child),
                false => quote!(Self::#function(#child, __frame, __visit);),
            }
        });
        quote!(#pattern => { #own #(#below)* })
    });
    let idle = state::idle_pattern(unit, region.root);
    quote!(match #of { #idle => {} #(#arms)* })
}
