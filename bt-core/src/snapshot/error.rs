//! Why a snapshot is refused.

use core::convert::Infallible;
use core::fmt;

use super::keyed;
use crate::__private::snapshot::scratch::MAX_ON_THE_STACK;
use crate::__private::text_buffer::TextBuffer;

/// Why a snapshot was refused. `E` is the serde format's error.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_core::snapshot::{RestoreError, Snapshot};
///
/// let json = serde_json::to_string(&bt! { Once< Fail > }.snapshot(Timestamp::ZERO))?;
/// let refusal = bt! { Once< Succeed > }.restore(&mut serde_json::Deserializer::from_str(&json), Timestamp::ZERO);
/// assert!(matches!(refusal, Err(RestoreError::OtherTree)));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError<E> {
    /// It has this version, which this release does not know.
    Version(u32),
    /// It is of a tree with other nodes, arguments, keys or fields.
    OtherTree,
    /// Its values are impossible, or do not match its checksum.
    Damaged,
    /// The format could not read it.
    Format(E),
    /// A value of a keyed snapshot does not fit the type that this key or field has now.
    OtherType(Culprit),
    /// The script has a key or a node that it cannot save, and so cannot restore.
    Unsaveable(Culprit),
    /// It held `Some(None)` or `Some(())`, which its format stored as `None`. A keyed snapshot keeps those.
    LossyFormat,
    /// It is keyed, and its nodes and those of the compiled tree are together more than 8,192, or its values are.
    TooLarge,
}

impl<E: fmt::Display> fmt::Display for RestoreError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(version) => {
                write!(f, "the snapshot has version {version}, and this release reads versions 1 to {}", keyed::VERSION)
            }
            Self::OtherTree => f.write_str("the snapshot is of another tree"),
            Self::Damaged => f.write_str("the snapshot is damaged"),
            Self::Format(error) => write!(f, "the snapshot cannot be read: {error}"),
            Self::OtherType(culprit) => write!(f, "the snapshot's value for {culprit} does not fit its type"),
            Self::Unsaveable(culprit) => write!(f, "the tree cannot be restored: {culprit}"),
            Self::LossyFormat => f.write_str("the snapshot's format has stored `Some(None)` or `Some(())` as `None`"),
            Self::TooLarge => {
                write!(f, "the snapshot and the tree have more than {} nodes together, or values", MAX_ON_THE_STACK)
            }
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for RestoreError<E> {}

/// A refusal that is not the format's.
pub(super) type Refusal = RestoreError<Infallible>;

impl<E> RestoreError<E> {
    /// The same cause under another format. An error of this one's counts as damage.
    pub(super) fn without_format<F>(self) -> RestoreError<F> {
        match self {
            Self::Version(version) => RestoreError::Version(version),
            Self::OtherTree => RestoreError::OtherTree,
            Self::Damaged | Self::Format(_) => RestoreError::Damaged,
            Self::OtherType(culprit) => RestoreError::OtherType(culprit),
            Self::Unsaveable(culprit) => RestoreError::Unsaveable(culprit),
            Self::LossyFormat => RestoreError::LossyFormat,
            Self::TooLarge => RestoreError::TooLarge,
        }
    }
}

/// The key or node that keeps a tree from being saved or restored. It displays in words.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_core::snapshot::{RestoreError, Snapshot};
///
/// bt! {
///     tree Old for () { let mood: u8 = 200; Succeed }
///     tree New for () { let mood: i8 = 0; Succeed }
/// }
///
/// let json = serde_json::to_string(&Old::new().keyed_snapshot(Timestamp::ZERO))?;
/// let refusal = New::new().restore(&mut serde_json::Deserializer::from_str(&json), Timestamp::ZERO);
/// assert!(matches!(refusal, Err(RestoreError::OtherType(key)) if key.to_string() == "the key `mood`"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit(TextBuffer<110>);

impl Culprit {
    pub(super) fn new(words: impl fmt::Display) -> Self {
        Self(TextBuffer::of(words))
    }
}

impl core::error::Error for Culprit {}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str())
    }
}
