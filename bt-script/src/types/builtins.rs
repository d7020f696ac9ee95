//! The types, functions and constants that every script has.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bt_core::Timestamp;
use bt_lang::manifest::Manifest;

use super::data::register_forms;
use super::function::{Checked, Function};
use super::member::Member;
use super::registry::{Knowledge, Registry};
use super::scalar::Prim;

/// What every registry starts from.
static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    #[cfg(feature = "serde")]
    registry.savers.add_built_in();
    numbers(&mut registry);
    time(&mut registry);
    register_forms::<(), bool>(&mut registry);
    register_forms::<(), char>(&mut registry);
    register_forms::<(), String>(&mut registry);
    register_forms::<(), &'static str>(&mut registry);
    // A manifest says only what a program adds.
    registry.manifest = Manifest::default();
    registry
});

impl Registry {
    pub(crate) fn built_in() -> Self {
        BUILT_IN.clone()
    }

    /// A registry that can only check scripts.
    pub(crate) fn for_checking(manifest: Option<&Manifest>) -> Self {
        let mut registry = Self::built_in();
        registry.knowledge = if manifest.is_some() { Knowledge::Manifest } else { Knowledge::Nothing };
        registry.manifest = manifest.cloned().unwrap_or_default();
        for listed in &registry.manifest.functions {
            Arc::make_mut(&mut registry.functions)
                .entry(listed.name.clone())
                .or_default()
                .push(Function::declared(listed).into());
        }
        for (index, listed) in registry.manifest.members.iter().enumerate() {
            registry.members.insert(listed.name.clone(), Member::declared(index, listed).into());
        }
        registry.finish()
    }
}

/// Whether `function` is `prim`'s own `abs`, and not one that a dictionary lists by that name.
pub(crate) fn is_built_in_abs(function: &Arc<Function>, prim: Prim) -> bool {
    BUILT_IN.function_at(&format!("{}::abs", prim.name())).is_some_and(|abs| Arc::ptr_eq(abs, function))
}

fn or_overflow<T>(value: Option<T>) -> Checked<T> {
    Checked(value.ok_or_else(|| "this arithmetic overflows".into()))
}

fn or_bad_duration(value: Result<Duration, std::time::TryFromFloatSecsError>) -> Checked<Duration> {
    Checked(value.map_err(|_| "a `Duration` cannot be negative, NaN or that long".into()))
}

macro_rules! methods {
    ($registry:ident, $ty:ident: $($name:ident $(= $function:expr)?),*) => {
        $(methods!(@one $registry, $ty, $name $(, $function)?);)*
    };
    (@one $registry:ident, $ty:ident, $name:ident) => { methods!(@one $registry, $ty, $name, $ty::$name) };
    (@one $registry:ident, $ty:ident, $name:ident, $function:expr) => {
        $registry.function::<(), _>(concat!(stringify!($ty), "::", stringify!($name)), $function)
    };
}

macro_rules! constants {
    ($registry:ident, $ty:ident: $($name:ident),*) => {
        $($registry.constant::<(), _>(concat!(stringify!($ty), "::", stringify!($name)), $ty::$name);)*
    };
}

fn numbers(registry: &mut Registry) {
    macro_rules! all {
        ($($ty:ident)*) => {$(
            register_forms::<(), $ty>(registry);
            constants!(registry, $ty: MIN, MAX);
            methods!(registry, $ty: min, max, clamp = |value: $ty, min: $ty, max: $ty| {
                Checked(if min <= max { Ok(value.clamp(min, max)) } else { Err("`clamp` has a minimum above its maximum".into()) })
            });
        )*};
    }
    macro_rules! integers {
        ($($ty:ident)*) => {$(
            methods!(registry, $ty: saturating_add, saturating_sub, wrapping_add, wrapping_sub, abs_diff,
                pow = |base: $ty, power: u32| or_overflow(base.checked_pow(power)));
        )*};
    }
    macro_rules! signed {
        ($($ty:ident)*) => {$(methods!(registry, $ty: signum, abs = |value: $ty| or_overflow(value.checked_abs()));)*};
    }
    macro_rules! floats {
        ($($ty:ident)*) => {$(
            constants!(registry, $ty: INFINITY, NEG_INFINITY, NAN);
            methods!(registry, $ty: abs, signum, floor, ceil, round, trunc, sqrt, powi, powf, exp, ln, sin, cos, tan, atan2, hypot, is_nan);
        )*};
    }
    all!(f32 f64 u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
    integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
    signed!(i8 i16 i32 i64 isize);
    floats!(f32 f64);
    registry.function::<(), _>("bt_core::decimal", bt_core::decimal);
}

/// An operator on a type that is not a number is the function of the name that Rust's trait gives it.
fn time(registry: &mut Registry) {
    register_forms::<(), Duration>(registry);
    register_forms::<(), Timestamp>(registry);
    constants!(registry, Duration: ZERO);
    constants!(registry, Timestamp: ZERO);
    methods!(registry, Duration: from_secs, from_millis, from_micros, as_secs, as_secs_f32, as_secs_f64, min, max, saturating_sub,
        from_secs_f32 = |secs: f32| or_bad_duration(Duration::try_from_secs_f32(secs)),
        from_secs_f64 = |secs: f64| or_bad_duration(Duration::try_from_secs_f64(secs)),
        add = |left: Duration, right: Duration| or_overflow(left.checked_add(right)),
        sub = |left: Duration, right: Duration| or_overflow(left.checked_sub(right)),
        mul = |left: Duration, right: u32| or_overflow(left.checked_mul(right)),
        div = |left: Duration, right: u32| Checked(left.checked_div(right).ok_or_else(|| "this divides by zero".into())));
    methods!(registry, u32: mul = |left: u32, right: Duration| or_overflow(right.checked_mul(left)));
    methods!(registry, Timestamp: from_secs, from_millis, from_micros, as_millis, as_micros, as_secs_f64,
        add = |left: Timestamp, right: Duration| left + right,
        sub = |left: Timestamp, right: Timestamp| left - right);
}
