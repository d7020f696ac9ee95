//! Bevy's cloning and moving of components.

use super::*;

fn copy_of(app: &mut App, agent: Entity) -> Entity {
    let keys = Keys { count: count(app, agent) };
    let copy = app.world_mut().entity_mut(agent).clone_and_spawn();
    app.world_mut().entity_mut(copy).insert((keys, Diary::default())).id()
}

#[test]
fn a_copy_goes_on_from_where_the_agent_was() {
    fn check<T: for<'a> Tree<Keys, Cx<'a>> + Send + Sync + 'static>(tree: T) {
        let mut app = app();
        app.add_plugins(TreePlugin::<T, Keys, Cx>::new(Update));
        let agent = spawn(&mut app, tree);
        run(&mut app, 2);
        let copy = copy_of(&mut app, agent);
        app.update();
        assert_eq!([agent, copy].map(|agent| count(&app, agent)), [1; 2]);
        app.update();
        assert_eq!([agent, copy].map(|agent| count(&app, agent)), [11; 2]);
    }

    macro_rules! check {
        ($($tree:tt)*) => {
            bt! { #[derive(Clone)] tree Sleeper for Keys { $($tree)* } }
            check(Sleeper::new());
            #[cfg(feature = "script")]
            {
                bt_script::dictionary! { Sleepers { context: [Clock] } }
                check(bt_script::Script::<Keys, Sleepers>::parse("sleeper.bt", stringify!($($tree)*)).unwrap().instance());
            }
        };
    }

    check!(Sequence[Let(count + 1, => count), Wait(300ms), Let(count + 10, => count)]);
}

bt! { tree Unique for Keys in Cx<'_> { Work } }

#[test]
fn a_tree_that_is_not_clone_is_left_out_with_a_warning_but_can_be_moved() {
    let mut app = app();
    app.add_plugins(TreePlugin::<Unique, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, Unique::new());
    app.update();
    let copy = copy_of(&mut app, agent);
    assert!(!app.world().entity(copy).contains::<Brain<Unique>>());
    assert_eq!(logged("Unique` is not known to be `Clone`").len(), 1);

    app.world_mut().entity_mut(agent).move_components::<Brain<Unique>>(copy);
    app.update();
    assert_eq!(stopped(&app), [["tick", "halt"]]);
    assert!(!app.world().entity(agent).contains::<Brain<Unique>>());
    assert_eq!(get::<Diary>(&app, copy).0, ["tick"]);
}
