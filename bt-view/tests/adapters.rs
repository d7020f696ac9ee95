//! The `tracing` observer, and the assertion on a trace.

use std::fmt::Debug;
use std::panic::{UnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

use bt_core::prelude::*;
use bt_core::testing::{TestContext, assert_tick};
use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber, span};

struct Lines(Sender<String>);

impl Subscriber for Lines {
    fn event(&self, event: &Event<'_>) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn Debug| line += &format!(" {field}={value:?}"));
        self.0.send(line).unwrap();
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "bt"
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn tracing_gets_an_event_for_everything() {
    let (sender, lines) = channel();
    tracing::subscriber::with_default(Lines(sender), || {
        let mut tree = bt! { Parallel[Succeed, Wait(1s), Assert("a\nb")< Fail >] };
        tree.observed(&mut bt_view::Tracing).tick(&mut (), &mut TestContext::new(1));
    });
    let expected = [
        "TRACE message=enter id=0 node=Parallel",
        "TRACE message=enter id=1 node=Succeed",
        "DEBUG message=success id=1 node=Succeed",
        "TRACE message=enter id=2 node=Wait(1s)",
        r#"TRACE message=enter id=3 node=Assert("a\nb")"#,
        "TRACE message=enter id=4 node=Fail",
        "DEBUG message=failure id=4 node=Fail",
        r#"WARN message=assertion failed: a\nb id=3 node=Assert("a\nb")"#,
        r#"DEBUG message=failure id=3 node=Assert("a\nb")"#,
        "DEBUG message=halt id=2 node=Wait(1s)",
        "DEBUG message=failure id=0 node=Parallel",
    ];
    assert_eq!(lines.try_iter().collect::<Vec<_>>(), expected);
}

fn panic_of(test: impl FnOnce() + UnwindSafe) -> Option<String> {
    catch_unwind(test).err().map(|payload| *payload.downcast().unwrap())
}

#[test]
fn assert_tick_takes_the_right_trace_and_no_other() {
    let check = |trace: &'static str| {
        panic_of(|| assert_tick(&mut bt! { Race[Wait(1s), Check(1 > 2)] }, &mut (), &mut TestContext::new(1), trace))
    };
    for right in ["Check:F Wait:R => R", " Check(1 > 2):F\n  Wait(1s):R =>R\n"] {
        assert_eq!(check(right), None);
    }
    for wrong in ["", "=> R", "Check:F Wait:R", "Check:F Wait:R => S", "Check:F => R", "Check(1):F Wait:R => R"] {
        assert!(check(wrong).is_some(), "{wrong:?} was taken");
    }
    for too_long in ["Check:F Wait:R Wait:R => R", "Check:F Wait:R => R R", "Checks:F Wait:R => R"] {
        assert!(check(too_long).is_some(), "{too_long:?} was taken");
    }
    let message = "the tick has another trace\nexpected: Check:F Wait:S => R\n  \
                   actual: Check(1 > 2):F Wait(1s):R => R\nthey part at `Wait:S => R`";
    assert_eq!(check("Check:F Wait:S => R").unwrap(), message);
}

#[test]
fn assert_tick_compares_more_than_it_can_show() {
    let check = |count| {
        let trace = "Succeed:S ".repeat(count) + "=> S";
        panic_of(|| assert_tick(&mut bt! { Repeat(500, burst: true)< Succeed > }, &mut (), &mut (), &trace))
    };
    assert_eq!(check(500), None);
    assert!(check(499).unwrap().contains("… => S"));
}
