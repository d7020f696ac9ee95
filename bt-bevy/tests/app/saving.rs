//! Saving and restoring whole agents.

use bt_bevy::{Delegate, Job};
use bt_core::snapshot::{Lost, Snapshot};

use super::*;

#[derive(Component, Clone)]
struct Dig;

fn game<T: for<'a> Tree<Keys, Cx<'a>> + Send + Sync + 'static>(frames: u32) -> App {
    let mut app = app();
    app.add_plugins(TreePlugin::<T, Keys, Cx>::new(Update));
    run(&mut app, frames);
    app
}

fn save<T: Snapshot + Send + Sync + 'static>(app: &App, agent: Entity) -> String {
    serde_json::to_string(&Brain::<T>::save::<Keys>(app.world(), agent).unwrap()).unwrap()
}

fn restore<T>(app: &mut App, agent: Entity, tree: T, saved: &str) -> Result<Lost>
where
    T: Snapshot + Send + Sync + 'static,
{
    Brain::restore::<Keys>(&mut app.world_mut().entity_mut(agent), tree, serde_json::from_str(saved)?)
}

/// An entity whose id no agent of another test app has.
fn body(app: &mut App) -> Entity {
    app.world_mut().spawn_empty();
    app.world_mut().spawn(Diary::default()).id()
}

fn counts(app: &mut App, agent: Entity) -> [u32; 12] {
    [(); 12].map(|()| {
        app.update();
        count(app, agent)
    })
}

bt! {
    tree Gambler for Keys { Sequence[Random(0, 4_000_000_000, => count), Wait(400ms)] }
    tree Patched for Keys { Selector[Check(1 > 2), Sequence[Random(0, 4_000_000_000, => count), Wait(400ms)]] }
    tree Digger for Keys { Sequence[Delegate::<Dig>(Dig), Let(count + 1, => count)] }
    tree Toiler for Keys in Cx<'_> { Work }
}

#[test]
fn an_agent_goes_on_as_it_would_have_in_a_patched_game_with_another_clock() {
    let mut first = game::<Gambler>(0);
    let agent = spawn(&mut first, Gambler::new());
    run(&mut first, 7);

    let mut second = game::<Patched>(30);
    let restored = body(&mut second);
    assert_ne!(restored, agent);
    assert!(restore(&mut second, restored, Patched::new(), &save::<Gambler>(&first, agent)).unwrap().is_empty());
    second.update();
    first.update();
    assert_eq!(get::<Brain<Patched>>(&second, restored).next_tick(), Wake::At(Timestamp::from_millis(3_200)));

    // A save of a restored agent has the first one's stream too, and may be restored over it.
    let again = save::<Patched>(&second, restored);
    let wanted = counts(&mut first, agent);
    assert_ne!(wanted[0], wanted[11]);
    assert_eq!(counts(&mut second, restored), wanted);
    restore(&mut second, restored, Patched::new(), &again).unwrap();
    assert_eq!(counts(&mut second, restored), wanted);
}

#[test]
fn a_job_is_handed_out_again_and_a_tree_that_has_run_once_stays_stopped() {
    let mut app = game::<Digger>(0);
    let agent = app.world_mut().spawn((Brain::new(Digger::new()).once(), Keys::default(), Diary::default())).id();
    app.update();
    let saved = save::<Digger>(&app, agent);
    let restored = body(&mut app);
    restore(&mut app, restored, Digger::new(), &saved).unwrap();
    app.update();
    let job = *get::<Job<Dig>>(&app, restored);
    job.succeed(&mut app.world_mut().commands());
    app.world_mut().flush();
    run(&mut app, 2);
    assert_eq!([agent, restored].map(|agent| count(&app, agent)), [0, 1]);

    let saved = save::<Digger>(&app, restored);
    restore(&mut app, agent, Digger::new(), &saved).unwrap();
    app.update();
    assert!(!app.world().entity(agent).contains::<Dig>());
    assert_eq!(get::<Brain<Digger>>(&app, agent).status(), Some(Status::Success));
}

#[test]
fn a_bad_save_is_refused_with_its_cause_and_changes_nothing() {
    let mut app = game::<Toiler>(0);
    let agent = spawn(&mut app, Toiler::new());
    app.update();
    let saved = save::<Toiler>(&app, agent);
    for end in 0..saved.len() {
        assert!(restore(&mut app, agent, Toiler::new(), &saved[..end]).is_err());
    }
    let later = saved.replacen('1', "2", 1);
    let damaged = saved.replace("Work", "Wait");
    for (bad, cause) in
        [(later, "has version 2"), (damaged, "is damaged"), (r#"{"version": 1}"#.into(), "`blackboard`")]
    {
        let error = restore(&mut app, agent, Toiler::new(), &bad).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(stopped(&app).is_empty());
    let brainless = body(&mut app);
    let error = Brain::<Toiler>::save::<Keys>(app.world(), brainless).err().unwrap().to_string();
    assert!(error.contains("has no `bt_bevy::brain::Brain<"), "{error}");

    restore(&mut app, agent, Toiler::new(), &saved).unwrap();
    assert_eq!(stopped(&app), [["tick", "halt"]]);
}

#[test]
fn a_stored_agent_of_version_1_goes_on() {
    let mut first = game::<Gambler>(0);
    let agent = spawn(&mut first, Gambler::new());
    run(&mut first, 7);

    let mut second = game::<Gambler>(30);
    let restored = body(&mut second);
    let stored = std::fs::read_to_string("tests/app/saved-agent-v1.json").unwrap();
    assert!(restore(&mut second, restored, Gambler::new(), &stored).unwrap().is_empty());
    assert_eq!(counts(&mut second, restored), counts(&mut first, agent));
}

#[cfg(feature = "script")]
#[test]
fn a_compiled_agent_is_restored_as_a_script() {
    bt_script::dictionary! { Gamblers { context: [Clock, RandomBits] } }

    let mut first = game::<Gambler>(0);
    let agent = spawn(&mut first, Gambler::new());
    run(&mut first, 2);
    let text = "Sequence[Random(0, 4_000_000_000, => count), Wait(400ms)]";
    let script = bt_script::Script::<Keys, Gamblers>::parse("gambler.bt", text).unwrap();
    let mut second = game::<bt_script::Instance<Keys, Gamblers>>(5);
    let restored = body(&mut second);
    restore(&mut second, restored, script.instance(), &save::<Gambler>(&first, agent)).unwrap();
    assert_eq!(counts(&mut second, restored), counts(&mut first, agent));
}
