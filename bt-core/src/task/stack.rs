//! The slot that needs no allocator.

use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::{AsyncAction, HasSlot, Slots};
use crate::__private::leaf::slot::{Futures, Ledger, Slot};

/// Room for one future of the action `A`, on the stack of the function that called [`pinned!`](crate::pinned).
/// See [the module](super) for an example.
///
/// A second run waits its turn, so the slot is also a lock on what the action uses. A run that misses a whole tick while
/// another waits, as when its tree was dropped without a halt, loses the slot. If it is ever ticked again, it fails.
pub struct Stack<'a, A: AsyncAction> {
    // Only a struct expression lets the macro's temporaries outlive their statement, so it must reach the fields.
    #[doc(hidden)]
    pub __futures: &'a mut dyn Futures<A>,
    #[doc(hidden)]
    pub __ledger: Ledger,
}

/// Makes a [`Stack`](crate::task::Stack) for an action. Each run gets a clone of the second argument as its `cx`.
///
/// As with [`pin!`](core::pin::pin), the room lasts as long as the `let` that this stands in, alone or as a field of a struct
/// expression. See [`task`](crate::task) for an example.
#[macro_export]
macro_rules! pinned {
    ($action:ty $(,)?) => {
        $crate::pinned!($action, ())
    };
    ($action:ty, $cx:expr $(,)?) => {
        $crate::task::Stack::<$action> {
            __futures: &mut $crate::__private::leaf::Pinned {
                future: ::core::pin::pin!(::core::option::Option::None),
                run: 0,
                start: $crate::__private::leaf::slot::starter(<$action>::__start, $cx),
            },
            __ledger: $crate::__private::leaf::slot::Ledger::FOR_ONE,
        }
    };
}

impl<A: AsyncAction> HasSlot<A> for Stack<'_, A> {
    #[inline]
    fn __slot(&mut self) -> Slot<'_, A> {
        Slot { ledger: &mut self.__ledger, futures: self.__futures }
    }
}

impl<A: AsyncAction> Slots for Stack<'_, A> {
    #[inline]
    fn __visit_ledgers(&mut self, visit: &mut dyn FnMut(&mut Ledger)) {
        visit(&mut self.__ledger);
    }
}

impl<A: AsyncAction> fmt::Debug for Stack<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stack").field("runs", &self.__ledger.runs()).finish()
    }
}

#[doc(hidden)]
pub struct Pinned<'a, F, Start> {
    pub future: Pin<&'a mut Option<F>>,
    /// The number of the latest run.
    pub run: u32,
    pub start: Start,
}

impl<A: AsyncAction, F: Future<Output = A::Output>, Start: Fn(A::Input) -> F> Futures<A> for Pinned<'_, F, Start> {
    fn start(&mut self, input: A::Input) -> u32 {
        self.run = self.run.wrapping_add(1);
        self.future.set(Some((self.start)(input)));
        self.run
    }

    fn poll(&mut self, run: u32, task: &mut Context<'_>) -> Option<Poll<A::Output>> {
        self.future.as_mut().as_pin_mut().filter(|_| run == self.run).map(|future| future.poll(task))
    }

    fn free(&mut self, run: u32) -> bool {
        let is_here = run == self.run && self.future.is_some();
        if is_here {
            self.future.set(None);
        }
        is_here
    }
}
