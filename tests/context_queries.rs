//! Scripts ask the context, and get what a compiled tree gets.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use bt_core::prelude::*;
use bt_script::{DictionaryFile, Loader, Script, Scripted, dictionary, reloading};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pos {
    x: f32,
}

impl Pos {
    fn gap(&self, other: f32) -> f32 {
        (self.x - other).abs()
    }
}

#[derive(Blackboard, Debug, Default, PartialEq)]
struct Keys {
    goal: usize,
    gap: f32,
    text: String,
    seen: Vec<f32>,
}

#[derive(Blackboard, Debug, PartialEq)]
struct Shared {
    slot: usize,
    item: String,
    marks: Vec<f32>,
    prices: BTreeMap<String, usize>,
}

#[derive(Debug, PartialEq)]
struct Body {
    hp: u32,
    limbs: (u8, (u8, u8)),
}

impl Body {
    fn is_alive(&self) -> bool {
        self.hp > 0
    }

    fn hp_after(&self, hits: u32, damage: u32) -> u32 {
        self.hp - hits * damage
    }
}

#[derive(Debug, PartialEq)]
struct World<'a> {
    hour: u8,
    at: Pos,
    target: Option<Pos>,
    places: &'a [f32],
    name: &'a str,
    wish: String,
    stock: BTreeMap<String, usize>,
    body: &'a mut Body,
    r#type: u8,
    shared: Shared,
    tickets: Cell<u8>,
    log: Vec<String>,
}

impl<'a> World<'a> {
    fn distance_to(&self, place: usize) -> f32 {
        self.at.gap(self.places[place])
    }

    fn home(&self) -> &Pos {
        &self.at
    }

    fn title(&self) -> &str {
        self.name
    }

    fn places_from(&self, first: usize) -> &'a [f32] {
        &self.places[first..]
    }

    fn greeting(&self, word: &str, end: String) -> String {
        format!("{word} {}{end}", self.name)
    }

    fn mix(&self, pos: &Pos, list: &[f32], byte: u8, text: &str, large: u64) -> f32 {
        pos.x + list.iter().sum::<f32>() + f32::from(byte) + text.len() as f32 + large as f32
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.hour.into())
    }

    /// Another number each time, so that a script cannot ask more or less often than the compiled tree.
    fn ticket(&self) -> u8 {
        self.tickets.replace(self.tickets.get() + 1)
    }
}

impl Clock for World<'_> {
    fn now(&self) -> Timestamp {
        Timestamp::from_secs(self.hour.into())
    }
}

impl Globals for World<'_> {
    type Keys = Shared;

    fn globals(&mut self) -> &mut Shared {
        &mut self.shared
    }
}

/// Runs until it is halted, and sleeps for `value` seconds.
#[derive(Action)]
struct Watch {
    value: u8,
}

impl Tick<World<'_>> for Watch {
    fn start(&mut self, cx: &mut World<'_>) {
        cx.log.push(format!("start {}", self.value));
    }

    fn tick(&mut self, cx: &mut World<'_>) -> Status {
        cx.log.push(format!("tick {}", self.value));
        Status::Running
    }

    fn halt(&mut self, cx: &mut World<'_>) {
        cx.log.push(format!("halt {}", self.value));
    }

    fn next_tick(&mut self, _: &mut World<'_>) -> Wake {
        Wake::At(Timestamp::from_secs(self.value.into()))
    }
}

#[action]
fn say(text: &str, numbers: &[f32], cx: &mut World<'_>) {
    cx.log.push(format!("{text} {numbers:?}"));
}

dictionary! {
    Bots {
        nodes: [Watch, say],
        cx: World<'_> {
            hour, at, target, places, name, wish, stock, r#type,
            body.hp, body.limbs.0, body.limbs.1.1, body.is_alive(), body.hp_after(_, _),
            distance_to(), home(), title(), places_from(), greeting(), mix(), patience(), ticket(),
            #[cfg(any())]
            gone(),
        },
        types: [Pos { x }],
        functions: [Pos::gap],
        context: [Clock, Globals<Shared>],
    }
}

