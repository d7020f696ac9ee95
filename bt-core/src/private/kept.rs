//! The last good value of an argument that can fail.

use core::marker::PhantomData;
use core::panic::{RefUnwindSafe, UnwindSafe};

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
