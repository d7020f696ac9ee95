use bt_bevy::Dispatch;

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
    let [entity, bystander] = [(); 2].map(|()| spawn(&mut app, Victim::new()));
    let rock = app.world_mut().spawn_empty().id();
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

#[test]
fn messages_arrive_before_the_tick_in_the_order_of_their_types() {
    #[derive(Message, Clone)]
    struct Digit(Entity, u32);

    #[derive(Message, Clone)]
    struct Double;

    bt! {
        tree Adder for Keys {
            let digit: Digit = Digit(Entity::PLACEHOLDER, 0);
            Race[
                Listen::<Digit>(=> digit)< Let(count * 10 + digit.1, => count) >,
                Sequence[WaitFor::<Double>, Let(count + 1000, => count)],
                Listen::<Double>< Let(count * 2, => count) >,
            ]
        }
    }

    let mut app = app();
    let plugin = TreePlugin::<Adder, Keys, Context>::new(Update);
    app.add_plugins(plugin.listen_messages(|digit: &Digit| digit.0).broadcast_messages::<Double>());
    let [first, second] = [(); 2].map(|()| spawn(&mut app, Adder::new()));
    app.update();
    app.world_mut().write_message(Double);
    app.world_mut().write_message_batch([Digit(first, 1), Digit(second, 4), Digit(first, 2)]);
    for _ in 0..3 {
        app.update();
        assert_eq!([first, second].map(|agent| count(&app, agent)), [1024, 1008]);
    }
}

/// Each agent hears a "hit" for the target 7, and waits for "dawn".
fn hear_named_events<T: for<'a> Tree<Keys, Context<'a>> + Send + Sync + 'static>(tree: impl Fn() -> T) {
    let mut app = app();
    app.add_plugins(TreePlugin::<T, Keys, Context>::new(Update));
    let agents = [(); 2].map(|()| spawn(&mut app, tree()));
    app.update();
    let hit = |target: u8, damage: u32| Dispatch::new("hit").target(target).arg(damage);
    for event in [hit(7, 1), hit(8, 20), hit(7, 300).to(agents[1])] {
        app.world_mut().trigger(event);
    }
    run(&mut app, 2);
    assert_eq!(agents.map(|agent| count(&app, agent)), [1, 301]);

    app.world_mut().trigger(Dispatch::new(String::from("dawn")).to(agents[0]));
    app.update();
    assert_eq!(agents.map(|agent| count(&app, agent)), [0, 301]);
}

#[test]
fn named_events_reach_their_listeners_and_wake_those_who_wait() {
    macro_rules! check {
        ($($tree:tt)*) => {
            bt! { tree Named for Keys { $($tree)* } }
            hear_named_events(Named::new);
            #[cfg(feature = "script")]
            {
                bt_script::dictionary! { Listeners {} }
                let script = bt_script::Script::<Keys, Listeners>::parse("named.bt", stringify!($($tree)*)).unwrap();
                hear_named_events(|| script.instance());
            }
        };
    }

    check! {
        let blow: u32 = 0;
        Sequence[
            behavior3::Listen("hit", let me: u8 = 7, arg0 => blow)< Let(count + blow, => count) >,
            behavior3::WaitForEvent("dawn"),
            Let(0, => count),
        ]
    }
}
