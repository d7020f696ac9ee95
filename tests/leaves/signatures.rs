//! The ways to write a fallible or an `async` function.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::future::pending;
use std::str::FromStr;

use bt_core::Status::{Failure, Running, Success};
use bt_core::prelude::*;
use bt_core::task::{Heap, Slots, boxed, pinned};

use crate::Blame;

#[derive(Blackboard, Default)]
struct Keys {
    number: u8,
    fault: Option<i8>,
    bytes: Vec<u8>,
}

/// As the traits of embedded-hal are.
trait Sensor {
    type Error: Debug;

    fn read(&self) -> Result<u8, Self::Error>;
}

impl Sensor for Result<u8, i8> {
    type Error = i8;

    fn read(&self) -> Self {
        *self
    }
}

#[test]
fn an_alias_has_the_ports_of_its_type() {
    type Reading = Result<u8, i8>;
    type Answer = bool;

    #[action]
    fn read(cx: &Reading) -> Reading {
        *cx
    }

    #[action]
    fn deny() -> Answer {
        false
    }

    let mut tree = bt! { Sequence[Invert< deny >, read(=> number, => fault)] };
    let mut keys = Keys::default();
    assert_eq!([Ok(3), Err(-1)].map(|mut cx| tree.tick(&mut keys, &mut cx)), [Success, Failure]);
    assert_eq!((keys.number, keys.fault), (3, Some(-1)));
}

#[test]
fn an_error_that_depends_on_the_context_or_borrows_is_still_heard() {
    #[action]
    fn read<S: Sensor>(cx: &S) -> Result<u8, S::Error> {
        cx.read()
    }

    #[action]
    fn echo(word: &str) -> Result<u8, &str> {
        Err(word)
    }

    let mut tree = bt! { Selector[echo("no", => number), read(=> number)] };
    let mut keys = Keys::default();
    let mut blame = Blame::default();
    assert_eq!((tree.tick(&mut keys, &mut Ok::<u8, i8>(3)), keys.number), (Success, 3));
    tree.observed(&mut blame).tick(&mut keys, &mut Err::<u8, i8>(-2));
    assert_eq!(blame.0, ["1 echo: \"no\"", "1 fails", "2 read: -2", "2 fails"]);
}

#[test]
fn a_tree_gives_the_parameter_of_a_result() {
    #[action]
    fn parse<T: FromStr>(text: &str) -> Result<T, T::Err> {
        text.parse()
    }

    let mut keys = Keys::default();
    assert_eq!(bt! { Sequence[parse::<u8>("12", => number), parse::<i8>("x")] }.tick(&mut keys, &mut ()), Failure);
    assert_eq!(keys.number, 12);
}

mod leaves {
    use super::{Cell, Debug, RefCell, Sensor, Status, action, pending};

    pub(super) struct Private;

    #[action]
    pub async fn by_impl(cx: &impl Sensor) -> Option<u8> {
        cx.read().ok()
    }

    #[action]
    #[allow(clippy::needless_lifetimes, reason = "a named lifetime is what is tested")]
    pub async fn by_object<'a>(cx: &'a dyn Sensor<Error = i8>) -> Result<u8, i8> {
        cx.read()
    }

    #[action]
    pub async fn by_parameter<S: Sensor>(cx: &S) -> Result<u8, S::Error> {
        cx.read()
    }

    #[action]
    pub async fn show<T>(word: &str, cx: &RefCell<String>, bytes: &[u8], #[bt(default)] value: T) -> bool
    where
        T: Copy + Debug + Default,
    {
        cx.replace(format!("{word} {bytes:?} {value:?}")).is_empty()
    }

    #[action]
    pub async fn endless(cx: &Cell<u8>) -> ! {
        loop {
            cx.set(1);
            pending::<()>().await;
        }
    }

    #[action]
    pub(super) async fn again() -> Result<Status, Private> {
        Ok(Status::Running)
    }
}

/// Not a slot, whatever its name.
struct Stack<T>(Vec<T>);

#[derive(Slots)]
struct Context<'a> {
    by_impl: bt_core::task::Stack<'a, leaves::by_impl>,
    by_object: bt_core::task::Stack<'a, leaves::by_object>,
    by_parameter: Heap<'a, leaves::by_parameter<Result<u8, i8>>>,
    show: bt_core::task::Stack<'a, leaves::show<u8>>,
    endless: bt_core::task::Stack<'a, leaves::endless>,
    again: Heap<'a, leaves::again>,
    #[bt(skip)]
    own: Stack<u8>,
}

#[test]
fn async_functions_take_any_shared_context_and_lent_ports() {
    bt! {
        tree All for Keys {
            Sequence[
                leaves::by_impl(=> number),
                leaves::by_object,
                Invert< leaves::by_parameter::<Result<u8, i8>>(err => fault) >,
                leaves::show::<u8>("read", bytes, number),
                Parallel[leaves::endless, leaves::again],
            ]
        }
    }

    let good = Ok::<u8, i8>(7);
    let bad = Err::<u8, i8>(-3);
    let shown = RefCell::default();
    let started = Cell::new(0);
    let mut cx = Context {
        by_impl: pinned!(leaves::by_impl, &good),
        by_object: pinned!(leaves::by_object, &good),
        by_parameter: boxed!(leaves::by_parameter<Result<u8, i8>>, &bad),
        show: pinned!(leaves::show<u8>, &shown),
        endless: pinned!(leaves::endless, &started),
        again: boxed!(leaves::again),
        own: Stack(Vec::new()),
    };
    let mut tree = All::new();
    let mut keys = Keys { bytes: vec![1, 2], ..Keys::default() };
    assert_eq!([(); 2].map(|()| tree.tick(&mut keys, &mut cx)), [Running; 2]);
    assert_eq!((&*shown.take(), keys.fault, started.get(), cx.own.0.len()), ("read [1, 2] 7", Some(-3), 1, 0));
}
