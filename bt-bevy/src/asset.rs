//! Reads a `.bt` file, and what it includes, through Bevy's asset server.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::prelude::*;
use bevy_asset::{AssetLoader, AssetPath, AsyncReadExt, LoadContext, ReadAssetBytesError};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bt_lang::include::Includer;
use bt_lang::limits::{MAX_BYTES, MAX_INCLUDES};
use bt_lang::source::{Sources, decode};
use bt_lang::{Errors, parse};

/// The text of a `.bt` file and of the files that it includes. A [`BrainScript`](crate::BrainScript) runs it.
///
/// It is checked when an agent first uses it, as only then are its blackboard and dictionary known.
///
/// ```
/// # use bevy_asset::prelude::*;
/// fn preload(assets: &AssetServer) -> Handle<bt_bevy::ScriptFile> {
///     assets.load("guard.bt")
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ScriptFile(pub(crate) Arc<Texts>);

#[derive(Debug)]
pub(crate) struct Texts {
    pub name: String,
    pub main: String,
    /// Each included file's text, or the reason why there is none.
    included: BTreeMap<PathBuf, Result<String, String>>,
    /// The included files that did not exist. Bevy watches for such a file only while it has a handle.
    missing: Vec<Handle<ScriptFile>>,
}

impl Texts {
    pub fn read(&self, path: &Path) -> io::Result<String> {
        let beyond_limits = || Err("the script passes the limits on included files".into());
        self.included.get(path).cloned().unwrap_or_else(beyond_limits).map_err(io::Error::other)
    }

    /// The files that are included by those read so far. Mistakes wait for the check, which has the dictionary.
    fn unread(&self) -> BTreeSet<PathBuf> {
        let mut sources = Sources::default();
        let mut errors = Errors::default();
        let mut unread = BTreeSet::new();
        let mut body = parse::text(&self.main, sources.add(self.name.as_str(), self.main.as_str()), &mut errors);
        let mut read = |path: &Path| {
            self.included.get(path).cloned().unwrap_or_else(|| {
                unread.insert(path.to_owned());
                Ok(String::new())
            })
        };
        Includer::new(&mut sources, &mut read).expand(&mut body, Path::new(&self.name), &mut errors);
        unread
    }

    /// The parser cannot wait for a file, so each round reads one more level of includes.
    async fn read_included(&mut self, context: &mut LoadContext<'_>) {
        let mut bytes = 0;
        loop {
            let unread = self.unread();
            if unread.is_empty() {
                return;
            }
            for path in unread {
                if bytes > MAX_BYTES || self.included.len() >= MAX_INCLUDES {
                    return;
                }
                let text = self.read_asset(context, &path).await;
                bytes += text.as_ref().map_or(0, String::len);
                self.included.insert(path, text);
            }
        }
    }

    /// Bevy notes the file, and reloads the script when it changes.
    async fn read_asset(&mut self, context: &mut LoadContext<'_>, path: &Path) -> Result<String, String> {
        let path = AssetPath::from_path_buf(path.into()).with_source(context.path().source().clone_owned());
        if path.is_unapproved() {
            return Err("it lies outside the asset folder".into());
        }
        let bytes = context.read_asset_bytes(&path).await;
        if let Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) = bytes {
            self.missing.push(context.load(path));
        }
        decode(&bytes.map_err(|error| error.to_string())?)
    }
}

/// Reloads a script when a file that it lacked has been created. `found` keeps that to once for each.
pub(crate) fn reload_completed(
    files: Res<Assets<ScriptFile>>,
    server: Res<AssetServer>,
    mut found: Local<BTreeSet<[AssetId<ScriptFile>; 2]>>,
) {
    let known = std::mem::take(&mut *found);
    for (script, ScriptFile(texts)) in files.iter() {
        for created in texts.missing.iter().map(Handle::id).filter(|&missing| files.contains(missing)) {
            found.insert([script, created]);
            if let (false, Some(path)) = (known.contains(&[script, created]), server.get_path(script)) {
                server.reload(path);
            }
        }
    }
}

#[derive(TypePath)]
pub(crate) struct ScriptLoader;

impl AssetLoader for ScriptLoader {
    type Asset = ScriptFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        file: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ScriptFile, BevyError> {
        let mut bytes = Vec::new();
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let name = context.path().path().to_string_lossy().into_owned();
        let mut texts = Texts { name, main: decode(&bytes)?, included: BTreeMap::new(), missing: Vec::new() };
        texts.read_included(context).await;
        Ok(ScriptFile(Arc::new(texts)))
    }

    fn extensions(&self) -> &[&str] {
        &["bt"]
    }
}
