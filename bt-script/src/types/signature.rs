//! Turns Rust functions and constants into ones that scripts can call.

use std::any::Any;

use bt_lang::token::Span;

use super::data::{Data, Lend};
use super::function::{Arguments, Body, Checked, Function};
use super::ops::{put, take};
use super::registry::Registry;
use crate::fault::{Done, Trap};

/// Tells the two kinds of answer apart, as another crate could make `Checked` a `Data`.
pub struct Fallible;

/// What a function may return.
pub trait Returned<D, Marker> {
    type Value: Data<D>;

    fn value(self) -> Result<Self::Value, String>;
}

impl<D, T: Data<D>> Returned<D, ()> for T {
    type Value = T;

    fn value(self) -> Result<T, String> {
        Ok(self)
    }
}

impl<D, T: Data<D>> Returned<D, Fallible> for Checked<T> {
    type Value = T;

    fn value(self) -> Result<T, String> {
        self.0
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` cannot call `{Self}`",
    note = "a listed function has at most five parameters, only the first may be a `&`, and all its types are listed"
)]
pub trait IntoFunction<D, Signature> {
    fn into_function(self, registry: &mut Registry) -> Function;
}

fn argument<T: Any>(arguments: &dyn Arguments, index: usize) -> Done<T> {
    let mut cell = None::<T>;
    arguments.fill(index, &mut cell)?;
    take(&mut cell).ok_or_else(|| Trap::mistyped(arguments.span()))
}

fn answer<T: Any>(value: Result<T, String>, span: Span, cell: &mut dyn Any) -> Done {
    put(cell, value.map_err(|cause| Trap::new(span, cause))?).ok_or_else(|| Trap::mistyped(span))
}

pub struct ByReference<T: ?Sized>(std::marker::PhantomData<T>);

macro_rules! functions {
    ($(($($param:ident $index:tt),*))*) => {$(
        impl<D, F, R: Returned<D, M>, M, $($param),*> IntoFunction<D, (M, R, ($($param,)*))> for F
        where
            // In this order, so that the parameters' types are known when their bounds are looked at.
            F: Fn($($param),*) -> R + Send + Sync + 'static,
            $($param: Data<D, Owned = ()>,)*
        {
            fn into_function(self, registry: &mut Registry) -> Function {
                let params = Some(vec![$(<$param as Data<D>>::register(registry)),*]);
                let returns = <R::Value as Data<D>>::register(registry);
                let body: Body = Box::new(move |arguments, cell| {
                    answer(self($(argument::<$param>(arguments, $index)?),*).value(), arguments.span(), cell)
                });
                Function { params, borrows_first: false, returns, body: Some(body) }
            }
        }

        impl<D, F, R: Returned<D, M>, M, T: ?Sized + Lend<D>, $($param: Data<D>),*> IntoFunction<D, (M, R, ByReference<T>, ($($param,)*))> for F
        where
            F: Fn(&T, $($param),*) -> R + Send + Sync + 'static,
        {
            fn into_function(self, registry: &mut Registry) -> Function {
                let params = Some(vec![T::register(registry), $(<$param as Data<D>>::register(registry)),*]);
                let returns = <R::Value as Data<D>>::register(registry);
                let body: Body = Box::new(move |arguments, cell| {
                    arguments.lend(0, &mut |first, ops| {
                        let first = T::view(first, ops).ok_or_else(|| Trap::mistyped(arguments.span()))?;
                        answer(self(first, $(argument::<$param>(arguments, $index + 1)?),*).value(), arguments.span(), cell)
                    })
                });
                Function { params, borrows_first: true, returns, body: Some(body) }
            }
        }
    )*};
}

functions!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, E 3) (A 0, B 1, C 2, E 3, G 4));

impl Function {
    pub(crate) fn constant<D, T: Data<D>>(value: T, registry: &mut Registry) -> Self {
        let body: Body = Box::new(move |arguments, cell| answer(Ok(value.clone()), arguments.span(), cell));
        Self { params: None, borrows_first: false, returns: <T as Data<D>>::register(registry), body: Some(body) }
    }
}
