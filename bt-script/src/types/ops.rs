//! How to handle values of one type without naming it.
//!
//! A value is made in a *cell*: an `Option<T>` behind `dyn Any`. Temporary cells are on the stack,
//! so evaluating an expression allocates nothing. A cell of `Option<T>`, once it holds `None`,
//! holds a cell of `T`.

use std::any::{Any, TypeId};
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::traits::Traits;
use crate::fault::Done;

/// A cell, or a node's state, on the heap.
pub type Boxed = Box<dyn Any + Send + Sync>;

pub(crate) type Getter = fn(&dyn Any) -> Option<&dyn Any>;
pub(crate) type GetterMut = fn(&mut dyn Any) -> Option<&mut dyn Any>;
pub(crate) type Mover = fn(&mut dyn Any, &mut dyn Any) -> Option<()>;
pub(crate) type Filler<'a> = &'a mut dyn FnMut(&mut dyn Any) -> Done;

/// A list as a slice of its own element type.
pub(crate) type View<T> = fn(&dyn Any) -> Option<&[T]>;

pub struct Ops {
    pub(crate) id: TypeId,
    pub(crate) new_cell: fn() -> Boxed,
    /// Lends an empty cell on the stack.
    pub(crate) with_cell: fn(Filler<'_>) -> Done,
    /// The value in a cell.
    pub(crate) get: Getter,
    pub(crate) get_mut: GetterMut,
    pub(crate) empty: fn(&mut dyn Any),
    /// Moves a cell's value over another value.
    pub(crate) assign: Mover,
    /// Swaps the contents of two cells.
    pub(crate) swap: Mover,
    /// Clones a value into a cell.
    pub(crate) clone: fn(&dyn Any, &mut dyn Any) -> Option<()>,
    /// Puts `None`, or an empty list, map or string, in a cell.
    pub(crate) default: Option<fn(&mut dyn Any) -> Option<()>>,
    pub(crate) size: usize,
    pub(crate) shape: Shape,
}

pub(crate) enum Shape {
    Plain(Traits),
    Text(fn(&dyn Any) -> Option<&str>),
    Option(Arc<Ops>),
    List(ListOps),
    Map(MapOps),
}

pub(crate) struct ListOps {
    pub element: Arc<Ops>,
    pub len: fn(&dyn Any) -> usize,
    pub get: fn(&dyn Any, usize) -> Option<&dyn Any>,
    pub get_mut: fn(&mut dyn Any, usize) -> Option<&mut dyn Any>,
    /// Moves a cell's value to the end, if the list can grow and has room.
    pub push: Mover,
    pub clear: fn(&mut dyn Any),
    /// Moves the elements of a `Vec` into a cell of this type.
    pub from_vec: Mover,
    /// A [`View`].
    pub view: Boxed,
}

pub(crate) struct MapOps {
    pub len: fn(&dyn Any) -> usize,
    pub get: for<'a> fn(&'a dyn Any, &dyn Any) -> Option<&'a dyn Any>,
    pub get_mut: for<'a> fn(&'a mut dyn Any, &dyn Any) -> Option<&'a mut dyn Any>,
}

pub(crate) fn take<T: Any>(cell: &mut dyn Any) -> Option<T> {
    cell.downcast_mut::<Option<T>>()?.take()
}

pub(crate) fn put<T: Any>(cell: &mut dyn Any, value: T) -> Option<()> {
    *cell.downcast_mut()? = Some(value);
    Some(())
}

impl Ops {
    pub(crate) fn of<T: Any + Clone + Send + Sync>(shape: Shape) -> Self {
        Self {
            id: TypeId::of::<T>(),
            new_cell: || Box::new(None::<T>),
            with_cell: |fill| fill(&mut None::<T>),
            get: |cell| Some(cell.downcast_ref::<Option<T>>()?.as_ref()?),
            get_mut: |cell| Some(cell.downcast_mut::<Option<T>>()?.as_mut()?),
            empty: |cell| drop(take::<T>(cell)),
            assign: |cell, value| take::<T>(cell).zip(value.downcast_mut()).map(|(new, value)| *value = new),
            swap: |one, other| {
                one.downcast_mut::<Option<T>>().zip(other.downcast_mut()).map(|(one, other)| std::mem::swap(one, other))
            },
            clone: |value, cell| put(cell, value.downcast_ref::<T>()?.clone()),
            default: None,
            size: size_of::<T>(),
            shape,
        }
    }

