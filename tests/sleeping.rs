//! Conditions, decorators and composites that say when they next need a tick, in both back ends.

use std::fmt;

use bt_core::Level;
use bt_core::prelude::*;
use bt_core::scheduler::Scheduler;
use bt_script::{Script, dictionary};

const END: u64 = 400;

#[derive(Blackboard, Clone, Debug, Default)]
struct Keys {
    lamp: u32,
}

#[derive(Clone)]
struct Knock;

/// Lamps that change at times known beforehand, and a door that a `Knock` opens and shuts.
#[derive(Clone, Default)]
struct World {
    millis: u64,
    changes: [Vec<u64>; 4],
    is_open: bool,
    rolls: u32,
    polls: u32,
    deeds: Vec<String>,
}

impl World {
    fn with_changes(changes: [&[u64]; 4]) -> Self {
        Self { changes: changes.map(Vec::from), ..Self::default() }
    }

    fn note(&mut self, deed: impl fmt::Display) {
        self.deeds.push(format!("{} {deed}", self.millis));
    }

    fn roll(&mut self) -> u32 {
        self.rolls += 1;
        0
    }
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        Timestamp::from_millis(self.millis)
    }
}

impl Logger for World {
    fn log(&mut self, _: Level, message: fmt::Arguments<'_>) {
        self.note(message);
    }
}

fn at(millis: u64) -> Wake {
    Wake::At(Timestamp::from_millis(millis))
}

/// Every lamp is off at first.
#[derive(Condition)]
struct Lit {
    lamp: u32,
}

impl Check<World> for Lit {
    fn check(&mut self, world: &mut World) -> bool {
        world.changes[self.lamp as usize].iter().filter(|&&time| time <= world.millis).count() % 2 == 1
    }

    fn next_needed_tick(&mut self, world: &mut World) -> Wake {
        let later = world.changes[self.lamp as usize].iter().filter(|&&time| time > world.millis);
        later.min().map_or(Wake::OnEvent, |&time| at(time))
    }
}

#[derive(Condition)]
struct Open;

impl Check<World> for Open {
    fn check(&mut self, world: &mut World) -> bool {
        world.is_open
    }

    fn next_needed_tick(&mut self, _: &mut World) -> Wake {
        Wake::OnEvent
    }
}

#[derive(Condition)]
struct Polled {
    holds: bool,
}

impl Check<World> for Polled {
    fn check(&mut self, world: &mut World) -> bool {
        world.polls += 1;
        self.holds
    }
}

#[condition]
fn always() -> bool {
    true
}

/// Changes what `Open` has just seen.
#[action]
fn slam(cx: &mut World) {
    cx.is_open = !cx.is_open;
    cx.note("slam");
}

#[derive(Action)]
struct Work {
    millis: u64,
    #[bt(state)]
    done: u64,
}

impl Tick<World> for Work {
    fn start(&mut self, world: &mut World) {
        self.done = world.millis + self.millis;
        world.note(format_args!("start {}", self.millis));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        if world.millis < self.done { Status::Running } else { Status::from(self.millis.is_multiple_of(2)) }
    }

    fn stop(&mut self, world: &mut World) {
        world.note(format_args!("stop {}", self.millis));
    }

    fn next_tick(&mut self, _: &mut World) -> Wake {
        at(self.done)
    }
}

/// Holds its child back for a time, and fails it after four times as long.
#[derive(Decorator)]
struct Window {
    millis: u64,
    #[bt(state)]
    began: u64,
}

impl Decorate<World> for Window {
    fn start(&mut self, world: &mut World) {
        self.began = world.millis;
    }

    fn before(&mut self, world: &mut World) -> Option<Status> {
        match (world.millis - self.began) / self.millis {
            0 => Some(Status::Running),
            1..4 => None,
            _ => Some(Status::Failure),
        }
    }

    fn next_needed_tick(&mut self, world: &mut World) -> Wake {
        let opens = self.began + self.millis;
        at(if world.millis < opens { opens } else { self.began + 4 * self.millis })
    }
}

/// Runs each of two children for 25 ms in turn.
#[derive(Composite)]
struct Shifts;

impl Compose<World> for Shifts {
    fn enter(&mut self, world: &mut World, _: usize) -> Step {
        Step::Halt(1 - (world.millis / 25 % 2) as usize)
    }

