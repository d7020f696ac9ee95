//! Nodes that behavior3 does not have: the program's, and ours.

use std::collections::HashMap;

use bt_lang::ast::Node;
use bt_lang::catalogue::{self, Children, ParamKind};
use bt_lang::did_you_mean;
use bt_lang::manifest::{Mode, Port};
use serde_json::Value as Json;

use super::data::bind_present;
use super::term::{Term, constant, list};
use super::{Translator, Worded};
use crate::behavior3::head::{Head, connected, rust_path};
use crate::behavior3::own::{TYPE_ARG, VERBATIM_ARG};
use crate::behavior3::types::{self, UNKNOWN, VALUE, element, is_number, optional, unwrapped};
use crate::rust::{field_name, identifier, type_name};

/// A node's arguments, and what must happen around it.
#[derive(Default)]
struct Call {
    /// Whether a port that is left out gets a null or a spare key, if it can take one.
    pads: bool,
    args: Vec<String>,
    bindings: Vec<String>,
    last_steps: Vec<Node>,
}

/// The editor allows any name, and one that Rust does not is put in snake case.
fn port_name(name: &str) -> String {
    identifier(name).or_else(|| identifier(&field_name(name))).unwrap_or_default()
}

/// Whether the editor's type `expr`, which is text, can stand for a `ty`.
fn is_computed(ty: &str) -> bool {
    is_number(unwrapped(ty)) || ["bool", "Duration"].contains(&unwrapped(ty))
}

fn verbatim(head: &Head) -> Option<String> {
    head.text(VERBATIM_ARG).ok().filter(|text| !text.trim().is_empty())
}

fn turbofish(head: &Head) -> String {
    head.text(TYPE_ARG).map(|ty| format!("::<{ty}>")).unwrap_or_default()
}

