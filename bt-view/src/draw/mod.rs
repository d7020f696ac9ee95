//! Pictures of a tree.

mod graph;
mod label;
pub(crate) mod layout;
mod palette;
pub(crate) mod svg;
pub(crate) mod text;

use std::fmt;
use std::str::FromStr;

use bt_core::inspect::Inspect;

use crate::outline::{self, Outline};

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
pub fn draw(tree: &dyn Inspect, format: Format) -> String {
    let (outline, running) = (Outline::of(tree), outline::running(tree));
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
/// assert_eq!("mermaid".parse(), Ok(bt_view::Format::Mermaid));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A finished picture.
    Svg,
    /// A graph for Graphviz.
    Dot,
    /// A flowchart for Markdown pages.
    Mermaid,
    /// A line for each node, with its id, for a terminal.
    Text,
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match name.to_ascii_lowercase().as_str() {
            "svg" => Ok(Self::Svg),
            "dot" => Ok(Self::Dot),
            "mermaid" => Ok(Self::Mermaid),
            "text" => Ok(Self::Text),
            _ => Err(UnknownFormat(name.into())),
        }
    }
}

/// A name that is no [`Format`]'s.
///
/// ```
/// let error = "png".parse::<bt_view::Format>().unwrap_err();
/// assert_eq!(error.to_string(), r#""png" is not a format; the formats are svg, dot, mermaid and text"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownFormat(String);

impl fmt::Display for UnknownFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a format; the formats are svg, dot, mermaid and text", self.0)
    }
}

impl std::error::Error for UnknownFormat {}
