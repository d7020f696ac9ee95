//! Values as the text of keys. Fields are read from a struct's `{:#?}` form, so that recording takes only `Debug`.

use std::fmt::{self, Write};

const INDENT: &str = "    ";
const MAX_TEXT_BYTES: usize = 1_000;
/// How many structs deep a field still gets a key of its own.
const MAX_NESTING: usize = 3;

/// The name and value of each field. `None` if `pretty` is not a struct with named fields.
///
/// A field that is such a struct itself has only its type's or variant's name as its value, and is followed by its
/// own fields, as `outer.inner`.
pub(super) fn of_struct(pretty: &str) -> Option<Vec<(String, String)>> {
    let mut keys = Vec::new();
    add_fields(&mut keys, "", split(pretty)?.1, 1);
    Some(keys)
}

fn add_fields(keys: &mut Vec<(String, String)>, prefix: &str, fields: Fields<'_>, nesting: usize) {
    for (name, pretty) in fields {
        let name = format!("{prefix}{name}");
        match split(&pretty).filter(|_| nesting < MAX_NESTING) {
            Some((head, fields)) => {
                keys.push((name.clone(), shorten(&head)));
                add_fields(keys, &(name + "."), fields, nesting + 1);
            }
            None => keys.push((name, shorten(&one_line(&pretty)))),
        }
    }
}

/// Each field's name, and its value in the `{:#?}` form.
type Fields<'a> = Vec<(&'a str, String)>;

/// A struct's name, and its fields.
fn split(pretty: &str) -> Option<(&str, Fields<'_>)> {
    let (head, body) = pretty.strip_suffix("\n}")?.split_once('\n')?;
    let head = head.strip_suffix(" {")?;
    let mut fields = Fields::new();
    for line in body.lines() {
        let complete = fields.last().is_none_or(|(_, value)| value.ends_with(','));
        let line = line.strip_prefix(INDENT).unwrap_or(line);
        let is_name = |name: &str| !name.starts_with([' ', '}', ']', ')']);
        match line.split_once(": ").filter(|(name, _)| complete && is_name(name)) {
            Some((name, value)) => fields.push((name, value.into())),
            // What `finish_non_exhaustive` writes.
            None if complete && line == ".." => {}
            None => fields.last_mut()?.1.extend(["\n", line]),
        }
    }
    fields.iter_mut().for_each(|(_, value)| drop_comma(value));
    Some((head, fields))
}

fn one_line(pretty: &str) -> String {
    let mut lines = pretty.lines();
    let mut value = lines.next().unwrap_or_default().to_owned();
    lines.for_each(|line| join(&mut value, line.trim_start()));
    value
}

/// Adds a line as `{:?}` would have spaced it.
fn join(value: &mut String, line: &str) {
    if line.starts_with(['}', ']', ')']) {
        drop_comma(value);
    }
    if !value.ends_with(['[', '(']) && !line.starts_with([']', ')']) {
        value.push(' ');
    }
    value.push_str(line);
}

fn drop_comma(value: &mut String) {
    if value.ends_with(',') {
        value.pop();
    }
}

/// The start of `value`. Formatting stops there, however large the value is.
pub(crate) fn shorten(value: &dyn fmt::Display) -> String {
    struct Capped(String);

    impl Write for Capped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fits = (0..=text.len().min(MAX_TEXT_BYTES - self.0.len())).rfind(|&at| text.is_char_boundary(at));
            self.0.push_str(&text[..fits.unwrap_or(0)]);
            if fits == Some(text.len()) { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut text = Capped(String::new());
    if write!(text, "{value}").is_err() {
        text.0.push('…');
    }
    text.0
}
