//! No text panics the loader, the lints or the interpreter, and what loads prints as text that loads again.

#![no_main]

use std::time::Duration;
use std::{fmt, io};

use bt_core::Level;
use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::__private::lints;
use bt_script::{Loader, Script, aki, dictionary};

#[derive(Blackboard)]
struct Keys {
    hp: f32,
    target: Option<u32>,
    seen: Vec<u8>,
}

struct World {
    base: TestContext,
    hour: u8,
    places: Vec<u8>,
}

impl World {
    fn name(&self, place: u8) -> &str {
        if self.places.contains(&place) { "home" } else { "" }
    }
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        self.base.now()
    }
}

impl RandomBits for World {
    fn random_bits(&mut self) -> u32 {
        self.base.random_bits()
    }
}

impl Logger for World {
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        self.base.log(level, message);
    }
}

#[action]
fn first(among: &[u8]) -> Result<u8, bool> {
    among.first().copied().ok_or(true)
}

dictionary! {
    Game {
        includes: [aki::Leaves],
        nodes: [first],
        context: [Clock, RandomBits, Logger],
        cx: World { hour, places, name() },
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = bt_lang::source::decode(bytes) else { return };
    if let Err(error) = Loader::new().check_text("fuzz.bt", &text) {
        assert!(!error.to_string().is_empty());
    }
    for warning in lints(&Loader::new(), "fuzz.bt", &text, |_| Err(io::ErrorKind::NotFound.into())) {
        assert!(warning.file != "fuzz.bt" || text.get(warning.range).is_some());
    }
    let Ok(script) = Script::<Keys, Game>::parse("fuzz.bt", &text) else { return };
    let printed = script.to_string();
    assert_eq!(Script::<Keys, Game>::parse("fuzz.bt", &printed).expect(&printed).to_string(), printed);

    let mut keys = Keys { hp: 0.5, target: None, seen: vec![1, 2] };
    let mut cx = World { base: TestContext::new(1), hour: 9, places: vec![0, 3] };
    let mut agent = script.instance();
    for tick in 0..6 {
        keys.target = (tick % 3 == 2).then_some(tick);
        agent.tick(&mut keys, &mut cx);
        agent.next_tick(&mut keys, &mut cx);
        cx.base.advance(Duration::from_millis(600));
    }
    agent.reset(&mut keys, &mut cx);
});