    pub(crate) fn with_default<T: Any + Clone + Send + Sync + Default>(shape: Shape) -> Self {
        Self { default: Some(|cell| put(cell, T::default())), ..Self::of::<T>(shape) }
    }

    /// Puts an empty list in `cell`, and lends it.
    #[inline(always)]
    pub(crate) fn fill_empty<'a>(&self, cell: &'a mut dyn Any) -> Option<&'a mut dyn Any> {
        self.default?(cell).and_then(|()| (self.get_mut)(cell))
    }

    pub(crate) fn list(&self) -> Option<&ListOps> {
        if let Shape::List(list) = &self.shape { Some(list) } else { None }
    }

    pub(crate) fn text<'a>(&self, value: &'a dyn Any) -> Option<&'a str> {
        if let Shape::Text(text) = self.shape { text(value) } else { None }
    }

    /// The elements of a list or a map, or the bytes of a string.
    pub(crate) fn len(&self, value: &dyn Any) -> usize {
        match &self.shape {
            Shape::List(ListOps { len, .. }) | Shape::Map(MapOps { len, .. }) => len(value),
            _ => self.text(value).map_or(0, str::len),
        }
    }

    /// About how many bytes `value` owns beyond its own size.
    pub(crate) fn heap_bytes(&self, value: &dyn Any) -> usize {
        match &self.shape {
            Shape::Plain(_) => 0,
            Shape::Option(inner) => (inner.get)(value).map_or(0, |value| inner.heap_bytes(value)),
            Shape::List(list @ ListOps { element, .. }) => match element.shape {
                Shape::Plain(_) => (list.len)(value) * element.size.max(1),
                _ => list.iter(value).map(|item| element.size + element.heap_bytes(item)).sum(),
            },
            Shape::Text(_) => self.len(value),
            Shape::Map(_) => self.len(value) * 16,
        }
    }

    /// Compares `left`, of this type, with `right`, whose type is `theirs`. With `order` unset, only `Equal` means anything.
    pub(crate) fn compare(&self, left: &dyn Any, theirs: &Ops, right: &dyn Any, order: bool) -> Option<Ordering> {
        match (&self.shape, &theirs.shape) {
            (Shape::Plain(traits), _) if order => traits.compare?(left, right),
            (Shape::Plain(traits), _) => traits.equal?(left, right).then_some(Ordering::Equal),
            (Shape::Text(_), _) => self.text(left).partial_cmp(&theirs.text(right)),
            (Shape::Option(ours), Shape::Option(theirs)) => match ((ours.get)(left), (theirs.get)(right)) {
                (Some(left), Some(right)) => ours.compare(left, theirs, right, order),
                (left, right) => left.is_some().partial_cmp(&right.is_some()),
            },
            (Shape::List(ours), Shape::List(theirs)) => {
                let pairs = ours.iter(left).zip(theirs.iter(right));
                let mut orders = pairs.map(|(left, right)| ours.element.compare(left, &theirs.element, right, order));
                let first_difference = orders.find(|&order| order != Some(Ordering::Equal));
                first_difference.unwrap_or_else(|| (ours.len)(left).partial_cmp(&(theirs.len)(right)))
            }
            _ => None,
        }
    }
}

impl ListOps {
    pub fn iter<'a>(&self, list: &'a dyn Any) -> impl Iterator<Item = &'a dyn Any> {
        (0..).map_while(move |index| (self.get)(list, index))
    }
}

/// A value that formats as Rust would format it.
pub(crate) struct Shown<'a>(pub &'a Ops, pub &'a dyn Any);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.shape {
            Shape::Plain(Traits { display: Some(display), .. }) => display(self.1, f),
            _ => self.0.text(self.1).unwrap_or_default().fmt(f),
        }
    }
}

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.shape {
            Shape::Plain(Traits { debug: Some(debug), .. }) => debug(self.1, f),
            Shape::Option(inner) => (inner.get)(self.1).map(|value| Shown(inner, value)).fmt(f),
            Shape::List(list) => {
                f.debug_list().entries(list.iter(self.1).map(|value| Shown(&list.element, value))).finish()
            }
            _ => self.0.text(self.1).unwrap_or("..").fmt(f),
        }
    }
}
