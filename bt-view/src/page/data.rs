//! A recording as the page's scripts read it. A live page gets it in instalments.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::draw::layout::Layout;
use crate::draw::svg;
use crate::escape::visible;
use crate::outline::{Id, Kind, Outline};
use crate::record::{Event, Owner, Recording, Tick};
use crate::why::{Failure, Why, score_text};

/// The kinds of event, numbered as in `history.js`.
#[derive(Clone, Copy)]
enum Happening {
    Started = 1,
    Succeeded,
    Failed,
    Halted,
    Reported,
    /// An arm has no events of its own, so this and the next only explain it.
    ArmFailed,
    ArmPassedOver,
}

/// Something said of a node: a report, or its part in a failure.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Note {
    node: Id,
    text: String,
}

#[derive(Serialize)]
struct Key {
    name: String,
    owner: Option<Owner>,
    value: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Update {
    /// The tree, its picture and what ran at the start, unless the page has them.
    tree: Option<Value>,
    /// The page drops the ticks before this one.
    first_tick: u64,
    /// The keys that the page does not have yet.
    keys: Vec<Key>,
    /// For each tick, three numbers for each event: its kind, its node and its note.
    events: Vec<Vec<usize>>,
    notes: Vec<Note>,
    /// For each tick, the keys that changed.
    changes: Vec<Vec<(usize, Option<String>)>>,
    /// For each tick, the last score of each arm.
    scores: Vec<Vec<(Id, String)>>,
    micros: Vec<Option<u64>>,
}

impl Update {
    /// All of `recording`. The encoder has had no tick yet.
    pub fn whole(recording: &Recording, encoder: &mut Encoder) -> Self {
        Self { tree: Some(tree(recording)), ..Self::rest(recording, 0, 0, encoder) }
    }

    /// What follows the first so many `ticks` and `keys` of `recording`. The encoder has had those ticks.
    pub fn rest(recording: &Recording, ticks: usize, keys: usize, encoder: &mut Encoder) -> Self {
        let keys = recording.start.keys[keys..].iter().map(|key| Key {
            name: visible(&key.name),
            owner: key.owner,
            value: key.value.as_deref().map(visible),
        });
        let mut update = Self { first_tick: recording.start.tick, keys: keys.collect(), ..Self::default() };
        let mut notes = Notes::default();
        for tick in &recording.ticks[ticks..] {
            let changes = tick.keys.iter().map(|(key, value)| (*key, value.as_deref().map(visible)));
            let scores: BTreeMap<Id, &str> = tick.scores.iter().map(|(_, arm, score)| (*arm, &**score)).collect();
            let scores = scores.into_iter().map(|(arm, score)| (arm, score_text(score.parse().unwrap_or(f64::NAN))));
            update.events.push(encoder.events(tick, &mut notes));
            update.changes.push(changes.collect());
            update.scores.push(scores.collect());
            update.micros.push(tick.micros);
        }
        Self { notes: notes.list, ..update }
    }
}

fn tree(Recording { outline, start, .. }: &Recording) -> Value {
    let layout = Layout::of(outline);
    let nodes = outline.nodes.iter().zip(&layout.boxes).enumerate().map(|(id, (node, rect))| {
        json!({
            "text": visible(&outline.info(id).to_string()),
            "args": visible(&node.args),
            "place": node.place().as_deref().map(visible),
            "role": node.role,
            "parent": node.parent,
            "box": [rect.x, rect.y, rect.width, rect.height],
        })
    });
    json!({
        "name": visible(&outline.name),
        "scene": svg::scene(outline, &layout, &vec![false; outline.nodes.len()]),
        "size": [layout.width, layout.height],
        "nodes": nodes.collect::<Vec<_>>(),
        "running": start.running,
    })
}

/// Most notes recur on tick after tick, so each is sent once.
#[derive(Default)]
struct Notes {
    list: Vec<Note>,
    indices: HashMap<Note, usize>,
}

impl Notes {
    fn add(&mut self, node: Id, text: &str) -> usize {
        *self.indices.entry(Note { node, text: visible(text) }).or_insert_with_key(|note| {
            self.list.push(note.clone());
            self.list.len() - 1
        })
    }

    fn explain(&mut self, failure: &Failure) -> usize {
        self.add(failure.node().id as Id, failure.reason())
    }
}

/// Explains the failures in a tree's ticks, which it must have in order.
pub(crate) struct Encoder {
    outline: Arc<Outline>,
    why: Why,
    /// What the page was last told of each arm.
    told: HashMap<Id, Failure>,
}

impl Encoder {
    pub fn new(outline: Arc<Outline>) -> Self {
        Self { why: Why::over(outline.clone()), outline, told: HashMap::new() }
    }

    fn events(&mut self, tick: &Tick, notes: &mut Notes) -> Vec<usize> {
        let Self { outline, why, told } = self;
        let mut numbers = Vec::new();
        let mut explain_arm = |arm: Id, why: &Why, notes: &mut Notes, numbers: &mut Vec<usize>| {
            let Some(failure) = why.failure_of(arm as u32) else { return };
            if told.get(&arm).is_none_or(|told| !told.is(&failure)) {
                let kind = if failure.is_passed_over() { Happening::ArmPassedOver } else { Happening::ArmFailed };
                numbers.extend([kind as usize, arm, notes.explain(&failure)]);
                told.insert(arm, failure);
            }
        };
        // The nodes that may have passed over an arm without running any of it.
        let mut choosers = BTreeSet::new();
        tick.tell(outline, why, |event, why| {
            let node = event.node();
            let (kind, note) = match event {
                Event::Enter(_) => (Happening::Started, None),
                Event::Success(_) => (Happening::Succeeded, None),
                Event::Failure(_) => (Happening::Failed, why.failure_of(node as u32).map(|why| notes.explain(&why))),
                Event::Halt(_) => (Happening::Halted, None),
                _ => (Happening::Reported, event.report().map(|report| notes.add(node, &report.to_string()))),
            };
            numbers.extend([kind as usize, node, note.unwrap_or(0)]);
            // At once, as the arm may start again within the tick.
            if let (Event::Failure(_), Some(arm)) = (event, outline.arm(node)) {
                explain_arm(arm, why, notes, &mut numbers);
            }
            let candidates = [Some(node), outline.runner(node)].into_iter().flatten();
            choosers.extend(candidates.filter(|&id| matches!(&*outline.nodes[id].name, "Best" | "ReactiveSwitch")));
        });
        let children = choosers.iter().flat_map(|&chooser| &outline.nodes[chooser].children);
        for &arm in children.filter(|&&child| outline.nodes[child].role == Kind::Arm) {
            explain_arm(arm, why, notes, &mut numbers);
        }
        numbers
    }
}
