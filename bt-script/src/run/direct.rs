//! A tick that follows the program's [shortcuts](crate::program::Shortcuts) for as long as it can.
//!
//! It is compiled for each blackboard and dictionary, so the leaves are inlined in it.

use bt_core::__private::keys::Keys;
use bt_core::Status;

use super::State;
use super::host::{Dispatch, tick_leaf_directly};
use crate::program::{Jump, Leaf, NO_NODE, Program, Target, side};

/// What the interpreter needs to finish a tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Handover {
    /// The result of the running leaf, if that has ended.
    pub answered: Option<Status>,
    pub steps_taken: i32,
}

#[inline(always)]
pub(crate) fn tick<D: Dispatch<C>, C>(
    program: &Program,
    state: &mut State,
    board: &mut impl Keys,
    cx: &mut C,
) -> Result<Status, Handover> {
    let Some(leaf) = program.shortcuts.leaf(state.resume_at) else {
        let start = match program.shortcuts.next_round(state.resume_at) {
            Some(next_round) => next_round,
            None if state.words[program.root.at] == 0 => &program.shortcuts.start,
            None => return Err(Handover::default()),
        };
        return follow::<D, C>(start, 0, program, state, board, cx);
    };
    match tick_leaf::<D, C>(leaf, false, program, state, board, cx)? {
        None => Ok(Status::Running),
        Some(exit) => follow::<D, C>(exit, leaf.resuming_cost, program, state, board, cx),
    }
}

/// The jump that follows the leaf, if it ends.
#[inline(always)]
fn tick_leaf<'p, D: Dispatch<C>, C>(
    leaf: &'p Leaf,
    entering: bool,
    program: &Program,
    state: &mut State,
    board: &mut impl Keys,
    cx: &mut C,
) -> Result<Option<&'p Jump>, Handover> {
    let (stores, cells) = state.boxes.split_at_mut(program.layout.stores.len());
    match (tick_leaf_directly::<D, C>(&leaf.user, entering, stores, board, cells, cx), &leaf.exits) {
        (Some(Status::Running), _) => Ok(None),
        (Some(status), Some(exits)) => {
            state.words[leaf.at] = 0;
            Ok(Some(&exits[side(status)]))
        }
        // Without a result, the interpreter will meet the same fault, and report it.
        (answered, _) => Err(Handover { answered, steps_taken: 0 }),
    }
}

/// Apart from [`tick`], so that a leaf that goes on running does not pay for its registers.
#[inline(never)]
fn follow<'p, D: Dispatch<C>, C>(
    mut jump: &'p Jump,
    mut steps_taken: i32,
    program: &'p Program,
    state: &mut State,
    board: &mut impl Keys,
    cx: &mut C,
) -> Result<Status, Handover> {
    let shortcuts = &program.shortcuts;
    loop {
        jump.write(&mut state.words);
        steps_taken += jump.cost;
        jump = match jump.target {
            Target::Leaf(id) => {
                let leaf = shortcuts.leaf(id).ok_or_else(Handover::default)?;
                state.words[leaf.at] = 1;
                state.resume_at = id;
                let Some(exit) = tick_leaf::<D, C>(leaf, true, program, state, board, cx)? else {
                    return Ok(Status::Running);
                };
                exit
            }
            Target::Interpreter => return Err(Handover { answered: None, steps_taken }),
            Target::Jump(next) => &shortcuts.jumps[next as usize],
            Target::End(status) => {
                state.resume_at = NO_NODE;
                return Ok(status);
            }
            Target::NextRound(id) => {
                state.resume_at = id;
                return Ok(Status::Running);
            }
            Target::CountRound { id, left, if_spent } => {
                let left = &mut state.words[left as usize];
                *left = left.saturating_sub(1);
                if *left != 0 {
                    state.resume_at = id;
                    return Ok(Status::Running);
                }
                &shortcuts.jumps[if_spent as usize]
            }
        };
    }
}
