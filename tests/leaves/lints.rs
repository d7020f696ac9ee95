//! The code that is generated for these leaves trips no lint. Clippy checks this file too.

#![forbid(warnings, deprecated_safe, keyword_idents, let_underscore, nonstandard_style)]
#![forbid(refining_impl_trait, rust_2018_idioms, unused)]
#![forbid(ambiguous_negative_literals, closure_returning_async_block, deprecated)]
#![forbid(deprecated_in_future, deref_into_dyn_supertrait, ffi_unwind_calls, impl_trait_redundant_captures)]
#![forbid(irrefutable_let_patterns, macro_use_extern_crate, meta_variable_misuse, missing_copy_implementations)]
#![forbid(missing_debug_implementations, missing_docs, private_bounds, private_interfaces)]
#![forbid(redundant_imports, redundant_lifetimes, single_use_lifetimes, trivial_casts, trivial_numeric_casts)]
#![forbid(unit_bindings, unused_import_braces, unused_lifetimes)]
#![forbid(unused_qualifications, unused_results, variant_size_differences)]

use std::future::ready;

use bt_core::TryTick;
use bt_core::prelude::*;
use bt_core::task::{Heap, Slots, Stack, boxed, pinned};

#[derive(Blackboard, Default)]
struct Keys {
    n: u8,
    fault: Option<i8>,
}

#[action]
fn parse(text: &str) -> std::io::Result<u8> {
    text.parse().map_err(std::io::Error::other)
}

#[action]
const fn half(of: u8) -> Option<u8> {
    of.checked_div(2)
}

#[action]
async fn measure(text: &str, extra: u8, cx: &u8) -> Result<u8, i8> {
    ready(u8::try_from(text.len()).map(|length| length + extra + cx).map_err(|_| -1)).await
}

#[action]
async fn rest() {
    ready(()).await;
}

#[derive(Action)]
#[bt(error = i8)]
struct Refuse;

impl<C> TryTick<C> for Refuse {
    type Error = i8;

    fn try_tick(&mut self, _: &mut C) -> Result<Status, i8> {
        Err(-2)
    }
}

#[derive(Slots)]
struct Context<'a> {
    measure: Stack<'a, measure>,
    rest: Heap<'a, rest>,
}

#[derive(Slots)]
struct Empty;

bt! { tree All for Keys { Sequence[parse("8", => n), half(n, => n), measure("ab", n, => n), rest, Refuse(=> fault)] } }

#[test]
fn it_all_runs() {
    let mut keys = Keys::default();
    let mut cx = Context { measure: pinned!(measure, &1), rest: boxed!(rest) };
    Empty.set_waker(None);
    assert_eq!((All::new().tick(&mut keys, &mut cx), keys.n, keys.fault), (Status::Failure, 7, Some(-2)));
}