    fn after(&mut self, world: &mut World, _: usize, child: usize, result: Status) -> Step {
        let on_duty = (world.millis / 25 % 2) as usize;
        if child == on_duty { Step::Return(result) } else { Step::Tick(on_duty) }
    }

    fn next_needed_tick(&mut self, world: &mut World) -> Wake {
        at((world.millis / 25 + 1) * 25)
    }
}

#[derive(Decorator)]
struct Plain;

impl Decorate<World> for Plain {}

dictionary! {
    Nodes {
        nodes: [Lit, Open, Polled, always, slam, Work, Window, Shifts, Plain],
        types: [Knock],
        context: [Clock, Logger],
    }
}

type Brain = Box<dyn Tree<Keys, World>>;

fn load(text: &str) -> Brain {
    Box::new(Script::<Keys, Nodes>::parse("tree.bt", text).unwrap_or_else(|error| panic!("{text}\n{error}")).instance())
}

/// Something that makes the tree compiled and loaded, and its text.
macro_rules! both {
    ($($tree:tt)+) => {{
        bt! { tree Compiled for Keys in World { $($tree)+ } }
        let text = Compiled::new().source().to_string();
        let make: fn() -> Brain = || Box::new(Compiled::new());
        (make, text)
    }};
}

/// What both back ends say after their first tick, where lamp 0 is lit until 30, lamp 1 from 20, and lamp 2 from 10.
fn first_wake((compiled, text): (fn() -> Brain, String)) -> Wake {
    let [compiled, loaded] = [compiled(), load(&text)].map(|mut tree| {
        let mut world = World::with_changes([&[0, 30], &[20], &[10], &[]]);
        let mut keys = Keys::default();
        assert_eq!(tree.tick(&mut keys, &mut world), Status::Running, "{text}");
        let polls = world.polls;
        let wake = tree.next_tick(&mut keys, &mut world);
        assert_eq!(world.polls, polls, "a condition that says nothing was tested in {text}");
        wake
    });
    assert_eq!(compiled, loaded, "{text}");
    compiled
}

#[test]
fn a_reactive_node_sleeps_until_a_test_that_it_repeats_may_change() {
    assert_eq!(first_wake(both!(ReactiveSequence[Lit(lamp), Work(50)])), at(30));
    assert_eq!(first_wake(both!(ReactiveSequence[Lit(0), Work(5)])), at(5));
    assert_eq!(first_wake(both!(ReactiveSequence[Invert< Open >, Succeed, WaitFor::<Knock>])), Wake::OnEvent);
    assert_eq!(first_wake(both!(ReactiveSelector[Sequence[Lit(1), Lit(2), slam], Work(50), Lit(2)])), at(20));
    assert_eq!(
        first_wake(both!(ReactiveSwitch[Case[Lit(1), Work(2)], Case[Lit(0), Work(50)], Case[Lit(2), slam]])),
        at(20)
    );
    assert_eq!(
        first_wake(
            both!(ReactiveSequence(halt_first: true)[ReactiveSelector(halt_first: true)[Lit(1), Lit(0)], Work(50)])
        ),
        at(20)
    );
    assert_eq!(first_wake(both!(const LAMP: u32 = 1 - 1; ReactiveSequence[Lit(LAMP), Work(50)])), at(30));
    assert_eq!(first_wake(both!(behavior3::Watchdog[Lit(0), Work(50), slam])), at(30));
    assert_eq!(first_wake(both!(aki::Sequence[Lit(0), Work(0), Work(50)])), at(30));
    assert_eq!(first_wake(both!(aki::Selector[Sequence[Lit(1), slam], Work(50)])), at(20));
}

#[test]
fn whatever_cannot_say_keeps_the_tree_awake() {
    for tree in [
        both!(ReactiveSequence[Lit(0), Polled(true), Work(50)]),
        both!(ReactiveSequence[Lit(0), always, Work(50)]),
        both!(ReactiveSequence[Lit(0), Check(lamp == 0), Work(50)]),
        both!(ReactiveSequence[Lit(0), Work(0), Work(50)]),
        both!(ReactiveSequence[Lit(lamp + 0), Work(50)]),
        both!(ReactiveSequence[Succeed, Work(50)]),
        both!(aki::Sequence[Work(0), Work(50)]),
        both!(Plain< Work(50) >),
        // The test has changed since the tick made it.
        both!(ReactiveSequence[Invert< Open >, Sequence[slam, Work(50)]]),
        both!(ReactiveSequence[Lit(lamp), Sequence[Let(3, => lamp), Work(50)]]),
    ] {
        let text = tree.1.clone();
        assert_eq!(first_wake(tree), Wake::Now, "{text}");
    }
}

