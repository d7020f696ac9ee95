//! Cloning a value if its type allows, for hosts that copy any agent: `MaybeClone(&tree).get()`.
//!
//! Rust takes the first method that applies, so the type must be known where this is written.

use core::ops::Deref;

pub struct MaybeClone<'a, T>(pub &'a T);

impl<T: Clone> MaybeClone<'_, T> {
    #[inline]
    pub fn get(&self) -> Option<T> {
        Some(self.0.clone())
    }
}

pub struct NotClone;

impl NotClone {
    #[inline]
    pub fn get<T>(&self) -> Option<T> {
        None
    }
}

impl<T> Deref for MaybeClone<'_, T> {
    type Target = NotClone;

    fn deref(&self) -> &NotClone {
        &NotClone
    }
}
