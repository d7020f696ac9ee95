//! Where each box goes.
//!
//! A small tree hangs from its root. A wider one would soon be a thin strip, so it runs from left
//! to right instead, with a row for each leaf, and is read by scrolling down.

use super::label::{Label, ems};
use crate::outline::{Id, Kind, Outline};

pub(super) const NAME_SIZE: f32 = 13.0;
pub(super) const ARGS_SIZE: f32 = 12.0;
pub(super) const LINE_HEIGHT: f32 = 16.0;
pub(super) const LEVEL_GAP: f32 = 36.0;
const SIBLING_GAP: f32 = 18.0;
const ROW_GAP: f32 = 10.0;
const MARGIN: f32 = 24.0;
const MAX_HANGING_WIDTH: f32 = 1200.0;
const MAX_HANGING_NODES: usize = 64;

/// A box, by its centre.
#[derive(Clone, Copy)]
pub(crate) struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

pub(crate) struct Layout {
    pub labels: Vec<Label>,
    pub boxes: Vec<Rect>,
    /// For each node, where the edges to its children fork: a `y` if the tree hangs, or else an `x`.
    pub forks: Vec<f32>,
    pub hangs: bool,
    pub width: f32,
    pub height: f32,
}

impl Layout {
    pub fn of(outline: &Outline) -> Self {
        let labels: Vec<_> = outline.nodes.iter().map(Label::of).collect();
        let boxes = labels.iter().zip(&outline.nodes).map(|(label, node)| measure(label, node.role)).collect();
        let mut layout = Self { labels, boxes, forks: Vec::new(), hangs: false, width: 0.0, height: 0.0 };
        if outline.nodes.len() <= MAX_HANGING_NODES {
            layout.hang(outline);
        }
        if !layout.hangs || layout.width > MAX_HANGING_WIDTH {
            layout.list(outline);
        }
        layout
    }

    /// Packs each subtree against its left neighbours, level by level, and centres parents over children.
    fn hang(&mut self, outline: &Outline) {
        // The left and right ends of each level of a subtree, from its root's centre.
        let mut contours: Vec<Vec<(f32, f32)>> = vec![Vec::new(); outline.nodes.len()];
        let mut offsets = vec![0.0; outline.nodes.len()];
        for (id, node) in outline.nodes.iter().enumerate().rev() {
            let mut packed: Vec<(f32, f32)> = Vec::new();
            for &child in &node.children {
                let clearances = packed.iter().zip(&contours[child]).map(|(left, right)| left.1 - right.0);
                let offset = clearances.reduce(f32::max).map_or(0.0, |clearance| clearance + SIBLING_GAP);
                for (level, &(left, right)) in contours[child].iter().enumerate() {
                    match packed.get_mut(level) {
                        Some(ends) => ends.1 = right + offset,
                        None => packed.push((left + offset, right + offset)),
                    }
                }
                offsets[child] = offset;
            }
            let mut middle = node.children.last().map_or(0.0, |&last| (offsets[last] / 2.0).round());
            // An edge that is nearly straight looks like a mistake.
            let mut children = node.children.iter().map(|&child| offsets[child]);
            middle = children.find(|offset| (offset - middle).abs() < LEVEL_GAP).unwrap_or(middle);
            node.children.iter().for_each(|&child| offsets[child] -= middle);
            let half = self.boxes[id].width / 2.0;
            let below = packed.iter().map(|(left, right)| (left - middle, right - middle));
            contours[id] = [(-half, half)].into_iter().chain(below).collect();
        }
        let leftmost = contours.iter().take(1).flatten().map(|ends| ends.0).fold(0.0, f32::min);
        let levels = levels(outline, |id| self.boxes[id].height);
        for (id, node) in outline.nodes.iter().enumerate() {
            let (start, end) = levels[node.depth as usize];
            self.boxes[id].x = node.parent.map_or(MARGIN - leftmost, |parent| self.boxes[parent].x + offsets[id]);
            self.boxes[id].y = (start + end) / 2.0;
        }
        self.finish(outline, &levels, true);
    }

    /// Puts each node in the row of its first child.
    fn list(&mut self, outline: &Outline) {
        // Nothing stands to the right of a leaf, so a long one does not widen its column.
        let levels =
            levels(outline, |id| if outline.nodes[id].children.is_empty() { 0.0 } else { self.boxes[id].width });
        let mut top = MARGIN;
        let mut row_start = 0;
        for (id, node) in outline.nodes.iter().enumerate() {
            self.boxes[id].x = levels[node.depth as usize].0 + self.boxes[id].width / 2.0;
            if node.children.is_empty() {
                let row = &mut self.boxes[row_start..=id];
                let height = row.iter().map(|rect| rect.height).fold(0.0, f32::max);
                row.iter_mut().for_each(|rect| rect.y = top + height / 2.0);
                (top, row_start) = (top + height + ROW_GAP, id + 1);
            }
        }
        self.finish(outline, &levels, false);
    }

    fn finish(&mut self, outline: &Outline, levels: &[(f32, f32)], hangs: bool) {
        self.hangs = hangs;
        self.forks = outline.nodes.iter().map(|node| levels[node.depth as usize].1 + LEVEL_GAP / 2.0).collect();
        self.width = self.boxes.iter().map(|rect| rect.x + rect.width / 2.0).fold(0.0, f32::max) + MARGIN;
        self.height = self.boxes.iter().map(|rect| rect.y + rect.height / 2.0).fold(0.0, f32::max) + MARGIN;
    }
}

/// Where each depth starts and ends, if it is as thick as its thickest node.
fn levels(outline: &Outline, thickness: impl Fn(Id) -> f32) -> Vec<(f32, f32)> {
    let mut thickest: Vec<f32> = Vec::new();
    for (id, node) in outline.nodes.iter().enumerate() {
        let depth = node.depth as usize;
        thickest.resize(thickest.len().max(depth + 1), 0.0);
        thickest[depth] = thickest[depth].max(thickness(id));
    }
    let mut next = MARGIN;
    let place = |thickness: f32| {
        let start = next;
        next += thickness + LEVEL_GAP;
        (start, start + thickness)
    };
    thickest.into_iter().map(place).collect()
}

/// Sizes are even, so that edges fall on whole pixels.
fn measure(label: &Label, kind: Kind) -> Rect {
    let names = label.name.iter().map(|line| ems(line) * NAME_SIZE);
    let text = names.chain(label.args.iter().map(|line| ems(line) * ARGS_SIZE)).fold(24.0, f32::max);
    let padding = if matches!(kind, Kind::Condition | Kind::Decorator | Kind::Subtree) { 18.0 } else { 13.0 };
    let height = label.lines().count().max(1) as f32 * LINE_HEIGHT + 14.0;
    Rect { x: 0.0, y: 0.0, width: ((text / 2.0).ceil() + padding) * 2.0, height }
}
