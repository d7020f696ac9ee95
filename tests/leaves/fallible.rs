//! Actions that return a `Result` or an `Option`.

use std::io;

use bt_core::Status::{Failure, Running, Success};
use bt_core::TryTick;
use bt_core::prelude::*;
use bt_script::{DictionaryFile, Script, dictionary};

use crate::{Blame, both};

/// Its replies, last first.
struct Bus(Vec<Result<u16, u8>>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Reading {
    mm: u16,
}

#[derive(Blackboard, Debug, Default, PartialEq)]
struct Keys {
    mm: u16,
    maybe: Option<u16>,
    code: u8,
    fault: Option<u8>,
    flag: Option<bool>,
    reading: Reading,
    list: Vec<u16>,
    name: String,
}

#[action]
fn range(cx: &mut Bus) -> Result<u16, u8> {
    Ok(cx.0.pop().unwrap()? * 10)
}

#[action]
fn half(of: u16) -> Option<u16> {
    of.is_multiple_of(2).then_some(of / 2)
}

#[action]
fn is_odd(number: u16) -> Result<bool, u8> {
    Ok(number % 2 == 1)
}

#[action]
fn await_zero(cx: &mut Bus) -> Result<Status, u8> {
    Ok([Success, Running, Failure][usize::from(cx.0.pop().unwrap()?)])
}

#[action]
fn write(cx: &mut Bus) -> Result<(), u8> {
    cx.0.pop().unwrap().map(drop)
}

#[action]
fn load(path: &str) -> io::Result<String> {
    if path == "there" { Ok("text".into()) } else { Err(io::ErrorKind::NotFound.into()) }
}

/// Neither listed nor `Debug`.
struct Secret;

#[action]
fn open(code: u8) -> Result<Secret, u8> {
    if code == 0 { Ok(Secret) } else { Err(code) }
}

#[action]
fn refuse() -> Result<u16, Secret> {
    Err(Secret)
}

#[action]
fn copy(from: u16, ok: &mut u16) -> Result<u16, u8> {
    *ok = from;
    Err(9)
}

#[derive(Action)]
#[bt(error = u8)]
struct Sum<'a> {
    total: &'a mut u16,
    #[bt(state)]
    sum: u16,
}

impl TryTick<Bus> for Sum<'_> {
    type Error = u8;

    fn start(&mut self, _: &mut Bus) {
        self.sum = 100;
    }

    fn try_tick(&mut self, bus: &mut Bus) -> Result<Status, u8> {
        self.sum += bus.0.pop().unwrap()?;
        Ok(Running)
    }

    fn halt(&mut self, _: &mut Bus) {
        self.sum += 1_000;
    }

    fn stop(&mut self, _: &mut Bus) {
        *self.total = self.sum;
    }

    fn next_tick(&mut self, _: &mut Bus) -> Wake {
        Wake::OnEvent
    }
}

dictionary! {
    Robots { nodes: [range, half, is_odd, await_zero, write, load, open, refuse, copy, Sum], types: [Reading { mm }] }
}

both!(values_and_errors_reach_keys_and_options, Keys, Robots, {
    Sequence[
        Retry(3, burst: true)< range(=> mm, err => fault) >,
        half(mm, ok => maybe),
        Invert< half(3, => maybe) >,
        Invert< range(=> mm, => code) >,
    ]
}, |new| {
    let mut keys = Keys::default();
    assert_eq!(new().tick(&mut keys, &mut Bus(vec![Err(5), Ok(4), Err(7)])), Success);
    assert_eq!(keys, Keys { mm: 40, maybe: Some(20), fault: Some(7), code: 5, ..Keys::default() });
});

both!(they_reach_fields_elements_and_private_keys, Keys, Robots, {
    let own: Option<u16> = None;
    Sequence[half(8, => reading.mm), half(6, => list[1]), half(4, => own), Let(own, => maybe), load("there", => name)]
}, |new| {
    let mut keys = Keys { list: vec![0, 0], ..Keys::default() };
    assert_eq!(new().tick(&mut keys, &mut Bus(vec![])), Success);
    assert_eq!((keys.reading.mm, keys.list, keys.maybe, &*keys.name), (4, vec![0, 3], Some(2), "text"));
});

