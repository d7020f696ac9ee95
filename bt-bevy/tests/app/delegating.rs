//! The leaf that hands work to systems.

use bevy_ecs::entity_disabling::Disabled;
use bt_bevy::{Delegate, Job, TickTrees};

use super::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Walk(u32);

#[derive(Event, Clone)]
struct Bell;

#[derive(Resource)]
struct Level;

type Cx<'a> = Context<'a, (), Res<'static, Level>>;

fn started<T: for<'a> Tree<Keys, Cx<'a>> + Send + Sync + 'static>(tree: T) -> (App, Entity) {
    let mut app = app();
    app.insert_resource(Level).add_plugins(TreePlugin::<T, Keys, Cx>::new(Update).broadcast::<Bell>());
    let agent = spawn(&mut app, tree);
    app.update();
    (app, agent)
}

/// The component's value, which is there just when the job is.
fn walk(app: &App, agent: Entity) -> Option<u32> {
    let walk = app.world().get::<Walk>(agent).map(|walk| walk.0);
    assert_eq!(walk.is_some(), app.world().entity(agent).contains::<Job<Walk>>());
    walk
}

fn job(app: &App, agent: Entity) -> Job<Walk> {
    *get(app, agent)
}

fn command(app: &mut App, queue: impl FnOnce(&mut Commands<'_, '_>)) {
    queue(&mut app.world_mut().commands());
    app.world_mut().flush();
}

fn set_count(app: &mut App, agent: Entity, count: u32) {
    app.world_mut().get_mut::<Keys>(agent).unwrap().count = count;
}

bt! {
    #[derive(Clone)]
    tree Walker for Keys {
        Sequence[
            Selector[Sequence[Delegate::<Walk>(Walk(count + 5)), Let(1, => count)], Let(2, => count)],
            WaitFor::<u8>,
        ]
    }
}

#[test]
fn the_agent_sleeps_until_a_system_reports() {
    fn check<T: for<'a> Tree<Keys, Cx<'a>> + Clone + Send + Sync + 'static>(tree: T) {
        for (succeeds, wanted) in [(true, 1), (false, 2)] {
            let (mut app, agent) = started(tree.clone());
            run(&mut app, 2);
            assert_eq!((walk(&app, agent), get::<Brain<T>>(&app, agent).next_tick()), (Some(5), Wake::OnEvent));
            let job = job(&app, agent);
            command(&mut app, |commands| if succeeds { job.succeed(commands) } else { job.fail(commands) });
            assert_eq!(walk(&app, agent), None);
            command(&mut app, |commands| if succeeds { job.fail(commands) } else { job.succeed(commands) });
            app.update();
            assert_eq!(count(&app, agent), wanted);
        }
    }

    check(Walker::new());
    #[cfg(feature = "script")]
    {
        type GoWalk<'a> = Delegate<'a, Walk>;
        bt_script::dictionary! { Walkers { nodes: [GoWalk], types: [Walk, Bell], functions: [walk = Walk] } }
        let text = "Sequence[Selector[Sequence[GoWalk(walk(count + 5)), Let(1, => count)], Let(2, => count)], WaitFor::<Bell>]";
        check(bt_script::Script::<Keys, Walkers>::parse("walker.bt", text).unwrap().instance());
    }
}

#[test]
fn removing_the_component_fails_the_leaf_unless_a_report_follows() {
    for (reports, wanted) in [(false, 2), (true, 1)] {
        let (mut app, agent) = started(Walker::new());
        let job = job(&app, agent);
        app.world_mut().entity_mut(agent).remove::<Walk>();
        if reports {
            command(&mut app, |commands| job.succeed(commands));
        }
        app.update();
        assert_eq!((count(&app, agent), walk(&app, agent)), (wanted, None));
    }
}

