//! Each part of behavior3's `NodeDef`: as a Rust node that an editor's file drives, and in the setting file.

use bt_core::Step;
use bt_core::prelude::*;
use bt_script::behavior3::{Value, Values, read_setting, write_setting};
use bt_script::{DictionaryFile, Loader, Script, dictionary};
use serde_json::{Value as Json, json};

use crate::game::{Enemy, Gait, Keys, World, file, keys, leaf, node, parent};

/// Declares the actions that take an argument of one type: as it is, and with `?`, `[]` and `[]?`.
macro_rules! takers {
    ($($module:ident: $ty:ty),*) => {$(
        mod $module {
            use super::*;

            #[action]
            pub fn take(one: &$ty, maybe: &Option<$ty>, list: &[$ty], maybe_list: &Option<Vec<$ty>>, cx: &mut World) {
                cx.log.push(format!("{one:?} {maybe:?} {list:?} {maybe_list:?}"));
            }
        }
    )*};
}

takers!(flags: bool, integers: i32, floats: f32, texts: String, values: Value, gaits: Gait);

/// Sounds the horn. Everyone hears it.
///
/// # Notes
/// It is *loud*.
#[derive(Action)]
pub struct Horn<'a> {
    /// How many blasts.
    #[bt(default = 2)]
    blasts: u32,
    #[bt(default = Gait::FlatOut)]
    gait: Gait,
    #[bt(default = 1.5s)]
    pause: std::time::Duration,
    sounded: &'a mut u32,
}

impl Tick<World> for Horn<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        *self.sounded += self.blasts;
        world.log.push(format!("horn {} {:?} {:?}", self.sounded, self.gait, self.pause));
        Status::Success
    }
}

#[condition]
fn above(value: u32, limit: u32) -> bool {
    value > limit
}

#[derive(Decorator)]
struct Unless {
    flag: bool,
}

impl Decorate<World> for Unless {
    fn before(&mut self, _: &mut World) -> Option<Status> {
        self.flag.then_some(Status::Success)
    }

    fn after(&mut self, _: &mut World, child: Status) -> Status {
        child
    }
}

#[derive(Composite)]
struct Backwards;

impl Compose<World> for Backwards {
    fn enter(&mut self, _: &mut World, children: usize) -> Step {
        Step::Tick(children - 1)
    }

    fn after(&mut self, _: &mut World, _: usize, child: usize, result: Status) -> Step {
        child.checked_sub(1).map_or(Step::Return(result), Step::Tick)
    }
}

dictionary! {
    pub Kinds { includes: [Values], nodes: [Horn, above, Unless, Backwards], types: [Value, Enemy, Gait [Walk, FlatOut]] }
}

fn log_of(mut agent: impl Tree<Keys, World>) -> String {
    let mut world = World::default();
    assert_eq!(agent.tick(&mut keys(), &mut world), Status::Success);
    world.log.join(", ")
}

fn play(steps: &[Json]) -> String {
    log_of(Script::<Keys, Kinds>::parse("a.json", &file(steps)).unwrap().instance())
}

fn exported(name: &str) -> Json {
    let nodes: Vec<Json> = serde_json::from_str(&write_setting(&DictionaryFile::of::<Keys, Kinds>())).unwrap();
    nodes.into_iter().find(|node| node["name"] == name).unwrap()
}

