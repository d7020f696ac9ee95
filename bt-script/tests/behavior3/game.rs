//! A small game, and a short way to write the editor's nodes.

use std::collections::HashMap;
use std::fmt;

use bt_core::Level;
use bt_core::prelude::*;
use bt_script::behavior3::{Value, Values};
use bt_script::{Script, dictionary};
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enemy {
    pub id: u32,
    pub hp: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Walk,
    FlatOut,
}

#[derive(Blackboard, Default)]
pub struct Keys {
    pub hp: u32,
    pub speed: f32,
    pub name: String,
    pub scores: Vec<u32>,
    pub ammo: HashMap<String, u32>,
    pub boss: Option<Enemy>,
}

#[derive(Default)]
pub struct World {
    pub millis: u64,
    pub log: Vec<String>,
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        Timestamp::from_millis(self.millis)
    }
}

/// Every draw is three quarters of the way through its range.
impl RandomBits for World {
    fn random_bits(&mut self) -> u32 {
        0xC000_0000
    }
}

impl Logger for World {
    fn log(&mut self, _: Level, message: fmt::Arguments<'_>) {
        self.log.push(message.to_string());
    }
}

/// Looks for an enemy. It finds one beyond a radius of 5.
#[action]
pub fn find(radius: f32, found: &mut Option<Enemy>) -> bool {
    *found = (radius > 5.0).then_some(Enemy { id: 7, hp: 2.5 });
    found.is_some()
}

#[derive(Action)]
pub struct Chase<'a> {
    enemy: Enemy,
    /// How fast.
    #[bt(default = Gait::Walk)]
    gait: Gait,
    #[bt(default = "")]
    cry: &'a str,
}

impl Tick<World> for Chase<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(format!("chase {} {:?} {}", self.enemy.id, self.gait, self.cry).trim().into());
        Status::Success
    }
}

#[derive(Action)]
struct Reverse<'a> {
    #[bt(alias = "values...")]
    values: &'a [Value],
    #[bt(alias = "reversed...")]
    reversed: &'a mut Vec<Value>,
}

impl Tick<World> for Reverse<'_> {
    fn tick(&mut self, _: &mut World) -> Status {
        self.reversed.extend(self.values.iter().rev().cloned());
        Status::Success
    }
}

#[action]
pub fn count(total: &mut u32) {
    *total += 1;
}

dictionary! {
    pub Game {
        includes: [Values],
        nodes: [find, Chase, Reverse, count],
        types: [Value, Enemy { id, hp }, Gait [Walk, FlatOut]],
        context: [Clock, RandomBits, Logger],
    }
}

pub fn keys() -> Keys {
    Keys {
        hp: 7,
        speed: 1.5,
        name: "Ann".into(),
        scores: vec![3, 8, 5],
        ammo: [("shells".into(), 2)].into(),
        boss: None,
    }
}

/// `wiring` is the inputs, and then after `>` the outputs. `_` is not connected.
pub fn node(name: &str, args: Json, wiring: &str, children: &[Json]) -> Json {
    let (input, output) = wiring.split_once('>').unwrap_or((wiring, ""));
    let names = |list: &str| {
        list.split_whitespace().map(|name| if name == "_" { "" } else { name }.to_owned()).collect::<Vec<_>>()
    };
    json!({"name": name, "args": args, "input": names(input), "output": names(output), "children": children})
}

pub fn leaf(name: &str, wiring: &str) -> Json {
    node(name, json!({}), wiring, &[])
}

pub fn parent(name: &str, children: &[Json]) -> Json {
    node(name, json!({}), "", children)
}

pub fn set(variable: &str, value: Json) -> Json {
    node("Let", json!({"value": value}), &format!("> {variable}"), &[])
}

pub fn calculate(variable: &str, expression: &str) -> Json {
    node("Calculate", json!({"value": expression}), &format!("> {variable}"), &[])
}

pub fn show(variable: &str) -> Json {
    node("Log", json!({"message": variable}), variable, &[])
}

/// A file whose root is a sequence of `steps`, with ids in the editor's order.
pub fn file(steps: &[Json]) -> String {
    fn number(node: &mut Json, next: &mut u32) {
        *next += 1;
        node["id"] = (*next).into();
        node.get_mut("children")
            .and_then(Json::as_array_mut)
            .into_iter()
            .flatten()
            .for_each(|child| number(child, next));
    }
    let mut root = parent("Sequence", steps);
    number(&mut root, &mut 0);
    format!("{:#}", json!({"root": root}))
}

/// The log of a text's ticks, a second apart, up to the first that ends, and then that result.
pub fn play(text: &str) -> Vec<String> {
    let mut agent = Script::<Keys, Game>::parse("a.json", text).unwrap().instance();
    let mut keys = keys();
    let mut world = World::default();
    loop {
        let status = agent.tick(&mut keys, &mut world);
        if status != Status::Running || world.millis == 20_000 {
            world.log.push(format!("{status:?} at {}", world.millis / 1000));
            return world.log;
        }
        world.millis += 1000;
    }
}

/// Plays the steps as a file, and checks that they do the same as tree text, and as a file again.
#[track_caller]
pub fn run(steps: &[Json]) -> String {
    let file = file(steps);
    let log = play(&file).join(", ");
    let text = crate::conversion::to_text(&file, true);
    if !log.contains("a.json") {
        assert_eq!(play(&text).join(", "), log, "{text}");
    }
    assert_eq!(crate::conversion::to_text(&crate::conversion::to_editor(&text, true), true), text);
    log
}

#[track_caller]
pub fn refusal(text: &str) -> String {
    Script::<Keys, Game>::parse("a.json", text).unwrap_err().diagnostics()[0].message.clone()
}
