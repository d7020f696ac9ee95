//! Comparing names and wording errors during const evaluation, where there is no `format!`.

const CAPACITY: usize = 1024;

pub(super) struct Message {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Message {
    /// `template`, with `node` for each `{Self}` and `name` for each `{Name}`.
    pub const fn fill(template: &str, node: &str, name: &str) -> Self {
        let mut message = Self { bytes: [0; CAPACITY], length: 0 };
        let mut template = template.as_bytes();
        loop {
            let (part, rest) = match template {
                [b'{', b'S', b'e', b'l', b'f', b'}', rest @ ..] => (node.as_bytes(), rest),
                [b'{', b'N', b'a', b'm', b'e', b'}', rest @ ..] => (name.as_bytes(), rest),
                [_, ..] => template.split_at(1),
                [] => return message,
            };
            // A name that does not fit is left out whole, so the text stays UTF-8.
            if let Some((room, _)) = message.bytes.split_at_mut(message.length).1.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part);
                message.length += part.len();
            }
            template = rest;
        }
    }

    #[track_caller]
    pub const fn raise(&self) -> ! {
        match core::str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(text) => panic!("{}", text),
            Err(_) => panic!("this node is misused"),
        }
    }
}

pub(super) const fn same(left: &str, right: &str) -> bool {
    let mut left = left.as_bytes();
    let mut right = right.as_bytes();
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        left = left_rest;
        right = right_rest;
    }
    left.is_empty() && right.is_empty()
}

/// Whether `typed` is a likely misspelling of `meant`.
pub(super) const fn resembles(typed: &str, meant: &str) -> bool {
    within(typed.as_bytes(), meant.as_bytes(), if typed.len() < 6 { 1 } else { 2 })
}

const fn within(mut left: &[u8], mut right: &[u8], edits: usize) -> bool {
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if !a.eq_ignore_ascii_case(b) {
            let swapped = match (left_rest, right_rest) {
                ([c, left_after @ ..], [d, right_after @ ..]) if edits > 0 && *a == *d && *b == *c => {
                    within(left_after, right_after, edits - 1)
                }
                _ => false,
            };
            return swapped
                || edits > 0
                    && (within(left_rest, right, edits - 1)
                        || within(left, right_rest, edits - 1)
                        || within(left_rest, right_rest, edits - 1));
        }
        left = left_rest;
        right = right_rest;
    }
    left.len() + right.len() <= edits
}