impl Translator<'_> {
    /// A node that has not been edited since we wrote it.
    pub(super) fn spelt(&self, head: &Head, spelling: &str, mut children: Vec<Node>) -> Worded {
        if spelling == "Subtree" {
            children.push(self.single(&head.text(TYPE_ARG)?)?);
        }
        self.parent(spelling, children)
    }

    /// One of our built-in nodes, whose arguments hold tree text.
    pub(super) fn own(&self, name: &str, head: &Head, children: Vec<Node>) -> Worded {
        let row = catalogue::find(name).ok_or_else(|| format!("there is no built-in node `{name}`"))?;
        if row.children == Children::TreeName {
            let call = self.single(&head.text(TYPE_ARG)?)?;
            if self.without_board.contains(call.path.text().as_ref()) {
                return Ok(Node { children, ..call });
            }
            return self.spelt(head, row.name, children);
        }
        let names = row.params.iter().map(|param| param.name).chain([TYPE_ARG, VERBATIM_ARG]);
        if let Some(arg) = head.args.keys().find(|arg| names.clone().all(|name| name != *arg)) {
            return Err(format!("it has no argument `{arg}`; it is written `{}`", row.usage()));
        }
        let given = row.params.iter().filter_map(|param| Some((param, head.text(param.name).ok()?)));
        let args = given.filter_map(|(param, value)| match param.kind {
            ParamKind::Text | ParamKind::Message => Some(format!("{}: {value:?}", param.name)),
            _ if value.is_empty() => None,
            ParamKind::Written => Some(format!("{} => {value}", param.name)),
            ParamKind::Bindings => Some(value),
            _ => Some(format!("{}: {value}", param.name)),
        });
        let args = verbatim(head).into_iter().chain(args);
        self.parent(&format!("{name}{}({})", turbofish(head), args.collect::<Vec<_>>().join(", ")), children)
    }

    pub(super) fn listed(&mut self, head: &Head, children: Vec<Node>) -> Worded {
        let node = head.listed(self.manifest);
        let written = head.name.trim_start_matches("r#");
        let name = rust_path(written).or_else(|| rust_path(&node?.id)).map_or_else(|| self.rename(written), Ok)?;
        let verbatim = verbatim(head);
        let mut call = Call { pads: verbatim.is_none(), ..Call::default() };
        match node {
            Some(node) => self.fill_ports(head, &node.ports, &mut call)?,
            None => self.guess_ports(head, &mut call)?,
        }
        // Values without a port's name come before those with one.
        let at = if node.is_some() { 0 } else { head.input.len() + head.output.len() };
        call.args.splice(at.min(call.args.len())..at.min(call.args.len()), verbatim);
        let node = self.parent(&format!("{name}{}({})", turbofish(head), call.args.join(", ")), children)?;
        self.within(&call.bindings, self.followed(node, call.last_steps)?)
    }

    /// The path of a node whose name cannot be one.
    fn rename(&mut self, name: &str) -> Worded<String> {
        let path = rust_path(&type_name(name)).ok_or("its name cannot be a node's")?;
        match self.renamed.entry(path.clone()).or_insert_with(|| name.into()) {
            first if first == name => Ok(path),
            first => Err(format!("it and `{first}` would both be the node `{path}`; a setting file tells them apart")),
        }
    }

    /// Without a dictionary, inputs and outputs keep their order, and arguments their looks.
    fn guess_ports(&mut self, head: &Head, call: &mut Call) -> Worded<()> {
        for (names, arrow) in [(&head.input, ""), (&head.output, "=> ")] {
            for name in connected(names) {
                let key = if name.is_empty() { self.variables.spare(VALUE, self.span) } else { self.variable(name) };
                call.args.push(format!("{arrow}{}", key?.text));
            }
        }
        for (name, json) in head.args.iter().filter(|(name, _)| ![VERBATIM_ARG, TYPE_ARG].contains(&name.as_str())) {
            call.args.push(format!("{}: {}", port_name(name), constant(json, UNKNOWN, None)?));
        }
        Ok(())
    }

    fn fill_ports(&mut self, head: &Head, ports: &[Port], call: &mut Call) -> Worded<()> {
        let names = ports.iter().flat_map(Port::names).chain([VERBATIM_ARG, TYPE_ARG]);
        let mut args = HashMap::new();
        for (arg, value) in &head.args {
            let find = |wanted: &str| names.clone().find(|name| *name == wanted);
            let Some(name) = find(arg).or_else(|| find(port_name(arg).trim_start_matches("r#"))) else {
                let help = did_you_mean(arg, names).map(|help| format!("; {help}")).unwrap_or_default();
                return Err(format!("it has no port for the argument `{arg}`{help}"));
            };
            if args.insert(name, value).is_some() {
                return Err(format!("two of its arguments are for the port `{name}`"));
            }
        }
        for (written, variables) in [(false, &head.input), (true, &head.output)] {
            let mut rest = variables.as_slice();
            for port in types::positional(ports, written) {
                let taken;
                (taken, rest) = rest.split_at(if types::is_variadic(port) { rest.len() } else { rest.len().min(1) });
                let arg = port.names().find_map(|name| args.get(name).copied());
                let value = if written { self.written(port, taken, call) } else { self.passed(arg, port, taken, call) };
                let value = value.map_err(|cause| format!("for its port `{}`, {cause}", port.name))?;
                let name = identifier(&port.name).unwrap_or_else(|| port_name(&port.id));
                let sign = if written { " =>" } else { ":" };
                call.args.extend(value.map(|value| format!("{name}{sign} {value}")));
            }
            if let Some(surplus) = rest.iter().find(|name| !name.is_empty()) {
                return Err(format!("it has no port left to {} `{surplus}`", if written { "write" } else { "read" }));
            }
        }
        Ok(())
    }

    /// A connected input comes before the argument.
    fn passed(&mut self, arg: Option<&Json>, port: &Port, names: &[String], call: &mut Call) -> Worded<Option<String>> {
        let ty = port.ty.as_str();
        // The editor leaves empty text in an expression that was cleared.
        let arg = arg.filter(|arg| !(is_computed(ty) && *arg == ""));
        if let Some(element) = element(ty).filter(|_| types::is_variadic(port) && arg.is_none()) {
            let mut items = Vec::new();
            for name in names.iter().filter(|name| !name.is_empty()) {
                items.push(self.variable(name)?.convert(element)?.owned());
            }
            return Ok(Some(format!("[{}]", items.join(", "))).filter(|_| call.pads || !items.is_empty()));
        }
        Ok(Some(match (names.first().filter(|name| !name.is_empty()), arg) {
            (Some(name), _) => match self.variable(name)? {
                key if optional(ty).is_some() && port.mode == Mode::Lent => key.exactly(ty)?.text,
                key if optional(ty).is_some() || ty == VALUE => key.convert(ty)?.text,
                key => {
                    bind_present(key, &format!("_input{}", call.bindings.len()), &mut call.bindings).convert(ty)?.text
                }
            },
            (None, Some(json)) => self.argument(json, ty)?,
            (None, None) if call.pads && port.default.is_none() && (optional(ty).is_some() || ty == VALUE) => {
                Term::null().convert(ty)?.text
            }
            // The editor writes nothing for a flag that was never set.
            (None, None) if call.pads && port.default.is_none() && ty == "bool" => "false".into(),
            (None, None) => return Ok(None),
        }))
    }

    fn argument(&mut self, json: &Json, ty: &str) -> Worded<String> {
        match (json, element(unwrapped(ty))) {
            (Json::String(text), _) if ty == "bool" => Ok(self.condition(text)?.text),
            (Json::String(text), _) if is_computed(ty) => Ok(self.expression(text)?.exactly(ty)?.text),
            (Json::Array(items), Some(element)) if is_computed(element) => {
                let items: Worded<Vec<_>> = items.iter().map(|item| self.argument(item, element)).collect();
                let list = list(&items?, unwrapped(ty));
                Ok(if optional(ty).is_some() { format!("Some({list})") } else { list })
            }
            _ => constant(json, ty, self.manifest),
        }
    }

    fn written(&mut self, port: &Port, names: &[String], call: &mut Call) -> Worded<Option<String>> {
        let element = element(&port.ty).filter(|_| types::is_variadic(port) && port.mode == Mode::Written);
        let key = match (names.first().filter(|name| !name.is_empty()), element) {
            (Some(name), None) => self.variable(name)?,
            (None, None) if !call.pads || port.default.is_some() => return Ok(None),
            _ => self.variables.spare(&port.ty, self.span)?,
        };
        let Some(element) = element else { return Ok(Some(key.text)) };
        for (index, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let out = self.variable(name)?;
            let copy = self.writing(element, &out, |out| format!("Index({}, {index}, => {out})", key.text))?;
            let otherwise = self.assign(Term::null(), &out).or_else(|_| self.single("Succeed"))?;
            call.last_steps.push(self.parent("Selector", vec![copy, otherwise])?);
        }
        call.last_steps.push(self.single(&format!("Let(Vec::new(), => {})", key.text))?);
        Ok(Some(key.text))
    }
}
