//! Trees for a terminal.

use crate::escape::visible;
use crate::outline::Outline;

pub(super) fn tree(outline: &Outline, running: &[bool]) -> String {
    let digits = outline.nodes.len().saturating_sub(1).to_string().len();
    let mut text = String::new();
    let mut branches = Branches::default();
    for (id, node) in outline.nodes.iter().enumerate() {
        let is_last = node.parent.is_none_or(|parent| outline.nodes[parent].children.last() == Some(&id));
        let branch = branches.next(node.depth as usize, is_last);
        let mark = if running[id] { '▶' } else { ' ' };
        text += &format!("{id:digits$} {mark} {branch}{}\n", visible(&outline.info(id).to_string()));
    }
    text
}

/// The lines that join nodes, which are listed parents first.
#[derive(Default)]
pub(crate) struct Branches(Vec<&'static str>);

impl Branches {
    /// What stands before the next node, given whether it is its parent's last child.
    pub fn next(&mut self, depth: usize, is_last: bool) -> String {
        self.0.truncate(depth.saturating_sub(1));
        if depth == 0 {
            return String::new();
        }
        let branch = self.0.concat() + if is_last { "└─ " } else { "├─ " };
        self.0.push(if is_last { "   " } else { "│  " });
        branch
    }
}
