//! Reads a keyed snapshot into a tree that may have been edited.

use core::fmt;
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, SeqAccess};

use super::records::What;
use super::source::Answers;
use super::tokens::Tokens;
use super::{checksum, fingerprint};
use crate::__private::edits::carry::Carry;
use crate::__private::edits::fingerprint::Hash;
use crate::__private::edits::pairing::{Identity, Pairing};
use crate::__private::snapshot::scratch::{Record, Scratch, Work};
use crate::__private::snapshot::{Done, SaveTree};
use crate::Timestamp;
use crate::inspect::Inspect;
use crate::snapshot::checksum::Version;
use crate::snapshot::error::Refusal;
use crate::snapshot::restoring::{Edits, Elements, survey};

/// The tree that is being restored. Its type is left out, so that a program has one copy of this file's code.
struct Target<'a> {
    outline: &'a dyn Inspect,
    fingerprint: u64,
    with_scratch: fn(usize, Work<'_>),
    load: Load<'a>,
}

type Load<'a> = &'a mut dyn FnMut(&mut Answers<'_>) -> Done;

/// Reads what follows the version.
pub(in crate::snapshot) fn read<'de, T: SaveTree>(
    tree: &T,
    elements: &mut Elements<'de, impl SeqAccess<'de>>,
    now: Timestamp,
    edits: Edits<'_>,
) -> Result<T::Loaded, Refusal> {
    let mut loaded = None;
    let load = &mut |answers: &mut Answers<'_>| {
        loaded = Some(tree.load(answers)?);
        Ok(())
    };
    let fingerprint = fingerprint(&survey(tree, now, Version::Two)?);
    read_into(Target { outline: tree, fingerprint, with_scratch: T::with_scratch, load }, elements, now, edits)?;
    loaded.ok_or(Refusal::Damaged)
}

fn read_into<'de>(
    target: Target<'_>,
    elements: &mut Elements<'de, impl SeqAccess<'de>>,
    now: Timestamp,
    mut edits: Edits<'_>,
) -> Result<(), Refusal> {
    let saved_fingerprint: u64 = elements.next(PhantomData)?;
    let saved_checksum: u32 = elements.next(PhantomData)?;
    elements.next(Lent(|text: &str| {
        if checksum(Hash::EMPTY.bytes(text.as_bytes()), saved_fingerprint) != saved_checksum {
            return Err(Refusal::Damaged);
        }
        if matches!(edits, Edits::Refuse) && saved_fingerprint != target.fingerprint {
            return Err(Refusal::OtherTree);
        }
        let counts = Counts::of(text, target.outline).ok_or(Refusal::Damaged)?;
        let mut outcome = Err(Refusal::TooLarge);
        (target.with_scratch)(counts.lines.max(counts.old_nodes + counts.new_nodes), &mut |scratch| {
            let answers = index(text, target.outline, now, &counts, scratch, &edits);
            outcome = answers.ok_or(Refusal::Damaged).and_then(|answers| answer(target.load, answers, &mut edits));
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
    fn of(text: &str, tree: &dyn Inspect) -> Option<Self> {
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
    tree: &dyn Inspect,
    now: Timestamp,
    counts: &Counts,
    scratch: Scratch<'a>,
    edits: &Edits<'_>,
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
    let pairing = match edits {
        Edits::Refuse if counts.old_nodes != counts.new_nodes => return None,
        Edits::Refuse => Pairing::in_order(identities),
        Edits::Report(_) => Pairing::find(identities, counts.old_nodes, &mut scratch.order[..nodes]),
    };
    Some(Answers::new(text, records, Carry::new(pairing, marks), now))
}

/// The tree takes only a state that it could be in. Where it stops, that node's state is dropped, and it tries again.
fn answer(load: Load<'_>, mut answers: Answers<'_>, edits: &mut Edits<'_>) -> Result<(), Refusal> {
    let Edits::Report(lost) = edits else {
        let loaded = load(&mut answers);
        return answers.misfit().map_or(loaded.map_err(Refusal::from), |culprit| Err(Refusal::OtherType(culprit)));
    };
    while load(&mut answers).is_err() {
        answers.drop_current_node()?;
    }
    answers.report(lost);
    Ok(())
}

/// Reads a string, and lends it to the function.
struct Lent<F>(F);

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
