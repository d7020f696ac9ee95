//! What `#[derive(Blackboard)]` implements.

use core::any::Any;
use core::marker::PhantomData;

/// Keys by index, for access by name and for scripts. A key whose type holds a borrow is `None`.
pub trait Keys {
    const NAMES: &'static [&'static str];
    const TYPES: &'static [&'static str];

    fn key(&self, index: usize) -> Option<&dyn Any>;

    fn key_mut(&mut self, index: usize) -> Option<&mut dyn Any>;

    /// As `key` and a downcast, but the optimiser sees each key's type, and keeps only those that are a `T`.
    fn key_as<T: Any>(&self, index: usize) -> Option<&T>;

    fn is_present(&self, index: usize) -> bool;

    /// Lends every key that can be written, all at once.
    fn lend<'a>(&'a mut self, to: impl FnMut(usize, &'a mut dyn Any));

    /// Comes before `lend`, for a blackboard that notes writes. `writes` says whether any loan is for one.
    #[inline(always)]
    fn will_lend(&mut self, _writes: impl FnOnce() -> bool) {}
}

impl Keys for () {
    const NAMES: &'static [&'static str] = &[];
    const TYPES: &'static [&'static str] = &[];

    fn key(&self, _: usize) -> Option<&dyn Any> {
        None
    }

    fn key_mut(&mut self, _: usize) -> Option<&mut dyn Any> {
        None
    }

    fn key_as<T: Any>(&self, _: usize) -> Option<&T> {
        None
    }

    fn is_present(&self, _: usize) -> bool {
        false
    }

    fn lend<'a>(&'a mut self, _: impl FnMut(usize, &'a mut dyn Any)) {}
}

/// Shows a visitor each key's type, so that the bounds which scripts need fall on scripted blackboards only.
pub trait KeyTypes<V> {
    fn key_types(visitor: &mut V);
}

impl<V> KeyTypes<V> for () {
    fn key_types(_: &mut V) {}
}

pub trait VisitType<T: ?Sized> {
    fn visit_type(&mut self);
}

/// Splits a blackboard into a slot for each key, so that generic code can borrow several at once.
/// The optimiser removes the slots.
pub trait Split {
    type Slots<'a>
    where
        Self: 'a;
    /// A type that has a [`NameAt`] for each key.
    type Names;

    fn split(&mut self) -> Self::Slots<'_>;
}

/// `Name` is a type that is named as the key at `Index` is, for an error to print.
pub trait NameAt<Index> {
    type Name;
}

/// A blackboard with a key whose consonants hash to `SOUND`. `Name` is as in [`NameAt`].
pub trait SoundsLike<const SOUND: u64> {
    type Name;
    /// `()`. rustc says nothing of a bound on this if there is no such key.
    type Found;
}

/// [`Key`] again. Of two errors, rustc shows the one that implies the other, so one that suggests a key asks for this.
pub trait SpeltKey<const NAME: u64, const SOUND: u64>: Key<NAME, SOUND> {}

/// The key whose name hashes to `NAME`.
///
/// As it implies [`SoundsLike`], a blackboard that has neither gets one error.
pub trait Key<const NAME: u64, const SOUND: u64>: Split + SoundsLike<SOUND> {
    type Type: ?Sized;
    /// [`Unique`] or [`Shared`].
    type Access;

    fn take<'a>(slots: &mut Self::Slots<'a>) -> Loan<'a, Self::Type>
    where
        Self: 'a;
}

/// `Type` is `T`. A public blackboard's [`Key`] names its type through this, as the type may be private.
pub trait Same<T: ?Sized> {
    type Type: ?Sized;

    fn relend(loan: Loan<'_, T>) -> Loan<'_, Self::Type>;
}

impl<T: ?Sized> Same<T> for PhantomData<T> {
    type Type = T;

    #[inline(always)]
    fn relend(loan: Loan<'_, T>) -> Loan<'_, T> {
        loan
    }
}

pub struct Unique;
pub struct Shared;

#[diagnostic::on_unimplemented(
    message = "the tree writes a key that the blackboard holds as a shared borrow",
    note = "make the field `&'a mut ..`"
)]
pub trait Writable {}

#[diagnostic::do_not_recommend]
impl Writable for Unique {}

/// One slot. Generated code takes each at most once, and writes only those that are [`Writable`].
#[derive(Default)]
pub enum Loan<'a, T: ?Sized> {
    Unique(&'a mut T),
    Shared(&'a T),
    #[default]
    Taken,
}

impl<'a, T: ?Sized> Loan<'a, T> {
    #[inline(always)]
    pub fn get(&self) -> &T {
        match self {
            Self::Unique(key) => key,
            Self::Shared(key) => key,
            Self::Taken => unreachable!(),
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut T {
        match self {
            Self::Unique(key) => key,
            Self::Shared(_) | Self::Taken => unreachable!(),
        }
    }

    #[inline(always)]
    pub fn into_mut(self) -> &'a mut T {
        let Self::Unique(key) = self else { unreachable!() };
        key
    }
}

/// The key called `name`, if there is one of type `T`.
#[inline]
pub fn find<'a, B: Keys, T: Any>(board: &'a mut B, name: &str) -> Option<&'a mut T> {
    board.key_mut(B::NAMES.iter().position(|key| *key == name)?)?.downcast_mut()
}

// In the rest of this file an inherent item is for one shape of type, and a trait's item of the
// same name is for all others. Rust prefers the inherent one where it applies.

/// Sees through a field that is a borrow: `*Peel(&board.key).peel()`.
pub struct Peel<R>(pub R);

impl<'a, T> Peel<&'a &T> {
    #[inline(always)]
    pub fn peel(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Peel<&'a &mut T> {
    #[inline(always)]
    pub fn peel(self) -> &'a T {
        self.0
    }
}

impl<'a, T: ?Sized> Peel<&'a mut &mut T> {
    #[inline(always)]
    pub fn peel(self) -> &'a mut T {
        self.0
    }
}

pub trait Unborrowed<R> {
    fn peel(self) -> R;
}

impl<R> Unborrowed<R> for Peel<R> {
    #[inline(always)]
    fn peel(self) -> R {
        self.0
    }
}

/// Whether a key has a value: `Presence(&board.key).is_present()`.
pub struct Presence<'a, T: ?Sized>(pub &'a T);

impl<T> Presence<'_, Option<T>> {
    pub fn is_present(&self) -> bool {
        self.0.is_some()
    }
}

pub trait AlwaysPresent {
    fn is_present(&self) -> bool {
        true
    }
}

impl<T: ?Sized> AlwaysPresent for Presence<'_, T> {}

/// A named tree's keys, if its blackboard has the derive: `Listed::<Board>::NAMES`.
pub struct Listed<B>(PhantomData<B>);

impl<B: Keys> Listed<B> {
    pub const NAMES: Option<&'static [&'static str]> = Some(B::NAMES);
}

pub trait Unlisted {
    const NAMES: Option<&'static [&'static str]> = None;
}

impl<B> Unlisted for Listed<B> {}
