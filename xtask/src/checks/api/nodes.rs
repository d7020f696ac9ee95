//! The built-in nodes and their parameters.

use bt_lang::catalogue::{self, Children, ParamKind, Row};

pub fn list() -> Vec<String> {
    catalogue::rows().flat_map(node).collect()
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
    let mut inputs = 0;
    let mut outputs = 0;
    for param in row.params {
        let is_output = param.kind == ParamKind::Written;
        let flow = if is_output { "output" } else { "input" };
        let position = if is_output { &mut outputs } else { &mut inputs };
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
