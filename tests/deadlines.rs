//! Trees with `#[bt(deadline_unit = ..)]`, at the ends of what 32 bits hold. `tests/random` has them cross the wrap.

use std::time::Duration;

use bt_core::Status::{Failure, Running, Success};
use bt_core::inspect::Observer;
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_script::Script;

const WRAP: u64 = 1 << 32;
const LONGEST: u64 = WRAP / 8 * 7 - 1;

/// Microseconds.
struct At(u64);

impl Clock for At {
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(self.0)
    }
}

fn wake_at(micros: u64) -> Wake {
    Wake::At(Timestamp::from_micros(micros))
}

fn tick(tree: &mut impl Tree<(), At>, micros: u64) -> Status {
    tree.tick(&mut (), &mut At(micros))
}

/// An observed tree finds its wake in another way, so this asks both.
fn next_tick<T: Tree<(), At> + Inspect>(tree: &mut T, micros: u64) -> Wake {
    struct Nobody;
    impl Observer for Nobody {}
    let wake = tree.next_tick(&mut (), &mut At(micros));
    assert_eq!(tree.observed(&mut Nobody).next_tick(&mut (), &mut At(micros)), wake);
    wake
}

#[derive(Blackboard)]
struct Keys {
    pause: Duration,
}

/// Runs for ever, and wants a tick at this time.
#[derive(Action)]
struct Alarm {
    micros: u64,
}

impl Tick<At> for Alarm {
    fn tick(&mut self, _: &mut At) -> Status {
        Running
    }

    fn next_tick(&mut self, _: &mut At) -> Wake {
        wake_at(self.micros)
    }
}

const HOUR: Duration = Duration::from_secs(3_600);
const HALF_A_SECOND: f32 = 0.5;

bt! {
    #[bt(deadline_unit = 1us)]
    tree Hour { Wait(HOUR) }

    #[bt(deadline_unit = 1ms)]
    tree Coarse { Wait(1500us) }

    #[bt(deadline_unit = 1ms)]
    tree NoTime { Delay(0ms)< Cooldown(0ms)< Succeed > > }

    #[bt(deadline_unit = 1ms)]
    tree Constants { Sequence[Wait(HALF_A_SECOND), Wait(0.25), Wait(Duration::from_secs(24 * 3_600))] }

    #[bt(deadline_unit = 1us)]
    tree Pause for Keys { Wait(pause) }

    #[bt(deadline_unit = 1us)]
    tree Gate { Cooldown(1s)< Succeed > }

    /// Only the first tick and the one after an event reach the gates.
    #[bt(deadline_unit = 1us)]
    tree Seldom {
        tree Helper { Cooldown(2s)< Succeed > }
        Sequence[Gate, Helper, Cooldown(3s)< Succeed >, WaitFor::<u8>]
    }

    #[bt(deadline_unit = 1us)]
    tree FarAlarm { Alarm(3 * WRAP) }

    #[bt(deadline_unit = 1ms)]
    tree FineAlarm { Parallel[Wait(2ms), Alarm(1_234)] }
}

#[test]
fn an_hour_of_microseconds_is_exact_wherever_it_starts() {
    let hour = HOUR.as_micros() as u64;
    for start in [0, WRAP - hour - 1, WRAP - hour, WRAP / 2, WRAP - 1] {
        let mut tree = Hour::new();
        assert_eq!(tick(&mut tree, start), Running);
        assert_eq!(next_tick(&mut tree, start), wake_at(start + hour));
        assert_eq!(tick(&mut tree, (start + hour - 1) % WRAP), Running);
        assert_eq!(next_tick(&mut tree, (start + hour) % WRAP), Wake::Now);
        assert_eq!(tick(&mut tree, (start + hour) % WRAP), Success);
    }
}

#[test]
fn a_deadline_is_due_for_an_eighth_of_the_range() {
    for (lateness, status) in [(WRAP / 8 - 1, Success), (WRAP / 8, Running)] {
        let mut tree = Hour::new();
        tick(&mut tree, 0);
        assert_eq!(tick(&mut tree, HOUR.as_micros() as u64 + lateness), status);
    }
}

#[test]
fn rounding_never_makes_a_wait_shorter() {
    for (start, end) in [(0, 2_000), (500, 2_000), (501, 3_000), (999, 3_000)] {
        let mut tree = Coarse::new();
        tick(&mut tree, start);
        assert_eq!(next_tick(&mut tree, start), wake_at(end));
        assert_eq!([tick(&mut tree, end - 1), tick(&mut tree, end)], [Running, Success]);
    }
}

