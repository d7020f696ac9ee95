//! From text to a checked program.

use std::path::Path;

use bt_lang::ast::{Body, Item, ItemKind};
use bt_lang::include::{Includer, Reader};
use bt_lang::manifest::Manifest;
use bt_lang::source::{self, Sources};
use bt_lang::{Errors, lower, parse, print};

use crate::error::{Error, report};
use crate::link::link;
use crate::program::Program;
use crate::types::registry::{Knowledge, Registry};

/// Reads `text` in whichever format it has, with the files that it includes.
pub fn read_body(
    path: &Path,
    text: &str,
    #[cfg_attr(not(feature = "formats"), expect(unused_variables))] manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Body {
    let text = source::normalize(text);
    let file = sources.add(path.to_string_lossy(), text.as_str());
    #[cfg(feature = "formats")]
    match bt_formats::detect(&text) {
        bt_formats::Format::Aki => return bt_formats::aki::read(&text, file, manifest, errors),
        bt_formats::Format::Behavior3 => return bt_formats::behavior3::read(file, manifest, read, sources, errors),
        bt_formats::Format::Bt => {}
    }
    let mut body = parse::text(&text, file, errors);
    Includer::new(sources, read).expand(&mut body, path, errors);
    body
}

/// Gives `None` for a file of trees with ports, which can be checked but not run.
///
/// If the text has no root, the tree called `main` is preferred.
pub(crate) fn build(
    registry: &Registry,
    main: Option<&str>,
    path: &Path,
    text: &str,
    read: Reader<'_>,
) -> Result<Option<Program>, Error> {
    if let Some(name) = &registry.clash {
        let cause = format!("the dictionary has two types called `{name}`; list one by another name, made with `type`");
        return Err(Error::in_file(path, cause));
    }
    let (mut sources, mut errors) = (Sources::default(), Errors::default());
    let known = Some(&registry.manifest).filter(|_| registry.knowledge != Knowledge::Nothing);
    let mut body = read_body(path, text, known, read, &mut sources, &mut errors);
    let text = if errors.is_empty() { print::body(&body) } else { String::new() };
    let name = choose_main_tree(&mut body, main)
        .unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    let linked = link(body, registry, &sources, &mut errors);
    if !errors.is_empty() {
        let errors = errors.into_sorted().into_iter();
        #[cfg(feature = "formats")]
        let errors = errors.map(|error| bt_formats::behavior3::name_node(error, &sources));
        return Err(report(errors.collect(), &sources));
    }
    Ok(linked.map(|(root, layout)| Program::new(name, text, sources, root, layout)))
}

/// Gives a body without a root that of its main tree, and says which that is.
fn choose_main_tree(body: &mut Body, wanted: Option<&str>) -> Option<String> {
    let is_wanted = |item: &&Item| matches!(&item.kind, ItemKind::Tree(tree) if Some(tree.name.as_str()) == wanted && tree.ports.is_empty());
    let mut declaration = body.items.iter().find(is_wanted).cloned();
    let name = lower::inline_main_tree(body, wanted)?;
    // The other trees may use one that is chosen by name, as they can use the compiled tree. Its own have moved out.
    if let Some(Item { kind: ItemKind::Tree(tree), .. }) = &mut declaration {
        tree.body.items.retain(|item| !matches!(item.kind, ItemKind::Tree(_)));
    }
    body.items.extend(declaration);
    Some(name.as_str().into())
}
