//! The last good value of an argument that can fail, and the tests that tell when it would.
//!
//! The macro knows no types. So each test is a method that rustc finds first for the types that it understands, with
//! one behind it that passes any other type.

use core::borrow::Borrow;
use core::marker::PhantomData;
use core::ops::Index;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::slice::SliceIndex;

use super::ports::{Copied, Lent, PortKind, Written};

/// A larger value is not worth a copy on every call.
const MAX_BYTES: usize = 256;

/// Asks whether a tree can hold a `T` without losing any trait.
pub struct Value<T: ?Sized>(PhantomData<T>);

impl<T: Copy + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Value<T> {
    pub const CAN_BE_KEPT: bool = size_of::<T>() <= MAX_BYTES;
}

pub trait AnyValue {
    const CAN_BE_KEPT: bool = false;
}

impl<T: ?Sized> AnyValue for Value<T> {}

/// A constant as a type, so that it can choose an impl.
pub struct If<const HOLDS: bool>;

/// What a tree holds for an argument of the kind `K`.
pub trait Keep<K: PortKind> {
    type Slot: Copy;

    const EMPTY: Self::Slot;

    fn set(slot: &mut Self::Slot, arg: &K::Arg<'_>);

    fn get(slot: &mut Self::Slot) -> Option<K::Arg<'_>>;
}

impl<K: PortKind> Keep<K> for If<false> {
    type Slot = ();

    const EMPTY: () = ();

    #[inline(always)]
    fn set((): &mut (), _: &K::Arg<'_>) {}

    #[inline(always)]
    fn get((): &mut ()) -> Option<K::Arg<'_>> {
        None
    }
}

macro_rules! keep {
    ($($kind:ident: $arg:pat => $value:ident, $slot:ident => $lent:expr;)*) => {$(
        impl<T: Copy + 'static> Keep<$kind<T>> for If<true> {
            type Slot = Option<T>;

            const EMPTY: Option<T> = None;

            #[inline(always)]
            fn set(slot: &mut Option<T>, $arg: &<$kind<T> as PortKind>::Arg<'_>) {
                *slot = Some($value);
            }

            #[inline(always)]
            fn get($slot: &mut Option<T>) -> Option<<$kind<T> as PortKind>::Arg<'_>> {
                $lent
            }
        }
    )*};
}

keep! {
    Copied: &value => value, slot => *slot;
    Lent: &&value => value, slot => slot.as_ref();
    Written: &&mut value => value, slot => slot.as_mut();
}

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
