//! The derives, and the attributes that make functions leaves.

mod asynchronous;
mod blackboard;
mod fields;
mod function;
mod node;
mod options;
mod parameters;
mod returns;
mod self_type;
mod slots;
#[cfg(feature = "serde")]
mod snapshot;

pub(crate) use blackboard::expand as blackboard;
pub(crate) use function::expand as function;
pub(crate) use node::expand as node;
pub(crate) use slots::expand as slots;

/// Which derive it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Action,
    Condition,
    Decorator,
    Composite,
}

/// Mistakes, gathered so that they are reported together and beside usable code.
#[derive(Default)]
struct Mistakes(proc_macro2::TokenStream);

impl Mistakes {
    fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.extend(error.into_compile_error())).ok()
    }

    fn add(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.0.extend(syn::Error::new_spanned(tokens, message).into_compile_error());
    }
}
