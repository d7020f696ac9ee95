use bt_bevy::TreePlugin;

use super::*;

#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    damage: u32,
}

#[derive(Event, Clone)]
struct Dawn;

bt! {
    tree Victim for Keys {
        let hit: Hit = Hit { entity: Entity::PLACEHOLDER, damage: 0 };
        Listen::<Hit>(=> hit)< Let(count + hit.damage, => count) >
    }

    tree Sleeper for Keys { Sequence[WaitFor::<Dawn>, Let(count + 1, => count)] }
}

#[test]
fn each_entity_event_reaches_its_target_at_once() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Victim, Keys, Context>::new(Update).listen::<Hit>());
    let ([entity, bystander], rock) =
        ([(); 2].map(|()| spawn(&mut app, Victim::new())), app.world_mut().spawn_empty().id());
    app.update();
    for (entity, damage) in [(entity, 3), (rock, 100), (entity, 4)] {
        app.world_mut().trigger(Hit { entity, damage });
    }
    assert_eq!([entity, bystander].map(|agent| count(&app, agent)), [7, 0]);
    assert_eq!(
        [entity, bystander].map(|agent| app.world().entity(agent).get_ref::<Keys>().unwrap().is_changed()),
        [true, false]
    );
    assert_eq!(get::<Brain<Victim>>(&app, entity).next_tick(), Wake::OnEvent);
}

#[test]
fn a_broadcast_wakes_all_who_wait_and_is_not_queued() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Sleeper, Keys, Context>::new(Update).broadcast::<Dawn>());
    let [first, second] = [(); 2].map(|()| spawn(&mut app, Sleeper::new()));
    run(&mut app, 3);
    let late = spawn(&mut app, Sleeper::new());
    app.world_mut().trigger(Dawn);
    run(&mut app, 3);
    assert_eq!([first, second, late].map(|agent| count(&app, agent)), [1, 1, 0]);
}

#[test]
fn a_leaf_can_trigger_an_event_for_another_tree() {
    #[action]
    fn crow(cx: &mut Cx<'_>) {
        cx.commands(|mut commands| commands.trigger(Dawn));
    }

    bt! { tree Rooster for Keys in Cx<'_> { Sequence[Wait(100ms), crow, Wait(1h)] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Sleeper, Keys, Context>::new(Update).broadcast::<Dawn>());
    app.add_plugins(TreePlugin::<Rooster, Keys, Cx>::new(Update));
    let sleeper = spawn(&mut app, Sleeper::new());
    spawn(&mut app, Rooster::new());
    run(&mut app, 5);
    assert_eq!(count(&app, sleeper), 1);
}
