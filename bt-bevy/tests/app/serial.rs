//! Agents that tick in turn.

use bt_bevy::{TickTrees, Watch};
use bt_core::inspect::Observer;

use super::*;

#[derive(Resource, Default)]
struct Order(Vec<Entity>);

#[derive(Resource, Blackboard)]
struct Purse {
    coins: u32,
}

#[derive(Component)]
struct Health(u32);

#[derive(Message)]
struct Struck(u32);

#[derive(Event, Clone)]
struct Bell;

#[derive(SystemParam)]
struct Arena<'w, 's> {
    order: ResMut<'w, Order>,
    victims: Query<'w, 's, &'static mut Health>,
    blows: MessageWriter<'w, Struck>,
    commands: Commands<'w, 's>,
}

type Cx<'a> = Context<'a, (), (), (ResMut<'static, Purse>, Arena<'static, 'static>)>;

#[action]
fn strike(cx: &mut Cx<'_>) {
    let arena = &mut cx.serial.1;
    arena.order.0.push(cx.entity);
    for mut health in &mut arena.victims {
        health.0 -= 1;
        arena.blows.write(Struck(health.0));
    }
    arena.commands.entity(cx.entity).try_remove::<Diary>();
}

bt! {
    tree Fighter for Keys in Cx<'_> {
        global coins: u32;
        Parallel[Forever< Sequence[strike, Let(coins + 1, => coins)] >, Listen::<Bell>< strike >]
    }
}

fn arena() -> App {
    let mut app = app();
    app.add_plugins(TreePlugin::<Fighter, Keys, Cx>::new(Update).broadcast::<Bell>());
    app.init_resource::<Order>().insert_resource(Purse { coins: 0 }).add_message::<Struck>();
    app
}

#[test]
fn leaves_write_resources_other_entities_and_messages() {
    let mut app = arena();
    let reader = |mut blows: MessageReader<Struck>| assert!(blows.read().map(|blow| blow.0).eq([9, 8, 7]));
    app.add_systems(Update, reader.after(TickTrees));
    let agents = [(); 3].map(|()| spawn(&mut app, Fighter::new()));
    app.world_mut().entity_mut(agents[1]).insert(Health(10));
    app.update();
    assert_eq!(get::<Health>(&app, agents[1]).0, 7);
    assert_eq!(app.world().resource::<Purse>().coins, 3);
    assert!(!app.world().entity(agents[0]).contains::<Diary>());
}

#[test]
fn a_parameter_that_holds_nothing_keeps_agents_on_the_main_thread() {
    type OnMain<'a> = Context<'a, (), (), bevy_ecs::system::NonSendMarker>;

    thread_local!(static TICKS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

    #[action]
    fn note() {
        TICKS.set(TICKS.get() + 1);
    }

    bt! { tree Noter for Keys { note } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Noter, Keys, OnMain>::new(Update));
    (0..100).for_each(|_| _ = spawn(&mut app, Noter::new()));
    app.update();
    assert_eq!(TICKS.get(), 100);
}

#[test]
fn agents_keep_the_order_of_their_spawning_whatever_befalls_them() {
    struct Deaf;
    impl Observer for Deaf {}

    let mut app = arena();
    let ids: Vec<_> = (0..200).map(|_| app.world_mut().spawn_empty().id()).collect();
    let mut agents: Vec<_> = ids.into_iter().rev().collect();
    for &agent in &agents {
        app.world_mut().entity_mut(agent).insert((Brain::new(Fighter::new()), Keys::default()));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let at = random.usize(..agents.len());
        let mut agent = app.world_mut().entity_mut(agents[at]);
        match random.u8(..5) {
            0 => _ = agent.insert(Name::new("named")),
            1 => _ = agent.insert(Watch::<Fighter>::new(Deaf)),
            2 => _ = agent.insert((Brain::new(Fighter::new()), Keys::default())),
            3 => agents.push(spawn(&mut app, Fighter::new())),
            _ => _ = app.world_mut().despawn(agents.remove(at)),
        }
        app.update();
        app.world_mut().trigger(Bell);
        assert_eq!(std::mem::take(&mut app.world_mut().resource_mut::<Order>().0), agents.repeat(2));
    }
}
