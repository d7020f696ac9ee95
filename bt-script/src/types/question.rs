//! Turns the context's fields and methods into ones that scripts can ask for.
//!
//! A context may hold borrows, so it is not `Any`, and no stored closure can take it. `dictionary!` therefore names each
//! member twice: in a closure that never runs, whose type gives the signature, and in a `match` that has the context.

use std::any::Any;
use std::marker::PhantomData;

use super::data::{Data, Lend};
use super::ops::{Ops, put};
use super::registry::Registry;
use crate::fault::Done;

/// The most parameters that a method of the context has, besides `&self`.
pub(crate) const MAX_PARAMETERS: usize = 5;

/// A dictionary that has a `cx` section.
#[doc(hidden)]
pub trait ListsMembers {
    const COUNT: usize;

    fn list(registry: &mut Registry);
}

/// A dictionary whose `cx` section is that of the context `C`.
#[diagnostic::on_unimplemented(
    message = "`{C}` is not the context that `{Self}` names under `cx`",
    note = "a dictionary with a `cx` section runs in that type alone, or in any that has that trait"
)]
#[doc(hidden)]
pub trait Asks<C> {
    /// `None` if the question does not fit the member.
    fn ask(index: usize, cx: &C, question: Question<'_, '_>) -> Option<Done>;
}

/// An argument's value, and the code for its type.
pub(crate) type Given<'a> = Option<(&'a dyn Any, &'a Ops)>;

pub(crate) type Reply<'a> = &'a mut dyn FnMut(Answer<'_>) -> Done;

/// One use of a member.
#[doc(hidden)]
pub struct Question<'a, 'r> {
    pub(crate) arguments: &'a [Given<'a>; MAX_PARAMETERS],
    pub(crate) reply: Reply<'r>,
}

