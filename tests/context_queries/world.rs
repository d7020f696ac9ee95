//! A context with a member of each kind, and the dictionary that lists them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use bt_core::prelude::*;
use bt_script::dictionary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pos {
    pub x: f32,
}

impl Pos {
    pub fn gap(&self, other: f32) -> f32 {
        (self.x - other).abs()
    }
}

#[derive(Blackboard, Debug, Default, PartialEq)]
pub struct Keys {
    pub goal: usize,
    pub gap: f32,
    pub text: String,
    pub seen: Vec<f32>,
}

#[derive(Blackboard, Debug, PartialEq)]
pub struct Shared {
    pub slot: usize,
    pub item: String,
    pub marks: Vec<f32>,
    pub prices: BTreeMap<String, usize>,
}

#[derive(Debug, PartialEq)]
pub struct Body {
    pub hp: u32,
    pub limbs: (u8, (u8, u8)),
}

impl Body {
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    pub fn hp_after(&self, hits: u32, damage: u32) -> u32 {
        self.hp - hits * damage
    }
}

#[derive(Debug, PartialEq)]
pub struct World<'a> {
    pub hour: u8,
    pub at: Pos,
    pub target: Option<Pos>,
    pub places: &'a [f32],
    pub name: &'a str,
    pub wish: String,
    pub stock: BTreeMap<String, usize>,
    pub body: &'a mut Body,
    pub r#type: u8,
    pub shared: Shared,
    pub tickets: Cell<u8>,
    pub log: Vec<String>,
}

impl<'a> World<'a> {
    pub fn distance_to(&self, place: usize) -> f32 {
        self.at.gap(self.places[place])
    }

    pub fn home(&self) -> &Pos {
        &self.at
    }

    pub fn title(&self) -> &str {
        self.name
    }

    pub fn places_from(&self, first: usize) -> &'a [f32] {
        &self.places[first..]
    }

    pub fn greeting(&self, word: &str, end: String) -> String {
        format!("{word} {}{end}", self.name)
    }

    pub fn mix(&self, pos: &Pos, list: &[f32], byte: u8, text: &str, large: u64) -> f32 {
        pos.x + list.iter().sum::<f32>() + f32::from(byte) + text.len() as f32 + large as f32
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.hour.into())
    }

    /// Another number each time, so that a script cannot ask more or less often than the compiled tree.
    pub fn ticket(&self) -> u8 {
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
pub struct Watch {
    pub value: u8,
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
pub fn say(text: &str, numbers: &[f32], cx: &mut World<'_>) {
    cx.log.push(format!("{text} {numbers:?}"));
}

dictionary! {
    pub Bots {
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

pub fn in_world<R>(work: impl FnOnce(&mut World<'_>) -> R) -> R {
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
