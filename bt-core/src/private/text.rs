//! The one rule for showing text that comes from a file or a user.

/// Whether `c` would steer a terminal, break or reorder a line, or spoil an XML file.
pub fn is_disruptive(c: char) -> bool {
    let breaks_or_reorders =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || breaks_or_reorders || matches!(c, '\u{fffe}' | '\u{ffff}')
}
