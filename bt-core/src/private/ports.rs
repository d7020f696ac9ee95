//! Which values may feed which ports.

use core::borrow::Borrow;

use super::data::Store;
use super::leaf::NodeType;

/// A port's position among a node's ports.
pub struct At<const INDEX: usize>;

// rustc shows a port's kind in a bare tree's errors, so the kinds are types that need no path.
pub type Copied<T> = (T,);
pub type Lent<T> = &'static T;
pub type Written<T> = &'static mut T;
/// The port `ok` or `err`, which takes what its action returns.
pub type Returned<T> = fn(T);

/// The default of a [`Returned`] port, by which a dictionary tells it from other written ones. No expression is spelt so.
pub const DISCARDED: &str = "_";

/// The key that a [`Returned`] port is given.
pub type Destination<'a, T> = &'a mut (dyn Store<T> + 'static);

pub trait PortKind {
    type Value: ?Sized;
    type Arg<'a>;
}

impl<T> PortKind for Copied<T> {
    type Value = T;
    type Arg<'a> = T;
}

impl<T: ?Sized + 'static> PortKind for Lent<T> {
    type Value = T;
    type Arg<'a> = &'a T;
}

impl<T: ?Sized + 'static> PortKind for Written<T> {
    type Value = T;
    type Arg<'a> = &'a mut T;
}

impl<T: 'static> PortKind for Returned<T> {
    type Value = T;
    type Arg<'a> = Destination<'a, T>;
}

pub trait Port<Position>: NodeType {
    type Kind: PortKind;

    fn put<'a>(ports: &mut Self::Ports<'a>, arg: <Self::Kind as PortKind>::Arg<'a>);
}

/// `Kind` is `K`. A public node's [`Port`] names its kind through this, as the port's type may be private.
pub trait SameKind<K: PortKind> {
    type Kind: PortKind;

    fn same<'a>(arg: <Self::Kind as PortKind>::Arg<'a>) -> K::Arg<'a>;
}

impl<K: PortKind> SameKind<K> for () {
    type Kind = K;

    #[inline(always)]
    fn same<'a>(arg: <Self::Kind as PortKind>::Arg<'a>) -> K::Arg<'a> {
        arg
    }
}

pub type KindOf<L, Position> = <L as Port<Position>>::Kind;
pub type ValueOf<L, Position> = <KindOf<L, Position> as PortKind>::Value;

/// A value that a port of the kind `K` can read. Each tree has a trait that stands in for this one, and words its error.
pub trait Feed<K: PortKind> {
    fn feed(&self) -> K::Arg<'_>;
}

// `Clone`, because the derive has already said so if a port is not `Copy`.
impl<T: Clone> Feed<Copied<T>> for T {
    #[inline(always)]
    fn feed(&self) -> T {
        self.clone()
    }
}

impl<T: Clone> Feed<Copied<Option<T>>> for T {
    #[inline(always)]
    fn feed(&self) -> Option<T> {
        Some(self.clone())
    }
}

impl<T: ?Sized + 'static, K: ?Sized + Borrow<T>> Feed<Lent<T>> for K {
    #[inline(always)]
    fn feed(&self) -> &T {
        self.borrow()
    }
}

/// A value that can feed a port, or could once it is unwrapped.
///
/// A tree asks for this and then for [`Feed`]. If both fail, rustc shows only the first, as they have one cause.
/// So the error of the second is for an `Option` alone.
pub trait FeedOnceUnwrapped<K> {}

impl<K: PortKind, V: ?Sized + Feed<K>> FeedOnceUnwrapped<K> for V {}

impl<T> FeedOnceUnwrapped<Copied<T>> for Option<T> {}

/// [`Feed`], but rustc finds out a step later that it is missing, and so no sooner than for [`FeedOnceUnwrapped`].
pub trait LaterFeed<K: PortKind>: Feed<K> {}

impl<K: PortKind, V: ?Sized + Feed<K>> LaterFeed<K> for V {}

pub trait Receive<K: PortKind> {
    fn receive(&mut self) -> K::Arg<'_>;
}

impl<T: ?Sized + 'static> Receive<Written<T>> for T {
    #[inline(always)]
    fn receive(&mut self) -> &mut T {
        self
    }
}

impl<T: 'static, Key: Store<T> + 'static> Receive<Returned<T>> for Key {
    #[inline(always)]
    fn receive(&mut self) -> Destination<'_, T> {
        self
    }
}

/// Implemented only in what an editor sees: a struct with a field for each port.
pub trait Named {
    type Ports;
}

/// A value of any type, for code that only an editor sees.
pub const fn any<T>() -> T {
    unreachable!()
}
