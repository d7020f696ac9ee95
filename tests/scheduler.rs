//! The scheduler against a plain model, and sleeping trees against trees that get every tick.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::scheduler::{AgentId, Scheduler};
use bt_core::testing::TestContext;
use fastrand::Rng;

/// Mostly on, at any scale from a microsecond to minutes. Now and then back, or to the end of time.
fn near(now: u64, rng: &mut Rng) -> u64 {
    let step = 1 << rng.u32(..27);
    match rng.u32(..1_000) {
        0 => u64::MAX - 1,
        1..50 => now.saturating_sub(rng.u64(..step)),
        _ => now.saturating_add(rng.u64(..step)).min(u64::MAX - 1),
    }
}

fn any_wake(now: u64, rng: &mut Rng) -> Wake {
    match rng.u32(..10) {
        0 => Wake::Now,
        1 => Wake::OnEvent,
        _ => Wake::At(Timestamp::from_micros(near(now, rng).max(1))),
    }
}

#[test]
fn it_visits_exactly_the_agents_that_are_due() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut crowd = Scheduler::new();
        let mut now = 0;
        let mut model = BTreeMap::<AgentId, (usize, Wake)>::new();
        let mut ids = Vec::new();
        for _ in 0..120 {
            for _ in 0..if rng.u32(..40) == 0 { 200 } else { 2 } {
                let id = crowd.add(ids.len());
                assert!(!ids.contains(&id), "seed {seed}: an id was given twice");
                model.insert(id, (ids.len(), Wake::Now));
                ids.push(id);
            }
            for _ in 0..rng.u32(..8) {
                let id = ids[rng.usize(..ids.len())];
                let name = model.get(&id).map(|agent| agent.0);
                assert_eq!((crowd.get(id).copied(), crowd.get_mut(id).copied()), (name, name), "seed {seed}");
                if rng.bool() {
                    assert_eq!(crowd.remove(id), name, "seed {seed}");
                    model.remove(&id);
                } else {
                    assert_eq!(crowd.wake(id).copied(), name, "seed {seed}");
                    model.entry(id).and_modify(|agent| agent.1 = Wake::Now);
                }
            }
            now = near(now, &mut rng);
            let time = Timestamp::from_micros(now);
            let in_batches = rng.bool();
            let mut visited = Vec::new();
            let due: Vec<_> = model.iter().filter(|(_, agent)| agent.1.is_due(time)).map(|(&id, _)| id).collect();
            let mut tick = |id, name: &mut usize| {
                let wake = any_wake(now, &mut rng);
                assert_eq!(model.insert(id, (*name, wake)).map(|agent| agent.0), Some(*name), "seed {seed}");
                visited.push(id);
                wake
            };
            let count = match in_batches {
                true => crowd.batches(time).map(|batch| batch.run(&mut tick)).sum(),
                false => crowd.run(time, tick),
            };
            visited.sort();
            assert_eq!((count, visited), (due.len(), due), "seed {seed}");
            let soonest = model.values().map(|agent| agent.1).min().unwrap_or(Wake::OnEvent);
            assert_eq!(crowd.next_tick(), soonest, "seed {seed}");
            assert_eq!((crowd.len(), crowd.iter().count()), (model.len(), model.len()), "seed {seed}");
        }
    }
}

#[test]
fn many_who_wake_together_are_each_visited_once_and_keep_their_ids() {
    let mut crowd = Scheduler::new();
    let ids: Vec<_> = (0..1_000_usize).map(|name| crowd.add(name)).collect();
    for second in 0..4 {
        let mut visited = Vec::new();
        let now = Timestamp::from_secs(second);
        // Every hundredth is due a microsecond after the others, in the same part of the calendar.
        crowd.run(now, |id, &mut name| {
            visited.push((name, id));
            Wake::At(now + Duration::from_secs(1) + Duration::from_micros((name % 100 == 0 && second == 1).into()))
        });
        visited.sort();
        let due = ids.iter().copied().enumerate().filter(|(name, _)| name % 100 != 0 || second != 2);
        assert_eq!(visited, due.collect::<Vec<_>>());
        assert!(ids.iter().enumerate().all(|(name, &id)| crowd.get(id) == Some(&name)));
    }
}

