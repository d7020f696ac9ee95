//! Lends a global key to an expression that calls something.
//!
//! A call can change a `Cell` through `&`. The language gives such an expression a clone, so that the change is lost and
//! no other agent sees it. No type with a `Cell` is `Sync`, and Rust prefers the inherent method where it applies.

pub struct Lender<'a, T>(pub &'a mut T);

impl<'a, T: Sync> Lender<'a, T> {
    #[inline(always)]
    pub fn lend(self, _: &'a mut Option<T>) -> &'a mut T {
        self.0
    }
}

pub trait LendClone<'a, T> {
    fn lend(self, clone: &'a mut Option<T>) -> &'a mut T
    where
        T: Clone;
}

impl<'a, T> LendClone<'a, T> for Lender<'a, T> {
    #[inline(always)]
    fn lend(self, clone: &'a mut Option<T>) -> &'a mut T
    where
        T: Clone,
    {
        clone.insert(self.0.clone())
    }
}
