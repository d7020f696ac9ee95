//! Gives each variable a key and a type.
//!
//! A variable has the type of the blackboard's key, or else of the ports that touch it, or else of the variables
//! that it is copied to or from. The rest hold a `Value`.

use std::collections::{BTreeMap, HashMap, HashSet};

use bt_lang::ast::{Extent, Item, ItemKind, Key, Name};
use bt_lang::expr::Expr;
use bt_lang::manifest::{Manifest, Mode, Port};
use bt_lang::source::Sources;
use bt_lang::token::Span;
use bt_lang::{Error, Errors, spacing};

use super::keys::Keys;
use super::term::{Term, Worded};
use crate::behavior3::document::{Element, docs};
use crate::behavior3::label::label;
use crate::behavior3::types::{self, UNKNOWN, VALUE, element, first_value, optional, unwrapped};
use crate::rust::identifier;

#[derive(Default)]
pub(super) struct Variables<'a> {
    manifest: Option<&'a Manifest>,
    /// By key.
    types: HashMap<String, Typed>,
    keys: Keys,
    /// The variable that each key stands for, once a node has been translated with it.
    owners: HashMap<String, String>,
    /// The keys that a node tests for absence, or deletes.
    nullable: HashSet<String>,
    /// The keys that the translation has used so far, in order, each with its first user.
    used: Vec<(String, Span)>,
    is_used: HashSet<String>,
    /// Whether the current node will run, so that its keys must be declared.
    pub counts_uses: bool,
}

#[derive(Clone)]
struct Typed {
    ty: String,
    origin: Origin,
    /// Whether it is written through a port, so that it cannot become an `Option`.
    is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Declared,
    Blackboard,
    Global,
    Node(Span),
}

/// How the second of two variables gets its type from the first.
enum Link<'a> {
    Same,
    Element,
    List,
    /// As `List`, unless a `Value` could hold the element.
    Container,
    Field(&'a str),
}

fn enabled(root: &Element) -> impl Iterator<Item = &Element> {
    let mut stack = vec![root];
    let all = std::iter::from_fn(move || {
        let element = stack.pop()?;
        stack.extend(element.children.iter().rev().filter(|child| !child.disabled));
        Some(element)
    });
    all.filter(|element| element.spelling.is_none() && element.path.is_none())
}

impl<'a> Variables<'a> {
    /// `foreign` are keys that the tree used when it was text, which are not to be declared.
    pub fn new(manifest: Option<&'a Manifest>, items: &[Item], ports: &[Key], foreign: &[String]) -> Self {
        let mut types = HashMap::new();
        let mut add = |name: &str, ty: &str, origin| {
            types.extend(identifier(name).map(|key| (key, Typed { ty: ty.into(), origin, is_exact: true })));
        };
        let keys = manifest.and_then(|manifest| manifest.keys.as_ref());
        foreign.iter().for_each(|name| add(name, UNKNOWN, Origin::Blackboard));
        let globals = manifest.and_then(|manifest| manifest.globals.as_ref());
        globals.into_iter().flatten().for_each(|key| add(&key.name, &key.ty, Origin::Global));
        keys.into_iter().flatten().for_each(|key| add(&key.name, &key.ty, Origin::Blackboard));
        for port in ports {
            // Any other type may be one of the tree's parameters.
            let ty = spacing::ty(&port.passing().1.0);
            add(port.name.as_str(), if types::is_number(&ty) { &ty } else { UNKNOWN }, Origin::Declared);
        }
        for item in items {
            if let ItemKind::Let(key) | ItemKind::Global(key) = &item.kind {
                add(key.name.as_str(), &spacing::ty(&key.ty.0), Origin::Declared);
            }
        }
        let keys = Keys::new(types.keys().cloned().collect());
        Self { manifest, types, keys, counts_uses: true, ..Self::default() }
    }

