//! Hashes of a tree's text. They are part of stored snapshots, so they never change.

/// FNV-1a, of 64 bits.
#[derive(Clone, Copy)]
pub struct Hash(u64);

impl Hash {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    #[must_use]
    pub fn bytes(self, bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)))
    }

    /// Adds Rust code without the spaces between its tokens, so that a release may print it differently.
    #[must_use]
    pub fn code(mut self, mut code: &str) -> Self {
        while let Some(first) = code.chars().next() {
            let (piece, rest) = code.split_at(literal_length(code).unwrap_or(first.len_utf8()));
            if piece != " " {
                self = self.bytes(piece.as_bytes());
            }
            code = rest;
        }
        self.bytes(&[0])
    }

    /// With every bit of the input stirred into the high ones.
    pub fn value(self) -> u64 {
        (self.0 ^ (self.0 >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The `count` best bits.
    pub fn bits(self, count: u32) -> u64 {
        self.value() >> (64 - count)
    }
}

/// The length of the string or character with which `code` starts, if it does.
fn literal_length(code: &str) -> Option<usize> {
    match code.as_bytes() {
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'"', rest @ ..] => {
            let mut is_escaped = false;
            let is_closing = |&byte: &u8| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            };
            rest.iter().position(is_closing).map(|length| length + 2)
        }
        [b'r', rest @ ..] => {
            let fence = rest.iter().take_while(|&&byte| byte == b'#').count();
            let body = rest[fence..].strip_prefix(b"\"")?;
            let is_closing = |end: &[u8]| end[0] == b'"' && end[1..] == rest[..fence];
            body.windows(fence + 1).position(is_closing).map(|length| length + 2 * fence + 3)
        }
        _ => None,
    }
}