both!(false_is_a_value_and_so_a_success, Keys, Robots, { is_odd(2, => flag) }, |new| {
    let mut keys = Keys::default();
    assert_eq!((new().tick(&mut keys, &mut Bus(vec![])), keys.flag), (Success, Some(false)));
});

both!(a_status_inside_is_that_status, Keys, Robots, { await_zero(=> fault) }, |new| {
    let mut tree = new();
    let mut keys = Keys::default();
    let mut bus = Bus(vec![Err(3), Ok(2), Ok(0), Ok(1)]);
    assert_eq!([(); 4].map(|()| tree.tick(&mut keys, &mut bus)), [Running, Success, Failure, Failure]);
    assert_eq!(keys.fault, Some(3));
});

both!(a_port_that_is_missing_leaves_the_other_in_place, Keys, Robots, {
    Selector[write(=> code), open(6, err => fault), copy(2, ok => mm, err => code)]
}, |new| {
    let mut keys = Keys::default();
    assert_eq!(new().tick(&mut keys, &mut Bus(vec![Err(1)])), Failure);
    assert_eq!((keys.code, keys.fault, keys.mm), (9, Some(6), 2));
});

both!(an_observer_hears_each_error_that_is_debug_before_the_failure, Keys, Robots, {
    tree Inner(code: u8) { open(code) }
    Selector[range(=> list[0]), half(1), refuse, load("gone"), open(1), open(2), Inner(3), Sum(=> mm)]
}, |new| {
    let mut blame = Blame::default();
    let mut keys = Keys { list: vec![0], ..Keys::default() };
    new().observed(&mut blame).tick(&mut keys, &mut Bus(vec![Err(8), Err(7)]));
    let heard = "1 range: 7; 1 fails; 2 fails; 3 fails; 4 load: Kind(NotFound); 4 fails; 5 open: 1; 5 fails; \
                 6 open: 2; 6 fails; 8 open: 3; 8 fails; 9 Sum: 8; 9 fails";
    assert_eq!(blame.0.join("; "), heard);
});

both!(an_error_is_heard_within_a_trial, Keys, Robots, {
    ReactiveSelector(halt_first: true)[Sequence[Check(code > 0), open(code)], Forever< Succeed >]
}, |new| {
    let mut tree = new();
    let mut blame = Blame::default();
    tree.tick(&mut Keys::default(), &mut Bus(vec![]));
    tree.observed(&mut blame).tick(&mut Keys { code: 4, ..Keys::default() }, &mut Bus(vec![]));
    assert_eq!(blame.0, ["3 open: 4", "3 fails"]);
});

both!(a_struct_has_all_its_hooks, Keys, Robots, { Sum(=> mm, => fault) }, |new| {
    let mut tree = new();
    let mut keys = Keys::default();
    let mut bus = Bus(vec![Ok(5), Err(3), Ok(2)]);
    assert_eq!((tree.tick(&mut keys, &mut bus), tree.next_tick(&mut keys, &mut bus)), (Running, Wake::OnEvent));
    assert_eq!((tree.tick(&mut keys, &mut bus), keys.mm, keys.fault), (Failure, 102, Some(3)));
    tree.tick(&mut keys, &mut bus);
    tree.halt(&mut keys, &mut bus);
    assert_eq!(keys.mm, 1_105);
});

#[test]
fn a_script_lacks_a_port_whose_type_it_does_not_know() {
    let reference = DictionaryFile::of::<Keys, Robots>().to_markdown();
    for usage in ["`load(path: str, ok => String = _)`", "`open(code: u8, err => u8 = _)`"] {
        assert!(reference.contains(usage), "{usage} is not in {reference}");
    }
    let error = |text| Script::<Keys, Robots>::parse("test.bt", text).err().unwrap().to_string();
    assert!(error("load(\"a\", err => code)").contains("`load` has no port `err`"));
    assert!(error("range(=> code)").contains("this node writes `u16`, but the key holds `u8`"));
    assert!(error("copy(1, ok => maybe)").contains("Option<u16>"));
}
