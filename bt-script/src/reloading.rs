//! A named tree that reloads, to stand where a compiled one would.

use std::marker::PhantomData;
use std::path::Path;
use std::sync::OnceLock;

use crate::dictionary::{Dictionary, Scripted};
use crate::instance::Instance;
use crate::script::Script;
use crate::shared::Origin;
use crate::types::registry::Registry;
use crate::watch::Watcher;

/// As `bt!` with an `include`, but the file is loaded at run time and reloaded when it is saved.
///
/// Changing the first line moves a tree between the two. The type has the same `new`, `Default`, `Debug`, `Tree`,
/// `Inspect` and `Snapshot`, and takes the same derives. Mistakes and faults go to standard error, and the tree fails
/// on every tick until its file has loaded once.
///
/// With `reloading! { Guards, keep_state:` as that line, agents [keep their state](crate::Loader::keep_state) over a reload.
///
/// It is for development: the program reads the file from the folder that it was built in. Each tree names its
/// blackboard by a plain path, holds nothing but the `include`, and cannot be a compiled tree's `Subtree`.
///
/// ```
/// # use bt_core::prelude::*;
/// # bt_script::dictionary! { Guards {} }
/// // To compile it in, write `bt! {` instead of the next line.
/// bt_script::reloading! { Guards:
///     pub tree Guard for () { include "tests/guard.bt" }
/// }
///
/// assert_eq!(Guard::new().tick(&mut (), &mut ()), Status::Success);
/// ```
#[macro_export]
macro_rules! reloading {
    ($dictionary:ty, keep_state: $($trees:tt)+) => { $crate::__reloading! { true $dictionary: $($trees)+ } };
    ($dictionary:ty: $($trees:tt)+) => { $crate::__reloading! { false $dictionary: $($trees)+ } };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __reloading {
    ($keeps_state:literal $dictionary:ty: $(
        $(#[$attribute:meta])*
        $visibility:vis tree $name:ident for $($board:ident)::* $(($($unit:tt)*))? $(in $context:ty)? { include $file:literal $(;)? }
    )+) => {$(
        $crate::__private::core::__private::configured! { ($crate::__private::core) $(#[$attribute])* =
            $visibility struct $name($crate::__private::Deferred<$name, $($board)::* $(($($unit)*))?, $dictionary>);
        }

        $crate::__private::core::__private::configured! { ($crate::__private::core) $(#[$attribute])* { const _: () = {
            use $crate::__private::core::{self as __core, inspect as __inspect};
            use $crate::__private::core::__private::command::Command as __Command;
            type __Board = $($board)::* $(($($unit)*))?;
            // The dictionary decides the context, but naming it keeps the user's import of it in use.
            $(const _: ::core::option::Option<fn(&mut $context)> = ::core::option::Option::None;)?

            impl $crate::__private::Watched<__Board, $dictionary> for $name {
                fn __instance() -> $crate::Instance<__Board, $dictionary> {
                    type __Loaded = ($crate::Script<__Board, $dictionary>, ::core::option::Option<$crate::Watcher>);
                    static __LOADED: ::std::sync::LazyLock<__Loaded> = ::std::sync::LazyLock::new(|| {
                        $crate::__private::watch(::core::env!("CARGO_MANIFEST_DIR"), $file, ::core::stringify!($name), $keeps_state)
                    });
                    __LOADED.0.instance()
                }
            }

            impl $name {
                /// A tree that is not running. The file is loaded when the first one is used.
                #[must_use]
                pub const fn new() -> Self {
                    Self($crate::__private::Deferred::new())
                }
            }

            impl ::core::default::Default for $name {
                fn default() -> Self {
                    Self::new()
                }
            }

            impl ::core::fmt::Debug for $name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __core::__private::debug(self, f)
                }
            }

            impl __inspect::Inspect for $name {
                fn tree_name(&self) -> &str {
                    ::core::stringify!($name)
                }

                fn nodes(&self, visit: &mut dyn ::core::ops::FnMut(&__inspect::NodeInfo<'_>)) {
                    __inspect::Inspect::nodes(self.0.get(), visit);
                }

                fn is_running(&self, node: &__inspect::NodeInfo<'_>) -> bool {
                    __inspect::Inspect::is_running(self.0.get(), node)
                }

                fn __place(&self, detail: __core::__private::grouping::Detail) -> ::core::option::Option<usize> {
                    __inspect::Inspect::__place(self.0.get(), detail)
                }

                fn __write_source(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __inspect::Inspect::__write_source(self.0.get(), f)
                }
            }

            $crate::__forward_snapshots!($name);

            impl<__C> __core::Tree<__Board, __C> for $name where $dictionary: $crate::__private::Dispatch<__C> {
                fn tick(&mut self, blackboard: &mut __Board, cx: &mut __C) -> __core::Status {
                    self.0.with(|tree| __core::Tree::tick(tree, blackboard, cx))
                }

                fn halt(&mut self, blackboard: &mut __Board, cx: &mut __C) {
                    self.0.with(|tree| __core::Tree::halt(tree, blackboard, cx));
                }

                fn reset(&mut self, blackboard: &mut __Board, cx: &mut __C) {
                    self.0.with(|tree| __core::Tree::reset(tree, blackboard, cx));
                }

                fn send(&mut self, event: &dyn ::core::any::Any, blackboard: &mut __Board, cx: &mut __C) -> bool {
                    self.0.with(|tree| __core::Tree::send(tree, event, blackboard, cx))
                }

                fn next_tick(&mut self, blackboard: &mut __Board, cx: &mut __C) -> __core::Wake {
                    self.0.with(|tree| __core::Tree::next_tick(tree, blackboard, cx))
                }

                fn __observe(
                    &mut self,
                    command: __Command<'_, '_>,
                    blackboard: &mut __Board,
                    cx: &mut __C,
                    observer: &mut dyn __inspect::Observer,
                ) -> __core::Status {
                    self.0.with(|tree| __core::Tree::__observe(tree, command, blackboard, cx, observer))
                }

                fn __note_writes(
                    &mut self,
                    command: __Command<'_, '_>,
                    blackboard: &mut __Board,
                    cx: &mut __C,
                    wrote: &::core::cell::Cell<bool>,
                ) -> __core::Status {
                    self.0.with(|tree| __core::Tree::__note_writes(tree, command, blackboard, cx, wrote))
                }
            }
        }; } }
    )+};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_snapshots {
    ($($without_snapshots:tt)*) => {};
}

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_snapshots {
    ($name:ident) => {
        use $crate::__private::core::__private::snapshot as __save;

        impl __save::SaveTree for $name {
            type Loaded = $crate::__private::Loaded;

            fn save(&self, sink: &mut impl __save::Sink) -> __save::Done {
                __save::SaveTree::save(self.0.get(), sink)
            }

            fn load(&self, source: &mut impl __save::Source) -> __save::Done<Self::Loaded> {
                __save::SaveTree::load(self.0.get(), source)
            }

            fn install(&mut self, loaded: Self::Loaded) {
                self.0.with(|tree| __save::SaveTree::install(tree, loaded));
            }

            fn obstacle(&self) -> &str {
                __save::SaveTree::obstacle(self.0.get())
            }

            fn args_of_version_1(&self, args: &str, take: &mut dyn ::core::ops::FnMut(&str)) {
                __save::SaveTree::args_of_version_1(self.0.get(), args, take);
            }

            fn with_scratch(count: usize, work: &mut dyn ::core::ops::FnMut(__save::Scratch<'_>)) {
                <$crate::Instance<(), ()> as __save::SaveTree>::with_scratch(count, work);
            }
        }
    };
}

/// A tree that [`reloading!`] declared.
#[doc(hidden)]
pub trait Watched<B, D> {
    fn __instance() -> Instance<B, D>;
}

/// The field of the tree `T`: an instance that is made at its first use, so that `new` can be `const`.
#[doc(hidden)]
pub struct Deferred<T, B, D>(OnceLock<Instance<B, D>>, PhantomData<fn(T)>);

#[doc(hidden)]
impl<T: Watched<B, D>, B, D> Deferred<T, B, D> {
    #[expect(clippy::new_without_default, reason = "the tree has a `Default` of its own")]
    pub const fn new() -> Self {
        Self(OnceLock::new(), PhantomData)
    }

    pub fn get(&self) -> &Instance<B, D> {
        self.0.get_or_init(T::__instance)
    }

    pub fn with<R>(&mut self, work: impl FnOnce(&mut Instance<B, D>) -> R) -> R {
        self.get();
        let instance = self.0.get_mut().expect("`get` has set it");
        let result = work(instance);
        instance.take_fault().inspect(|fault| eprintln!("error: {fault}"));
        result
    }
}

impl<T, B, D> Clone for Deferred<T, B, D>
where
    Instance<B, D>: Clone,
{
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// As for a compiled tree, serde's derives are a snapshot at the clock's origin.
#[cfg(feature = "serde")]
mod derives {
    use bt_core::Timestamp;
    use bt_core::snapshot::Snapshot;
    use serde::de::DeserializeSeed;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Deferred, Watched};

    impl<T: Watched<B, D>, B, D> Serialize for Deferred<T, B, D> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            self.get().snapshot(Timestamp::ZERO).serialize(to)
        }
    }

    impl<'de, T: Watched<B, D>, B, D> Deserialize<'de> for Deferred<T, B, D> {
        fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
            let mut tree = Self::new();
            tree.with(|instance| instance.restorer(Timestamp::ZERO).deserialize(from)).map(|()| tree)
        }
    }
}

/// Loads and watches `file`, telling standard error of whatever goes wrong.
pub fn watch<B: Scripted<D>, D: Dictionary>(
    root: &str,
    file: &str,
    name: &'static str,
    keeps_state: bool,
) -> (Script<B, D>, Option<Watcher>) {
    let main = Some(name.trim_start_matches("r#"));
    let origin = Origin { file: Some(Path::new(root).join(file)), root: Some(root.into()), main, keeps_state };
    let script = Script::unloaded(Registry::of::<B, D>(), origin);
    let report = |result: Result<(), _>| result.unwrap_or_else(|error: crate::Error| eprintln!("{error}"));
    report(script.reload().map(drop));
    let watcher =
        script.watch(report).inspect_err(|error| eprintln!("error: `{file}` will not be reloaded: {error}")).ok();
    (script, watcher)
}
