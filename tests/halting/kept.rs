//! An action is halted after what its arguments are read from has gone. Both back ends give its hooks the last good value.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::testing::TestContext;
use bt_script::Script;

type Log = Vec<String>;

#[derive(Blackboard, Default)]
struct Keys {
    go: bool,
    target: Option<u32>,
    list: Vec<u32>,
    stock: HashMap<u32, u32>,
    at: usize,
    parts: u32,
}

fn full() -> Keys {
    Keys { go: true, target: Some(7), list: vec![5, 7], stock: [(1, 7)].into(), at: 1, parts: 2 }
}

macro_rules! hooks {
    ($value:expr) => {
        fn halt(&mut self, log: &mut Log) {
            log.push(format!("halt {}", $value(&*self)));
        }

        fn stop(&mut self, log: &mut Log) {
            log.push(format!("stop {}", $value(&*self)));
        }
    };
}

#[derive(Action)]
struct Chase {
    prey: u32,
}

impl Tick<Log> for Chase {
    fn tick(&mut self, _: &mut Log) -> Status {
        Status::Running
    }

    fn next_tick(&mut self, _: &mut Log) -> Wake {
        Wake::At(Timestamp::from_micros(self.prey.into()))
    }

    hooks!(|this: &Chase| this.prey);
}

#[derive(Action)]
struct Watch<'a> {
    prey: &'a u32,
}

impl Tick<Log> for Watch<'_> {
    fn tick(&mut self, _: &mut Log) -> Status {
        Status::Running
    }

    hooks!(|this: &Watch<'_>| *this.prey);
}

#[derive(Action)]
struct Fill<'a> {
    slot: &'a mut u32,
}

impl Tick<Log> for Fill<'_> {
    fn tick(&mut self, _: &mut Log) -> Status {
        *self.slot = 7;
        Status::Running
    }

    fn halt(&mut self, log: &mut Log) {
        log.push(format!("halt {}", self.slot));
    }

    fn stop(&mut self, log: &mut Log) {
        log.push(format!("stop {}", std::mem::take(self.slot)));
    }
}

#[derive(Decorator)]
struct Aim {
    prey: u32,
}

impl Decorate<Log> for Aim {
    hooks!(|this: &Aim| this.prey);
}

bt_script::dictionary! { Nodes { nodes: [Chase, Watch, Fill, Aim] } }

/// What the hooks see when the tree is ticked, `change` is made, and it is asked when it wakes and ticked again.
fn hooks_after(mut tree: impl Tree<Keys, Log>, change: impl Fn(&mut Keys)) -> Log {
    let mut keys = full();
    let mut log = Log::new();
    assert_eq!(tree.tick(&mut keys, &mut log), Status::Running);
    change(&mut keys);
    keys.go = false;
    assert_eq!(tree.next_tick(&mut keys, &mut log), Wake::Now);
    assert_eq!(tree.tick(&mut keys, &mut log), Status::Failure);
    log
}

fn empty(keys: &mut Keys) {
    *keys = Keys { at: keys.at, ..Keys::default() };
}

macro_rules! both_keep_seven {
    ($($name:ident: [$($node:tt)+])+) => {$(
        #[test]
        fn $name() {
            bt! {
                tree Guarded for Keys in Log {
                    tree Hunt(prey: u32) { Chase(prey) }
                    ReactiveSequence[Check(go), $($node)+]
                }
            }
            let text = stringify!(tree Hunt(prey: u32) { Chase(prey) } ReactiveSequence[Check(go), $($node)+]);
            let mut loaded = Script::<Keys, Nodes>::parse("kept.bt", text).unwrap().instance();
            assert_eq!(hooks_after(Guarded::new(), empty), ["halt 7", "stop 7"]);
            assert_eq!(hooks_after(loaded.clone(), empty), ["halt 7", "stop 7"]);
            assert_eq!(loaded.take_fault(), None);
        }
    )+};
}

both_keep_seven! {
    unwrap: [Chase(target.unwrap())]
    index: [Chase(list[at])]
    index_in_an_index: [Chase(list[list[0] as usize - 4])]
    map_entry: [Chase(stock[&1])]
    division: [Chase(14 / parts)]
    remainder: [Chase(7 + 4 % parts)]
    method_of_an_element: [Chase(list[at].max(3))]
    branch: [Chase(if at > 0 { target.unwrap() } else { 0 })]
    lent: [Watch(list[at])]
    written: [Fill(=> list[0])]
    decorator: [Aim(target.unwrap())< Forever< Succeed > >]
    subtree: [Hunt(target.unwrap())]
}

#[test]
fn hooks_still_read_a_value_that_is_there() {
    bt! { tree Follows for Keys { ReactiveSequence[Check(go), Chase(if at < 2 { list[at] } else { target.unwrap() })] } }
    assert_eq!(hooks_after(Follows::new(), |keys| keys.at = 0), ["halt 5", "stop 5"]);
    // The index that is out of range is not reached.
    assert_eq!(hooks_after(Follows::new(), |keys| (keys.at, keys.target) = (9, Some(3))), ["halt 3", "stop 3"]);
}