#[test]
fn the_component_goes_however_the_tree_is_lost() {
    let ways: [fn(&mut EntityWorldMut); 4] = [
        |agent| _ = agent.remove::<Brain<Walker>>(),
        |agent| _ = agent.remove::<Keys>(),
        |agent| _ = agent.insert(Brain::new(Walker::new())),
        |agent| {
            agent.world_scope(|world| world.remove_resource::<Level>());
            agent.remove::<Brain<Walker>>();
        },
    ];
    for (way, lose) in ways.into_iter().enumerate() {
        let (mut app, agent) = started(Walker::new());
        lose(&mut app.world_mut().entity_mut(agent));
        assert_eq!(walk(&app, agent), None, "way {way}");
    }

    let (mut app, agent) = started(Walker::new());
    let job = job(&app, agent);
    app.world_mut().despawn(agent);
    command(&mut app, |commands| job.succeed(commands));
}

#[test]
fn a_tree_that_is_lost_in_the_frame_of_its_start_leaves_nothing() {
    #[action]
    fn resign(cx: &mut Cx<'_>) {
        cx.commands(|mut commands| _ = commands.entity(cx.entity).remove::<Brain<Quitter>>());
    }

    bt! { tree Quitter for Keys in Cx<'_> { Sequence[resign, Delegate::<Walk>(Walk(1))] } }

    let (app, agent) = started(Quitter::new());
    assert_eq!(walk(&app, agent), None);
}

#[test]
fn a_later_run_takes_over_and_ignores_the_reports_of_the_earlier() {
    bt! {
        tree Fickle for Keys {
            ReactiveSelector[
                Sequence[Check(count == 1), Timeout(300ms)< Delegate::<Walk>(Walk(1)) >],
                Sequence[Check(count == 0), Delegate::<Walk>(Walk(0))],
            ]
        }
    }

    #[derive(Resource, Default)]
    struct Begun(Vec<u32>);

    let (mut app, agent) = started(Fickle::new());
    let note = |new: Query<&Walk, Added<Walk>>, mut begun: ResMut<Begun>| begun.0.extend(new.iter().map(|walk| walk.0));
    app.init_resource::<Begun>().add_systems(Update, note.after(TickTrees)).update();
    let earlier = job(&app, agent);
    set_count(&mut app, agent, 1);
    app.update();
    command(&mut app, |commands| earlier.succeed(commands));
    run(&mut app, 2);
    assert_eq!(walk(&app, agent), Some(1));
    assert_eq!(app.world().resource::<Begun>().0, [0, 1]);
    app.update();
    assert_eq!(walk(&app, agent), None);
}

#[test]
fn of_two_leaves_that_run_together_the_earlier_fails() {
    bt! {
        tree Torn for Keys {
            Parallel[Selector[Delegate::<Walk>(Walk(1)), Let(7, => count)], Delegate::<Walk>(Walk(2))]
        }
    }

    let (mut app, agent) = started(Torn::new());
    run(&mut app, 2);
    assert_eq!((count(&app, agent), walk(&app, agent)), (7, Some(2)));
}

#[test]
fn a_report_outlasts_an_event_and_a_spell_of_being_disabled() {
    bt! {
        tree Listener for Keys { Race[Listen::<Bell>< Succeed >, Sequence[Delegate::<Walk>(Walk(1)), Let(1, => count)]] }
    }

    let (mut app, agent) = started(Listener::new());
    let job = job(&app, agent);
    app.world_mut().entity_mut(agent).insert(Disabled);
    command(&mut app, |commands| job.succeed(commands));
    app.update();
    app.world_mut().entity_mut(agent).remove::<Disabled>();
    app.world_mut().trigger(Bell);
    app.update();
    assert_eq!(count(&app, agent), 1);
}

#[test]
fn a_copy_of_the_agent_gets_a_job_of_its_own() {
    let (mut app, agent) = started(Walker::new());
    let [copy, halted] = [(); 2].map(|()| {
        let copy = app.world_mut().entity_mut(agent).clone_and_spawn();
        app.world_mut().entity_mut(copy).insert(Keys::default()).id()
    });
    app.world_mut().entity_mut(halted).remove::<Brain<Walker>>();
    assert_eq!(walk(&app, halted), None);
    app.update();
    let job = job(&app, copy);
    command(&mut app, |commands| job.succeed(commands));
    app.update();
    assert_eq!([agent, copy].map(|agent| (count(&app, agent), walk(&app, agent))), [(0, Some(5)), (1, None)]);
}
