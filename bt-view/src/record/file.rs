//! Recordings as JSON.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Recording, Start, Tick};
use crate::escape::visible;
use crate::outline::{Node, Outline};

const FORMAT: &str = "bt-recording";
const VERSION: u64 = 1;
const MAX_DEPTH: u32 = 1_000;
/// The greatest whole number that the page's script holds exactly.
const MAX_TICK: u64 = (1 << 53) - 1;

/// What every version starts with.
#[derive(Deserialize)]
#[serde(expecting = "a recording")]
struct Header {
    format: Option<String>,
    version: Option<serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
struct File<'a> {
    format: Cow<'a, str>,
    version: u64,
    tree: Cow<'a, str>,
    nodes: Cow<'a, [Node]>,
    start: Cow<'a, Start>,
    ticks: Vec<Cow<'a, Tick>>,
}

impl Recording {
    /// The recording as a file's text, which later releases will also read.
    #[must_use]
    pub fn to_json(&self) -> String {
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            tree: self.outline.name.as_str().into(),
            nodes: self.outline.nodes.as_slice().into(),
            start: Cow::Borrowed(&self.start),
            ticks: self.ticks.iter().map(|tick| Cow::Borrowed(&**tick)).collect(),
        };
        serde_json::to_string(&file).expect("a recording holds only strings, integers and lists") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// If the text is not a recording, is of a later version, or is damaged.
    pub fn from_json(json: &str) -> Result<Self, RecordingError> {
        let json = json.trim_start_matches('\u{feff}');
        if !json.trim_start().starts_with('{') {
            return Err(error("this is not a recording, which is a JSON object"));
        }
        let header: Header = serde_json::from_str(json).map_err(|cause| damaged(syntax(&cause)))?;
        if header.format.as_deref() != Some(FORMAT) {
            return Err(error(format!("this is not a recording: its `format` is not \"{FORMAT}\"")));
        }
        match header.version.and_then(|version| version.as_u64()) {
            Some(VERSION) => {}
            Some(other) => {
                let cause = format!("the recording is of version {other}, and this release reads version {VERSION}");
                return Err(error(cause));
            }
            None => return Err(damaged("its `version` is not a whole number")),
        }
        let file: File<'_> = serde_json::from_str(json).map_err(|cause| damaged(syntax(&cause)))?;
        check_nodes(&file.nodes).and_then(|()| check_ticks(&file)).map_err(damaged)?;
        let outline = Arc::new(Outline::link(file.tree.into_owned(), file.nodes.into_owned()));
        let ticks = file.ticks.into_iter().map(|tick| Arc::new(tick.into_owned())).collect();
        Ok(Self { outline, start: file.start.into_owned(), ticks })
    }
}

fn syntax(cause: &serde_json::Error) -> String {
    if cause.is_eof() {
        format!("it is cut off at line {} column {}", cause.line(), cause.column())
    } else {
        cause.to_string()
    }
}

fn check_nodes(nodes: &[Node]) -> Result<(), String> {
    let mut allowed = 0..=0;
    for (id, Node { depth, .. }) in nodes.iter().enumerate() {
        if *depth > MAX_DEPTH {
            return Err(format!("node {id} is more than {MAX_DEPTH} levels deep"));
        } else if !allowed.contains(depth) {
            return Err(format!("node {id} cannot have the depth {depth}"));
        }
        allowed = 1..=depth + 1;
    }
    if nodes.is_empty() { Err("it has no nodes".into()) } else { Ok(()) }
}

fn check_ticks(File { nodes, start, ticks, .. }: &File<'_>) -> Result<(), String> {
    let nodes = nodes.len();
    let keys = start.keys.len();
    if start.tick.saturating_add(ticks.len() as u64) > MAX_TICK {
        return Err(format!("it cannot start at tick {}", start.tick));
    } else if let Some(id) = start.running.iter().find(|&&id| id >= nodes) {
        return Err(format!("it starts with node {id} running, but has {nodes} nodes"));
    } else if let Some(owner) = start.keys.iter().filter_map(|key| key.owner).find(|owner| owner.node() >= nodes) {
        return Err(format!("a key belongs to node {}, but there are {nodes} nodes", owner.node()));
    }
    for (number, tick) in (start.tick..).zip(ticks.iter()) {
        if let Some(event) = tick.events.iter().find(|event| event.node() >= nodes) {
            return Err(format!("tick {number} names node {}, but there are {nodes} nodes", event.node()));
        } else if let Some((key, _)) = tick.keys.iter().find(|(key, _)| *key >= keys) {
            return Err(format!("tick {number} names key {key}, but there are {keys} keys"));
        }
        check_details(tick, nodes).map_err(|cause| format!("tick {number} has {cause}"))?;
    }
    Ok(())
}

fn check_details(Tick { events, clauses, errors, scores, .. }: &Tick, nodes: usize) -> Result<(), String> {
    let events = events.len();
    for (what, causes) in [("a clause", clauses), ("an error", errors)] {
        if let Some((event, _)) = causes.iter().find(|(event, _)| *event >= events) {
            return Err(format!("{what} for event {event}, but {events} events"));
        }
    }
    for (before, arm, score) in scores {
        if *before > events {
            return Err(format!("a score after {before} events, but {events} events"));
        } else if *arm >= nodes {
            return Err(format!("a score for node {arm}, but there are {nodes} nodes"));
        } else if score.parse::<f64>().is_err() {
            return Err(format!("a score for node {arm} that is no number"));
        }
    }
    Ok(())
}

fn error(message: impl AsRef<str>) -> RecordingError {
    RecordingError(visible(message.as_ref()))
}

fn damaged(cause: impl fmt::Display) -> RecordingError {
    error(format!("the recording is damaged: {cause}"))
}

/// Why a text could not be read as a [`Recording`].
///
/// ```
/// let error = bt_view::Recording::from_json(r#"{"format": "bt-recording", "version": 2}"#).unwrap_err();
/// assert_eq!(error.to_string(), "the recording is of version 2, and this release reads version 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordingError(String);

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RecordingError {}
