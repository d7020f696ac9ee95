//! `#[cfg]` and `#[cfg_attr]` in a written tree. Only the compiler knows a predicate's value, so the caller gives it.

use crate::ast::{Body, ItemKind, Key, Node};
use crate::expr::{Expr, split_at_commas};
use crate::token::{self, Token};
use crate::{Error, Errors, allow, parse};

/// How deep `cfg_attr`, or a predicate, may nest.
const MAX_NESTING: usize = 32;

/// Says whether a predicate holds. It is asked the same questions in the same order, whatever it answers.
pub type Holds<'a> = &'a mut dyn FnMut(&Expr) -> bool;

/// Whether `attribute` is a `cfg` or a `cfg_attr`.
pub fn is_conditional(attribute: &Expr) -> bool {
    attribute.0.first().is_some_and(|name| name.is("cfg") || name.is("cfg_attr"))
}

/// The value in `doc = value`, if `attribute` is that.
pub fn doc_value(attribute: &Expr) -> Option<Expr> {
    match attribute.0.as_slice() {
        [doc, equals, value @ ..] if doc.is("doc") && equals.is("=") => Some(Expr(value.to_vec())),
        _ => None,
    }
}

/// Takes each `cfg` out of `attributes`, and expands each `cfg_attr`. Says whether what they stand on is kept.
pub fn resolve(attributes: &mut Vec<Expr>, holds: Holds<'_>, errors: &mut Errors) -> bool {
    resolve_nested(attributes, 0, holds, errors)
}

fn resolve_nested(attributes: &mut Vec<Expr>, nesting: usize, holds: Holds<'_>, errors: &mut Errors) -> bool {
    let mut is_kept = true;
    for attribute in std::mem::take(attributes) {
        if !is_conditional(&attribute) {
            attributes.push(attribute);
            continue;
        }
        let is_cfg = attribute.0[0].is("cfg");
        let mut refuse = |message: String| errors.push(Error::new(attribute.span(), message));
        match arguments(&attribute.0).as_slice() {
            _ if nesting == MAX_NESTING => refuse(format!("`cfg_attr` nests deeper than the limit of {MAX_NESTING}")),
            [predicate] if is_cfg => is_kept &= holds(predicate),
            [predicate, inner @ ..] if !is_cfg => {
                let applies = holds(predicate);
                let mut inner = inner.to_vec();
                let inner_keeps = resolve_nested(&mut inner, nesting + 1, holds, errors);
                if applies {
                    is_kept &= inner_keeps;
                    attributes.extend(inner);
                }
            }
            _ if is_cfg => refuse("`cfg` takes one predicate, as in `#[cfg(all(unix, feature = \"gizmos\"))]`".into()),
            _ => refuse("`cfg_attr` takes a predicate and attributes, as in `#[cfg_attr(test, derive(Clone))]`".into()),
        }
    }
    is_kept
}

/// What the commas separate in `name(..)`.
pub(crate) fn arguments(call: &[Token]) -> Vec<Expr> {
    let [_, open, inner @ .., _] = call else { return Vec::new() };
    if !open.is("(") || token::skip(call, 1) != call.len() {
        return Vec::new();
    }
    split_at_commas(inner).into_iter().filter(|part| !part.is_empty()).map(|part| Expr(part.to_vec())).collect()
}

/// A predicate's value in a build that sets every option, for tools that know of no real build.
pub fn holds_with_every_option(predicate: &Expr) -> bool {
    holds_with(predicate, &mut |_| true, 0)
}

/// A predicate's value, given whether each option is set. `is_set` is asked about all of them, whatever it answers.
pub(crate) fn holds_with(predicate: &Expr, is_set: Holds<'_>, nesting: usize) -> bool {
    let operands = if nesting < MAX_NESTING { arguments(&predicate.0) } else { Vec::new() };
    let holding = operands.iter().filter(|operand| holds_with(operand, is_set, nesting + 1)).count();
    match predicate.0.first().map(|word| word.text.as_str()) {
        Some("all") => holding == operands.len(),
        Some("any") => holding > 0,
        Some("not") => holding == 0,
        Some("true") => true,
        Some("false") => false,
        _ => is_set(predicate),
    }
}

