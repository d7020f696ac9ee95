//! Finds the types that parts of an expression take from their use, before [`check`](super::check) reads it.
//!
//! As in rustc, a literal starts with an open type, and each use makes two types one. That takes one walk, however late
//! the use comes. Nothing is reported here: where two types differ, both stay as they were, and checking says so.

use std::sync::Arc;

use bt_lang::literal::Literal;
use bt_lang::token::Token;

use super::check::Keys;
use super::operators::operator_function;
use super::syntax::{Form, Syntax};
use super::variables::{Class, Variable, Variables};
use crate::types::function::Function;
use crate::types::registry::Registry;
use crate::types::scalar::Prim;
use crate::types::ty::{ListKind, Ty};

/// Sets [`Syntax::inferred`] throughout `syntax`, which is `wanted` as that type or one that converts to it.
pub(super) fn annotate(registry: &Registry, keys: Keys<'_>, syntax: &Syntax<'_>, wanted: Option<&Ty>) {
    let mut inference = Inference::new(registry, keys);
    let whole = inference.walk(syntax);
    if let Some(wanted) = wanted {
        inference.types.suggest(whole, wanted);
    }
    for (part, variable) in inference.open_parts {
        if let Some(ty) = inference.types.or_default(variable) {
            part.inferred.get_or_init(|| ty);
        }
    }
}

/// The type that `syntax` has wherever it stands, if it has one.
pub(super) fn own_type(registry: &Registry, keys: Keys<'_>, syntax: &Syntax<'_>) -> Option<Ty> {
    let mut inference = Inference::new(registry, keys);
    let whole = inference.walk(syntax);
    inference.types.decided(whole)
}

struct Inference<'a> {
    registry: &'a Registry,
    keys: Keys<'a>,
    types: Variables,
    /// The parts whose type depends on their use.
    open_parts: Vec<(&'a Syntax<'a>, Variable)>,
}

impl<'a> Inference<'a> {
    fn new(registry: &'a Registry, keys: Keys<'a>) -> Self {
        Self { registry, keys, types: Variables::default(), open_parts: Vec::new() }
    }

    fn walk(&mut self, syntax: &'a Syntax<'a>) -> Variable {
        let mut parts = Vec::with_capacity(syntax.parts.len());
        for part in &syntax.parts {
            parts.push(self.walk(part));
        }
        self.combine(syntax, &parts)
    }

    /// Apart from [`Self::walk`], so that the recursion's stack frames are small.
    #[inline(never)]
    fn combine(&mut self, syntax: &'a Syntax<'a>, parts: &[Variable]) -> Variable {
        if let Some(member) = self.registry.member_at(syntax) {
            return self.apply(Some(&member.signature), &parts[1..]);
        }
        match &syntax.form {
            Form::Literal(token) => self.literal(syntax, token),
            Form::Key(key, token) => self.types.known(&(self.keys)(*key, token).map_or(Ty::Unknown, |key| key.ty)),
            // One of the script's own constants.
            Form::Path(_) if syntax.inferred.get().is_some() => {
                self.types.known(syntax.inferred.get().unwrap_or(&Ty::Unknown))
            }
            Form::Path(path) if path == "None" => {
                let inner = self.types.open(Class::Any);
                let option = self.types.option(inner);
                self.note(syntax, option)
            }
            Form::Path(path) => self.apply(self.registry.function_ending(path), &[]),
            Form::Call(path) => self.call(syntax, path, parts),
            Form::Method(name) => self.method(syntax, name.name(), parts),
            Form::Field(name) => {
                let owner = self.types.decided(parts[0]);
                let field = owner.and_then(|owner| self.registry.fields_of(&owner.to_string())?.get(*name));
                self.types.known(field.map_or(&Ty::Unknown, |(_, ty)| ty))
            }
            Form::Index => self.index(parts[0], parts[1]),
            Form::Unary(operator) if matches!(*operator, "&" | "*") || self.is_primitive(parts[0]) => parts[0],
            Form::Unary(operator) => self.overloaded(if *operator == "-" { "neg" } else { "not" }, parts),
            Form::Binary(operator) => self.binary(operator, parts[0], parts[1]),
            Form::Cast(ty) => self.cast(&syntax.parts[0], parts[0], ty),
            Form::If => self.types.unify_all(&parts[1..]),
            Form::Array | Form::Vec => {
                let kind = if let Form::Vec = syntax.form { ListKind::Vec } else { ListKind::Array(parts.len()) };
                let element = self.types.unify_all(parts);
                let list = self.types.list(kind, element);
                if parts.is_empty() { self.note(syntax, list) } else { list }
            }
        }
    }

    fn note(&mut self, syntax: &'a Syntax<'a>, variable: Variable) -> Variable {
        self.open_parts.push((syntax, variable));
        variable
    }

    fn open(&mut self, syntax: &'a Syntax<'a>, class: Class) -> Variable {
        let variable = self.types.open(class);
        self.note(syntax, variable)
    }

    fn literal(&mut self, syntax: &'a Syntax<'a>, token: &Token) -> Variable {
        let ty = match Literal::parse(&token.text) {
            _ if token.is("true") || token.is("false") => Ty::BOOL,
            Ok(Literal::Int(_, "")) => return self.open(syntax, Class::Integer),
            Ok(Literal::Float(_, "")) => return self.open(syntax, Class::Float),
            Ok(Literal::Text(_)) => return self.open(syntax, Class::Text),
            Ok(Literal::Int(_, suffix) | Literal::Float(_, suffix)) => {
                Prim::named(suffix).map_or(Ty::Unknown, Ty::Prim)
            }
            Ok(Literal::Char(_)) => Ty::Prim(Prim::Char),
            Ok(Literal::Duration(_)) => Ty::named("Duration"),
            Err(_) => Ty::Unknown,
        };
        self.types.known(&ty)
    }

