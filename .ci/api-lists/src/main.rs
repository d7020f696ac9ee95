//! `api-lists items RUSTDOC.json` prints a crate's public items, and `api-lists nodes` the built-in nodes.
//!
//! A line is one promise, so that a compatible change only adds lines.

use std::collections::HashSet;

use bt_lang::catalogue::{self, Children, ParamKind, Row};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let lines = match arguments.as_slice() {
        [list, json] if list == "items" => items(json)?,
        [list] if list == "nodes" => catalogue::rows().flat_map(node).collect(),
        _ => return Err("usage: api-lists items RUSTDOC.json | api-lists nodes".into()),
    };
    println!("{}", lines.join("\n"));
    Ok(())
}

fn items(json: &str) -> public_api::Result<Vec<String>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let impls_of = |is_wanted: fn(&str) -> bool| -> HashSet<_> {
        let matches =
            |line: &str| line.starts_with("impl") && line.split_once(" for ").is_some_and(|(head, _)| is_wanted(head));
        api.items().filter(|item| matches(&item.to_string())).map(|item| item.id()).collect()
    };
    // The derives implement hidden traits, which are no promise.
    let (trait_impls, hidden_impls) =
        (impls_of(|_| true), impls_of(|head| head.rsplit(' ').next().is_some_and(|name| name.contains("__private"))));
    let lines = api.items().filter_map(|item| {
        let (line, is_in) =
            (item.to_string(), |impls: &HashSet<_>| item.parent_id().is_some_and(|parent| impls.contains(&parent)));
        // The trait says which methods its impls have.
        let is_implied = line.contains(" fn ") && is_in(&trait_impls);
        (!is_implied && !hidden_impls.contains(&item.id()) && !is_in(&hidden_impls)).then_some(line)
    });
    Ok(lines.collect())
}

fn node(row: &Row) -> Vec<String> {
    let name = row.name;
    let event = if row.event { "::<Event>" } else { "" };
    let children = match row.children {
        Children::None => String::new(),
        Children::Exactly(children) => format!("[{}]", children.join(", ")),
        Children::Many => "[..]".into(),
        Children::TreeName => "< Name >".into(),
    };
    let mut lines = vec![format!("{name}{event}{children}")];
    lines.extend(row.other_names.iter().map(|other| format!("{name} is also spelled {other}")));
    // Arguments without a name fill each kind in its own order.
    let [mut inputs, mut outputs] = [0, 0];
    for param in row.params {
        let (flow, position) =
            if param.kind == ParamKind::Written { ("output", &mut outputs) } else { ("input", &mut inputs) };
        *position += 1;
        let mark = if param.required { "" } else { "?" };
        let head = format!("{name} {flow} {position} {}{mark}", param.name);
        match param.kind {
            ParamKind::Flag(default) => lines.push(format!("{head}: Flag = {default}")),
            ParamKind::Choice(words) => {
                lines.push(format!("{head}: Choice = {}", words[0]));
                lines.extend(words[1..].iter().map(|word| format!("{head} may be {word}")));
            }
            kind => lines.push(format!("{head}: {kind:?}")),
        }
    }
    lines
}
