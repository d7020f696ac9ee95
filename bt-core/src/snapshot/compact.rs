//! The compact format: the version, a fingerprint, the values in order, and a checksum.

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, SeqAccess};
use serde::ser::{self, SerializeSeq};
use serde::{Serialize, Serializer};

use super::any_source::AnySource;
use super::checksum::{Checksum, Floats, Version};
use super::error::Refusal;
use super::keyed;
use super::restoring::{Elements, Target};
use super::survey::Survey;
use crate::__private::snapshot::{Done, Name, SaveTree, Sink, Source, Stop};
use crate::Timestamp;

/// Version 2's number. Its 49 bits are a byte shorter in postcard than version 1's 53, and any JSON reader keeps them.
struct Fingerprint {
    tree: u64,
    /// This and the next only say why values could not be read.
    types: u64,
    is_lossy: bool,
}

impl Fingerprint {
    const TREE_BITS: u32 = 37;
    const TYPE_BITS: u32 = 11;

    fn of(survey: &Survey) -> Self {
        let tree = survey.tree.bits(Self::TREE_BITS);
        Self { tree, types: survey.types.bits(Self::TYPE_BITS), is_lossy: survey.checksum.is_lossy }
    }

    fn pack(&self) -> u64 {
        (self.tree << Self::TYPE_BITS | self.types) << 1 | u64::from(self.is_lossy)
    }

    fn unpack(number: u64) -> Self {
        let types = (number >> 1) & ((1 << Self::TYPE_BITS) - 1);
        Self { tree: number >> (Self::TYPE_BITS + 1), types, is_lossy: number & 1 == 1 }
    }
}

/// The last number. Version 2's also covers the fingerprint, which is not all compared.
fn seal(checksum: &Checksum, version: Version, fingerprint: u64) -> u32 {
    match version {
        Version::One => checksum.hash.bits(32) as u32,
        Version::Two => checksum.hash.bytes(&fingerprint.to_le_bytes()).bits(28) as u32,
    }
}

pub(super) struct Saving<'a, T> {
    pub tree: &'a T,
    pub now: Timestamp,
}

impl<T: SaveTree> Serialize for Saving<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { tree, now } = self;
        let is_text = serializer.is_human_readable();
        let floats = if is_text { Floats::Rounded } else { Floats::Exact };
        let survey = match Survey::of(tree, now, Version::Two, floats) {
            Ok(survey) => survey,
            Err(obstacle) => return Err(ser::Error::custom(obstacle)),
        };
        // JSON would write `null` for a NaN or a `Some(None)`, and the save would be lost.
        if is_text && survey.checksum.is_lossy {
            return keyed::Saving { tree, now }.serialize(serializer);
        }
        write(&survey, &|writer| tree.save(writer), serializer)
    }
}

/// The tree's `save`.
type Save<'a, S> = &'a dyn Fn(&mut Writer<S>) -> Done;

fn write<S: Serializer>(survey: &Survey, save: Save<'_, S::SerializeSeq>, serializer: S) -> Result<S::Ok, S::Error> {
    let fingerprint = Fingerprint::of(survey).pack();
    let mut writer =
        Writer { values: serializer.serialize_seq(Some(survey.values + 3))?, now: survey.now(), error: None };
    writer.values.serialize_element(&(Version::Two as u32))?;
    writer.values.serialize_element(&fingerprint)?;
    // The tree has got through its survey, so it is the format that stops it.
    save(&mut writer)
        .map_err(|Stop| writer.error.take().unwrap_or_else(|| ser::Error::custom("the save has stopped")))?;
    writer.values.serialize_element(&seal(&survey.checksum, Version::Two, fingerprint))?;
    writer.values.end()
}

struct Writer<S: SerializeSeq> {
    values: S,
    now: Timestamp,
    error: Option<S::Error>,
}

impl<S: SerializeSeq> Sink for Writer<S> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, _: Name<'_>, value: &T) -> Done {
        self.error = self.values.serialize_element(value).err();
        if self.error.is_some() { Err(Stop) } else { Ok(()) }
    }
}

/// Reads what follows the version.
pub(super) fn read<'de, A: SeqAccess<'de>>(
    target: Target<'_, 'de, A>,
    elements: &mut Elements<'de, A>,
    version: Version,
) -> Result<(), Refusal> {
    let own = target.survey(version)?;
    let number: u64 = elements.next(PhantomData)?;
    let saved = Fingerprint::unpack(number);
    let is_same_tree = match version {
        Version::One => number == own.tree.bits(53),
        Version::Two => saved.tree == Fingerprint::of(&own).tree,
    };
    if !is_same_tree {
        return Err(Refusal::OtherTree);
    }
    let checksums = &mut Floats::ALL.map(|floats| Checksum::new(version, floats));
    let loaded = target.loader.load(&mut AnySource::Compact(Reader { elements, now: target.now, checksums }));
    let loaded = loaded.map_err(Refusal::from).and_then(|()| {
        let sealed: u32 = elements.next(PhantomData)?;
        let is_whole = checksums.iter().any(|checksum| seal(checksum, version, number) == sealed);
        (is_whole && elements.has_ended()).then_some(()).ok_or(Refusal::Damaged)
    });
    loaded.map_err(|refusal| match version {
        Version::Two if saved.types != Fingerprint::of(&own).types => Refusal::OtherTree,
        Version::Two if saved.is_lossy && !elements.has_failed() => Refusal::LossyFormat,
        _ => refusal,
    })
}

pub(super) struct Reader<'a, 'de, A: SeqAccess<'de>> {
    elements: &'a mut Elements<'de, A>,
    now: Timestamp,
    checksums: &'a mut [Checksum],
}

impl<'de, A: SeqAccess<'de>> Source for Reader<'_, 'de, A> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn read<V, S: for<'any> DeserializeSeed<'any, Value = V>>(&mut self, _: Name<'_>, seed: S) -> Done<V> {
        self.elements.next(seed)
    }

    fn verify<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.checksums.iter_mut().for_each(|checksum| checksum.add(value));
    }
}
