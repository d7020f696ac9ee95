//! Matches a built-in node's arguments to its parameters.

use std::collections::HashSet;

use super::message;
use super::scope::Scope;
use crate::ast::{self, Arg, Flow, Name, Path};
use crate::catalogue::{Bound, Children, Param, ParamKind, Row};
use crate::expr::Expr;
use crate::ir::Binding;
use crate::literal::Literal;
use crate::token::Kind;
use crate::{Error, Errors, did_you_mean, quoted_list};

/// The most arguments of one node, which keeps the checks that compare them quick.
const MAX_ARGUMENTS: usize = 64;

/// Checks what holds for any node's arguments, and says whether it does.
pub(super) fn check_order(args: &[Arg], errors: &mut Errors) -> bool {
    if let Some(surplus) = args.get(MAX_ARGUMENTS) {
        errors.push(Error::new(surplus.span(), format!("a node takes at most {MAX_ARGUMENTS} arguments")));
        return false;
    }
    let mut named = HashSet::new();
    let mut sound = true;
    for (index, arg) in args.iter().enumerate() {
        let earlier = || args[..index].iter().filter(|earlier| earlier.flow == arg.flow);
        let overlaps = |other: &Arg| other.value.0.iter().zip(&arg.value.0).all(|(a, b)| a.text == b.text);
        let error = match &arg.port {
            Some(port) if !named.insert(port.as_str()) => given_twice(port),
            None if earlier().any(|earlier| earlier.port.is_some()) => {
                Error::new(arg.span(), "this value has no port name, but follows one that has")
                    .help("move it before the named ones, or name its port")
            }
            _ if arg.flow == Flow::Out && earlier().any(overlaps) => {
                Error::new(arg.value.span(), format!("`{}` is written twice by this node", arg.value))
                    .help("give each written port a key of its own")
            }
            _ => continue,
        };
        errors.push(error);
        sound = false;
    }
    sound
}

pub(super) fn arguments(
    row: &'static Row,
    path: &Path,
    node: &ast::Node,
    scope: &Scope<'_>,
    errors: &mut Errors,
) -> Option<Bound> {
    let mut bound = Bound::empty(row, node.path.span(), node.enabled_children().count());
    bound.event = path.generics.clone().unwrap_or_default();
    if !check_order(&node.args, errors) {
        return None;
    }
    if let Some(error) = known_slip(row, &bound.event, &node.args) {
        errors.push(error);
        return None;
    }
    let mut sound = errors.keep(check_event(&bound)).is_some();
    for arg in &node.args {
        sound &= errors.keep(argument(&mut bound, arg, scope)).is_some();
    }
    // A misspelt or misplaced argument leaves its parameter empty, which is the same mistake.
    let missing = row.params.iter().zip(&bound.values).find(|(param, value)| param.required && value.is_none());
    if let Some((param, _)) = missing.filter(|_| sound) {
        let arrow = if param.kind == ParamKind::Written { "=> " } else { "" };
        let error = Error::new(bound.span, format!("`{}` needs `{arrow}{}`", row.name, param.name));
        let may_be_users = node.args.is_empty() && row.children == Children::None && !row.name.contains("::");
        let hint = may_be_users.then(|| format!("; a node of yours with this name is `r#{}`", row.name));
        errors.push(error.help(usage(row) + &hint.unwrap_or_default()));
        return None;
    }
    sound.then_some(bound)
}

fn given_twice(port: &Name) -> Error {
    Error::new(port.span, format!("`{}` is given twice", port.text)).help("remove one of them")
}

pub(super) fn usage(row: &Row) -> String {
    format!("it is written `{}`", row.usage())
}

/// Finds `WaitFor(Ping)` and `Let(key, 5)`, which would otherwise be told to write to a type or a literal.
fn known_slip(row: &Row, event: &Expr, args: &[Arg]) -> Option<Error> {
    let is_plain = |arg: &Arg| arg.port.is_none() && arg.flow == Flow::In;
    match args {
        [ty] if row.event && event.0.is_empty() && is_plain(ty) && ty.value.key_positions().is_empty() => {
            let error = Error::new(ty.span(), format!("the type of the event follows `{}::`", row.name));
            // A variant is a value, of the type before it.
            let written = ty.value.to_string();
            let help = match written.split_once("::").filter(|(owner, _)| owner.starts_with(char::is_uppercase)) {
                Some((owner, _)) => format!("write `{}::<{owner}>(is: {})`", row.name, ty.value),
                None if ty.value.literal().is_some() => usage(row),
                None => format!("write `{}::<{}>`", row.name, ty.value),
            };
            Some(error.help(help))
        }
        [key, value]
            if row.name == "Let" && args.iter().all(is_plain) && key.value.is_place() && !value.value.is_place() =>
        {
            let error = Error::new(key.span(), "`Let` takes the value, and then the key");
            Some(error.help(format!("write `Let({}, => {})`", value.value, key.value)))
        }
        _ => None,
    }
}

fn check_event(bound: &Bound) -> Result<(), Error> {
    let (span, problem) = match (bound.row.event, bound.event.0.is_empty()) {
        (true, false) if bound.event.literal().is_some() => (bound.event.span(), "takes the type of its event"),
        (true, true) => (bound.span, "needs the type of its event"),
        (false, false) => (bound.event.span(), "takes no type"),
        _ => return Ok(()),
    };
    Err(Error::new(span, format!("`{}` {problem}", bound.row.name)).help(usage(bound.row)))
}

