//! The types that one plugin's agents have in common, and what each must be.

use std::any::Any;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem};
use bt_core::Tree;

use crate::context::Context;

/// A tree, its blackboard and its context that fit each other, as one type parameter.
#[diagnostic::on_unimplemented(
    message = "`{Self}` are not a tree, its blackboard and a `bt_bevy::Context`",
    note = "write `TreePlugin::<MyTree, MyKeys, Context>`, with the `Context` that the tree's leaves take"
)]
pub trait AgentTypes: 'static {
    type Tree: for<'a> Tree<Self::Board, Context<'a, Self::Agent, Self::Shared, Self::Serial>> + Send + Sync + 'static;
    type Board: BoardComponent;
    type Agent: IterQueryData + 'static;
    type Shared: Shared;
    type Serial: SystemParam + 'static;

    /// Whether the serial part has no size, as `()` has none. Unlike [`nothing_serial`], it is known before code is
    /// made. The optimiser inlines a tree's tick only if it has one caller, so the mode that is not used must not exist.
    const MAY_BE_PARALLEL: bool = size_of::<SystemParamItem<'static, 'static, Self::Serial>>() == 0;
}

impl<T, B, A, S, W> AgentTypes for (T, B, Context<'static, A, S, W>)
where
    T: for<'a> Tree<B, Context<'a, A, S, W>> + Send + Sync + 'static,
    B: BoardComponent,
    A: IterQueryData,
    S: Shared,
    W: SystemParam,
{
    type Tree = T;
    type Board = B;
    type Agent = A;
    type Shared = S;
    type Serial = W;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a blackboard in Bevy",
    note = "a blackboard is a struct with `#[derive(Component)]`, even if it has no keys"
)]
pub trait BoardComponent: Component<Mutability = Mutable> {}

#[diagnostic::do_not_recommend]
impl<B: Component<Mutability = Mutable>> BoardComponent for B {}

#[diagnostic::on_unimplemented(
    message = "agents tick in parallel, so they cannot share `{Self}`",
    note = "write through `cx.commands(..)`, or have agents tick in turn with `Context<'a, A, (), W>`, whose `W` is any parameter"
)]
pub trait Shared: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static {}

#[diagnostic::do_not_recommend]
impl<S: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static> Shared for S {}

/// The serial part of a context, if it is `()`, which any thread may have.
///
/// Any parameter may stand there, so no trait can tell `()` from the others. An item has a lifetime, which keeps it from
/// being `Any`, but a function that makes one has none. The optimiser removes all of this.
#[inline(always)]
pub(crate) fn nothing_serial<'a, W: SystemParam + 'static>() -> Option<W::Item<'a, 'a>> {
    let make_unit: for<'x> fn(&'x ()) = |()| ();
    let make = (&make_unit as &dyn Any).downcast_ref::<for<'x> fn(&'x ()) -> W::Item<'x, 'x>>()?;
    Some(make(&()))
}
