//! Which standard traits a type has, and the code of each.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

pub type Show = fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result;
pub type Equal = fn(&dyn Any, &dyn Any) -> bool;
pub type Compare = fn(&dyn Any, &dyn Any) -> Option<Ordering>;

/// The standard traits that a type has.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Traits {
    pub copy: bool,
    pub equal: Option<Equal>,
    pub compare: Option<Compare>,
    pub display: Option<Show>,
    pub debug: Option<Show>,
}

impl Traits {
    /// As a manifest lists them.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("Clone", true),
            ("Copy", self.copy),
            ("Debug", self.debug.is_some()),
            ("Display", self.display.is_some()),
            ("PartialEq", self.equal.is_some()),
            ("PartialOrd", self.compare.is_some()),
        ];
        all.into_iter().filter_map(|(name, has)| has.then_some(name))
    }
}

/// Finds which standard traits a concrete type has: Rust prefers an inherent constant where its
/// bound holds, and otherwise takes the one of [`Lacks`].
#[doc(hidden)]
pub struct Has<T>(PhantomData<T>);

#[doc(hidden)]
pub trait Lacks {
    const COPY: bool = false;
    const EQUAL: Option<Equal> = None;
    const COMPARE: Option<Compare> = None;
    const DISPLAY: Option<Show> = None;
    const DEBUG: Option<Show> = None;
}

impl<T> Lacks for Has<T> {}

impl<T: Copy> Has<T> {
    pub const COPY: bool = true;
}

#[doc(hidden)]
impl<T: Any + PartialEq> Has<T> {
    pub const EQUAL: Option<Equal> = Some(|left, right| left.downcast_ref::<T>() == right.downcast_ref());
}

#[doc(hidden)]
impl<T: Any + PartialOrd> Has<T> {
    pub const COMPARE: Option<Compare> =
        Some(|left, right| left.downcast_ref::<T>().partial_cmp(&right.downcast_ref()));
}

#[doc(hidden)]
impl<T: Any + fmt::Display> Has<T> {
    pub const DISPLAY: Option<Show> = Some(|value, f| value.downcast_ref::<T>().map_or(Ok(()), |value| value.fmt(f)));
}

#[doc(hidden)]
impl<T: Any + fmt::Debug> Has<T> {
    pub const DEBUG: Option<Show> = Some(|value, f| value.downcast_ref::<T>().map_or(Ok(()), |value| value.fmt(f)));
}

/// The [`Traits`] of a concrete type.
#[doc(hidden)]
#[macro_export]
macro_rules! __traits_of {
    ($ty:ty) => {{
        use $crate::__private::{Has as __Has, Lacks as __Lacks};
        // The trait is a fallback, which may not be needed.
        fn __keep_import_in_use<__T: __Lacks>() {}
        $crate::__private::Traits {
            copy: __Has::<$ty>::COPY,
            equal: __Has::<$ty>::EQUAL,
            compare: __Has::<$ty>::COMPARE,
            display: __Has::<$ty>::DISPLAY,
            debug: __Has::<$ty>::DEBUG,
        }
    }};
}
