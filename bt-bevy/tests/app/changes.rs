//! What Bevy's change detection is told.

use std::cell::Cell;

use bt_bevy::TickTrees;
use bt_core::__private::command::Command;

use super::*;

#[test]
fn only_what_a_tick_changed_is_marked_as_changed() {
    #[derive(Resource, Default)]
    struct Seen(Vec<[bool; 3]>);

    type Watched<'a> = (Ref<'a, Keys>, Ref<'a, Brain<Slow>>, Ref<'a, Diary>);

    fn note(agent: Single<Watched>, mut seen: ResMut<Seen>) {
        seen.0.push([agent.0.is_changed(), agent.1.is_changed(), agent.2.is_changed()]);
    }

    // The test keeps the tree awake, and reads the blackboard on every tick.
    bt! { tree Slow for Keys { ReactiveSequence[Check(count < 9), Delay(200ms)< Subtree< Count > >] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Slow, Keys, Cx>::new(Update));
    app.init_resource::<Seen>().add_systems(Update, note.after(TickTrees));
    spawn(&mut app, Slow::new());
    run(&mut app, 5);
    let spawned = [true; 3];
    let nothing = [false; 3];
    let wrote_and_ended = [true, true, false];
    let restarted = [false, true, false];
    assert_eq!(app.world().resource::<Seen>().0, [spawned, nothing, wrote_and_ended, restarted, nothing]);
}

/// It is neither `Clone` nor `PartialEq`.
#[derive(Component, Blackboard, Default)]
struct Pack {
    count: u32,
    list: Vec<u32>,
    kept: Vec<u32>,
}

#[derive(Event, Clone)]
struct Bell;

#[action]
fn bump(count: &mut u32) {
    *count += 1;
}

#[action]
fn copy_first(list: &[u32], first: &mut u32) {
    *first = list[0];
}

#[derive(Decorator)]
struct Tally<'a> {
    count: &'a mut u32,
}

impl<C> Decorate<C> for Tally<'_> {
    fn before(&mut self, _: &mut C) -> Option<Status> {
        *self.count += 1;
        None
    }

    fn after(&mut self, _: &mut C, child: Status) -> Status {
        child
    }
}

bt! { tree Bumps(count: &mut u32) { bump(=> count) } }

#[cfg(feature = "script")]
bt_script::dictionary! { Packs { nodes: [bump, copy_first, Tally, Bumps], types: [Bell] } }

/// Whether the blackboard is marked by a tick, then by an event, and then by a halt.
fn marks<T: for<'a> Tree<Pack, Context<'a>> + Send + Sync + 'static>(tree: T) -> [bool; 3] {
    let mut app = app();
    app.add_plugins(TreePlugin::<T, Pack, Context>::new(Update).broadcast::<Bell>());
    let agent = app.world_mut().spawn((Brain::new(tree), Pack { list: vec![5], ..Pack::default() })).id();
    let steps: [&dyn Fn(&mut World); 3] =
        [&|world| world.run_schedule(Update), &|world| world.trigger(Bell), &|world| {
            _ = world.entity_mut(agent).remove::<Brain<T>>()
        }];
    steps.map(|step| {
        app.world_mut().clear_trackers();
        step(app.world_mut());
        app.world().entity(agent).get_ref::<Pack>().unwrap().is_changed()
    })
}

