//! Gives a listed node its ports, state and memory, and calls it.

use std::any::Any;

use bt_core::__private::keys::Keys;
use bt_core::__private::leaf::{Call, DONE, Duplicate, Leaf, Run};
use bt_core::__private::ports::{Copied, Lent, Port, PortKind, Written};
use bt_core::Step;

use crate::expr::code::Root;
use crate::limits::MAX_BORROWED_PORTS;
use crate::program::{Arg, Source, UserNode};
use crate::types::data::{Data, Lend};
use crate::types::ops::Boxed;
use crate::types::registry::Registry;
use crate::types::ty::Ty;

/// What an agent stores for one use of a listed node.
pub(crate) struct Store<L: Leaf> {
    pub state: Option<L::State>,
    pub memory: L::Memory,
}

#[doc(hidden)]
pub fn duplicate<L: Duplicate<State: Send + Sync, Memory: Send + Sync> + 'static>(store: &dyn Any) -> Option<Boxed> {
    let Store::<L> { state, memory } = store.downcast_ref()?;
    Some(Box::new(Store::<L> { state: state.as_ref().map(L::duplicate_state), memory: L::duplicate_memory(memory) }))
}

/// All that one call needs but the context.
pub struct Binder<'a, B> {
    pub(super) node: &'a UserNode,
    pub(super) store: &'a mut dyn Any,
    pub(super) board: &'a mut B,
    pub(super) cells: &'a mut [Boxed],
}

impl<B: Keys> Binder<'_, B> {
    /// `None` if a value is not of the type that was checked at load.
    #[inline]
    pub fn call<D, L: Run<C, PortList: Ports<D, L>> + 'static, C>(
        self,
        call: Call<'_, '_>,
        cx: &mut C,
    ) -> Option<Step> {
        let Self { node, store, board, cells } = self;
        let store: &mut Store<L> = store.downcast_mut()?;
        let (stops, ends) = (matches!(call, Call::Stop), matches!(call, Call::Halt | Call::Stop));
        // A fault before `start` leaves nothing to end.
        if ends && store.state.is_none() {
            return Some(DONE);
        }
        let mut ports = L::ports();
        // Copies come first, so that a key can be copied in and written by the same node.
        L::PortList::copy(&mut ports, &node.args, board, cells)?;
        if L::PortList::BORROWS {
            L::PortList::borrow(&mut ports, &node.args, &mut take_loans(node, board, cells))?;
        }
        let step = L::call(call, ports, store.state.get_or_insert_with(L::state), &mut store.memory, cx, &mut ());
        if stops {
            store.state = None;
        }
        Some(step)
    }
}

#[derive(Default)]
pub enum Loan<'a> {
    #[default]
    Taken,
    Shared(&'a dyn Any),
    Unique(&'a mut dyn Any),
}

type Loans<'a> = [Loan<'a>; MAX_BORROWED_PORTS];

/// Splits the keys that a node borrows. Linking has made sure that a written one has no other borrower.
fn take_loans<'a>(node: &UserNode, board: &'a mut impl Keys, cells: &'a mut [Boxed]) -> Loans<'a> {
    let mut loans = Loans::default();
    let mut hand_out = |root: Root, key: &'a mut dyn Any| match node.loans.iter().position(|&loan| loan == (root, true))
    {
        Some(writer) => loans[writer] = Loan::Unique(key),
        None => {
            let key = &*key;
            loans
                .iter_mut()
                .zip(&node.loans)
                .filter(|(_, wanted)| wanted.0 == root)
                .for_each(|(loan, _)| *loan = Loan::Shared(key));
        }
    };
    board.lend(|index, key| hand_out(Root::Board(index), key));
    let (mut cells, mut next) = (cells.iter_mut(), 0);
    let wanted =
        || node.loans.iter().filter_map(|&(root, _)| if let Root::Cell(index) = root { Some(index) } else { None });
    while let Some(index) = wanted().filter(|&index| index >= next).min()
        && let Some(cell) = cells.nth(index - next)
    {
        hand_out(Root::Cell(index), &mut **cell);
        next = index + 1;
    }
    loans
}

