//! Gives a listed node its ports, state and memory, and calls it.

use std::any::{Any, TypeId};

use bt_core::__private::keys::Keys;
use bt_core::__private::leaf::{Call, DONE, NodeType, RunOnPorts};
use bt_core::__private::ports::{At, Copied, Destination, Lent, Port, PortKind, Returned, Written};
use bt_core::__private::trial::{Trial, Trying};
use bt_core::Step;

use super::host::listener::{Listener, Listening};
use super::host::tick_leaf;
use crate::dictionary::PortType;
use crate::expr::code::Root;
use crate::limits::MAX_BORROWED_PORTS;
use crate::program::{Arg, Source, UserNode};
use crate::types::data::{Data, Lend};
use crate::types::ops::Boxed;
use crate::types::registry::Registry;
use crate::types::store::Store;

/// All that one call needs but the context.
pub struct Binder<'a, B> {
    pub(crate) node: &'a UserNode,
    pub(crate) stores: &'a mut [Boxed],
    pub(crate) board: &'a mut B,
    pub(crate) cells: &'a mut [Boxed],
    /// If set, it takes the place of the call, so that the leaf and its state are looked up only once.
    pub(crate) whole_tick: Option<WholeTick>,
    pub(crate) probes: Probes<'a>,
}

/// What a call may have to tell of its progress.
#[derive(Default)]
pub(crate) struct Probes<'a> {
    /// For a compiled tree.
    pub trial: Option<&'a mut Trial>,
    /// For a leaf that reports.
    pub listener: Option<Listener<'a>>,
}

/// All the hooks of one tick of a leaf.
#[derive(Clone, Copy)]
pub(crate) struct WholeTick {
    pub entering: bool,
}

impl<B: Keys> Binder<'_, B> {
    /// `None` if a value is not of the type that was checked at load.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call<D, L: RunOnPorts<C, PortList: Ports<D, L>> + 'static, C>(
        self,
        call: Call<'_, '_>,
        cx: &mut C,
    ) -> Option<Step> {
        let Self { node, stores, board, cells, whole_tick, probes } = self;
        // No caller does this. Saying so keeps the other nodes' code out of the one that listens.
        if !L::REPORTS && probes.listener.is_some() {
            return None;
        }
        let mut unstored = None;
        let store: &mut Store<L> = match L::IS_BARE {
            true => unstored.insert(Store { state: None, memory: L::MEMORY }),
            false => stores.get_mut(node.store?)?.downcast_mut()?,
        };
        let Some(WholeTick { entering }) = whole_tick else {
            return Self::hook::<D, L, C>(call, node, store, board, cells, cx, probes);
        };
        let status = tick_leaf(
            !L::IS_BARE && node.has_hooks,
            entering,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |call| Self::hook::<D, L, C>(call, node, store, board, cells, cx, Probes::default()).ok_or(()),
        );
        status.ok().map(Step::Return)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hook<D, L: RunOnPorts<C, PortList: Ports<D, L>> + 'static, C>(
        call: Call<'_, '_>,
        node: &UserNode,
        store: &mut Store<L>,
        board: &mut B,
        cells: &mut [Boxed],
        cx: &mut C,
        probes: Probes<'_>,
    ) -> Option<Step> {
        let stops = matches!(call, Call::Stop);
        let ends = matches!(call, Call::Halt | Call::Stop);
        // A fault before `start` leaves nothing to end.
        if ends && store.state.is_none() {
            return Some(DONE);
        }
        let mut ports = L::ports();
        // Copies come first, so that a key can be copied in and written by the same node.
        L::PortList::copy(&mut ports, node, board, cells)?;
        board.will_lend(|| node.loans.iter().any(|loan| matches!(loan, (Root::Board(_), true))));
        if L::PortList::BORROWS && node.writes_whole_keys {
            board.lend(
                #[inline(always)]
                |index, key| L::PortList::offer(&mut ports, node, index, key),
            );
        } else if L::PortList::BORROWS {
            L::PortList::borrow(&mut ports, node, &mut take_loans(node, board, cells))?;
        }
        // The state is out of the store during these hooks, so that a halt after a panic does not call them again.
        let mut ending = if ends && (stops || !L::IS_TREE) { store.state.take() } else { None };
        let state = ending.as_mut().unwrap_or_else(|| store.state.get_or_insert_with(L::state));
        let step = if L::IS_TREE {
            L::call(call, ports, state, &mut store.memory, cx, &mut Trying { outer: &mut (), own: probes.trial })
        } else if L::REPORTS {
            // The listener knows the node, so the id is not used.
            let call = if let Call::Tick = call { Call::TickAs(0) } else { call };
            L::call(call, ports, state, &mut store.memory, cx, &mut Listening(probes.listener))
        } else {
            L::call(call, ports, state, &mut store.memory, cx, &mut ())
        };
        if ending.is_some() && !stops {
            store.state = ending;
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
#[inline(never)]
fn take_loans<'a>(node: &UserNode, board: &'a mut impl Keys, cells: &'a mut [Boxed]) -> Loans<'a> {
    let mut loans = Loans::default();
    let mut hand_out = |root: Root, key: &'a mut dyn Any| match node.loans.iter().position(|&loan| loan == (root, true))
    {
        Some(writer) => loans[writer] = Loan::Unique(key),
        None => {
            let key = &*key;
            let borrowers = loans.iter_mut().zip(&node.loans).filter(|(_, wanted)| wanted.0 == root);
            borrowers.for_each(|(loan, _)| *loan = Loan::Shared(key));
        }
    };
    board.lend(|index, key| hand_out(Root::Board(index), key));
    let mut cells = cells.iter_mut();
    let mut next = 0;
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

    #[inline(always)]
    fn follow_mut<'a>(&self, loans: &mut Loans<'a>) -> Option<&'a mut dyn Any> {
        let Loan::Unique(key) = std::mem::take(loans.get_mut(self.loan)?) else { return None };
        self.path.iter().try_fold(key, |owner, (_, get_mut)| get_mut(owner))
    }
}

