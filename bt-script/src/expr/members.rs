//! Checks `cx.field` and `cx.method(..)`.

use std::sync::Arc;

use bt_lang::ir::KeyRef;
use bt_lang::token::Span;
use bt_lang::{Error, did_you_mean};

use super::check::Checker;
use super::code::{Code, Step};
use super::syntax::{Form, Syntax};
use crate::types::member::Member;
use crate::types::registry::{Knowledge, Registry};
use crate::types::ty::Ty;

/// The names after `cx`, if `syntax` is a field or a method of it, or of one of its fields.
fn names_after_cx<'a>(syntax: &Syntax<'a>) -> Option<Vec<&'a str>> {
    let name = match syntax.form {
        Form::Field(name) => name,
        Form::Method(name) => name.name(),
        _ => return None,
    };
    let owner = &syntax.parts[0];
    let mut names = match owner.form {
        Form::Key(KeyRef::Context, _) => Vec::new(),
        Form::Field(_) => names_after_cx(owner)?,
        _ => return None,
    };
    names.push(name);
    Some(names)
}

impl Registry {
    /// The member of the context that all of `syntax` names.
    pub(super) fn member_at(&self, syntax: &Syntax<'_>) -> Option<&Arc<Member>> {
        self.members.get(&names_after_cx(syntax)?.join("."))
    }

    /// The error for `names`, none of whose beginnings is a member.
    fn no_such_member(&self, names: &[&str], span: Span) -> Error {
        let listed = || self.members.keys().map(String::as_str);
        let first_within = |path: &str| listed().find(|listed| listed.starts_with(&format!("{path}.")));
        // The mistake is in the first name with which no listed path goes on.
        let length = (1..names.len()).find(|&length| first_within(&names[..length].join(".")).is_none());
        let length = length.unwrap_or(names.len());
        let path = names[..length].join(".");
        let beginning = |listed: &'_ str| listed.match_indices('.').nth(length - 1).map_or(listed.len(), |(at, _)| at);
        let help = first_within(&path)
            .map(|part| format!("it has parts of it, such as `cx.{part}`"))
            .or_else(|| did_you_mean(&path, listed().map(|listed| &listed[..beginning(listed)])))
            .unwrap_or_else(|| "the program adds it to `cx` in its `dictionary!`".into());
        Error::new(span, format!("the dictionary has no `cx.{path}`")).help(help)
    }
}

impl Checker<'_> {
    /// `None` unless `syntax` is a member of the context, or is meant for one.
    #[inline(never)]
    pub(super) fn member(&mut self, syntax: &Syntax<'_>) -> Option<Result<Code, Error>> {
        let registry = self.registry;
        let names = names_after_cx(syntax)?;
        let path = names.join(".");
        if let Some(member) = registry.members.get(&path) {
            return Some(self.ask(&path, member, syntax));
        }
        // What follows a member belongs to that member's type.
        if (1..names.len()).any(|length| registry.members.contains_key(&names[..length].join("."))) {
            return None;
        }
        // The arguments may have mistakes of their own.
        syntax.parts[1..].iter().for_each(|part| drop(self.infer(part, Some(&Ty::Unknown))));
        Some(match registry.knowledge {
            Knowledge::Nothing => Ok(registry.unknown(syntax.span)),
            _ => Err(registry.no_such_member(&names, syntax.span)),
        })
    }

    fn ask(&mut self, path: &str, member: &Arc<Member>, syntax: &Syntax<'_>) -> Result<Code, Error> {
        let span = syntax.span;
        let arguments = &syntax.parts[1..];
        let params = match (&member.signature.params, &syntax.form) {
            (None, Form::Field(_)) => &[][..],
            (Some(params), Form::Method(_)) => params,
            (None, _) => return Err(Error::new(span, format!("`cx.{path}` is a field, and is not called"))),
            (Some(params), _) => {
                let help = format!("call it: `cx.{path}({})`", if params.is_empty() { "" } else { ".." });
                return Err(Error::new(span, format!("`cx.{path}` is a method")).help(help));
            }
        };
        if params.len() != arguments.len() {
            let written = |(ty, &borrows): (&Ty, &bool)| format!("{}{ty}", if borrows { "&" } else { "" });
            let wanted = params.iter().zip(&member.borrows).map(written).collect::<Vec<_>>().join(", ");
            let given = arguments.len();
            return Err(Error::new(span, format!("`cx.{path}` takes ({wanted}), but is given {given} values")));
        }
        let mut parts = Vec::new();
        for ((argument, ty), &borrows) in arguments.iter().zip(params).zip(&member.borrows) {
            let value = if borrows { self.borrowed(argument, ty) } else { self.exactly(argument, ty) };
            parts.push(if borrows { self.lent(value, ty) } else { self.moved(value) });
        }
        Ok(self.registry.code(Step::Ask(member.clone()), parts, member.signature.returns.clone(), span))
    }

    /// `*reference`. The interpreter sees through references, so this is only for the sake of the compiled tree.
    pub(super) fn dereference(&mut self, reference: &Syntax<'_>, span: Span) -> Result<Code, Error> {
        let value = self.infer(reference, None);
        if value.is_reference() || value.ty.is_unknown() {
            return Ok(value);
        }
        Err(Error::new(span, "`*` stands only before a reference that `cx` gives").help("remove the `*`"))
    }
}