    pub fn infer(&mut self, root: &Element, sources: &Sources, errors: &mut Errors) {
        let manifest = self.manifest;
        self.keys.reserve(enabled(root).flat_map(|element| element.head.input.iter().chain(&element.head.output)));
        // Writers come first, as they need their exact type and a reader takes several.
        for written in [true, false] {
            for element in enabled(root).filter(|element| element.head.built_in(manifest).is_none()) {
                let Some(node) = element.head.listed(manifest) else { continue };
                let names = if written { &element.head.output } else { &element.head.input };
                let uses = |port| std::iter::repeat_n(port, if types::is_variadic(port) { names.len() } else { 1 });
                let ports = types::positional(&node.ports, written).flat_map(uses);
                for (name, port) in names.iter().zip(ports) {
                    if let Err(other) = self.touch(name, port, element.span)
                        && !errors.is_full()
                    {
                        errors.push(conflict(name, port, element.span, &other, sources));
                    }
                }
            }
        }
        self.follow_links(root);
        for (key, typed) in &mut self.types {
            let can_be_wrapped = !typed.is_exact && optional(&typed.ty).is_none() && typed.ty != VALUE;
            if can_be_wrapped && (self.nullable.contains(key) || first_value(&typed.ty, self.manifest).is_none()) {
                typed.ty = format!("Option<{}>", typed.ty);
            }
        }
    }

    /// Gives the variable the type of `port`, or else the type that it has already if the two conflict.
    fn touch(&mut self, name: &str, port: &Port, span: Span) -> Result<(), Typed> {
        let Ok(key) = self.keys.of(name) else { return Ok(()) };
        let variadic = element(&port.ty).filter(|_| types::is_variadic(port));
        let wanted = variadic.unwrap_or(&port.ty);
        let is_exact = port.mode == Mode::Written && variadic.is_none();
        let Some(known) = self.types.get(&key) else {
            // A port that reads a `Value` takes any number, flag or text as well.
            if is_exact || wanted != VALUE {
                self.types.insert(key, Typed { ty: types::owned(wanted), origin: Origin::Node(span), is_exact });
            }
            return Ok(());
        };
        let held = unwrapped(&known.ty);
        let read = unwrapped(wanted);
        let can_read = held == read
            || (read == "str" && types::is_text(held))
            || (read == VALUE && types::is_plain(held))
            || element(held).is_some_and(|element| read == format!("[{element}]"));
        if known.ty == UNKNOWN || known.ty == wanted || (!is_exact && can_read) { Ok(()) } else { Err(known.clone()) }
    }

