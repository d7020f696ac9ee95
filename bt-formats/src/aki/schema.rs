//! What is known of a script's nodes: AkiBT's core, the program's dictionary, and the engine-free leaves.

use std::collections::HashMap;

use bt_lang::manifest::{Manifest, Node, Port, Type};
use heck::ToSnakeCase;

use super::leaves::leaves;

/// The type of a port that a dictionary does not give.
pub(super) const UNKNOWN_TYPE: &str = "_";
/// Starts the id and name of a dictionary's entry that is no node: it holds other names for a core node, or for a
/// node's `child` and its like. The space keeps `bt!` text from naming it.
pub(super) const CORE_PREFIX: &str = "AkiBT ";

/// The doc of a node whose dictionary gives only its name, so that it may have any properties and children.
pub(super) const UNDESCRIBED: &str = "The dictionary does not list its properties.";

pub(super) const CHILDREN: &str = "children";
pub(super) const CHILD: &str = "child";
pub(super) const ABORT: &str = "abortOnConditionChanged";
pub(super) const EVALUATE: &str = "evaluateOnRunning";
pub(super) const RESET: &str = "resetOnAbort";

/// The properties of the core node called `name`.
pub(super) fn core_properties(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Sequence" | "Selector" => &[CHILDREN, ABORT],
        "Parallel" | "Random" => &[CHILDREN],
        "WeightedRandom" => &[CHILDREN, "weights"],
        "Rotator" => &[CHILDREN, RESET],
        "Invertor" | "ReturnSuccess" | "WaitSuccess" => &[CHILD],
        "Repeater" => &[CHILD, "repeatCount"],
        "Subtree" => &["subtree"],
        "TimeWait" => &["waitTime"],
        "DebugLog" => &["logText"],
        _ => return None,
    })
}

/// Whether `node` says that scripts call a core node by its class's name.
pub(super) fn is_core_by_own_name(node: &Node) -> bool {
    node.name == node.id && node.id.strip_prefix(CORE_PREFIX).and_then(core_properties).is_some()
}

pub(super) struct Schema<'a> {
    pub manifest: Option<&'a Manifest>,
    nodes: HashMap<&'a str, &'a Node>,
    types: HashMap<&'a str, &'a Type>,
}

impl<'a> Schema<'a> {
    pub fn new(manifest: Option<&'a Manifest>) -> Self {
        // Later entries win: the program's over the engine-free leaves, and a name in scripts over an id.
        let sources = || [leaves()].into_iter().chain(manifest);
        let mut nodes = HashMap::new();
        for source in sources() {
            nodes.extend(source.nodes.iter().flat_map(|node| node.names().map(move |name| (name, node))));
            let core = source.nodes.iter().filter(|node| is_core_by_own_name(node));
            nodes.extend(core.map(|node| (node.name.trim_start_matches(CORE_PREFIX), node)));
            nodes.extend(source.nodes.iter().map(|node| (node.name.as_str(), node)));
        }
        let types = sources().flat_map(|source| &source.types).map(|ty| (ty.name.as_str(), ty)).collect();
        Self { manifest, nodes, types }
    }

    pub fn node(&self, name: &str) -> Option<&'a Node> {
        self.nodes.get(name).or_else(|| self.nodes.get(format!("{CORE_PREFIX}{name}").as_str())).copied()
    }

    /// The entry that labels the `child`, `children` and `evaluateOnRunning` of a program's node.
    pub fn structure(&self, node: &Node) -> Option<&'a Node> {
        self.nodes.get(format!("{CORE_PREFIX}{}", node.id).as_str()).copied()
    }

    /// The core node that `name` means. A program's own node of that name wins.
    pub fn core(&self, name: &'a str) -> Option<&'a str> {
        let name = self.node(name).map_or(Some(name), |node| node.id.strip_prefix(CORE_PREFIX))?;
        core_properties(name).map(|_| name)
    }

    pub fn variants(&self, ty: &str) -> Option<&'a [String]> {
        self.types.get(ty).map(|ty| ty.variants.as_slice()).filter(|variants| !variants.is_empty())
    }
}

/// The port that a script means by `name`. C#'s `isStopped` finds Rust's `is_stopped`.
pub(super) fn port<'a>(node: &'a Node, name: &str) -> Option<&'a Port> {
    node.port(name).or_else(|| node.port(&name.to_snake_case())).map(|index| &node.ports[index])
}
