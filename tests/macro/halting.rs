//! Halts in every state of a tree that has every node which can be running.

use bt_core::prelude::*;
use bt_core::testing::TestContext;

/// Counts the runs that have started and not ended.
struct Ledger {
    time: TestContext,
    open: u32,
    halts: [u32; 32],
}

impl Clock for Ledger {
    fn now(&self) -> Timestamp {
        self.time.now()
    }
}

impl RandomBits for Ledger {
    fn random_bits(&mut self) -> u32 {
        self.time.random_bits()
    }
}

#[derive(Action)]
struct Work {
    id: usize,
    #[bt(state)]
    ticked: bool,
}

impl Tick<Ledger> for Work {
    fn start(&mut self, ledger: &mut Ledger) {
        ledger.open += 1;
    }

    fn tick(&mut self, _: &mut Ledger) -> Status {
        if std::mem::replace(&mut self.ticked, true) { Status::Success } else { Status::Running }
    }

    fn halt(&mut self, ledger: &mut Ledger) {
        ledger.halts[self.id] += 1;
    }

    fn stop(&mut self, ledger: &mut Ledger) {
        ledger.open -= 1;
    }
}

bt! {
    #[derive(Clone)]
    tree Everything for () in Ledger {
        let list: [u8; 2] = [1, 2];
        let item: u8 = 0;
        let kept: Vec<u8> = Vec::new();
        Sequence[
            ResumingSequence[Work(0), Selector[Invert< Work(1) >, ForceSuccess< Work(2) >]],
            ReactiveSequence[Succeed, ReactiveSelector[Fail, Work(3)]],
            IfElse[Work(4), Switch[Case[Work(5), Work(6)]], Fail],
            ReactiveSwitch[Case[Succeed, Once< Work(7) >]],
            Parallel[Work(8), Race[Work(9), WaitFor::<u8>], FirstToEnd[Work(10), Forever< Work(11) >]],
            ReactiveParallel[Rotate[Work(12)], RandomChoice[Work(13)], Best[Score(1)< Work(14) >]],
            Finally[Repeat(2)< Retry(2)< Work(15) > >, Work(16)],
            UntilSuccess< Work(17) >,
            RepeatUntilSuccess(2)< Work(18) >,
            Timeout(1h)< Delay(1s)< Cooldown(1s)< Fresh< Work(19) > > > >,
            With(let id: usize = 20)< ForEach(list, => item)< Work(id) > >,
            Filter(list, => item, => kept)< Work(21) >,
            aki::Sequence[aki::Selector[Work(22)], aki::Conditional[Succeed, Work(23)], aki::Rotator[Work(24)]],
            behavior3::Parallel[behavior3::Once< Work(25) >, behavior3::Repeat(2)< Work(26) >],
            Wait(1s),
            Inner(27),
        ]
    }

    tree Inner(id: usize) { Parallel[Work(id), Work(id + 1)] }
}

/// Ticks once a second until the tree ends or `limit` ticks are done, and gives their number.
fn run(tree: &mut Everything, ledger: &mut Ledger, limit: usize) -> usize {
    let ended = (1..=limit).find(|_| {
        ledger.time.advance(std::time::Duration::from_secs(1));
        let status = tree.tick(&mut (), ledger);
        assert_ne!(status, Status::Failure);
        status == Status::Success
    });
    ended.unwrap_or(limit)
}

#[test]
fn a_halt_in_any_state_ends_every_run_and_a_reset_starts_over() {
    let mut ledger = Ledger { time: TestContext::new(1), open: 0, halts: [0; 32] };
    let length = run(&mut Everything::new(), &mut ledger, 100);
    for ticks in 0..length {
        let mut tree = Everything::new();
        run(&mut tree, &mut ledger, ticks);
        tree.halt(&mut (), &mut ledger);
        assert_eq!((ledger.open, format!("{tree:?}").as_str()), (0, "Everything { idle }"), "after {ticks} ticks");
        let halts = ledger.halts;
        tree.reset(&mut (), &mut ledger);
        assert_eq!(ledger.halts, halts, "nothing was running after {ticks} ticks and a halt");
        assert_eq!(run(&mut tree, &mut ledger, 100), length);
    }
    assert!(ledger.halts[..=28].iter().all(|&halts| halts > 0), "{:?}", ledger.halts);
}
