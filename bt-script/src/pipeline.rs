//! From text to a checked program.

use std::path::Path;

use bt_lang::ast::{Body, Name};
use bt_lang::include::{Includer, Reader};
use bt_lang::manifest::Manifest;
use bt_lang::module::{Module, Roots};
use bt_lang::source::{self, Sources};
use bt_lang::{Errors, parse, print};

use crate::error::{Error, report};
use crate::link::link;
use crate::program::Program;
use crate::types::registry::{Knowledge, Registry};

/// Reads `text` in whichever format it has, with the files that it includes.
pub fn read_body(
    path: &Path,
    text: &str,
    manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Body {
    read_any_format(path, text, manifest, read, sources, errors).0
}

/// As [`read_body`], and says whether the format is `.bt`.
fn read_any_format(
    path: &Path,
    text: &str,
    #[cfg_attr(not(feature = "formats"), expect(unused_variables))] manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> (Body, bool) {
    let text = source::normalize(text);
    let file = sources.add(path.to_string_lossy(), text.as_str());
    #[cfg(feature = "formats")]
    match bt_formats::detect(&text) {
        bt_formats::Format::Aki => return (bt_formats::aki::read(&text, file, manifest, errors), false),
        bt_formats::Format::Behavior3 => {
            return (bt_formats::behavior3::read(file, manifest, read, sources, errors), false);
        }
        bt_formats::Format::Bt => {}
    }
    (read_bt(path, &text, file, read, sources, errors), true)
}

/// Reads the `.bt` text that has the number `file` in `sources`, with the files that it includes.
pub(crate) fn read_bt(
    path: &Path,
    text: &str,
    file: u32,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Body {
    let mut body = parse::text(text, file, errors);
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
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let known = Some(&registry.manifest).filter(|_| registry.knowledge != Knowledge::Nothing);
    let (body, is_bt) = read_any_format(path, text, known, read, &mut sources, &mut errors);
    // Another format cannot be read again without the manifest.
    let text = (errors.is_empty() && !is_bt).then(|| print::body(&body));
    let roots = Roots::Main { name: main, may_be_library: registry.knowledge != Knowledge::Program };
    let Module { roots, main_name } = Module::build(body, roots, &mut errors);
    let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = main_name.as_ref().map_or(&*file_name, Name::as_str).into();
    let linked = link(&roots[0], registry, &sources, &mut errors);
    if !errors.is_empty() {
        let errors = errors.into_sorted().into_iter();
        #[cfg(feature = "formats")]
        let errors = errors.map(|error| bt_formats::behavior3::name_node(error, &sources));
        return Err(report(errors.collect(), &sources));
    }
    Ok(linked.map(|(root, layout)| Program::new(name, text, sources, root, layout)))
}
