//! Trees that come from assets, and follow their edits.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetApp, AssetId, AssetServer, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ParamBuilder, QueryParamBuilder, SystemId};
use bevy_ecs::world::DeferredWorld;
use bt_script::{Dictionary, Error, Instance, Loader, Script, Scripted};

use crate::asset::{ScriptFile, ScriptLoader, Texts, reload_completed};
use crate::brain::Brain;
use crate::disabled::allow_disabled;

/// Gives its entity a [`Brain`] of an [`Instance<B, D>`], once a `.bt` asset has loaded and passed the check.
///
/// After a good edit the tree halts and the new one starts, unless it [keeps its state](Self::keep_state). Removing
/// this component, or inserting another over it, removes the brain.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component, Blackboard)]
/// # struct Keys { hp: u32 }
/// bt_script::dictionary! { Guards { context: [Clock, Logger] } }
///
/// fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((BrainScript::<Keys, Guards>::new(assets.load("guard.bt")), Keys { hp: 10 }));
/// }
///
/// fn send_on_errand(mut commands: Commands, assets: Res<AssetServer>) {
///     let errand = BrainScript::<Keys, Guards>::new(assets.load("errand.bt")).once().keep_state(true);
///     commands.spawn((errand, Keys { hp: 10 }));
/// }
///
/// App::new()
///     .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
///     .add_plugins(TreePlugin::<bt_script::Instance<Keys, Guards>, Keys, Context>::new(Update))
///     .add_systems(Startup, (spawn_guard, send_on_errand));
/// ```
#[derive(Component)]
#[component(immutable, on_add = enlist::<B, D>, on_discard = remove_brain::<B, D>)]
pub struct BrainScript<B: Scripted<D>, D: Dictionary> {
    file: Handle<ScriptFile>,
    seed: u64,
    runs_once: bool,
    keeps_state: bool,
    types: PhantomData<fn(B, D)>,
}

impl<B: Scripted<D>, D: Dictionary> BrainScript<B, D> {
    /// Runs `file`, and keeps it loaded.
    pub fn new(file: Handle<ScriptFile>) -> Self {
        Self { file, seed: 0, runs_once: false, keeps_state: false, types: PhantomData }
    }

    /// The seed for [`Brain::with_seed`].
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// As [`Brain::once`]. An edit does not start it again.
    #[must_use]
    pub fn once(self) -> Self {
        Self { runs_once: true, ..self }
    }

    /// As [`Loader::keep_state`]: after an edit, what is still in the tree runs on.
    #[must_use]
    pub fn keep_state(self, keep: bool) -> Self {
        Self { keeps_state: keep, ..self }
    }

    /// The file that it runs.
    pub fn file(&self) -> &Handle<ScriptFile> {
        &self.file
    }
}

impl<B: Scripted<D>, D: Dictionary> Clone for BrainScript<B, D> {
    fn clone(&self) -> Self {
        Self { file: self.file.clone(), ..*self }
    }
}

impl<B: Scripted<D>, D: Dictionary> fmt::Debug for BrainScript<B, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BrainScript").field("file", &self.file).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// A script has mistakes, so its agents keep the tree that they had. It is logged as an error too.
///
/// ```
/// # use bevy_ecs::prelude::*;
/// fn show_mistakes(mut refusals: MessageReader<bt_bevy::ScriptRefused>) {
///     for refused in refusals.read() {
///         println!("{}", refused.error);
///     }
/// }
/// ```
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct ScriptRefused {
    /// The file that agents asked for.
    pub file: AssetId<ScriptFile>,
    /// Every mistake in it, and in the files that it includes.
    pub error: Error,
}

/// Lets the app load `.bt` files, if it has assets at all.
pub(crate) fn install(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Assets<ScriptFile>>() {
        app.init_asset::<ScriptFile>()
            .register_asset_loader(ScriptLoader)
            .add_message::<ScriptRefused>()
            .init_resource::<Enlisted>()
            .add_systems(PreUpdate, (reload_completed, run_enlisted).after(AssetTrackingSystems));
    }
}

/// The [`hand_out`] of each type of [`BrainScript`] that has been used. A plugin cannot tell that its
/// tree is a script, so the components enlist themselves, and there is no step for users to forget.
#[derive(Resource, Default)]
struct Enlisted(Vec<(TypeId, SystemId)>);

