//! A hash of values as serde sees them, so that it is the same in every format. It is part of the stored form.

use core::fmt::{self, Write};

use serde::{Serialize, Serializer, ser};

use crate::__private::edits::fingerprint::Hash;

/// Of the compact format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    /// It hashes a number's bytes, so it cannot tell a `u8` of 200 from an `i8` of -56.
    One = 1,
    Two = 2,
}

/// How an `f64` counts.
///
/// A text format may read one back a step or two off, so there only its `f32` part does. But one that lies halfway
/// between two `f32`s, as sums of them often do, may then round the other way. So a reader tries each way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Floats {
    Exact,
    Rounded,
    /// As if each one that is nearly halfway were exactly so.
    Halfway,
    Down,
    Up,
}

impl Floats {
    /// A reader is not always told the truth about its format: under `flatten` or `tag`, serde calls each one text.
    pub const ALL: [Self; 5] = [Self::Exact, Self::Rounded, Self::Halfway, Self::Down, Self::Up];

    fn round(self, value: f64) -> f32 {
        const SLACK: f64 = 8.0 * f64::EPSILON;
        let down = (value * (1.0 - SLACK)) as f32;
        let up = (value * (1.0 + SLACK)) as f32;
        match self {
            Self::Exact | Self::Rounded => value as f32,
            Self::Halfway => f64::midpoint(down.into(), up.into()) as f32,
            Self::Down => down,
            Self::Up => up,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Checksum {
    pub hash: Hash,
    version: Version,
    floats: Floats,
    /// Whether the last thing added was the start of a `Some`.
    is_in_some: bool,
    /// Whether it has met a value that formats like JSON store as another.
    pub is_lossy: bool,
}

impl Checksum {
    pub fn new(version: Version, floats: Floats) -> Self {
        Self { hash: Hash::EMPTY, version, floats, is_in_some: false, is_lossy: false }
    }

    /// A value that fails to serialize fails again for the real format, which reports it.
    pub fn add<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.is_in_some = false;
        let _ = value.serialize(self);
    }

    fn bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        self.is_in_some = false;
        self.hash = self.hash.bytes(bytes);
        Ok(())
    }

    /// Version 2 tells apart the kinds of value whose bytes may be the same.
    fn tagged(&mut self, tag: u8, bytes: &[u8]) -> fmt::Result {
        if self.version == Version::Two {
            self.bytes(&[tag])?;
        }
        self.bytes(bytes)
    }

    fn float(&mut self, tag: u8, value: f64) -> fmt::Result {
        self.is_lossy |= !value.is_finite() && self.floats != Floats::Exact;
        match (tag, self.floats) {
            _ if value.is_nan() => self.tagged(tag, &u32::MAX.to_le_bytes()),
            (b'd', Floats::Exact) => self.tagged(tag, &value.to_le_bytes()),
            _ => self.tagged(tag, &self.floats.round(value).to_le_bytes()),
        }
    }

    /// Adds what many formats write as `null`, with or without a `Some` round it.
    fn null(&mut self, bytes: &[u8]) -> fmt::Result {
        self.is_lossy |= self.is_in_some;
        self.bytes(bytes)
    }

    /// By its name in version 2, or a new order would turn one variant into another.
    fn variant(&mut self, index: u32, name: &str) -> Result<&mut Self, fmt::Error> {
        match self.version {
            Version::One => self.bytes(&index.to_le_bytes())?,
            Version::Two => self.serialize_str(name)?,
        }
        Ok(self)
    }

    /// For the elements of a list.
    fn blank(&self) -> Self {
        Self::new(self.version, self.floats)
    }
}

impl Write for Checksum {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes(text.as_bytes())
    }
}

macro_rules! integers {
    ($($method:ident $int:ty)*) => {$(
        fn $method(self, value: $int) -> fmt::Result {
            match self.version {
                Version::One => self.bytes(&value.to_le_bytes()),
                Version::Two => self.bytes(&(value as i128).to_le_bytes()),
            }
        }
    )*};
}

impl<'a> Serializer for &'a mut Checksum {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Unordered<'a>;
    type SerializeMap = Unordered<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers!(serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128);
    integers!(serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128);

    fn serialize_bool(self, value: bool) -> fmt::Result {
        self.tagged(b'b', &[value.into()])
    }

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.float(b'f', value.into())
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.float(b'd', value)
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.tagged(b'c', &u32::from(value).to_le_bytes())
    }

    fn serialize_str(self, value: &str) -> fmt::Result {
        self.collect_str(value)
    }

    fn collect_str<T: fmt::Display + ?Sized>(self, value: &T) -> fmt::Result {
        write!(self, "{value}\0")
    }

    fn serialize_bytes(self, value: &[u8]) -> fmt::Result {
        self.bytes(value)
    }

    fn serialize_none(self) -> fmt::Result {
        self.null(&[0])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        self.bytes(&[1])?;
        self.is_in_some = true;
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.null(&[])
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        self.null(&[])
    }

    fn serialize_unit_variant(self, _: &str, index: u32, name: &str) -> fmt::Result {
        self.variant(index, name).map(drop)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        name: &str,
        value: &T,
    ) -> fmt::Result {
        value.serialize(self.variant(index, name)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Unordered<'a>, fmt::Error> {
        Ok(Unordered { entry: self.blank(), sum: 0, outer: self })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, fmt::Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.bytes(&[]).map(|()| self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.bytes(&[]).map(|()| self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.bytes(&[]).map(|()| self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, name: &str, _: usize) -> Result<Self, fmt::Error> {
        self.variant(index, name)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, name: &str, _: usize) -> Result<Self, fmt::Error> {
        self.variant(index, name)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! in_order {
    ($($compound:ident $method:ident $(($name:ty))?),*) => {$(
        impl ser::$compound for &mut Checksum {
            type Ok = ();
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> fmt::Result {
                value.serialize(&mut **self)
            }

            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    )*};
}

in_order!(
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field(&'static str),
    SerializeStructVariant serialize_field(&'static str)
);

/// Sums its elements' hashes, because a hash set or map comes back in another order.
pub(super) struct Unordered<'a> {
    outer: &'a mut Checksum,
    entry: Checksum,
    sum: u64,
}

impl ser::SerializeSeq for Unordered<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        value.serialize(&mut self.entry)?;
        self.sum = self.sum.wrapping_add(self.entry.hash.value());
        self.outer.is_lossy |= self.entry.is_lossy;
        self.entry = self.entry.blank();
        Ok(())
    }

    fn end(self) -> fmt::Result {
        self.outer.bytes(&self.sum.to_le_bytes())
    }
}

impl ser::SerializeMap for Unordered<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        key.serialize(&mut self.entry)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> fmt::Result {
        ser::SerializeSeq::end(self)
    }
}
