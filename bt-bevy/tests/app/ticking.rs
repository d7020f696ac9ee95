use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::ThreadId;

use bevy_time::{Fixed, Time, Virtual};

use super::*;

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

#[test]
fn a_tree_without_a_plugin_is_logged_once() {
    bt! { tree Forgotten { Succeed } tree Remembered { Succeed } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Remembered, Keys, Context>::new(Update));
    app.world_mut().spawn_batch([(); 3].map(|()| (Brain::new(Forgotten::new()), Brain::new(Remembered::new()))));
    app.update();
    assert_eq!([logged("::Forgotten`").len(), logged("Remembered").len()], [1, 0]);
}
