//! A hash of values as serde sees them, so that it is the same in every format. It is part of the stored form.

use core::fmt::{self, Write};

use serde::{Serialize, Serializer, ser};

/// FNV-1a, of 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Checksum {
    hash: u64,
    /// Text formats may read an `f64` back one step off, so only its `f32` part counts in them.
    as_text: bool,
}

impl Checksum {
    pub fn new(as_text: bool) -> Self {
        Self { hash: 0xcbf2_9ce4_8422_2325, as_text }
    }

    /// With every bit of the input stirred into the high ones.
    pub fn value(&self) -> u64 {
        (self.hash ^ (self.hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.hash = bytes.iter().fold(self.hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    }

    /// A value that fails to serialize fails again for the real format, which reports it.
    pub fn add<T: Serialize + ?Sized>(&mut self, value: &T) {
        let _ = value.serialize(self);
    }

    fn bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        self.add_bytes(bytes);
        Ok(())
    }

    fn variant(&mut self, index: u32) -> Result<&mut Self, fmt::Error> {
        self.bytes(&index.to_le_bytes()).map(|()| self)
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
            self.bytes(&value.to_le_bytes())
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
        self.serialize_u8(value.into())
    }

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.serialize_u32(if value.is_nan() { u32::MAX } else { value.to_bits() })
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        if self.as_text || value.is_nan() {
            self.serialize_f32(value as f32)
        } else {
            self.serialize_u64(value.to_bits())
        }
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.serialize_u32(value.into())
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
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        (true, value).serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> fmt::Result {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, index: u32, _: &str, value: &T) -> fmt::Result {
        value.serialize(self.variant(index)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Unordered<'a>, fmt::Error> {
        Ok(Unordered { entry: Checksum::new(self.as_text), sum: 0, outer: self })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, fmt::Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.variant(index)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.variant(index)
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
        self.sum = self.sum.wrapping_add(self.entry.value());
        self.entry = Checksum::new(self.entry.as_text);
        Ok(())
    }

    fn end(self) -> fmt::Result {
        self.outer.serialize_u64(self.sum)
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
