//! Trees in a real headless `App`. The tests are one program, as each link of Bevy is slow.

mod awaiting;
mod changes;
mod cloning;
mod contexts;
mod delegating;
mod events;
mod halting;
#[cfg(feature = "live")]
mod live;
mod missing;
mod once;
#[cfg(feature = "script")]
mod queries;
#[cfg(feature = "serde")]
mod saving;
#[cfg(feature = "script")]
mod scripts;
mod serial;
mod ticking;
mod watching;

use std::sync::Mutex;
use std::time::Duration;

use bevy_app::{TaskPoolOptions, prelude::*};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Brain, Context, TreePlugin};
use bt_core::prelude::*;

/// What an agent's leaves did.
#[derive(Component, Default)]
struct Diary(Vec<&'static str>);

/// What the agents' `stop` hooks found in their diaries. It outlives them.
#[derive(Resource, Default)]
struct Stopped(Vec<Vec<&'static str>>);

#[derive(Component, Blackboard, Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Keys {
    count: u32,
}

type Cx<'a> = Context<'a, &'static mut Diary>;

bt! { tree Count for Keys { Let(count + 1, => count) } }

/// Runs until it is halted.
#[derive(Action)]
struct Work;

impl<S: SystemParam, W: SystemParam> Tick<Context<'_, &'static mut Diary, S, W>> for Work {
    fn tick(&mut self, cx: &mut Context<'_, &'static mut Diary, S, W>) -> Status {
        cx.agent.0.push("tick");
        Status::Running
    }

    fn halt(&mut self, cx: &mut Context<'_, &'static mut Diary, S, W>) {
        cx.agent.0.push("halt");
    }

    fn stop(&mut self, cx: &mut Context<'_, &'static mut Diary, S, W>) {
        let diary = cx.agent.0.clone();
        cx.commands(|mut commands| commands.queue(|world: &mut World| world.resource_mut::<Stopped>().0.push(diary)));
    }
}

/// The first frame is at time 0, and each later one is 100 ms on. Four threads compute, on any machine.
fn app() -> App {
    _ = log::set_logger(&LOG);
    log::set_max_level(log::LevelFilter::Info);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(8) }, TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Stopped>();
    app
}

/// The messages of all the tests, which each tells apart by its own tree's name.
static LOG: Log = Log(Mutex::new(Vec::new()));

struct Log(Mutex<Vec<String>>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// Takes the messages that have `word` in them.
fn logged(word: &str) -> Vec<String> {
    LOG.0.lock().unwrap().extract_if(.., |message| message.contains(word)).collect()
}

fn spawn<T: Send + Sync + 'static>(app: &mut App, tree: T) -> Entity {
    app.world_mut().spawn((Brain::new(tree), Keys::default(), Diary::default())).id()
}

fn run(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn get<C: Component>(app: &App, entity: Entity) -> &C {
    app.world().get(entity).unwrap()
}

fn count(app: &App, entity: Entity) -> u32 {
    get::<Keys>(app, entity).count
}

fn stopped(app: &App) -> &[Vec<&'static str>] {
    &app.world().resource::<Stopped>().0
}
