//! Gives each part of an expression the type that rustc would.

use std::sync::Arc;

use bt_lang::ir::{KeyRef, Operand};
use bt_lang::token::{Span, Token};
use bt_lang::{Error, Errors, did_you_mean};

use super::code::{Code, Step};
use super::inference;
use super::syntax::{self, Form, Syntax};
use crate::types::registry::{Knowledge, Registry};
use crate::types::ty::Ty;

/// Gives the place that a key stands for.
pub(crate) type Keys<'a> = &'a dyn Fn(KeyRef, &Token) -> Result<Code, Error>;

/// Gives the value of the script's own constant of some name.
pub(crate) type Named<'a> = &'a dyn Fn(&str) -> Option<Code>;

pub(crate) struct Checker<'a> {
    pub registry: &'a Registry,
    pub keys: Keys<'a>,
    /// `None` if the tree sees no constant.
    pub constants: Option<Named<'a>>,
    pub errors: &'a mut Errors,
    /// Whether the code is for a tree that runs, and is not only checked.
    pub runs: bool,
}

impl Registry {
    pub(crate) fn code(&self, step: Step, parts: Vec<Code>, ty: Ty, span: Span) -> Code {
        Code { step, parts, ops: self.ops_or_none(&ty), ty, span, term: None }
    }

    pub(crate) fn unknown(&self, span: Span) -> Code {
        self.code(Step::Unknown, Vec::new(), Ty::Unknown, span)
    }

    /// Checks that the program has code for values of `ty`.
    pub(crate) fn require_storable(&self, ty: &Ty, span: Span) -> Result<(), Error> {
        if self.knowledge != Knowledge::Program || ty.is_unknown() || self.ops(ty).is_some() {
            return Ok(());
        }
        Err(Error::new(span, format!("scripts cannot make a value of type `{ty}`"))
            .help("they have each listed type, its `Option`, its `Vec` and its `Option<Vec>`, and the types of keys and ports"))
    }
}

