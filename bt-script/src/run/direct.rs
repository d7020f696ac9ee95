//! A tick that follows the program's [shortcuts](crate::program::Shortcuts) for as long as it can.
//!
//! It is compiled for each blackboard and dictionary, so the leaves are inlined in it.

use bt_core::__private::keys::Keys;
use bt_core::Status;

use super::State;
use super::host::{Dispatch, tick_leaf_directly};
use crate::program::{NO_NODE, Program, Target, side};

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
    let shortcuts = &program.shortcuts;
    let State { words, boxes, resume_at, .. } = state;
    let mut running = shortcuts.leaf(*resume_at);
    let mut entering = false;
    let mut steps_taken = 0;
    loop {
        let mut jump = if let Some(leaf) = running {
            let (stores, cells) = boxes.split_at_mut(program.layout.stores.len());
            let status = match tick_leaf_directly::<D, C>(&leaf.user, entering, stores, board, cells, cx) {
                Some(Status::Running) => return Ok(Status::Running),
                Some(status) => status,
                // The interpreter will meet the same fault, and report it.
                None => return Err(Handover::default()),
            };
            let Some(exits) = &leaf.exits else { return Err(Handover { answered: Some(status), steps_taken: 0 }) };
            if !entering {
                steps_taken = leaf.resuming_cost;
            }
            words[leaf.at] = 0;
            &exits[side(status)]
        } else if let Some(jump) = shortcuts.next_round(*resume_at) {
            jump
        } else if words[program.root.at] == 0 {
            &shortcuts.start
        } else {
            return Err(Handover::default());
        };
        let id = loop {
            jump.write(words);
            steps_taken += jump.cost;
            match jump.target {
                Target::Leaf(id) => break id,
                Target::Interpreter => return Err(Handover { answered: None, steps_taken }),
                Target::Jump(next) => jump = &shortcuts.jumps[next as usize],
                Target::End(status) => {
                    *resume_at = NO_NODE;
                    return Ok(status);
                }
                Target::NextRound(id) => {
                    *resume_at = id;
                    return Ok(Status::Running);
                }
                Target::CountRound { id, left, if_spent } => {
                    let left = &mut words[left as usize];
                    *left = left.saturating_sub(1);
                    if *left != 0 {
                        *resume_at = id;
                        return Ok(Status::Running);
                    }
                    jump = &shortcuts.jumps[if_spent as usize];
                }
            }
        };
        let Some(leaf) = shortcuts.leaf(id) else { return Err(Handover::default()) };
        words[leaf.at] = 1;
        *resume_at = id;
        running = Some(leaf);
        entering = true;
    }
}
