//! JSON that remembers where it stands.

use std::collections::BTreeMap;

use bt_lang::Error;
use bt_lang::token::Span;
use serde::Deserialize;
use serde_json::value::RawValue;

/// One value, which is parsed only as deep as it is asked for.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    raw: &'a str,
    whole: &'a str,
    file: u32,
}

/// An object's fields, without those that are `null`.
pub(super) type Fields<'a> = BTreeMap<String, Json<'a>>;

impl<'a> Json<'a> {
    pub fn parse(text: &'a str, file: u32) -> Result<Self, Error> {
        let raw: &RawValue = serde_json::from_str(text).map_err(|error| {
            let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = (line + error.column().saturating_sub(1)).min(text.len());
            let at = (0..=at).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
            let refuse = |cause: &str| Error::new(Span::new(file, at..at), format!("this is not valid JSON: {cause}"));
            if ["//", "/*"].iter().any(|mark| text[at..].starts_with(mark)) {
                refuse("JSON has no comments").help("the editor cannot open it either; move the text to a `desc`")
            } else {
                refuse(&cause(&error))
            }
        })?;
        Ok(Self { raw: raw.get(), whole: text, file })
    }

    pub fn span(self) -> Span {
        let start = self.raw.as_ptr().addr() - self.whole.as_ptr().addr();
        Span::new(self.file, start..start + self.raw.len())
    }

    /// The value as a `T`, which `wanted` describes.
    pub fn get<T: Deserialize<'a>>(self, wanted: &str) -> Result<T, Error> {
        serde_json::from_str(self.raw)
            .map_err(|error| Error::new(self.span(), format!("expected {wanted}: {}", cause(&error))))
    }

    pub fn fields(self, wanted: &str) -> Result<Fields<'a>, Error> {
        let fields: BTreeMap<String, &RawValue> = self.get(wanted)?;
        let present = fields.into_iter().filter(|(_, value)| value.get() != "null");
        Ok(present.map(|(name, value)| (name, Self { raw: value.get(), ..self })).collect())
    }

    /// As [`fields`](Self::fields), without the empty lists and objects. Lua has one table for both, and writes either.
    pub fn filled_fields(self, wanted: &str) -> Result<Fields<'a>, Error> {
        let is_empty = |raw: &str| raw.starts_with(['[', '{']) && raw[1..].trim_start().len() == 1;
        let mut fields = self.fields(wanted)?;
        fields.retain(|_, value| !is_empty(value.raw));
        Ok(fields)
    }

    pub fn elements(self, wanted: &str) -> Result<Vec<Self>, Error> {
        Ok(self.get::<Vec<&RawValue>>(wanted)?.into_iter().map(|value| Self { raw: value.get(), ..self }).collect())
    }
}

/// The field `name` as a `T`, if it is there.
pub(super) fn field<'a, T: Deserialize<'a>>(fields: &Fields<'a>, name: &str) -> Result<Option<T>, Error> {
    fields.get(name).map(|value| value.get(&format!("another kind of `{name}`"))).transpose()
}

/// `text` from its first token on. JSON has no comments, but a file that has been given some is to be refused as JSON.
pub(crate) fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let after = |open: &str, close: &str| Some(text.strip_prefix(open)?.split_once(close)?.1);
        match after("//", "\n").or_else(|| after("/*", "*/")) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

fn cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}