impl Arg {
    #[inline(always)]
    fn follow<'a>(&self, source: &'a dyn Any) -> Option<&'a dyn Any> {
        self.path.iter().try_fold(source, |owner, (get, _)| get(owner))
    }
}

/// One way of passing a value. A node gets its argument from [`Self::copy`] or from [`Self::borrow`].
#[allow(unused_variables)]
pub trait Passing<D>: PortKind {
    const BORROWS: bool = true;

    fn register(registry: &mut Registry) -> Ty;

    fn copy<'a>(arg: &Arg, board: &impl Keys, cells: &[Boxed]) -> Option<Self::Arg<'a>> {
        None
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<Self::Arg<'a>> {
        None
    }
}

impl<D, T: Data<D>> Passing<D> for Copied<T> {
    const BORROWS: bool = false;

    fn register(registry: &mut Registry) -> Ty {
        T::register(registry)
    }

    #[inline(always)]
    fn copy<'a>(arg: &Arg, board: &impl Keys, cells: &[Boxed]) -> Option<Self::Arg<'a>> {
        let source = match &arg.source {
            Source::Constant(cell) => return cell.downcast_ref::<Option<T>>()?.clone(),
            Source::Board(index) if arg.path.is_empty() => return board.key(*index)?.downcast_ref().cloned(),
            Source::Board(index) => board.key(*index)?,
            Source::Cell(index) => &*cells[*index],
        };
        arg.follow(source)?.downcast_ref().cloned()
    }
}

impl<D, T: ?Sized + Lend<D>> Passing<D> for Lent<T> {
    fn register(registry: &mut Registry) -> Ty {
        T::register(registry)
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<&'a T> {
        let source: &dyn Any = match (&arg.source, loans.get(arg.loan)) {
            (Source::Constant(cell), _) => &***cell,
            (_, Some(&Loan::Shared(key))) => key,
            _ => return None,
        };
        T::view(arg.follow(source)?, &arg.ops)
    }
}

impl<D, T: Data<D>> Passing<D> for Written<T> {
    fn register(registry: &mut Registry) -> Ty {
        T::register(registry)
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<&'a mut T> {
        let Loan::Unique(key) = std::mem::take(loans.get_mut(arg.loan)?) else { return None };
        arg.path.iter().try_fold(key, |owner, (_, get_mut)| get_mut(owner))?.downcast_mut()
    }
}

/// A node's ports from some position on. `args` starts at that position too.
#[allow(unused_variables)]
pub trait Ports<D, L: Leaf> {
    const BORROWS: bool = false;

    fn register(registry: &mut Registry, types: &mut Vec<Ty>) {}

    #[inline(always)]
    fn copy(ports: &mut L::Ports<'_>, args: &[Option<Arg>], board: &impl Keys, cells: &[Boxed]) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn borrow<'a>(ports: &mut L::Ports<'a>, args: &'a [Option<Arg>], loans: &mut Loans<'a>) -> Option<()> {
        Some(())
    }
}

impl<D, L: Leaf> Ports<D, L> for () {}

impl<D, L: Port<At, Kind: Passing<D>>, At, Rest: Ports<D, L>> Ports<D, L> for (At, Rest) {
    const BORROWS: bool = L::Kind::BORROWS || Rest::BORROWS;

    fn register(registry: &mut Registry, types: &mut Vec<Ty>) {
        types.push(L::Kind::register(registry));
        Rest::register(registry, types);
    }

    #[inline(always)]
    fn copy(ports: &mut L::Ports<'_>, args: &[Option<Arg>], board: &impl Keys, cells: &[Boxed]) -> Option<()> {
        let (arg, rest) = args.split_first()?;
        if let (false, Some(arg)) = (L::Kind::BORROWS, arg) {
            L::put(ports, L::Kind::copy(arg, board, cells)?);
        }
        Rest::copy(ports, rest, board, cells)
    }

    #[inline(always)]
    fn borrow<'a>(ports: &mut L::Ports<'a>, args: &'a [Option<Arg>], loans: &mut Loans<'a>) -> Option<()> {
        let (arg, rest) = args.split_first()?;
        if let (true, Some(arg)) = (L::Kind::BORROWS, arg) {
            L::put(ports, L::Kind::borrow(arg, loans)?);
        }
        Rest::borrow(ports, rest, loans)
    }
}
