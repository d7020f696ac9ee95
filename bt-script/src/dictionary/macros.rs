//! `dictionary!`.

/// Declares a type that lists what scripts may use. They can reach nothing else.
///
/// The sections stand in any order, and each may be left out.
///
/// | Section | Lists |
/// |---|---|
/// | `includes` | Other dictionaries, for their nodes, types, functions, constants and `cx`. This one's own hide theirs |
/// | `nodes` | Actions, conditions, decorators and composites, and compiled trees that have ports |
/// | `types` | Paths to the types of keys, ports, events and functions, each `Clone + Send + Sync`. `Pos { x, y }` shows fields, and `Mode [Calm, Angry]` variants. Name a generic type with `type` first |
/// | `functions` | Paths, or `path = closure`. `Type::name` is a method too, and `Type::add` is `+` |
/// | `constants` | Paths |
/// | `context` | Which of `Clock`, `RandomBits`, `Logger` and `Globals<Shared>` the context has |
/// | `cx` | The context's fields and `&self` methods, as in `cx: World<'_> { hour, agent.hp, distance_to() }`. `cx: impl Senses { distance_to() }` fits any context that has that trait |
///
/// An entry, a field, a variant or a member of `cx` may stand under `#[cfg]`.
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
///
/// A script asks the context as a compiled tree does:
///
/// ```
/// # use bt_core::prelude::*;
/// struct World<'a> { hour: u8, places: &'a [f32] }
///
/// impl World<'_> {
///     fn distance_to(&self, place: usize) -> f32 { self.places[place].abs() }
/// }
///
/// bt_script::dictionary! { Bots { cx: World<'_> { hour, distance_to() } } }
///
/// let script = bt_script::Script::<(), Bots>::parse("bot.bt", "Check(cx.hour < 18 && cx.distance_to(0) < 5.0)")?;
/// assert_eq!(script.instance().tick(&mut (), &mut World { hour: 9, places: &[3.0] }), Status::Success);
/// # Ok::<(), bt_script::Error>(())
/// ```
#[macro_export]
macro_rules! dictionary {
    ($(#[$attribute:meta])* $visibility:vis $name:ident { $($section:ident: [$($entries:tt)*] $(,)?)* }) => {
        $(#[$attribute])*
        #[derive(Debug)]
        $visibility enum $name {}

        $crate::__private::core::__private::configured! {
            ($crate::__private::core) $(#[$attribute])*
            ($crate::__sort_sections) $name [] [] [] [] [] [] [] $($section [$($entries)*])*
        }
    };
    ($(#[$attribute:meta])* $visibility:vis $name:ident { $($sections:tt)* }) => {
        $crate::__private::core::__private::bracket_sections! {
            ($crate::dictionary) $(#[$attribute])* $visibility $name { $($sections)* }
        }
    };
}

/// Puts each section in its place: cx, includes, nodes, types, functions, constants and context.
#[doc(hidden)]
#[macro_export]
macro_rules! __sort_sections {
    // `Asks` is the trait that a dictionary has only with this section.
    ($name:ident [] $a:tt $b:tt $c:tt $d:tt $e:tt $f:tt cx $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name [Asks $list] $a $b $c $d $e $f $($rest)* }
    };
    ($name:ident $cx:tt [] $b:tt $c:tt $d:tt $e:tt $f:tt includes $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $list $b $c $d $e $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt [] $c:tt $d:tt $e:tt $f:tt nodes $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $a $list $c $d $e $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt [] $d:tt $e:tt $f:tt types $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $a $b $list $d $e $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt $c:tt [] $e:tt $f:tt functions $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $a $b $c $list $e $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt $c:tt $d:tt [] $f:tt constants $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $a $b $c $d $list $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt $c:tt $d:tt $e:tt [] context $list:tt $($rest:tt)*) => {
        $crate::__sort_sections! { $name $cx $a $b $c $d $e $list $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt $c:tt $d:tt $e:tt $f:tt $other:ident $list:tt $($rest:tt)*) => {
        $crate::__private::core::__private::check_dictionary! { unknown_section $other }
        $crate::__sort_sections! { $name $cx $a $b $c $d $e $f $($rest)* }
    };
    ($name:ident $cx:tt $a:tt $b:tt $c:tt $d:tt $e:tt [$($ability:ident $(<$globals:ty>)?),* $(,)?]) => {
        $crate::__sift_context! { [$name $cx $a $b $c $d $e] [] $([$ability $(<$globals>)?])* }
    };
}

/// Refuses what is not one of the context's traits, and leaves it out so that it causes no other error.
#[doc(hidden)]
#[macro_export]
macro_rules! __sift_context {
    ($sections:tt [$($kept:tt)*] [Clock] $($rest:tt)*) => {
        $crate::__sift_context! { $sections [$($kept)* Clock,] $($rest)* }
    };
    ($sections:tt [$($kept:tt)*] [RandomBits] $($rest:tt)*) => {
        $crate::__sift_context! { $sections [$($kept)* RandomBits,] $($rest)* }
    };
    ($sections:tt [$($kept:tt)*] [Logger] $($rest:tt)*) => {
        $crate::__sift_context! { $sections [$($kept)* Logger,] $($rest)* }
    };
    ($sections:tt [$($kept:tt)*] [Globals<$keys:ty>] $($rest:tt)*) => {
        $crate::__sift_context! { $sections [$($kept)* Globals<$keys>,] $($rest)* }
    };
    ($sections:tt $kept:tt [$($other:tt)*] $($rest:tt)*) => {
        $crate::__private::core::__private::check_dictionary! { unknown_ability $($other)* }
        $crate::__sift_context! { $sections $kept $($rest)* }
    };
    ([$($sections:tt)*] $kept:tt) => {
        $crate::__implement_dictionary! { $($sections)* $kept }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __implement_dictionary {
    (
        $name:ident
        [$($asks:ident $cx:tt)?]
        [$($included:ty),* $(,)?]
        [$($node:ty),* $(,)?]
        [$($ty:ty $({ $($field:tt),* $(,)? })? $([$($variant:ident),* $(,)?])?),* $(,)?]
        [$($function:path $(= $closure:expr)?),* $(,)?]
        [$($constant:path),* $(,)?]
        [$($ability:ident $(<$globals:ty>)?,)*]
    ) => {
        const _: () = {
            use $crate::__private::{self as __script, core::{self as __core, __private::leaf as __leaf}};
            use ::core::option::Option as __Option;

            $(#[diagnostic::do_not_recommend] impl __script::Data<$name> for $ty {
                type Owned = ();

                fn register(registry: &mut __script::Registry) -> __script::Ty {
                    registry.plain::<Self>(::core::stringify!($ty), $crate::__traits_of!($ty))
                }
            })*

            $(
                __core::__private::check_dictionary! { type $ty }
                $(__core::__private::check_dictionary! { fields $($field)* })?
            )*

            $(__core::__private::context_members! { $name $cx })?

            impl $crate::Dictionary for $name {}

            impl __script::Contents for $name {
                const NODES: usize = 0 $(+ <$included as __script::Contents>::NODES)* $(+ { ::core::stringify!($node); 1 })*;
                const MEMBERS: usize = 0 $(+ <$included as __script::Contents>::MEMBERS)*
                    $(+ { ::core::stringify!($asks); <Self as __script::ListsMembers>::COUNT })?;

                fn list(registry: &mut __script::Registry) {
                    $(<$included as __script::Contents>::list(registry);)*
                    $(
                        registry.list_type::<Self, $ty>($crate::__traits_of!($ty));
                        $($(registry.field::<Self, $ty, _>(
                            ::core::stringify!($field),
                            |owner| &owner.$field,
                            |owner| __Option::Some(&owner.downcast_ref::<$ty>()?.$field),
                            |owner| __Option::Some(&mut owner.downcast_mut::<$ty>()?.$field),
                        );)*)?
                        $($(registry.variant::<Self, $ty>(::core::stringify!($variant), <$ty>::$variant);)*)?
                    )*
                    $(registry.node::<Self, $crate::__static_form!($node)>(::core::stringify!($node));)*
                    $(registry.function::<Self, _>(::core::stringify!($function), $crate::__function!($function $(, $closure)?));)*
                    $(registry.constant::<Self, _>(::core::stringify!($constant), $constant);)*
                    $({ ::core::stringify!($asks); <Self as __script::ListsMembers>::list(registry); })?
                    $crate::__list_savers!(registry, [$($ty),*], [$($node),*]);
                }

                fn list_context(__registry: &mut __script::Registry) {
                    $(__registry.ability(::core::stringify!($ability)); $(__registry.globals::<Self, $globals>();)?)*
                }
            }

            impl<__C> __script::Dispatch<__C> for $name
            where
                $($included: __script::Dispatch<__C>,)*
                $($crate::__static_form!($node): __leaf::RunOnPorts<__C>,)*
                $(__C: __core::$ability $(<Keys = $globals>)?,)*
                $(Self: __script::$asks<__C>,)?
            {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn call<__B: __core::__private::keys::Keys>(
                    __index: usize,
                    __call: __leaf::Call<'_, '_>,
                    __binder: __script::Binder<'_, __B>,
                    __cx: &mut __C,
                ) -> __Option<__core::Step> {
                    $(
                        if __index < <$included as __script::Contents>::NODES {
                            return <$included as __script::Dispatch<__C>>::call(__index, __call, __binder, __cx);
                        }
                        let __index = __index - <$included as __script::Contents>::NODES;
                    )*
                    let __next = 0;
                    $(
                        if __index == __next {
                            return __binder.call::<Self, $crate::__static_form!($node), __C>(__call, __cx);
                        }
                        let __next = __next + 1;
                    )*
                    __Option::None
                }

                fn ask(__index: usize, __cx: &__C, __question: __script::Question<'_, '_>) -> __Option<__script::Done> {
                    $(
                        if __index < <$included as __script::Contents>::MEMBERS {
                            return <$included as __script::Dispatch<__C>>::ask(__index, __cx, __question);
                        }
                        let __index = __index - <$included as __script::Contents>::MEMBERS;
                    )*
                    __Option::None $(.or_else(|| <Self as __script::$asks<__C>>::ask(__index, __cx, __question)))?
                }

                fn try_clone<__B>(__instance: &$crate::Instance<__B, Self>) -> __Option<$crate::Instance<__B, Self>> {
                    __core::__private::maybe_clone::MaybeClone(__instance).get()
                }

                $($crate::__ability!($ability, __C);)*
            }

            // The `for` makes rustc skip the impl, rather than reject it, when a node's state is not `Clone`.
            impl __script::Duplicates for $name
            where
                $(for<'__x> $included: __script::Duplicates,)*
                $(for<'__x> $crate::__static_form!($node): __leaf::Duplicate<State: Send + Sync, Memory: Send + Sync>,)*
            {
                fn duplicate(__store: &dyn ::core::any::Any) -> __Option<__script::Boxed> {
                    __Option::None
                        $(.or_else(|| <$included as __script::Duplicates>::duplicate(__store)))*
                        $(.or_else(|| __script::duplicate::<$crate::__static_form!($node)>(__store)))*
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
        <fn(&'static ()) -> $crate::__private::core::__private::listed_node!($node) as $crate::__private::core::__private::leaf::Returns>::Type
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

/// Lists what a dictionary's types and nodes can save.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __list_savers {
    ($registry:ident, [$($ty:ty),*], [$($node:ty),*]) => {{
        use $crate::__private::{Has as __Has, Unsaved as __Unsaved};
        // The trait is a fallback, which may not be needed.
        fn __keep_import_in_use<__T: __Unsaved>() {}
        $($registry.savers.add_type(__Has::<$ty>::SAVED_TYPE);)*
        $($registry.savers.add_node(__Has::<$crate::__static_form!($node)>::SAVED_NODE);)*
    }};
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
}
