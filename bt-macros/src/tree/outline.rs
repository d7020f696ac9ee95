//! What a tree shows of itself: its nodes, which of them run, and the imports that let rustc suggest built-in nodes.

use bt_lang::ir::{Node, Op};
use bt_lang::{catalogue, closest, print};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::analysis::{Field, Region};
use super::state;
use super::unit::Unit;

/// An expression of type `&'static Outline`.
pub(super) fn outline(unit: &Unit<'_>) -> TokenStream {
    let mut entries = Vec::new();
    add_entries(unit, &unit.tree.root, 0, &mut entries);
    let written = unit.header.written;
    let name = if unit.header.is_bare { "Tree" } else { written.name.as_str() };
    let header = print::signature(written);
    let body = print::body(&written.body);
    quote!(&__bt::outline::Outline { name: #name, header: #header, body: #body, entries: &__bt::outline::number([#(#entries),*]) })
}

fn add_entries(unit: &Unit<'_>, node: &Node, depth: u32, entries: &mut Vec<TokenStream>) {
    // The entry comes before its descendants', but needs their number.
    let index = entries.len();
    entries.push(TokenStream::new());
    node.children.iter().for_each(|child| add_entries(unit, child, depth + 1, entries));
    let descendants = (entries.len() - index - 1) as u32;
    let Node { name, args, .. } = node;
    let (file, line, column) = unit.input.position(node.span);
    let rest = quote!(#name, #args, [#descendants, #depth], (#file, #line, #column));
    entries[index] = match unit.leaves.get(&node.id).map(|leaf| &leaf.alias) {
        Some(leaf) => quote!(__bt::outline::Entry::user::<#leaf>(#rest)),
        None => {
            let role = match node.role {
                Some(role) if !node.is_arm() => format_ident!("{}", format!("{role:?}")),
                _ => format_ident!("Arm"),
            };
            quote!(__bt::outline::Entry::new(__core::inspect::Role::#role, #rest))
        }
    };
}

/// The function that visits the nodes where `region` waits.
pub(super) fn waiting(unit: &Unit<'_>, region: &Region) -> TokenStream {
    let arms = region.variants.iter().map(|variant| {
        let node = variant.node;
        let whole = state::whole(unit, variant);
        let own = (node < unit.analysis.node_count).then(|| quote!(__frame.waits_at(#node, __visit);));
        let is_leaf = variant.fields.contains(&Field::Leaf(node));
        let in_leaf = is_leaf.then(|| quote!(__bt::leaf::RunningLeaf::waiting(__leaf, __frame, #node, __visit);));
        let children = variant.children().map(|(field, _)| state::field_name(unit, field));
        let functions = variant.children().map(|(_, root)| format_ident!("waiting{root}"));
        quote!(#whole => { #own #in_leaf #(Self::#functions(#children, __frame, __visit);)* })
    });
    let name = format_ident!("waiting{}", region.root);
    let ty = state::ty(unit, region.root);
    let idle = state::idle_pattern(unit, region.root);
    quote! {
        #[inline]
        fn #name(__state: &#ty, __frame: __bt::outline::Frame, __visit: __bt::outline::VisitId<'_>) {
            match __state { #idle => {} #(#arms)* }
        }
    }
}

/// An import of each built-in node that a user's node resembles, so that rustc suggests it if that one does not exist.
pub(super) fn built_in_imports(unit: &Unit<'_>) -> TokenStream {
    let mut resembled = std::collections::BTreeSet::new();
    for node in unit.nodes.values() {
        if let Op::User { path, .. } = &node.op {
            // A name in lower case is meant as a function, unless its case is all that is wrong.
            let text = path.text();
            let may_be_meant = |name: &&str| !text.starts_with(char::is_lowercase) || name.eq_ignore_ascii_case(&text);
            let names = catalogue::names().filter(|name| !name.contains("::")).filter(may_be_meant);
            resembled.extend(closest(&text, names).and_then(|name| Some((catalogue::find(name)?.name, name))));
        }
    }
    resembled.retain(|(_, name)| !unit.input.names_used.borrow().contains(*name));
    let main_names = resembled.iter().map(|(main, _)| format_ident!("{main}"));
    let names = resembled.iter().map(|(_, name)| format_ident!("{name}"));
    quote!(use __core::nodes::{#(#main_names as #names,)*};)
}
