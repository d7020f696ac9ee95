//! A checked expression.

use std::sync::Arc;

use bt_lang::token::Span;

use super::term::Term;
use crate::types::function::Function;
use crate::types::member::Member;
use crate::types::ops::{Boxed, Getter, GetterMut, Ops};
use crate::types::scalar::{Arithmetic, Scalar};
use crate::types::ty::{ListKind, Ty};

#[derive(Clone)]
pub struct Code {
    pub(crate) step: Step,
    pub(crate) parts: Vec<Code>,
    pub(crate) ty: Ty,
    pub(crate) ops: Arc<Ops>,
    pub(crate) span: Span,
    /// Its quicker form, if it is a whole expression that computes something and has one.
    pub(crate) term: Option<Arc<Term>>,
}

/// Where a key is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Root {
    Board(usize),
    Global(usize),
    /// One of the agent's own cells.
    Cell(usize),
}

#[derive(Clone)]
pub(crate) enum Step {
    Scalar(Scalar),
    /// A cell that was filled at load.
    Constant(Arc<Boxed>),
    Key(Root),
    Field(Arc<str>, Getter, GetterMut),
    /// Of a list or a map.
    Index,
    Negate,
    Not,
    Arithmetic(Arithmetic),
    And,
    Or,
    /// Whether less, equal and greater each give true. With `unordered`, so does anything else.
    Compare {
        less: bool,
        equal: bool,
        greater: bool,
        unordered: bool,
    },
    Cast,
    If,
    Some,
    /// `None`, or an empty list, map or string.
    Default,
    /// Makes a `Vec` with these operations, and then this expression's own list type from it.
    List(Arc<Ops>),
    Call(Arc<Function>),
    /// A field or a method of the context, whose arguments are the parts. It may differ each time, whatever the keys.
    Ask(Arc<Member>),
    Len,
    IsSome,
    Contains,
    /// An `Option`'s value, or else the second part if there is one.
    Unwrap,
    ToString,
    /// The part's value, which is not a place.
    Clone,
    /// Follows a mistake, or a name that no dictionary explains.
    Unknown,
}

impl Step {
    /// The step that gives the value in `cell`, which is that of `code`.
    #[inline]
    pub fn of_value(code: &Code, cell: Boxed) -> Self {
        let scalar = code.ty.prim().zip((code.ops.get)(&*cell)).and_then(|(prim, value)| prim.read(value));
        scalar.map_or_else(|| Self::Constant(cell.into()), Self::Scalar)
    }
}

impl Code {
    /// The key that this is, or is a field or element of.
    pub(crate) fn root(&self) -> Option<Root> {
        match self.step {
            Step::Key(root) => Some(root),
            Step::Field(..) | Step::Index => self.parts[0].root(),
            _ => None,
        }
    }

    /// Whether it is stored somewhere, and not made by the expression.
    pub(crate) fn is_place(&self) -> bool {
        match &self.step {
            Step::Key(_) | Step::Index => true,
            // A `&str` and a `&[T]` are themselves the values that are passed on.
            Step::Ask(member) => member.is_lent() && !matches!(self.ty, Ty::Str | Ty::List(ListKind::Slice, _)),
            Step::Field(..) => self.parts[0].is_place(),
            _ => false,
        }
    }

    /// Whether it is a reference in Rust, which only the context can give.
    pub(crate) fn is_reference(&self) -> bool {
        matches!(&self.step, Step::Ask(member) if member.is_reference)
    }

    /// The names of the fields from the key to here, unless an index or anything else is on the way.
    pub(crate) fn field_path(&self) -> Option<Vec<&str>> {
        match &self.step {
            Step::Key(_) => Some(Vec::new()),
            Step::Field(name, ..) => self.parts[0].field_path().map(|path| [path, vec![name]].concat()),
            _ => None,
        }
    }

    /// Whether a node can borrow it where it is. A global cannot be, as it is behind the context, which the node has.
    pub(crate) fn is_lendable(&self) -> bool {
        self.field_path().is_some() && !matches!(self.root(), Some(Root::Global(_)))
    }

    /// Whether its value follows from its parts alone. A listed function might not give the same value twice.
    pub(crate) fn is_computable(&self) -> bool {
        match &self.step {
            Step::Key(_) | Step::Ask(_) | Step::Unknown => false,
            // It stays whole, so that an observer can be told which clause is false.
            Step::And => false,
            Step::Call(function) => function.params.is_none(),
            _ => true,
        }
    }
}