#[test]
fn no_time_is_not_rounded_up() {
    let mut tree = NoTime::new();
    assert_eq!([tick(&mut tree, 500), tick(&mut tree, 500)], [Success, Success]);
}

#[test]
fn each_kind_of_constant_is_a_duration() {
    let mut tree = Constants::new();
    for (now, wake) in [(0, 500_000), (500_000, 750_000), (750_000, 86_400_750_000)] {
        tick(&mut tree, now);
        assert_eq!(next_tick(&mut tree, now), wake_at(wake));
    }
}

#[test]
fn a_duration_that_cannot_fit_is_cut_to_the_longest() {
    for pause in [Duration::from_micros(LONGEST + 1), Duration::MAX] {
        let mut tree = Pause::new();
        let keys = &mut Keys { pause };
        assert_eq!(tree.tick(keys, &mut At(7)), Running);
        assert_eq!(tree.next_tick(keys, &mut At(7)), wake_at(7 + LONGEST));
        assert_eq!(tree.tick(keys, &mut At(7 + LONGEST)), Success);
    }
}

#[test]
fn a_cooldown_that_is_not_visited_never_looks_pending_again() {
    for later in [WRAP / 4, WRAP, WRAP + 1, 5 * WRAP + 500_000] {
        let mut tree = Seldom::new();
        tick(&mut tree, 0);
        assert_eq!(next_tick(&mut tree, 0), wake_at(WRAP / 16));
        // As late as the rule allows.
        tick(&mut tree, WRAP / 8);
        assert_eq!(next_tick(&mut tree, WRAP / 8), Wake::OnEvent);
        tree.halt(&mut (), &mut At(later % WRAP));
        assert_eq!(tick(&mut tree, later % WRAP), Running);
    }
}

#[test]
fn a_cooldown_whose_bits_would_be_zero_lasts_a_unit_longer() {
    let end = WRAP - (WRAP / 8 - 1);
    let mut tree = Gate::new();
    assert_eq!([end - 1_000_000, end, end + 1].map(|now| tick(&mut tree, now)), [Success, Failure, Success]);
}

#[test]
fn a_leafs_wake_is_neither_cut_nor_rounded() {
    let mut far = FarAlarm::new();
    tick(&mut far, 5);
    assert_eq!(next_tick(&mut far, 5), wake_at(3 * WRAP));
    let mut fine = FineAlarm::new();
    tick(&mut fine, 0);
    assert_eq!(next_tick(&mut fine, 0), wake_at(1_234));
}

bt_script::dictionary! { Nodes { nodes: [], context: [Clock] } }

#[test]
fn a_script_ignores_the_attribute_and_its_snapshot_is_rounded_up() {
    let text = "#[bt(deadline_unit = 1ms)] tree Coarse { Wait(1500us) }";
    let mut script = Script::<(), Nodes>::parse("coarse.bt", text).unwrap().instance();
    tick(&mut script, 0);
    assert_eq!(script.next_tick(&mut (), &mut At(0)), wake_at(1_500));
    let saved = serde_json::to_value(script.snapshot(Timestamp::ZERO)).unwrap();
    let mut tree = Coarse::new();
    tree.restore(saved, Timestamp::from_micros(600)).unwrap();
    assert_eq!(next_tick(&mut tree, 600), wake_at(3_000));
}

#[test]
fn a_deadline_takes_four_bytes() {
    assert_eq!([size_of::<Hour>(), size_of::<Gate>()], [8, 4]);
}

#[test]
fn a_beat_is_kept_when_its_period_shrinks_within_a_round() {
    bt! {
        #[bt(deadline_unit = 1ms)]
        tree Hurrying for () { let period: f32 = 10.0; builtin::Every(period)< Let(1.0, => period) > }
    }
    let mut tree = Hurrying::new();
    tick(&mut tree, 0);
    assert_eq!(next_tick(&mut tree, 0), wake_at(10_000_000));
}

#[test]
fn a_beat_is_kept_when_a_restore_rounds_it_up() {
    bt! {
        #[bt(deadline_unit = 1ms)]
        tree Beating for () { builtin::Every(10ms)< Repeat(2)< Succeed > > }
    }
    let mut tree = Beating::new();
    tick(&mut tree, 0);
    let saved = serde_json::to_value(tree.snapshot(Timestamp::ZERO)).unwrap();
    tree.restore(saved, Timestamp::from_micros(500)).unwrap();
    tick(&mut tree, 500);
    assert_eq!(next_tick(&mut tree, 500), wake_at(11_000));
}
