//! Holds one text to another, and a generated file to what generates it.

use anyhow::{Result, bail};

use crate::context::{Context, Mode};

/// Fails with `complaint`, and the first line that differs.
pub fn same_text(expected: &str, found: &str, complaint: &str) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    let mut expected_lines = expected.split_inclusive('\n');
    let mut found_lines = found.split_inclusive('\n');
    let mut line_number = 1;
    loop {
        let expected_line = expected_lines.next().unwrap_or_default();
        let found_line = found_lines.next().unwrap_or_default();
        if expected_line != found_line {
            bail!("{complaint}\nat line {line_number}\n- {expected_line:?}\n+ {found_line:?}");
        }
        line_number += 1;
    }
}

/// Fails unless the file holds `wanted`. When renewing, writes it.
pub fn generated_file(context: &Context, path: &str, wanted: &str) -> Result<()> {
    match context.mode {
        Mode::Renew => Ok(context.shell.write_file(path, wanted)?),
        Mode::Compare => {
            let complaint = format!("{path} is out of date: run `cargo xtask renew`");
            same_text(&context.shell.read_file(path)?, wanted, &complaint)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::same_text;

    #[test]
    fn a_difference_is_shown_at_its_line() {
        assert!(same_text("a\nb\n", "a\nb\n", "").is_ok());
        for found in ["a\nc\n", "a\nb", "a\n"] {
            assert!(same_text("a\nb\n", found, "").unwrap_err().to_string().contains("at line 2"));
        }
    }
}
