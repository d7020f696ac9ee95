//! The types that one plugin's agents have in common, and what each must be.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParam};
use bt_core::{Blackboard, Tree};

use crate::context::Context;

/// A tree, its blackboard and its context that fit each other, as one type parameter.
#[diagnostic::on_unimplemented(
    message = "`{Self}` are not a tree, its blackboard and a `bt_bevy::Context`",
    note = "write `TreePlugin::<MyTree, MyKeys, Context>`, with the `Context` that the tree's leaves take"
)]
pub trait AgentTypes: 'static {
    type Tree: for<'a> Tree<Self::Board, Context<'a, Self::Agent, Self::Shared, Self::Globals>> + Send + Sync + 'static;
    type Board: BoardComponent;
    type Agent: IterQueryData + 'static;
    type Shared: Shared;
    type Globals: GlobalKeys;
}

impl<T, B, A, S, G> AgentTypes for (T, B, Context<'static, A, S, G>)
where
    T: for<'a> Tree<B, Context<'a, A, S, G>> + Send + Sync + 'static,
    B: BoardComponent,
    A: IterQueryData,
    S: Shared,
    G: GlobalKeys,
{
    type Tree = T;
    type Board = B;
    type Agent = A;
    type Shared = S;
    type Globals = G;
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
    note = "share `Res` and read-only queries, and write through `cx.commands(..)`"
)]
pub trait Shared: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static {}

#[diagnostic::do_not_recommend]
impl<S: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static> Shared for S {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold `global` keys",
    note = "write `ResMut<'static, MyGlobals>`, and give `MyGlobals` `#[derive(Resource, Blackboard)]`"
)]
pub trait GlobalKeys: SystemParam + 'static {
    /// A value that any thread may have, if there are no global keys to take turns at.
    fn none<'a>() -> Option<Self::Item<'a, 'a>> {
        None
    }
}

impl GlobalKeys for () {
    #[inline(always)]
    fn none<'a>() -> Option<Self::Item<'a, 'a>> {
        Some(())
    }
}

impl<G: Resource<Mutability = Mutable> + Blackboard> GlobalKeys for ResMut<'static, G> {}
