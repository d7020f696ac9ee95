//! Writes a value as tokens that say what it is, so that it can be skipped, or read as another type.

use core::fmt::{self, Display, Write};

use serde::{Serialize, Serializer, ser};

use super::tokens::Text;

pub(super) struct Encoder<'a>(pub &'a mut dyn Write);

/// A list, a map or a struct that has been begun.
pub(super) struct Open<'a, 'w> {
    encoder: &'a mut Encoder<'w>,
    closing: &'static str,
}

impl<'w> Encoder<'w> {
    fn token(&mut self, token: impl Display) -> fmt::Result {
        write!(self.0, "{token} ")
    }

    fn open(&mut self, opening: impl Display, closing: &'static str) -> Result<Open<'_, 'w>, fmt::Error> {
        self.token(opening).map(|()| Open { encoder: self, closing })
    }
}

macro_rules! words {
    ($($method:ident $ty:ty)*) => {$(
        fn $method(self, value: $ty) -> fmt::Result {
            self.token(value)
        }
    )*};
}

impl<'a, 'w> Serializer for &'a mut Encoder<'w> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Open<'a, 'w>;
    type SerializeMap = Open<'a, 'w>;
    type SerializeTuple = Open<'a, 'w>;
    type SerializeTupleStruct = Open<'a, 'w>;
    type SerializeTupleVariant = Open<'a, 'w>;
    type SerializeStruct = Open<'a, 'w>;
    type SerializeStructVariant = Open<'a, 'w>;

    words!(serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128);
    words!(serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128);
    words!(serialize_bool bool);

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.token(format_args!("{value:?}f32"))
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.token(format_args!("{value:?}f64"))
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.collect_str(&value)
    }

    fn serialize_str(self, value: &str) -> fmt::Result {
        self.collect_str(value)
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        self.token(Text(value))
    }

    fn serialize_bytes(self, value: &[u8]) -> fmt::Result {
        self.collect_seq(value)
    }

    fn serialize_none(self) -> fmt::Result {
        self.token("none")
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        self.token("some")?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        self.token("unit")
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> fmt::Result {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, name: &str, value: &T) -> fmt::Result {
        self.collect_map([(name, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a, 'w>, fmt::Error> {
        self.open("[", "]")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a, 'w>, fmt::Error> {
        self.open("{", "}")
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a, 'w>, fmt::Error> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Open<'a, 'w>, fmt::Error> {
        self.serialize_seq(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Open<'a, 'w>, fmt::Error> {
        self.serialize_map(None)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Open<'a, 'w>, fmt::Error> {
        self.open(format_args!("{{ {} [", Text(name)), "] }")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, _: usize) -> Result<Open<'a, 'w>, fmt::Error> {
        self.open(format_args!("{{ {} {{", Text(name)), "} }")
    }
}

macro_rules! compounds {
    ($($compound:ident { $($method:ident($($name:ident)?))* })*) => {$(
        impl ser::$compound for Open<'_, '_> {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> fmt::Result {
                $(self.encoder.serialize_str($name)?;)?
                value.serialize(&mut *self.encoder)
            })*

            fn end(self) -> fmt::Result {
                self.encoder.token(self.closing)
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
