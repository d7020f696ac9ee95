//! `behavior3::Delay`, `Listen`, `Watchdog` and `Math`, in both back ends.

use std::time::Duration;

use bt_core::NamedEvent;
use bt_core::prelude::*;

use crate::game::{Agent, Id, Keys, Walk, World, agent, assert_same, parse, same};

same!(
    delay_keeps_each_timers_keys_and_fails_when_full,
    ["Info late 7 Ann", "Info late 8 Ann", "every slot of this `Delay`", "still running after its one tick"],
    Forever< Sequence[
        behavior3::Delay(3s, let then: i32 = hp, let who: String = name, slots: 2)<
            Sequence[Log("late {then} {who}"), behavior3::Delay(0s)< Walk(1.0) >]
        >,
        Let(hp + 1, => hp),
    ] >
);

same!(
    a_listener_hears_its_own_trees_events,
    ["[\"Info after\", \"Info success\"]", "Info before", "Info interrupted", "Info cleaned", "Info failure"],
    Sequence[
        behavior3::Listen("treeBeforeTicked")< Log("before") >,
        behavior3::Listen("treeTickedSuccess")< Log("success") >,
        behavior3::Listen("treeAfterTicked")< Log("after") >,
        behavior3::Listen("treeTickedFailure")< Log("failure") >,
        behavior3::Listen("treeInterrupted")< Log("interrupted") >,
        behavior3::Listen("treeCleaned")< Log("cleaned") >,
        behavior3::Listen("unsent", let prey: Id = Id(3))< Log("{prey:?}") >,
        Rotate[Succeed, Fail, Wait(1min)],
    ]
);

same!(
    a_subtree_serves_its_own_detached_nodes,
    ["Info timer 7", "Info stopped"],
    tree Inner(level: i32) {
        Sequence[
            behavior3::Listen("treeInterrupted")< Log("stopped") >,
            behavior3::Delay(500ms)< Log("timer {level}") >,
            Wait(1min),
        ]
    }
    Fresh< Timeout(3s)< Inner(hp) > >
);

same!(
    watchdog_halts_its_body_before_the_fallback,
    ["\"halt 1\", \"stop\", \"Info fallback\"", "still running after its one tick"],
    Selector[
        behavior3::Watchdog[Sequence[Let(hp - 1, => hp), Check(hp > 3)], Walk(1.0, 9), Log("fallback")],
        behavior3::Watchdog[Walk(2.0), Log("body"), Log("never")],
    ]
);

same!(
    math_agrees,
    ["Info -2", "Info 1024", "Info 7.5", "Info NaN fails"],
    let x: f64 = 0.0;
    let maybe: Option<f64> = None;
    Sequence[
        behavior3::Math(Round, [exact], => x), Log("{x}"),
        behavior3::Math(Pow, [2, 10], => x), Log("{x}"),
        behavior3::Math(Average, [hp, 8], => x), Log("{x}"),
        behavior3::Math(RandInt, [1, hp], => x), behavior3::Math(Sin, [x], => maybe), Log("{x} {maybe:?}"),
        Selector[behavior3::Math(Sqrt, [exact], => x), Log("NaN fails")],
    ]
);

#[test]
fn math_gives_javascripts_results() {
    let cases = [
        ("Abs, [-2.5]", 2.5),
        ("Ceil, [-2.5]", -2.0),
        ("Floor, [-2.5]", -3.0),
        ("Floor, [1e300]", 1e300),
        ("Round, [2.5]", 3.0),
        ("Round, [0.49999999999999994]", 0.0),
        ("Sign, [-9]", -1.0),
        ("Sign, [0]", 0.0),
        ("Cos, [0]", 1.0),
        ("Tan, [0]", 0.0),
        ("Atan2, [1, 0]", std::f64::consts::FRAC_PI_2),
        ("Log, [1]", 0.0),
        ("Min, [3, 1, 2]", 1.0),
        ("Max, [3, 9, 2]", 9.0),
        ("Sum, [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]", 17.0),
        ("Product, [3, 4]", 12.0),
        ("RandFloat, [2, 2]", 2.0),
    ];
    for (args, expected) in cases {
        let mut agent = agent(&format!("behavior3::Math({args}, => exact)"));
        assert_eq!((agent.tick(), agent.keys.exact), (Status::Success, expected), "{args}");
    }
    let mut dice = agent("behavior3::Math(RandInt, [1, 3], => exact)");
    let faces: std::collections::BTreeSet<_> = (0..100).map(|_| (dice.tick(), dice.keys.exact.to_string()).1).collect();
    assert_eq!(Vec::from_iter(faces), ["1", "2", "3"]);
}

