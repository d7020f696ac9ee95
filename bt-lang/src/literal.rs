//! The values of literal tokens.

/// What a literal token stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal<'a> {
    /// An integer, and its type suffix or `""`.
    Int(u128, &'a str),
    /// A float's digits, and its type suffix or `""`. Digits round differently to each float type.
    Float(String, &'a str),
    /// A duration in microseconds.
    Duration(u64),
    /// A string.
    Text(String),
    /// A character.
    Char(char),
}

const UNITS: [(&str, u128); 5] =
    [("h", 3_600_000_000), ("min", 60_000_000), ("s", 1_000_000), ("ms", 1_000), ("us", 1)];
const INTEGER_TYPES: [&str; 13] =
    ["", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

impl<'a> Literal<'a> {
    /// Reads a literal token's text.
    ///
    /// # Errors
    /// The cause, if the text is not a literal that trees know.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return number(text);
        }
        let between = |text: &'a str, quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let value = if let Some(raw) = text.strip_prefix('r') {
            between(raw.trim_matches('#'), '"').map(|body| Self::Text(body.into()))
        } else if let Some(body) = between(text, '"') {
            Some(Self::Text(unescape(body)?))
        } else if let Some(body) = between(text, '\'') {
            unescape(body)?.parse().ok().map(Self::Char)
        } else {
            None
        };
        value.ok_or_else(|| format!("`{text}` is not a number, string or character"))
    }
}

/// Whether `word` is the unit of a duration.
pub(crate) fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|(name, _)| *name == word)
}

/// The shortest literal for a duration: `90s`, `1.5s` or `250us`.
pub fn duration_text(micros: u64) -> String {
    let micros = u128::from(micros);
    match UNITS.iter().find(|(_, unit)| micros % unit == 0) {
        Some(("ms", _)) if micros > 1_000_000 => format!("{}s", micros as f64 / 1e6),
        Some((name, unit)) if micros > 0 => format!("{}{name}", micros / unit),
        _ => "0s".into(),
    }
}

fn number(text: &str) -> Result<Literal<'_>, String> {
    // Each stage reads a literal again, and most are plain.
    if let Ok(plain) = text.parse::<u64>() {
        return Ok(Literal::Int(plain.into(), ""));
    }
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0o", body)) => (8, body),
        Some(("0b", body)) => (2, body),
        _ => (10, text),
    };
    let in_digits = |c: char| c.is_digit(radix) || c == '_' || (radix == 10 && ".eE+-".contains(c));
    let (digits, suffix) = body.split_at(body.find(|c| !in_digits(c)).unwrap_or(body.len()));
    let digits = digits.replace('_', "");
    let fractional = radix == 10 && digits.contains(['.', 'e', 'E']);
    let malformed = || format!("`{text}` is not a number that fits any type");
    if let Some(&(_, unit)) = UNITS.iter().find(|(name, _)| *name == suffix && radix == 10) {
        let micros = if fractional {
            digits.parse::<f64>().ok().map(|count| (count * unit as f64).round() as u128)
        } else {
            digits.parse::<u128>().ok().and_then(|count| count.checked_mul(unit))
        };
        let micros = micros.and_then(|micros| u64::try_from(micros).ok());
        micros.map(Literal::Duration).ok_or_else(|| format!("`{text}` is too long a duration"))
    } else if !fractional && INTEGER_TYPES.contains(&suffix) {
        u128::from_str_radix(&digits, radix).map(|value| Literal::Int(value, suffix)).map_err(|_| malformed())
    } else if radix == 10 && matches!(suffix, "" | "f32" | "f64") {
        digits.parse::<f64>().map_err(|_| malformed())?;
        Ok(Literal::Float(digits, suffix))
    } else {
        Err(format!("`{suffix}` is not a unit; durations are written in `us`, `ms`, `s`, `min` or `h`"))
    }
}

fn unescape(body: &str) -> Result<String, String> {
    let mut text = String::new();
    let mut rest = body;
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        let code = |digits| u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        let (character, length) = match escape.chars().next() {
            Some('\n') => {
                rest = escape.trim_start();
                continue;
            }
            Some('n') => (Some('\n'), 1),
            Some('r') => (Some('\r'), 1),
            Some('t') => (Some('\t'), 1),
            Some('0') => (Some('\0'), 1),
            Some(same @ ('\\' | '"' | '\'')) => (Some(same), 1),
            Some('x') => (escape.get(1..3).and_then(code).filter(char::is_ascii), 3),
            _ => match escape.strip_prefix("u{").and_then(|digits| digits.split_once('}')) {
                Some((digits, _)) => (code(digits), digits.len() + 3),
                None => (None, 0),
            },
        };
        let shown: String = escape.chars().take(1).collect();
        text.push(character.ok_or_else(|| format!("`\\{shown}` is not an escape; write `\\\\` for a backslash"))?);
        rest = &escape[length..];
    }
    text.push_str(rest);
    Ok(text)
}
