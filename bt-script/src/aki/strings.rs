//! Text. A leaf whose result would pass the limit on a script's strings fails, and writes nothing.

use bt_core::__private::random::index;
use bt_core::prelude::*;

use super::operations::store;
use crate::limits::MAX_VALUE_BYTES;

/// Assigns text.
#[derive(Action, Debug)]
pub struct SetString<'a> {
    /// The text.
    #[bt(default, alias = "value")]
    string_value: &'a str,
    /// The result.
    #[bt(default)]
    store_result: &'a mut String,
}

impl<C> Tick<C> for SetString<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        self.string_value.clone_into(self.store_result);
        Status::Success
    }
}

/// Appends texts to the result, which it does not clear first.
#[derive(Action, Debug)]
pub struct BuildString<'a> {
    /// The texts.
    #[bt(default)]
    values: &'a [String],
    /// The result.
    #[bt(default)]
    store_result: &'a mut String,
}

impl<C> Tick<C> for BuildString<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let fits = self.store_result.len() + self.values.iter().map(String::len).sum::<usize>() <= MAX_VALUE_BYTES;
        if fits {
            self.store_result.extend(self.values.iter().map(String::as_str));
        }
        fits.into()
    }
}

/// Fills in a .NET format string. Fails on a malformed one.
#[derive(Action, Debug)]
pub struct FormatString<'a> {
    /// Text with `{0}`, `{1,-8}` and so on, and `{{` or `}}` for a brace.
    #[bt(default)]
    format: &'a str,
    /// What the numbers stand for.
    #[bt(default)]
    parameters: &'a [String],
    /// The result.
    #[bt(default)]
    store_result: &'a mut String,
}

impl<C> Tick<C> for FormatString<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        store(formatted(self.format, self.parameters), self.store_result)
    }
}

/// Replaces every occurrence of one text with another. Fails if the first is empty.
#[derive(Action, Debug)]
pub struct ReplaceString<'a> {
    /// The text to search.
    #[bt(default)]
    target: &'a str,
    /// What to find.
    #[bt(default)]
    replace_from: &'a str,
    /// What to put there.
    #[bt(default)]
    replace_to: &'a str,
    /// The result.
    #[bt(default)]
    store_result: &'a mut String,
}

impl<C> Tick<C> for ReplaceString<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let Self { target, replace_from: from, replace_to: to, .. } = *self;
        let found = target.matches(from).count();
        let length = found.saturating_mul(to.len()).saturating_add(target.len() - found * from.len());
        store((!from.is_empty() && length <= MAX_VALUE_BYTES).then(|| target.replace(from, to)), self.store_result)
    }
}

/// Picks one of some texts. Fails if there are none.
#[derive(Action, Debug)]
pub struct StringRandom<'a> {
    /// The texts.
    #[bt(default)]
    random_strings: &'a [String],
    /// The result.
    #[bt(default)]
    store_result: &'a mut String,
}

impl<C: RandomBits> Tick<C> for StringRandom<'_> {
    fn tick(&mut self, cx: &mut C) -> Status {
        let picked = index(self.random_strings.len(), || cx.random_bits());
        store(picked.map(|picked| self.random_strings[picked].clone()), self.store_result)
    }
}

fn formatted(mut format: &str, parameters: &[String]) -> Option<String> {
    let mut text = String::new();
    while let Some(at) = format.find(['{', '}']).filter(|_| text.len() <= MAX_VALUE_BYTES) {
        let (brace, after) = format[at..].split_at(1);
        text.push_str(&format[..at]);
        if let Some(rest) = after.strip_prefix(brace) {
            text.push_str(brace);
            format = rest;
        } else {
            let item;
            (item, format) = after.split_once('}').filter(|_| brace == "{")?;
            push_item(&mut text, item, parameters)?;
        }
    }
    Some(text + format).filter(|text| text.len() <= MAX_VALUE_BYTES)
}

/// `item` is `index,width:format`, of which text ignores the last. A negative width pads on the right.
fn push_item(text: &mut String, item: &str, parameters: &[String]) -> Option<()> {
    let item = item.split_once(':').map_or(item, |(item, _)| item);
    let (index, width) = item.split_once(',').unwrap_or((item, "0"));
    let value = parameters.get(index.trim().parse::<usize>().ok()?)?;
    let width = width.trim().parse::<i16>().ok()?;
    let padding = " ".repeat(usize::from(width.unsigned_abs()).saturating_sub(value.chars().count()));
    text.extend(if width < 0 { [value.as_str(), &padding] } else { [&padding, value.as_str()] });
    Some(())
}
