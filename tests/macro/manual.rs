//! The node reference says what the catalogue says.

use std::{env, fs};

/// All of the page from here on is generated.
const MARK: &str = "<!-- Generated from the catalogue by `cargo xtask renew test`. -->\n\n";

#[test]
fn the_node_reference_matches_the_catalogue() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md");
    let page = bt_lang::source::read(path.as_ref()).unwrap();
    let (rules, _) = page.split_once(MARK).expect("the page has lost its mark");
    let wanted = format!("{rules}{MARK}{}", bt_lang::catalogue::reference());
    if env::var_os("BLESS").is_some() {
        fs::write(path, wanted).unwrap();
    } else {
        assert!(page == wanted, "docs/nodes.md is out of date: run `cargo xtask renew test`");
    }
}