    /// Spreads types along the built-in nodes that copy one variable, or part of it, to another.
    fn follow_links(&mut self, root: &Element) {
        let mut links: HashMap<String, Vec<(Link<'_>, String, Span)>> = HashMap::new();
        for Element { head, span, .. } in enabled(root) {
            let Some(node) = head.built_in(self.manifest) else { continue };
            let mut link = |from: Option<&str>, how, to: Option<&str>| {
                let mut key = |name: Option<&str>| self.keys.of(name?).ok();
                if let (Some(from), Some(to)) = (key(from), key(to)) {
                    links.entry(from).or_default().push((how, to, *span));
                }
            };
            let first = head.input(0);
            let second = head.input(1);
            let out = head.output(0);
            let field = head.args.get("field").and_then(|field| field.as_str());
            match node.name {
                "Let" => link(first, Link::Same, out),
                "Concat" => [first, second].into_iter().for_each(|part| link(part, Link::Same, out)),
                "Index" | "RandomIndex" | "ForEach" => link(first, Link::Element, out),
                "Filter" => {
                    link(first, Link::Element, out);
                    link(out, Link::List, head.output(1));
                }
                "Push" => link(second, Link::Container, first),
                "GetField" => link(first, Link::Field(field.unwrap_or("")), out),
                _ => {}
            }
            let absent = match node.name {
                "IsNull" | "NotNull" => first,
                "Let" | "Clear" if first.is_none() && head.args.is_empty() => out,
                _ => None,
            };
            self.nullable.extend(absent.and_then(|name| self.keys.of(name).ok()));
        }
        let mut pending: Vec<String> = self.types.keys().cloned().collect();
        pending.sort_unstable();
        while let Some(from) = pending.pop() {
            let held = self.types[&from].ty.clone();
            for (how, to, span) in links.remove(&from).into_iter().flatten() {
                let ty = match how {
                    Link::Same => Some(held.clone()),
                    Link::Element => element(unwrapped(&held)).map(Into::into),
                    Link::Container if types::is_plain(unwrapped(&held)) => None,
                    Link::List | Link::Container => {
                        Some(format!("Vec<{}>", unwrapped(&held))).filter(|ty| ty.len() < 200)
                    }
                    Link::Field(name) => self.field_type(unwrapped(&held), name),
                };
                if let Some(ty) = ty.filter(|_| held != VALUE && held != UNKNOWN && !self.types.contains_key(&to)) {
                    self.types.insert(to.clone(), Typed { ty, origin: Origin::Node(span), is_exact: false });
                    pending.push(to);
                }
            }
        }
    }

    /// The type of a listed type's field, or of a map's entries.
    pub fn field_type(&self, owner: &str, name: &str) -> Option<String> {
        let listed = || self.manifest?.ty(owner)?.fields.iter().find(|field| field.name == name);
        types::map_value(owner).map(Into::into).or_else(|| Some(listed()?.ty.clone()))
    }

    /// The key of a variable that the node at `span` uses.
    pub fn get(&mut self, variable: &str, span: Span) -> Worded<Term> {
        let key = self.keys.of(variable)?;
        self.owners.entry(key.clone()).or_insert_with(|| variable.into());
        let ty = self.types.get(&key).map_or(VALUE, |typed| &typed.ty).to_owned();
        if self.counts_uses && self.is_used.insert(key.clone()) {
            self.used.push((key.clone(), span));
        }
        Ok(Term::atom(key, ty))
    }

    pub fn use_count(&self) -> usize {
        self.used.len()
    }

    /// Takes back the first uses of keys since [`use_count`](Self::use_count) gave `count`.
    pub fn forget_uses_after(&mut self, count: usize) {
        for (key, _) in self.used.drain(count..) {
            self.is_used.remove(&key);
        }
    }

    /// A new key, for a value on its way between a node and a variable.
    pub fn spare(&mut self, ty: &str, span: Span) -> Worded<Term> {
        let mut names = (self.owners.len()..).map(|number| format!("_spare{number}"));
        let key = names.find(|key| !self.types.contains_key(key) && !self.keys.is_taken(key));
        let key = key.unwrap_or_default();
        self.types.insert(key.clone(), Typed { ty: ty.into(), origin: Origin::Node(span), is_exact: true });
        self.get(&key, span)
    }

    /// Declares the keys that were used, and that neither the blackboard nor the tree's own text has.
    pub fn declare(self, descriptions: &BTreeMap<String, String>, errors: &mut Errors) -> Vec<Item> {
        let knows_value = self.manifest.is_none_or(|manifest| manifest.ty(VALUE).is_some());
        let mut items = Vec::new();
        for (key, span) in &self.used {
            let variable = &self.owners[key];
            let typed = self.types.get(key);
            let (mut ty, origin) = typed.map_or((VALUE, Origin::Node(*span)), |typed| (&typed.ty, typed.origin));
            let mut value = first_value(ty, self.manifest);
            if matches!(origin, Origin::Declared | Origin::Blackboard) {
                continue;
            }
            let is_untyped = ty == VALUE && !knows_value;
            if origin != Origin::Global && (is_untyped || value.is_none()) {
                errors.push(undeclarable(variable, ty, *span));
                // A stand-in keeps its uses from being reported as unknown keys.
                ty = "bool";
                value = Some("false".into());
            }
            let tokens = |text: &str| Expr::from_text(text, *span).unwrap_or_default();
            let key = Key {
                name: Name::new(key, *span),
                ty: tokens(ty),
                value: value.as_deref().map(tokens),
                attributes: Vec::new(),
            };
            let is_global = origin == Origin::Global;
            let kind = if is_global { ItemKind::Global(Key { value: None, ..key }) } else { ItemKind::Let(key) };
            let description = descriptions.get(variable).map_or("", String::as_str);
            items.push(Item { docs: docs(description), kind, extent: Extent(*span) });
        }
        items
    }
}

fn undeclarable(variable: &str, ty: &str, span: Span) -> Error {
    let (cause, remedy) = match ty {
        VALUE => ("has no type".into(), "list `bt_script::behavior3::Values` under the dictionary's `includes`"),
        _ => (format!("holds `{ty}`, which has no first value"), "make the port that writes it an `Option`"),
    };
    let error = Error::new(span, format!("the variable `{variable}` {cause}"));
    error.help(format!("put it on the blackboard, or {remedy}"))
}

fn conflict(name: &str, port: &Port, span: Span, other: &Typed, sources: &Sources) -> Error {
    let place = match other.origin {
        Origin::Declared => "in its declaration".into(),
        Origin::Blackboard => "on the blackboard".into(),
        Origin::Global => "on the global blackboard".into(),
        Origin::Node(span) => {
            let place = sources.place(span).map(|place| place.to_string());
            format!("in {} at {}", label(span, sources).unwrap_or_default(), place.unwrap_or_default())
        }
    };
    let message =
        format!("the variable `{name}` is `{}` for the port `{}`, but `{}` {place}", port.ty, port.name, other.ty);
    Error::new(span, message).help("give the two one type, or use two variables")
}
