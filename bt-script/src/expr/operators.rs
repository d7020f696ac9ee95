//! Unary and binary operators, and `as`.

use bt_lang::Error;
use bt_lang::literal::Literal;
use bt_lang::token::{Span, Token};

use super::check::{Checker, mismatch};
use super::code::{Code, Step};
use super::syntax::{Form, Syntax};
use crate::types::scalar::{Arithmetic, Prim};
use crate::types::ty::Ty;

fn is_number_literal(syntax: &Syntax<'_>) -> bool {
    matches!(syntax.form, Form::Literal(token) if matches!(Literal::parse(&token.text), Ok(Literal::Int(..) | Literal::Float(..))))
}

/// Whether it is made of numbers alone, and so is the likelier side to be at fault.
fn is_only_literals(syntax: &Syntax<'_>) -> bool {
    let is_operator = matches!(syntax.form, Form::Unary(_) | Form::Binary(_));
    is_number_literal(syntax) || (is_operator && syntax.parts.iter().all(is_only_literals))
}

/// What a binary operator does to numbers, and the name of its function for other types. Tests have neither.
pub(super) fn operator_function(operator: &str) -> Option<(Arithmetic, &'static str)> {
    Some(match operator {
        "+" => (Arithmetic::Add, "add"),
        "-" => (Arithmetic::Sub, "sub"),
        "*" => (Arithmetic::Mul, "mul"),
        "/" => (Arithmetic::Div, "div"),
        "%" => (Arithmetic::Rem, "rem"),
        "&" => (Arithmetic::BitAnd, "bitand"),
        "|" => (Arithmetic::BitOr, "bitor"),
        "^" => (Arithmetic::BitXor, "bitxor"),
        "<<" => (Arithmetic::Shl, "shl"),
        ">>" => (Arithmetic::Shr, "shr"),
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: &str, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        let part = &syntax.parts[0];
        let span = syntax.span;
        match (operator, &part.form) {
            ("&", _) if hint.is_some_and(Ty::is_unknown) => return Ok(self.infer(part, hint)),
            ("&", _) => return Err(Error::new(span, "this is taken by value").help("remove the `&`")),
            ("*", _) => return self.dereference(part, span),
            ("-", Form::Literal(token)) if is_number_literal(part) => {
                return self.literal(token, true, part.inferred.get().or(hint), span);
            }
            _ => {}
        }
        let value = self.infer(part, hint);
        let signed = |prim: Prim| prim.is_float() || prim.range().is_some_and(|(min, ..)| min < 0);
        let step = match (operator, value.ty.prim()) {
            ("-", Some(prim)) if signed(prim) => Step::Negate,
            ("!", Some(prim)) if prim == Prim::Bool || prim.is_integer() => Step::Not,
            _ => return self.overloaded(operator, if operator == "-" { "neg" } else { "not" }, vec![value], span),
        };
        let ty = value.ty.clone();
        Ok(self.registry.code(step, vec![value], ty, span))
    }

    pub(super) fn binary(&mut self, operator: &str, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        if let "&&" | "||" = operator {
            let parts = syntax.parts.iter().map(|part| self.exactly(part, &Ty::BOOL)).collect();
            let step = if operator == "&&" { Step::And } else { Step::Or };
            return Ok(self.registry.code(step, parts, Ty::BOOL, syntax.span));
        }
        let Some((arithmetic, name)) = operator_function(operator) else {
            let (left, right) = self.pair(&syntax.parts[0], &syntax.parts[1], None);
            return self.comparison(operator, left, right, syntax.span);
        };
        let shifts = matches!(arithmetic, Arithmetic::Shl | Arithmetic::Shr);
        let (left, right) = self.pair(&syntax.parts[0], &syntax.parts[1], hint);
        let allowed = |prim: Prim| match arithmetic {
            Arithmetic::Shl | Arithmetic::Shr => prim.is_integer(),
            Arithmetic::BitAnd | Arithmetic::BitOr | Arithmetic::BitXor => prim.is_integer() || prim == Prim::Bool,
            _ => prim.is_number(),
        };
        match left.ty.prim().zip(right.ty.prim()).filter(|&(left, right)| allowed(left) && allowed(right)) {
            Some((prim, other)) if prim == other || shifts => {
                Ok(self.registry.code(Step::Arithmetic(arithmetic), vec![left, right], Ty::Prim(prim), syntax.span))
            }
            Some(_) if is_only_literals(&syntax.parts[0]) => Err(mismatch(&left, &right.ty)),
            Some(_) => Err(mismatch(&right, &left.ty)),
            None => self.overloaded(operator, name, vec![left, right], syntax.span),
        }
    }

    /// An operator that the dictionary lists as the function `Type::name`.
    fn overloaded(&mut self, operator: &str, name: &str, parts: Vec<Code>, span: Span) -> Result<Code, Error> {
        if parts.iter().any(|part| part.ty.is_unknown()) {
            return Ok(self.registry.unknown(span));
        }
        let types: Vec<Ty> = parts.iter().map(|part| part.ty.clone()).collect();
        let mut listed = self.registry.functions.get(&format!("{}::{name}", types[0])).into_iter().flatten();
        let function = listed.rfind(|function| function.params.as_ref() == Some(&types)).ok_or_else(|| {
            let quoted: Vec<String> = types.iter().map(|ty| format!("`{ty}`")).collect();
            let error = Error::new(span, format!("`{operator}` does not apply to {}", quoted.join(" and ")));
            let is_listed = self.registry.manifest.ty(&types[0].to_string()).is_some();
            error.maybe_help(is_listed.then(|| how_to_list(operator, name, &types)))
        })?;
        let parts = parts.into_iter().map(|part| self.moved(part)).collect();
        Ok(self.called(function, parts, span))
    }

    pub(super) fn comparison(&mut self, operator: &str, left: Code, right: Code, span: Span) -> Result<Code, Error> {
        self.require_comparable(&left.ty, &right, !matches!(operator, "==" | "!="))?;
        let step = Step::Compare {
            less: matches!(operator, "<" | "<=" | "!="),
            equal: matches!(operator, "==" | "<=" | ">="),
            greater: matches!(operator, ">" | ">=" | "!="),
            unordered: operator == "!=",
        };
        Ok(self.registry.code(step, vec![left, right], Ty::BOOL, span))
    }

    pub fn require_comparable(&self, left: &Ty, right: &Code, ordered: bool) -> Result<(), Error> {
        let alike = |left: &Ty, right: &Ty| left.fits(right) || (left.is_text() && right.is_text());
        let elements = left.element().zip(right.ty.element());
        let have_alike_elements = elements.is_some_and(|(left, right)| alike(left, right));
        // Rust orders only values of one type.
        if !(if ordered { left.fits(&right.ty) } else { alike(left, &right.ty) || have_alike_elements }) {
            return Err(mismatch(right, left));
        }
        let needed = if ordered { "PartialOrd" } else { "PartialEq" };
        match self.registry.implements(left, needed) {
            true => Ok(()),
            false => Err(Error::new(right.span, format!("values of `{left}` cannot be compared: it lacks `{needed}`"))),
        }
    }

    pub(super) fn cast(&mut self, ty: &Token, syntax: &Syntax<'_>) -> Result<Code, Error> {
        let target = Prim::named(&ty.text)
            .ok_or_else(|| Error::new(ty.span, format!("scripts cannot convert to `{}`", ty.text)))?;
        let value = self.infer(&syntax.parts[0], None);
        let allowed = match value.ty.prim() {
            Some(from) if from.is_number() => target.is_number() || (from, target) == (Prim::U8, Prim::Char),
            Some(from) => from == target || target.is_integer(),
            None => value.ty.is_unknown(),
        };
        if !allowed {
            let message = format!("`{}` cannot be converted to `{}` with `as`", value.ty, ty.text);
            return Err(Error::new(syntax.span, message));
        }
        Ok(self.registry.code(Step::Cast, vec![value], Ty::Prim(target), syntax.span))
    }
}

fn how_to_list(operator: &str, name: &str, types: &[Ty]) -> String {
    let first = &types[0];
    let closure = match types.get(1) {
        Some(second) => format!("|a: {first}, b: {second}| a {operator} b"),
        None => format!("|a: {first}| {operator}a"),
    };
    format!("the program adds `{first}::{name} = {closure}` to `functions` in its `dictionary!`")
}
