//! Reads a keyed snapshot into a tree that may have been edited.

use core::fmt;
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, SeqAccess};

use super::edits::{Edits, Load};
use super::records::What;
use super::source::Answers;
use super::tokens::Tokens;
use super::{checksum, fingerprint};
use crate::__private::edits::carry::Carry;
use crate::__private::edits::fingerprint::Hash;
use crate::__private::edits::pairing::Identity;
use crate::__private::snapshot::scratch::{Record, Scratch};
use crate::Timestamp;
use crate::snapshot::any_source::AnySource;
use crate::snapshot::any_tree::AnyTree;
use crate::snapshot::checksum::Version;
use crate::snapshot::error::Refusal;
use crate::snapshot::restoring::{Elements, Target};

/// Reads what follows the version.
pub(in crate::snapshot) fn read<'de, A: SeqAccess<'de>>(
    target: Target<'_, 'de, A>,
    elements: &mut Elements<'de, A>,
    edits: &mut dyn Edits,
) -> Result<(), Refusal> {
    let own_fingerprint = fingerprint(&target.survey(Version::Two)?);
    let Target { tree, now, with_scratch, loader } = target;
    let load: Load<'_> = &mut |answers| loader.load(&mut AnySource::Keyed(answers));
    let saved_fingerprint: u64 = elements.next(PhantomData)?;
    let saved_checksum: u32 = elements.next(PhantomData)?;
    elements.next(Lent(|text: &str| {
        if checksum(Hash::EMPTY.bytes(text.as_bytes()), saved_fingerprint) != saved_checksum {
            return Err(Refusal::Damaged);
        }
        if edits.are_refused() && saved_fingerprint != own_fingerprint {
            return Err(Refusal::OtherTree);
        }
        let counts = Counts::of(text, tree).ok_or(Refusal::Damaged)?;
        let mut outcome = Err(Refusal::TooLarge);
        with_scratch(counts.lines.max(counts.old_nodes + counts.new_nodes), &mut |scratch| {
            let answers = index(text, tree, now, &counts, scratch, edits);
            outcome = answers.ok_or(Refusal::Damaged).and_then(|answers| edits.answer(load, answers));
        });
        outcome
    }))??;
    elements.has_ended().then_some(()).ok_or(Refusal::Damaged)
}

struct Counts {
    old_nodes: usize,
    new_nodes: usize,
    /// Of runs and values.
    lines: usize,
}

impl Counts {
    fn of(text: &str, tree: &dyn AnyTree) -> Option<Self> {
        let mut tokens = Tokens { rest: text };
        let old_nodes = core::iter::from_fn(|| tokens.node()).count();
        let mut lines = 0;
        while !tokens.rest.is_empty() {
            tokens.line().filter(|line| line.node.is_none_or(|node| (node as usize) < old_nodes))?;
            lines += 1;
        }
        let mut new_nodes = 0;
        tree.nodes(&mut |_| new_nodes += 1);
        (old_nodes > 0).then_some(Self { old_nodes, new_nodes, lines })
    }
}

/// Pairs the saved nodes with the tree's, and finds each one's lines.
fn index<'a>(
    text: &'a str,
    tree: &dyn AnyTree,
    now: Timestamp,
    counts: &Counts,
    scratch: Scratch<'a>,
    edits: &dyn Edits,
) -> Option<Answers<'a>> {
    let nodes = counts.old_nodes + counts.new_nodes;
    let identities = &mut scratch.identities[..nodes];
    let marks = &mut scratch.marks[..nodes];
    let records = &mut scratch.records[..counts.lines];
    let mut tokens = Tokens { rest: text };
    for identity in &mut identities[..counts.old_nodes] {
        *identity = Identity::of(&tokens.node()?);
    }
    tree.nodes(&mut |node| identities[counts.old_nodes + node.id as usize] = Identity::of(node));
    for record in &mut *records {
        let at = u32::try_from(text.len() - tokens.rest.len()).ok()?;
        let line = tokens.line()?;
        *record = Record { node: line.node, at, ..Record::BLANK };
        if let What::Run { .. } = line.what {
            marks[line.node? as usize].runs = true;
        }
    }
    records.sort_unstable();
    let pairing = edits.pair(identities, counts.old_nodes, &mut scratch.order[..nodes])?;
    Some(Answers::new(text, records, Carry::new(pairing, marks), now))
}

/// Reads a string, and lends it to the function.
pub(super) struct Lent<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for Lent<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        // ciborium gives a `str` only if it fits in its own small buffer.
        from.deserialize_string(self)
    }
}

impl<T, F: FnOnce(&str) -> T> de::Visitor<'_> for Lent<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the text of a keyed snapshot")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}
