//! The Rust types that scripts can handle.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use bt_core::Timestamp;

use super::ops::{ListOps, MapOps, Mover, Ops, Shape, View, put, take};
use super::registry::Registry;
use super::ty::{ListKind, Ty};

/// A type that scripts of the dictionary `D` can handle. `D` lets a program list another crate's types.
#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` do not know the type `{Self}`",
    label = "a key, port or function has this type",
    note = "list it under `types` in `dictionary!`, or hide the blackboard's field with `#[bt(skip)]`"
)]
#[doc(hidden)]
pub trait Data<D>: Any + Clone + Send + Sync {
    /// `()`, but for `&'static str`. It keeps a function that borrows a `str` from also passing as one that takes that.
    type Owned;

    fn register(registry: &mut Registry) -> Ty;
}

/// What a port or a function can borrow: any [`Data`], a slice, or `str`.
#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` cannot lend `{Self}`",
    note = "list it under `types` in `dictionary!`"
)]
pub trait Lend<D>: 'static {
    fn register(registry: &mut Registry) -> Ty;

    /// `value`, whose type has `ops`, as this type.
    fn view<'a>(value: &'a dyn Any, ops: &Ops) -> Option<&'a Self>;
}

impl<D, T: Data<D>> Lend<D> for T {
    fn register(registry: &mut Registry) -> Ty {
        T::register(registry)
    }

    fn view<'a>(value: &'a dyn Any, _: &Ops) -> Option<&'a T> {
        value.downcast_ref()
    }
}

impl<D, T: Data<D>> Lend<D> for [T] {
    fn register(registry: &mut Registry) -> Ty {
        <Vec<T> as Data<D>>::register(registry);
        Ty::List(ListKind::Slice, Arc::new(T::register(registry)))
    }

    fn view<'a>(value: &'a dyn Any, ops: &Ops) -> Option<&'a [T]> {
        ops.list()?.view.downcast_ref::<View<T>>()?(value)
    }
}

impl<D> Lend<D> for str {
    fn register(_: &mut Registry) -> Ty {
        Ty::Str
    }

    fn view<'a>(value: &'a dyn Any, ops: &Ops) -> Option<&'a str> {
        ops.text(value)
    }
}

macro_rules! plain {
    ($($rust:ident)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<D> Data<D> for $rust {
            type Owned = ();

            fn register(registry: &mut Registry) -> Ty {
                registry.plain::<Self>(stringify!($rust), crate::__traits_of!($rust))
            }
        }
    )*};
}

plain!(bool char f32 f64 u8 u16 u32 u64 usize i8 i16 i32 i64 isize Duration Timestamp);

#[diagnostic::do_not_recommend]
impl<D> Data<D> for String {
    type Owned = ();

    fn register(registry: &mut Registry) -> Ty {
        let shape = Shape::Text(|text| text.downcast_ref().map(String::as_str));
        registry.add(Ty::String, |_| Ops::with_default::<Self>(shape))
    }
}

#[diagnostic::do_not_recommend]
impl<D> Data<D> for &'static str {
    type Owned = Self;

    fn register(registry: &mut Registry) -> Ty {
        registry.add(Ty::StaticStr, |_| Ops::with_default::<Self>(Shape::Text(|text| text.downcast_ref().copied())))
    }
}

impl<D, T: Data<D>> Data<D> for Option<T> {
    type Owned = ();

    fn register(registry: &mut Registry) -> Ty {
        let inner = T::register(registry);
        registry.add(Ty::Option(Arc::new(inner.clone())), |registry| {
            Ops::with_default::<Self>(Shape::Option(registry.ops_or_none(&inner)))
        })
    }
}