/// Makes `body` what it would be had all that is off never been written, and all that is on had no `cfg`.
///
/// So what a compiled tree keeps as its source is still a script.
pub fn configure(body: &mut Body, holds: Holds<'_>, errors: &mut Errors) {
    body.items.retain_mut(|item| match &mut item.kind {
        ItemKind::Let(key) | ItemKind::Global(key) | ItemKind::Const(key) => {
            let is_kept = configure_key(key, holds, errors);
            key.attributes.retain(allow::is_allow);
            is_kept
        }
        ItemKind::Tree(tree) => {
            let is_kept = resolve(&mut tree.attributes, holds, errors);
            // A `cfg_attr` may have held it.
            tree.deadline_unit = parse::deadline_unit(&tree.attributes, errors);
            tree.ports.retain_mut(|(_, port)| configure_key(port, holds, errors));
            configure(&mut tree.body, holds, errors);
            is_kept
        }
        ItemKind::Alias(..) | ItemKind::Include(_) => true,
    });
    let Some(root) = &mut body.root else { return };
    if let Some(attribute) = root.attributes.iter().find(|attribute| is_conditional(attribute)) {
        let error = Error::new(attribute.span(), "the root node is in every build, so it takes no `cfg`");
        errors.push(error.help("put the attribute on a named tree, or the node in a `Sequence[..]`"));
        root.attributes.clear();
    }
    configure_node(root, holds, errors);
}

fn configure_key(key: &mut Key, holds: Holds<'_>, errors: &mut Errors) -> bool {
    let is_kept = resolve(&mut key.attributes, holds, errors);
    key.attributes.retain(|attribute| errors.keep(check_on_key(attribute)).is_some());
    is_kept
}

fn configure_node(node: &mut Node, holds: Holds<'_>, errors: &mut Errors) -> bool {
    let is_kept = resolve(&mut node.attributes, holds, errors);
    node.disabled |= node.attributes.iter().any(is_disabled);
    node.attributes.retain(|attribute| errors.keep(check_on_node(attribute)).is_some() && allow::is_allow(attribute));
    node.children.retain_mut(|child| configure_node(child, holds, errors));
    is_kept
}

pub(crate) fn is_disabled(attribute: &Expr) -> bool {
    matches!(attribute.0.as_slice(), [word] if word.is("disabled"))
}

pub(crate) fn check_on_node(attribute: &Expr) -> Result<(), Error> {
    if is_disabled(attribute) { Ok(()) } else { check_on(attribute, "a node takes only `#[disabled]`,") }
}

pub(crate) fn check_on_key(attribute: &Expr) -> Result<(), Error> {
    check_on(attribute, "a key or a port takes only")
}

/// Accepts what any node or declaration may have. `refusal` starts the error for anything else.
pub(crate) fn check_on(attribute: &Expr, refusal: &str) -> Result<(), Error> {
    if allow::is_allow(attribute) {
        return allow::check(attribute);
    }
    if is_conditional(attribute) || doc_value(attribute).is_some() {
        return Ok(());
    }
    Err(Error::new(attribute.span(), format!("{refusal} `#[allow]`, `#[cfg]`, `#[cfg_attr]` and doc comments")))
}

/// Reports each `cfg` that no compiler has decided. Those of a `tree` are passed over, as all its attributes are.
pub(crate) fn refuse_undecided(body: &Body, errors: &mut Errors) {
    let mut attributes: Vec<&Expr> = Vec::new();
    for item in &body.items {
        match &item.kind {
            ItemKind::Let(key) | ItemKind::Global(key) | ItemKind::Const(key) => attributes.extend(&key.attributes),
            ItemKind::Tree(tree) => {
                attributes.extend(tree.ports.iter().flat_map(|(_, port)| &port.attributes));
                refuse_undecided(&tree.body, errors);
            }
            ItemKind::Alias(..) | ItemKind::Include(_) => {}
        }
    }
    attributes.extend(body.nodes().flat_map(|node| &node.attributes));
    for attribute in attributes.into_iter().filter(|attribute| is_conditional(attribute)) {
        let name = &attribute.0[0].text;
        let message =
            format!("a script cannot use `#[{name}]`: the compiler decides it, and a script is read at run time");
        let help = "leave a node out with `#[disabled]`, or guard it with a constant that the dictionary lists";
        errors.push(Error::new(attribute.span(), message).help(help));
    }
}
