//! What trees ask of the user's types, each with the error for a type that falls short.
//!
//! Under an error, rustc names the trait that is not implemented, unless its `Self` is a type parameter. So
//! each rule is a trait that every type has if the argument `T` meets it, and generated code asks it of a
//! parameter that is there for no other purpose.

use super::leaf::{Info, NodeType};
use super::{data, number};
use crate::time::Timestamp;

#[diagnostic::on_unimplemented(
    message = "`{T}` is not a node",
    label = "not a node",
    note = "add `#[derive(Action)]` or `#[derive(Condition)]` to `{T}`"
)]
pub trait Node<T> {
    const INFO: &'static Info;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: NodeType> Node<T> for Asker {
    const INFO: &'static Info = T::INFO;
}

#[diagnostic::on_unimplemented(
    message = "a port of type `{T}` is not `Copy`",
    label = "this would be cloned on every tick",
    note = "borrow it: `&str` takes a `String`, `&[T]` takes a `Vec<T>`, and `&T` takes a `T`",
    note = "a field that the node keeps for itself is marked `#[bt(state)]`"
)]
pub trait CopiedPort<T> {
    const CHECKED: () = ();
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: Copy> CopiedPort<T> for Asker {}

#[diagnostic::on_unimplemented(
    message = "this node needs an `Option`, but is given `{T}`",
    label = "never `None`",
    note = "a key that may be absent has the type `Option<{T}>`"
)]
pub trait Nullable<T> {
    const NONE: T;

    fn is_none(key: &T) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: data::Nullable> Nullable<T> for Asker {
    const NONE: T = T::NONE;

    #[inline(always)]
    fn is_none(key: &T) -> bool {
        key.is_none()
    }
}

#[diagnostic::on_unimplemented(
    message = "`With` needs `{Wanted}` here, but the key holds `{T}`",
    label = "not `{Wanted}`",
    note = "write `key?` if the key is an `Option` to unwrap, and `key` if it is not"
)]
pub trait Bind<T, Wanted> {
    fn bind(key: &T) -> &Wanted;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: data::Bind<Wanted>, Wanted> Bind<T, Wanted> for Asker {
    #[inline(always)]
    fn bind(key: &T) -> &Wanted {
        key.bind()
    }
}

#[diagnostic::on_unimplemented(
    message = "a duration is a literal such as `500ms`, a `Duration`, or seconds as a float, not `{T}`",
    label = "not a duration",
    note = "an integer has no unit: write `Duration::from_millis(..)`, or convert seconds with `as f32`"
)]
pub trait TimeSpan<T> {
    fn micros(span: &T) -> u64;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: number::TimeSpan> TimeSpan<T> for Asker {
    #[inline(always)]
    fn micros(span: &T) -> u64 {
        span.micros()
    }
}

#[diagnostic::on_unimplemented(message = "a count or an index is an integer, not `{T}`", label = "not an integer")]
pub trait Integer<T> {
    fn count(integer: &T) -> u32;

    fn index(integer: &T) -> Option<usize>;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: number::Integer> Integer<T> for Asker {
    #[inline(always)]
    fn count(integer: &T) -> u32 {
        integer.count()
    }

    #[inline(always)]
    fn index(integer: &T) -> Option<usize> {
        integer.index()
    }
}

#[diagnostic::on_unimplemented(message = "a score, weight or margin is a number, not `{T}`", label = "not a number")]
pub trait Number<T> {
    fn float(number: &T) -> f64;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: number::Number> Number<T> for Asker {
    #[inline(always)]
    fn float(number: &T) -> f64 {
        number.float()
    }
}

#[diagnostic::on_unimplemented(
    message = "expected `{T}`, found an integer",
    label = "not `{T}`",
    note = "write a value of that type; a `Duration` needs a unit, as in `200ms`"
)]
pub trait FromInteger<T> {
    type Int;
    type Float;

    fn literal(int: Self::Int, float: Self::Float) -> T;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: number::FromInteger> FromInteger<T> for Asker {
    type Int = T::Int;
    type Float = T::Float;

    #[inline(always)]
    fn literal(int: T::Int, float: T::Float) -> T {
        T::literal(int, float)
    }
}

#[diagnostic::on_unimplemented(
    message = "`Now` writes a `Timestamp`, or seconds as a float, not `{T}`",
    label = "not a time"
)]
pub trait FromTimestamp<T> {
    fn from_timestamp(now: Timestamp) -> T;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: number::FromTimestamp> FromTimestamp<T> for Asker {
    #[inline(always)]
    fn from_timestamp(now: Timestamp) -> T {
        T::from_timestamp(now)
    }
}
