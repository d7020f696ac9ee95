//! What a program lets its scripts use.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use bt_core::__private::keys::{KeyTypes, Keys, VisitType};
use bt_core::__private::leaf::{self, Call, Leaf};
use bt_core::{Blackboard, Level, Step, Timestamp};
use bt_lang::manifest::{self, Field, Kind, Mode};

use crate::expr::eval::Board;
use crate::run::bind::{Binder, Ports, Store};
use crate::types::data::Data;
use crate::types::ops::Boxed;
use crate::types::registry::{NodeCode, Registry};

/// Declares a type that lists what scripts may use. They can reach nothing else.
///
/// Each section may be left out, but they stand in this order.
///
/// | Section | Lists |
/// |---|---|
/// | `includes` | Other dictionaries, for their nodes, types, functions and constants |
/// | `nodes` | Actions, conditions, decorators and composites, and compiled trees that have ports |
/// | `types` | The types of keys, ports, events and functions, each `Clone + Send + Sync`. `Pos { x, y }` shows fields, and `Mode [Calm, Angry]` variants |
/// | `functions` | Paths, or `path = closure`. `Type::name` is a method too, and `Type::add` is `+` |
/// | `constants` | Paths |
/// | `context` | Which of `Clock`, `RandomBits`, `Logger` and `Globals<Shared>` the context has |
///
/// Numbers, `bool`, `char`, `String`, `Duration` and `Timestamp` need no listing, and neither do
/// `Option`, `Vec`, arrays and maps of known types.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// use bt_script::{Script, dictionary};
///
/// #[derive(Clone, Copy)]
/// struct Pos { x: f32, y: f32 }
///
/// impl Pos {
///     fn length(self) -> f32 { self.x.hypot(self.y) }
/// }
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Mood { Calm, Angry }
///
/// #[derive(Blackboard)]
/// struct Guard { at: Pos, mood: Mood }
///
/// dictionary! {
///     Guards {
///         types: [Pos { x, y }, Mood [Calm, Angry]],
///         functions: [Pos::length, double = |value: f32| 2.0 * value],
///         context: [Clock],
///     }
/// }
///
/// let text = "Sequence[Check(at.length() > double(at.x)), Let(Mood::Angry, => mood), Wait(1s)]";
/// let mut agent = Script::<Guard, Guards>::parse("guard.bt", text)?.instance();
/// let mut guard = Guard { at: Pos { x: 1.0, y: 5.0 }, mood: Mood::Calm };
/// assert_eq!(agent.tick(&mut guard, &mut TestContext::new(1)), Status::Running);
/// assert!(guard.mood == Mood::Angry);
/// # Ok::<(), bt_script::Error>(())
/// ```
#[macro_export]
macro_rules! dictionary {
    (
        $(#[$attribute:meta])*
        $visibility:vis $name:ident {
            $(includes: [$($included:ty),* $(,)?] $(,)?)?
            $(nodes: [$($node:ty),* $(,)?] $(,)?)?
            $(types: [$($ty:ident $({ $($field:tt),* $(,)? })? $([$($variant:ident),* $(,)?])?),* $(,)?] $(,)?)?
            $(functions: [$($function:path $(= $closure:expr)?),* $(,)?] $(,)?)?
            $(constants: [$($constant:path),* $(,)?] $(,)?)?
            $(context: [$($ability:ident $(<$globals:ty>)?),* $(,)?] $(,)?)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug)]
        $visibility enum $name {}

        #[allow(elided_lifetimes_in_paths, unused_assignments, unused_mut, unused_variables, clippy::all, clippy::pedantic)]
        const _: () = {
            use $crate::__private::{self as __script, core::{self as __core, __private::leaf as __leaf}};
            use ::core::option::Option as __Option;

            $($(impl __script::Data<$name> for $ty {
                type Owned = ();

                fn register(registry: &mut __script::Registry) -> __script::Ty {
                    registry.plain::<Self>(__script::Ty::named(::core::stringify!($ty)), $crate::__traits_of!($ty))
                }
            })*)?

            impl $crate::Dictionary for $name {}

            impl __script::Contents for $name {
                const NODES: usize = 0 $($(+ <$included as __script::Contents>::NODES)*)? $($(+ { ::core::stringify!($node); 1 })*)?;

                fn list(registry: &mut __script::Registry) {
                    $($(<$included as __script::Contents>::list(registry);)*)?
                    $($(
                        registry.list_type::<Self, $ty>($crate::__traits_of!($ty));
                        $($(registry.field::<Self, $ty, _>(
                            ::core::stringify!($field),
                            |owner| &owner.$field,
                            |owner| __Option::Some(&owner.downcast_ref::<$ty>()?.$field),
                            |owner| __Option::Some(&mut owner.downcast_mut::<$ty>()?.$field),
                        );)*)?
                        $($(registry.variant::<Self, $ty>(::core::stringify!($variant), $ty::$variant);)*)?
                    )*)?
                    $($(registry.node::<Self, $crate::__static_form!($node)>(::core::stringify!($node));)*)?
                    $($(registry.function::<Self, _>(::core::stringify!($function), $crate::__function!($function $(, $closure)?));)*)?
                    $($(registry.constant::<Self, _>(::core::stringify!($constant), $constant);)*)?
                    $crate::__list_savers!(registry, [$($($ty),*)?], [$($($node),*)?]);
                }

                fn list_context(registry: &mut __script::Registry) {
                    $($(registry.ability(::core::stringify!($ability)); $(registry.globals::<Self, $globals>();)?)*)?
                }
            }

            impl<__C> __script::Dispatch<__C> for $name
            where
                $($($included: __script::Dispatch<__C>,)*)?
                $($($crate::__static_form!($node): __leaf::Run<__C>,)*)?
                $($(__C: __core::$ability $(<Keys = $globals>)?,)*)?
            {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn call<__B: __core::__private::keys::Keys>(
                    mut index: usize,
                    call: __leaf::Call<'_, '_>,
                    binder: __script::Binder<'_, __B>,
                    cx: &mut __C,
                ) -> __Option<__core::Step> {
                    $($(
                        if index < <$included as __script::Contents>::NODES {
                            return <$included as __script::Dispatch<__C>>::call(index, call, binder, cx);
                        }
                        index -= <$included as __script::Contents>::NODES;
                    )*)?
                    let mut next = 0;
                    $($(
                        if index == next {
                            return binder.call::<Self, $crate::__static_form!($node), __C>(call, cx);
                        }
                        next += 1;
                    )*)?
                    __Option::None
                }

                $($($crate::__ability!($ability, __C);)*)?
            }

            // The `for` makes rustc skip the impl, rather than reject it, when a node's state is not `Clone`.
            impl __script::Duplicates for $name
            where
                $($(for<'__x> $included: __script::Duplicates,)*)?
                $($(for<'__x> $crate::__static_form!($node): __leaf::Duplicate<State: Send + Sync, Memory: Send + Sync>,)*)?
            {
                fn duplicate(store: &dyn ::core::any::Any) -> __Option<__script::Boxed> {
                    __Option::None
                        $($(.or_else(|| <$included as __script::Duplicates>::duplicate(store)))*)?
                        $($(.or_else(|| __script::duplicate::<$crate::__static_form!($node)>(store)))*)?
                }
            }
        };
    };
}

/// A node's type with `'static` for its lifetimes.
#[doc(hidden)]
#[macro_export]
macro_rules! __static_form {
    ($node:ty) => {
        <fn(&'static ()) -> $node as $crate::__private::core::__private::leaf::Returns>::Type
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __function {
    ($path:path) => {
        $path
    };
    ($path:path, $closure:expr) => {
        $closure
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __list_savers {
    ($($without_snapshots:tt)*) => {};
}

/// The method of `Dispatch` for one of the context's traits.
#[doc(hidden)]
#[macro_export]
macro_rules! __ability {
    (Clock, $cx:ty) => {
        fn now(cx: &$cx) -> $crate::__private::core::Timestamp {
            $crate::__private::core::Clock::now(cx)
        }
    };
    (RandomBits, $cx:ty) => {
        fn random_bits(cx: &mut $cx) -> u32 {
            $crate::__private::core::RandomBits::random_bits(cx)
        }
    };
    (Logger, $cx:ty) => {
        fn log(cx: &mut $cx, level: $crate::__private::core::Level, message: ::core::fmt::Arguments<'_>) {
            $crate::__private::core::Logger::log(cx, level, message)
        }
    };
    (Globals, $cx:ty) => {
        fn globals(cx: &mut $cx) -> ::core::option::Option<&mut dyn $crate::__private::Board> {
            ::core::option::Option::Some($crate::__private::core::Globals::globals(cx))
        }
    };
    ($other:ident, $cx:ty) => {
        ::core::compile_error!("`context` lists `Clock`, `RandomBits`, `Logger` and `Globals<Shared>`");
    };
}

/// A type that [`dictionary!`] declared, where there is an example.
pub trait Dictionary: Contents {}

#[doc(hidden)]
pub trait Contents: 'static {
    const NODES: usize;

    fn list(registry: &mut Registry);

    fn list_context(registry: &mut Registry);
}

/// A dictionary whose nodes all run in the context `C`. A script that would reach a default is refused at load.
#[allow(unused_variables)]
#[doc(hidden)]
pub trait Dispatch<C>: Dictionary {
    fn call<B: Keys>(index: usize, call: Call<'_, '_>, binder: Binder<'_, B>, cx: &mut C) -> Option<Step>;

    fn now(cx: &C) -> Timestamp {
        Timestamp::ZERO
    }

    fn random_bits(cx: &mut C) -> u32 {
        0
    }

    fn log(cx: &mut C, level: Level, message: fmt::Arguments<'_>) {}

    fn globals(cx: &mut C) -> Option<&mut dyn Board> {
        None
    }
}

/// A dictionary whose nodes' state and memory are all `Clone`.
#[doc(hidden)]
pub trait Duplicates {
    fn duplicate(store: &dyn Any) -> Option<Boxed>;
}

/// A blackboard whose keys' types the dictionary `D` all knows.
#[doc(hidden)]
pub trait Scripted<D>: Blackboard + 'static {
    fn list_keys(registry: &mut Registry) -> Vec<Field>;
}

pub struct KeyLister<D> {
    registry: Registry,
    types: Vec<String>,
    dictionary: PhantomData<D>,
}

impl<D, T: Data<D>> VisitType<T> for KeyLister<D> {
    fn visit_type(&mut self) {
        self.types.push(T::register(&mut self.registry).to_string());
    }
}

impl<D, B: Blackboard + KeyTypes<KeyLister<D>> + 'static> Scripted<D> for B {
    fn list_keys(registry: &mut Registry) -> Vec<Field> {
        let mut lister = KeyLister {
            registry: std::mem::replace(registry, Registry::empty()),
            types: Vec::new(),
            dictionary: PhantomData,
        };
        B::key_types(&mut lister);
        *registry = lister.registry;
        B::NAMES.iter().zip(lister.types).map(|(name, ty)| Field { name: name.to_string(), ty }).collect()
    }
}

#[doc(hidden)]
impl Registry {
    pub(crate) fn of<B: Scripted<D>, D: Dictionary>() -> Self {
        let mut registry = Self::built_in();
        D::list(&mut registry);
        D::list_context(&mut registry);
        registry.manifest.keys = Some(B::list_keys(&mut registry));
        registry
    }

    pub fn globals<D, G: Scripted<D>>(&mut self) {
        self.manifest.globals = Some(G::list_keys(self));
    }

    /// Lists a node under the last part of the path that it was listed by, and under all of it.
    pub fn node<D, L: Leaf<PortList: Ports<D, L>, State: Send + Sync, Memory: Send + Sync> + 'static>(
        &mut self,
        listed_as: &str,
    ) {
        let mut types = Vec::new();
        L::PortList::register(self, &mut types);
        self.manifest.nodes.push(describe(L::INFO, listed_as, types.iter().map(ToString::to_string)));
        self.nodes.push(NodeCode {
            new: || Box::new(Store::<L> { state: None, memory: L::MEMORY }),
            forget: |store| store.downcast_mut::<Store<L>>().into_iter().for_each(|store| store.memory = L::MEMORY),
            is_tree: L::IS_TREE,
            is_bare: L::IS_BARE,
        });
    }
}

fn describe(info: &leaf::Info, listed_as: &str, types: impl Iterator<Item = String>) -> manifest::Node {
    let path = listed_as.split_whitespace().collect::<String>().replace("r#", "").replace("::<", "<");
    let start = path[..path.find('<').unwrap_or(path.len())].rfind(':').map_or(0, |colon| colon + 1);
    let strings = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
    let port = |(port, ty): (&leaf::PortInfo, String)| manifest::Port {
        id: port.name.into(),
        name: port.name.into(),
        aliases: strings(port.aliases),
        mode: match port.mode {
            leaf::Mode::Copied => Mode::Copied,
            leaf::Mode::Lent => Mode::Lent,
            leaf::Mode::Written => Mode::Written,
        },
        ty,
        default: port.default.map(Into::into),
        doc: port.doc.into(),
    };
    manifest::Node {
        id: path[start..].into(),
        name: path[start..].into(),
        aliases: strings(info.aliases)
            .into_iter()
            .chain((start > 0 && !path.starts_with('$')).then(|| path.clone()))
            .collect(),
        kind: match info.kind {
            _ if info.pure => Kind::Condition,
            leaf::Kind::Decorator => Kind::Decorator,
            leaf::Kind::Composite => Kind::Composite,
            _ => Kind::Action,
        },
        doc: info.doc.into(),
        ports: info.ports.iter().zip(types).map(port).collect(),
    }
}
