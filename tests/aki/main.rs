//! AkiBTDSL scripts and AkiBT's leaves, through the loader.

mod dictionaries;
mod leaves;
mod scripts;
mod workflows;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, aki, dictionary};
use glam::Vec3;

#[derive(Blackboard, Clone, Debug, Default, PartialEq)]
struct Keys {
    n: i32,
    x: f32,
    b: bool,
    s: String,
    v: Vec3,
}

#[derive(Clone)]
struct Door;

#[condition]
fn is_known(door_way: &Option<Door>) -> bool {
    door_way.is_some()
}

dictionary! {
    Game {
        includes: [aki::Leaves],
        nodes: [is_known],
        types: [Vec3, Door],
        functions: [Door::from_guid = |guid: String| guid.starts_with('d').then_some(Door)],
        context: [Clock, RandomBits, Logger],
    }
}

fn start() -> Keys {
    Keys { n: -7, x: 2.5, b: true, s: "ab".into(), v: Vec3::new(3.0, 0.0, 4.0) }
}

#[track_caller]
fn tick(script: &str) -> (Status, Keys) {
    let script = Script::<Keys, Game>::parse("test.aki", &format!("Int unused 0 {script}")).unwrap();
    let mut keys = start();
    (script.instance().tick(&mut keys, &mut TestContext::new(1)), keys)
}

#[track_caller]
fn gives(script: &str, wanted: Keys) {
    assert_eq!(tick(script), (Status::Success, wanted), "{script}");
}

#[track_caller]
fn fails(script: &str) {
    assert_eq!(tick(script), (Status::Failure, start()), "{script}");
}
