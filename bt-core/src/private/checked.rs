//! The tests that tell when an argument would panic.
//!
//! The macro knows no types. So each test is a method that rustc finds first for the types that it understands, with
//! one behind it that passes any other type.

use core::borrow::Borrow;
use core::ops::Index;
use core::slice::SliceIndex;

/// What `unwrap` and `expect` may panic on.
pub trait Unwrappable {
    fn is_empty(&self) -> bool;
}

impl<T> Unwrappable for Option<T> {
    fn is_empty(&self) -> bool {
        self.is_none()
    }
}

impl<T, E> Unwrappable for Result<T, E> {
    fn is_empty(&self) -> bool {
        self.is_err()
    }
}

impl<T: Unwrappable> Unwrappable for &T {
    fn is_empty(&self) -> bool {
        T::is_empty(self)
    }
}

/// What a division may panic on.
pub trait Divisor: PartialEq + Default {}

macro_rules! divisors {
    ($($integer:ty)*) => {$(impl Divisor for $integer {})*};
}

divisors!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Each method gives the operand back, unless that use of it would panic.
pub struct Operand<T>(pub T);

impl<T: Unwrappable> Operand<T> {
    pub fn unwrappable(self) -> Option<T> {
        (!self.0.is_empty()).then_some(self.0)
    }
}

impl<T: Divisor> Operand<T> {
    pub fn divisor(self) -> Option<T> {
        (self.0 != T::default()).then_some(self.0)
    }
}

pub trait AnyOperand<T> {
    fn unwrappable(self) -> Option<T>;

    fn divisor(self) -> Option<T>;
}

impl<T> AnyOperand<T> for Operand<T> {
    fn unwrappable(self) -> Option<T> {
        Some(self.0)
    }

    fn divisor(self) -> Option<T> {
        Some(self.0)
    }
}

/// A collection and an index. In `(&&&&subscript).misses()`, rustc tries the four traits below in their order.
pub struct Subscript<'a, C: ?Sized, I>(pub &'a C, pub I);

pub trait OfSlice<Element> {
    fn misses(&self) -> bool;
}

impl<C: ?Sized + AsRef<[E]>, E, I: SliceIndex<[E]> + Clone> OfSlice<E> for &&&Subscript<'_, C, I> {
    fn misses(&self) -> bool {
        self.0.as_ref().get(self.1.clone()).is_none()
    }
}

pub trait OfMap {
    fn misses(&self) -> bool;
}

// This crate cannot name `std`'s maps, and they share no trait but iteration.
impl<'a, C: ?Sized, K: Borrow<Q> + 'a, V: 'a, Q: ?Sized + PartialEq> OfMap for &&Subscript<'a, C, &Q>
where
    &'a C: IntoIterator<Item = (&'a K, &'a V)>,
{
    fn misses(&self) -> bool {
        !self.0.into_iter().any(|(key, _)| key.borrow() == self.1)
    }
}

pub trait OfQueue {
    fn misses(&self) -> bool;
}

impl<'a, C: Index<usize>> OfQueue for &Subscript<'a, C, usize>
where
    &'a C: IntoIterator<Item = &'a C::Output, IntoIter: ExactSizeIterator>,
{
    fn misses(&self) -> bool {
        self.1 >= self.0.into_iter().len()
    }
}

pub trait OfAny {
    fn misses(&self) -> bool {
        false
    }
}

impl<C: ?Sized, I> OfAny for Subscript<'_, C, I> {}
