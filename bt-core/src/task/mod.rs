//! Actions that are `async` functions, and a [`Driver`] that runs any tree as a task or on a thread.
//!
//! An action's future lives in a slot of the context: a [`Stack`], or with the feature `alloc` a `Heap`. Each tick polls it,
//! and a halt drops it. The function's `cx` is not the tree's context, but a clone of what its slot was given.
//!
//! ```
//! use bt_core::prelude::*;
//! use bt_core::task::{Slots, Stack, pinned};
//! use core::{cell::Cell, future::pending};
//!
//! struct Turning<'a>(&'a Cell<i8>);
//!
//! impl Drop for Turning<'_> {
//!     fn drop(&mut self) { self.0.set(0) }
//! }
//!
//! #[action]
//! async fn drive(speed: i8, cx: &Cell<i8>) {
//!     cx.set(speed);
//!     let _turning = Turning(cx);
//!     pending().await
//! }
//!
//! #[derive(Slots)]
//! struct Robot<'a> { drive: Stack<'a, drive> }
//!
//! let motor = Cell::new(0);
//! let mut robot = Robot { drive: pinned!(drive, &motor) };
//! let mut tree = bt! { drive(40) };
//! assert_eq!((tree.tick(&mut (), &mut robot), motor.get()), (Status::Running, 40));
//! tree.halt(&mut (), &mut robot);
//! assert_eq!(motor.get(), 0);
//! ```

#[cfg(feature = "std")]
mod blocking;
mod driver;
#[cfg(feature = "alloc")]
mod heap;
pub(crate) mod stack;

use core::task::Waker;

pub use self::driver::Driver;
#[cfg(feature = "alloc")]
pub use self::heap::Heap;
pub use self::stack::Stack;
use crate::__private::leaf::slot::{Ledger, Slot};
#[cfg(feature = "alloc")]
#[doc(no_inline)]
pub use crate::boxed;
#[doc(no_inline)]
pub use crate::pinned;
use crate::testing::TestContext;

/// Makes a struct a context that has the slots in its fields. See [the module](self) for an example.
///
/// A field is a slot if its type is written `Stack<..>` or `Heap<..>`. `#[bt(skip)]` passes over one of your own types that has
/// such a name. If this crate has another name in your `Cargo.toml`, put `#[bt(crate = that_name)]` on the struct.
pub use bt_macros::Slots;

/// A context with any number of slots. Derive it, or for one with none write `impl Slots for World {}`.
#[diagnostic::on_unimplemented(
    message = "the context `{Self}` does not implement `Slots`",
    note = "add `#[derive(Slots)]` to `{Self}`, even if it has no slot"
)]
#[allow(unused_variables)]
pub trait Slots {
    /// Sets what the futures wake when they can go on. A [`Driver`] calls it for you.
    ///
    /// With a waker, a running `async` action lets its tree sleep. Without one it asks for every tick.
    ///
    /// ```
    /// # use bt_core::{prelude::*, task::{Slots, pinned}};
    /// #[action]
    /// async fn rest() { core::future::pending().await }
    ///
    /// // A slot by itself is a context.
    /// let (mut tree, mut cx) = (bt! { rest }, pinned!(rest));
    /// tree.tick(&mut (), &mut cx);
    /// assert_eq!(tree.next_tick(&mut (), &mut cx), Wake::Now);
    ///
    /// cx.set_waker(Some(core::task::Waker::noop()));
    /// tree.tick(&mut (), &mut cx);
    /// assert_eq!(tree.next_tick(&mut (), &mut cx), Wake::OnEvent);
    /// ```
    #[inline]
    fn set_waker(&mut self, waker: Option<&Waker>) {
        self.__visit_ledgers(&mut |ledger| ledger.set_waker(waker));
    }

    #[doc(hidden)]
    #[inline]
    fn __visit_ledgers(&mut self, visit: &mut dyn FnMut(&mut Ledger)) {}
}

impl Slots for TestContext {}

/// A context with a slot for the action `A`. [`derive(Slots)`](macro@Slots) implements it, and errors name it.
///
/// ```
/// # use bt_core::{prelude::*, task::{HasSlot, pinned}};
/// #[action]
/// async fn greet() {}
///
/// fn greet_once(cx: &mut impl HasSlot<greet>) -> Status { bt! { greet }.tick(&mut (), cx) }
/// assert_eq!(greet_once(&mut pinned!(greet)), Status::Success);
/// ```
#[diagnostic::on_unimplemented(
    message = "the context `{Self}` has no slot for the async action `{A}`",
    label = "`{A}` has nowhere to keep its future",
    note = "give the context `#[derive(Slots)]`, and a field of the type `Stack<'a, {A}>` or `Heap<'a, {A}>`"
)]
pub trait HasSlot<A: AsyncAction> {
    #[doc(hidden)]
    fn __slot(&mut self) -> Slot<'_, A>;
}

/// An `#[action] async fn`. Only that attribute implements it.
///
/// ```
/// # use bt_core::{prelude::*, task::{AsyncAction, Stack}};
/// #[action]
/// async fn greet() {}
///
/// struct Labelled<'a, A: AsyncAction>(&'a str, Stack<'a, A>);
/// type Greeting<'a> = Labelled<'a, greet>;
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an async action",
    note = "only an `#[action] async fn` has a slot"
)]
pub trait AsyncAction {
    /// A copy of each port.
    #[doc(hidden)]
    type Input;

    #[doc(hidden)]
    type Output;
}