#[test]
fn a_decorator_or_composite_sleeps_with_its_running_children() {
    assert_eq!(first_wake(both!(Window(7)< Work(2) >)), at(7));
    assert_eq!(first_wake(both!(Shifts[Work(50), Work(2)])), at(25));
    assert_eq!(first_wake(both!(Shifts[Work(6), Work(2)])), at(6));
}

#[test]
fn a_closed_gate_wakes_its_switch_when_it_opens_with_short_deadlines_too() {
    bt! {
        #[bt(deadline_unit = 1ms)]
        tree Short for Keys in World { ReactiveSwitch[Case[Lit(0), Cooldown(9ms)< slam >], Window(20)< Work(50) >] }
    }
    let mut world = World::with_changes([&[0], &[], &[], &[]]);
    let mut tree = Short::new();
    let statuses = [(); 2].map(|()| tree.tick(&mut Keys::default(), &mut world));
    assert_eq!(statuses, [Status::Success, Status::Running]);
    assert_eq!(tree.next_tick(&mut Keys::default(), &mut world), at(9));
}

#[test]
fn asking_evaluates_no_argument_that_has_an_effect() {
    bt! { tree Rolls for Keys in World { Window(1 + u64::from(cx.roll()))< ReactiveSequence[Lit(cx.roll()), Work(50)] > } }
    let mut world = World::with_changes([&[0], &[], &[], &[]]);
    let mut tree = Rolls::new();
    for millis in 0..2 {
        world.millis = millis;
        tree.tick(&mut Keys::default(), &mut world);
    }
    let rolls = world.rolls;
    assert_eq!(tree.next_tick(&mut Keys::default(), &mut world), Wake::Now);
    assert_eq!((world.rolls, &world.deeds[..]), (rolls, &["1 start 50".to_owned()][..]));
}

#[test]
fn a_type_that_is_both_an_action_and_a_condition_can_still_name_next_tick() {
    fn ask(mut node: impl Tick<()> + Check<()>) -> Wake {
        node.next_tick(&mut ())
    }
    struct Both;
    impl Tick<()> for Both {
        fn tick(&mut self, (): &mut ()) -> Status {
            Status::Running
        }
    }
    impl Check<()> for Both {
        fn check(&mut self, (): &mut ()) -> bool {
            true
        }
    }
    assert_eq!(ask(Both), Wake::Now);
}

/// What a tree did, and what it said after each tick, in the world of `seed`. A scheduler skips ticks if `sleeps`.
fn live(tree: Brain, seed: u64, sleeps: bool) -> (Vec<String>, Vec<Wake>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let changes = [(); 4].map(|()| (0..random.usize(..12)).map(|_| random.u64(..END)).collect());
    let mut world = World { changes, ..World::default() };
    let mut crowd = Scheduler::new();
    let id = crowd.add((tree, Keys::default()));
    let mut wakes = Vec::new();
    for millis in 0..END {
        world.millis = millis;
        if random.u8(..50) == 0 {
            world.is_open = !world.is_open;
            let (tree, keys) = crowd.wake(id).unwrap();
            tree.send(&Knock, keys, &mut world);
        }
        crowd.run(world.now(), |_, (tree, keys)| {
            let status = tree.tick(keys, &mut world);
            if !status.is_running() {
                world.note(format_args!("{status:?}"));
            }
            let wake = if sleeps { tree.next_tick(keys, &mut world) } else { Wake::Now };
            wakes.push(wake);
            wake
        });
    }
    (world.deeds, wakes)
}

