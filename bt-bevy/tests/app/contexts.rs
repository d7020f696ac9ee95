//! What leaves reach of the world.

use bevy_ecs::query::QueryData;

use super::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Apple;

#[derive(Resource)]
struct Reach(f32);

#[test]
fn leaves_reach_components_resources_queries_and_commands() {
    type Apples = Query<'static, 'static, (Entity, &'static Position), (With<Apple>, Without<Keys>)>;
    type Cx<'a> = Context<'a, (&'static mut Position, Option<&'static Name>), (Res<'static, Reach>, Apples)>;

    #[action]
    fn eat(cx: &mut Cx<'_>) -> bool {
        let (position, name) = &mut cx.agent;
        let (reach, apples) = cx.shared;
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
fn a_context_may_be_made_of_derived_structs() {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct Haste(f32);

    #[derive(QueryData)]
    #[query_data(mutable)]
    struct Body {
        position: &'static mut Position,
        haste: Option<&'static Haste>,
    }

    #[derive(SystemParam)]
    struct Orchard<'w, 's> {
        reach: Res<'w, Reach>,
        apples: Query<'w, 's, &'static Position, (With<Apple>, Without<Keys>)>,
    }

    type Cx<'a> = Context<'a, Body, Orchard<'static, 'static>>;

    #[action]
    fn approach(cx: &mut Cx<'_>) {
        let gap = cx.shared.apples.single().unwrap().0 - cx.agent.position.0;
        cx.agent.position.0 += gap.min(cx.shared.reach.0 * cx.agent.haste.map_or(1.0, |haste| haste.0));
    }

    bt! { tree Picker for Keys in Cx<'_> { approach } }

    let mut app = app();
    app.insert_resource(Reach(2.0)).add_plugins(TreePlugin::<Picker, Keys, Cx>::new(Update));
    app.world_mut().spawn((Apple, Position(7.0)));
    let [slow, quick] =
        [(); 2].map(|()| app.world_mut().spawn((Brain::new(Picker::new()), Keys::default(), Position(0.0))).id());
    app.world_mut().entity_mut(quick).insert(Haste(2.0));
    run(&mut app, 2);
    assert_eq!([slow, quick].map(|agent| get::<Position>(&app, agent).0), [4.0, 7.0]);
}

#[test]
fn agents_wait_for_a_single_that_they_share() {
    type Cx<'a> = Context<'a, (), Single<'static, 'static, &'static Position, With<Apple>>>;

    let mut app = app();
    app.add_plugins(TreePlugin::<Count, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Count::new());
    run(&mut app, 2);
    app.world_mut().spawn((Apple, Position(0.0)));
    app.update();
    assert_eq!(count(&app, agent), 1);
}

#[derive(Resource, Blackboard)]
struct Counter {
    tickets: u32,
}

type Queueing<'a> = Context<'a, (), (), ResMut<'static, Counter>>;

/// 500 agents take a ticket, sleep for 200 ms, take another, and give one back when they are halted.
fn take_tickets<T: for<'a> Tree<Keys, Queueing<'a>> + Send + Sync + 'static>(tree: impl Fn() -> T) {
    let mut app = app();
    app.insert_resource(Counter { tickets: 0 }).add_plugins(TreePlugin::<T, Keys, Queueing>::new(Update));
    let agents: Vec<_> = (0..500).map(|_| spawn(&mut app, tree())).collect();
    let tickets = |app: &App| agents.iter().map(|&agent| count(app, agent)).collect::<Vec<_>>();
    run(&mut app, 2);
    assert_eq!(tickets(&app), Vec::from_iter(1..=500));
    run(&mut app, 2);
    assert_eq!(tickets(&app), Vec::from_iter(501..=1000));
    app.world_mut().despawn(agents[0]);
    assert_eq!(app.world().resource::<Counter>().tickets, 999);
}

#[test]
fn agents_take_turns_at_global_keys() {
    macro_rules! check {
        ($($tree:tt)*) => {
            bt! { tree Customer for Keys { $($tree)* } }
            take_tickets(Customer::new);
            #[cfg(feature = "script")]
            {
                bt_script::dictionary! { Customers { context: [Clock, Globals<Counter>] } }
                let script = bt_script::Script::<Keys, Customers>::parse("shop.bt", stringify!($($tree)*)).unwrap();
                take_tickets(|| script.instance());
            }
        };
    }

    check! {
        global tickets: u32;
        Finally[
            Forever< Sequence[Let(tickets + 1, => tickets), Let(tickets, => count), Wait(200ms)] >,
            Let(tickets - 1, => tickets),
        ]
    }
}