fn in_world<R>(work: impl FnOnce(&mut World<'_>) -> R) -> R {
    let stock = BTreeMap::from([("axe".into(), 2), ("bow".into(), 1)]);
    work(&mut World {
        hour: 9,
        at: Pos { x: 1.0 },
        target: Some(Pos { x: 4.0 }),
        places: &[3.0, 40.0, 7.0],
        name: &String::from("Ann"),
        wish: "bow".into(),
        shared: Shared { slot: 1, item: "axe".into(), marks: vec![7.0, 8.0, 9.0], prices: stock.clone() },
        stock,
        body: &mut Body { hp: 50, limbs: (2, (3, 4)) },
        r#type: 6,
        tickets: Cell::new(0),
        log: Vec::new(),
    })
}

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

trait Senses {
    fn noise(&self, within: u8) -> u8;

    fn smell(&self) -> &str {
        "smoke"
    }
}

impl Senses for World<'_> {
    fn noise(&self, within: u8) -> u8 {
        self.hour + within
    }
}

struct Cave;

impl Senses for Cave {
    fn noise(&self, _: u8) -> u8 {
        10
    }
}

dictionary! { Sensing { cx: impl Senses { noise(), smell() } } }

const SENSE: &str = "Check(cx.noise(1) == 10 && cx.smell() == \"smoke\")";

fn agent<D: bt_script::Dictionary>(text: &str) -> bt_script::Instance<(), D>
where
    (): Scripted<D>,
{
    Script::parse("bot.bt", text).unwrap_or_else(|error| panic!("{error}")).instance()
}

#[test]
fn a_trait_serves_any_context_that_has_it() {
    dictionary! { Timed { cx: impl Senses + Clock { noise(), now() } } }

    let mut sensing = agent::<Sensing>(SENSE);
    assert_eq!(sensing.tick(&mut (), &mut Cave), Status::Success);
    assert_eq!(in_world(|world| sensing.tick(&mut (), world)), Status::Success);

    let mut timed = agent::<Timed>("Check(cx.now().as_millis() == 9000 && cx.noise(0) == 9)");
    assert_eq!(in_world(|world| timed.tick(&mut (), world)), Status::Success);
}

#[test]
fn a_trait_that_has_no_objects_is_listed_by_an_example() {
    trait Deep: Sized {
        const DEPTH: u8;

        fn depth(&self) -> u8 {
            Self::DEPTH
        }
    }
    impl Deep for Cave {
        const DEPTH: u8 = 7;
    }
    impl Deep for () {
        const DEPTH: u8 = 1;
    }
    dictionary! { Diving { cx: impl Deep for () { depth() } } }

    assert_eq!(agent::<Diving>("Check(cx.depth() == 7)").tick(&mut (), &mut Cave), Status::Success);
}

#[test]
fn the_context_may_be_behind_a_pointer() {
    dictionary! { Lent { cx: &mut dyn Senses { noise(), smell() } } }
    dictionary! { Boxed { cx: Box<dyn Senses> { noise(), smell() } } }

    assert_eq!(agent::<Lent>(SENSE).tick(&mut (), &mut (&mut Cave as &mut dyn Senses)), Status::Success);
    assert_eq!(agent::<Boxed>(SENSE).tick(&mut (), &mut (Box::new(Cave) as Box<dyn Senses>)), Status::Success);
}

#[test]
fn included_members_are_there_unless_they_are_hidden() {
    struct Loud {
        noise: bool,
        echo: u8,
    }
    impl Senses for Loud {
        fn noise(&self, _: u8) -> u8 {
            10
        }
    }
    dictionary! { Both { includes: [Sensing, Bots] } }
    dictionary! { Twice { includes: [Both, Sensing], cx: World<'_> { tickets.get() } } }
    dictionary! { Hiding { cx: Loud { echo, noise } includes: [Sensing] } }

    let mut twice = agent::<Twice>("Check(cx.noise(cx.hour) == 18 && cx.ticket() == 0 && cx.tickets.get() == 1)");
    assert_eq!(in_world(|world| twice.tick(&mut (), world)), Status::Success);

    let text = "Check(cx.noise && cx.echo == 2 && cx.smell().len() == 5)";
    assert_eq!(agent::<Hiding>(text).tick(&mut (), &mut Loud { noise: true, echo: 2 }), Status::Success);
    assert_eq!(offline::<(), Hiding>().check_text("bot.bt", text), Ok(()));
}

#[test]
fn one_file_reloads_and_compiles() {
    reloading! { Bots: tree Reloaded for Keys in World<'_> { include "tests/script/trees/asking.bt" } }
    bt! { tree Shipped for Keys in World<'_> { include "tests/script/trees/asking.bt" } }

    let reloaded = story(Reloaded::new());
    assert_eq!(reloaded.0, Status::Running);
    assert_eq!(reloaded, story(Shipped::new()));
}