bt! {
    #[derive(Clone)]
    tree Ears for Keys in World<'_, '_> {
        Sequence[
            behavior3::Listen("hit", let targets: Vec<Id> = seen, target => target, arg0 => hp, arg1 => name)<
                Log("{target:?} {hp} {name}")
            >,
            behavior3::Listen("hit", target => target)< Log("anyone {target:?}") >,
            behavior3::Listen("hit", let me: String = name)< behavior3::Delay(2s)< Log("later") > >,
            behavior3::WaitForEvent("go"),
        ]
    }
}

fn follow_events<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect + Clone>(mut agent: Agent<T>) {
    let send = |agent: &mut Agent<T>, event: NamedEvent<'_>| {
        let heard = agent.with(|tree, keys, world| tree.dispatch(event, keys, world));
        (heard, std::mem::take(&mut agent.log).join(", "))
    };
    let hit = NamedEvent::new("hit");
    let unheard = (false, String::new());
    assert_eq!(send(&mut agent, hit), unheard);
    assert_eq!(agent.tick(), Status::Running);
    assert_eq!(agent.with(|tree, keys, world| tree.next_tick(keys, world)), Wake::OnEvent);
    assert_eq!(send(&mut agent, hit.target(&Id(1))), unheard);
    assert_eq!(send(&mut agent, hit.target(&9_u32)), unheard);
    assert_eq!(send(&mut agent, hit.target(&Id(9)).args(&[&3_i32, &1.5_f32])).1, "Info Some(Id(9)) 3 Ann");
    assert_eq!(send(&mut agent, hit).1, "Info anyone None");

    assert!(send(&mut agent, hit.target(&String::from("Ann"))).0);
    assert_eq!(agent.with(|tree, keys, world| tree.next_tick(keys, world)), Wake::At(Timestamp::from_secs(2)));
    assert!(!send(&mut agent, NamedEvent::new("go").target(&1)).0 && send(&mut agent, NamedEvent::new("go")).0);
    assert_eq!([agent.tick(), agent.tick()], [Status::Success, Status::Running]);
    agent.with(|tree, keys, world| tree.halt(keys, world));
    agent.tree = agent.tree.clone();
    assert_eq!(send(&mut agent, hit).1, "Info anyone None");
    agent.test.advance(Duration::from_secs(2));
    agent.tick();
    assert_eq!(std::mem::take(&mut agent.log), ["Info later"]);

    agent.with(|tree, keys, world| tree.reset(keys, world));
    assert_eq!(send(&mut agent, hit), unheard);
}

#[test]
fn events_go_by_name_and_target() {
    follow_events(Agent::new(Ears::new()));
    follow_events(agent(&Ears::new().source().to_string()));
}

#[test]
fn a_tree_for_any_blackboard_has_them_too() {
    let mut tree = bt! {
        Sequence[
            behavior3::Delay(0s, let then: i32 = hp)< behavior3::Math(Abs, [then], => exact) >,
            behavior3::Listen("stop", let me: u8 = small)< Let(0, => hp) >,
        ]
    };
    let mut keys = crate::game::keys();
    let mut cx = bt_core::testing::TestContext::new(1);
    tree.tick(&mut keys, &mut cx);
    assert!(tree.dispatch(NamedEvent::new("stop").target(&200_u8), &mut keys, &mut cx));
    tree.tick(&mut keys, &mut cx);
    assert_eq!((keys.hp, keys.exact), (0, 7.0));
}

#[test]
fn mistakes_are_refused() {
    let cases = [
        ("With(let n: i32 = 1)< behavior3::Delay(1s)< Log(\"{n}\") > >", "the blackboard has no key `n`"),
        ("With(let n: i32 = 1)< behavior3::Listen(\"a\", arg0 => n)< Fail > >", "`n` may no longer exist"),
        ("behavior3::Listen(\"a\", let targets: i32 = hp)< Fail >", "`targets` is a list"),
        ("behavior3::Listen(\"a\", let a: i32 = 1, let b: i32 = 2)< Fail >", "one key for its target"),
        ("behavior3::Delay(1s, slots: 0)< Fail >", "`slots` is from 1 to 255"),
        ("behavior3::Math(Pow, [2], => exact)", "`Pow` takes two values, but has 1"),
        ("behavior3::Math(Sum, numbers, => exact)", "written as a list"),
        ("WaitFor::<\"go\">", "takes the type of its event"),
    ];
    for (text, cause) in cases {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
