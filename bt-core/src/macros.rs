//! The macros, documented here so that their examples compile against this crate.

/// Compiles a behaviour tree to an enum and a function.
///
/// A **bare** tree is an expression. It fits any blackboard that has its keys, and takes keys and
/// constants as arguments:
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Blackboard)]
/// struct Keys { target: Option<u32> }
///
/// let mut ai = bt! { Selector[NotNull(target), Let(7, => target)] };
/// let mut keys = Keys { target: None };
/// assert_eq!(ai.tick(&mut keys, &mut ()), Status::Success);
/// assert_eq!(keys.target, Some(7));
/// ```
///
/// A **named** tree is a type, with a `const fn new`, `Default` and `Debug`. Its arguments are any
/// Rust expressions over its keys, and over `cx` if it names its context with `in`. A tree with
/// ports is an action like any other.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// #[derive(Blackboard)]
/// struct Keys { hp: u32 }
///
/// bt! {
///     /// Rests until well.
///     #[derive(Clone)]
///     pub tree Medic for Keys in TestContext {
///         let rests: u8 = 0;
///         alias 序列 = Sequence;
///         序列[Check(hp < 50 && rests < 3), Rest(amount: 2 * 10, => hp), Let(rests + 1, => rests)]
///     }
///
///     tree Rest(amount: u32 = 5, hp: &mut u32) { Delay(500ms)< Let(hp + amount, => hp) > }
/// }
///
/// let mut medic = Medic::new();
/// let mut keys = Keys { hp: 10 };
/// let mut cx = TestContext::new(1);
/// assert_eq!(medic.tick(&mut keys, &mut cx), Status::Running);
/// cx.advance(core::time::Duration::from_secs(1));
/// assert_eq!(medic.tick(&mut keys, &mut cx), Status::Success);
/// assert_eq!(keys.hp, 30);
/// ```
///
/// | Syntax | Meaning |
/// |---|---|
/// | `Name[a, b]`, `Name< a >`, `Name{ a }` | Children |
/// | `Name(1, port: 2)` | Inputs, in order and then by name |
/// | `Name(=> key, port => key.field)` | Keys that the node writes |
/// | `250us`, `500ms`, `1.5s`, `2min`, `1h` | Durations |
/// | `let key: Type = constant;` | A private key, kept until `reset` |
/// | `global key: Type;` | A key of the context's [`Globals`](crate::Globals) |
/// | `alias Name = Node;` | Another name for a node |
/// | `include "file.bt"` | That file's text, relative to the crate's `Cargo.toml` |
/// | `#[disabled] Node` | A node that is left out |
/// | `#[cfg(predicate)] Node` | A node that only some builds have. Trees, ports and keys take it too |
///
/// The built-in nodes are in [`nodes`](crate::nodes). `r#Wait`, or any path, means your own node.
#[macro_export]
macro_rules! bt {
    ($($tree:tt)*) => { $crate::__private::compile! { $crate $($tree)* } };
}

