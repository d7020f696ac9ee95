//! Keys by name, for consoles and tools. Trees use the fields themselves.

use core::any::{Any, type_name};
use core::fmt;

use crate::__private::keys::Keys;

/// A struct whose fields are a tree's keys. Derive it. `()` is one with no keys.
///
/// ```
/// # use bt_core::{KeyError, prelude::*};
/// #[derive(Blackboard)]
/// struct Attacker { speed: f32, target: Option<u32> }
///
/// let mut attacker = Attacker { speed: 4.0, target: None };
/// assert_eq!(attacker.has("target"), Ok(false));
/// attacker.set("target", 7_u32)?;
/// assert_eq!(attacker.target, Some(7));
/// assert_eq!(attacker.get::<f32>("speed"), Ok(&4.0));
///
/// let error = attacker.get::<bool>("speed").unwrap_err();
/// assert_eq!(error.to_string(), "the key `speed` holds `f32`, not `bool`");
/// # Ok::<(), KeyError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a blackboard",
    note = "add `#[derive(Blackboard)]` to `{Self}`"
)]
pub trait Blackboard: Keys {
    /// The keys' names, in the order of the fields.
    fn key_names(&self) -> &'static [&'static str] {
        Self::NAMES
    }

    /// The value of the key called `name`.
    ///
    /// # Errors
    /// If there is no such key, it is not a `T`, or its type holds a borrow.
    fn get<T: Any>(&self, name: &str) -> Result<&T, KeyError> {
        let index = index_of::<Self>(name)?;
        let key = self.key(index).ok_or(KeyError::Borrowed { key: Self::NAMES[index] })?;
        key.downcast_ref().ok_or_else(|| wrong_type::<Self, T>(index))
    }

    /// Sets the key called `name`, which is a `T` or an `Option<T>`.
    ///
    /// # Errors
    /// If there is no such key, it has another type, or it is a borrow that cannot be written.
    fn set<T: Any>(&mut self, name: &str, value: T) -> Result<(), KeyError> {
        let index = index_of::<Self>(name)?;
        let key = self.key_mut(index).ok_or(KeyError::Borrowed { key: Self::NAMES[index] })?;
        if let Some(exact) = key.downcast_mut() {
            *exact = value;
        } else {
            *key.downcast_mut().ok_or_else(|| wrong_type::<Self, T>(index))? = Some(value);
        }
        Ok(())
    }

    /// Whether the key called `name` has a value, which only an `Option` that is `None` has not.
    ///
    /// # Errors
    /// If there is no such key.
    fn has(&self, name: &str) -> Result<bool, KeyError> {
        index_of::<Self>(name).map(|index| self.is_present(index))
    }
}

impl Blackboard for () {}

fn index_of<B: Keys + ?Sized>(name: &str) -> Result<usize, KeyError> {
    B::NAMES.iter().position(|key| *key == name).ok_or(KeyError::Unknown { keys: B::NAMES })
}

fn wrong_type<B: Keys + ?Sized, T>(index: usize) -> KeyError {
    KeyError::WrongType { key: B::NAMES[index], holds: B::TYPES[index], asked: type_name::<T>() }
}

/// Why a key could not be reached by name. See [`Blackboard`](trait@Blackboard) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyError {
    /// No key has that name.
    #[non_exhaustive]
    Unknown {
        /// The keys that there are.
        keys: &'static [&'static str],
    },
    /// The key has another type.
    #[non_exhaustive]
    WrongType {
        /// The key.
        key: &'static str,
        /// Its type.
        holds: &'static str,
        /// The type that was asked for.
        asked: &'static str,
    },
    /// The key is a shared borrow and was to be written, or its type holds a borrow.
    #[non_exhaustive]
    Borrowed {
        /// The key.
        key: &'static str,
    },
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { keys } => write!(f, "no key has that name; the keys are {keys:?}"),
            Self::WrongType { key, holds, asked } => write!(f, "the key `{key}` holds `{holds}`, not `{asked}`"),
            Self::Borrowed { key } => write!(f, "the key `{key}` is a borrow, and cannot be used that way by name"),
        }
    }
}

impl core::error::Error for KeyError {}
