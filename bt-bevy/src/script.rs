//! Trees that come from assets, and follow their edits.

use std::any::Any;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetApp, AssetId, AssetServer, AssetTrackingSystems, Assets, Handle};
use bevy_ecs::prelude::*;
use bt_core::{NamedEvent, Status, Tree, Wake};
use bt_script::{Dictionary, Error, Instance, Script, Scripted};

use crate::asset::{ScriptFile, ScriptLoader, Texts};
use crate::brain::Brain;
use crate::plugin::TreePlugin;

/// A tree from a `.bt` asset, over the blackboard `B` and the dictionary `D`.
///
/// It sleeps until its file has loaded and passed the check, for which its plugin needs
/// [`load_scripts`](TreePlugin::load_scripts). After a good edit it halts, and starts the new tree.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component, Blackboard, Clone, PartialEq)]
/// # struct Keys { hp: u32 }
/// bt_script::dictionary! { Guards { context: [Clock, Logger] } }
///
/// type Guard = ScriptTree<Keys, Guards>;
///
/// fn spawn_guard(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((Brain::new(Guard::new(assets.load("guard.bt"))), Keys { hp: 10 }));
/// }
///
/// App::new()
///     .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
///     .add_plugins(TreePlugin::<Guard, Keys, Context>::new(Update).load_scripts())
///     .add_systems(Startup, spawn_guard);
/// ```
pub struct ScriptTree<B, D> {
    file: Handle<ScriptFile>,
    instance: Option<Instance<B, D>>,
}

impl<B, D> ScriptTree<B, D> {
    /// A tree that runs `file`, and keeps it loaded.
    pub fn new(file: Handle<ScriptFile>) -> Self {
        Self { file, instance: None }
    }

    /// The agent's state, for inspection. It is `None` until the file has passed the check.
    pub fn instance(&self) -> Option<&Instance<B, D>> {
        self.instance.as_ref()
    }
}

impl<B, D> fmt::Debug for ScriptTree<B, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.instance {
            Some(instance) => instance.fmt(f),
            None => write!(f, "waiting for {:?}", self.file),
        }
    }
}

impl<B, C, D> Tree<B, C> for ScriptTree<B, D>
where
    Instance<B, D>: Tree<B, C>,
{
    fn tick(&mut self, blackboard: &mut B, cx: &mut C) -> Status {
        self.instance.as_mut().map_or(Status::Running, |tree| tree.tick(blackboard, cx))
    }

    fn halt(&mut self, blackboard: &mut B, cx: &mut C) {
        if let Some(tree) = &mut self.instance {
            tree.halt(blackboard, cx);
        }
    }

    fn reset(&mut self, blackboard: &mut B, cx: &mut C) {
        if let Some(tree) = &mut self.instance {
            tree.reset(blackboard, cx);
        }
    }

    fn send(&mut self, event: &dyn Any, blackboard: &mut B, cx: &mut C) -> bool {
        self.instance.as_mut().is_some_and(|tree| tree.send(event, blackboard, cx))
    }

    fn dispatch(&mut self, event: NamedEvent<'_>, blackboard: &mut B, cx: &mut C) -> bool {
        self.instance.as_mut().is_some_and(|tree| tree.dispatch(event, blackboard, cx))
    }

    fn next_tick(&mut self, blackboard: &mut B, cx: &mut C) -> Wake {
        self.instance.as_mut().map_or(Wake::OnEvent, |tree| tree.next_tick(blackboard, cx))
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

impl<B: Scripted<D>, D: Dictionary, C> TreePlugin<ScriptTree<B, D>, B, C> {
    /// Loads `.bt` assets, checks them, and hands them to their agents in `PreUpdate`.
    ///
    /// # Panics
    /// When the plugin is added, if Bevy's `AssetPlugin` has not been added before it.
    #[must_use]
    #[cfg_attr(docsrs, doc(cfg(feature = "script")))]
    pub fn load_scripts(self) -> Self {
        self.with(install::<B, D>)
    }
}

fn install<B: Scripted<D>, D: Dictionary>(app: &mut App) {
    assert!(
        app.world().contains_resource::<AssetServer>(),
        "add `AssetPlugin` before a `TreePlugin` that loads scripts"
    );
    if !app.world().contains_resource::<Assets<ScriptFile>>() {
        app.init_asset::<ScriptFile>().register_asset_loader(ScriptLoader).add_message::<ScriptRefused>();
    }
    app.add_systems(PreUpdate, hand_out_scripts::<B, D>.after(AssetTrackingSystems));
}

/// The last texts of a file that were checked, and the script of the last that passed.
struct Checked<B, D> {
    texts: Arc<Texts>,
    script: Option<Script<B, D>>,
}

impl<B: Scripted<D>, D: Dictionary> Checked<B, D> {
    fn check(&mut self) -> Result<(), Error> {
        let Texts { name, main, .. } = &*self.texts;
        // Only a replacement takes a reader for includes, so a new script starts as a stand-in.
        let script = self.script.clone().map_or_else(|| Script::parse(name, "Fail"), Ok)?;
        script.replace_with(name, main, |path| self.texts.read(path).map_err(std::io::Error::other))?;
        self.script = Some(script);
        Ok(())
    }
}

fn hand_out_scripts<B: Scripted<D>, D: Dictionary>(
    files: Res<Assets<ScriptFile>>,
    mut scripts: Local<HashMap<AssetId<ScriptFile>, Checked<B, D>>>,
    mut brains: Query<&mut Brain<ScriptTree<B, D>>>,
    mut refusals: MessageWriter<ScriptRefused>,
) {
    let mut passes = |file, checked: &mut Checked<B, D>| {
        let Err(error) = checked.check() else { return true };
        log::error!(target: "bt", "{error}");
        refusals.write(ScriptRefused { file, error });
        false
    };

    let mut edited = Vec::new();
    scripts.retain(|&id, checked| {
        let Some(ScriptFile(texts)) = files.get(id) else { return false };
        if !Arc::ptr_eq(texts, &checked.texts) {
            checked.texts = texts.clone();
            edited.extend(passes(id, checked).then_some(id));
        }
        true
    });

    for mut brain in &mut brains {
        let id = brain.tree.file.id();
        if brain.tree.instance.is_some() {
            if edited.contains(&id) {
                brain.wake();
            }
        } else if let Some(ScriptFile(texts)) = files.get(id) {
            let checked = scripts.entry(id).or_insert_with(|| {
                let mut checked = Checked { texts: texts.clone(), script: None };
                passes(id, &mut checked);
                checked
            });
            if let Some(script) = &checked.script {
                brain.tree.instance = Some(script.instance());
                brain.wake();
            }
        }
    }
}
