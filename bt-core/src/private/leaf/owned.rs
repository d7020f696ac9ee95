//! The copies that an `async` action's future keeps of its lent ports.

use core::borrow::Borrow;

/// The type of a lent port. A future gets a copy of its own.
pub trait Borrowed {
    type Owned: Borrow<Self>;
}

impl<T> Borrowed for T {
    type Owned = T;
}

/// Makes that copy. It is a rule, as [`Returnable`](super::outcome::Returnable) is.
#[diagnostic::on_unimplemented(
    message = "an `async` action cannot keep a copy of `{T}`",
    label = "cloned when a run starts",
    note = "a lent port is `Clone`. With bt-core's feature `alloc` it may also be `str` or a slice. A `&'static` one needs neither",
    note = "the context is the parameter called `cx`"
)]
pub trait Own<T: ?Sized + Borrowed, Unnameable> {
    fn own(value: &T, _: Unnameable) -> T::Owned;
}

#[diagnostic::do_not_recommend]
impl<Asker: ?Sized, T: Clone, Unnameable> Own<T, Unnameable> for Asker {
    #[inline]
    fn own(value: &T, _: Unnameable) -> T {
        value.clone()
    }
}

#[cfg(feature = "alloc")]
mod unsized_ports {
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::{Borrowed, Own};

    impl Borrowed for str {
        type Owned = String;
    }

    impl<T> Borrowed for [T] {
        type Owned = Vec<T>;
    }

    #[diagnostic::do_not_recommend]
    impl<Asker: ?Sized, Unnameable> Own<str, Unnameable> for Asker {
        fn own(text: &str, _: Unnameable) -> String {
            text.into()
        }
    }

    #[diagnostic::do_not_recommend]
    impl<Asker: ?Sized, T: Clone, Unnameable> Own<[T], Unnameable> for Asker {
        fn own(items: &[T], _: Unnameable) -> Vec<T> {
            items.into()
        }
    }
}

/// No copy is ever made. These leave it to [`Own`] to say so, once.
#[cfg(not(feature = "alloc"))]
mod unsized_ports {
    impl super::Borrowed for str {
        type Owned = &'static str;
    }

    impl<T: 'static> super::Borrowed for [T] {
        type Owned = &'static [T];
    }
}
