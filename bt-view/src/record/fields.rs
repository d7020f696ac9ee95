//! Reading a struct's fields from its `{:#?}` form, so that recording keys takes only `Debug`.

const INDENT: &str = "    ";

/// Each field's name, and its value on one line. `None` if `pretty` is not a struct with named fields.
pub(super) fn split(pretty: &str) -> Option<Vec<(&str, String)>> {
    let (_, body) = pretty.strip_suffix("\n}")?.split_once('\n').filter(|(head, _)| head.ends_with(" {"))?;
    let mut fields: Vec<(&str, String)> = Vec::new();
    for line in body.lines() {
        let complete = fields.last().is_none_or(|(_, value)| value.ends_with(','));
        let line = line.strip_prefix(INDENT).unwrap_or(line);
        let is_name = |name: &str| !name.starts_with([' ', '}', ']', ')']);
        match line.split_once(": ").filter(|(name, _)| complete && is_name(name)) {
            Some((name, value)) => fields.push((name, value.into())),
            // What `finish_non_exhaustive` writes.
            None if complete && line == ".." => {}
            None => join(&mut fields.last_mut()?.1, line.trim_start()),
        }
    }
    fields.iter_mut().for_each(|(_, value)| drop_comma(value));
    Some(fields)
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
