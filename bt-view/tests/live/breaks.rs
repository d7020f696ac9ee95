//! Breakpoints, holds and steps.

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, dictionary};
use bt_view::live::{Agent, Debugger};
use serde_json::{Value, json};

use crate::client::Client;

#[derive(Blackboard, Debug, Default)]
struct Keys {
    step: u32,
    alarm: bool,
}

dictionary! { Nodes { context: [Clock] } }

bt! {
    tree Guard for Keys in TestContext {
        let rounds: u32 = 0;
        ReactiveSwitch[Case[Check(step < 7), Sequence[Wait(3s), Let(rounds + 1, => rounds), Fail]], Wait(99s)]
    }
}

/// A program that pauses its world for a break.
struct Game<T> {
    debugger: Debugger,
    agent: Agent,
    tree: T,
    keys: Keys,
    cx: TestContext,
}

impl<T: Tree<Keys, TestContext> + Inspect> Game<T> {
    fn new(tree: T) -> Self {
        let debugger = Debugger::start().unwrap();
        Self { agent: debugger.agent("guard"), debugger, tree, keys: Keys::default(), cx: TestContext::new(1) }
    }

    /// Ticks once a second, at most so many times, and gives the step on which it broke.
    fn run(&mut self, frames: u32) -> Option<u32> {
        (0..frames).find_map(|_| {
            self.keys.alarm = self.keys.step >= 5;
            self.agent.tick(&mut self.tree, &mut self.keys, &mut self.cx);
            self.cx.advance(Duration::from_secs(1));
            self.keys.step += 1;
            self.debugger.is_holding().then_some(self.keys.step - 1)
        })
    }
}

fn on_node(when: &str, node: u32) -> Value {
    json!({ "when": when, "node": node })
}

fn on_key(key: &str, owner: Value) -> Value {
    json!({ "when": "changes", "key": key, "owner": owner })
}

fn assert_breaks<T: Tree<Keys, TestContext> + Inspect>(tree: impl Fn() -> T) {
    for (breakpoint, expected) in [
        (on_node("starts", 4), vec![0, 4]),
        (on_node("fails", 6), vec![3]),
        (on_node("is_halted", 4), vec![7]),
        (on_node("starts", 1), vec![0, 4]),
        (on_node("fails", 1), vec![3, 7, 8]),
        (on_key("alarm", Value::Null), vec![5]),
        (on_key("rounds", json!({ "let": 0 })), vec![3]),
    ] {
        let mut game = Game::new(tree());
        let client = Client::of(&game.debugger);
        let page = client.watch(0);
        assert!(game.agent.begin_tick(&game.tree));
        page.set(&breakpoint, true);
        let mut breaks = Vec::new();
        while let Some(step) = game.run(9 - game.keys.step) {
            assert_eq!(page.condition()["cause"], breakpoint);
            breaks.push(step);
            page.ask("go_on");
        }
        assert_eq!(breaks, expected, "{breakpoint}");
    }
}

#[test]
fn each_kind_of_breakpoint_is_met_compiled_and_loaded() {
    assert_breaks(Guard::new);
    let script = Script::<Keys, Nodes>::parse("guard.bt", &Guard::new().source().to_string()).unwrap();
    assert_breaks(|| script.instance());
}

#[test]
fn a_held_agent_stays_as_it_is_and_steps_one_tick() {
    let mut game = Game::new(bt! { Succeed });
    let client = Client::of(&game.debugger);
    let page = client.watch(0);
    let mut tick = || game.agent.tick(&mut game.tree, &mut game.keys, &mut game.cx);
    page.ask("hold");
    page.ask("hold");
    assert_eq!([tick(), tick()], [Status::Running; 2]);
    page.ask("step");
    assert!(!game.debugger.is_holding());
    assert_eq!([tick(), tick()], [Status::Success, Status::Running]);
    assert!(game.debugger.is_holding() && page.condition()["ticks"] == 1);
    page.ask("go_on");
    assert_eq!([tick(), tick()], [Status::Success; 2]);
}

#[test]
fn a_hold_ends_with_its_page_its_agent_or_the_debugger() {
    let mut game = Game::new(Guard::new());
    let client = Client::of(&game.debugger);
    let page = client.watch(0);
    game.run(1);
    page.set(&on_key("step", Value::Null), true);
    assert_eq!(game.run(9), Some(1));
    page.ask("leave");
    let page = client.watch(0);
    assert_eq!((game.run(3), &page.condition()["breakpoints"]), (None, &json!([])));

    page.ask("hold");
    game.agent = game.debugger.agent("relief");
    assert_eq!(client.post(&json!({ "ask": "hold", "page": page.id }).to_string()).0, 409);
    assert!(!game.debugger.is_holding());

    client.watch(1).ask("hold");
    drop(game.debugger);
    // A thread of the server may have the last reference for a moment.
    while game.agent.is_watched() {
        std::thread::yield_now();
    }
    assert!(game.agent.begin_tick(&game.tree));
    assert_eq!(client.send("GET", &client.path, &client.host_header(), "").0, 503);
}

#[test]
fn breakpoints_follow_their_nodes_over_a_reload() {
    let script = Script::<Keys, Nodes>::parse(
        "guard.bt",
        "let n: u8 = 0; Sequence[Invert< Fail >, 'rest: Timeout(9s)< Wait(99s) >]",
    )
    .unwrap();
    let mut game = Game::new(script.instance());
    let client = Client::of(&game.debugger);
    let page = client.watch(0);
    game.run(1);
    let on_let = on_key("n", json!({ "let": 0 }));
    [on_node("fails", 1), on_node("fails", 3), on_let.clone()].iter().for_each(|breakpoint| page.set(breakpoint, true));
    let old = page.news()["revision"].take();
    assert_eq!(page.try_breakpoint(&old, &on_node("fails", 5), true), (409, "the tree has no node 5".into()));

    script
        .replace(
            "guard.bt",
            "let n: u8 = 0; Selector[Check(false), Check(1 > 2), Check(2 > 3), 'rest: Timeout(2s)< Wait(99s) >]",
        )
        .unwrap();
    assert_eq!(game.run(1), None);
    let news = page.news();
    assert_eq!(news["breakpoints"], json!([on_node("fails", 4), on_let]));
    assert_eq!(news["update"]["tree"]["nodes"][4]["text"], "'rest: Timeout(2s)");
    assert_eq!(page.try_breakpoint(&old, &on_node("fails", 1), true).0, 409);
    assert!(game.run(20).is_some() && page.condition()["cause"] == on_node("fails", 4));

    page.set(&on_node("fails", 4), false);
    page.ask("go_on");
    assert_eq!(game.run(20), None);
}

#[test]
fn a_parent_keeps_its_breakpoint_when_it_gains_a_child() {
    let script = Script::<Keys, Nodes>::parse("guard.bt", "Selector[Fail, Sequence[Wait(1s), Succeed]]").unwrap();
    let mut game = Game::new(script.instance());
    let client = Client::of(&game.debugger);
    let page = client.watch(0);
    game.run(1);
    [0, 2].into_iter().for_each(|node| page.set(&on_node("fails", node), true));
    script.replace("guard.bt", "Selector[Fail, Check(alarm), Sequence[Wait(1s), Check(alarm), Succeed]]").unwrap();
    game.run(1);
    assert_eq!(page.condition()["breakpoints"], json!([on_node("fails", 0), on_node("fails", 3)]));
}
