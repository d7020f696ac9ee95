//! The blackboard, the context and the listed nodes, behind one trait.

pub(super) mod listener;

use std::fmt;
use std::marker::PhantomData;

use bt_core::__private::keys::Keys;
use bt_core::__private::leaf::Call;
use bt_core::__private::trial::Trial;
use bt_core::{Level, Status, Step, Timestamp};

use self::listener::Listener;
use super::bind::{Binder, Probes, WholeTick};
use crate::expr::asking::Context;
use crate::expr::eval::Board;
use crate::expr::term::Readable;
use crate::fault::Done;
use crate::program::{Node, Screened, UserNode, screen};
use crate::types::ops::Boxed;
use crate::types::question::Question;

/// A dictionary whose nodes all run in the context `C`. A script that would reach a default is refused at load.
#[allow(unused_variables)]
#[doc(hidden)]
pub trait Dispatch<C> {
    fn call<B: Keys>(index: usize, call: Call<'_, '_>, binder: Binder<'_, B>, cx: &mut C) -> Option<Step>;

    fn now(cx: &C) -> Timestamp {
        Timestamp::ZERO
    }

    fn random_bits(cx: &mut C) -> u32 {
        0
    }

    fn log(cx: &mut C, level: Level, message: fmt::Arguments<'_>) {}

    fn globals(cx: &mut C) -> Option<&mut dyn Board> {
        None
    }

    /// A clone, if the nodes' state is `Clone`.
    fn try_clone<B>(instance: &crate::Instance<B, Self>) -> Option<crate::Instance<B, Self>>
    where
        Self: Sized,
    {
        None
    }

    /// Reads a field of the context, or calls one of its methods.
    fn ask(index: usize, cx: &C, question: Question<'_, '_>) -> Option<Done> {
        None
    }
}

/// All that the interpreter asks of the program.
pub(crate) trait Host {
    /// The blackboard, and the global one.
    fn boards(&mut self) -> (&mut dyn Board, Option<&mut dyn Board>);

    /// For a script that asks the context.
    fn board_and_context(&mut self) -> (&mut dyn Board, &mut dyn Context);

    /// Calls one hook of a listed node. A tree takes part in the `trial`.
    fn call(
        &mut self,
        call: Call<'_, '_>,
        node: &UserNode,
        stores: &mut [Boxed],
        cells: &mut [Boxed],
        trial: Option<&mut Trial>,
    ) -> Option<Step>;

    /// One tick of a leaf that has no staged arguments, with `start` before it if it is `entering`, and `stop` after it if
    /// it ends.
    fn tick(&mut self, leaf: &UserNode, stores: &mut [Boxed], cells: &mut [Boxed], entering: bool) -> Option<Status>;

    /// The hook `tick` of a leaf that reports, while an observer watches.
    fn tick_observed<'a>(
        &'a mut self,
        leaf: &'a UserNode,
        stores: &'a mut [Boxed],
        cells: &'a mut [Boxed],
        listener: Listener<'a>,
    ) -> Option<Step>;

    /// [`screen`], compiled for the blackboard's type.
    fn screen(&mut self, nodes: &[Node], go_on: Status, steps: i64, words: &[u64], cells: &[Boxed]) -> Screened;

    fn now(&self) -> Timestamp;

    fn random_bits(&mut self) -> u32;

    fn log(&mut self, level: Level, message: fmt::Arguments<'_>);
}

/// The dictionary for giving `let` keys their first values, which name no key.
pub(super) enum NoNodes {}

impl Dispatch<()> for NoNodes {
    fn call<B: Keys>(_: usize, _: Call<'_, '_>, _: Binder<'_, B>, _: &mut ()) -> Option<Step> {
        None
    }
}

pub(crate) struct Game<'a, B, C, D> {
    board: &'a mut B,
    context: ListedContext<'a, C, D>,
}

/// The context as the dictionary `D` lists it. It is a value of its own, so that it can be lent beside the blackboard.
struct ListedContext<'a, C, D> {
    cx: &'a mut C,
    dictionary: PhantomData<D>,
}

