//! Seeded random expressions load as scripts, and give what rustc's code gives.
//!
//! `BT_SEED=7 cargo test --test expressions` tries others.

mod grower;

use std::panic::{AssertUnwindSafe, catch_unwind};

use bt_core::prelude::*;
use bt_script::Script;

#[derive(Blackboard, Clone, Debug)]
struct Keys {
    /// Which node of a compiled tree runs.
    which: usize,
    level: usize,
    byte: u8,
    short: i16,
    word: u32,
    int: i32,
    long: i64,
    big: u64,
    single: f32,
    double: f64,
}

struct World<'a> {
    keys: &'a Keys,
}

macro_rules! members {
    ($($key:ident $key_or:ident $ty:ty,)*) => {
        impl World<'_> {$(
            fn $key(&self) -> &$ty {
                &self.keys.$key
            }

            fn $key_or(&self, other: $ty) -> $ty {
                if self.keys.level == 0 { self.keys.$key } else { other }
            }
        )*}

        bt_script::dictionary! { Nodes { cx: World<'_> { $(keys.$key, $key(), $key_or(),)* } } }
    };
}

members! {
    byte byte_or u8, short short_or i16, word word_or u32, int int_or i32,
    long long_or i64, big big_or u64, single single_or f32, double double_or f64,
}

#[allow(arithmetic_overflow, unconditional_panic, unused_parens, unused_comparisons, reason = "the text is random")]
mod compiled {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/expressions.rs"));
}

fn keys(which: usize, level: usize) -> Keys {
    Keys { which, level, byte: 7, short: -3, word: 40, int: 5, long: -9, big: 1 << 40, single: 1.1, double: 0.3 }
}

#[test]
fn both_back_ends_give_each_expression_the_same_value() {
    let mut values = 0;
    for (which, node) in grower::nodes(compiled::SEED).take(compiled::COUNT).enumerate() {
        let script = Script::<Keys, Nodes>::parse("random.bt", &node).unwrap_or_else(|error| panic!("{error}\n{node}"));
        for level in [0, 1] {
            let mut world = World { keys: &keys(which, level) };
            let mut agent = script.instance();
            let mut loaded_keys = keys(which, level);
            let status = agent.tick(&mut loaded_keys, &mut world);
            let loaded = agent.take_fault().is_none().then(|| format!("{status:?} {loaded_keys:?}"));

            let mut compiled_keys = keys(which, level);
            let status = catch_unwind(AssertUnwindSafe(|| compiled::tick(&mut compiled_keys, &mut world)));
            let compiled = status.ok().map(|status| format!("{status:?} {compiled_keys:?}"));

            // A release build wraps where a script faults.
            if loaded.is_some() || cfg!(debug_assertions) {
                assert_eq!(compiled, loaded, "{node} at level {level}");
            }
            values += usize::from(loaded.is_some());
        }
    }
    assert!(values > compiled::COUNT, "only {values} runs gave a value");
}
