//! What an action returns, and how that becomes a status, keys and a report.

use core::fmt::Debug;
use core::marker::PhantomData;

use crate::__private::data::Store;
use crate::__private::kept::{If, Keep};
use crate::__private::ports::{Destination, Returned};
use crate::__private::probe::Probe;
use crate::status::Status;

/// A return type that is plainly no `Result` or `Option`.
#[diagnostic::on_unimplemented(
    message = "an action returns `Status`, `bool`, `Result`, `Option` or nothing, not `{Self}`"
)]
pub trait Outcome {
    fn status(self) -> Status;
}

impl Outcome for Status {
    #[inline(always)]
    fn status(self) -> Status {
        self
    }
}

impl Outcome for bool {
    #[inline(always)]
    fn status(self) -> Status {
        self.into()
    }
}

impl Outcome for () {
    #[inline(always)]
    fn status(self) -> Status {
        Status::Success
    }
}

/// Any return type. The macro cannot see through an alias, so this covers those of [`Outcome`] too.
pub trait Fallible {
    type Ok;
    type Err;

    fn split(self) -> Result<Self::Ok, Self::Err>;
}

/// [`Fallible`], as a [rule](crate::__private::rule). `Unnameable` is a closure, which keeps rustc from advising a bound.
#[diagnostic::on_unimplemented(
    message = "an action returns `Status`, `bool`, `Result`, `Option` or nothing, not `{T}`",
    label = "not a result",
    note = "return the value as an `Option<{T}>`, and the port `ok` writes it to a key"
)]
pub trait Returnable<T, Unnameable> {
    #[inline(always)]
    fn check(_: &T, _: Unnameable) {}
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: Fallible, Unnameable> Returnable<T, Unnameable> for Asker {}

/// Splits any return type, as [`Parts`] says. Rust prefers the inherent method, and otherwise takes [`AnyWhole`]'s.
pub struct Whole<T>(pub T);

impl<T: Fallible> Whole<T> {
    #[inline(always)]
    pub fn split(self) -> Result<T::Ok, T::Err> {
        self.0.split()
    }
}

pub trait AnyWhole<T> {
    fn split(self) -> Result<T, NoError>;
}

impl<T> AnyWhole<T> for Whole<T> {
    fn split(self) -> Result<T, NoError> {
        Ok(self.0)
    }
}

/// The types of the ports of any return type, so that one that is not [`Fallible`] gives a single error.
pub trait Parts<T> {
    type Ok;
    type Err;
}

impl<T: Fallible> Parts<T> for If<true> {
    type Ok = T::Ok;
    type Err = T::Err;
}

impl<T> Parts<T> for If<false> {
    type Ok = T;
    type Err = NoError;
}

/// The error of a failure that has none. It is not `Debug`, so no observer hears of it.
pub struct NoError;

impl<T, E> Fallible for Result<T, E> {
    type Ok = T;
    type Err = E;

    #[inline(always)]
    fn split(self) -> Self {
        self
    }
}

impl<T> Fallible for Option<T> {
    type Ok = T;
    type Err = NoError;

    #[inline(always)]
    fn split(self) -> Result<T, NoError> {
        self.ok_or(NoError)
    }
}

macro_rules! plain {
    ($($outcome:ty),*) => {$(
        impl Fallible for $outcome {
            type Ok = Status;
            type Err = NoError;

            #[inline(always)]
            fn split(self) -> Result<Status, NoError> {
                Ok(self.status())
            }
        }
    )*};
}

plain!(Status, bool, ());

/// What was returned, or was in it. Rust prefers an inherent item where it applies, and otherwise takes [`AnyPayload`]'s.
pub struct Payload<'a, T>(pub &'a T);

impl<T: Fallible> Payload<'_, T> {
    pub const IS_FALLIBLE: bool = true;
}

impl Payload<'_, Status> {
    #[inline(always)]
    pub fn status(self) -> Status {
        *self.0
    }
}

impl<E: Debug> Payload<'_, E> {
    #[inline(always)]
    pub fn report(self, id: u32, probe: &mut impl Probe) {
        probe.leaf_error(id, self.0);
    }
}

pub trait AnyPayload: Sized {
    const IS_FALLIBLE: bool = false;

    #[inline(always)]
    fn status(self) -> Status {
        Status::Success
    }

    #[inline(always)]
    fn report(self, _: u32, _: &mut impl Probe) {}
}

impl<T> AnyPayload for Payload<'_, T> {}

/// Gives `value` to the port `ok` or `err`, unless the tree has left that out.
#[inline(always)]
pub fn write<T>(port: Option<Destination<'_, T>>, value: T) {
    if let Some(key) = port {
        key.store(value);
    }
}

/// Stands in for a key that has gone, in the hooks that end a run. They write nothing.
#[derive(Clone, Copy)]
pub struct Discard<T>(PhantomData<T>);

impl<T> Store<T> for Discard<T> {
    fn store(&mut self, _: T) {}

    fn stored(&self) -> Option<&T> {
        None
    }
}

impl<T: Copy + 'static> Keep<Returned<T>> for If<true> {
    type Slot = Discard<T>;

    const EMPTY: Discard<T> = Discard(PhantomData);

    #[inline(always)]
    fn set(_: &mut Discard<T>, _: &Destination<'_, T>) {}

    #[inline(always)]
    fn get(slot: &mut Discard<T>) -> Option<Destination<'_, T>> {
        Some(slot)
    }
}
