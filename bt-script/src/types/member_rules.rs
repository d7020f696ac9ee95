//! What a `cx` section expands to: the demands on each member's types, each with the error for one that falls short.
//!
//! As in `bt-core`'s rules, generated code asks these traits of a type parameter that has no other use, so that rustc
//! names none of them. Listing and asking make the same demands, so it reports a mistake once.

use std::marker::PhantomData;

use bt_lang::manifest;

use super::question::{Field, Given, MAX_PARAMETERS, Method, Parameters, Passing, Passings, Question, Reply, Returned};
use super::registry::Registry;
use crate::fault::Done;

#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` cannot read a field of type `{T}`",
    label = "not a type that scripts know",
    note = "list the type under `types`, or list the parts of this field that scripts need, as in `agent.hp`"
)]
#[doc(hidden)]
pub trait FieldRule<D, T, P> {
    fn field(field: &T) -> Reached<'_, &T, P>;
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<Asker, D, T: Field<D, P>, P> FieldRule<D, T, P> for Asker {
    fn field(field: &T) -> Reached<'_, &T, P> {
        Reached { operands: field, answer: |field, question| Some(field.answer(question.reply)), types: PhantomData }
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts cannot call this method of the context",
    label = "its type is `{F}`",
    note = "a method of `cx` takes `&self`, and at most five other parameters"
)]
#[doc(hidden)]
pub trait MethodRule<C, F, A, R> {
    fn method(cx: C, method: F) -> Call<C, F, A, R>;
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<Asker, C, F: Method<C, A, Output = R>, A, R> MethodRule<C, F, A, R> for Asker {
    fn method(cx: C, method: F) -> Call<C, F, A, R> {
        Call { cx, method, call: F::call }
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` cannot give arguments of the types `{A}`",
    label = "takes a type that scripts do not know",
    note = "a method of `cx` takes types that are built in or listed under `types`, or a `&` to one"
)]
#[doc(hidden)]
pub trait ParametersRule<'a, D, A, P> {
    fn parameters<C, F, R>(call: &Call<C, F, A, R>) -> ArgumentReader<'a, A, P>;
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<'a, Asker, D, A: Parameters<'a, D, P>, P> ParametersRule<'a, D, A, P> for Asker {
    fn parameters<C, F, R>(_: &Call<C, F, A, R>) -> ArgumentReader<'a, A, P> {
        ArgumentReader(A::from_given, PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts of `{D}` cannot use a result of type `{R}`",
    label = "returns a type that scripts do not know",
    note = "a method of `cx` returns a type that is built in or listed under `types`, or a `&` to one"
)]
#[doc(hidden)]
pub trait ResultRule<D, R, P> {
    fn result<C, F, A>(call: &Call<C, F, A, R>) -> ResultSender<R, P>;
}

#[diagnostic::do_not_recommend]
#[doc(hidden)]
impl<Asker, D, R: Returned<D, P>, P> ResultRule<D, R, P> for Asker {
    fn result<C, F, A>(_: &Call<C, F, A, R>) -> ResultSender<R, P> {
        ResultSender(R::answer, PhantomData)
    }
}

/// A method `F` of `C`, which takes the tuple `A` and returns `R`.
#[doc(hidden)]
pub struct Call<C, F, A, R> {
    cx: C,
    method: F,
    call: fn(F, C, A) -> R,
}

#[doc(hidden)]
pub struct ArgumentReader<'a, A, P>(fn(&[Given<'a>; MAX_PARAMETERS]) -> Option<A>, PhantomData<P>);

#[doc(hidden)]
pub struct ResultSender<R, P>(fn(R, Reply<'_>) -> Done, PhantomData<P>);

type Checked<'a, Call, A, R, P, Q> = Reached<'a, (Call, ArgumentReader<'a, A, P>, ResultSender<R, Q>), (P, Q)>;

#[doc(hidden)]
impl<C, F, A, R> Call<C, F, A, R> {
    pub fn reached<'a, P, Q>(
        self,
        reader: ArgumentReader<'a, A, P>,
        sender: ResultSender<R, Q>,
    ) -> Checked<'a, Self, A, R, P, Q> {
        Reached {
            operands: (self, reader, sender),
            answer: |(Self { cx, method, call }, reader, sender), question| {
                let arguments = reader.0(question.arguments)?;
                Some(sender.0(call(method, cx, arguments), question.reply))
            },
            types: PhantomData,
        }
    }
}

/// A member of one context, ready to be asked. `P` says how its types are passed.
#[doc(hidden)]
pub struct Reached<'a, T, P> {
    operands: T,
    answer: fn(T, Question<'a, '_>) -> Option<Done>,
    pub types: PhantomData<P>,
}

#[doc(hidden)]
impl<'a, T, P> Reached<'a, T, P> {
    #[inline]
    pub fn answer(self, question: Question<'a, '_>) -> Option<Done> {
        (self.answer)(self.operands, question)
    }
}

/// `_typed` only gives the types.
#[doc(hidden)]
impl Registry {
    pub fn context_field<D, C: ?Sized, P: Passing<D>>(&mut self, name: &str, _typed: fn(&C) -> PhantomData<P>) {
        let returns = P::declare(self);
        self.add_member(manifest::Function { name: name.into(), params: None, returns });
    }

    pub fn context_method<D, C: ?Sized, P: Passings<D>, R: Passing<D>>(
        &mut self,
        name: &str,
        _typed: fn(&C) -> PhantomData<(P, R)>,
    ) {
        let params = Some(P::declare(self));
        let returns = R::declare(self);
        self.add_member(manifest::Function { name: name.into(), params, returns });
    }
}
