//! `bt!`: parse, include, lower, then expand each tree.
//!
//! A tree becomes an enum for each *region* ([`regions`]), a small function for each place where
//! the user's tokens or keys are needed ([`sites`]), a struct of [`memory`], and the named type
//! that holds them ([`shell`]). An [`editor`] gets the named type and a view of the user's names.

mod editor;
mod expression;
mod header;
mod machine;
mod memory;
mod outline;
mod regions;
mod shell;
mod sites;
mod snapshot;
mod unit;

use std::path::{Path, PathBuf};

use bt_lang::ast::{self, Body, ItemKind, Name};
use bt_lang::include::Includer;
use bt_lang::{Errors, lower, parse, source, token};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use crate::host;
use crate::input::{Input, NOWHERE};
use header::Header;
use unit::{Unit, break_cycles};

pub(crate) fn expand(stream: TokenStream) -> TokenStream {
    expand_for(host::is_editor(), stream)
}

pub(crate) fn expand_for(editor: bool, stream: TokenStream) -> TokenStream {
    let mut trees = stream.into_iter();
    let core = trees.next().into_token_stream();
    let (mut input, mut errors) = (Input::default(), Errors::default());
    let tokens = input.read(trees.collect());
    let mut body = parse::tokens(&tokens, token::span_of(&tokens), &mut errors);
    let files = include(&mut body, &mut input, &mut errors);
    let has_root = body.root.as_ref().is_some_and(|root| !root.broken);
    let is_bare = has_root || body.trees().next().is_none();
    let mut units = if is_bare {
        let name = Name::new("BareTree", if editor { NOWHERE } else { body.extent.0 });
        vec![Unit::new(Vec::new(), ast::Tree { name, body, ..ast::Tree::default() }, true, &mut errors)]
    } else {
        top_level(body, &mut errors)
    };
    break_cycles(
        units.iter_mut().map(|unit| (unit.written.name.as_str(), &mut unit.lowered.root)).collect(),
        &mut errors,
    );
    let expand = if editor { expand_view } else { expand_unit };
    let items: TokenStream = units.iter().map(|unit| expand(unit, is_bare, &core, &input, &mut errors)).collect();
    let errors = errors.into_sorted();
    let errors = errors.iter().map(|error| input.error(error));
    // Naming the files makes cargo rebuild the crate when they change.
    let files = files.iter().map(|file| file.to_string_lossy());
    let files = quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)*);
    // rustc shows errors in this order. An editor needs what comes before a half-typed name not to depend on it.
    let items = if editor { quote!(#items #(#errors)*) } else { quote!(#(#errors)* #files #items) };
    if is_bare {
        let name = input.name(&units[0].written.name);
        quote!({ #items #name::new() })
    } else {
        items
    }
}

/// Splices included files in, and gives their paths.
fn include(body: &mut Body, input: &mut Input, errors: &mut Errors) -> Vec<PathBuf> {
    const RELATIVE: &str = "a path is relative to the file that names it, or to the crate's `Cargo.toml`";
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut files = Vec::new();
    let mut read = |path: &Path| {
        let path = std::path::absolute(root.join(path)).map_err(|error| error.to_string())?;
        let text = source::read(&path).map_err(|cause| match path.exists() {
            true => cause,
            false => format!("there is no file `{}`\nhelp: {RELATIVE}", path.display()),
        })?;
        files.push(path);
        Ok(text)
    };
    let mut includer = Includer::new(&mut input.sources, &mut read);
    includer.expand(body, Path::new("Cargo.toml"), errors);
    input.included = includer.included;
    files
}

fn top_level(body: Body, errors: &mut Errors) -> Vec<Unit> {
    let (aliases, others): (Vec<_>, Vec<_>) =
        body.items.into_iter().partition(|item| matches!(item.kind, ItemKind::Alias(..)));
    let mut units = Vec::new();
    for item in others {
        let ItemKind::Tree(mut tree) = item.kind else {
            let error = bt_lang::Error::new(item.extent.0, "this key belongs to no tree");
            errors.push(error.help("move it between a tree's braces"));
            continue;
        };
        lower::inline_main_tree(&mut tree.body, Some(tree.name.as_str()));
        tree.body.items.splice(0..0, aliases.iter().cloned());
        units.push(Unit::new(item.docs, *tree, false, errors));
    }
    units
}

fn expand_unit(unit: &Unit, is_bare: bool, core: &TokenStream, input: &Input, errors: &mut Errors) -> TokenStream {
    let helpers = unit.helpers.iter().map(|helper| expand_unit(helper, false, core, input, errors)).collect();
    let header = Header::new(unit, is_bare, core, input, errors);
    shell::expand(machine::Machine::new(&header, &unit.lowered, input, errors), core, &helpers)
}

/// The type with all its impls, but a view in place of the machine, which would only slow an editor down.
fn expand_view(unit: &Unit, is_bare: bool, core: &TokenStream, input: &Input, errors: &mut Errors) -> TokenStream {
    let mut header = Header::new(unit, is_bare, core, input, errors);
    let mut items = editor::view(&header, input);
    items.extend(unit.helpers.iter().map(|helper| expand_view(helper, false, core, input, errors)));
    header.ports.iter_mut().for_each(|port| port.name.set_span(Span::call_site()));
    let mut stump = shell::stump(&unit.lowered);
    stump.lets.extend(editor::key_of_unknown_size());
    shell::expand(machine::Machine::new(&header, &stump, input, errors), core, &items)
}
