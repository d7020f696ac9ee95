//! A tree of any shape and with any names, which `bt!` would refuse or be slow to compile.

use std::fmt;

use bt_core::__private::outline::node_info;
use bt_core::inspect::{Inspect, NodeInfo, Role};

/// Texts that mean something to HTML, XML, Graphviz, Mermaid, the page's template or a terminal.
pub const MARKUP: [&str; 7] = [
    "</script><img src=x onerror=a()>",
    "<!-- ]]> &amp; &#60; \"",
    "\\\"]; n0 -> n0 [label=\"\\N \\",
    "`**a**` #35; %%{init}%% fa:fa-car",
    "direction LR $$x$$ _a_",
    "@@data@@ @@",
    "\u{1b}[2J\u{9b}1m\r\n\0\u{202e}\u{2028}\u{ffff}",
];

/// Each node's depth, name and arguments.
pub struct Sketch(pub Vec<(u32, String, String)>);

impl Sketch {
    pub fn of_markup() -> Self {
        Self((0..).zip(MARKUP).map(|(id, text): (u32, _)| (id.min(1), text.into(), text.into())).collect())
    }
}

impl Inspect for Sketch {
    fn tree_name(&self) -> &str {
        &self.0[0].1
    }

    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        for (id, (depth, name, args)) in self.0.iter().enumerate() {
            let descendants = self.0[id + 1..].iter().take_while(|node| node.0 > *depth).count() as u32;
            let role = if descendants == 0 { Role::Action } else { Role::Composite };
            visit(&node_info([id as u32, descendants, *depth], role, name, args, (name, 1, 1)));
        }
    }

    fn is_running(&self, _: &NodeInfo<'_>) -> bool {
        false
    }

    fn __write_source(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

pub fn assert_plain(text: &str) {
    let steers = |c: &char| (c.is_control() && *c != '\n') || matches!(c, '\u{202e}' | '\u{2028}' | '\u{ffff}');
    assert_eq!(text.chars().find(steers), None, "in {text:?}");
}
