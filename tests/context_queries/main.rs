//! Scripts ask the context, and get what a compiled tree gets.

mod traits;
mod world;

use std::collections::BTreeMap;

use bt_core::prelude::*;
use bt_script::{DictionaryFile, Loader, Script, Scripted, dictionary, reloading};
use world::*;

/// Two ticks in a changing world, each with its wake, and then a halt. Gives the first result, and all that happened.
fn story(mut tree: impl for<'a> Tree<Keys, World<'a>>) -> (Status, String) {
    in_world(|world| {
        let mut keys = Keys::default();
        let first = tree.tick(&mut keys, world);
        let mut text = format!("{keys:?}");
        world.hour += 1;
        text += &format!("{:?} {:?}", tree.next_tick(&mut keys, world), tree.tick(&mut keys, world));
        world.hour += 1;
        world.target = None;
        text += &format!("{:?}", tree.next_tick(&mut keys, world));
        tree.halt(&mut keys, world);
        (first, format!("{text} {keys:?} {world:?}"))
    })
}

fn offline<B: Scripted<D>, D: bt_script::Dictionary>() -> Loader {
    Loader::new().dictionary(DictionaryFile::parse("bots.json", &DictionaryFile::of::<B, D>().to_json()).unwrap())
}

/// Checks that the tree first gives `$status`, and has one story in both back ends. Gives that story.
macro_rules! same {
    ($status:ident: $($tree:tt)*) => {{
        bt! { tree Compiled for Keys in World<'_> { $($tree)* } }
        let text = stringify!($($tree)*);
        let script = Script::<Keys, Bots>::parse("bot.bt", text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(offline::<Keys, Bots>().check_text("bot.bt", text), Ok(()));
        assert_eq!(Loader::new().check_text("bot.bt", text), Ok(()));
        let (status, loaded) = story(script.instance());
        assert_eq!((status, loaded.clone()), story(Compiled::new()));
        assert_eq!(status, Status::$status, "{loaded}");
        loaded
    }};
}

#[test]
fn fields_and_methods_give_values() {
    let story = same! { Success: Sequence[
        Check(cx.hour < 10 && cx.distance_to(goal) < 5.0 && cx.r#type == 6),
        Let(cx.distance_to(goal + 1).max(cx.at.x), => gap),
        Check(cx.at.gap(0.5) == 0.5 && cx.target.is_some() && cx.target.unwrap().x == 4.0 && 200.min(cx.hour) == 9),
        Check(cx.body.hp == 50 && cx.body.is_alive() && cx.body.hp_after(2, 10) == 30),
        Check(cx.body.limbs.0 + cx.body.limbs.1.1 == 6 && cx.stock[&cx.wish] == 1),
        Check(cx.mix(&cx.at, &[1.0, 2.0], 3, "four", 5_000_000_000 / 1_000_000_000) == 16.0),
        Let(cx.greeting("Hail", "!".to_string()), => text),
        With(let aim: Pos = cx.target?)< Check(aim.x == 4.0) >,
    ] };
    assert!(story.contains("gap: 39.0, text: \"Hail Ann!\""), "{story}");
}

#[test]
fn fields_and_methods_give_references() {
    let story = same! { Success: Sequence[
        Check(cx.home().x == 1.0 && *cx.home() == cx.at && cx.home().gap(3.0) == 2.0),
        Check(cx.name == "Ann" && "Ann" == cx.title() && cx.title().len() == 3 && cx.wish != cx.name),
        Check(cx.places[1] == 40.0 && cx.places.len() == 3 && cx.places.contains(&7.0) && !cx.places.contains(&8.0)),
        Check(cx.places_from(1)[0] == 40.0 && cx.places_from(3).is_empty() && cx.places_from(2) == [7.0]),
        Check(cx.mix(cx.home(), cx.places, 0, cx.title(), 0) == 54.0),
        Let(cx.title().to_string(), => text),
        ForEach(cx.places_from(1), => gap)< Push(gap, => seen) >,
        say(cx.name.to_string(), cx.places_from(2)),
    ] };
    assert!(story.contains("text: \"Ann\", seen: [40.0, 7.0]") && story.contains("Ann [7.0]"), "{story}");
}

#[test]
fn global_keys_and_members_meet_in_one_expression() {
    let story = same! { Success:
        global slot: usize;
        global item: String;
        global marks: Vec<f32>;
        global prices: BTreeMap<String, usize>;
        Sequence[
            Check(cx.distance_to(slot) == 39.0 && cx.places[slot] == 40.0 && marks[cx.places.len() - 1] == 9.0),
            Check(cx.stock[&item] == 2 && prices[&cx.wish] == 1 && prices[&item] == 2 && marks[slot] == 8.0),
            Check(cx.wish != item && item != cx.wish && cx.places.contains(&marks[0]) && marks.contains(&cx.places[2])),
            Check(cx.mix(&cx.at, &marks, slot as u8, &item, cx.stock[&item] as u64) == 31.0),
            Check(cx.at.gap(marks[0]) == 6.0 && cx.places_from(slot)[slot] == 7.0),
            GetField(cx.stock[item], => goal),
            Let(cx.distance_to(goal), => marks[cx.stock[&cx.wish]]),
            Let(cx.greeting(&item, item.clone()), => text),
        ]
    };
    assert!(story.contains("axe Annaxe") && story.contains("marks: [7.0, 6.0, 9.0]"), "{story}");
}

#[test]
fn each_hook_of_a_leaf_asks_again() {
    let story = same! { Running: Watch(cx.hour + 1) };
    assert!(story.contains(r#"["start 10", "tick 10", "tick 11", "halt 12"]"#), "{story}");
    same! { Running: Sequence[Check(cx.ticket() == 0 || cx.ticket() == 9), Watch(cx.ticket())] };
    same! { Running: tree Inner(value: u8) { Watch(value) } Inner(cx.hour) };
}

#[test]
fn a_halt_has_the_last_good_value_of_what_has_gone() {
    let story = same! { Running: Watch(cx.target.unwrap().x as u8) };
    assert!(story.contains("halt 4"), "{story}");
}

#[test]
fn built_in_nodes_see_the_context_change() {
    let story = same! { Running: ReactiveSequence[Check(cx.hour < 10), Watch(1)] };
    assert!(story.contains(r#"["start 1", "tick 1", "halt 1"]"#), "{story}");
    same! { Running: Timeout(cx.patience())< Repeat(cx.hour)< Wait(cx.patience() / 2) > > };
}

#[test]
fn a_bad_index_is_a_fault() {
    let mut agent = Script::<Keys, Bots>::parse("bot.bt", "Check(cx.places[3] > 0.0)").unwrap().instance();
    assert_eq!(in_world(|world| agent.tick(&mut Keys::default(), world)), Status::Failure);
    assert!(agent.take_fault().unwrap().to_string().contains("the index is 3, but the length is 3"));
}

#[test]
fn the_deepest_expression_of_queries_fits_the_stack() {
    let nest = |inner: String, _| format!("cx.mix(&cx.at, cx.places, 0, cx.name, {inner} as u64)");
    let text = format!("Let({}, => gap)", (0..22).fold("0".into(), nest));
    let mut agent = Script::<Keys, Bots>::parse("bot.bt", &text).unwrap().instance();
    let mut keys = Keys::default();
    in_world(|world| agent.tick(&mut keys, world));
    assert_eq!(keys.gap, 22.0 * 54.0);
}

#[test]
fn a_mistake_gives_one_error_with_the_program_or_with_its_file() {
    let offline = offline::<Keys, Bots>();
    for (text, message, help) in [
        ("Check(cx.log.is_empty())", "the dictionary has no `cx.log`", "adds it to `cx`"),
        ("Check(cx.gone())", "the dictionary has no `cx.gone`", ""),
        ("Check(cx.distance_too(goal) < 5.0)", "has no `cx.distance_too`", "did you mean `distance_to`?"),
        ("Check(cx.huor.min(3) < 5)", "has no `cx.huor`", "did you mean `hour`?"),
        ("Check(cx.bodyy.hp > 0)", "has no `cx.bodyy`", "did you mean `body`?"),
        ("Check(cx.body.is_alve())", "has no `cx.body.is_alve`", "did you mean `body.is_alive`?"),
        ("Check(cx.body)", "has no `cx.body`", "such as `cx.body.hp`"),
        ("Check(cx.at.y > 0.0)", "`Pos` has no field `y`", ""),
        ("Check(cx)", "cannot use `cx` as a whole", "a field or a method"),
        ("Check(cx.hour() > 1)", "`cx.hour` is a field", ""),
        ("Check(cx.ticket > 1)", "`cx.ticket` is a method", "`cx.ticket()`"),
        ("Let(cx.greeting(), => text)", "`cx.greeting` takes (&str, String), but is given 0 values", ""),
        ("Check(cx.distance_to(gap) > 1.0)", "expected `usize`, found `f32`", ""),
        ("Let(cx.greeting(text, String::new()), => text)", "this is taken by reference", "write `&`"),
        ("Let(cx.greeting(\"\", cx.wish), => text)", "this would move the value away", "`.clone()`"),
        ("Check(*cx.hour > 1)", "`*` stands only before a reference", "remove the `*`"),
        ("Let(1, => cx.hour)", "`cx` is the context", ""),
        ("let late: u8 = cx.hour; Fail", "is a constant", "assign it in the tree"),
    ] {
        let error = Script::<Keys, Bots>::parse("bot.bt", text).expect_err(text);
        let [found] = error.diagnostics() else { panic!("{text}: {error}") };
        assert!(found.message.contains(message) && found.help.as_deref().unwrap_or("").contains(help), "{error}");
        assert_eq!(offline.check_text("bot.bt", text), Err(error));
    }
}

#[test]
fn a_stored_file_with_members_opens_whole() {
    let stored = DictionaryFile::load("tests/stored/dictionary-v1-context.json").unwrap();
    assert_eq!(stored, DictionaryFile::of::<Keys, Bots>());
}

#[test]
fn the_file_has_the_members_if_there_are_any() {
    dictionary! { Without {} }

    let file = DictionaryFile::of::<Keys, Bots>();
    assert_eq!(DictionaryFile::parse("bots.json", &file.to_json()), Ok(file.clone()));
    let page = file.to_markdown();
    for line in ["- `cx.hour: u8`", "- `cx.places: &[f32]`", "- `cx.greeting(&str, String) -> String`"] {
        assert!(page.lines().any(|own| own == line), "no {line:?} in\n{page}");
    }
    assert!(!DictionaryFile::of::<Keys, Without>().to_json().contains("cx"));

    let unknown = r#"{"bt_dictionary": 1, "cx": [{"name": "hour", "returns": "&u9"}]}"#;
    assert!(DictionaryFile::parse("d.json", unknown).unwrap_err().to_string().contains("`hour` has the type `&u9`"));
}

#[test]
fn one_file_reloads_and_compiles() {
    reloading! { Bots: tree Reloaded for Keys in World<'_> { include "tests/script/trees/asking.bt" } }
    bt! { tree Shipped for Keys in World<'_> { include "tests/script/trees/asking.bt" } }

    let reloaded = story(Reloaded::new());
    assert_eq!(reloaded.0, Status::Running);
    assert_eq!(reloaded, story(Shipped::new()));
}