fn enlist<B: Scripted<D>, D: Dictionary>(mut world: DeferredWorld<'_>, _: HookContext) {
    world.commands().queue(|world: &mut World| {
        let Some(Enlisted(enlisted)) = world.get_resource() else {
            return log::warn!(target: "bt", "a `BrainScript` needs Bevy's `AssetPlugin` and a `TreePlugin`");
        };
        let types = TypeId::of::<(B, D)>();
        if enlisted.iter().all(|(known, _)| *known != types) {
            let agents = QueryParamBuilder::new(allow_disabled);
            let parameters = (ParamBuilder, ParamBuilder, agents, ParamBuilder, ParamBuilder, ParamBuilder);
            let system = parameters.build_state(world).build_any_system(hand_out::<B, D>);
            let system = world.register_system(system);
            world.resource_mut::<Enlisted>().0.push((types, system));
        }
    });
}

fn run_enlisted(world: &mut World) -> Result {
    world.resource::<Enlisted>().0.clone().into_iter().try_for_each(|(_, system)| Ok(world.run_system(system)?))
}

fn remove_brain<B: 'static, D: 'static>(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    world.commands().entity(entity).try_remove::<Brain<Instance<B, D>>>();
}

/// The last texts of a file that were checked, and the scripts of the last that passed.
struct Checked<B, D> {
    texts: Arc<Texts>,
    /// One for the agents that an edit halts, and one for those that keep their state, if there are any.
    scripts: [Option<Script<B, D>>; 2],
    /// From these, the second kind of script is loaded when an agent first asks for it.
    passed: Option<Arc<Texts>>,
}

impl<B: Scripted<D>, D: Dictionary> Checked<B, D> {
    fn check(&mut self) -> Result<(), Error> {
        if self.scripts.iter().all(Option::is_none) {
            self.scripts[0] = Some(load(&self.texts, false)?);
        } else {
            self.scripts.iter().flatten().try_for_each(|script| replace(script, &self.texts))?;
        }
        self.passed = Some(self.texts.clone());
        Ok(())
    }

    fn script(&mut self, keeps_state: bool) -> Option<&Script<B, D>> {
        let script = &mut self.scripts[usize::from(keeps_state)];
        if script.is_none() {
            *script = load(self.passed.as_ref()?, keeps_state).ok();
        }
        script.as_ref()
    }
}

fn load<B: Scripted<D>, D: Dictionary>(texts: &Texts, keeps_state: bool) -> Result<Script<B, D>, Error> {
    Loader::new().keep_state(keeps_state).parse_with(&texts.name, &texts.main, |path| texts.read(path))
}

fn replace<B, D>(script: &Script<B, D>, texts: &Texts) -> Result<(), Error> {
    script.replace_with(&texts.name, &texts.main, |path| texts.read(path))
}

type Agent<B, D> = (&'static BrainScript<B, D>, &'static mut Brain<Instance<B, D>>);
type Waiting<'w, 's, B, D> = Query<'w, 's, (Entity, &'static BrainScript<B, D>), Without<Brain<Instance<B, D>>>>;

/// Checks new and edited files, wakes the agents of the edited ones, and gives brains to those who have none.
fn hand_out<B: Scripted<D>, D: Dictionary>(
    files: Res<Assets<ScriptFile>>,
    mut scripts: Local<HashMap<AssetId<ScriptFile>, Checked<B, D>>>,
    mut agents: Query<Agent<B, D>>,
    waiting: Waiting<B, D>,
    mut refusals: MessageWriter<ScriptRefused>,
    mut commands: Commands,
) {
    let mut passes = |file, checked: &mut Checked<B, D>| {
        let Err(error) = checked.check() else { return true };
        log::error!(target: "bt", "{error}");
        refusals.write(ScriptRefused { file, error });
        false
    };

    scripts.retain(|&id, checked| {
        let Some(ScriptFile(texts)) = files.get(id) else { return false };
        if !Arc::ptr_eq(texts, &checked.texts) {
            checked.texts = texts.clone();
            if passes(id, checked) {
                log::info!(target: "bt", "the agents of {} change over to its new text", texts.name);
                agents.iter_mut().filter(|(wanted, _)| wanted.file.id() == id).for_each(|(_, mut brain)| brain.wake());
            }
        }
        true
    });

    for (entity, BrainScript { file, seed, runs_once, keeps_state, .. }) in waiting {
        let Some(ScriptFile(texts)) = files.get(file) else { continue };
        let checked = scripts.entry(file.id()).or_insert_with(|| {
            let mut checked = Checked { texts: texts.clone(), scripts: [None, None], passed: None };
            passes(file.id(), &mut checked);
            checked
        });
        if let Some(script) = checked.script(*keeps_state) {
            let brain = Brain::new(script.instance()).with_seed(*seed);
            commands.entity(entity).try_insert(Brain { runs_once: *runs_once, ..brain });
        }
    }
}
