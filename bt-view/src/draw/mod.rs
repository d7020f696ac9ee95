//! Pictures of a tree.

mod graph;
mod label;
pub(crate) mod layout;
mod palette;
pub(crate) mod svg;
pub(crate) mod text;

use bt_core::inspect::Inspect;

use crate::outline::Outline;

/// Draws `tree`, with each node's arguments in its label and the running path marked.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// use bt_view::{Format, draw};
///
/// let mut tree = bt! { Selector[Fail, Wait(1s)] };
/// tree.tick(&mut (), &mut TestContext::new(1));
/// assert_eq!(draw(&tree, Format::Text), "\
/// 0 ▶ Selector
/// 1   ├─ Fail
/// 2 ▶ └─ Wait(1s)
/// ");
/// ```
#[must_use]
pub fn draw(tree: &dyn Inspect, format: Format) -> String {
    let outline = Outline::of(tree);
    let mut running = Vec::new();
    tree.nodes(&mut |node| running.push(tree.is_running(node)));
    match format {
        Format::Svg => svg::picture(&outline, &running),
        Format::Dot => graph::dot(&outline, &running),
        Format::Mermaid => graph::mermaid(&outline, &running),
        Format::Text => text::tree(&outline, &running),
    }
}

/// What [`draw`] can write.
///
/// ```
/// let chart = bt_view::draw(&bt_core::bt! { Invert< Fail > }, bt_view::Format::Mermaid);
/// assert!(chart.starts_with("flowchart"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A finished picture.
    Svg,
    /// A graph for Graphviz.
    Dot,
    /// A flowchart for Markdown pages. By default Mermaid draws at most 500 edges and 50,000 characters.
    Mermaid,
    /// A line for each node, with its id, for a terminal.
    Text,
}