/// One way of passing a value. Each has a quick method for a whole key of the blackboard, or a general one, or both.
#[allow(unused_variables)]
pub trait Passing<D>: PortKind {
    const BORROWS: bool = true;

    fn register(registry: &mut Registry) -> PortType;

    fn copy_key<'a>(board: &impl Keys, index: usize) -> Option<Self::Arg<'a>> {
        None
    }

    fn copy<'a>(arg: &Arg, board: &impl Keys, cells: &[Boxed]) -> Option<Self::Arg<'a>> {
        None
    }

    #[inline(always)]
    fn write_key(key: &mut dyn Any) -> Option<Self::Arg<'_>> {
        None
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<Self::Arg<'a>> {
        None
    }
}

impl<D, T: Data<D>> Passing<D> for Copied<T> {
    const BORROWS: bool = false;

    fn register(registry: &mut Registry) -> PortType {
        PortType::Known(T::register(registry))
    }

    #[inline(always)]
    fn copy_key<'a>(board: &impl Keys, index: usize) -> Option<Self::Arg<'a>> {
        board.key_as(index).cloned()
    }

    #[inline(never)]
    fn copy<'a>(arg: &Arg, board: &impl Keys, cells: &[Boxed]) -> Option<Self::Arg<'a>> {
        let source = match &arg.source {
            Source::Constant(cell) => return cell.downcast_ref::<Option<T>>()?.clone(),
            Source::Board(index) => board.key(*index)?,
            Source::Cell(index) => &*cells[*index],
        };
        arg.follow(source)?.downcast_ref().cloned()
    }
}

