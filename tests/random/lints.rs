//! No run of a random tree does what a lint says that it never will.

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;

use bt_script::__private::{Warning, lints};
use bt_script::Loader;

use crate::story::Story;
use crate::trees::load;
use crate::variants::{self, Event};

/// A node of the loaded tree.
struct Node {
    id: u32,
    last_descendant: u32,
    head: String,
    place: (u32, u32),
}

/// The claims of one warning, each as a node's id and an event that it never has. `seen` has those that happened.
fn claims(warning: &Warning, nodes: &[Node], seen: &HashSet<(u32, String)>) -> Vec<(u32, &'static str)> {
    let place = (warning.diagnostic.line, warning.diagnostic.column);
    let Some(node) = nodes.iter().find(|node| node.place == place) else { return Vec::new() };
    let says = |words| warning.message.contains(words);
    match warning.name {
        "never_runs" => (node.id..=node.last_descendant).map(|id| (id, "enter")).collect(),
        "never_ends" if says("can never succeed") => vec![(node.id, "Success")],
        "never_ends" if says("can never fail") => vec![(node.id, "Failure")],
        "never_ends" => vec![(node.id, "Success"), (node.id, "Failure")],
        "short_timeout" if says("can succeed") => vec![(node.id + 1, "Success")],
        "short_timeout" => {
            // Several nodes below it may be written alike, and the warning is about one of them.
            let waiter = warning.message.split('`').nth(3).unwrap();
            let alike =
                nodes[node.id as usize..=node.last_descendant as usize].iter().filter(|node| node.head == waiter);
            let over = alike
                .map(|node| if waiter.starts_with("Delay") { (node.id + 1, "enter") } else { (node.id, "Success") });
            vec![over.min_by_key(|&(id, what)| seen.contains(&(id, what.into()))).expect("the node that it names")]
        }
        _ => Vec::new(),
    }
}

#[test]
fn no_run_contradicts_a_lint() {
    let loader = Loader::new().dictionary(variants::dictionary());
    let mut tested = BTreeMap::<&str, usize>::new();
    for (text, number) in variants::trees(400).zip(0..) {
        let warnings = lints(&loader, "random.bt", &text, |_| Err(ErrorKind::NotFound.into()));
        if !warnings.iter().any(|warning| warning.name.starts_with("never_") || warning.name == "short_timeout") {
            continue;
        }
        let tree = load(&text);
        let mut nodes = Vec::new();
        tree.nodes(&mut |node| {
            let head = format!("{}({})", node.name, node.args);
            nodes.push(Node {
                id: node.id,
                last_descendant: node.id + node.descendants,
                head,
                place: (node.line, node.column),
            });
        });
        let steps = (0..3).flat_map(|story| Story::new(&text, number * 3 + story).observed().play(&*tree));
        let lines: HashSet<String> = steps.flat_map(|seen| seen.events).collect();
        let seen = lines.iter().map(|line| Event::read(line)).map(|event| (event.id, event.what.to_owned())).collect();
        for warning in &warnings {
            let claims = claims(warning, &nodes, &seen);
            *tested.entry(warning.name).or_default() += usize::from(!claims.is_empty());
            for (id, what) in claims {
                assert!(
                    !seen.contains(&(id, what.into())),
                    "{}\nbut node {id} has `{what}` in\n{text}",
                    warning.diagnostic
                );
            }
        }
    }
    for (name, least) in [("never_runs", 200), ("never_ends", 10), ("short_timeout", 3)] {
        assert!(tested.get(name).is_some_and(|&count| count >= least), "too few were tested: {tested:?}");
    }
}
