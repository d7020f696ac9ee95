//! The colours that all pictures share.

use crate::outline::Kind;

pub(super) const INK: &str = "#1e293b";
pub(super) const FAINT_INK: &str = "#475569";
pub(super) const EDGE: &str = "#94a3b8";
pub(super) const RUNNING: Colours = Colours { fill: "#fef3c7", stroke: "#d97706" };

pub(super) struct Colours {
    pub fill: &'static str,
    pub stroke: &'static str,
}

pub(super) fn colours(kind: Kind) -> Colours {
    let (fill, stroke) = match kind {
        Kind::Composite => ("#e0e7ff", "#6366f1"),
        Kind::Decorator => ("#f3e8ff", "#a855f7"),
        Kind::Action => ("#ffffff", "#64748b"),
        Kind::Condition => ("#ccfbf1", "#0d9488"),
        Kind::Arm => ("#f1f5f9", "#94a3b8"),
        Kind::Subtree => ("#e0f2fe", "#0284c7"),
    };
    Colours { fill, stroke }
}