/// Makes a struct an action, which implements [`Tick`](crate::Tick).
///
/// The struct exists only during a call. An agent stores its `state` and `memory` fields, and the
/// other fields are ports, read anew for every hook.
///
/// | Field | Meaning |
/// |---|---|
/// | `x: T` | An input, copied in. `T` is `Copy` |
/// | `x: &'a T` | An input, lent |
/// | `x: &'a mut T` | A key that the node may write, given as `=> key` |
/// | `#[bt(default = 0.8)]`, `#[bt(default)]` | The port may be left out |
/// | `#[bt(alias = "速度")]` | Another name for the port. On the struct, another name in scripts |
/// | `#[bt(state)]`, `#[bt(state = 3)]` | Set when a run starts, and dropped when it ends |
/// | `#[bt(memory = 0)]` | A constant at first, and kept between runs until `reset` |
///
/// A state or memory field of type `&'a mut T` stores a `T` and leaves it in place. If this crate
/// has another name in your `Cargo.toml`, put `#[bt(crate = that_name)]` on the struct. With
/// `#[bt(error = Type)]` there, it implements [`TryTick`](crate::TryTick) instead.
///
/// ```
/// # use bt_core::prelude::*;
/// #[derive(Action)]
/// struct Count<'a> {
///     #[bt(default = 1)] step: u32,
///     total: &'a mut u32,
///     #[bt(state)] ticks: u8,
/// }
///
/// impl<C> Tick<C> for Count<'_> {
///     fn tick(&mut self, _: &mut C) -> Status {
///         *self.total += self.step;
///         self.ticks += 1;
///         if self.ticks < 2 { Status::Running } else { Status::Success }
///     }
/// }
///
/// #[derive(Blackboard)]
/// struct Keys { sum: u32 }
///
/// let mut tree = bt! { Count(step: 5, => sum) };
/// let mut keys = Keys { sum: 0 };
/// while tree.tick(&mut keys, &mut ()) == Status::Running {}
/// assert_eq!(keys.sum, 10);
/// ```
pub use bt_macros::Action;

/// Makes a struct a condition. See [`Check`](crate::Check) for an example.
///
/// Its fields are those of an [`Action`], but it has no state and writes no key.
pub use bt_macros::Condition;

/// Makes a struct a decorator, with the fields of an [`Action`]. See [`Decorate`](crate::Decorate) for an example.
pub use bt_macros::Decorator;

/// Makes a struct a composite, with the fields of an [`Action`]. See [`Compose`](crate::Compose) for an example.
pub use bt_macros::Composite;

/// Makes a struct's fields keys. See [the trait](trait@crate::Blackboard) for an example.
///
/// A field of type `&'a T` or `&'a mut T` is a key of type `T`. `#[bt(skip)]` hides a field from
/// bare trees, scripts and access by name.
pub use bt_macros::Blackboard;

/// Makes a function an action of the same name.
///
/// Its parameters are ports, but for one called `cx`, which is the context. It returns a
/// [`Status`](crate::Status), a `bool`, or nothing for success. It may be generic over the context,
/// as in `cx: &mut impl Clock`. It may be [`async`](crate::task).
///
/// It may also return a `Result` or an `Option`. `Err` and `None` are failure, a `Status` inside is that status, and any
/// other value is success. The value goes to the port `ok` and the error to `err`. These come after its own ports, may be left
/// out, and take a key of their type or an `Option` of it.
///
/// A port takes `#[bt(default)]` and `#[bt(alias)]`, as a field of an [`Action`] does. The options of
/// that struct are written `#[action(alias = "说", crate = that_name)]`.
///
/// ```
/// # use bt_core::prelude::*;
/// #[action]
/// fn say(word: &str, #[bt(default = 1)] times: usize, cx: &mut String) {
///     cx.push_str(&word.repeat(times));
/// }
///
/// let mut said = String::new();
/// bt! { Sequence[say("ha", times: 2), say("!")] }.tick(&mut (), &mut said);
/// assert_eq!(said, "haha!");
///
/// #[action]
/// fn number(cx: &String) -> Result<u8, core::num::ParseIntError> { cx.trim().parse() }
///
/// let mut tree = bt! { let count: u8 = 0; Sequence[number(=> count), Check(count == 12)] };
/// assert_eq!(tree.tick(&mut (), &mut String::from(" 12")), Status::Success);
/// assert_eq!(tree.tick(&mut (), &mut said), Status::Failure);
/// ```
pub use bt_macros::action;

/// Makes a function that returns `bool` a condition of the same name, as [`action`] does.
///
/// ```
/// # use bt_core::prelude::*;
/// #[condition]
/// fn is_even(number: u32) -> bool { number % 2 == 0 }
///
/// assert_eq!(bt! { is_even(3) }.tick(&mut (), &mut ()), Status::Failure);
/// ```
pub use bt_macros::condition;
