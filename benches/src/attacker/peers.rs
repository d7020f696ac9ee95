//! The attacker in boxed nodes and in published crates.

use bhv::{Bhv, BhvExt};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use bt_core::Status;

use super::{Attacker, attack, move_to, next_target, too_far};
use crate::boxed::{Boxed, leaf, node, repeat, selector, sequence};
use crate::crowd::{Crowd, Data, checksum, polled};

fn is_far(me: &Attacker) -> Status {
    too_far(me.pos, me.target, me.reach).into()
}

fn approach(me: &mut Attacker) -> Status {
    move_to(me.target, me.speed, me.reach, &mut me.pos)
}

/// Leaves `swing` ready for the next attack.
fn strike(swing: &mut u8, me: &mut Attacker) -> Status {
    let status = attack(swing, &mut me.hits);
    if status != Status::Running {
        *swing = 0;
    }
    status
}

fn find_target(me: &mut Attacker) -> Status {
    next_target(&mut me.target, &mut me.targets)
}

pub fn boxed() -> Boxed<Attacker> {
    let attack = node(0, |swing, me, _| strike(swing, me), |swing, _| *swing = 0);
    selector([
        sequence([leaf(|me, _| is_far(me)), leaf(|me, _| approach(me)), repeat(3, attack)]),
        leaf(|me, _| find_target(me)),
    ])
}

struct BhvLeaf<F>(F);

impl<F: FnMut(&mut Attacker) -> Status> Bhv for BhvLeaf<F> {
    type Context = Attacker;

    fn update(&mut self, me: &mut Attacker) -> bhv::Status {
        match self.0(me) {
            Status::Success => bhv::Status::Success,
            Status::Failure => bhv::Status::Failure,
            Status::Running => bhv::Status::Running,
        }
    }
}

/// Its `repeat` goes on after a failure, which an attack never is.
pub fn bhv(agents: usize) -> Box<dyn Crowd> {
    let tree = || {
        let mut swing = 0;
        let attack = BhvLeaf(move |me: &mut Attacker| strike(&mut swing, me));
        bhv::sel![
            bhv::seq![BhvLeaf(|me: &mut Attacker| is_far(me)), BhvLeaf(approach), attack.repeat(3)],
            BhvLeaf(find_target),
        ]
    };
    polled(agents, tree, |ai, me, _| ai.update(me))
}

#[derive(Clone)]
enum Act {
    IsFar,
    Approach,
    Attack,
    /// Running once, as our `Repeat` is between rounds.
    Pause,
    FindTarget,
}

/// Its actions have no state of their own, so that is in the blackboard.
struct Board {
    me: Attacker,
    swing: u8,
    paused: bool,
}

struct Bonsai(Vec<BT<Act, Board>>);

/// It has no counted repeat, so the three attacks are written out.
pub fn bonsai(agents: usize) -> Box<dyn Crowd> {
    use Act::{Approach, Attack, FindTarget, IsFar, Pause};
    let fight = [IsFar, Approach, Attack, Pause, Attack, Pause, Attack].map(Behavior::Action);
    let tree = Behavior::Select(vec![Behavior::Sequence(fight.into()), Behavior::Action(FindTarget)]);
    let agent = |me| BT::new(tree.clone(), Board { me, swing: 0, paused: false });
    Box::new(Bonsai(Attacker::population(agents).map(agent).collect()))
}

fn act(args: ActionArgs<'_, Event, Act>, Board { me, swing, paused }: &mut Board) -> (bonsai_bt::Status, f64) {
    let status = match args.action {
        Act::IsFar => is_far(me),
        Act::Approach => approach(me),
        Act::Attack => strike(swing, me),
        Act::FindTarget => find_target(me),
        Act::Pause => {
            *paused = !*paused;
            if *paused { Status::Running } else { Status::Success }
        }
    };
    match status {
        Status::Success => (bonsai_bt::Success, args.dt),
        Status::Failure => (bonsai_bt::Failure, args.dt),
        Status::Running => bonsai_bt::RUNNING,
    }
}

impl Crowd for Bonsai {
    fn frame(&mut self) {
        let event = Event::from(UpdateArgs { dt: 1.0 / 60.0 });
        for tree in &mut self.0 {
            tree.tick(&event, &mut act);
            if tree.is_finished() {
                tree.reset_bt();
            }
        }
    }

    fn checksum(&self) -> u64 {
        checksum(self.0.iter().map(|tree| &tree.blackboard().me))
    }
}