#[test]
fn each_argument_type_in_each_of_its_four_forms() {
    macro_rules! check {
        ($module:ident, $ty:literal, $json:expr, $shown:literal) => {{
            use $module::take;
            dictionary! { Taker { includes: [Kinds], nodes: [take], types: [Value, Enemy, Gait] } }

            let value = $json;
            let shown = $shown;
            let all = json!({"one": value, "maybe": value, "list": [value, value], "maybe_list": [value]});
            let text = file(&[node("take", all, "", &[]), node("take", json!({"one": value, "list": []}), "", &[])]);
            assert_eq!(
                log_of(Script::<Keys, Taker>::parse("a.json", &text).unwrap().instance()),
                format!("{shown} Some({shown}) [{shown}, {shown}] Some([{shown}]), {shown} None [] None"),
            );

            let forms = [("one", ""), ("maybe", "?"), ("list", "[]"), ("maybe_list", "[]?")];
            let args = forms.map(|(name, form)| json!({"name": name, "type": format!("{}{form}", $ty)}));
            let setting = json!([{"name": "take", "type": "Action", "args": args}]).to_string();
            let checker = Loader::new().dictionary(read_setting("s", &setting).unwrap());
            checker.check_text("a.json", &text).unwrap();
            let error = checker.check_text("a.json", &file(&[node("take", json!({"one": value}), "", &[])]));
            assert!(error.unwrap_err().to_string().contains("needs its port `list`"));
        }};
    }
    check!(flags, "bool", json!(true), "true");
    check!(integers, "int", json!(-3), "-3");
    check!(floats, "float", json!(0.5), "0.5");
    check!(texts, "string", json!("hp + 1"), "\"hp + 1\"");
    check!(values, "json", json!({"a": [1]}), "{\"a\": [1]}");
    check!(gaits, "enum", json!("FlatOut"), "FlatOut");
    check!(gaits, "enum", json!(0), "Walk");
    check!(integers, "expr", json!("hp + 1"), "8");
    check!(flags, "expr", json!("hp > 9"), "false");
}

#[test]
fn a_variable_that_is_always_there_feeds_an_optional_input() {
    use floats::take;
    dictionary! { Taker { includes: [Kinds], nodes: [take], types: [Value, Enemy, Gait] } }

    let text = file(&[node("take", json!({"list": []}), "speed speed", &[])]);
    assert_eq!(log_of(Script::<Keys, Taker>::parse("a.json", &text).unwrap().instance()), "1.5 Some(1.5) [] None");
}

#[test]
fn each_type_of_node_is_run_and_exported() {
    let horn = |blasts: u32| node("Horn", json!({"blasts": blasts}), "> n", &[]);
    let unless = |flag: bool| node("Unless", json!({"flag": flag}), "", &[horn(100)]);
    let log = play(&[
        node("above", json!({"limit": 3}), "hp", &[]),
        unless(true),
        parent("Backwards", &[horn(1), unless(false)]),
    ]);
    assert_eq!(log, "horn 100 FlatOut 1.5s, horn 101 FlatOut 1.5s");
    let types = ["Horn", "above", "Unless", "Backwards"].map(|name| exported(name)["type"].clone());
    assert_eq!(types, ["Action", "Condition", "Decorator", "Composite"]);
}

#[test]
fn one_port_is_an_input_an_argument_or_its_default() {
    let horn = |args, wiring| play(&[node("Horn", args, wiring, &[])]);
    assert_eq!(play(&[leaf("Horn", "")]), "horn 2 FlatOut 1.5s");
    assert_eq!(horn(json!({"blasts": 5, "pause": "speed * 2"}), ""), "horn 5 FlatOut 3s");
    assert_eq!(horn(json!({}), "hp"), "horn 7 FlatOut 1.5s");
    assert_eq!(horn(json!({"blasts": 5}), "hp"), "horn 7 FlatOut 1.5s");
}

#[test]
fn the_export_has_descriptions_defaults_and_options() {
    let horn = exported("Horn");
    assert_eq!(horn["desc"], "Sounds the horn.");
    assert_eq!(horn["doc"], "Sounds the horn. Everyone hears it.\n\n# Notes\nIt is *loud*.");
    assert_eq!((&horn["input"], &horn["output"]), (&json!(["blasts?", "gait?", "pause?"]), &json!(["sounded?"])));
    assert_eq!(horn["args"][0], json!({"name": "blasts", "type": "int?", "desc": "How many blasts.", "default": 2}));
    let options = json!([{"source": [{"name": "Walk", "value": "Walk"}, {"name": "FlatOut", "value": "FlatOut"}]}]);
    assert_eq!((&horn["args"][1]["default"], &horn["args"][1]["options"]), (&json!("FlatOut"), &options));
    assert_eq!(horn["args"][2]["default"], 1.5);
    assert_eq!(exported("Wait")["args"][0]["oneof"], "time");
}
