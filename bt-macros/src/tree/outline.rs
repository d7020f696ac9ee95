//! The static description of a tree, and the imports that let rustc suggest built-in nodes.

use bt_lang::ir::{Node, Op};
use bt_lang::{catalogue, closest, print};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::machine::Machine;

impl Machine<'_> {
    /// An expression of type `&'static Outline`.
    pub fn outline(&self) -> TokenStream {
        let mut entries = Vec::new();
        self.add_entries(&self.tree.root, 0, &mut entries);
        let written = self.header.written;
        let name = if self.header.is_bare { "Tree" } else { written.name.as_str() };
        let (header, body) = (print::signature(written), print::body(&written.body));
        quote!(&__bt::outline::Outline { name: #name, header: #header, body: #body, entries: &__bt::outline::number([#(#entries),*]) })
    }

    fn add_entries(&self, node: &Node, depth: u32, entries: &mut Vec<TokenStream>) {
        let index = entries.len();
        entries.push(TokenStream::new());
        node.children.iter().for_each(|child| self.add_entries(child, depth + 1, entries));
        let descendants = (entries.len() - index - 1) as u32;
        let (Node { name, args, .. }, (file, line, column)) = (node, self.input.position(node.span));
        let rest = quote!(#name, #args, [#descendants, #depth], (#file, #line, #column));
        entries[index] = match self.leaves.get(&node.id) {
            Some(leaf) => {
                let leaf = &leaf.alias;
                quote!(__bt::outline::Entry::user::<#leaf>(#rest))
            }
            None => {
                let role = match node.role {
                    Some(role) if !node.is_arm() => format_ident!("{}", format!("{role:?}")),
                    _ => format_ident!("Arm"),
                };
                quote!(__bt::outline::Entry::new(__core::inspect::Role::#role, #rest))
            }
        };
    }

    /// An import of each built-in node that a user's node resembles, so that rustc suggests it if that one does not exist.
    pub fn built_in_imports(&self) -> TokenStream {
        let mut resembled = std::collections::BTreeSet::new();
        for node in self.tree.root.walk() {
            if let Op::User { path, .. } = &node.op {
                // A name in lower case is meant as a function, unless its case is all that is wrong.
                let text = path.text();
                let may_be_meant =
                    |name: &&str| !text.starts_with(char::is_lowercase) || name.eq_ignore_ascii_case(&text);
                let names = catalogue::names().filter(|name| !name.contains("::")).filter(may_be_meant);
                resembled.extend(closest(&text, names).and_then(|name| Some((catalogue::find(name)?.name, name))));
            }
        }
        let taken = self.input.names_used.borrow();
        let suggested = resembled.into_iter().filter(|(_, name)| !taken.contains(*name)).map(|(main, name)| {
            let (main, name) = (format_ident!("{main}"), format_ident!("{name}"));
            quote!(#main as #name)
        });
        quote!(use __core::nodes::{#(#suggested,)*};)
    }
}