type Execute = dyn FnMut(Command<'_, '_>, &mut Pack, &mut Context<'_>, &Cell<bool>) -> Status + Send + Sync;

/// Gives all the cases one type, as each `TreePlugin` takes over a second to compile.
struct AnyCase(Box<Execute>);

impl AnyCase {
    fn of(mut tree: impl for<'a> Tree<Pack, Context<'a>> + Send + Sync + 'static) -> Self {
        Self(Box::new(move |command, pack, cx, wrote| tree.__note_writes(command, pack, cx, wrote)))
    }
}

impl<'a> Tree<Pack, Context<'a>> for AnyCase {
    fn __note_writes(
        &mut self,
        command: Command<'_, '_>,
        pack: &mut Pack,
        cx: &mut Context<'a>,
        wrote: &Cell<bool>,
    ) -> Status {
        self.0(command, pack, cx, wrote)
    }

    fn tick(&mut self, _: &mut Pack, _: &mut Context<'a>) -> Status {
        unreachable!("the plugin would not learn of a write")
    }

    fn halt(&mut self, _: &mut Pack, _: &mut Context<'a>) {
        unreachable!("the plugin would not learn of a write")
    }

    fn reset(&mut self, _: &mut Pack, _: &mut Context<'a>) {
        unreachable!("the plugin would not learn of a write")
    }
}

#[test]
fn both_back_ends_mark_the_blackboard_when_a_node_writes_it() {
    macro_rules! check {
        ($($wanted:ident: { $($tree:tt)* })*) => {$({
            bt! { tree Case for Pack { $($tree)* } }
            let text = stringify!($($tree)*);
            assert_eq!(marks(AnyCase::of(Case::new())), $wanted, "compiled: {text}");
            #[cfg(feature = "script")]
            {
                let script = bt_script::Script::<Pack, Packs>::parse("case.bt", text).unwrap();
                assert_eq!(marks(script.instance()), $wanted, "scripted: {text}");
            }
        })*};
    }

    let never = [false; 3];
    let tick = [true, false, false];
    let event = [false, true, false];
    let halt = [false, false, true];
    check! {
        never: { let own: u32 = 0; Sequence[Let(count, => own), copy_first(list, => own), Bumps(=> own)] }
        never: { Selector[Index(list, 7, => count), Listen::<Bell>< Check(count == 0) >] }
        tick: { bump(=> count) }
        tick: { copy_first(list, => count) }
        tick: { Bumps(=> count) }
        tick: { Tally(=> count)< Succeed > }
        tick: { Push(1, => list) }
        tick: { ForEach(list, => count)< Succeed > }
        tick: { let item: u32 = 0; Filter(list, => item, => kept)< Fail > }
        event: { Listen::<Bell>< bump(=> count) > }
        halt: { Finally[WaitFor::<Bell>, bump(=> count)] }
    }
}

/// Scripts have no expression that writes.
#[test]
fn a_write_inside_an_expression_marks_the_blackboard_and_a_read_does_not() {
    trait Stack {
        fn top(&self, offset: u32) -> u32;
        fn raise(&mut self, by: u32) -> bool;
    }

    impl Stack for Vec<u32> {
        fn top(&self, offset: u32) -> u32 {
            self[0] + offset
        }

        fn raise(&mut self, by: u32) -> bool {
            self[0] += by;
            true
        }
    }

    #[action]
    fn take(_item: Option<u32>) {}

    #[action]
    fn borrow(_items: &[u32]) {}

    macro_rules! check {
        ($($wanted:ident: { $($tree:tt)* })*) => {$({
            bt! { tree Case for Pack in Context<'_> { $($tree)* } }
            assert_eq!(marks(AnyCase::of(Case::new())), $wanted, "{}", stringify!($($tree)*));
        })*};
    }

    let never = [false; 3];
    let tick = [true, false, false];
    let event = [false, true, false];
    let halt = [false, false, true];
    check! {
        never: { Check(list.top(count) == 5 && list.iter().any(|item| *item > count)) }
        never: { Sequence[take(list.first().copied()), borrow(list.as_slice()), Wait(list.top(0) * 1s)] }
        never: { let own: Option<u32> = None; Check(own.replace(list.top(0)).is_none() && cx.random_bits() > count) }
        never: { With(let own: Vec<u32> = vec![1])< Check(own.raise(list.top(0))) > }
        tick: { Check(list.pop().is_none()) }
        tick: { Check(count == 0 && list.raise(list.top(count))) }
        tick: { Check(core::mem::replace(&mut count, 1) == 7) }
        tick: { Check({ count += 1; true }) }
        tick: { Check((0..2).all(|step| kept.iter_mut().all(|item| *item > step))) }
        tick: { let own: Option<u32> = None; Let(list.pop(), => own) }
        tick: { With(let item: u32 = kept.pop()?)< Succeed > }
        tick: { Repeat(list.remove(0))< Succeed > }
        tick: { take(list.pop()) }
        tick: { aki::Sequence[Check(list.pop().is_some()), Succeed] }
        event: { Listen::<Bell>< Check(list.pop().is_some()) > }
        halt: { Finally[WaitFor::<Bell>, take(list.pop())] }
    }
}

#[test]
fn a_hand_written_tree_is_taken_to_write() {
    struct Opaque;

    impl<C> Tree<Pack, C> for Opaque {
        fn tick(&mut self, _: &mut Pack, _: &mut C) -> Status {
            Status::Running
        }

        fn halt(&mut self, _: &mut Pack, _: &mut C) {}

        fn reset(&mut self, _: &mut Pack, _: &mut C) {}
    }

    assert_eq!(marks(Opaque), [true, false, true]);
}
