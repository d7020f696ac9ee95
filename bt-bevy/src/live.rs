//! Shows a plugin's agents in the live debugger.

use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, First, Plugin};
use bevy_ecs::prelude::*;
use bt_core::inspect::{Inspect, Observer};
use bt_view::live::{Agent, Debugger};

use crate::brain::Brain;
use crate::view::note_time_and_keys;
use crate::watch::{Ticked, Watch, Watcher};

/// Lists each entity with a `Brain<T>` in the live debugger, by its `Name` if it has one. `B` is its blackboard.
///
/// One that a page picks gets a [`Watch`] meanwhile, unless it has its own. Each other costs one test a frame.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component, Blackboard, Debug)]
/// # struct Keys { hp: u32 }
/// # bt! { tree Guard for Keys { Check(hp > 0) } }
/// # fn move_everything() {}
/// let debugger = std::sync::Arc::new(bt_view::live::Debugger::start()?);
/// println!("{}", debugger.url());
///
/// let mut app = App::new();
/// app.add_plugins((TreePlugin::<Guard, Keys, Context>::new(Update), LivePlugin::<Guard, Keys>::new(debugger.clone())));
/// // A break holds one agent. This pauses the rest of the game too.
/// app.add_systems(Update, move_everything.run_if(move || !debugger.is_holding()));
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "it does nothing until it is added to an app"]
pub struct LivePlugin<T, B> {
    debugger: Arc<Debugger>,
    types: PhantomData<fn(T, B)>,
}

impl<T, B> LivePlugin<T, B> {
    /// The plugins of several types of tree may share one debugger.
    pub fn new(debugger: Arc<Debugger>) -> Self {
        Self { debugger, types: PhantomData }
    }
}

impl<T, B> Debug for LivePlugin<T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LivePlugin").field("debugger", &self.debugger).finish_non_exhaustive()
    }
}

impl<T: Inspect + Send + Sync + 'static, B: Debug + 'static> Plugin for LivePlugin<T, B> {
    fn build(&self, app: &mut App) {
        let debugger = self.debugger.clone();
        let list = move |unlisted: Unlisted<T>, mut commands: Commands| {
            for (entity, name) in unlisted {
                let name = name.map_or_else(|| entity.to_string(), |name| format!("{name} {entity}"));
                let agent = debugger.agent(name);
                commands.entity(entity).try_insert(Listed::<T> { agent, has_watch: false, tree: PhantomData });
            }
        };
        app.add_systems(First, (list, follow_the_pages::<T, B>)).add_observer(unlist::<T, B>);
    }
}

type Unlisted<'w, 's, T> = Query<'w, 's, (Entity, Option<&'static Name>), (With<Brain<T>>, Without<Listed<T>>)>;

#[derive(Component)]
struct Listed<T: 'static> {
    agent: Agent,
    /// Whether this plugin has given the entity a watch.
    has_watch: bool,
    tree: PhantomData<fn(T)>,
}

fn follow_the_pages<T: Inspect + Send + Sync + 'static, B: Debug + 'static>(
    agents: Query<(Entity, &mut Listed<T>, &Brain<T>)>,
    mut commands: Commands,
) {
    for (entity, mut listed, brain) in agents {
        if listed.agent.is_watched() {
            // A page sees the tree at once, though the agent may sleep for long.
            _ = listed.agent.begin_tick(brain.tree());
            let live = Live::<B> { agent: listed.agent.clone(), board: PhantomData };
            commands.entity(entity).try_insert_if_new(Watch::<T>(Box::new(live)));
            listed.has_watch = true;
        } else if listed.has_watch {
            commands.entity(entity).queue_silenced(remove_watch::<T, B>);
            listed.has_watch = false;
        }
    }
}

fn unlist<T: Inspect + Send + Sync + 'static, B: 'static>(removed: On<Remove<Brain<T>>>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<Listed<T>>().queue_silenced(remove_watch::<T, B>);
}

/// A watch of the user's own stays.
fn remove_watch<T: Inspect + 'static, B: 'static>(mut entity: EntityWorldMut<'_>) {
    if entity.get::<Watch<T>>().is_some_and(|watch| watch.watcher::<Live<B>>().is_some()) {
        entity.remove::<Watch<T>>();
    }
}

struct Live<B> {
    agent: Agent,
    board: PhantomData<fn(B)>,
}

impl<T: Inspect, B: Debug + 'static> Watcher<T> for Live<B> {
    fn may_tick(&mut self, tree: &T) -> bool {
        self.agent.begin_tick(tree)
    }

    fn observer(&mut self, _: &T) -> &mut dyn Observer {
        &mut self.agent
    }

    fn end_tick(&mut self, tree: &T, ticked: Ticked<'_>) {
        self.agent.end_tick(tree, |recorder| note_time_and_keys::<B>(recorder, &ticked));
    }
}