    fn apply(&mut self, function: Option<&Arc<Function>>, arguments: &[Variable]) -> Variable {
        let params = function.and_then(|function| function.params.as_deref()).unwrap_or_default();
        for (index, &argument) in arguments.iter().enumerate() {
            self.types.require(argument, params.get(index).unwrap_or(&Ty::Unknown));
        }
        self.types.known(function.map_or(&Ty::Unknown, |function| &function.returns))
    }

    fn call(&mut self, syntax: &'a Syntax<'a>, path: &str, arguments: &[Variable]) -> Variable {
        if let Some(function) = self.registry.function_at(path) {
            return self.apply(Some(function), arguments);
        }
        let mut segments = path.rsplit("::");
        match (segments.next(), segments.next(), arguments) {
            (Some("Some"), None, &[value]) => {
                // Of the types that a text literal may have, this is the one that an `Option` can hold.
                if self.types.class(value) == Some(Class::Text) {
                    self.types.require(value, &Ty::StaticStr);
                }
                self.types.option(value)
            }
            (Some("new"), Some("String"), []) | (Some("from"), Some("String"), [_]) => self.types.known(&Ty::String),
            (Some("new"), Some("Vec" | "HashMap" | "BTreeMap"), []) => self.open(syntax, Class::Any),
            _ => self.apply(self.registry.function_ending(path), arguments),
        }
    }

    fn method(&mut self, syntax: &'a Syntax<'a>, name: &str, parts: &[Variable]) -> Variable {
        let registry = self.registry;
        let receiver = parts[0];
        let class = self.types.class(receiver);
        // Rust finds a trait's method before it knows which integer has it.
        if class == Some(Class::Integer) && matches!(name, "min" | "max" | "clamp") {
            return self.types.unify_all(parts);
        }
        // A number's other methods decide its type.
        let candidates = self.types.candidates(receiver);
        let own = candidates.iter().find_map(|ty| registry.function_at(&format!("{ty}::{name}")));
        if own.is_some() || candidates == [Ty::Unknown] {
            return self.apply(own, parts);
        }
        let inner = self.types.inner(receiver);
        match (name, &parts[1..], inner) {
            ("clone", [], _) => receiver,
            ("to_string" | "to_owned", [], _) => self.types.known(&Ty::String),
            ("into", [], _) => self.open(syntax, Class::Any),
            ("len", [], _) => self.types.known(&Ty::USIZE),
            ("is_empty" | "is_some" | "is_none", [], _) => self.types.known(&Ty::BOOL),
            ("contains", &[item], Some(element)) => {
                self.types.unify(element, item);
                self.types.known(&Ty::BOOL)
            }
            ("unwrap", [], Some(value)) => value,
            ("unwrap_or", &[default], Some(value)) => self.types.unify_all(&[value, default]),
            _ => self.types.open(Class::Any),
        }
    }

    fn index(&mut self, owner: Variable, index: Variable) -> Variable {
        if let Some(element) = self.types.inner(owner) {
            self.types.require(index, &Ty::USIZE);
            return element;
        }
        let Some(Ty::Map(_, key, value)) = self.types.decided(owner) else { return self.apply(None, &[index]) };
        self.types.require(index, &key);
        self.types.known(&value)
    }

    /// Whether Rust's own operators apply to it, as far as is known.
    fn is_primitive(&self, variable: Variable) -> bool {
        self.types.class(variable).is_some() || matches!(self.types.decided(variable), Some(Ty::Prim(_) | Ty::Unknown))
    }

    fn binary(&mut self, operator: &str, left: Variable, right: Variable) -> Variable {
        let Some((_, name)) = operator_function(operator) else {
            self.types.unify(left, right);
            return self.types.known(&Ty::BOOL);
        };
        if !self.is_primitive(left) || !self.is_primitive(right) {
            return self.overloaded(name, &[left, right]);
        }
        // A shift's two sides may be different integers.
        if matches!(operator, "<<" | ">>") { left } else { self.types.unify_all(&[left, right]) }
    }

    /// An operator that the dictionary lists as `Type::name`, perhaps for several types of its other side.
    fn overloaded(&mut self, name: &str, parts: &[Variable]) -> Variable {
        let registry = self.registry;
        let others = parts.get(1).map(|&right| self.types.candidates(right));
        let owners = self.types.candidates(parts[0]);
        let function = owners.iter().find_map(|owner| {
            let listed = registry.functions.get(&format!("{owner}::{name}"))?;
            let taking = |other: Option<&Ty>| {
                listed.iter().rfind(|function| function.params.as_ref().is_some_and(|params| params.get(1) == other))
            };
            others.as_ref().map_or_else(|| taking(None), |others| others.iter().find_map(|other| taking(Some(other))))
        });
        // A side such as `[1, 2]` or `None` has no candidates of the right type, so it tries the operator's last.
        let function = function.or_else(|| registry.function_at(&format!("{}::{name}", owners.first()?)));
        match function {
            Some(_) => self.apply(function, parts),
            None => self.types.open(Class::Any),
        }
    }

    /// rustc passes a cast's type down to a literal through `-` and `!`, but through nothing else.
    fn cast(&mut self, mut syntax: &Syntax<'_>, value: Variable, ty: &Token) -> Variable {
        let target = Prim::named(&ty.text);
        while let Form::Unary("-" | "!") = syntax.form {
            syntax = &syntax.parts[0];
        }
        if let (Form::Literal(_), Some(target)) = (&syntax.form, target) {
            self.types.require(value, &Ty::Prim(if target == Prim::Char { Prim::U8 } else { target }));
        }
        self.types.known(&target.map_or(Ty::Unknown, Ty::Prim))
    }
}
