//! `bt!`: parse, include, lower, then expand each tree.
//!
//! An [`analysis`] decides how a tree is laid out. From that come an enum of [`state`] and the control flow for each
//! of its [`regions`], a small function for each place where the user's tokens or keys are needed ([`sites`]), a
//! struct of [`memory`], and the [`named_type`] that holds them. An [`editor`] gets the named type and a view of the
//! user's names.

mod analysis;
mod cloning;
mod constants;
mod deadlines;
mod editor;
mod expression;
mod header;
mod memory;
mod named_type;
mod outline;
mod output;
mod place;
mod ports_and_board;
mod regions;
mod running;
mod scope;
mod sites;
#[cfg(feature = "serde")]
mod snapshot;
mod state;
mod suggestions;
mod unit;

use std::path::{Path, PathBuf};

use bt_lang::ast::{Body, Name};
use bt_lang::include::Includer;
use bt_lang::module::{self, Module, Roots};
use bt_lang::{Error, Errors, cfg, ir, parse, source, token};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use crate::cfg::Predicates;
use crate::input::{Input, NOWHERE};
use crate::{host, rust};
use header::Header;

/// Whether to spend a few instructions a tick to save flash. bt-core asks for it on targets without an operating system.
/// Those do not unwind, so compact code takes no care over a caught panic.
const COMPACT: bool = cfg!(feature = "compact");

/// rustc needs about a minute to check this many leaves and composites. A script may have more.
const MAX_COMPILED_NODES: usize = 10_000;

pub(crate) fn expand(stream: TokenStream) -> TokenStream {
    expand_for(host::is_editor(), stream)
}

pub(crate) fn expand_for(editor: bool, stream: TokenStream) -> TokenStream {
    let (mut predicates, stream) = Predicates::read(stream);
    let mut trees = stream.clone().into_iter();
    let core = trees.next().into_token_stream();
    let mut input = Input::default();
    let mut errors = Errors::default();
    let tokens = input.read(rust::concat(trees));
    let mut body = parse::tokens(&tokens, token::span_of(&tokens), &mut errors);
    let files = include(&mut body, &mut input, &mut errors);
    let is_bare = body.is_bare_tree();
    cfg::configure(&mut body, &mut |predicate| predicates.holds(predicate, &input), &mut errors);
    let again = |answers| quote!(#core::__private::compile! { #answers #stream });
    // An expression takes no `cfg`, but a statement does, and the one block that is left gives its value.
    let as_block = |item| if is_bare { quote!({ #item }) } else { item };
    if let Some(calls) = predicates.ask(&|answers| as_block(again(answers))) {
        return as_block(calls);
    }
    let bare_name = Name::new("BareTree", if editor { NOWHERE } else { body.extent.0 });
    let is_all_off = !is_bare && body.trees().next().is_none();
    let trees = if is_all_off { Vec::new() } else { Module::build(body, Roots::Every(bare_name), &mut errors).roots };
    let expand = if editor { expand_view } else { expand_tree };
    let items = rust::concat(trees.iter().map(|tree| expand(tree, &core, &input, &mut errors)));
    let mut errors = input.errors(errors);
    errors.extend(predicates.errors);
    // Naming the files makes cargo rebuild the crate when they change.
    let files = files.iter().map(|file| file.to_string_lossy());
    let files = quote!(#(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)*);
    // rustc shows errors in this order. An editor needs what comes before a half-typed name not to depend on it.
    let items = if editor { quote!(#items #errors) } else { quote!(#errors #files #items) };
    let Some(bare) = trees.first().filter(|tree| tree.is_bare) else { return items };
    let name = input.name(&bare.written.name);
    quote!({ #items #name::new() })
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

fn expand_tree(tree: &module::Tree, core: &TokenStream, input: &Input, errors: &mut Errors) -> TokenStream {
    let helpers = rust::concat(tree.helpers.iter().map(|helper| expand_tree(helper, core, input, errors)));
    let header = Header::new(tree, core, input, errors);
    if tree.lowered.root.walk().count() <= MAX_COMPILED_NODES {
        return named_type::expand(&header, &tree.lowered, input, &helpers, errors);
    }
    let message = format!("this tree has more nodes than the limit of {MAX_COMPILED_NODES} for a compiled tree");
    errors.push(Error::new(tree.lowered.root.span, message).help("move branches into trees of their own"));
    // The type is still declared, so that its uses add no errors.
    named_type::expand(&header, &ir::Tree::default(), input, &helpers, errors)
}

/// The type with all its impls, but a view in place of its nodes' code, which would only slow an editor down.
fn expand_view(tree: &module::Tree, core: &TokenStream, input: &Input, errors: &mut Errors) -> TokenStream {
    let mut header = Header::new(tree, core, input, errors);
    let mut items = editor::view(&header, input);
    for helper in &tree.helpers {
        items.extend(expand_view(helper, core, input, errors));
    }
    header.ports.iter_mut().for_each(|port| port.name.set_span(Span::call_site()));
    let placeholder = ir::Tree { lets: editor::key_of_unknown_size().into_iter().collect(), ..ir::Tree::default() };
    named_type::expand(&header, &placeholder, input, &items, errors)
}