fn argument(bound: &mut Bound, arg: &Arg, scope: &Scope<'_>) -> Result<(), Error> {
    let index = match &arg.port {
        Some(port) => named(bound, port)?,
        None => positional(bound, arg)?,
    };
    let param = &bound.row.params[index];
    check_flow(bound.row, param, arg)?;
    check_kind(bound.row, param, &arg.value)?;
    let value = scope.operand(&arg.value, arg.flow == Flow::Out)?;
    if let Flow::Let(name, ty) = &arg.flow {
        if bound.bindings.iter().any(|earlier| earlier.name == *name) {
            return Err(Error::new(name.span, format!("the key `{}` is declared twice", name.text)));
        }
        let length = value.expr.0.len();
        let unwrap = length > 1 && value.expr.0[length - 1].is("?");
        let value = value.slice(0..length - usize::from(unwrap));
        bound.bindings.push(Binding { name: name.clone(), ty: ty.clone(), value, unwrap });
    } else if param.kind == ParamKind::Message {
        bound.message = message::pieces(&arg.value, scope)?;
    }
    bound.values[index] = Some(value);
    Ok(())
}

fn named(bound: &Bound, port: &Name) -> Result<usize, Error> {
    let row = bound.row;
    match row.params.iter().position(|param| param.name == port.as_str()) {
        Some(index) if bound.values[index].is_none() => Ok(index),
        Some(_) => Err(given_twice(port)),
        None => {
            let help = did_you_mean(port.as_str(), row.params.iter().map(|param| param.name));
            let error = Error::new(port.span, format!("`{}` has no parameter `{}`", row.name, port.text));
            Err(error.help(help.unwrap_or_else(|| usage(row))))
        }
    }
}

/// The first free parameter that suits the argument. Failing that, a required one whose `=>` is the mistake.
fn positional(bound: &Bound, arg: &Arg) -> Result<usize, Error> {
    let row = bound.row;
    let is_free = |index: usize| bound.values[index].is_none() || row.params[index].kind == ParamKind::Bindings;
    let free = || row.params.iter().enumerate().filter(|&(index, _)| is_free(index));
    let suited = free().find(|(_, param)| !param.needs_name && check_flow(row, param, arg).is_ok());
    let near_miss = || free().find(|(_, param)| param.required || param.kind == ParamKind::Written);
    suited.or_else(near_miss).map(|(index, _)| index).ok_or_else(|| {
        let message = match row.params {
            [] => format!("`{}` takes no arguments", row.name),
            _ => format!("`{}` has no parameter left for this argument", row.name),
        };
        Error::new(arg.span(), message).help(usage(row))
    })
}

fn check_flow(row: &Row, param: &Param, arg: &Arg) -> Result<(), Error> {
    let node = row.name;
    let port = param.name;
    let value = &arg.value;
    let (message, help) = match (param.kind, &arg.flow) {
        (ParamKind::Written, Flow::Out) | (ParamKind::Bindings, Flow::Let(..)) => return Ok(()),
        (ParamKind::Bindings, _) => (format!("`{node}` declares a key"), usage(row)),
        (_, Flow::Let(..)) => ("only `With` declares a key among its arguments".into(), usage(row)),
        (ParamKind::Written, Flow::In) => {
            let key = Expr(value.0.iter().skip_while(|token| token.is("&") || token.is("mut")).cloned().collect());
            if row.event && !key.is_place() {
                let error = Error::new(arg.span(), format!("`{node}` takes the event to hear by the name `is`"));
                return Err(error.help(format!("write `is: {value}`")));
            }
            let help = if key.is_place() { format!("write `=> {key}`") } else { usage(row) };
            (format!("`{node}` writes to `{port}`, which needs `=>`"), help)
        }
        (_, Flow::Out) => (format!("`{node}` only reads `{port}`"), "remove the `=>`".into()),
        (_, Flow::In) => return Ok(()),
    };
    Err(Error::new(arg.span(), message).help(help))
}

fn check_kind(row: &Row, param: &Param, value: &Expr) -> Result<(), Error> {
    let name = param.name;
    let refuse = |message: String| Err(Error::new(value.span(), message));
    let is = |word: &str| value.lone().is_some_and(|token| token.is(word));
    match (param.kind, value.signed_literal()) {
        (ParamKind::Duration, Some((_, Literal::Int(..)))) => {
            let error = Error::new(value.span(), format!("`{}({value})` has no unit", row.name));
            Err(error.help(format!("write `{value}ms` or `{value}s`; the units are `us`, `ms`, `s`, `min` and `h`")))
        }
        (ParamKind::Duration, Some((true, Literal::Duration(_)))) => {
            refuse("a duration literal cannot be negative".into())
        }
        (ParamKind::Count, Some((_, Literal::Int(..)))) => Ok(()),
        (ParamKind::Count, Some(_)) => refuse(format!("`{name}` is a whole number, and `{value}` is not")),
        (ParamKind::Flag(_), _) if !is("true") && !is("false") => {
            refuse(format!("`{name}` is written `true` or `false`"))
        }
        (ParamKind::Integer, _) if value.integer().is_none() => {
            refuse(format!("`{name}` is written as a whole number"))
        }
        (ParamKind::Text | ParamKind::Message, _) if value.text().is_none() => {
            match value.lone().map(|token| Literal::parse(&token.text)) {
                Some(Err(cause)) if value.0[0].text.starts_with('"') => refuse(cause),
                _ => refuse(format!("`{name}` is written as text in double quotes")),
            }
        }
        (ParamKind::Choice(words), _) => {
            let last = value.0.last().map_or("", |token| token.name());
            let is_path = value.0.iter().all(|token| token.kind == Kind::Ident || token.is(":"));
            if words.contains(&last) && is_path {
                return Ok(());
            }
            let error = Error::new(value.span(), format!("`{name}` is one of {}", quoted_list(words.iter().copied())));
            Err(error.maybe_help(did_you_mean(last, words.iter().copied())))
        }
        _ => Ok(()),
    }
}