/// A member's value. A `str` and a slice are not `Any`, so each has its own form.
pub enum Answer<'a> {
    /// A cell, whose value may be taken.
    Made(&'a mut dyn Any),
    Value(&'a dyn Any),
    Text(&'a str),
    Slice(&'a dyn Slice),
}

pub trait Slice {
    fn length(&self) -> usize;

    fn element(&self, index: usize) -> Option<&dyn Any>;

    /// Puts a `Vec` of the elements in `cell`.
    fn copy(&self, cell: &mut dyn Any) -> Option<()>;
}

impl<T: Any + Clone> Slice for &[T] {
    fn length(&self) -> usize {
        self.len()
    }

    fn element(&self, index: usize) -> Option<&dyn Any> {
        Some(self.get(index)?)
    }

    fn copy(&self, cell: &mut dyn Any) -> Option<()> {
        put(cell, self.to_vec())
    }
}

/// What a member may refer to.
pub trait Referent<D>: Lend<D> {
    fn lend(&self, reply: Reply<'_>) -> Done;
}

impl<D, T: Data<D>> Referent<D> for T {
    fn lend(&self, reply: Reply<'_>) -> Done {
        reply(Answer::Value(self))
    }
}

impl<D, T: Data<D>> Referent<D> for [T] {
    fn lend(&self, reply: Reply<'_>) -> Done {
        reply(Answer::Slice(&self))
    }
}

impl<D> Referent<D> for str {
    fn lend(&self, reply: Reply<'_>) -> Done {
        reply(Answer::Text(self))
    }
}

/// How a `T` is passed. These two have no lifetimes, so they can leave the closure that has the context.
pub struct ByValue<T>(PhantomData<T>);
pub struct ByReference<T: ?Sized>(PhantomData<T>);

pub trait Passing<D> {
    /// Registers the type, and gives it as a manifest writes it.
    fn declare(registry: &mut Registry) -> String;
}

impl<D, T: Data<D>> Passing<D> for ByValue<T> {
    fn declare(registry: &mut Registry) -> String {
        <T as Data<D>>::register(registry).to_string()
    }
}

impl<D, T: ?Sized + Lend<D>> Passing<D> for ByReference<T> {
    fn declare(registry: &mut Registry) -> String {
        format!("&{}", T::register(registry))
    }
}

pub trait Field<D, P> {
    fn answer(&self, reply: Reply<'_>) -> Done;
}

// `Owned = ()` leaves `&'static str` to the next impl, as rustc does not choose between impls by lifetimes.
impl<D, T: Data<D, Owned = ()>> Field<D, ByValue<T>> for T {
    fn answer(&self, reply: Reply<'_>) -> Done {
        reply(Answer::Value(self))
    }
}

impl<D, T: ?Sized + Referent<D>> Field<D, ByReference<T>> for &T {
    fn answer(&self, reply: Reply<'_>) -> Done {
        T::lend(self, reply)
    }
}

impl<D, T: ?Sized + Referent<D>> Field<D, ByReference<T>> for &mut T {
    fn answer(&self, reply: Reply<'_>) -> Done {
        T::lend(self, reply)
    }
}

pub trait Returned<D, P> {
    fn answer(self, reply: Reply<'_>) -> Done;
}

impl<D, T: Data<D, Owned = ()>> Returned<D, ByValue<T>> for T {
    fn answer(self, reply: Reply<'_>) -> Done {
        reply(Answer::Made(&mut Some(self)))
    }
}

impl<D, T: ?Sized + Referent<D>> Returned<D, ByReference<T>> for &T {
    fn answer(self, reply: Reply<'_>) -> Done {
        T::lend(self, reply)
    }
}

pub trait Parameter<'a, D, P>: Sized {
    fn from_given(given: Given<'a>) -> Option<Self>;
}

impl<'a, D, T: Data<D, Owned = ()>> Parameter<'a, D, ByValue<T>> for T {
    fn from_given(given: Given<'a>) -> Option<T> {
        given?.0.downcast_ref().cloned()
    }
}

impl<'a, D, T: ?Sized + Lend<D>> Parameter<'a, D, ByReference<T>> for &'a T {
    fn from_given(given: Given<'a>) -> Option<Self> {
        given.and_then(|(value, ops)| T::view(value, ops))
    }
}

/// No type has this trait. With one candidate, rustc would settle on `ByValue` for a type that scripts do not know, and
/// then report that type again wherever it is passed. These impls give it a second.
pub trait Impossible {}

impl<D, T: Impossible> Field<D, ()> for T {
    fn answer(&self, _: Reply<'_>) -> Done {
        Ok(())
    }
}

impl<D, T: Impossible> Returned<D, ()> for T {
    fn answer(self, _: Reply<'_>) -> Done {
        Ok(())
    }
}

impl<'a, D, T: Impossible> Parameter<'a, D, ()> for T {
    fn from_given(_: Given<'a>) -> Option<T> {
        None
    }
}

/// A tuple of [`Parameter`]s.
pub trait Parameters<'a, D, P>: Sized {
    fn from_given(given: &[Given<'a>; MAX_PARAMETERS]) -> Option<Self>;
}

/// A tuple of [`Passing`]s.
pub trait Passings<D> {
    fn declare(registry: &mut Registry) -> Vec<String>;
}

pub trait Method<Receiver, Arguments> {
    type Output;

    fn call(self, receiver: Receiver, arguments: Arguments) -> Self::Output;
}

macro_rules! methods {
    ($(($($param:ident $passing:ident $index:tt),*))*) => {$(
        impl<F: FnOnce(Receiver, $($param),*) -> R, Receiver, R, $($param),*> Method<Receiver, ($($param,)*)> for F {
            type Output = R;

            fn call(self, receiver: Receiver, _arguments: ($($param,)*)) -> R {
                self(receiver, $(_arguments.$index),*)
            }
        }

        impl<'a, D, $($passing, $param: Parameter<'a, D, $passing>),*> Parameters<'a, D, ($($passing,)*)> for ($($param,)*) {
            fn from_given(_given: &[Given<'a>; MAX_PARAMETERS]) -> Option<Self> {
                Some(($($param::from_given(_given[$index])?,)*))
            }
        }

        impl<D, $($passing: Passing<D>),*> Passings<D> for ($($passing,)*) {
            fn declare(_registry: &mut Registry) -> Vec<String> {
                vec![$($passing::declare(_registry)),*]
            }
        }
    )*};
}

methods! {
    ()
    (A PA 0)
    (A PA 0, B PB 1)
    (A PA 0, B PB 1, C PC 2)
    (A PA 0, B PB 1, C PC 2, E PE 3)
    (A PA 0, B PB 1, C PC 2, E PE 3, G PG 4)
}
