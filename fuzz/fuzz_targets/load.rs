//! No text panics the loader or the interpreter, and what loads prints as text that loads again.

#![no_main]

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Loader, Script, aki, dictionary};

#[derive(Blackboard)]
struct Keys {
    hp: f32,
    target: Option<u32>,
    seen: Vec<u8>,
}

dictionary! { Game { includes: [aki::Leaves], context: [Clock, RandomBits, Logger] } }

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = bt_lang::source::decode(bytes) else { return };
    if let Err(error) = Loader::new().check_text("fuzz.bt", &text) {
        assert!(!error.to_string().is_empty());
    }
    let Ok(script) = Script::<Keys, Game>::parse("fuzz.bt", &text) else { return };
    let printed = script.to_string();
    assert_eq!(Script::<Keys, Game>::parse("fuzz.bt", &printed).unwrap().to_string(), printed);

    let (mut keys, mut cx) = (Keys { hp: 0.5, target: None, seen: vec![1, 2] }, TestContext::new(1));
    let mut agent = script.instance();
    for tick in 0..6 {
        keys.target = (tick % 3 == 2).then_some(tick);
        agent.tick(&mut keys, &mut cx);
        cx.advance(Duration::from_millis(600));
    }
    agent.reset(&mut keys, &mut cx);
});
