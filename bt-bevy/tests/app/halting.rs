use bevy_ecs::entity_disabling::Disabled;

use super::*;

bt! { tree Worker for Keys in Cx<'_> { Work } }

fn working() -> (App, Entity) {
    let mut app = app();
    app.add_plugins(TreePlugin::<Worker, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Worker::new());
    app.update();
    (app, agent)
}

#[test]
fn every_way_of_losing_a_tree_halts_it_once_with_its_components() {
    let ways: [fn(EntityWorldMut); 7] = [
        |agent| agent.despawn(),
        |mut agent| _ = agent.remove::<Brain<Worker>>(),
        |mut agent| _ = agent.remove::<Keys>(),
        |mut agent| _ = agent.clear(),
        |mut agent| _ = agent.insert(Brain::new(Worker::new())),
        |mut agent| _ = agent.insert(Disabled).remove::<Brain<Worker>>(),
        |agent| {
            let child = agent.id();
            let world = agent.into_world_mut();
            let parent = world.spawn_empty().add_child(child).id();
            world.despawn(parent);
        },
    ];
    for (way, lose) in ways.into_iter().enumerate() {
        let (mut app, agent) = working();
        lose(app.world_mut().entity_mut(agent));
        app.update();
        assert_eq!(stopped(&app), [["tick", "halt"]], "way {way}");
    }
}

#[test]
fn an_agent_that_the_game_has_disabled_in_its_own_way_is_halted() {
    #[derive(Component)]
    struct Frozen;

    let mut app = app();
    app.world_mut().register_disabling_component::<Frozen>();
    app.add_plugins(TreePlugin::<Worker, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Worker::new());
    app.update();
    app.world_mut().entity_mut(agent).insert(Frozen);
    app.update();
    app.world_mut().despawn(agent);
    assert_eq!(stopped(&app), [["tick", "halt"]]);
}

#[test]
fn a_new_blackboard_does_not_halt_the_tree() {
    let (mut app, agent) = working();
    app.world_mut().entity_mut(agent).insert(Keys { count: 1 });
    app.update();
    assert_eq!(get::<Diary>(&app, agent).0, ["tick", "tick"]);
}

#[test]
fn a_disabled_agent_pauses_and_resumes() {
    let (mut app, agent) = working();
    app.world_mut().entity_mut(agent).insert(Disabled);
    run(&mut app, 3);
    app.world_mut().entity_mut(agent).remove::<Disabled>();
    app.update();
    assert_eq!(get::<Diary>(&app, agent).0, ["tick", "tick"]);
}

#[test]
fn an_agent_that_despawns_itself_is_halted() {
    #[action]
    fn vanish(cx: &mut Cx<'_>) {
        cx.commands(|mut commands| commands.entity(cx.entity).despawn());
    }

    bt! { tree Ghost for Keys in Cx<'_> { Sequence[vanish, Work] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Ghost, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Ghost::new());
    app.update();
    assert!(app.world().get_entity(agent).is_err());
    assert_eq!(stopped(&app), [["tick", "halt"]]);
}

#[test]
fn a_halt_may_despawn_another_agent() {
    type Cx<'a> = Context<'a, Option<&'static ChildOf>>;

    #[action]
    fn topple(cx: &mut Cx<'_>) {
        let parent = cx.agent.map(ChildOf::parent);
        cx.commands(|mut commands| {
            commands.queue(|world: &mut World| world.resource_mut::<Stopped>().0.push(vec!["fell"]));
            parent.inspect(|&parent| commands.entity(parent).try_despawn());
        });
    }

    bt! { tree Domino for Keys in Cx<'_> { Finally[Wait(1h), topple] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Domino, Keys, Cx>::new(Update));
    let row = [(); 3].map(|()| spawn(&mut app, Domino::new()));
    row.windows(2).for_each(|pair| _ = app.world_mut().entity_mut(pair[0]).insert(ChildOf(pair[1])));
    app.update();
    app.world_mut().despawn(row[0]);
    assert_eq!(stopped(&app), [["fell"]; 3]);
}
