//! What surrounds a tree's values: a snapshot is the sequence of version, fingerprint, values and checksum.

use core::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess};
use serde::ser::{self, SerializeSeq};
use serde::{Deserializer, Serialize, Serializer};

use super::RestoreError;
use super::checksum::Checksum;
use crate::__private::snapshot::{Done, SaveTree, Sink, Source, Stop};
use crate::Timestamp;

pub(super) const VERSION: u32 = 1;

/// A pass over a tree that writes nothing.
struct Survey {
    now: Timestamp,
    values: usize,
    checksum: Checksum,
    fingerprint: Checksum,
}

impl Survey {
    fn of(tree: &impl SaveTree, now: Timestamp, as_text: bool) -> Done<Self> {
        let mut survey = Self { now, values: 0, checksum: Checksum::new(as_text), fingerprint: Checksum::new(false) };
        tree.nodes(&mut |node| {
            survey.fingerprint.add(&node.depth);
            survey.name(node.name);
            survey.name(node.args);
        });
        tree.save(&mut survey).map(|()| survey)
    }

    /// 53 bits, which any JSON reader keeps whole.
    fn fingerprint(&self) -> u64 {
        self.fingerprint.value() >> 11
    }
}

impl Sink for Survey {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.values += 1;
        self.checksum.add(value);
        Ok(())
    }

    /// Without spaces, so that a release may print expressions differently.
    fn name(&mut self, name: &str) {
        name.split(' ').for_each(|part| self.fingerprint.add_bytes(part.as_bytes()));
        self.fingerprint.add_bytes(&[0]);
    }
}

fn short(checksum: &Checksum) -> u32 {
    (checksum.value() >> 32) as u32
}

pub(super) struct Saving<'a, T> {
    pub tree: &'a T,
    pub now: Timestamp,
}

impl<T: SaveTree> Serialize for Saving<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unsaveable = || ser::Error::custom(self.tree.obstacle());
        let survey = Survey::of(self.tree, self.now, serializer.is_human_readable()).map_err(|Stop| unsaveable())?;
        let mut writer =
            Writer { values: serializer.serialize_seq(Some(survey.values + 3))?, now: self.now, error: None };
        writer.values.serialize_element(&VERSION)?;
        writer.values.serialize_element(&survey.fingerprint())?;
        self.tree.save(&mut writer).map_err(|Stop| writer.error.take().unwrap_or_else(unsaveable))?;
        writer.values.serialize_element(&short(&survey.checksum))?;
        writer.values.end()
    }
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

    fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.error = self.values.serialize_element(value).err();
        if self.error.is_some() { Err(Stop) } else { Ok(()) }
    }

    fn name(&mut self, _: &str) {}
}

pub(super) struct Restoring<'a, T> {
    pub tree: &'a mut T,
    pub now: Timestamp,
}

impl<T: SaveTree> Restoring<'_, T> {
    /// Some formats drop an error's message, so a refusal is kept apart from theirs.
    pub fn read<'de, D: Deserializer<'de>>(self, from: D) -> Result<(), RestoreError<D::Error>> {
        let mut refusal = None;
        let visitor =
            Visitor { tree: &*self.tree, now: self.now, as_text: from.is_human_readable(), refusal: &mut refusal };
        let loaded = from.deserialize_seq(visitor).map_err(|error| match refusal {
            Some(RestoreError::Version(version)) => RestoreError::Version(version),
            Some(RestoreError::OtherTree) => RestoreError::OtherTree,
            Some(_) => RestoreError::Damaged,
            None => RestoreError::Format(error),
        })?;
        self.tree.install(loaded);
        Ok(())
    }
}

impl<'de, T: SaveTree> DeserializeSeed<'de> for Restoring<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.read(from).map_err(|error| match error {
            RestoreError::Format(error) => error,
            refusal => de::Error::custom(refusal),
        })
    }
}

type Refusal = RestoreError<core::convert::Infallible>;

struct Visitor<'a, T> {
    tree: &'a T,
    now: Timestamp,
    as_text: bool,
    refusal: &'a mut Option<Refusal>,
}

impl<T: SaveTree> Visitor<'_, T> {
    fn read<'de>(&self, reader: &mut Reader<'de, impl SeqAccess<'de>>) -> Result<T::Loaded, Refusal> {
        let damaged = |Stop| RestoreError::Damaged;
        match reader.plain().map_err(damaged)? {
            VERSION => {}
            version => return Err(RestoreError::Version(version)),
        }
        let own = Survey::of(self.tree, self.now, self.as_text).map_err(|Stop| RestoreError::OtherTree)?;
        if reader.plain::<u64>().map_err(damaged)? != own.fingerprint() {
            return Err(RestoreError::OtherTree);
        }
        let loaded = self.tree.load(reader).map_err(damaged)?;
        let is_whole = reader.plain::<u32>().map_err(damaged)? == short(&reader.checksum);
        let has_ended = matches!(reader.values.next_element::<()>(), Ok(None));
        if is_whole && has_ended { Ok(loaded) } else { Err(RestoreError::Damaged) }
    }
}

impl<'de, T: SaveTree> de::Visitor<'de> for Visitor<'_, T> {
    type Value = T::Loaded;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a behaviour tree's snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<T::Loaded, A::Error> {
        let mut reader = Reader { values, now: self.now, checksum: Checksum::new(self.as_text), error: None };
        self.read(&mut reader)
            .map_err(|refusal| reader.error.unwrap_or_else(|| de::Error::custom(self.refusal.insert(refusal))))
    }
}

struct Reader<'de, A: SeqAccess<'de>> {
    values: A,
    now: Timestamp,
    checksum: Checksum,
    error: Option<A::Error>,
}

impl<'de, A: SeqAccess<'de>> Reader<'de, A> {
    /// A value that is not part of the checksum.
    fn plain<T: de::DeserializeOwned>(&mut self) -> Done<T> {
        self.read(core::marker::PhantomData)
    }
}

impl<'de, A: SeqAccess<'de>> Source for Reader<'de, A> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn read<V, S: for<'any> DeserializeSeed<'any, Value = V>>(&mut self, seed: S) -> Done<V> {
        self.values.next_element_seed(seed).map_err(|error| self.error = Some(error)).ok().flatten().ok_or(Stop)
    }

    fn count<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.checksum.add(value);
    }
}
