//! `const` items.

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;

use crate::assert_refused;
use crate::game::*;

same!(
    a_constant_stands_wherever_a_value_does,
    ["hp: 22", "speed: 2.0", "Info 3 hi", "hi! Some(Id(3))", "walk 2"],
    const FEW: u8 = 3;
    const PACE: f32 = 2;
    const REST: Duration = 1s;
    const WORD: &str = "hi";
    const FRIEND: Id = Id(FEW as u32);
    const STEPS: [i32; 3] = [1, 2, 4];
    const NOBODY: Option<Id> = None;
    const HOME: Pos = Pos::UP;
    let bonus: i32 = STEPS[2] + 1;
    tree Stroll(pace: f32 = PACE) { Walk(pace, FEW) }
    Once< Sequence[
        Repeat(FEW, burst: true)< add(bonus, => hp) >,
        Let(PACE * HOME.y, => speed),
        Let(NOBODY, => target),
        Log("{FEW} {WORD}"),
        say(WORD, to: FRIEND),
        ForceSuccess< Timeout(REST)< Stroll > >,
        Wait(REST),
    ] >
);

same!(
    a_constant_gives_its_type_to_the_literals_beside_it,
    ["flag: true"],
    const LARGE: u64 = 5_000_000_000;
    const LUCKY: &[i32] = &[22, 7];
    Sequence[Includes(LUCKY, hp), Let(6_000_000_000 - LARGE > 1, => flag)]
);

const OUTER: i32 = 100;

bt! {
    tree Above for Keys { Let(OUTER, => hp) }
    const OUTER: i32 = 1;
    tree Below for Keys { Let(OUTER, => hp) }
    tree AnyBoard { Let(OUTER, => hp) }
}

bt! {
    tree Nested for Keys {
        tree First { add(OUTER, => hp) }
        const OUTER: i32 = 10;
        tree Second { add(OUTER, => hp) }
        Sequence[Subtree< First >, Subtree< Second >, add(OUTER, => hp)]
    }

    tree Including for Keys in World<'_, '_> {
        include "tests/names/numbers.bt"
        include "tests/names/numbers.bt"
        #[cfg(any())]
        const LOW: Missing = 0;
        Sequence[Wait(REST), Let(LOW, => hp)]
    }
}

fn hp_after_a_tick<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect>(tree: T) -> i32 {
    let mut agent = Agent::new(tree);
    assert_eq!(agent.tick(), Status::Success);
    agent.keys.hp
}

#[test]
fn only_the_trees_below_a_constant_see_it() {
    assert_eq!(hp_after_a_tick(Above::new()), 100);
    assert_eq!(hp_after_a_tick(Below::new()), 1);
    assert_eq!(hp_after_a_tick(AnyBoard::new()), 1);
    assert_eq!(hp_after_a_tick(Nested::new()), 127);
    assert!(assert_same(Below::new()).contains("hp: 1,"));
    assert_refused(
        "tree Early { Let(A, => hp) } const A: i32 = 1; Subtree< Early >",
        "the dictionary has no constant `A`",
    );
    assert_refused("tree Own { const A: i32 = 1; Succeed } Let(A, => hp)", "the dictionary has no constant `A`");
}

#[test]
fn a_main_tree_shares_its_constants_with_its_helpers() {
    let text = "const A: i32 = 1; tree Main { const B: i32 = A + 1; tree Part { Let(A + B, => hp) } Subtree< Part > }";
    assert_eq!(hp_after_a_tick(parse(text).unwrap().instance()), 3);
}

#[test]
fn an_included_file_brings_its_constants() {
    assert!(assert_same(Including::new()).contains("hp: 5,"));
}

#[test]
fn a_constant_is_not_stored() {
    let with = bt! { const BIG: [u8; 100] = [0; 100]; Check(BIG[0] == 0) };
    assert_eq!(size_of_val(&with), size_of_val(&bt! { Check(true) }));

    let mut before = agent("const REST: Duration = 1s; Wait(REST)");
    before.tick();
    let saved = serde_json::to_string(&before.tree.snapshot(Timestamp::ZERO)).unwrap();
    let mut after = agent("const NEW: u8 = 0; const REST: Duration = 9s; Wait(REST)").tree;
    after.restore(&mut serde_json::Deserializer::from_str(&saved), Timestamp::ZERO).unwrap();
    assert_eq!(serde_json::to_string(&after.snapshot(Timestamp::ZERO)).unwrap(), saved);
}

#[test]
fn a_long_chain_of_constants_is_computed_once() {
    let link = |number: u32| format!("const C{}: i32 = (C{number} + C{number}) / 2;", number + 1);
    let text = format!("const C0: i32 = 4; {} Let(C500, => hp)", (0..500).map(link).collect::<String>());
    assert_eq!(hp_after_a_tick(parse(&text).unwrap().instance()), 4);
}

#[test]
fn const_is_still_a_raw_name() {
    assert_eq!(hp_after_a_tick(bt! { let r#const: i32 = 2; Let(r#const, => hp) }), 2);
    assert_eq!(hp_after_a_tick(agent("let r#const: i32 = 2; Let(r#const, => hp)").tree), 2);
}

#[test]
fn mistakes_are_explained() {
    for (text, message) in [
        ("const low: i32 = 1; Succeed", "`low` cannot be a constant's name"),
        ("const A = 1; Succeed", "`A` needs a type"),
        ("const A: i32; Succeed", "a constant needs a value"),
        ("const A: i32 = true; Succeed", "expected `i32`, found `bool`"),
        ("const A: i32 = hp; Succeed", "the constant `A` cannot name a key"),
        ("const A: i32 = A; Succeed", "the constant `A` names itself"),
        ("const A: i32 = 1; const A: i32 = 2; Succeed", "the constant `A` is declared twice"),
        ("const A: i32 = 1; tree T { const A: i32 = 2; Succeed } Succeed", "the constant `A` is declared twice"),
        ("const A: i32 = 1; Let(2, => A)", "`=>` writes to a key, and `A` is not one"),
        ("const A: u8 = 1; Let(A, => hp)", "expected `i32`, found `u8`"),
        ("Sequence[const A: i32 = 1; Succeed]", "expected a node, found `const`"),
        (
            "tree X { const A: i32 = 1; tree T { add(A, => hp) } Fail } tree Y { const A: i32 = 2; tree T { add(A, => hp) } Fail } Fail",
            "the tree `T` is declared twice",
        ),
    ] {
        assert_refused(text, message);
    }
    let error = parse("const A: i32 = B; const B: i32 = 1; Succeed").err().unwrap().to_string();
    assert!(error.contains("the constant `B` is declared below `A`, which names it"), "{error}");
}
