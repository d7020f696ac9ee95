//! `tree Name(ports) for Board`.

use bt_core::prelude::*;

use crate::assert_refused;
use crate::game::*;

same!(
    a_key_that_is_copied_in_keeps_its_value_through_the_call,
    ["hp: 21,"],
    tree Mend(amount: i32) for Keys { Sequence[add(amount, => hp), add(amount, => hp)] }
    Once< Mend(hp) >
);

same!(
    ports_have_defaults_and_are_written,
    ["Info 9 7", "Ann!", "none!", "hp: 10,"],
    let own: i32 = 0;
    tree Sum(more: i32 = 2, text: &str = "none", total: &mut i32 = 0) for Keys {
        Sequence[say(text), Let(hp + more, => total)]
    }
    Once< Sequence[Sum(=> own), Sum(text: name.clone()), Subtree< Sum >, Log("{own} {hp}"), Let(own + 1, => hp)] >
);

same!(
    a_key_of_the_blackboard_is_written_through_a_port,
    ["hp: 207,", "numbers: [5, 199, 8]", "score: 200"],
    global score: i32;
    tree Raise(hp: &mut i32) for Keys { Sequence[Wait(100ms), add(small as i32, => hp)] }
    Once< Sequence[Raise(=> hp), Raise(=> numbers[1]), Raise(=> score)] >
);

same!(
    actions_in_it_run_and_are_halted,
    ["halt 1.1", "Info cleaned 8"],
    tree Inner { Check(hp > 0) }
    tree Go(pace: f32, count: &mut u8) for Keys {
        With(let ticks: u8 = 9)< Finally[
            Sequence[Subtree< Inner >, Deeper(pace, ticks)],
            Sequence[Let(hp as u8 + 1, => count), Log("cleaned {count}")],
        ] >
    }
    tree Deeper(pace: f32, ticks: u8) for Keys { Walk(pace, ticks) }
    Timeout(2s)< Go(speed, => small) >
);

bt! {
    tree Chase(prey: Id) for Keys { Parallel[Walk(prey.0 as f32, 9), Let(None, => target)] }
    tree Hunt for Keys in World<'_, '_> {
        Sequence[Let(seen[0], => target), ReactiveSequence[NotNull(target), Chase(target.unwrap())]]
    }
}

#[test]
fn an_argument_that_has_gone_is_kept_for_the_halt() {
    let story = Agent::new(Hunt::new()).story();
    assert_eq!(story, agent(&Hunt::new().source().to_string()).story());
    assert!(story[1].contains("halt 4"), "{story:?}");
}

bt! { tree Elsewhere(amount: i32) for Keys { add(amount, => hp) } }

bt! {
    tree Scaled<const BY: i32>(out: &mut i32) for Keys { Let(hp * BY, => out) }
    tree Fill(level: u8, out: &mut u8) for Keys { Let(level + hp as u8, => out) }
    tree AnyBoard { Fill(small, => small) }
    tree Caller for Keys in World<'_, '_> { Sequence[Subtree< Elsewhere(hp) >, Subtree< AnyBoard >] }
    tree Generic for Keys { Scaled::<3>(=> numbers[0]) }
}

#[test]
fn subtree_passes_arguments_to_a_tree_of_another_macro() {
    let mut agent = Agent::new(Caller::new());
    assert_eq!((agent.tick(), agent.keys.hp, agent.keys.small), (Status::Success, 14, 214));
    let mut loaded = crate::game::agent(&Caller::new().source().to_string());
    assert_eq!((loaded.tick(), loaded.keys.hp, loaded.keys.small), (Status::Success, 14, 214));
}

#[test]
fn it_may_be_generic() {
    let mut agent = Agent::new(Generic::new());
    assert_eq!((agent.tick(), agent.keys.numbers[0]), (Status::Success, 21));
}

#[derive(Blackboard)]
struct Borrowed<'a> {
    hp: &'a mut i32,
    copy: &'a mut i32,
}

bt! {
    tree Read(out: &mut i32) for Borrowed<'_> { Let(hp, => out) }
    tree Reads for Borrowed<'_> { Read(=> copy) }
}

#[test]
fn its_blackboard_may_borrow() {
    let mut copy = 0;
    Reads::new().tick(&mut Borrowed { hp: &mut 3, copy: &mut copy }, &mut ());
    assert_eq!(copy, 3);
}

#[test]
fn a_key_that_would_be_reached_in_two_ways_is_refused() {
    const TREES: &str = "
        tree Direct(out: &mut i32) for Keys { Log(\"{hp} {small}\") }
        tree Through(out: &mut i32) for Keys { Subtree< Part > }
        tree Part { Check(hp > 0) }
        tree Lent(text: &str) for Keys { say(text) }
        tree OnlyPorts(value: i32) { Succeed }";
    for (root, message) in [
        ("Direct(=> hp)", "`Direct` cannot be given `=> hp`, as `Direct` also uses `hp`"),
        ("Through(out => hp)", "`Through` cannot be given `=> hp`, as `Part` also uses `hp`"),
        ("Direct(=> numbers[small as usize])", "`Direct` cannot be given `=> numbers[small as usize]`"),
        ("Lent(name)", "`Lent` has the whole blackboard, so it cannot be lent `name` too"),
        ("Subtree< Lent >", "`Lent` needs its port `text`"),
        ("Subtree< OnlyPorts(1) >", "`Subtree` passes no arguments"),
        ("Subtree< Walk(1) >", "`Subtree` passes no arguments"),
        ("tree T(n: i32) { Lent(\"\") } T(1)", "`Lent` runs on a blackboard, and this tree has only ports"),
    ] {
        assert_refused(&format!("{TREES} {root}"), message);
    }
}
