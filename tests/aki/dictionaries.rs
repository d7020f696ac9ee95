//! Each form of AkiBTDSL's dictionary, and whose class a name is.

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{DictionaryFile, Loader, Script, aki, dictionary};

#[derive(Action)]
struct Random<'a> {
    sides: i32,
    rolled: &'a mut i32,
}

impl<C> Tick<C> for Random<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.rolled = self.sides;
        Status::Success
    }
}

#[derive(Blackboard, Default)]
struct Keys {
    n: i32,
    far: f32,
    lit: bool,
}

dictionary! { Dice { includes: [aki::Leaves], nodes: [Random], context: [RandomBits] } }

#[test]
fn a_games_class_and_a_core_node_of_one_name_are_told_apart() {
    for (ns, class) in [(r#""Game.Luck""#, "className"), ("null", "className"), (r#""Kurisu.AkiBTX""#, "class")] {
        let entries = format!(
            r#"{{"Random": {{"{class}": "Random", "ns": "Kurisu.AkiBT"}}, "Dice": {{"{class}": "Random", "ns": {ns}}}}}"#
        );
        for json in [format!(r#"{{"internalDictionary": {entries}}}"#), entries] {
            let loader = Loader::new().dictionary(aki::read_type_dictionary("types.json", &json).unwrap());
            let script = loader.parse::<Keys, Dice>("a.aki", "Random(children:[Dice(sides:6, rolled=>n)])").unwrap();
            let mut keys = Keys::default();
            assert_eq!(script.instance().tick(&mut keys, &mut TestContext::new(1)), Status::Success);
            assert_eq!(keys.n, 6, "{json}");
        }
    }
}

#[test]
fn leaves_answer_to_their_older_field_names() {
    let text = "Vector3 a (0,0,0) Vector3 b (0,0,0) Sequence(children:[
        SetInt(setValue:4, intToSet=>n), SetBool(setValue:true, boolToSet=>lit), SetFloat(setValue:1, floatToSet=>far),
        Vector3Random(xRange:(3,3), yRange:(4,4), zRange:(0,0), randomVector3=>b),
        Vector3Distance(firstVector3=>a, secondVector3=>b, result=>far)])";
    let mut keys = Keys::default();
    Script::<Keys, Dice>::parse("a.aki", text).unwrap().instance().tick(&mut keys, &mut TestContext::new(1));
    assert_eq!((keys.n, keys.lit, keys.far), (4, true, 5.0));
}

/// The converter has a table of these leaves, for when it is given no dictionary.
#[test]
fn the_leaves_convert_the_same_with_and_without_a_dictionary() {
    let dictionary = DictionaryFile::of::<(), aki::Leaves>();
    let derived = bt_script::__private::unwrap_manifest(&dictionary);
    let table = bt_formats::aki::leaves();
    let ports = |node: &bt_lang::manifest::Node| {
        let row = |port: &bt_lang::manifest::Port| (port.id.clone(), port.aliases.clone(), port.mode, port.ty.clone());
        node.ports.iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(derived.nodes.len(), table.nodes.len());
    for node in &derived.nodes {
        assert_eq!(table.node(&node.id).map(|row| (row.kind, ports(row))), Some((node.kind, ports(node))));
        assert!(node.ports.iter().all(|port| port.default.is_some()));
    }
    for ty in &table.types {
        assert_eq!(derived.ty(&ty.name).unwrap().variants, ty.variants);
    }
}
