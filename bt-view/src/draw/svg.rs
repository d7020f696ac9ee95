//! A tree as SVG.

use super::layout::{ARGS_SIZE, LINE_HEIGHT, Layout, NAME_SIZE, Rect};
use super::palette::{self, Colours, EDGE, FAINT_INK, INK, RUNNING};
use crate::escape::markup;
use crate::outline::{Id, Kind, Outline};

const FONTS: &str = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const BEND: f32 = 8.0;

pub(super) fn picture(outline: &Outline, running: &[bool]) -> String {
    let layout = Layout::of(outline);
    let Layout { width, height, .. } = layout;
    let name = markup(&outline.name);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{name}</title>
<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>
{}</svg>
"##,
        scene(outline, &layout, running)
    )
}

/// The edges and the boxes, each in the order of the ids. They are styled by attributes, which
/// every program that reads SVG knows, and which a page's own style sheet overrides.
pub(crate) fn scene(outline: &Outline, layout: &Layout, running: &[bool]) -> String {
    let mut edges = String::new();
    let mut running_edges = String::new();
    let mut boxes = String::new();
    for (id, node) in outline.nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            let list = if running[id] { &mut running_edges } else { &mut edges };
            *list += &format!("<path d=\"{}\"/>\n", edge(layout, parent, id));
        }
        boxes += &node_box(outline, layout, id, running[id]);
    }
    format!(
        r#"<g class="edges" fill="none" stroke="{EDGE}" stroke-width="1.5">
{edges}</g>
<g class="running-edges" fill="none" stroke="{}" stroke-width="2.5">
{running_edges}</g>
<g class="nodes" font-family="{FONTS}" text-anchor="middle">
{boxes}</g>
"#,
        RUNNING.stroke
    )
}

/// Leaves the parent, follows the fork, and turns to the child.
fn edge(layout: &Layout, parent: Id, child: Id) -> String {
    // `along` is the way that the tree grows.
    let ends = |Rect { x, y, width, height }: Rect| if layout.hangs { (y, x, height) } else { (x, y, width) };
    let point = |along: f32, across: f32| {
        if layout.hangs { format!("{across} {along}") } else { format!("{along} {across}") }
    };
    let (start, from, parent_size) = ends(layout.boxes[parent]);
    let (end, to, child_size) = ends(layout.boxes[child]);
    let start = point(start + parent_size / 2.0, from);
    let end = point(end - child_size / 2.0, to);
    let fork = layout.forks[parent];
    if from == to {
        return format!("M{start}L{end}");
    }
    let bend = BEND.min((to - from).abs() / 2.0);
    let side = bend.copysign(to - from);
    let out = format!("L{}Q{} {}", point(fork - bend, from), point(fork, from), point(fork, from + side));
    let back = format!("L{}Q{} {}", point(fork, to - side), point(fork, to), point(fork + bend, to));
    format!("M{start}{out}{back}L{end}")
}

fn node_box(outline: &Outline, layout: &Layout, id: Id, running: bool) -> String {
    let node = &outline.nodes[id];
    let label = &layout.labels[id];
    let rect = layout.boxes[id];
    let Colours { fill, stroke } = if running { RUNNING } else { palette::colours(node.role) };
    let (weight, state) = if running { (2.5, " running") } else { (1.25, "") };
    let dashes = if node.role == Kind::Arm { r#" stroke-dasharray="4 3""# } else { "" };
    let mut text = String::new();
    let first = 4.5 - (label.lines().count() as f32 - 1.0) * LINE_HEIGHT / 2.0;
    for (index, line) in label.lines().enumerate() {
        let style = if index < label.name.len() {
            format!(r#"class="name" font-size="{NAME_SIZE}" font-weight="bold" fill="{INK}""#)
        } else {
            format!(r#"class="args" font-size="{ARGS_SIZE}" fill="{FAINT_INK}""#)
        };
        text += &format!(r#"<text y="{}" {style}>{}</text>"#, first + index as f32 * LINE_HEIGHT, markup(line));
    }
    format!(
        "<g class=\"node {}{state}\" transform=\"translate({} {})\"><title>{}</title>\
         <path d=\"{}\" fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"{weight}\"{dashes}/>{text}</g>\n",
        node.role.word(),
        rect.x,
        rect.y,
        markup(&outline.info(id).to_string()),
        shape(node.role, rect),
    )
}

/// Each kind has its own outline, so that a picture needs no colour.
fn shape(kind: Kind, rect: Rect) -> String {
    let (x, y) = (rect.width / 2.0, rect.height / 2.0);
    let rounded = |r: f32| {
        let (inner_x, inner_y) = (x - r, y - r);
        let arc = format!("A{r} {r} 0 0 1");
        format!(
            "M-{inner_x} -{y}H{inner_x}{arc} {x} -{inner_y}V{inner_y}{arc} {inner_x} {y}\
             H-{inner_x}{arc} -{x} {inner_y}V-{inner_y}{arc} -{inner_x} -{y}Z"
        )
    };
    match kind {
        Kind::Composite => rounded(2.0),
        Kind::Action | Kind::Arm => rounded(7.0),
        Kind::Condition => rounded(y.min(x).min(23.0)),
        Kind::Decorator => format!("M-{x} 0L-{0} -{y}H{0}L{x} 0L{0} {y}H-{0}Z", x - 11.0),
        Kind::Subtree => format!("{}M-{1} -{y}V{y}M{1} -{y}V{y}", rounded(2.0), x - 6.0),
    }
}