#[test]
fn an_empty_scheduler_has_nothing_to_do() {
    let mut empty = Scheduler::<()>::new();
    let stranger = Scheduler::new().add(());
    assert_eq!(empty.run(Timestamp::from_secs(99), |_, ()| Wake::Now), 0);
    assert_eq!((empty.is_empty(), empty.next_tick(), empty.remove(stranger)), (true, Wake::OnEvent, None));
}

#[test]
fn a_tick_that_panics_loses_no_agent_and_wakes_none() {
    let mut crowd = Scheduler::new();
    let mut ticks = 0;
    for _ in 0..200 {
        crowd.add(());
    }
    let fails_midway = |_, (): &mut ()| {
        ticks += 1;
        assert!(ticks <= 90, "as planned");
        Wake::OnEvent
    };
    assert!(catch_unwind(AssertUnwindSafe(|| crowd.run(Timestamp::ZERO, fails_midway))).is_err());
    assert_eq!((crowd.run(Timestamp::ZERO, |_, ()| Wake::OnEvent), crowd.len()), (110, 200));
}

/// One agent's clock and dice, and all that its leaves saw.
#[derive(Debug, PartialEq)]
struct Stage {
    cx: TestContext,
    seen: Vec<(Timestamp, &'static str, u8)>,
}

impl Stage {
    fn note(&mut self, what: &'static str, who: u8) {
        self.seen.push((self.now(), what, who));
    }
}

impl Clock for Stage {
    fn now(&self) -> Timestamp {
        self.cx.now()
    }
}

impl RandomBits for Stage {
    fn random_bits(&mut self) -> u32 {
        self.cx.random_bits()
    }
}

/// Gives a random status, and polls.
#[derive(Action)]
struct Act {
    who: u8,
}

impl Tick<Stage> for Act {
    fn tick(&mut self, stage: &mut Stage) -> Status {
        stage.note("tick", self.who);
        [Status::Running, Status::Success, Status::Success, Status::Failure][stage.random_bits() as usize % 4]
    }

    fn halt(&mut self, stage: &mut Stage) {
        stage.note("halt", self.who);
    }
}

/// Sleeps for a random time by its own `next_tick`.
#[derive(Action)]
struct Nap {
    who: u8,
    #[bt(state)]
    until: Timestamp,
}

impl Tick<Stage> for Nap {
    fn start(&mut self, stage: &mut Stage) {
        self.until = stage.now() + Duration::from_millis(u64::from(stage.random_bits() % 400));
    }

    fn tick(&mut self, stage: &mut Stage) -> Status {
        if stage.now() < self.until { Status::Running } else { Status::Success }
    }

    fn stop(&mut self, stage: &mut Stage) {
        stage.note("stop", self.who);
    }

