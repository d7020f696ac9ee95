//! The checks that a TypeDictionary allows. It has names and kinds, but not the types of variables.

use std::collections::HashMap;

use bt_lang::ir::{KeyRef, Node, Op, Tree, UserArg};
use bt_lang::manifest::{self, Kind, Manifest};
use bt_lang::{Error, Errors, did_you_mean};

use super::schema::{self, CORE_PREFIX, UNDESCRIBED};

/// Reports the nodes and ports that `manifest` lacks, children where a node takes none, and undeclared variables.
pub fn check_names(tree: &Tree, manifest: &Manifest, errors: &mut Errors) {
    let nodes: HashMap<&str, _> =
        manifest.nodes.iter().flat_map(|node| node.names().map(move |name| (name, node))).collect();
    for node in tree.root.walk() {
        if errors.is_full() {
            return;
        }
        let Op::User { path, args } = &node.op else { continue };
        let name = path.plain_text();
        if let Some(known) = nodes.get(&*name) {
            check_node(node, args, known, errors);
        } else {
            let names = manifest.nodes.iter().map(|node| node.name.trim_start_matches(CORE_PREFIX));
            let error = Error::new(node.span, format!("the dictionary has no node `{name}`"));
            errors.push(error.maybe_help(did_you_mean(&name, names)));
        }
        args.iter().for_each(|arg| check_declared(arg, tree, errors));
    }
}

fn check_node(node: &Node, args: &[UserArg], known: &manifest::Node, errors: &mut Errors) {
    if known.doc == UNDESCRIBED {
        return;
    }
    let wanted = match (known.kind, node.children.len()) {
        (Kind::Action | Kind::Condition, 1..) => Some("no children"),
        (Kind::Decorator, 0 | 2..) => Some("one child"),
        (Kind::Composite, 0) => Some("at least one child"),
        _ => None,
    };
    if let Some(wanted) = wanted {
        errors.push(Error::new(node.span, format!("`{}` takes {wanted}", known.name)));
    }
    for port in args.iter().filter_map(|arg| arg.port.as_ref()) {
        if schema::port(known, port.as_str()).is_none() {
            let error = Error::new(port.span, format!("`{}` has no property `{}`", known.name, port.as_str()));
            let names = known.ports.iter().flat_map(manifest::Port::names);
            errors.push(error.maybe_help(did_you_mean(port.as_str(), names)));
        }
    }
}

/// AkiBT has no blackboard but the script's variables, and would give the port a private value in silence.
fn check_declared(arg: &UserArg, tree: &Tree, errors: &mut Errors) {
    for (at, _) in arg.value.keys.iter().filter(|(_, key)| *key == KeyRef::Board) {
        let key = &arg.value.expr.0[*at];
        let declared = tree.lets.iter().chain(&tree.globals).map(|key| key.name.as_str());
        let error = Error::new(key.span, format!("no variable `{}` is declared", key.name()));
        errors.push(error.maybe_help(did_you_mean(key.name(), declared)));
    }
}
