//! What one language can say and the other cannot travels in comments, so that converting back loses nothing.

use std::collections::BTreeMap;

/// In a key's doc comment: its name in AkiBTDSL, where that cannot be a key's name.
pub(super) const NAME: &str = " AkiBT name: ";
/// In a key's doc comment: the class of an `Object`.
pub(super) const CLASS: &str = " AkiBT class: ";
/// In an unknown node's doc comment: its only child stood in `children`.
pub(super) const COMPOSITE: &str = " AkiBT composite";
/// The assembly of a Unity project's own classes, which needs no note.
pub(super) const DEFAULT_ASSEMBLY: &str = "Assembly-CSharp, ";

const READS: &str = "bt reads ";
const WRITES: &str = "bt writes ";

pub(super) fn is_note(doc: &str) -> bool {
    [NAME, CLASS, COMPOSITE].iter().any(|note| doc.starts_with(note))
}

pub(super) fn find<'a>(docs: &'a [String], note: &str) -> Option<&'a str> {
    docs.iter().find_map(|doc| doc.strip_prefix(note))
}

/// Whether a port of unknown mode is taken to be written. AkiBT's own leaves name theirs this way.
pub(super) fn looks_written(port: &str) -> bool {
    let port = port.to_lowercase();
    port.starts_with("store") || port.ends_with("result")
}

/// In an AkiBTDSL comment: which way `=>` goes for ports of unknown nodes, where their names would mislead.
#[derive(Default)]
pub(super) struct Directions(BTreeMap<String, bool>);

impl Directions {
    /// Takes a comment's line, and says whether it was a direction.
    pub fn read(&mut self, line: &str) -> bool {
        let found = line.strip_prefix(READS).map(|port| (port, false)).or(line.strip_prefix(WRITES).zip(Some(true)));
        self.0.extend(found.map(|(port, written)| (port.into(), written)));
        found.is_some()
    }

    pub fn is_written(&self, node: &str, port: &str) -> bool {
        self.0.get(&format!("{node}.{port}")).copied().unwrap_or_else(|| looks_written(port))
    }

    /// Records one use of a port, and says whether it agrees with the earlier ones.
    pub fn record(&mut self, node: &str, port: &str, written: bool) -> bool {
        *self.0.entry(format!("{node}.{port}")).or_insert(written) == written
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let misleading = |(name, written): &(&String, &bool)| {
            looks_written(name.rsplit_once('.').map_or(name, |(_, port)| port)) != **written
        };
        let misleading_ports = self.0.iter().filter(misleading);
        misleading_ports.map(|(name, &written)| format!("{}{name}", if written { WRITES } else { READS }))
    }
}
