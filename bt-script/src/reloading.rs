//! A named tree that reloads, to stand where a compiled one would.

use std::path::Path;

use crate::dictionary::{Dictionary, Scripted};
use crate::script::Script;
use crate::shared::Origin;
use crate::types::registry::Registry;
use crate::watch::Watcher;

/// As `bt!` with an `include`, but the file is loaded at run time and reloaded when it is saved.
///
/// Changing the first line moves a tree between the two. The type has the same `new`, `Default`,
/// `Debug`, `Tree` and `Inspect`. Mistakes in the file go to standard error, and the tree fails on
/// every tick until it has been loaded once.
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
    ($dictionary:ty: $(
        $(#[$attribute:meta])*
        $visibility:vis tree $name:ident for $($board:ident)::* $(($($unit:tt)*))? $(in $context:ty)? { include $file:literal $(;)? }
    )+) => {$(
        $(#[$attribute])*
        $visibility struct $name(::std::sync::OnceLock<$crate::Instance<$($board)::* $(($($unit)*))?, $dictionary>>);

        const _: () = {
            use $crate::__private::core::{self as __core, inspect as __inspect};
            type __Board = $($board)::* $(($($unit)*))?;
            type __Instance = $crate::Instance<__Board, $dictionary>;

            static SCRIPT: ::std::sync::LazyLock<($crate::Script<__Board, $dictionary>, ::core::option::Option<$crate::Watcher>)> =
                ::std::sync::LazyLock::new(|| $crate::__private::watched(::core::env!("CARGO_MANIFEST_DIR"), $file, ::core::stringify!($name)));

            impl $name {
                /// A tree that is not running. The file is loaded when the first one is used.
                #[must_use]
                pub const fn new() -> Self {
                    Self(::std::sync::OnceLock::new())
                }

                fn __instance(&self) -> &__Instance {
                    self.0.get_or_init(|| SCRIPT.0.instance())
                }

                fn __with<T>(&mut self, work: impl ::core::ops::FnOnce(&mut __Instance) -> T) -> T {
                    self.__instance();
                    let instance = self.0.get_mut().expect("it has just been set");
                    let result = work(instance);
                    instance.take_fault().inspect(|fault| ::std::eprintln!("error: {fault}"));
                    result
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
                    __inspect::Inspect::nodes(self.__instance(), visit);
                }

                fn is_running(&self, node: &__inspect::NodeInfo<'_>) -> bool {
                    __inspect::Inspect::is_running(self.__instance(), node)
                }

                fn __write_source(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    __inspect::Inspect::__write_source(self.__instance(), f)
                }
            }

            $crate::__forward_snapshots!($name, __Instance);

            impl<__C> __core::Tree<__Board, __C> for $name where $dictionary: $crate::__private::Dispatch<__C> {
                fn tick(&mut self, blackboard: &mut __Board, cx: &mut __C) -> __core::Status {
                    self.__with(|tree| __core::Tree::tick(tree, blackboard, cx))
                }

                fn halt(&mut self, blackboard: &mut __Board, cx: &mut __C) {
                    self.__with(|tree| __core::Tree::halt(tree, blackboard, cx));
                }

                fn reset(&mut self, blackboard: &mut __Board, cx: &mut __C) {
                    self.__with(|tree| __core::Tree::reset(tree, blackboard, cx));
                }

                fn send(&mut self, event: &dyn ::core::any::Any, blackboard: &mut __Board, cx: &mut __C) -> bool {
                    self.__with(|tree| __core::Tree::send(tree, event, blackboard, cx))
                }

                fn next_tick(&mut self, blackboard: &mut __Board, cx: &mut __C) -> __core::Wake {
                    self.__with(|tree| __core::Tree::next_tick(tree, blackboard, cx))
                }

                fn __observe(
                    &mut self,
                    command: __core::__private::command::Command<'_, '_>,
                    blackboard: &mut __Board,
                    cx: &mut __C,
                    observer: &mut dyn __inspect::Observer,
                ) -> __core::Status {
                    self.__with(|tree| __core::Tree::__observe(tree, command, blackboard, cx, observer))
                }
            }
        };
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
    ($name:ident, $instance:ty) => {
        use $crate::__private::core::__private::snapshot as __save;

        impl __save::Whole for $name {
            type Loaded = $crate::__private::Loaded;

            fn save(&self, sink: &mut impl __save::Sink) -> __save::Done {
                <$instance as __save::Whole>::save(self.__instance(), sink)
            }

            fn load(&self, source: &mut impl __save::Source) -> __save::Done<Self::Loaded> {
                <$instance as __save::Whole>::load(self.__instance(), source)
            }

            fn install(&mut self, loaded: Self::Loaded) {
                self.__with(|tree| __save::Whole::install(tree, loaded));
            }

            fn obstacle(&self) -> &str {
                <$instance as __save::Whole>::obstacle(self.__instance())
            }
        }
    };
}

/// Loads and watches `file`, telling standard error of whatever goes wrong.
pub fn watched<B: Scripted<D>, D: Dictionary>(
    root: &str,
    file: &str,
    name: &'static str,
) -> (Script<B, D>, Option<Watcher>) {
    let main = Some(name.trim_start_matches("r#"));
    let origin = Origin { file: Some(Path::new(root).join(file)), root: Some(root.into()), main };
    let script = Script::unloaded(Registry::of::<B, D>(), origin);
    let report = |result: Result<(), _>| result.unwrap_or_else(|error: crate::Error| eprintln!("{error}"));
    report(script.reload().map(drop));
    let watcher =
        script.watch(report).inspect_err(|error| eprintln!("error: `{file}` will not be reloaded: {error}")).ok();
    (script, watcher)
}
