//! Gives the nodes that only the Lua runtime would accept a shape that says what it does with them.

use bt_lang::manifest::Manifest;
use serde_json::json;

use super::remarks::{Difference, Remarks};
use crate::behavior3::built_ins::{self, BuiltIn};
use crate::behavior3::document::Element;
use crate::behavior3::head::Head;

/// The decorators that the early Lua runtime had as composites. With several children, they have two meanings.
pub(super) const FORMER_COMPOSITES: [&str; 2] = ["ForEach", "Once"];

pub(super) fn adapt(root: &mut Element, manifest: Option<&Manifest>, remarks: &mut Remarks) {
    let mut elements = vec![root];
    while let Some(element) = elements.pop() {
        if let Some(built_in) = element.head.built_in(manifest).filter(|_| element.path.is_none()) {
            reshape(element, built_in, remarks);
            if element.spelling.is_none() {
                remark_on(element, built_in, manifest, remarks);
            }
        }
        elements.extend(element.children.iter_mut().rev().filter(|child| !child.disabled));
    }
}

fn reshape(element: &mut Element, built_in: &BuiltIn, remarks: &mut Remarks) {
    let enabled = element.children.iter().filter(|child| !child.disabled).count();
    match built_in.name {
        // Without a third child it fails when its test does.
        "IfElse" if enabled == 2 => {
            let head = Head { name: "JustFailure".into(), ..Head::default() };
            element.children.push(Element { head, span: element.span, ..Element::default() });
            remarks.is_lua = true;
        }
        // Its argument is text.
        "Index" => {
            let index = element.head.args.get("index").and_then(|index| index.as_str()?.trim().parse::<i64>().ok());
            element.head.args.extend(index.map(|index| ("index".into(), json!(index))));
            remarks.is_lua |= index.is_some();
        }
        name if built_in.children == Some(1) && !FORMER_COMPOSITES.contains(&name) => {
            for unused in element.children.iter_mut().filter(|child| !child.disabled).skip(1) {
                unused.disabled = true;
                let message = format!("it never runs, as `{}` runs only its first child", element.head.name);
                remarks.add(
                    "unused_child",
                    unused.span,
                    message,
                    "put the children in a `Sequence`, or disable it".into(),
                );
            }
        }
        _ => {}
    }
}

fn remark_on(element: &Element, built_in: &BuiltIn, manifest: Option<&Manifest>, remarks: &mut Remarks) {
    let Element { head, span, .. } = element;
    let name = &head.name;
    remarks.is_lua |= built_ins::is_lua_only(name) || built_in.older_arg.is_some_and(|arg| head.args.contains_key(arg));
    remarks.is_typescript |= built_ins::is_typescript_only(name);
    match built_in.name {
        "Filter" => remarks.differs(Difference::EmptyFilter, *span),
        "ForEach" => remarks.differs(Difference::ForEach, *span),
        _ => {}
    }
    if head.listed(manifest).is_some() {
        let message = format!("this is behavior3's `{name}`, and not the game's own of that name");
        remarks.add("hidden_node", *span, message, format!("for the game's, call the node `r#{name}`"));
    }
}
