//! The one rule for showing text that comes from a file or a user.

use core::fmt::{self, Write};

/// Whether `c` would steer a terminal, break or reorder a line, or spoil an XML file.
pub fn is_disruptive(c: char) -> bool {
    let breaks_or_reorders =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || breaks_or_reorders || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// Passes text on, with each disruptive character spelt out.
pub struct Visible<W>(pub W);

impl<W: Write> Write for Visible<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| match is_disruptive(c) {
            true => c.escape_default().try_for_each(|part| self.0.write_char(part)),
            false => self.0.write_char(c),
        })
    }
}