    fn next_tick(&mut self, _: &mut Stage) -> Wake {
        Wake::At(self.until)
    }
}

#[condition]
fn lucky(cx: &mut Stage) -> bool {
    cx.note("check", 0);
    !cx.random_bits().is_multiple_of(8)
}

#[derive(Decorator)]
struct Spy;

impl Decorate<Stage> for Spy {
    fn before(&mut self, stage: &mut Stage) -> Option<Status> {
        stage.note("spy", 0);
        None
    }
}

struct Knock;
struct Bell;

bt! {
    tree Sleeper for () in Stage {
        RandomChoice[
            Sequence[Wait(200ms, jitter: 100ms), Act(1), Delay(150ms)< Nap(2) >],
            Timeout(700ms)< Sequence[WaitFor::<Knock>, Act(3), WaitFor::<Bell>] >,
            FirstToEnd[Listen::<Knock>< Act(4) >, Nap(5), WaitFor::<Bell>],
            Parallel(need: 2)[Nap(6), Sequence[Act(7), Wait(90ms)], WaitFor::<Knock>],
            Repeat(2)< Cooldown(300ms, wait: true, after: Any)< Act(8) > >,
            ReactiveSequence[lucky, Nap(9)],
            ReactiveSelector[Invert< Nap(10) >, Act(11)],
            ReactiveSwitch[Case[lucky, Wait(100ms)], Nap(12)],
            Timeout(400ms)< ReactiveParallel[Nap(13), Wait(120ms)] >,
            Finally[Timeout(250ms)< Doze(14) >, Act(15)],
            With(let who: u8 = 16)< Retry(2)< Sequence[Nap(who), Act(who)] > >,
            Spy< Wait(60ms) >,
            RepeatUntilFailure(3)< Sequence[Nap(17), Act(18)] >,
            aki::Sequence[Nap(19), lucky, aki::TimeWait(80ms)],
        ]
    }

    tree Doze(who: u8) in Stage { Race[Nap(who), WaitFor::<Bell>] }
}

#[test]
fn skipping_needless_ticks_changes_nothing_that_leaves_see() {
    const AGENTS: usize = 100;
    const FRAMES: usize = 600;
    let agent = |seed| (Sleeper::new(), Stage { cx: TestContext::new(seed as u64), seen: Vec::new() });
    let mut rng = Rng::with_seed(7);
    let mut crowd = Scheduler::new();
    let mut now = Timestamp::ZERO;
    let mut ticks = 0;
    let mut eager: Vec<_> = (0..AGENTS).map(|seed| (crowd.add(agent(seed)), agent(seed))).collect();
    for _ in 0..FRAMES {
        now += Duration::from_millis(rng.u64(..40));
        for (id, twin) in &mut eager {
            let happening = rng.u32(..150);
            let disturb = |(tree, stage): &mut (Sleeper, Stage)| {
                stage.cx.set_time(now);
                match happening {
                    0 => tree.halt(&mut (), stage),
                    1 => tree.reset(&mut (), stage),
                    2..6 => return tree.send(&Knock, &mut (), stage),
                    6..10 => return tree.send(&Bell, &mut (), stage),
                    _ => return false,
                }
                true
            };
            // An event that nothing hears leaves the agent asleep.
            let disturbed = disturb(crowd.get_mut(*id).unwrap());
            assert_eq!(disturb(twin), disturbed);
            if disturbed {
                crowd.wake(*id);
            }
            twin.0.tick(&mut (), &mut twin.1);
        }
        ticks += crowd.run(now, |_, (tree, stage)| {
            tree.tick(&mut (), stage);
            tree.next_tick(&mut (), stage)
        });
    }
    for (id, (_, stage)) in &eager {
        assert!(stage.seen.len() > 20);
        assert_eq!(&crowd.get(*id).unwrap().1, stage);
    }
    assert!(ticks < AGENTS * FRAMES / 2, "{ticks} ticks were still needed");
}

#[test]
fn a_function_that_is_running_needs_every_tick() {
    #[action]
    fn spin() -> Status {
        Status::Running
    }

    let mut tree = bt! { spin };
    tree.tick(&mut (), &mut ());
    assert_eq!(tree.next_tick(&mut (), &mut ()), Wake::Now);
}

#[test]
fn wake_all_wakes_sleepers_of_every_kind() {
    let mut crowd = Scheduler::new();
    let wakes = [Wake::Now, Wake::At(Timestamp::from_secs(3)), Wake::At(Timestamp::from_secs(900)), Wake::OnEvent];
    (0..400).for_each(|index| _ = crowd.add(wakes[index % 4]));
    crowd.run(Timestamp::ZERO, |_, wake| *wake);
    crowd.iter_mut().for_each(|(_, wake)| *wake = Wake::OnEvent);
    assert_eq!(crowd.run(Timestamp::ZERO, |_, wake| *wake), 100);
    crowd.wake_all();
    assert_eq!(crowd.run(Timestamp::ZERO, |_, wake| *wake), 400);
    assert_eq!(crowd.next_tick(), Wake::OnEvent);
}

#[test]
fn wake_all_wakes_those_that_a_batch_has_just_put_to_sleep() {
    let mut crowd = Scheduler::new();
    crowd.add(());
    crowd.batches(Timestamp::ZERO).for_each(|batch| _ = batch.run(|_, ()| Wake::OnEvent));
    crowd.wake_all();
    assert_eq!(crowd.run(Timestamp::ZERO, |_, ()| Wake::OnEvent), 1);
}
