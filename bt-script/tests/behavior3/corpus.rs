//! behavior3-ts's own examples, with leaves in the place of its game's.
//! `cargo xtask corpus-behavior3` runs this.

use std::path::PathBuf;

use bt_core::NamedEvent;
use bt_core::prelude::*;
use bt_script::behavior3::{Value, Values};
use bt_script::{Script, dictionary};

use crate::game::World;

#[derive(Action)]
#[allow(dead_code, reason = "the trees give these arguments")]
struct FindEnemy<'a> {
    w: f32,
    h: f32,
    #[bt(default)]
    x: f32,
    #[bt(default)]
    y: f32,
    found: &'a mut Value,
}

impl Tick<World> for FindEnemy<'_> {
    fn tick(&mut self, _: &mut World) -> Status {
        *self.found = "orc".into();
        Status::Success
    }
}

#[derive(Action)]
#[allow(dead_code, reason = "the trees give these arguments")]
struct Attack<'a> {
    victim: &'a Value,
    #[bt(alias = "skills...")]
    skills: &'a [Value],
    #[bt(default)]
    distance: u32,
    #[bt(default)]
    range: u32,
    #[bt(default = &[])]
    enemy: &'a [String],
    #[bt(default = &[])]
    multi: &'a [bool],
    #[bt(default = &[])]
    data: &'a [Value],
    #[bt(default = &[])]
    velocity: &'a [f32],
    #[bt(default = &[])]
    target: &'a [String],
    result: &'a mut Value,
    #[bt(alias = "damage...")]
    damage: &'a mut Vec<Value>,
}

impl Tick<World> for Attack<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(format!("attack {} {} {:?}", self.victim, self.skills.len(), self.data));
        Status::Success
    }
}

#[derive(Action)]
struct GetHp<'a> {
    hp: &'a mut Value,
}

impl Tick<World> for GetHp<'_> {
    fn tick(&mut self, _: &mut World) -> Status {
        *self.hp = 100.0.into();
        Status::Success
    }
}

/// The examples never reach the nodes that this stands for.
#[derive(Action)]
#[bt(alias = "MoveToPos", alias = "MoveToTarget")]
#[allow(dead_code, reason = "the trees give these arguments")]
struct Idle<'a> {
    target: &'a Value,
    #[bt(default)]
    x: f32,
    #[bt(default)]
    y: f32,
}

impl Tick<World> for Idle<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push("idle".into());
        Status::Success
    }
}

#[derive(Decorator)]
struct IsStatus<'a> {
    status: &'a str,
}

impl Decorate<World> for IsStatus<'_> {
    fn before(&mut self, _: &mut World) -> Option<Status> {
        None
    }

    fn after(&mut self, _: &mut World, child: Status) -> Status {
        format!("{child:?}").eq_ignore_ascii_case(self.status).into()
    }
}

dictionary! {
    Examples {
        includes: [Values],
        nodes: [FindEnemy, Attack, GetHp, Idle, IsStatus],
        types: [Value],
        context: [Clock, Logger],
    }
}

/// Each file, its runs, and the second and part of the text of each line that it logs. `=` is the end of a run.
const EXPECTED: &[(&str, usize, &str)] = &[
    ("hero", 2, "0 B:|0 B:|0 A:|0 A: test fail|0 C: test fail|0 C:|0 D:|0 D: test fail|0 D:|0 =|0 attack|10 ="),
    ("monster", 1, "0 Attack|WAIT true|WAIT ="),
    ("test-array", 1, r#"0 attack null 2 [{"a": 1, "b": ["a", "b"]}]|0 attack null 1 []|0 ="#),
    ("test-listen", 2, "0 ->|0 <-|0 after|0 =|0 ->|0 <-|0 after|0 =|0 hello"),
    ("test-once", 2, "0 ->|0 once1|1 once1|2 once2|2 once3|3 once4|3 <-|3 =|3 ->|3 <-|3 ="),
    ("test-parallel", 1, "0 ->|0 run|1 1s|1 wait going|2 2s|2 2s complete|2 complete going|2 <-|2 ="),
    ("test-race", 1, "0 failure|2 failure|3 success|3 ="),
    ("test-repeat-until-failure", 1, "0 ->|0 [1]|1 [1]|2 [1]|4 1s|4 [2]|5 1s|5 [2]|6 1s|6 [2]|6 <-|6 ="),
    ("test-repeat-until-success", 1, "0 ->|0 [1]|1 [1]|2 [1]|4 1s|4 [2]|5 1s|5 [2]|6 1s|6 [2]|6 <-|6 ="),
    ("test-sequence", 1, "0 success|0 failure|0 ="),
    ("test-switch-case", 1, "0 ->|0 1. case|1 2. wait|1 2. case|1 4. case|1 4. none|1 7. success|1 7. case|1 <-|1 ="),
    ("test-timeout", 1, "0 ->|0 timeout|1 timeout|2 timeout|4 wait|4 success|4 failure|4 <-|4 ="),
];

#[test]
#[ignore = "needs the folder that BT_BEHAVIOR3_EXAMPLES names"]
fn each_example_gives_its_log() {
    let folder = PathBuf::from(std::env::var_os("BT_BEHAVIOR3_EXAMPLES").unwrap());
    // The later `monster` overrides its subtree's wait.
    for (version, wait) in [("2025-02", "5"), ("head", "6")] {
        for (name, runs, expected) in EXPECTED {
            let log = play(&Script::load(folder.join(version).join(format!("{name}.json"))).unwrap(), *runs);
            let expected = expected.replace("WAIT", wait);
            let lines: Vec<_> = expected.split('|').map(|line| line.split_once(' ').unwrap()).collect();
            let fits =
                |((second, text), (at, part)): (&(String, String), &(&str, &str))| second == at && text.contains(part);
            assert!(log.len() == lines.len() && log.iter().zip(&lines).all(fits), "{version}/{name}: {log:#?}");
        }
    }
    println!("{} examples gave their logs", 2 * EXPECTED.len());
}

/// Ticks once a second until the tree has succeeded `runs` times, and then sends the event `hello`.
fn play(script: &Script<(), Examples>, mut runs: usize) -> Vec<(String, String)> {
    let mut agent = script.instance();
    let mut world = World::default();
    let mut log = Vec::new();
    while runs > 0 {
        let status = agent.tick(&mut (), &mut world);
        let second = world.millis / 1000;
        assert!(status != Status::Failure && second < 60, "{log:?}");
        if status == Status::Running {
            world.millis += 1000;
        } else {
            world.log.push("=".into());
            runs -= 1;
        }
        if runs == 0 {
            agent.dispatch(NamedEvent::new("hello"), &mut (), &mut world);
        }
        log.extend(world.log.drain(..).map(|line| (second.to_string(), line)));
    }
    log
}
