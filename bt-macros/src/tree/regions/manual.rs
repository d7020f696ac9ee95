//! Holds the listing that the manual links to, to what the macro makes. `cargo xtask renew test` rewrites it.

use std::path::Path;

use quote::quote;
use syn::visit::Visit;

/// The outermost region's enum, and its tick.
#[derive(Default)]
struct Excerpt(proc_macro2::TokenStream);

impl Visit<'_> for Excerpt {
    fn visit_item_enum(&mut self, item: &syn::ItemEnum) {
        if item.ident == "__Region0" {
            self.0.extend(quote!(#item));
        }
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        if function.sig.ident == "tick0" {
            self.0.extend(quote!(#function));
        }
    }
}

/// Without the paths and underscores that keep it clear of users' names, or the arguments that every call passes on.
fn readable(code: proc_macro2::TokenStream) -> String {
    const NOISE: [&str; 7] = [
        ":: core :: primitive ::",
        ":: core :: option :: Option ::",
        ":: core :: default ::",
        "__bt :: leaf ::",
        "__bt :: probe ::",
        "__core ::",
        "__",
    ];
    let code = code.to_string().replace("__memory , __board , __cx , __probe", "..");
    let code = NOISE.iter().fold(code, |code, noise| code.replace(noise, ""));
    let pretty = prettyplease::unparse(&syn::parse_file(&code).unwrap());
    pretty.lines().map(|line| format!("{}\n", &line[(line.len() - line.trim_start().len()) / 2..])).collect()
}

#[test]
fn the_manual_shows_the_attackers_code() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let tree: proc_macro2::TokenStream = read(&root.join("benches/src/attacker/attacker.bt")).parse().unwrap();
    let expansion = crate::tree::expand(quote!(bt_core tree AttackerAi for Attacker in World { #tree }));
    let mut excerpt = Excerpt::default();
    excerpt.visit_file(&syn::parse2(expansion).unwrap());
    let expected = readable(excerpt.0);

    let path = root.join("benches/src/attacker/expansion.txt");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(read(&path) == expected, "run `cargo xtask renew test` to show this:\n{expected}");
    }
}
