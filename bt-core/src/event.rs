//! Events that go by name.

use core::any::Any;

/// An event for `behavior3::Listen` and `behavior3::WaitForEvent`, which [`Tree::dispatch`](crate::Tree::dispatch) sends.
///
/// ```
/// # use bt_core::{NamedEvent, prelude::*};
/// #[derive(Blackboard)]
/// struct Guard { id: u32, blow: i32, hp: i32 }
///
/// bt! {
///     tree Wounds for Guard {
///         behavior3::Listen("hit", let me: u32 = id, arg0 => blow)< Let(hp - blow, => hp) >
///     }
/// }
///
/// let mut tree = Wounds::new();
/// let mut guard = Guard { id: 7, blow: 0, hp: 10 };
/// tree.tick(&mut guard, &mut ());
/// assert!(!tree.dispatch(NamedEvent::new("hit").target(&8_u32).args(&[&3_i32]), &mut guard, &mut ()));
/// assert!(tree.dispatch(NamedEvent::new("hit").target(&7_u32).args(&[&3_i32]), &mut guard, &mut ()));
/// assert_eq!(guard.hp, 7);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NamedEvent<'a> {
    pub(crate) name: &'a str,
    pub(crate) target: Option<&'a dyn Any>,
    pub(crate) args: &'a [&'a dyn Any],
}

impl<'a> NamedEvent<'a> {
    /// An event without a target or arguments.
    pub const fn new(name: &'a str) -> Self {
        Self { name, target: None, args: &[] }
    }

    /// Makes it an event that only the listeners for `target` hear. It has the type of their key.
    #[must_use]
    pub const fn target(self, target: &'a dyn Any) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Gives it arguments, each of the type of the key that a listener writes it to.
    #[must_use]
    pub const fn args(self, args: &'a [&'a dyn Any]) -> Self {
        Self { args, ..self }
    }
}
