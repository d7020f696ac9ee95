//! Following one agent.

use bt_bevy::Watch;
use bt_core::inspect::{NodeInfo, Observer};

use super::*;

#[derive(Event, Clone)]
struct Bell;

#[derive(Default)]
struct Heard(Vec<String>);

impl Observer for Heard {
    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.0.push(format!("{} {status:?}", node.name));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.0.push(format!("{} halted", node.name));
    }
}

#[test]
fn an_observer_hears_the_ticks_events_and_halts_of_its_agent_alone() {
    bt! { tree Guard for Keys { Sequence[Wait(200ms), Listen::<Bell>< Let(count + 1, => count) >] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Guard, Keys, Cx>::new(Update).broadcast::<Bell>());
    let agents @ [watched, _] = [(); 2].map(|()| spawn(&mut app, Guard::new()));
    app.update();
    app.world_mut().entity_mut(watched).insert(Watch::<Guard>::new(Heard::default()));
    run(&mut app, 3);
    app.world_mut().trigger(Bell);
    assert_eq!(agents.map(|agent| count(&app, agent)), [1; 2]);
    app.world_mut().entity_mut(watched).remove::<Brain<Guard>>();
    let mut watch = app.world_mut().get_mut::<Watch<Guard>>(watched).unwrap();
    assert_eq!(
        watch.observer_mut::<Heard>().unwrap().0,
        ["Wait Success", "Let Success", "Listen::<Bell> halted", "Sequence halted"]
    );
}

#[test]
fn a_watch_does_not_change_what_is_drawn() {
    bt! { tree Dice for Keys { Random(0, 4_000_000_000, => count) } }

    let draws = |is_watched: bool| {
        let mut app = app();
        app.add_plugins(TreePlugin::<Dice, Keys, Cx>::new(Update));
        let agent = spawn(&mut app, Dice::new());
        if is_watched {
            app.world_mut().entity_mut(agent).insert(Watch::<Dice>::new(Heard::default()));
        }
        [(); 3].map(|()| {
            app.update();
            count(&app, agent)
        })
    };
    assert_eq!(draws(true), draws(false));
}

#[cfg(feature = "view")]
#[test]
fn a_recording_has_the_ticks_that_the_agent_was_awake_for_and_its_keys() {
    #[derive(Component, Blackboard, Debug)]
    struct Shown {
        naps: u32,
    }

    bt! { tree Napper for Shown { Sequence[Wait(300ms), Let(naps + 41, => naps)] } }

    let mut app = app();
    app.add_plugins(TreePlugin::<Napper, Shown, Context>::new(Update));
    let watch = Watch::<Napper>::record::<Shown>(10);
    let agent = app.world_mut().spawn((Brain::new(Napper::new()), Shown { naps: 0 }, watch)).id();
    run(&mut app, 4);
    let recording = get::<Watch<Napper>>(&app, agent).recording().unwrap();
    assert_eq!(recording.ticks(), 0..2);
    let json = recording.to_json();
    assert!(json.contains("\"41\"") && json.contains("300000"), "{json}");
}

#[cfg(all(feature = "view", feature = "script"))]
#[test]
fn each_new_reason_is_logged_once_even_across_a_reload() {
    bt_script::dictionary! { Doubters { context: [Clock] } }
    type Doubter = bt_script::Instance<Keys, Doubters>;

    let script = bt_script::Script::<Keys, Doubters>::parse("doubter.bt", "Check(count > 7)").unwrap();
    let mut app = app();
    app.add_plugins(TreePlugin::<Doubter, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, script.instance());
    app.world_mut().entity_mut(agent).insert(Watch::<Doubter>::explain());
    run(&mut app, 3);
    let [message] = logged("doubter.bt").try_into().unwrap();
    assert!(message.starts_with(&format!("{agent}: ")) && message.contains("Check(count > 7)"), "{message}");

    script.replace("doubter.bt", "Sequence[Wait(200ms), Check(count == 0 && count > 8)]").unwrap();
    run(&mut app, 3);
    let failure = get::<Watch<Doubter>>(&app, agent).failure().unwrap();
    assert_eq!(failure.node().to_string(), "Check(count == 0 && count > 8)");
    assert_eq!(logged("doubter.bt").len(), 1);
}

#[cfg(all(feature = "view", feature = "script"))]
#[test]
fn explanations_go_on_after_an_edit_that_only_moves_the_tree() {
    bt_script::dictionary! { Movers { context: [Clock] } }
    type Mover = bt_script::Instance<Keys, Movers>;

    let text = "Selector[Check(count > 7), Sequence[Wait(200ms), Fail]]";
    let script = bt_script::Script::<Keys, Movers>::parse("mover.bt", text).unwrap();
    let mut app = app();
    app.add_plugins(TreePlugin::<Mover, Keys, Cx>::new(Update));
    let agent = spawn(&mut app, script.instance());
    app.world_mut().entity_mut(agent).insert(Watch::<Mover>::explain());
    run(&mut app, 1);
    script.replace("mover.bt", &format!("// A comment.\n{text}")).unwrap();
    run(&mut app, 8);
    let failure = get::<Watch<Mover>>(&app, agent).failure().unwrap();
    assert_eq!((failure.node().name, failure.node().line), ("Fail", 2));
    // The check failed two ticks before the tree did.
    assert!(failure.to_string().contains("Check(count > 7) failed"), "{failure}");
}
