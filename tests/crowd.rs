//! `by_state` visits each agent once, and keeps those in one state together.

use bt_core::crowd::by_state;
use bt_core::prelude::*;
use bt_script::Script;
use rayon::prelude::*;

#[derive(Blackboard, Clone, Debug, PartialEq)]
struct Keys {
    /// Where the tree goes on its next tick.
    wish: u8,
    steps: u32,
}

#[action]
fn stay(at: u8, wish: u8, steps: &mut u32) -> Status {
    *steps += 1;
    if wish == at { Status::Running } else { Status::Failure }
}

bt_script::dictionary! { Nodes { nodes: [stay] } }

fn crowd<T>(count: u32, tree: impl Fn() -> T) -> Vec<(T, Keys)> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(|steps| (tree(), Keys { wish: rng.u8(..4), steps })).collect()
}

fn tick<T: Tree<Keys, ()>>((tree, keys): &mut (T, Keys)) {
    tree.tick(keys, &mut ());
}

/// How often the wish changes from one visited agent to the next, once each tree is where its wish sends it.
fn changes<T: Tree<Keys, ()> + Inspect>(tree: impl Fn() -> T) -> usize {
    let mut agents = crowd(500, tree);
    agents.iter_mut().for_each(tick);
    let mut wishes = Vec::new();
    by_state(&mut agents, |(tree, _)| tree, |(_, keys)| wishes.push(keys.wish));
    assert_eq!(wishes.len(), 500);
    wishes.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

macro_rules! grouped {
    ($($name:ident: [$($tree:tt)+])+) => {$(
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys { $($tree)+ } }
            let script = Script::<Keys, Nodes>::parse("crowd.bt", stringify!($($tree)+)).unwrap();
            assert_eq!([changes(Compiled::new), changes(|| script.instance())], [3, 3]);
        }
    )+};
}

grouped! {
    flat: [Selector[stay(0, wish, => steps), stay(1, wish, => steps), stay(2, wish, => steps), stay(3, wish, => steps)]]
    priorities: [ReactiveSelector[
        Selector[stay(0, wish, => steps), stay(1, wish, => steps)],
        Selector[stay(2, wish, => steps), stay(3, wish, => steps)],
    ]]
    under_a_parallel_node_and_a_loop: [Forever< FirstToEnd[
        Selector[stay(0, wish, => steps), stay(1, wish, => steps), stay(2, wish, => steps), stay(3, wish, => steps)],
        Forever< Succeed >,
    ] >]
    in_subtrees: [
        tree Low for Keys { Selector[stay(0, wish, => steps), stay(1, wish, => steps)] }
        tree High for Keys { Selector[stay(2, wish, => steps), stay(3, wish, => steps)] }
        tree Both for Keys { Selector[Subtree< Low >, Subtree< High >] }
        Forever< Subtree< Both > >
    ]
}

#[test]
fn every_agent_is_visited_once_whatever_their_number() {
    bt! { tree Brain for Keys { ReactiveSelector[stay(0, wish, => steps), Retry(2)< stay(1, wish, => steps) >] } }
    for count in [0, 1, 1023, 1024, 1025, 5000] {
        let mut plain = crowd(count, Brain::new);
        let mut grouped = crowd(count, Brain::new);
        for _ in 0..4 {
            plain.iter_mut().for_each(tick);
            grouped.par_chunks_mut(2100).for_each(|chunk| by_state(chunk, |(tree, _)| tree, tick));
        }
        assert!(plain.iter().map(|(_, keys)| keys).eq(grouped.iter().map(|(_, keys)| keys)), "{count} agents");
    }
}
