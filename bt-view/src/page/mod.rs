//! The page that replays a recording. Rust lays the tree out and explains failures; the scripts only show them.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;

use crate::draw::layout::Layout;
use crate::draw::svg;
use crate::escape::{markup, visible};
use crate::record::{Event, Recording, Tick};
use crate::why::Why;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// They share one scope, in this order.
const SCRIPTS: [&str; 6] = [
    include_str!("history.js"),
    include_str!("camera.js"),
    include_str!("tree.js"),
    include_str!("timeline.js"),
    include_str!("panels.js"),
    include_str!("main.js"),
];

impl Recording {
    /// One page that replays it in a browser, and needs no other file and no network.
    #[must_use]
    pub fn to_html(&self) -> String {
        let outline = &*self.outline;
        let layout = Layout::of(outline);
        let fill = |slot: &str| match slot {
            "name" => markup(&outline.name),
            "style" => STYLE.into(),
            "scene" => svg::scene(outline, &layout, &vec![false; outline.nodes.len()]),
            // Without `<`, nothing in it can end the element or start a comment.
            "data" => data(self, &layout).replace('<', "\\u003c"),
            "script" => SCRIPTS.join("\n"),
            _ => unreachable!("the template has no slot `{slot}`"),
        };
        // One pass, so that a name that looks like a slot is never filled.
        let parts = TEMPLATE.split("@@").enumerate();
        parts.map(|(index, part)| if index % 2 == 1 { fill(part) } else { part.into() }).collect()
    }
}

/// Something said of a node: a report, or its part in a failure.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Note {
    node: usize,
    text: String,
}

#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    outline: serde_json::Value,
    /// For each tick, three numbers for each event: its kind, its node and its note.
    events: Vec<Vec<usize>>,
    notes: Vec<Note>,
    /// For each tick, the keys that changed.
    changes: Vec<Vec<(usize, Option<String>)>>,
    micros: Vec<Option<u64>>,
}

fn data(recording: &Recording, layout: &Layout) -> String {
    let Recording { outline, start, ticks } = recording;
    let nodes = outline.nodes.iter().zip(&layout.boxes).enumerate().map(|(id, (node, rect))| {
        json!({
            "label": visible(&outline.info(id).to_string()),
            "place": node.place().as_deref().map(visible),
            "role": node.role,
            "parent": node.parent,
            "box": [rect.x, rect.y, rect.width, rect.height],
        })
    });
    let keys =
        start.keys.iter().map(|key| json!({ "name": visible(&key.name), "value": key.value.as_deref().map(visible) }));
    let outline = json!({
        "size": [layout.width, layout.height],
        "nodes": nodes.collect::<Vec<_>>(),
        "keys": keys.collect::<Vec<_>>(),
        "firstTick": start.tick,
        "running": start.running,
    });
    let (events, notes) = events(recording);
    let change = |(key, value): &(usize, Option<String>)| (*key, value.as_deref().map(visible));
    let changes = ticks.iter().map(|tick| tick.keys.iter().map(change).collect()).collect();
    let data = Data { outline, events, notes, changes, micros: ticks.iter().map(|tick| tick.micros).collect() };
    serde_json::to_string(&data).expect("the page's data holds only strings, numbers and lists")
}

/// The kinds are numbered as in `history.js`.
fn events(Recording { outline, ticks, .. }: &Recording) -> (Vec<Vec<usize>>, Vec<Note>) {
    let mut why = Why::over(outline.clone());
    let mut notes = Vec::new();
    let mut indices = HashMap::new();
    let mut encode = |tick: &Tick, position: usize| {
        tick.tell(position, outline, &mut why);
        let event = &tick.events[position];
        let node = event.node();
        let (kind, note) = match event {
            Event::Enter(_) => (1, None),
            Event::Success(_) => (2, None),
            Event::Failure(_) => {
                (3, why.failure_of(node as u32).map(|why| (why.node().id as usize, visible(why.reason()))))
            }
            Event::Halt(_) => (4, None),
            _ => (5, event.report().map(|report| (node, visible(&report.to_string())))),
        };
        let note = note.map_or(0, |(node, text)| {
            *indices.entry(Note { node, text }).or_insert_with_key(|note| {
                notes.push(note.clone());
                notes.len() - 1
            })
        });
        [kind, node, note]
    };
    let encode_all = |tick: &Tick| (0..tick.events.len()).flat_map(|position| encode(tick, position)).collect();
    let events = ticks.iter().map(encode_all).collect();
    (events, notes)
}
