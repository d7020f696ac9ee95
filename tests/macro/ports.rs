//! Ports, arguments, defaults, state, memory and hooks.

use std::time::Duration;

use bt_core::prelude::*;

use crate::world::{World, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    n: i32,
    m: i32,
    x: f32,
    name: String,
    list: Vec<u8>,
    array: [u8; 2],
    pair: (i32, i32),
}

#[action]
fn show(text: &str, #[bt(default = &[])] bytes: &[u8], cx: &mut World) {
    cx.log.push(format!("{text}{bytes:?}"));
}

#[action]
fn add(a: i32, #[bt(alias = "加数", default = 1)] b: i32, sum: &mut i32, #[bt(default)] twice: &mut i32) {
    (*sum, *twice) = (a + b, 2 * (a + b));
}

#[action]
fn optional(#[bt(default)] value: Option<f32>, #[bt(default = 1.5s)] time: Duration, cx: &mut World) {
    cx.log.push(format!("{value:?},{time:?}"));
}

#[test]
fn strings_and_lists_are_lent() {
    let mut keys = Keys { name: "ada".into(), list: vec![1], array: [2, 3], ..Keys::default() };
    let tree =
        over! { Keys; Sequence[show(name, list), show("x", array), show(&name[1..], [4]), show(name.to_uppercase())] };
    assert_eq!(play(tree, &mut keys, "0"), "ada[1] x[2, 3] da[4] ADA[] =S");
}

#[test]
fn arguments_go_by_position_name_or_alias() {
    let mut keys = Keys::default();
    let tree = over! { Keys; Sequence[add(2, => n), add(加数: n, a: 4, twice => pair.0, sum => pair.1), add(n, n, => n, => m)] };
    play(tree, &mut keys, "0");
    assert_eq!((keys.pair, keys.n, keys.m), ((14, 7), 6, 12));
}

#[test]
fn values_feed_options_and_integers_feed_floats() {
    let tree = over! { Keys; Sequence[optional, optional(x, 250us), optional(-2, 2min), optional(None, 1h), optional(Some(x + 0.5), 500ms * 2)] };
    assert_eq!(
        play(tree, &mut Keys { x: 1.0, ..Keys::default() }, "0"),
        "None,1.5s Some(1.0),250µs Some(-2.0),120s None,3600s Some(1.5),1s =S"
    );
}

#[test]
fn an_argument_is_any_expression() {
    const TEN: i32 = 10;
    fn double(n: i32) -> i32 {
        2 * n
    }
    let mut keys = Keys { list: vec![1, 2], m: 3, ..Keys::default() };
    let tree = over! { Keys; Sequence[
        add(list.iter().map(|byte| i32::from(*byte) * m).sum::<i32>(), if m < TEN { double(m) } else { 0 }, => n),
        add(match list.first() { Some(first) => *first as i32, None => m }, cx.log.len() as i32, => pair.0),
        add(list.iter().fold(0, |sum, byte| sum + *byte as i32), { let k = m; k * k }, => pair.1),
        Check(matches!(m, 1..=3) && list.iter().all(|&byte| byte > 0)),
        show(format!("{}", m)),
    ] };
    assert_eq!(play(tree, &mut keys, "0"), "3[] =S");
    assert_eq!((keys.n, keys.pair), (15, (1, 12)));
}

#[test]
fn keys_are_told_from_fields_and_patterns() {
    const MAX: i32 = 9;
    #[derive(Debug)]
    struct Point {
        n: i32,
        m: i32,
    }
    struct Lone {
        m: i32,
    }
    let tree = over! { Keys; Sequence[
        show(format!("{:?}", Point { n, m })),
        Check(Point { n: m, m }.n == Lone { m }.m && Point { m: 0, n }.m == if n < MAX { n } else { m }),
        Check(matches!(list.first(), Some(&first) if i32::from(first) == m)),
    ] };
    assert_eq!(play(tree, &mut Keys { m: 3, list: vec![3], ..Keys::default() }, "0"), "Point { n: 0, m: 3 }[] =S");
}

