//! Users' own decorators and composites.

use bt_core::prelude::*;

use crate::world::{Act, World, play};

/// Fails once `until` has come, and holds its child back until `from`.
#[derive(Decorator)]
struct Window {
    from: u64,
    until: u64,
}

impl Decorate<World> for Window {
    fn before(&mut self, world: &mut World) -> Option<Status> {
        let now = world.now().as_millis();
        if now >= self.until { Some(Status::Failure) } else { (now < self.from).then_some(Status::Running) }
    }

    fn start(&mut self, world: &mut World) {
        world.log.push("start".into());
    }

    fn halt(&mut self, world: &mut World) {
        world.log.push("halt".into());
    }

    fn stop(&mut self, world: &mut World) {
        world.log.push("stop".into());
    }
}

/// Takes its steps in order, from the first on every tick.
#[derive(Composite)]
struct Follow<'a> {
    steps: &'a [Step],
    #[bt(state)]
    next: usize,
}

impl Compose<World> for Follow<'_> {
    fn enter(&mut self, _: &mut World, _: usize) -> Step {
        self.next = 0;
        self.steps[0]
    }

    fn after(&mut self, world: &mut World, children: usize, child: usize, result: Status) -> Step {
        world.log.push(format!("({child}/{children} {result:?})"));
        self.next += 1;
        self.steps[self.next]
    }
}

#[test]
fn a_decorator_that_ends_halts_its_child_first() {
    assert_eq!(
        play(bt! { Window(10, 30)< Act('a', "R") > }, &mut (), "0 10 0 20 30"),
        "start =R | +a:R =R | =R | a:R =R | !a stop =F"
    );
}

#[test]
fn a_halt_reaches_the_child_before_its_decorator() {
    assert_eq!(play(bt! { Window(0, 30)< Act('a', "R") > }, &mut (), "0 halt halt"), "start +a:R =R | !a halt stop | ");
}

#[test]
fn a_decorator_maps_results_writes_keys_and_remembers() {
    #[derive(Decorator)]
    struct Hasty<'a> {
        runs: &'a mut u8,
        #[bt(memory = 0)]
        count: u8,
    }
    impl<C> Decorate<C> for Hasty<'_> {
        fn after(&mut self, _: &mut C, child: Status) -> Status {
            self.count += 1;
            *self.runs = self.count;
            Status::from(child == Status::Running)
        }
    }
    let tree = bt! { let runs: u8 = 0; Sequence[Hasty(=> runs)< Act('a', "R") >, Log("{runs}")] };
    assert_eq!(play(tree, &mut (), "0 0"), "+a:R !a 1 =S | +a:R !a 2 =S");
}

#[test]
fn a_composite_runs_several_children_which_are_halted_left_to_right() {
    let tree =
        bt! { Follow([Step::Tick(1), Step::Tick(0), Step::Return(Status::Running)])[Act('a', "R"), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 halt"), "+b:R (1/2 Running) +a:R (0/2 Running) =R | !a !b");
}

#[test]
fn a_composite_halts_only_what_runs() {
    const STEPS: &[Step] = &[Step::Halt(0), Step::Tick(0), Step::Halt(0), Step::Tick(0), Step::Return(Status::Success)];
    assert_eq!(
        play(bt! { Follow(STEPS)[Act('a', "R")] }, &mut (), "0"),
        "(0/1 Failure) +a:R (0/1 Running) !a (0/1 Failure) +a:R (0/1 Running) !a =S"
    );
}

#[test]
#[should_panic = "the composite `Follow` asked for child 2, but its children are numbered 0 to 1"]
fn ticking_a_child_that_does_not_exist_names_the_node() {
    play(bt! { Follow([Step::Tick(2)])[Succeed, Succeed] }, &mut (), "0");
}

#[test]
#[should_panic = "the composite `Follow` asked for child 9"]
fn so_does_halting_one() {
    play(bt! { Follow([Step::Halt(9)])[Succeed] }, &mut (), "0");
}
