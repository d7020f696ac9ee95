use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bt_bevy::{BrainScript, ScriptFile, ScriptRefused};
use bt_script::{Dictionary, Instance, dictionary};

use super::*;

#[derive(Event, Clone)]
struct Bell;

/// A disabling component of the game's own.
#[derive(Component)]
struct Frozen;

dictionary! { Guards { nodes: [Work], types: [Bell], context: [Clock, RandomBits, Logger] } }

type Guard = Instance<Keys, Guards>;

#[derive(Resource, Default)]
struct Refusals(Vec<String>);

/// An app whose asset folder is in memory, and is watched as a real one is.
struct Game {
    app: App,
    folder: Dir,
    report: Box<dyn Fn(AssetSourceEvent)>,
}

impl Game {
    fn new(files: &[(&str, &str)]) -> Self {
        struct Watcher;
        impl AssetWatcher for Watcher {}

        let mut app = app();
        app.world_mut().register_disabling_component::<Frozen>();
        let folder = Dir::default();
        let (give, take) = mpsc::channel();
        files.iter().for_each(|(path, text)| folder.insert_asset_text(Path::new(path), text));
        let root = folder.clone();
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        let source = source.with_watcher(move |events| give.send(events).ok().map(|()| Box::new(Watcher) as _));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins(AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() })
            .add_plugins(TreePlugin::<Guard, Keys, Cx>::new(Update).broadcast::<Bell>())
            .init_resource::<Refusals>()
            .add_systems(Update, |mut new: MessageReader<ScriptRefused>, mut all: ResMut<Refusals>| {
                all.0.extend(new.read().map(|refused| refused.error.to_string()));
            });
        let events = take.recv().unwrap();
        Self { app, folder, report: Box::new(move |event| events.try_send(event).unwrap()) }
    }

    fn load(&self, path: &'static str) -> Handle<ScriptFile> {
        self.app.world().resource::<AssetServer>().load(path)
    }

    fn spawn(&mut self, path: &'static str) -> Entity {
        self.spawn_as::<Guards>(path)
    }

    fn spawn_as<D: Dictionary>(&mut self, path: &'static str) -> Entity {
        let script = BrainScript::<Keys, D>::new(self.load(path));
        self.app.world_mut().spawn((script, Keys::default(), Diary::default())).id()
    }

    fn save(&self, path: &str, text: &str) {
        self.folder.insert_asset_text(Path::new(path), text);
        (self.report)(AssetSourceEvent::ModifiedAsset(path.into()));
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&App) -> bool) {
        let start = Instant::now();
        while !done(&self.app) {
            assert!(start.elapsed().as_secs() < 30, "gave up, with {:?}", self.app.world().resource::<Refusals>().0);
            self.app.update();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The one refusal that comes next.
    fn refusal(&mut self) -> String {
        self.until(|app| !app.world().resource::<Refusals>().0.is_empty());
        run(&mut self.app, 3);
        let [refusal] = std::mem::take(&mut self.app.world_mut().resource_mut::<Refusals>().0).try_into().unwrap();
        refusal
    }
}

#[test]
fn a_bad_edit_keeps_the_old_tree_and_a_good_one_halts_it() {
    let mut game = Game::new(&[("guard.bt", "Work")]);
    let guard = game.spawn("guard.bt");
    game.until(|app| !get::<Diary>(app, guard).0.is_empty());

    game.save("guard.bt", "Sequence[\n  Wrok]");
    let refusal = game.refusal();
    assert!(refusal.contains("guard.bt:2:3") && refusal.contains("`Work`"), "{refusal}");
    let ticks = get::<Diary>(&game.app, guard).0.len();
    let newcomer = game.spawn("guard.bt");
    game.app.update();
    assert_eq!([guard, newcomer].map(|agent| get::<Diary>(&game.app, agent).0.len()), [ticks + 1, 1]);
    assert!(stopped(&game.app).is_empty());

    game.save("guard.bt", "Let(7, => count)");
    game.until(|app| count(app, guard) == 7 && count(app, newcomer) == 7);
    assert_eq!(stopped(&game.app).len(), 2);
}

#[test]
fn editing_an_included_file_wakes_its_sleepers_alone() {
    let mut game = Game::new(&[
        ("ai/guard.bt", "include \"parts/rest.bt\""),
        ("ai/parts/rest.bt", "\u{feff}include \"../../mark.bt\"\r\nSequence[Subtree< Mark >, WaitFor::<Bell>]"),
        ("mark.bt", "tree Mark { Let(1, => count) }"),
        ("other.bt", "Sequence[Let(count + 1, => count), WaitFor::<Bell>]"),
    ]);
    let [guard, other] = ["ai/guard.bt", "other.bt"].map(|path| game.spawn(path));
    game.until(|app| count(app, guard) == 1 && count(app, other) == 1);
    assert_eq!(get::<Brain<Guard>>(&game.app, guard).next_tick(), Wake::OnEvent);

    game.save("mark.bt", "tree Mark { Let(2, => count) }");
    game.until(|app| count(app, guard) == 2);
    assert_eq!(count(&game.app, other), 1);

    game.app.world_mut().trigger(Bell);
    run(&mut game.app, 2);
    assert_eq!(count(&game.app, other), 2);
}

#[test]
fn a_script_that_is_wrong_from_the_start_runs_once_it_is_mended() {
    let mut game = Game::new(&[("guard.bt", "include \"part.bt\""), ("part.bt", "Let(1, => cuont)")]);
    let [guard, _] = [(); 2].map(|()| game.spawn("guard.bt"));
    assert!(game.refusal().contains("part.bt:1:11"));
    assert!(!game.app.world().entity(guard).contains::<Brain<Guard>>());
    game.save("part.bt", "Let(1, => count)");
    game.until(|app| count(app, guard) == 1);
}

#[test]
fn includes_that_cannot_be_had_are_refused_with_the_cause() {
    let many: String = (0..1_100).map(|file| format!("include \"{file}.bt\"\n")).collect();
    for (text, cause) in [
        ("include \"../outside.bt\"", "outside the asset folder"),
        ("include \"/outside.bt\"", "outside the asset folder"),
        ("include \"missing.bt\"", "not found"),
        ("include \"loop.bt\"", "includes itself"),
        ("include \"\"", "cannot include"),
        (&many, "cannot include `0.bt`"),
    ] {
        let mut game = Game::new(&[("guard.bt", text), ("loop.bt", "include \"guard.bt\"")]);
        game.spawn("guard.bt");
        let refusal = game.refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_file_in_another_encoding_fails_to_load_with_the_cause() {
    let mut game = Game::new(&[]);
    game.folder.insert_asset(Path::new("guard.bt"), b"Log(\"caf\xe9\")".to_vec());
    let file = game.load("guard.bt");
    let state = |app: &App| app.world().resource::<AssetServer>().load_state(&file);
    game.until(|app| state(app).is_failed());
    assert!(format!("{:?}", state(&game.app)).contains("line 1 is not UTF-8"));
}

#[test]
fn each_file_is_checked_against_the_dictionary_of_its_own_agents() {
    dictionary! { Civilians {} }

    let mut game = Game::new(&[("guard.bt", "Work"), ("civilian.bt", "Let(3, => count)")]);
    game.app.add_plugins(TreePlugin::<Instance<Keys, Civilians>, Keys, Context>::new(Update));
    let guard = game.spawn("guard.bt");
    let civilian = game.spawn_as::<Civilians>("civilian.bt");
    game.until(|app| count(app, civilian) == 3 && !get::<Diary>(app, guard).0.is_empty());
    assert!(game.app.world().resource::<Refusals>().0.is_empty());

    game.spawn_as::<Civilians>("guard.bt");
    assert!(game.refusal().contains("Work"));
}

#[test]
fn losing_or_replacing_a_script_halts_it() {
    let mut game = Game::new(&[("guard.bt", "Work"), ("other.bt", "Let(5, => count)")]);
    let guards @ [despawned, removed, replaced] = [(); 3].map(|()| game.spawn("guard.bt"));
    game.until(|app| guards.iter().all(|&guard| !get::<Diary>(app, guard).0.is_empty()));
    let other = BrainScript::<Keys, Guards>::new(game.load("other.bt"));
    game.app.world_mut().despawn(despawned);
    game.app.world_mut().entity_mut(removed).remove::<BrainScript<Keys, Guards>>();
    game.app.world_mut().entity_mut(replaced).insert(other);
    game.until(|app| count(app, replaced) == 5);
    assert_eq!(stopped(&game.app), [["tick", "halt"]; 3]);
    assert_eq!(get::<Diary>(&game.app, removed).0, ["tick", "halt"]);
}

#[test]
fn a_brain_that_is_removed_comes_back_afresh_with_the_seed_of_its_script() {
    let mut game = Game::new(&[("dice.bt", "Sequence[Random(1, 4_000_000_000, => count), WaitFor::<Bell>]")]);
    let script = BrainScript::<Keys, Guards>::new(game.load("dice.bt"));
    let agent = game.spawn("dice.bt");
    let mut draw_after = |change: &dyn Fn(&mut EntityWorldMut)| {
        change(game.app.world_mut().entity_mut(agent).insert(Keys::default()));
        game.until(|app| count(app, agent) != 0);
        count(&game.app, agent)
    };
    let unseeded = draw_after(&|_| {});
    let seeded = draw_after(&|agent| _ = agent.insert(script.clone().with_seed(9)));
    assert_ne!(seeded, unseeded);
    assert_eq!(draw_after(&|agent| _ = agent.remove::<Brain<Guard>>()), seeded);
}

#[test]
fn creating_a_missing_included_file_reloads_the_script() {
    let mut game = Game::new(&[("guard.bt", "include \"part.bt\"")]);
    let guard = game.spawn("guard.bt");
    for (missing, text) in [("part.bt", "include \"deeper.txt\""), ("deeper.txt", "Let(4, => count)")] {
        assert!(game.refusal().contains(&format!("cannot include `{missing}`")));
        game.folder.insert_asset_text(Path::new(missing), text);
        (game.report)(AssetSourceEvent::AddedAsset(missing.into()));
    }
    game.until(|app| count(app, guard) == 4);
}

#[test]
fn a_sleeper_that_was_disabled_during_an_edit_changes_over() {
    let mut game = Game::new(&[("guard.bt", "Sequence[Let(1, => count), WaitFor::<Bell>]")]);
    let [guard, absent] = [(); 2].map(|()| game.spawn("guard.bt"));
    game.until(|app| count(app, absent) == 1);
    game.app.world_mut().entity_mut(absent).insert((Disabled, Frozen));
    game.save("guard.bt", "Let(2, => count)");
    game.until(|app| count(app, guard) == 2);
    game.app.world_mut().entity_mut(absent).remove::<(Disabled, Frozen)>();
    game.app.update();
    assert_eq!(count(&game.app, absent), 2);
}

#[test]
fn a_script_that_has_run_once_is_not_started_by_an_edit() {
    let mut game = Game::new(&[("guard.bt", "Let(count + 1, => count)")]);
    let [once, again] = [(); 2].map(|()| game.spawn("guard.bt"));
    let script = BrainScript::<Keys, Guards>::new(game.load("guard.bt")).once();
    game.app.world_mut().entity_mut(once).insert(script);
    game.until(|app| count(app, again) > 2);
    game.save("guard.bt", "Let(0, => count)");
    game.until(|app| count(app, again) == 0);
    assert_eq!(count(&game.app, once), 1);
}

#[test]
fn an_edit_halts_only_the_agents_that_do_not_keep_their_state() {
    use bt_bevy::{Delegate, Job};

    #[derive(Component, Clone)]
    struct Rest;

    type GoRest<'a> = Delegate<'a, Rest>;
    dictionary! { Resters { nodes: [Work, GoRest], types: [Rest], constants: [Rest] } }

    let mut game = Game::new(&[("guard.bt", "Parallel[Work, Sequence[GoRest(Rest), Let(1, => count)]]")]);
    game.app.add_plugins(TreePlugin::<Instance<Keys, Resters>, Keys, Cx>::new(Update));
    let agents @ [keeper, halter] = [(); 2].map(|()| game.spawn_as::<Resters>("guard.bt"));
    let script = BrainScript::<Keys, Resters>::new(game.load("guard.bt")).keep_state(true);
    game.app.world_mut().entity_mut(keeper).insert(script);
    game.until(|app| app.world().entity(keeper).contains::<Job<Rest>>());
    let jobs = agents.map(|agent| *get::<Job<Rest>>(&game.app, agent));

    game.save("guard.bt", "Parallel[Work, Sequence[GoRest(Rest), Let(2, => count)]]");
    game.until(|app| get::<Diary>(app, halter).0.contains(&"halt"));
    jobs.into_iter().for_each(|job| job.succeed(&mut game.app.world_mut().commands()));
    game.app.world_mut().flush();
    game.app.update();
    assert_eq!(agents.map(|agent| count(&game.app, agent)), [2, 0]);
    assert_eq!(stopped(&game.app).len(), 1);
}

#[test]
fn the_asset_plugin_may_come_last() {
    let mut app = app();
    app.add_plugins((TreePlugin::<Guard, Keys, Cx>::new(Update), AssetPlugin::default())).finish();
    assert!(app.world().contains_resource::<Assets<ScriptFile>>());
}
