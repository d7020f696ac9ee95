//! The example's bot, which uses most of the language in one file, is the same compiled and loaded.

#[path = "../examples/bot/game.rs"]
mod game;

use std::time::Duration;

use bt_core::prelude::*;
use bt_script::Script;
use bt_view::Why;
use game::*;

bt! { tree Compiled for Bot in World<'_> { include "examples/bot/bot.bt" } }

/// The match's lines, and for each tick where the tree then waits and why its `'fight` last failed.
fn trace(mut tree: impl for<'a> Tree<Bot, World<'a>> + Inspect + std::fmt::Debug) -> (Vec<String>, Vec<String>) {
    let mut why = Why::new(&tree);
    let mut fight = None;
    tree.nodes(&mut |node| fight = fight.or((node.label() == Some("fight")).then_some(node.id)));
    let mut insides = Vec::new();
    let lines = play(|bot, world| {
        tree.observed(&mut why).tick(bot, world);
        let waiting = format!("{tree:?}");
        let failure = why.failure_of(fight.unwrap()).map(|failure| failure.to_string());
        insides.push(format!("{} {failure:?}", waiting.split_once(' ').unwrap_or_default().1));
        tree.next_tick(bot, world)
    });
    (lines, insides)
}

#[test]
fn it_gives_one_trace_compiled_and_loaded() {
    let script = Script::<Bot, Bots>::load("examples/bot/bot.bt").unwrap();
    let (lines, insides) = trace(Compiled::new());
    assert_eq!(trace(script.instance()), (lines.clone(), insides.clone()));
    for deed in ["asleep", "throw", "fire", "heal", "stab", "build", "back off", "jump"] {
        assert!(lines.iter().any(|line| line.contains(deed)), "no {deed} in {lines:#?}");
    }
    assert!(insides[0].contains("'rest") && insides[0].contains("`cx.enemy_distance() < SIGHT`"), "{}", insides[0]);
}

#[test]
fn no_walk_loses_its_goal_to_the_one_that_it_interrupts() {
    let (lines, _) = trace(Compiled::new());
    let walks: Vec<_> = lines.iter().filter(|line| line.contains("go to")).collect();
    assert!(walks.len() > 5 && walks.iter().all(|line| line.contains("goal: Some")), "{walks:#?}");
}