#[test]
fn a_place_that_is_still_there_is_written() {
    bt! { tree Fills for Keys { Fill(=> list[at]) } }
    let mut tree = Fills::new();
    let mut keys = full();
    tree.tick(&mut keys, &mut Log::new());
    tree.halt(&mut keys, &mut Log::new());
    assert_eq!(keys.list, [5, 0]);
}

#[test]
fn a_tick_still_panics() {
    bt! { tree Unguarded for Keys { Chase(target.expect("no prey")) } }
    let mut tree = Unguarded::new();
    let mut log = Log::new();
    tree.tick(&mut full(), &mut log);
    let panic = catch_unwind(AssertUnwindSafe(|| tree.tick(&mut Keys::default(), &mut log))).unwrap_err();
    assert_eq!(panic.downcast_ref::<String>().unwrap(), "no prey");
    tree.halt(&mut Keys::default(), &mut log);
    assert_eq!(log, ["halt 7", "stop 7"]);
}

/// Neither `Option` nor a list, with methods and operators of their names.
#[derive(Default)]
struct Odd(u32);

impl Odd {
    fn unwrap(&self) -> u32 {
        self.0
    }
}

impl std::ops::Index<(i8, i8)> for Odd {
    type Output = u32;

    fn index(&self, _: (i8, i8)) -> &u32 {
        &self.0
    }
}

#[derive(Blackboard, Default)]
struct Rich {
    odd: Odd,
    queue: VecDeque<u32>,
    queues: Vec<Vec<u32>>,
    names: BTreeMap<String, u32>,
    parsed: Option<String>,
    speed: f32,
    draws: u32,
}

fn drawn(draws: u32) -> Vec<u32> {
    vec![draws]
}

#[test]
fn other_collections_and_results_are_checked_and_other_types_still_compile() {
    bt! {
        tree Many for Rich {
            Parallel[
                Chase(queue[0]),
                Chase(names["wolf"]),
                Chase(queues[0][..1].len() as u32),
                Chase(parsed.as_ref().unwrap().parse::<u32>().unwrap()),
                Chase(queues[0].pop().unwrap()),
                Chase(u32::from(matches!(queue[0], 1..))),
                Chase(odd.unwrap() + odd[(0, -1)] + (8.0 / speed) as u32),
                Watch(drawn(draws)[0]),
            ]
        }
    }
    let mut keys = Rich { queue: [1].into(), names: [("wolf".into(), 2)].into(), speed: 2.0, ..Rich::default() };
    keys.queues = vec![vec![9, 5, 9]];
    keys.parsed = Some("4".into());
    let mut tree = Many::new();
    let mut log = Log::new();
    tree.tick(&mut keys, &mut log);
    tree.halt(&mut Rich { parsed: Some("four".into()), speed: 1.0, draws: 6, ..Rich::default() }, &mut log);
    let halts: Vec<_> = log.iter().filter_map(|line| line.strip_prefix("halt ")).collect();
    assert_eq!(halts, ["1", "2", "1", "4", "5", "1", "8", "6"]);
}

#[test]
fn a_halt_starts_no_cooling_whose_duration_has_gone() {
    bt! { tree Cools for Keys { Cooldown(Duration::from_secs(target.unwrap().into()), after: Any)< Wait(1s) > } }
    for (mut keys, next) in [(Keys::default(), Status::Running), (full(), Status::Failure)] {
        let mut tree = Cools::new();
        let mut cx = TestContext::new(1);
        tree.tick(&mut full(), &mut cx);
        tree.halt(&mut keys, &mut cx);
        assert_eq!(tree.tick(&mut full(), &mut cx), next);
    }
}

/// It is `Copy`, but neither `Send` nor `Serialize`.
#[derive(Clone, Copy)]
struct Raw(*const u8);

#[action]
fn point(_at: Raw, _name: &str) -> Status {
    Status::Running
}

#[derive(Blackboard)]
struct Pointers {
    raw: Option<Raw>,
    names: Vec<String>,
}

#[test]
fn a_tree_loses_no_trait_and_grows_only_by_what_it_keeps() {
    fn assert_traits<T: Send + Sync + Clone + Snapshot>() {}
    bt! {
        #[derive(Clone)] tree Points for Pointers { point(raw.unwrap(), names[0].to_uppercase()) }
        #[derive(Clone)] tree Halved for Keys { Chase(parts / 2) }
        #[derive(Clone)] tree Keeps for Keys { Chase(2 / parts) }
    }
    assert_traits::<Points>();
    assert_traits::<Keeps>();
    assert_eq!([size_of::<Points>(), size_of::<Halved>()], [1, 1]);
    let mut keys = Pointers { raw: Some(Raw(std::ptr::null())), names: vec!["a".into()] };
    assert!(Points::new().tick(&mut keys, &mut ()).is_running() && keys.raw.is_some_and(|raw| raw.0.is_null()));
}
