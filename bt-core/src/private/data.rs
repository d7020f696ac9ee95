//! What the built-in leaves need of keys.
//!
//! Generated code calls `push`, `clear` and `get` on lists and maps by name, so this crate needs
//! neither `alloc` nor `heapless` to work with theirs.

/// A key that can be set to a `V`.
#[diagnostic::on_unimplemented(
    message = "this node writes `{V}`, but the key holds `{Self}`",
    label = "`{V}` does not fit here",
    note = "the key's type is `{V}` or `Option<{V}>`"
)]
pub trait Store<V> {
    fn store(&mut self, value: V);

    /// What was stored, unless the key is now `None`. The bound keeps it out of a `dyn Store`'s table.
    fn stored(&self) -> Option<&V>
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<V> Store<V> for V {
    #[inline(always)]
    fn store(&mut self, value: V) {
        *self = value;
    }

    #[inline(always)]
    fn stored(&self) -> Option<&V> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<V> Store<V> for Option<V> {
    #[inline(always)]
    fn store(&mut self, value: V) {
        *self = Some(value);
    }

    #[inline(always)]
    fn stored(&self) -> Option<&V> {
        self.as_ref()
    }
}

/// `key`'s value as an element of `list`, which only gives the type.
#[inline(always)]
pub fn stored_element<T: Clone>(_list: &[T], key: &impl Store<T>) -> Option<T> {
    key.stored().cloned()
}

/// `value`, which rustc then knows to have the type of `_key`.
#[inline(always)]
pub fn like<T>(_key: &T, value: T) -> T {
    value
}

/// `value`, which rustc then knows to have the type of the elements of `_list`.
#[inline(always)]
pub fn like_element<T>(_list: &[T], value: T) -> T {
    value
}

/// An `Option`. A rule that named `Option` itself would have rustc assume one, and report a mismatch in its own words.
pub trait Nullable: Sized {
    const NONE: Self;

    fn is_none(&self) -> bool;
}

impl<T> Nullable for Option<T> {
    const NONE: Self = None;

    #[inline(always)]
    fn is_none(&self) -> bool {
        Option::is_none(self)
    }
}

/// A key of a bare tree that must have one type.
#[diagnostic::on_unimplemented(message = "the tree needs `{T}` here, but the key holds `{Self}`")]
pub trait Exactly<T> {
    fn exactly(&self) -> &T;

    fn exactly_mut(&mut self) -> &mut T;
}

#[diagnostic::do_not_recommend]
impl<T> Exactly<T> for T {
    #[inline(always)]
    fn exactly(&self) -> &T {
        self
    }

    #[inline(always)]
    fn exactly_mut(&mut self) -> &mut T {
        self
    }
}

/// A key whose value a `With` takes as a `T`.
pub trait Bind<T> {
    fn bind(&self) -> &T;
}

#[diagnostic::do_not_recommend]
impl<T> Bind<T> for T {
    #[inline(always)]
    fn bind(&self) -> &T {
        self
    }
}

/// With only one impl, rustc would assume it, and report a mismatch in its own words.
#[diagnostic::do_not_recommend]
impl<T> Bind<T> for (T, core::convert::Infallible) {
    fn bind(&self) -> &T {
        &self.0
    }
}

/// A list in a bare tree.
#[diagnostic::on_unimplemented(message = "the tree needs a list here, but the key holds `{Self}`")]
pub trait List {
    type Item;

    fn items(&self) -> &[Self::Item];
}

#[diagnostic::do_not_recommend]
impl<L: IntoIterator + AsRef<[L::Item]>> List for L {
    type Item = L::Item;

    #[inline(always)]
    fn items(&self) -> &[L::Item] {
        self.as_ref()
    }
}

#[diagnostic::do_not_recommend]
impl<T> List for [T] {
    type Item = T;

    #[inline(always)]
    fn items(&self) -> &[T] {
        self
    }
}

/// `L` is a list that a node can add to. If it is not, rustc says nothing of the methods of `Checked`.
///
/// `Self` is any type, as for a [`rule`](super::rule).
#[diagnostic::on_unimplemented(
    message = "this node adds to a list, but the key holds `{L}`",
    label = "not a list that can grow",
    note = "the key is a `Vec`, a list like it such as `heapless::Vec`, or an `Option` of one"
)]
pub trait Grows<L, Choice> {
    type Checked;

    fn checked(list: &mut L) -> &mut Self::Checked;
}

/// Every such list dereferences to a slice, or to another list.
#[diagnostic::do_not_recommend]
impl<Asker, L: core::ops::DerefMut> Grows<L, ()> for Asker {
    type Checked = L;

    #[inline(always)]
    fn checked(list: &mut L) -> &mut L {
        list
    }
}

/// With only one impl, rustc would assume it, and go on to look for the methods.
#[diagnostic::do_not_recommend]
impl<Asker, L: super::verdict::Never<()>> Grows<L, core::convert::Infallible> for Asker {
    type Checked = L;

    fn checked(list: &mut L) -> &mut L {
        list
    }
}

/// What a list's `push` returns.
pub trait Pushed {
    fn fitted(self) -> bool;
}

impl Pushed for () {
    #[inline(always)]
    fn fitted(self) -> bool {
        true
    }
}

impl<T> Pushed for Result<(), T> {
    #[inline(always)]
    fn fitted(self) -> bool {
        self.is_ok()
    }
}

/// A written list, or an `Option` of one: `Growing(&mut key).list()`. The inherent methods are for the `Option`.
pub struct Growing<'a, K>(pub &'a mut K);

impl<'a, L: Default> Growing<'a, Option<L>> {
    #[inline(always)]
    pub fn list(self) -> &'a mut L {
        self.0.get_or_insert_default()
    }

    #[inline(always)]
    pub fn empty(self) -> L {
        L::default()
    }
}

pub trait PlainList<'a, L> {
    fn list(self) -> &'a mut L;

    fn empty(self) -> L
    where
        L: Default;
}

impl<'a, L> PlainList<'a, L> for Growing<'a, L> {
    #[inline(always)]
    fn list(self) -> &'a mut L {
        self.0
    }

    #[inline(always)]
    fn empty(self) -> L
    where
        L: Default,
    {
        L::default()
    }
}
