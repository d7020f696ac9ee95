//! `#[cfg]` and computed doc comments, in dictionaries and scripts.

use bt_core::prelude::*;
use bt_script::{DictionaryFile, Script, dictionary, reloading};

/// Walks
#[doc = concat!("at pace ", 3)]
/// or so.
#[action]
fn walk(#[doc = stringify!(Metres)] far: u8) -> bool {
    far > 0
}

#[condition]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

bt! {
    /// Strolls
    #[doc = concat!("for ", 2)]
    /// days.
    tree Stroll(#[doc = concat!("How", " far")] far: u8) {
        #[doc = concat!("A", " key")]
        let more: u8 = 1;
        #[doc = concat!("A", " node")]
        walk(far + more)
    }
}

#[derive(Clone)]
struct Pos {
    x: u8,
}

#[derive(Clone, PartialEq)]
enum Mood {
    Calm,
}

const HOME: Pos = Pos { x: 1 };

dictionary! { #[cfg(any())] Gone { nodes: [Missing] } }

dictionary! {
    Bots {
        includes: [#[cfg(any())] Gone],
        nodes: [#[cfg(any())] Missing<u8, u8>, #[cfg(test)] walk, #[doc = concat!("Why")] Stroll, is_default::<u8>],
        types: [#[cfg(any())] Missing { a, b }, Pos { #[cfg(any())] y, x }, Mood [#[cfg(test)] Calm, #[cfg(false)] Angry]],
        functions: [
            #[cfg(not(test))] less = |a: Missing, b: u8| a < b,
            #[cfg(test)] less = |a: u8, b: u8| -> bool { a < b },
            #[cfg_attr(test, cfg(any()))] missing,
        ],
        constants: [HOME, #[cfg(any())] MISSING],
        context: [#[cfg(any())] Clock],
    }
}

reloading! { Bots:
    #[cfg(any())]
    tree Reloaded for Missing { include "missing.bt" }
    #[cfg(test)]
    #[cfg_attr(test, derive(Clone))]
    tree Reloaded for () { include "tests/script/attributes.bt" }
}

fn load(text: &str) -> Result<Script<(), Bots>, String> {
    Script::parse("a.bt", text).map_err(|error| error.to_string())
}

#[test]
fn a_dictionary_has_the_entries_that_are_on() {
    let text = "Sequence[walk(1), Stroll(0), is_default::<u8>(0), Check(less(HOME.x, 2) && Mood::Calm == Mood::Calm)]";
    assert_eq!(load(text).unwrap().instance().tick(&mut (), &mut ()), Status::Success);
    for text in ["Missing", "Check(HOME.y > 0)", "Check(Mood::Calm == Mood::Angry)", "Check(missing())", "Wait(1s)"] {
        assert!(load(text).is_err(), "{text}");
    }
}

#[test]
fn a_reloading_tree_takes_cfg() {
    assert_eq!(Reloaded::new().clone().tick(&mut (), &mut ()), Status::Success);
}

#[test]
fn a_script_says_why_it_refuses_cfg() {
    let texts = [
        "Sequence[#[cfg(test)] Succeed]",
        "Sequence[#[cfg_attr(test, disabled)] Succeed]",
        "#[cfg(test)] let n: u8 = 0; Succeed",
        "tree Part(#[cfg(test)] n: u8) { Succeed } Part(1)",
    ];
    for text in texts {
        assert!(load(text).err().unwrap().contains("the compiler decides it"), "{text}");
    }
}

#[test]
fn a_compiled_trees_source_loads_without_its_cfg() {
    let tree = bt! { Sequence[#[cfg(any())] Missing, #[cfg(test)] #[doc = concat!("Walks")] walk(0)] };
    assert_eq!(load(&tree.source().to_string()).unwrap().instance().tick(&mut (), &mut ()), Status::Failure);
}

#[test]
fn computed_doc_comments_reach_the_dictionary_in_order() {
    let json = DictionaryFile::of::<(), Bots>().to_json();
    for doc in [r#""Walks\nat pace 3\nor so.""#, r#""Metres""#, r#""Strolls\nfor 2\ndays.""#, r#""How far""#] {
        assert!(json.contains(doc), "{doc} in {json}");
    }
}