impl<D, T: ?Sized + Lend<D>> Passing<D> for Lent<T> {
    fn register(registry: &mut Registry) -> PortType {
        PortType::Known(T::register(registry))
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
    fn register(registry: &mut Registry) -> PortType {
        PortType::Known(T::register(registry))
    }

    #[inline(always)]
    fn write_key(key: &mut dyn Any) -> Option<&mut T> {
        key.downcast_mut()
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<&'a mut T> {
        arg.follow_mut(loans)?.downcast_mut()
    }
}

// Any type will do, as scripts lack the port unless they know its type.
impl<D, T: Any> Passing<D> for Returned<T> {
    fn register(_: &mut Registry) -> PortType {
        PortType::IfKnown(TypeId::of::<T>())
    }

    #[inline(always)]
    fn write_key(key: &mut dyn Any) -> Option<Destination<'_, T>> {
        if key.is::<T>() { Some(key.downcast_mut::<T>()?) } else { Some(key.downcast_mut::<Option<T>>()?) }
    }

    fn borrow<'a>(arg: &'a Arg, loans: &mut Loans<'a>) -> Option<Destination<'a, T>> {
        <Self as Passing<D>>::write_key(arg.follow_mut(loans)?)
    }
}

/// A node's ports from some position on.
#[allow(unused_variables)]
pub trait Ports<D, L: NodeType> {
    const BORROWS: bool = false;

    fn register(registry: &mut Registry, types: &mut Vec<PortType>) {}

    #[inline(always)]
    fn copy(ports: &mut L::Ports<'_>, node: &UserNode, board: &impl Keys, cells: &[Boxed]) -> Option<()> {
        Some(())
    }

    /// Gives the blackboard's key at `index` to the port that writes it, if any does.
    #[inline(always)]
    fn offer<'a>(ports: &mut L::Ports<'a>, node: &UserNode, index: usize, key: &'a mut dyn Any) {}

    #[inline(always)]
    fn borrow<'a>(ports: &mut L::Ports<'a>, node: &'a UserNode, loans: &mut Loans<'a>) -> Option<()> {
        Some(())
    }
}

impl<D, L: NodeType> Ports<D, L> for () {}

impl<D, L: Port<At<PORT>, Kind: Passing<D>>, const PORT: usize, Rest: Ports<D, L>> Ports<D, L> for (At<PORT>, Rest) {
    const BORROWS: bool = L::Kind::BORROWS || Rest::BORROWS;

    fn register(registry: &mut Registry, types: &mut Vec<PortType>) {
        types.push(L::Kind::register(registry));
        Rest::register(registry, types);
    }

    #[inline(always)]
    fn copy(ports: &mut L::Ports<'_>, node: &UserNode, board: &impl Keys, cells: &[Boxed]) -> Option<()> {
        if !L::Kind::BORROWS {
            if let Some(value) = node.whole_keys.get(PORT).and_then(|&key| L::Kind::copy_key(board, key.into())) {
                L::put(ports, value);
            } else if let Some(arg) = node.args.get(PORT)? {
                L::put(ports, L::Kind::copy(arg, board, cells)?);
            }
        }
        Rest::copy(ports, node, board, cells)
    }

    #[inline(always)]
    fn offer<'a>(ports: &mut L::Ports<'a>, node: &UserNode, index: usize, key: &'a mut dyn Any) {
        if !L::Kind::BORROWS || node.whole_keys.get(PORT).is_none_or(|&wanted| usize::from(wanted) != index) {
            Rest::offer(ports, node, index, key);
        } else if let Some(key) = L::Kind::write_key(key) {
            L::put(ports, key);
        }
    }

    #[inline(always)]
    fn borrow<'a>(ports: &mut L::Ports<'a>, node: &'a UserNode, loans: &mut Loans<'a>) -> Option<()> {
        if let (true, Some(arg)) = (L::Kind::BORROWS, node.args.get(PORT)?) {
            L::put(ports, L::Kind::borrow(arg, loans)?);
        }
        Rest::borrow(ports, node, loans)
    }
}
