//! The page that replays a recording. Rust lays the tree out and explains failures; the scripts only show them.

pub(crate) mod data;

use crate::escape::markup;
use crate::record::Recording;
use data::{Encoder, Update};

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// They share one scope, in this order.
const SCRIPTS: [&str; 8] = [
    include_str!("history.js"),
    include_str!("camera.js"),
    include_str!("tree.js"),
    include_str!("timeline.js"),
    include_str!("panels.js"),
    include_str!("address.js"),
    include_str!("main.js"),
    include_str!("controls.js"),
];

/// What differs between the page of a recording and that of a running program.
#[derive(Default)]
pub(crate) struct Parts<'a> {
    pub title: &'a str,
    /// What the page may connect to, as its security policy says it.
    pub connect: &'a str,
    pub style: &'a str,
    pub markup: &'a str,
    pub data: &'a str,
    /// It runs after the others, and starts the page.
    pub script: &'a str,
}

impl Parts<'_> {
    pub fn to_html(&self) -> String {
        let fill = |slot: &str| match slot {
            "title" => markup(self.title),
            "connect" => self.connect.into(),
            "style" => [STYLE, self.style].concat(),
            "markup" => self.markup.into(),
            // Without `<`, nothing in it can end the element or start a comment.
            "data" => self.data.replace('<', "\\u003c"),
            "script" => [&SCRIPTS[..], &[self.script]].concat().join("\n"),
            _ => unreachable!("the template has no slot `{slot}`"),
        };
        // One pass, so that a name that looks like a slot is never filled.
        let parts = TEMPLATE.split("@@").enumerate();
        parts.map(|(index, part)| if index % 2 == 1 { fill(part) } else { part.into() }).collect()
    }
}

impl Recording {
    /// One page that replays it in a browser, and needs no other file and no network.
    #[must_use]
    pub fn to_html(&self) -> String {
        let update = Update::whole(self, &mut Encoder::new(self.outline.clone()));
        let parts = Parts {
            title: &format!("{} · recording", self.outline.name),
            connect: "'none'",
            data: &serde_json::to_string(&update).expect("the page's data holds only strings, numbers and lists"),
            script: include_str!("replay.js"),
            ..Parts::default()
        };
        parts.to_html()
    }
}
