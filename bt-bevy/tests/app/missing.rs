//! Events and halts that come while a part of the context is missing.

use bt_bevy::{Dispatch, TickTrees};

use super::*;

#[derive(Resource)]
struct Level;

#[derive(Component)]
struct Player;

#[derive(EntityEvent, Clone)]
struct Poke {
    entity: Entity,
}

#[derive(Event, Message, Clone)]
struct Bell;

type InLevel<'a> = Context<'a, &'static mut Diary, Res<'static, Level>>;
type WritesLevel<'a> = Context<'a, &'static mut Diary, (), ResMut<'static, Level>>;
type SeesPlayer<'a> = Context<'a, &'static mut Diary, Single<'static, 'static, Entity, With<Player>>>;

fn trigger_all(app: &mut App, entity: Entity) {
    app.world_mut().trigger(Poke { entity });
    app.world_mut().trigger(Bell);
    app.world_mut().trigger(Dispatch::new("hit"));
    app.world_mut().trigger(Dispatch::new("hit").to(entity));
}

macro_rules! between_levels {
    ($test:ident, $tree:ident, $context:ident, $cause:literal) => {
        #[test]
        fn $test() {
            bt! { tree $tree for Keys in $context<'_> { Work } }

            let mut app = app();
            let plugin = TreePlugin::<$tree, Keys, $context>::new(Update).listen::<Poke>().broadcast::<Bell>();
            app.add_plugins(plugin.broadcast_messages::<Bell>());
            app.configure_sets(Update, TickTrees.run_if(resource_exists::<Level>));

            // Before start-up nothing runs, so nothing is lost.
            let [unstarted, despawned, replaced, stripped, survivor] = [(); 5].map(|()| spawn(&mut app, $tree::new()));
            trigger_all(&mut app, unstarted);
            app.world_mut().despawn(unstarted);
            assert_eq!(logged(stringify!($tree)), [""; 0]);

            let player = app.insert_resource(Level).world_mut().spawn(Player).id();
            app.update();
            app.world_mut().remove_resource::<Level>();
            app.world_mut().despawn(player);
            (0..3).for_each(|_| trigger_all(&mut app, survivor));
            let lost = logged(stringify!($tree));
            assert_eq!(lost.len(), 3, "each observer warns once: {lost:?}");
            assert!(lost.iter().all(|message| message.contains("cannot hear") && message.contains($cause)), "{lost:?}");

            app.world_mut().write_message(Bell);
            app.world_mut().despawn(despawned);
            app.world_mut().entity_mut(replaced).insert(Brain::new($tree::new()));
            app.world_mut().entity_mut(stripped).remove::<Keys>();
            app.update();
            let unhalted = logged(stringify!($tree));
            assert_eq!(unhalted.len(), 3, "{unhalted:?}");
            for (message, agent) in unhalted.iter().zip([despawned, replaced, stripped]) {
                assert!(message.contains(&format!("of {agent}: ")) && message.contains($cause), "{message}");
            }

            app.insert_resource(Level).world_mut().spawn(Player);
            app.update();
            app.world_mut().despawn(survivor);
            assert_eq!(stopped(&app), [["tick", "tick", "halt"]]);
        }
    };
}

between_levels!(a_missing_resource_is_logged, Sentry, InLevel, "Resource does not exist");
between_levels!(a_missing_serial_resource_is_logged, Mason, WritesLevel, "Resource does not exist");
between_levels!(a_missing_single_is_logged, Stalker, SeesPlayer, "No matching entities");

#[test]
fn a_halt_without_a_component_of_the_context_is_logged() {
    bt! { tree Amnesiac for Keys in Cx<'_> { Work } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Amnesiac, Keys, Cx>::new(Update));
    let [whole, forgetful] = [(); 2].map(|()| spawn(&mut app, Amnesiac::new()));
    app.update();
    app.world_mut().despawn(whole);
    app.world_mut().entity_mut(forgetful).remove::<Diary>();
    app.world_mut().despawn(forgetful);
    let [message] = logged("Amnesiac").try_into().unwrap();
    assert!(message.contains(&format!("of {forgetful}: it lacks")), "{message}");
}

#[test]
fn an_agent_that_lacks_a_component_of_the_context_is_logged_once() {
    #[derive(Component)]
    struct Legs;
    type Walking<'a> = Context<'a, &'static Legs>;

    bt! { tree Walker for Keys { Let(count + 1, => count) } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Walker, Keys, Walking>::new(Update));
    let walker = app.world_mut().spawn((Brain::new(Walker::new()), Keys::default(), Legs)).id();
    app.update();
    assert_eq!(logged("Legs"), [""; 0]);

    let legless = app.world_mut().spawn((Brain::new(Walker::new()), Keys::default())).id();
    run(&mut app, 2);
    let [message] = logged("Legs").try_into().unwrap();
    assert!(message.contains(&format!("of {legless} gets no tick")), "{message}");
    assert_eq!([walker, legless].map(|agent| count(&app, agent)), [3, 0]);
}
