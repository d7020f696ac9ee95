use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::ThreadId;

use bevy_time::{Fixed, Time, Virtual};
use bt_bevy::{TickTrees, TreePlugin};

use super::*;

bt! {
    tree Count for Keys { Let(count + 1, => count) }
}

#[test]
fn leaves_reach_components_resources_queries_and_commands() {
    #[derive(Component)]
    struct Position(f32);
    #[derive(Component)]
    struct Apple;
    #[derive(Resource)]
    struct Reach(f32);

    type Apples = Query<'static, 'static, (Entity, &'static Position), (With<Apple>, Without<Keys>)>;
    type Cx<'a> = Context<'a, (&'static mut Position, Option<&'static Name>), (Res<'static, Reach>, Apples)>;

    #[action]
    fn eat(cx: &mut Cx<'_>) -> bool {
        let ((position, name), (reach, apples)) = (&mut cx.agent, cx.shared);
        assert_eq!(name.unwrap().as_str(), "Ann");
        let Some((apple, at)) = apples.iter().find(|(_, at)| (at.0 - position.0).abs() <= reach.0) else {
            return false;
        };
        position.0 = at.0;
        cx.commands(|mut commands| commands.entity(apple).despawn());
        true
    }

    bt! { tree Eater for Keys in Cx<'_> { Sequence[eat, Let(count + 1, => count)] } }

    let mut app = app();
    app.insert_resource(Reach(2.0)).add_plugins(TreePlugin::<Eater, _, _>::new(Update));
    let apples = [4.0, 2.0, 9.0].map(|at| app.world_mut().spawn((Apple, Position(at))).id());
    let ann = app.world_mut().spawn((Brain::new(Eater::new()), Keys::default(), Position(0.0), Name::new("Ann"))).id();
    run(&mut app, 3);
    assert_eq!((count(&app, ann), get::<Position>(&app, ann).0), (2, 4.0));
    assert_eq!(apples.map(|apple| app.world().get_entity(apple).is_ok()), [false, false, true]);
    assert_eq!(get::<Brain<Eater>>(&app, ann).status(), Some(Status::Failure));
}

#[test]
fn a_sleeper_is_skipped_until_it_is_due_or_woken() {
    #[derive(Action)]
    struct Doze;

    impl Tick<Cx<'_>> for Doze {
        fn tick(&mut self, cx: &mut Cx<'_>) -> Status {
            cx.agent.0.push("tick");
            Status::Running
        }

        fn next_tick(&mut self, cx: &mut Cx<'_>) -> Wake {
            Wake::At(cx.now() + Duration::from_secs(1))
        }
    }

    bt! { tree Dozer for Keys in Cx<'_> { Doze } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Dozer, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Dozer::new());
    let ticks_after = |app: &mut App, frames| {
        run(app, frames);
        get::<Diary>(app, agent).0.len()
    };
    assert_eq!(ticks_after(&mut app, 10), 1);
    assert_eq!(get::<Brain<Dozer>>(&app, agent).next_tick(), Wake::At(Timestamp::from_secs(1)));
    assert_eq!(ticks_after(&mut app, 1), 2);
    app.world_mut().get_mut::<Brain<Dozer>>(agent).unwrap().wake();
    assert_eq!(ticks_after(&mut app, 3), 3);
}

#[test]
fn pausing_time_pauses_waits() {
    bt! { tree Late for Keys { Delay(200ms)< Subtree< Count > > } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Late, Keys, Context>::new(Update));
    let agent = spawn(&mut app, Late::new());
    run(&mut app, 2);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run(&mut app, 10);
    assert_eq!(count(&app, agent), 0);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    run(&mut app, 1);
    assert_eq!(count(&app, agent), 1);
}

#[test]
fn a_fixed_schedule_ticks_once_a_step_by_its_own_clock() {
    bt! {
        tree Steps for Keys in Cx<'_> {
            Sequence[Check(cx.now().as_millis() == 25 * u64::from(count + 1)), Subtree< Count >]
        }
    }

    let mut app = app();
    app.insert_resource(Time::<Fixed>::from_hz(40.0)).add_plugins(TreePlugin::<Steps, Keys, Cx>::new(FixedUpdate));
    let agent = spawn(&mut app, Steps::new());
    run(&mut app, 3);
    assert_eq!(count(&app, agent), 8);
}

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
    let (spawned, nothing, wrote_and_ended, restarted) =
        ([true; 3], [false; 3], [true, true, false], [false, true, false]);
    assert_eq!(app.world().resource::<Seen>().0, [spawned, nothing, wrote_and_ended, restarted, nothing]);
}

#[test]
fn agents_tick_on_several_threads_at_once() {
    #[derive(Resource, Default)]
    struct Meeting(Mutex<HashSet<ThreadId>>, Condvar);

    type Cx<'a> = Context<'a, (), Res<'static, Meeting>>;

    #[action]
    fn meet(cx: &mut Cx<'_>) -> bool {
        let mut threads = cx.shared.0.lock().unwrap();
        threads.insert(std::thread::current().id());
        cx.shared.1.notify_all();
        !cx.shared.1.wait_timeout_while(threads, Duration::from_secs(20), |all| all.len() < 2).unwrap().1.timed_out()
    }

    bt! { tree Meet for Keys in Cx<'_> { Sequence[meet, Subtree< Count >] } }

    let mut app = app();
    app.init_resource::<Meeting>().add_plugins(TreePlugin::<Meet, Keys, Cx>::new(Update));
    let agents = [(); 4].map(|()| spawn(&mut app, Meet::new()));
    app.update();
    assert_eq!(agents.map(|agent| count(&app, agent)), [1; 4]);
}

#[test]
fn draws_repeat_for_a_seed_and_differ_between_agents_and_ticks() {
    bt! { tree Dice for Keys { Random(0, 4_000_000_000, => count) } }

    let draws = |seed| {
        let mut app = app();
        app.add_plugins(TreePlugin::<Dice, Keys, Context>::new(Update));
        let agents =
            [(); 50].map(|()| app.world_mut().spawn((Brain::new(Dice::new()).with_seed(seed), Keys::default())).id());
        [(); 4].map(|()| {
            app.update();
            agents.map(|agent| count(&app, agent))
        })
    };
    assert_eq!(draws(1), draws(1));
    assert_eq!([draws(0), draws(1)].iter().flatten().flatten().collect::<HashSet<_>>().len(), 400);
}

#[test]
fn two_trees_share_an_entity_and_its_blackboard() {
    bt! { tree Tens for Keys { Let(count + 10, => count) } }

    let mut app = app();
    app.add_plugins((TreePlugin::<Count, Keys, Context>::new(Update), TreePlugin::<Tens, Keys, Context>::new(Update)));
    let agent = spawn(&mut app, Count::new());
    app.world_mut().entity_mut(agent).insert(Brain::<Tens>::default());
    run(&mut app, 2);
    assert_eq!(count(&app, agent), 22);
}
