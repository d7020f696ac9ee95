//! A tree for programs that lay graphs out themselves.

use super::layout::Layout;
use super::palette::{self, Colours, EDGE, INK, RUNNING};
use crate::escape;
use crate::outline::{Kind, Outline};

pub(super) fn dot(outline: &Outline, running: &[bool]) -> String {
    let layout = Layout::of(outline);
    let direction = if layout.hangs { "TB" } else { "LR" };
    let mut text = format!(
        "digraph \"{}\" {{\n  graph [rankdir={direction}, ordering=out, nodesep=0.2, ranksep=0.4];\n  \
         node [fontname=\"monospace\", fontsize=11, fontcolor=\"{INK}\", height=0.35];\n  \
         edge [color=\"{EDGE}\", arrowhead=none];\n",
        escape::dot(&outline.name)
    );
    for (id, node) in outline.nodes.iter().enumerate() {
        let label = layout.labels[id].lines().map(escape::dot).collect::<Vec<_>>().join(r"\n");
        let Colours { fill, stroke } = if running[id] { RUNNING } else { palette::colours(node.role) };
        let shape = match node.role {
            Kind::Composite => "shape=box, style=filled",
            Kind::Decorator => "shape=octagon, style=filled",
            Kind::Action => "shape=box, style=\"filled,rounded\"",
            Kind::Condition => "shape=ellipse, style=filled",
            Kind::Arm => "shape=box, style=\"filled,rounded,dashed\"",
            Kind::Subtree => "shape=box, style=filled, peripheries=2",
        };
        let bold = if running[id] { ", penwidth=2" } else { "" };
        text += &format!("  n{id} [label=\"{label}\", {shape}, fillcolor=\"{fill}\", color=\"{stroke}\"{bold}];\n");
        if let Some(parent) = node.parent {
            let style = if running[id] { format!(" [color=\"{stroke}\"{bold}]") } else { String::new() };
            text += &format!("  n{parent} -> n{id}{style};\n");
        }
    }
    text + "}\n"
}

pub(super) fn mermaid(outline: &Outline, running: &[bool]) -> String {
    let layout = Layout::of(outline);
    let mut text = format!("flowchart {}\n", if layout.hangs { "TD" } else { "LR" });
    let mut classes = Vec::new();
    for (id, node) in outline.nodes.iter().enumerate() {
        let lines: Vec<_> = layout.labels[id].lines().map(escape::mermaid).collect();
        // Mermaid refuses an empty label.
        let label = if lines.is_empty() { "#32;".into() } else { lines.join("<br>") };
        let (open, close) = match node.role {
            Kind::Composite => ("[", "]"),
            Kind::Decorator => ("{{", "}}"),
            Kind::Action | Kind::Arm => ("(", ")"),
            Kind::Condition => ("([", "])"),
            Kind::Subtree => ("[[", "]]"),
        };
        let (class, colours, link) = if running[id] {
            ("running", RUNNING, "===")
        } else {
            (node.role.word(), palette::colours(node.role), "---")
        };
        // Mermaid may move children out of order, so the edges are numbered.
        let edge = node.parent.map_or(String::new(), |parent| match outline.nodes[parent].children.as_slice() {
            [_] => format!("n{parent} {link} "),
            children => format!("n{parent} {link}|{}| ", children.partition_point(|&child| child <= id)),
        });
        text += &format!("  {edge}n{id}{open}\"{label}\"{close}:::{class}\n");
        let definition = format!("  classDef {class} fill:{},stroke:{},color:{INK}\n", colours.fill, colours.stroke);
        if !classes.contains(&definition) {
            classes.push(definition);
        }
    }
    text + &classes.concat()
}
