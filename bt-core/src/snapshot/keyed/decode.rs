//! Reads a value's tokens as the type that its key has now, but only if nothing of it is lost.

use core::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::tokens::{Token, Tokens};

/// Levels in one value, which are levels of the stack.
const MAX_DEPTH: u8 = 128;

/// The value is not one of that type.
#[derive(Debug)]
pub(crate) struct Misfit;

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value does not fit its type")
    }
}

impl de::StdError for Misfit {}

impl de::Error for Misfit {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

pub(crate) struct Decoder<'a> {
    tokens: Tokens<'a>,
    depth: u8,
}

fn parse<T: core::str::FromStr>(word: &str) -> Result<T, Misfit> {
    word.parse().map_err(|_| Misfit)
}

/// The number that `word` is, if an `f64` holds it exactly.
fn float(word: &str) -> Result<f64, Misfit> {
    if let Some(digits) = word.strip_suffix("f32") {
        return parse::<f32>(digits).map(f64::from);
    }
    if let Some(digits) = word.strip_suffix("f64") {
        return parse(digits);
    }
    let whole: i128 = parse(word)?;
    Some(whole as f64).filter(|&float| float as i128 == whole && whole != i128::MAX).ok_or(Misfit)
}

fn visit_integer<'de, V: Visitor<'de>>(word: &str, visitor: V) -> Result<V::Value, Misfit> {
    if let Ok(number) = parse(word) {
        visitor.visit_u64(number)
    } else if let Ok(number) = parse(word) {
        visitor.visit_i64(number)
    } else if let Ok(number) = parse(word) {
        visitor.visit_u128(number)
    } else {
        visitor.visit_i128(parse(word)?)
    }
}

impl<'a> Decoder<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { tokens: Tokens { rest: text }, depth: 0 }
    }

    fn word(&mut self) -> Result<&'a str, Misfit> {
        self.tokens.word().ok_or(Misfit)
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Misfit>) -> Result<T, Misfit> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH).ok_or(Misfit)?;
        let value = read(self)?;
        self.depth -= 1;
        Ok(value)
    }

    /// Reads a list or a map that has been opened. The type must take all of it.
    fn until<T>(&mut self, closing: &str, read: impl FnOnce(&mut Self) -> Result<T, Misfit>) -> Result<T, Misfit> {
        let value = self.deeper(read)?;
        self.tokens.eat(closing).then_some(value).ok_or(Misfit)
    }

    fn unless_closed<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        if self.tokens.rest.starts_with([']', '}']) { Ok(None) } else { seed.deserialize(self).map(Some) }
    }

    fn integer<'de, V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Misfit> {
        let word = self.word()?;
        if !word.contains('f') {
            return visit_integer(word, visitor);
        }
        let float = float(word)?;
        let whole = float as i64;
        if whole as f64 == float && whole != i64::MAX { visitor.visit_i64(whole) } else { Err(Misfit) }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            self.integer(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'_> {
    type Error = Misfit;

    forward_to_deserialize_any!(bool char str string bytes byte_buf unit unit_struct identifier);
    forward_to_deserialize_any!(seq tuple tuple_struct map struct);
    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.tokens.next().ok_or(Misfit)? {
            Token::Text(text) => visitor.visit_str(text),
            Token::Word("true") => visitor.visit_bool(true),
            Token::Word("false") => visitor.visit_bool(false),
            Token::Word("unit") => visitor.visit_unit(),
            Token::Word("none") => visitor.visit_none(),
            Token::Word("some") => self.deeper(|inner| visitor.visit_some(inner)),
            Token::Word("[") => self.until("]", |elements| visitor.visit_seq(elements)),
            Token::Word("{") => self.until("}", |entries| visitor.visit_map(entries)),
            Token::Word(word) if word.contains('f') => visitor.visit_f64(float(word)?),
            Token::Word(word) => visit_integer(word, visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let wide = float(self.word()?)?;
        let narrow = wide as f32;
        if f64::from(narrow) == wide || wide.is_nan() { visitor.visit_f32(narrow) } else { Err(Misfit) }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_f64(float(self.word()?)?)
    }

    /// A key that has become optional keeps its value.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.tokens.eat("none") {
            return visitor.visit_none();
        }
        self.tokens.eat("some");
        self.deeper(|inner| visitor.visit_some(inner))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Misfit> {
        self.deeper(|inner| visitor.visit_newtype_struct(inner))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Misfit> {
        match self.tokens.next().ok_or(Misfit)? {
            Token::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Token::Word("{") => self.until("}", |entry| visitor.visit_enum(MapAccessDeserializer::new(entry))),
            Token::Word(_) => Err(Misfit),
        }
    }

    /// This is a field that its struct no longer has. To pass it over would lose it in silence.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Misfit> {
        Err(Misfit)
    }
}

impl<'de> SeqAccess<'de> for Decoder<'_> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        self.unless_closed(seed)
    }
}

impl<'de> MapAccess<'de> for Decoder<'_> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        self.unless_closed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        seed.deserialize(self)
    }
}