impl<C, D: Dispatch<C>> Context for ListedContext<'_, C, D> {
    fn globals(&mut self) -> Option<&mut dyn Board> {
        D::globals(self.cx)
    }

    fn ask(&self, index: usize, question: Question<'_, '_>) -> Option<Done> {
        D::ask(index, self.cx, question)
    }
}

impl<'a, B, C, D> Game<'a, B, C, D> {
    #[inline(always)]
    pub fn new(board: &'a mut B, cx: &'a mut C) -> Self {
        Self { board, context: ListedContext { cx, dictionary: PhantomData } }
    }
}

impl<B: Keys, C, D: Dispatch<C>> Host for Game<'_, B, C, D> {
    fn boards(&mut self) -> (&mut dyn Board, Option<&mut dyn Board>) {
        (self.board, D::globals(self.context.cx))
    }

    fn board_and_context(&mut self) -> (&mut dyn Board, &mut dyn Context) {
        (self.board, &mut self.context)
    }

    fn call(
        &mut self,
        call: Call<'_, '_>,
        node: &UserNode,
        stores: &mut [Boxed],
        cells: &mut [Boxed],
        trial: Option<&mut Trial>,
    ) -> Option<Step> {
        let probes = Probes { trial, listener: None };
        let binder = Binder { node, stores, board: self.board, cells, whole_tick: None, probes };
        D::call(node.index, call, binder, self.context.cx)
    }

    fn tick_observed<'a>(
        &'a mut self,
        leaf: &'a UserNode,
        stores: &'a mut [Boxed],
        cells: &'a mut [Boxed],
        listener: Listener<'a>,
    ) -> Option<Step> {
        let probes = Probes { trial: None, listener: Some(listener) };
        let binder = Binder { node: leaf, stores, board: self.board, cells, whole_tick: None, probes };
        D::call(leaf.index, Call::Tick, binder, self.context.cx)
    }

    fn tick(&mut self, leaf: &UserNode, stores: &mut [Boxed], cells: &mut [Boxed], entering: bool) -> Option<Status> {
        tick_leaf_directly::<D, C>(leaf, entering, stores, self.board, cells, self.context.cx)
    }

    fn screen(&mut self, nodes: &[Node], go_on: Status, steps: i64, words: &[u64], cells: &[Boxed]) -> Screened {
        let board = &*self.board;
        let globals = D::globals(self.context.cx).map(|globals| &*globals);
        screen(nodes, go_on, steps, words, board, &Readable { board, globals, cells })
    }

    fn now(&self) -> Timestamp {
        D::now(self.context.cx)
    }

    fn random_bits(&mut self) -> u32 {
        D::random_bits(self.context.cx)
    }

    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        D::log(self.context.cx, level, message);
    }
}

/// [`Host::tick`], for a caller that knows the program's types.
#[inline(always)]
pub(super) fn tick_leaf_directly<D: Dispatch<C>, C>(
    node: &UserNode,
    entering: bool,
    stores: &mut [Boxed],
    board: &mut impl Keys,
    cells: &mut [Boxed],
    cx: &mut C,
) -> Option<Status> {
    let binder =
        Binder { node, stores, board, cells, whole_tick: Some(WholeTick { entering }), probes: Probes::default() };
    D::call(node.index, Call::Tick, binder, cx).map(status_of)
}

#[inline(always)]
fn status_of(step: Step) -> Status {
    if let Step::Return(status) = step { status } else { Status::Failure }
}

/// Calls a leaf's hooks in the order of one tick. Inlined, a hook that the leaf leaves empty costs next to nothing.
#[inline(always)]
pub(super) fn tick_leaf<E>(
    has_hooks: bool,
    entering: bool,
    mut hook: impl FnMut(Call<'_, '_>) -> Result<Step, E>,
) -> Result<Status, E> {
    if entering && has_hooks {
        hook(Call::Start)?;
    }
    let status = status_of(hook(Call::Tick)?);
    if status != Status::Running && has_hooks {
        hook(Call::Stop)?;
    }
    Ok(status)
}