/// Registers the list type `L`. `make` gives its [`Ops`], given its shape.
fn list<D, T: Data<D>, L: Any + AsRef<[T]> + AsMut<[T]>>(
    registry: &mut Registry,
    kind: ListKind,
    make: fn(Shape) -> Ops,
    push: Mover,
    clear: fn(&mut dyn Any),
    from_vec: Mover,
) -> Ty {
    let element = T::register(registry);
    registry.add(Ty::List(kind, Arc::new(element.clone())), |registry| {
        make(Shape::List(ListOps {
            element: registry.ops_or_none(&element),
            len: |list| list.downcast_ref::<L>().map_or(0, |list| list.as_ref().len()),
            get: |list, index| Some(list.downcast_ref::<L>()?.as_ref().get(index)?),
            get_mut: |list, index| Some(list.downcast_mut::<L>()?.as_mut().get_mut(index)?),
            push,
            clear,
            from_vec,
            view: Box::new((|list| list.downcast_ref::<L>().map(L::as_ref)) as View<T>),
        }))
    })
}

impl<D, T: Data<D>> Data<D> for Vec<T> {
    type Owned = ();

    fn register(registry: &mut Registry) -> Ty {
        let push: Mover = |list, cell| list.downcast_mut::<Self>().zip(take(cell)).map(|(list, item)| list.push(item));
        let clear = |list: &mut dyn Any| list.downcast_mut().into_iter().for_each(Self::clear);
        let from_vec: Mover = |vec, cell| put(cell, std::mem::take(vec.downcast_mut::<Self>()?));
        list::<D, T, Self>(registry, ListKind::Vec, Ops::with_default::<Self>, push, clear, from_vec)
    }
}

impl<D, T: Data<D>, const N: usize> Data<D> for [T; N] {
    type Owned = ();

    fn register(registry: &mut Registry) -> Ty {
        <Vec<T> as Data<D>>::register(registry);
        let from_vec: Mover =
            |vec, cell| put(cell, Self::try_from(std::mem::take(vec.downcast_mut::<Vec<T>>()?)).ok()?);
        list::<D, T, Self>(registry, ListKind::Array(N), Ops::of::<Self>, |_, _| None, |_| {}, from_vec)
    }
}

#[cfg(feature = "heapless")]
impl<D, T: Data<D>, const N: usize> Data<D> for heapless::Vec<T, N> {
    type Owned = ();

    fn register(registry: &mut Registry) -> Ty {
        let push: Mover = |list, cell| list.downcast_mut::<Self>()?.push(take(cell)?).ok();
        let clear = |list: &mut dyn Any| list.downcast_mut::<Self>().into_iter().for_each(|list| list.clear());
        let from_vec: Mover = |vec, cell| put(cell, Self::from_slice(vec.downcast_ref::<Vec<T>>()?).ok()?);
        list::<D, T, Self>(registry, ListKind::Bounded(N), Ops::with_default::<Self>, push, clear, from_vec)
    }
}

macro_rules! maps {
    ($($map:ident: $($bound:path),*;)*) => {$(
        impl<D, K: Data<D> $(+ $bound)*, V: Data<D>> Data<D> for $map<K, V> {
            type Owned = ();

            fn register(registry: &mut Registry) -> Ty {
                let ty = Ty::Map(stringify!($map), Arc::new(K::register(registry)), Arc::new(V::register(registry)));
                registry.add(ty, |_| {
                    Ops::with_default::<Self>(Shape::Map(MapOps {
                        len: |map| map.downcast_ref().map_or(0, Self::len),
                        get: |map, key| Some(map.downcast_ref::<Self>()?.get(key.downcast_ref::<K>()?)?),
                        get_mut: |map, key| Some(map.downcast_mut::<Self>()?.get_mut(key.downcast_ref::<K>()?)?),
                    }))
                })
            }
        }
    )*};
}

maps!(HashMap: Eq, Hash; BTreeMap: Ord;);

/// Registers `T`, and the forms of it that a script may declare a key of.
pub(super) fn register_forms<D, T: Data<D>>(registry: &mut Registry) -> Ty {
    <Option<T> as Data<D>>::register(registry);
    <Option<Vec<T>> as Data<D>>::register(registry);
    T::register(registry)
}
