//! Constants, functions and methods.

use std::sync::Arc;

use bt_lang::token::{Span, Token};
use bt_lang::{Error, did_you_mean};

use super::check::Checker;
use super::code::{Code, Step};
use super::syntax::Syntax;
use crate::types::function::Function;
use crate::types::registry::Knowledge;
use crate::types::scalar::{Prim, Scalar};
use crate::types::ty::{ListKind, Ty};

impl Checker<'_> {
    /// The function or constant at `path`, which may have modules before it.
    fn listed(&self, path: &str, kind: &str, span: Span) -> Result<Option<Arc<Function>>, Error> {
        match self.registry.function_ending(path) {
            Some(function) => Ok(Some(function.clone())),
            None if self.registry.knowledge == Knowledge::Nothing => Ok(None),
            None => {
                let error = Error::new(span, format!("the dictionary has no {kind} `{path}`"));
                let usual =
                    (kind == "function").then(|| "the program adds it to `functions` in its `dictionary!`".into());
                Err(error.maybe_help(did_you_mean(path, self.registry.functions.keys().map(String::as_str)).or(usual)))
            }
        }
    }

    pub(super) fn path(&mut self, path: &str, hint: Option<&Ty>, span: Span) -> Result<Code, Error> {
        if let Some(constant) = self.constants.and_then(|named| named(path)) {
            return Ok(Code { span, ..constant });
        }
        if path == "None" {
            return match hint {
                Some(ty @ (Ty::Option(_) | Ty::Unknown)) => Ok(self.empty(ty.clone(), span)),
                Some(ty) => Err(Error::new(span, format!("expected `{ty}`, found `None`"))),
                None => Err(Error::new(span, "the type of this `None` is not known")),
            };
        }
        // A variant that lacks its type is the likeliest slip.
        let in_full = hint.map(|hint| format!("{}::{path}", hint.unwrapped()));
        let variant = in_full.filter(|full| self.registry.functions.contains_key(full));
        let help = variant.map(|full| format!("write `{full}`"));
        match self.listed(path, "constant", span).map_err(|error| error.maybe_help(help))? {
            Some(function) if function.params.is_some() => {
                Err(Error::new(span, format!("`{path}` is a function")).help(format!("call it: `{path}(..)`")))
            }
            Some(constant) => Ok(self.called(&constant, Vec::new(), span)),
            None => Ok(self.registry.unknown(span)),
        }
    }

    pub(super) fn call(&mut self, path: &str, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        let span = syntax.span;
        if let Some(function) = self.registry.function_at(path) {
            return self.apply(path, Some(function.clone()), None, syntax);
        }
        let mut segments = path.rsplit("::");
        let wanted = hint.map(Ty::unwrapped);
        let fits_vec = |ty: &Ty| matches!(ty, Ty::List(ListKind::Vec | ListKind::Bounded(_), _) | Ty::Unknown);
        match (segments.next(), segments.next(), syntax.parts.as_slice(), wanted) {
            (Some("Some"), None, [value], inner) => {
                let value = self.infer(value, inner);
                let value = self.moved(value);
                Ok(self.some(value, span))
            }
            (Some("new"), Some("String"), [], _) => Ok(self.empty(Ty::String, span)),
            (Some("new"), Some("Vec"), [], Some(ty)) if fits_vec(ty) => Ok(self.empty(ty.clone(), span)),
            (Some("new"), Some("HashMap" | "BTreeMap"), [], Some(ty @ (Ty::Map(..) | Ty::Unknown))) => {
                Ok(self.empty(ty.clone(), span))
            }
            (Some("from"), Some("String"), [text], _) => {
                let text = self.infer(text, None);
                let text = if text.ty.is_text() { self.moved(text) } else { self.require(text, &Ty::Str) };
                self.stringify(text, span)
            }
            _ => {
                let function = self.listed(path, "function", span)?;
                self.apply(path, function, None, syntax)
            }
        }
    }

    fn empty(&self, ty: Ty, span: Span) -> Code {
        self.registry.code(Step::Default, Vec::new(), ty, span)
    }

    pub(super) fn called(&self, function: &Arc<Function>, parts: Vec<Code>, span: Span) -> Code {
        self.registry.code(Step::Call(function.clone()), parts, function.returns.clone(), span)
    }

    pub(super) fn some(&self, value: Code, span: Span) -> Code {
        let ty = Ty::Option(Arc::new(value.ty.clone()));
        self.registry.code(Step::Some, vec![value], ty, span)
    }

    /// Calls `function` on the parts of `syntax`, of which a `receiver` has been checked already.
    fn apply(
        &mut self,
        name: &str,
        function: Option<Arc<Function>>,
        mut receiver: Option<Code>,
        syntax: &Syntax<'_>,
    ) -> Result<Code, Error> {
        let span = syntax.span;
        let checked = usize::from(receiver.is_some());
        let Some(function) = function else {
            syntax.parts[checked..].iter().for_each(|part| drop(self.infer(part, Some(&Ty::Unknown))));
            return Ok(self.registry.unknown(span));
        };
        let Some(params) = &function.params else {
            return Err(Error::new(span, format!("`{name}` is a constant, and is not called")));
        };
        if params.len() != syntax.parts.len() {
            let wanted = params.iter().skip(checked).map(Ty::to_string).collect::<Vec<_>>().join(", ");
            let given = syntax.parts.len() - checked;
            return Err(Error::new(span, format!("`{name}` takes ({wanted}), but is given {given} values")));
        }
        let mut argument = |(index, (part, ty)): (usize, (&Syntax<'_>, &Ty))| {
            if index == 0 && function.borrows_first {
                let value = receiver.take().unwrap_or_else(|| self.borrowed(part, ty));
                return self.lent(value, ty);
            }
            let value = receiver.take().unwrap_or_else(|| self.infer(part, Some(ty)));
            let value = self.require(value, ty);
            self.moved(value)
        };
        let parts = syntax.parts.iter().zip(params).enumerate().map(&mut argument).collect();
        Ok(self.called(&function, parts, span))
    }

    fn stringify(&self, value: Code, span: Span) -> Result<Code, Error> {
        if !self.registry.implements(&value.ty, "Display") {
            let message = format!("`{}` cannot be turned into text: it lacks `Display`", value.ty);
            return Err(Error::new(value.span, message));
        }
        Ok(self.registry.code(Step::ToString, vec![value], Ty::String, span))
    }

    pub(super) fn method(&mut self, name: &Token, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        let span = syntax.span;
        let registry = self.registry;
        let receiver = self.infer(&syntax.parts[0], None);
        let ty = receiver.ty.clone();
        if let Some(function) = registry.function_at(&format!("{ty}::{}", name.name())) {
            return self.apply(name.name(), Some(function.clone()), Some(receiver), syntax);
        }
        let has_length = ty.is_text() || matches!(ty, Ty::List(..) | Ty::Map(..));
        let test = |step, part| registry.code(step, vec![part], Ty::BOOL, span);
        match (name.name(), &syntax.parts[1..], &ty) {
            (_, _, Ty::Unknown) => self.apply("", None, Some(receiver), syntax),
            ("clone", [], _) if !matches!(ty, Ty::Str | Ty::List(ListKind::Slice, _)) => {
                Ok(registry.code(Step::Clone, vec![receiver], ty, span))
            }
            ("to_string", [], _) => self.stringify(receiver, span),
            ("to_owned", [], _) if ty.is_text() => self.stringify(receiver, span),
            ("into", [], _) if ty.is_text() && hint.map(Ty::unwrapped) == Some(&Ty::String) => {
                let receiver = self.moved(receiver);
                self.stringify(receiver, span)
            }
            ("len", [], _) if has_length => Ok(registry.code(Step::Len, vec![receiver], Ty::USIZE, span)),
            ("is_empty", [], _) if has_length => {
                let length = registry.code(Step::Len, vec![receiver], Ty::USIZE, span);
                let zero = self.scalar(Scalar::Int(0), Prim::Usize, span);
                self.comparison("==", length, zero, span)
            }
            ("contains", [item], Ty::List(_, element)) => {
                let item = self.borrowed(item, element);
                let item = self.require(item, element);
                self.contains(receiver, item, span)
            }
            ("is_some", [], Ty::Option(_)) => Ok(test(Step::IsSome, receiver)),
            ("is_none", [], Ty::Option(_)) => Ok(test(Step::Not, test(Step::IsSome, receiver))),
            ("unwrap", [], Ty::Option(inner)) => {
                Ok(registry.code(Step::Unwrap, vec![self.moved(receiver)], Ty::clone(inner), span))
            }
            ("unwrap_or", [default], Ty::Option(inner)) => {
                let default = self.exactly(default, inner);
                Ok(registry.code(Step::Unwrap, vec![self.moved(receiver), self.moved(default)], Ty::clone(inner), span))
            }
            (method, ..) => {
                let prefix = format!("{ty}::");
                let methods = registry.functions.keys().filter_map(|path| path.strip_prefix(&prefix));
                let error = Error::new(name.span, format!("`{ty}` has no method `{method}` that scripts can call"));
                Err(error.maybe_help(did_you_mean(method, methods)))
            }
        }
    }

    pub fn contains(&self, list: Code, item: Code, span: Span) -> Result<Code, Error> {
        self.require_comparable(list.ty.element().unwrap_or(&Ty::Unknown), &item, false)?;
        Ok(self.registry.code(Step::Contains, vec![list, item], Ty::BOOL, span))
    }
}
