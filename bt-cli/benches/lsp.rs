//! How long an editor waits for `bt lsp` in a file of 5,000 nodes, from sending a message to reading its answer.

#[path = "../tests/lsp/client.rs"]
mod client;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use client::Client;

const BRANCHES: usize = 500;
const ROUNDS: usize = 21;

/// A root, and ten nodes to a branch. One branch in ten has a lint.
fn tree(first_node: &str) -> String {
    let branch = |number: usize| {
        let count = if number.is_multiple_of(10) { -1 } else { 3 };
        format!(
            "    'b{number}: Sequence[
        Check(hp < LOW + {number} && key{} > 0),
        Timeout(2s)< Node{}(speed: 1.5) >,
        Parallel[Log(\"生命 {{hp}}\"), Let(steps + 1, => steps)],
        Wait(500ms),
        Repeat({count})< Node0(2.0) >,
    ],\n",
            number % 50,
            number % 200,
        )
    };
    let branches: String = (0..BRANCHES).map(branch).collect();
    format!("const LOW: u32 = 30;\nlet steps: u32 = 0;\nSelector[\n    {first_node}\n{branches}]\n")
}

fn dictionary() -> Value {
    let node = |number| json!({ "id": format!("Node{number}"), "ports": [{ "id": "speed", "type": "f32" }] });
    let names = (0..50).map(|number| format!("key{number}")).chain(["hp".into()]);
    let keys: Value = names.map(|name| json!({ "name": name, "type": "u32" })).collect();
    let nodes: Value = (0..200).map(node).collect();
    json!({ "bt_dictionary": 1, "nodes": nodes, "keys": keys, "abilities": ["Clock", "Logger"] })
}

fn measure(what: &str, mut round: impl FnMut()) {
    let timed = |_| {
        let start = Instant::now();
        round();
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..ROUNDS).map(timed).collect();
    times.sort();
    println!("| {what} | {:.0?} | {:.0?} |", times[ROUNDS / 2], times[ROUNDS - 1]);
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("bt-dictionary.json"), dictionary().to_string()).unwrap();
    let uri = format!("file://{}/large.bt", folder.path().display());
    let mut client = Client::start(folder.path(), &[]);
    client.request("initialize", json!({}));
    client.set_text(&uri, "", false);

    println!("| Answer | Median | Slowest |\n|---|--:|--:|");
    for (what, first_node, errors) in [
        ("Diagnostics after a change that leaves a bracket open", "Check(hp <", 1),
        ("Diagnostics after a change that misspells a node", "Nodee1(1.0),", 1),
        ("Diagnostics and lints after a sound change", "Check(steps > 0),", 0),
    ] {
        let text = tree(first_node);
        measure(what, || {
            let found = client.set_text(&uri, &text, true);
            assert_eq!(found.iter().filter(|it| it["severity"] == 1).count(), errors, "{:?}", found.first());
            assert!(errors > 0 || found.iter().filter(|it| it["code"] == "negative_count").count() == BRANCHES / 10);
        });
    }
    let position = json!({ "line": 3, "character": 12 });
    let params = json!({ "textDocument": { "uri": uri }, "position": position, "newName": "paces" });
    for (what, method) in [("Completion", "completion"), ("Hover", "hover"), ("Rename of 1,002 mentions", "rename")] {
        measure(what, || {
            assert!(!client.request(&format!("textDocument/{method}"), params.clone())["result"].is_null())
        });
    }
    client.request("shutdown", Value::Null);
    assert_eq!(client.exit(), (Some(0), String::new()));
}