impl Checker<'_> {
    /// Checks `operand`. `hint` decides the type of literals, and is not enforced.
    pub fn operand(&mut self, operand: &Operand, hint: Option<&Ty>) -> Code {
        // The commonest operand needs neither parsing nor inference.
        if let Some((key, token)) = operand.lone_key().zip(operand.expr.lone()) {
            let code = self.key(key, token, token.span);
            return self.storable(code);
        }
        match self.annotated(operand, hint) {
            Ok(syntax) => self.infer(&syntax, hint),
            Err(error) => self.refuse(error),
        }
    }

    /// Parses `operand`, and finds the types that its parts take from their use.
    pub(super) fn annotated<'o>(&self, operand: &'o Operand, hint: Option<&Ty>) -> Result<Syntax<'o>, Error> {
        self.parse(operand).inspect(|syntax| inference::annotate(self.registry, self.keys, syntax, hint))
    }

    /// Parses `operand`, and gives each of the script's own constants in it its type.
    fn parse<'o>(&self, operand: &'o Operand) -> Result<Syntax<'o>, Error> {
        fn note_types(syntax: &Syntax<'_>, constants: Named<'_>) {
            if let Form::Path(path) = &syntax.form
                && let Some(constant) = constants(path)
            {
                syntax.inferred.get_or_init(|| constant.ty);
            }
            syntax.parts.iter().for_each(|part| note_types(part, constants));
        }
        syntax::parse(operand).inspect(|syntax| self.constants.into_iter().for_each(|named| note_types(syntax, named)))
    }

    /// The type that `operand` has wherever it stands, if it has one.
    pub fn own_type(&self, operand: &Operand) -> Option<Ty> {
        inference::own_type(self.registry, self.keys, &self.parse(operand).ok()?)
    }

    /// Reports a mistake, and gives code that causes no more.
    pub fn refuse(&mut self, error: Error) -> Code {
        let unknown = self.registry.unknown(error.span);
        self.errors.push(error);
        unknown
    }

    pub(super) fn infer(&mut self, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Code {
        let hint = syntax.inferred.get().or(hint);
        let code = match &syntax.form {
            Form::Literal(token) => self.literal(token, false, hint, syntax.span),
            Form::Key(key, token) => self.key(*key, token, syntax.span),
            Form::Path(path) => self.path(path, hint, syntax.span),
            Form::Call(path) => self.call(path, syntax, hint),
            Form::Method(name) => self.member(syntax).unwrap_or_else(|| self.method(name, syntax, hint)),
            Form::Field(name) => self.member(syntax).unwrap_or_else(|| self.field(name, syntax)),
            Form::Index => self.index(syntax),
            Form::Unary(operator) => self.unary(operator, syntax, hint),
            Form::Binary(operator) => self.binary(operator, syntax, hint),
            Form::Cast(ty) => self.cast(ty, syntax),
            Form::If => self.branches(syntax, hint),
            Form::Array | Form::Vec => self.list(syntax, hint),
        };
        self.storable(code)
    }

    fn key(&self, key: KeyRef, token: &Token, span: Span) -> Result<Code, Error> {
        (self.keys)(key, token).map(|code| Code { span, ..code })
    }

    fn storable(&mut self, code: Result<Code, Error>) -> Code {
        let code = code.and_then(|code| self.registry.require_storable(&code.ty, code.span).map(|()| code));
        code.unwrap_or_else(|error| self.refuse(error))
    }

    pub(super) fn exactly(&mut self, syntax: &Syntax<'_>, ty: &Ty) -> Code {
        let code = self.infer(syntax, Some(ty));
        self.require(code, ty)
    }

    pub fn require(&mut self, code: Code, ty: &Ty) -> Code {
        if code.ty.fits(ty) { code } else { self.refuse(mismatch(&code, ty)) }
    }

    /// Checks two parts that should have one type.
    pub(super) fn pair(&mut self, left: &Syntax<'_>, right: &Syntax<'_>, hint: Option<&Ty>) -> (Code, Code) {
        let left = self.infer(left, hint);
        let right = self.infer(right, Some(&left.ty));
        (left, right)
    }

    fn branches(&mut self, syntax: &Syntax<'_>, hint: Option<&Ty>) -> Result<Code, Error> {
        let test = self.exactly(&syntax.parts[0], &Ty::BOOL);
        let (then, otherwise) = self.pair(&syntax.parts[1], &syntax.parts[2], hint);
        let then = self.moved(then);
        let otherwise = self.moved(otherwise);
        let ty = then.ty.clone();
        let otherwise = self.require(otherwise, &then.ty);
        Ok(self.registry.code(Step::If, vec![test, then, otherwise], ty, syntax.span))
    }

    fn field(&mut self, name: &str, syntax: &Syntax<'_>) -> Result<Code, Error> {
        let owner = self.infer(&syntax.parts[0], None);
        let owner_name = owner.ty.to_string();
        let ty = match self.registry.fields_of(&owner_name).and_then(|fields| fields.get(name)) {
            Some((_, ty)) => ty.clone(),
            None if owner.ty.is_unknown() => Ty::Unknown,
            None => {
                let fields = self.registry.manifest.ty(&owner_name).map_or(&[][..], |ty| &ty.fields);
                let help = match owner.ty {
                    Ty::Option(_) => Some("unwrap it first, with `With(let value: Type = key?)`".into()),
                    _ => did_you_mean(name, fields.iter().map(|field| field.name.as_str())),
                };
                let message = format!("`{owner_name}` has no field `{name}` that scripts can use");
                return Err(Error::new(syntax.span, message).maybe_help(help));
            }
        };
        let (get, get_mut) = self.registry.field_code(&owner_name, name);
        Ok(self.registry.code(Step::Field(Arc::from(name), get, get_mut), vec![owner], ty, syntax.span))
    }

    fn index(&mut self, syntax: &Syntax<'_>) -> Result<Code, Error> {
        let owner = self.infer(&syntax.parts[0], None);
        let (index, ty) = match &owner.ty {
            Ty::List(_, element) => (self.exactly(&syntax.parts[1], &Ty::USIZE), Ty::clone(element)),
            Ty::Map(_, key, value) => {
                let index = self.borrowed(&syntax.parts[1], key);
                (self.map_key(index, key), Ty::clone(value))
            }
            Ty::Unknown => (self.borrowed(&syntax.parts[1], &Ty::Unknown), Ty::Unknown),
            other => return Err(Error::new(owner.span, format!("`{other}` cannot be indexed"))),
        };
        Ok(self.registry.code(Step::Index, vec![owner, index], ty, syntax.span))
    }

    /// A string literal looks up `String` keys, and is stored as one.
    pub fn map_key(&mut self, key: Code, ty: &Ty) -> Code {
        if key.ty == Ty::Str && *ty == Ty::String { key } else { self.require(key, ty) }
    }
}

pub(crate) fn mismatch(found: &Code, wanted: &Ty) -> Error {
    let numbers = found.ty.prim().zip(wanted.prim()).filter(|(found, wanted)| found.is_number() && wanted.is_number());
    let help = match (&found.ty, numbers) {
        (Ty::Option(inner), _) if **inner == *wanted => {
            Some(format!("it may be `None`; unwrap it around the node: `With(let value: {wanted} = key?)< .. >`"))
        }
        (_, Some((found_prim, wanted))) if found_prim.is_integer() && wanted.is_float() => match found.step {
            Step::Scalar(literal) => Some(format!("write it with a decimal point: `{}.0`", literal.int())),
            _ => Some(format!("convert it with `as {}`", wanted.name())),
        },
        (_, Some(_)) => Some(format!("convert it with `as {wanted}`")),
        (Ty::Str, _) if *wanted == Ty::String => Some("add `.to_string()`".into()),
        (Ty::Prim(prim), _) if prim.is_integer() && *wanted == Ty::named("Duration") => {
            Some("a duration has a unit, as in `200ms`".into())
        }
        _ => None,
    };
    Error::new(found.span, format!("expected `{wanted}`, found `{}`", found.ty)).maybe_help(help)
}
