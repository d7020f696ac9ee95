//! Go to definition, and the search for every mention of a name.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use bt_lang::manifest::{Field, Manifest};
use bt_lang::token::{self, Span, Token};
use bt_lang::{Errors, catalogue, lex};
use lsp_types::Location;

use super::entries::listed_position;
use super::symbols::{Kind, Symbol, SymbolId};
use super::unit::Unit;
use super::workspace::Workspace;
use crate::folder;

/// The start and end of some names, in bytes, for each file.
pub type Places = BTreeMap<PathBuf, BTreeSet<(usize, usize)>>;

/// One name, in all the units that share it.
///
/// A file may be included by several, and each may declare the name itself. They are one name for an editor, since
/// the file in between ties them together.
pub struct Usage {
    /// Each with the symbols that the name is in it.
    pub units: Vec<(Unit, HashSet<SymbolId>)>,
    pub places: Places,
}

impl Usage {
    pub fn of(workspace: &Workspace, origin: Unit, symbol: SymbolId) -> Self {
        let others = includers(workspace, &origin.path);
        let mut units = vec![(origin, HashSet::from([symbol]))];
        units.extend(others.into_iter().map(|unit| (unit, HashSet::new())));
        let mut places = Places::new();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (unit, symbols) in &mut units {
                has_grown |= spread(unit, symbols, &mut places);
            }
        }
        units.retain(|(_, symbols)| !symbols.is_empty());
        Self { units, places }
    }

    pub fn symbols(&self) -> impl Iterator<Item = (&Unit, &Symbol)> {
        self.units.iter().flat_map(|(unit, symbols)| symbols.iter().map(move |&id| (unit, &unit.names.symbols[id])))
    }

    fn declarations(&self) -> Places {
        let mut places = Places::new();
        for (unit, symbol) in self.symbols() {
            symbol.declared.into_iter().for_each(|span| _ = add(&mut places, unit, span));
        }
        places
    }
}

fn bytes(span: Span) -> (usize, usize) {
    (span.range().start, span.range().end)
}

fn add(places: &mut Places, unit: &Unit, span: Span) -> bool {
    places.entry(unit.path_of(span.file).into()).or_default().insert(bytes(span))
}

/// Adds the symbols that `unit` has at `places`, and then all their places. Says whether any of those is new.
fn spread(unit: &Unit, symbols: &mut HashSet<SymbolId>, places: &mut Places) -> bool {
    let names = &unit.names;
    let is_known = |span: Span| places.get(unit.path_of(span.file)).is_some_and(|known| known.contains(&bytes(span)));
    symbols.extend(names.mentions.iter().filter(|mention| is_known(mention.span)).map(|mention| mention.symbol));
    // Each tree declares a global key for itself, and they all mean the same one.
    if let Some(global) = symbols.iter().map(|&id| &names.symbols[id]).find(|symbol| symbol.kind == Kind::Global) {
        let is_same = |&id: &SymbolId| names.symbols[id].kind == Kind::Global && names.symbols[id].name == global.name;
        symbols.extend((0..names.symbols.len()).filter(is_same));
    }
    let own = names.mentions.iter().filter(|mention| symbols.contains(&mention.symbol));
    own.fold(false, |has_grown, mention| add(places, unit, mention.span) | has_grown)
}

/// The other files, open or in the root folder of `origin`, that may include something.
fn includers(workspace: &Workspace, origin: &Path) -> Vec<Unit> {
    let saved = workspace.root(origin).into_iter().flat_map(|root| folder::files(root, &["bt"])).flatten();
    let paths: BTreeSet<PathBuf> = saved.chain(workspace.documents.keys().cloned()).collect();
    let may_include = |path: &&PathBuf| workspace.text(path).is_some_and(|text| text.content.contains("include"));
    let others = paths.iter().filter(|path| *path != origin).filter(may_include);
    others.filter_map(|path| Unit::read(workspace, path, None)).collect()
}

fn locations(workspace: &Workspace, places: &Places) -> Vec<Location> {
    let mut locations = Vec::new();
    for (path, ranges) in places {
        let Some(text) = workspace.text(path) else { continue };
        let uri = workspace.uri(path);
        locations
            .extend(ranges.iter().map(|&(start, end)| Location { uri: uri.clone(), range: text.range(start..end) }));
    }
    locations
}

pub fn definition(workspace: &Workspace, path: &Path, offset: usize) -> Option<Vec<Location>> {
    let unit = Unit::read(workspace, path, None)?;
    let id = unit.mention_at(offset)?.symbol;
    let symbol = &unit.names.symbols[id];
    let mut places = Places::new();
    if let Some(declared) = symbol.declared {
        add(&mut places, &unit, declared);
    } else if symbol.kind == Kind::Node && catalogue::find(&symbol.name).is_some() {
        return None;
    } else if let Some(listed) = in_dictionary(workspace, &unit, symbol) {
        return Some(vec![listed]);
    } else {
        // A file that includes this one may declare it.
        places = Usage::of(workspace, unit, id).declarations();
    }
    Some(locations(workspace, &places))
}

pub fn references(workspace: &Workspace, path: &Path, offset: usize, with_declaration: bool) -> Option<Vec<Location>> {
    let unit = Unit::read(workspace, path, None)?;
    let symbol = unit.mention_at(offset)?.symbol;
    let mut usage = Usage::of(workspace, unit, symbol);
    for (path, declared) in usage.declarations().into_iter().filter(|_| !with_declaration) {
        usage.places.entry(path).or_default().retain(|place| !declared.contains(place));
    }
    Some(locations(workspace, &usage.places))
}

/// The list of the dictionary that has `symbol`, and its position there.
pub fn listing(manifest: &Manifest, symbol: &Symbol) -> Option<(&'static str, usize)> {
    let among = |keys: &Option<Vec<Field>>| keys.iter().flatten().position(|key| key.name == symbol.name);
    Some(match symbol.kind {
        Kind::Node => ("nodes", listed_position(manifest, &symbol.name)?),
        Kind::BoardKey => ("keys", among(&manifest.keys)?),
        Kind::Global => ("globals", among(&manifest.globals)?),
        _ => return None,
    })
}

/// The start of the dictionary's entry for `symbol`. JSON is cut into the same tokens as a tree, which have places.
fn in_dictionary(workspace: &Workspace, unit: &Unit, symbol: &Symbol) -> Option<Location> {
    let (path, dictionary) = unit.program.dictionary.as_ref()?;
    let (list, position) = listing(dictionary.data(), symbol)?;
    let text = workspace.text(path)?;
    let tokens = lex::lex(&text.content, 0, &mut Errors::default())?.tokens;
    let inside = |opener: usize| {
        let starts = std::iter::successors(Some(opener + 1), |&at| Some(token::skip(&tokens, at)));
        starts.map_while(|at| Some((at, tokens.get(at).filter(|token| token.kind != token::Kind::Close)?)))
    };
    let (name, _) = inside(0).find(|(_, token)| token.text.trim_matches('"') == list)?;
    let (_, Token { span, .. }) = inside(name + 2).filter(|(_, token)| token.is("{")).nth(position)?;
    Some(Location { uri: workspace.uri(path), range: text.range(span.range()) })
}