#[test]
fn compiled_and_loaded_trees_sleep_alike_and_miss_nothing() {
    let trees = [
        both!(ReactiveSelector[
            Sequence[Lit(0), Invert< Lit(1) >, Work(11)],
            ReactiveSequence[Selector[Open, Lit(lamp)], ForceSuccess< Lit(3) >, Sequence[Let((lamp + 1) % 4, => lamp), Work(20)]],
            Sequence[Work(30), slam, Work(8)],
        ]),
        both!(ReactiveSwitch[
            Case[Lit(0), Cooldown(40ms)< Work(6) >],
            Case[Selector[Lit(1), Open], Once< Work(9) >],
            Case[Sequence[Lit(2), Invert< Open >], Sequence[Work(4), slam, Work(14)]],
            Shifts[Work(40), Window(5)< Work(12) >],
        ]),
        both!(aki::Selector[
            aki::Sequence[Lit(0), Work(4), Timeout(1s)< Invert< Open > >, Work(30)],
            Invert< Succeed >,
            Sequence[Lit(3), behavior3::Watchdog[Selector[Lit(1), Lit(2)], Work(44), Log("gave up")]],
            With(let own: u32 = 3)< ReactiveSelector[ForceFailure< Lit(own) >, Lit(2), Work(16)] >,
        ]),
    ];
    for (compiled, text) in trees {
        let mut ticks = 0;
        for seed in 0..20 {
            let asleep = live(compiled(), seed, true);
            assert_eq!(asleep, live(load(&text), seed, true), "seed {seed} of {text}");
            assert_eq!(asleep.0, live(compiled(), seed, false).0, "seed {seed} of {text}");
            ticks += asleep.1.len() as u64;
        }
        assert!(ticks < 20 * END * 2 / 3, "{ticks} ticks of {text}");
    }
}

fn random_test(random: &mut fastrand::Rng, depth: u32) -> String {
    let mut inner = |depth| random_test(&mut random.fork(), depth);
    let [first, second] = [(); 2].map(|()| depth.checked_sub(1).map(&mut inner).unwrap_or_default());
    match random.u8(..if depth == 0 { 5 } else { 8 }) {
        0..3 => format!("Lit({})", random.choice(["0", "1", "2", "3", "lamp"]).unwrap()),
        3 => "Open".into(),
        4 => random.choice(["Open", "Succeed", "Fail", "Check(lamp == 1)"]).unwrap().into(),
        5 => format!("Invert< {first} >"),
        6 => format!("Sequence[{first}, {second}]"),
        _ => format!("Selector[{first}, {second}]"),
    }
}

fn random_tree(random: &mut fastrand::Rng, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return format!("Work({})", random.u8(1..60)) };
    let [test, other_test] = [(); 2].map(|()| random_test(random, 2));
    let [first, second, third] = [(); 3].map(|()| random_tree(random, depth));
    let pause = random.u64(1..40);
    match random.u8(..15) {
        0 => format!("ReactiveSequence[{test}, {other_test}, {first}]"),
        1 => format!("ReactiveSelector[Sequence[{test}, {first}], ReactiveSequence[{other_test}, {second}], {third}]"),
        2 => format!(
            "ReactiveSwitch[Case[{test}, Cooldown({pause}ms)< {first} >], Case[{other_test}, {second}], {third}]"
        ),
        3 => format!("ReactiveSwitch[Case[{test}, Once< {first} >], {second}]"),
        4 => format!("behavior3::Watchdog[{test}, {first}, slam]"),
        5 => format!("aki::Sequence[{test}, {first}, {second}]"),
        6 => format!("aki::Selector[aki::Sequence[{test}, {first}], {second}]"),
        7 => format!("Window({pause})< {first} >"),
        8 => format!("Shifts[{first}, {second}]"),
        9 => format!("Race[{first}, Sequence[Wait({pause}ms), slam, {second}]]"),
        10 => format!("Sequence[Let((lamp + 1) % 4, => lamp), {first}]"),
        11 => format!("ReactiveSelector(halt_first: true)[Sequence[{test}, {first}], {second}]"),
        12 => format!("ReactiveSequence(every: {pause}ms)[{test}, {first}]"),
        13 => format!("builtin::Uninterruptible< {first} >"),
        _ => format!("ReactiveSelector[ForceFailure< {test} >, {first}]"),
    }
}

#[test]
fn a_random_tree_that_sleeps_does_what_it_does_awake() {
    const TREES: u64 = 200;
    let mut ticks = 0;
    for seed in 0..TREES {
        let text = random_tree(&mut fastrand::Rng::with_seed(seed), 1 + seed as u32 % 3);
        let (deeds, wakes) = live(load(&text), seed, true);
        assert_eq!(deeds, live(load(&text), seed, false).0, "seed {seed}: {text}");
        ticks += wakes.len() as u64;
    }
    assert!(ticks < TREES * END / 2, "the trees hardly slept: {ticks} ticks");
}