#[test]
fn borrowed_constants_and_closures_are_coerced() {
    const STEP: u8 = 3;
    #[action]
    fn map(bytes: &'static [u8], step: &'static u8, by: fn(u8) -> u8, cx: &mut World) {
        cx.log.extend(bytes.iter().map(|byte| by(byte + step).to_string()));
    }
    let tree = bt! { Sequence[map(&[1, 2], &STEP, |byte| byte * 2), show(&STEP.to_string(), &[4])] };
    assert_eq!(play(tree, &mut (), "0"), "8 10 3[4] =S");
}

#[derive(Action)]
struct Hooks<'a> {
    port: i32,
    #[bt(state = 10)]
    ticks: u8,
    #[bt(state)]
    trail: String,
    #[bt(memory = 0)]
    runs: u8,
    #[bt(memory = [0; 64])]
    in_place: &'a mut [u8; 64],
}

impl Tick<World> for Hooks<'_> {
    fn start(&mut self, world: &mut World) {
        self.runs += 1;
        world.log.push(format!("start#{}", self.runs));
    }

    fn tick(&mut self, _: &mut World) -> Status {
        self.ticks += 1;
        self.in_place[63] += 1;
        self.trail += &self.port.to_string();
        if self.ticks < 12 { Status::Running } else { Status::Failure }
    }

    fn halt(&mut self, world: &mut World) {
        world.log.push(format!("halt({})", self.port));
    }

    fn stop(&mut self, world: &mut World) {
        world.log.push(format!("stop({},{})", self.trail, self.in_place[63]));
    }
}

#[test]
fn state_lasts_a_run_and_memory_until_reset() {
    assert_eq!(
        play(bt! { Hooks(7) }, &mut (), "0 0 0 halt halt 0 reset 0"),
        "start#1 =R | stop(77,2) =F | start#2 =R | halt(7) stop(7,3) |  | start#3 =R | halt(7) stop(7,4) | start#1 =R"
    );
}

#[test]
fn ports_are_read_anew_for_every_hook() {
    let mut tree = bt! { Hooks(n) };
    let mut keys = Keys::default();
    let mut world = World::default();
    tree.tick(&mut keys, &mut world);
    keys.n = 5;
    assert_eq!(world.play(&mut tree, &mut keys, "halt"), "start#1 halt(5) stop(0,1)");
}

#[test]
fn dropping_runs_no_hook_and_a_clone_goes_its_own_way() {
    let mut tree = bt! { Hooks(1) };
    let mut world = World::default();
    world.play(&mut tree, &mut (), "0");
    let mut twin = tree.clone();
    drop(tree);
    assert_eq!(world.play(&mut twin, &mut (), "0"), "stop(11,2) =F");
}

#[test]
fn state_is_dropped_when_the_run_ends() {
    use std::rc::Rc;

    #[derive(Action)]
    struct Hold {
        #[bt(state)]
        held: Option<Rc<()>>,
    }
    impl Tick<Rc<()>> for Hold {
        fn tick(&mut self, shared: &mut Rc<()>) -> Status {
            if self.held.replace(shared.clone()).is_some() { Status::Success } else { Status::Running }
        }
    }
    let mut tree = bt! { Parallel[Hold, Sequence[Hold, Hold]] };
    let mut shared = Rc::new(());
    tree.tick(&mut (), &mut shared);
    assert_eq!(Rc::strong_count(&shared), 3);
    tree.tick(&mut (), &mut shared);
    assert_eq!(Rc::strong_count(&shared), 2);
    tree.halt(&mut (), &mut shared);
    assert_eq!(Rc::strong_count(&shared), 1);
}

#[test]
fn each_use_of_a_condition_has_its_own_memory() {
    #[derive(Condition)]
    struct Every {
        nth: u8,
        #[bt(memory = 0)]
        asked: u8,
    }
    impl<C> Check<C> for Every {
        fn check(&mut self, _: &mut C) -> bool {
            self.asked += 1;
            self.asked.is_multiple_of(self.nth)
        }
    }
    assert_eq!(play(bt! { Sequence[Every(2), Every(2)] }, &mut (), "0 0 0 0"), "=F | =F | =F | =S");
}

#[test]
fn a_function_gives_a_status_a_bool_or_nothing_and_stays_callable() {
    #[action]
    fn echo(status: Status) -> Status {
        status
    }
    #[action]
    fn positive(n: i32) -> bool {
        n > 0
    }
    assert!(positive(1));
    assert_eq!(play(bt! { Selector[positive(-1), echo(Status::Running)] }, &mut (), "0"), "=R");
}
