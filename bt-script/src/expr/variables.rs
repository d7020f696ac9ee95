//! Type variables, and their unification.
//!
//! Two that are unified come from separate parts of an expression, so no type can come to contain itself. Each level of
//! the expression adds at most one link to a chain of them, so its limit on depth bounds every walk here.

use crate::types::scalar::Prim;
use crate::types::ty::{ListKind, Ty};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variable(usize);

/// The types that an open variable may still become.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Any,
    Integer,
    Float,
    /// A text literal.
    Text,
}

impl Class {
    fn admits(self, ty: &Ty) -> bool {
        match self {
            Self::Any => true,
            _ if *ty == Ty::Unknown => true,
            Self::Integer => ty.prim().is_some_and(Prim::is_integer),
            Self::Float => ty.prim().is_some_and(Prim::is_float),
            Self::Text => matches!(ty, Ty::Str | Ty::StaticStr),
        }
    }

    /// The type that it has if no use decides.
    fn default(self) -> Option<Ty> {
        match self {
            Self::Any => None,
            Self::Integer => Some(Ty::Prim(Prim::I32)),
            Self::Float => Some(Ty::Prim(Prim::F64)),
            Self::Text => Some(Ty::Str),
        }
    }
}

#[derive(Clone)]
enum Term {
    Open(Class),
    SameAs(Variable),
    /// Any type but an `Option` or a list.
    Known(Ty),
    Option(Variable),
    List(ListKind, Variable),
}

#[derive(Default)]
pub(super) struct Variables(Vec<Term>);

impl Variables {
    fn add(&mut self, term: Term) -> Variable {
        self.0.push(term);
        Variable(self.0.len() - 1)
    }

    pub fn open(&mut self, class: Class) -> Variable {
        self.add(Term::Open(class))
    }

    pub fn option(&mut self, value: Variable) -> Variable {
        self.add(Term::Option(value))
    }

    pub fn list(&mut self, kind: ListKind, element: Variable) -> Variable {
        self.add(Term::List(kind, element))
    }

    pub fn known(&mut self, ty: &Ty) -> Variable {
        let term = match ty {
            Ty::Option(value) => Term::Option(self.known(value)),
            Ty::List(kind, element) => Term::List(*kind, self.known(element)),
            _ => Term::Known(ty.clone()),
        };
        self.add(term)
    }

    /// The end of the chain that `variable` is on.
    fn find(&self, mut variable: Variable) -> (Variable, &Term) {
        while let Term::SameAs(next) = self.0[variable.0] {
            variable = next;
        }
        (variable, &self.0[variable.0])
    }

    /// Its class, if it is open.
    pub fn class(&self, variable: Variable) -> Option<Class> {
        if let Term::Open(class) = self.find(variable).1 { Some(*class) } else { None }
    }

    /// An `Option`'s value, or a list's element.
    pub fn inner(&self, variable: Variable) -> Option<Variable> {
        if let Term::Option(inner) | Term::List(_, inner) = self.find(variable).1 { Some(*inner) } else { None }
    }

    /// Makes the two the same, as far as they can be. Lists of different kinds still share their elements' type.
    pub fn unify(&mut self, left: Variable, right: Variable) {
        let (left, left_term) = self.find(left);
        let (right, right_term) = self.find(right);
        match (left_term.clone(), right_term.clone()) {
            _ if left == right => {}
            (_, Term::Open(Class::Any)) => self.0[right.0] = Term::SameAs(left),
            (Term::Open(Class::Any), _) => self.0[left.0] = Term::SameAs(right),
            (Term::Open(one), Term::Open(other)) if one == other => self.0[right.0] = Term::SameAs(left),
            (Term::Known(ty), Term::Open(class)) if class.admits(&ty) => self.0[right.0] = Term::Known(ty),
            (Term::Open(class), Term::Known(ty)) if class.admits(&ty) => self.0[left.0] = Term::Known(ty),
            (Term::Option(one), Term::Option(other)) | (Term::List(_, one), Term::List(_, other)) => {
                self.unify(one, other)
            }
            (Term::Known(Ty::Unknown), Term::Option(inner) | Term::List(_, inner)) => self.unify(left, inner),
            (Term::Option(inner) | Term::List(_, inner), Term::Known(Ty::Unknown)) => self.unify(inner, right),
            _ => {}
        }
    }

    /// The one type that all of `variables` have.
    pub fn unify_all(&mut self, variables: &[Variable]) -> Variable {
        let Some((&first, others)) = variables.split_first() else { return self.open(Class::Any) };
        others.iter().for_each(|&other| self.unify(first, other));
        first
    }

    pub fn require(&mut self, variable: Variable, ty: &Ty) {
        let known = self.known(ty);
        self.unify(variable, known);
    }

    /// As [`Self::require`], but a value may stand for an `Option` of it, as it may in an argument.
    pub fn suggest(&mut self, variable: Variable, ty: &Ty) {
        match (self.find(variable).1, ty) {
            (&Term::Option(inner), Ty::Option(wanted)) | (&Term::List(_, inner), Ty::List(_, wanted)) => {
                self.suggest(inner, wanted)
            }
            (Term::Open(Class::Any), _) => self.require(variable, ty),
            (_, Ty::Option(wanted)) => self.suggest(variable, wanted),
            _ => self.require(variable, ty),
        }
    }

    fn resolve(&self, variable: Variable, open: fn(Class) -> Option<Ty>) -> Option<Ty> {
        match self.find(variable).1 {
            Term::Open(class) => open(*class),
            Term::Known(ty) => Some(ty.clone()),
            Term::Option(value) => Some(Ty::Option(self.resolve(*value, open)?.into())),
            Term::List(kind, element) => Some(Ty::List(*kind, self.resolve(*element, open)?.into())),
            Term::SameAs(other) => self.resolve(*other, open),
        }
    }

    /// Its type, if no part of that is open.
    pub fn decided(&self, variable: Variable) -> Option<Ty> {
        self.resolve(variable, |_| None)
    }

    /// Its type if nothing more is learnt.
    pub fn or_default(&self, variable: Variable) -> Option<Ty> {
        self.resolve(variable, Class::default)
    }

    /// The types to look up a method or an operator for: its default, and then each other that an open number may be.
    pub fn candidates(&self, variable: Variable) -> Vec<Ty> {
        let class = self.class(variable).filter(|&class| class != Class::Any);
        let numbers = Prim::ALL.iter().map(|&prim| Ty::Prim(prim));
        let numbers = numbers.filter(|ty| class.is_some_and(|class| class.admits(ty)));
        self.or_default(variable).into_iter().chain(numbers).collect()
    }
}
