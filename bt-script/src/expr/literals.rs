//! Literals and lists, whose types depend on where they stand.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use bt_lang::Error;
use bt_lang::literal::Literal;
use bt_lang::token::{Span, Token};

use super::check::Checker;
use super::code::{Code, Step};
use super::syntax::{Form, Syntax};
use crate::limits::MAX_STATIC_TEXT;
use crate::types::scalar::{Prim, Scalar};
use crate::types::ty::{ListKind, Ty};

impl Checker<'_> {
    pub(super) fn scalar(&self, value: Scalar, prim: Prim, span: Span) -> Code {
        self.registry.code(Step::Scalar(value), Vec::new(), Ty::Prim(prim), span)
    }

    fn constant<T: Send + Sync + 'static>(&self, value: T, ty: Ty, span: Span) -> Code {
        self.registry.code(Step::Constant(Arc::new(Box::new(Some(value)))), Vec::new(), ty, span)
    }

    pub(super) fn literal(&self, token: &Token, negative: bool, hint: Option<&Ty>, span: Span) -> Result<Code, Error> {
        if token.is("true") || token.is("false") {
            return Ok(self.scalar(Scalar::Bool(token.is("true")), Prim::Bool, span));
        }
        let literal = Literal::parse(&token.text).map_err(|cause| Error::new(span, cause))?;
        if matches!(literal, Literal::Int(_, "") | Literal::Float(_, "")) && hint.is_some_and(Ty::is_unknown) {
            return Ok(self.registry.unknown(span));
        }
        let typed = |suffix, wanted: fn(Prim) -> bool, default| match suffix {
            "" => Ok(hint.and_then(|hint| hint.unwrapped().prim()).filter(|&prim| wanted(prim)).unwrap_or(default)),
            _ => Prim::named(suffix).ok_or_else(|| Error::new(span, format!("scripts have no `{suffix}`"))),
        };
        let too_large = |prim: Prim| Error::new(span, format!("this number does not fit `{}`", prim.name()));
        Ok(match literal {
            Literal::Int(digits, suffix) => {
                let prim = typed(suffix, Prim::is_integer, Prim::I32)?;
                let value = i128::try_from(digits).ok().map(|value| if negative { -value } else { value });
                self.scalar(value.and_then(|value| prim.holding(value)).ok_or_else(|| too_large(prim))?, prim, span)
            }
            Literal::Float(digits, suffix) => {
                let prim = typed(suffix, Prim::is_float, Prim::F64)?;
                let digits = format!("{}{digits}", if negative { "-" } else { "" });
                let value =
                    if prim == Prim::F32 { digits.parse().map(Scalar::F32) } else { digits.parse().map(Scalar::F64) };
                let value = value.ok().filter(|value| value.float().is_finite());
                self.scalar(value.ok_or_else(|| too_large(prim))?, prim, span)
            }
            Literal::Char(character) => self.scalar(Scalar::Char(character), Prim::Char, span),
            Literal::Duration(micros) => self.constant(Duration::from_micros(micros), Ty::named("Duration"), span),
            Literal::Text(text) if hint.map(Ty::unwrapped) == Some(&Ty::StaticStr) => {
                let refusal = || Error::new(span, "scripts have used up their room for `&'static str` values");
                // A tree that does not run takes none of that room.
                let text = if self.runs { intern(&text) } else { Some("") };
                let text = text.ok_or_else(|| refusal().help("make the port a `&'a str`"))?;
                self.constant(text, Ty::StaticStr, span)
            }
            Literal::Text(text) => self.constant(text, Ty::Str, span),
        })
    }

    pub(super) fn list(&mut self, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        let hinted = hint.and_then(|hint| hint.unwrapped().element());
        let first = syntax.parts.first().map(|part| self.infer(part, hinted));
        let Some(element) = first.as_ref().map(|first| first.ty.clone()).or(hinted.cloned()) else {
            return Err(Error::new(syntax.span, "the type of this empty list is not known"));
        };
        let others = syntax.parts.iter().skip(1).map(|part| self.exactly(part, &element));
        let parts: Vec<Code> = first.into_iter().chain(others).collect();
        let parts: Vec<Code> = parts.into_iter().map(|part| self.moved(part)).collect();
        let element = Arc::new(element);
        let kind = if let Form::Vec = syntax.form { ListKind::Vec } else { ListKind::Array(parts.len()) };
        let vec = self.registry.ops_or_none(&Ty::List(ListKind::Vec, element.clone()));
        Ok(self.registry.code(Step::List(vec), parts, Ty::List(kind, element), syntax.span))
    }
}

/// Each distinct text is leaked once, so reloading the same script adds nothing.
fn intern(text: &str) -> Option<&'static str> {
    static LEAKED: LazyLock<Mutex<(HashSet<&'static str>, usize)>> = LazyLock::new(Mutex::default);
    let (texts, bytes) = &mut *crate::shared::lock(&LEAKED);
    if !texts.contains(text) && *bytes + text.len() < MAX_STATIC_TEXT {
        *bytes += text.len() + size_of::<&str>();
        texts.insert(Box::leak(text.into()));
    }
    texts.get(text).copied()
}
