//! Learns the values of `cfg` predicates.
//!
//! A macro cannot evaluate one. So it emits a call of itself under the predicate and another under its negation, each
//! with its answer before the input. The call that survives goes on to the next predicates, or does the real work.

use std::collections::HashMap;

use bt_lang::expr::Expr;
use bt_lang::{Error, Errors};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::input::Input;
use crate::rust;

/// Each call counts toward rustc's recursion limit of 128, and each predicate that it decides doubles its output.
const PREDICATES_PER_CALL: usize = 3;

/// Leaves a third of the recursion limit to the macros around this one, and within it.
const MAX_PREDICATES: usize = 256;

/// The predicates of one macro's input.
#[derive(Default)]
pub(crate) struct Predicates {
    /// The values of the first ones, from earlier calls.
    answers: Vec<bool>,
    /// Each distinct predicate, in the order of their first uses.
    asked: Vec<TokenStream>,
    positions: HashMap<String, usize>,
    /// The errors in attributes that [`Self::resolve`] has read.
    pub errors: TokenStream,
}

impl Predicates {
    /// Takes the answers from the front of `input`, and gives the rest.
    pub fn read(input: TokenStream) -> (Self, TokenStream) {
        let mut tokens = input.clone().into_iter();
        match (tokens.next(), tokens.next()) {
            (Some(at), Some(TokenTree::Group(answers))) if rust::is_punct(&at, '@') => {
                let answers = answers.stream().into_iter().map(|answer| answer.to_string() == "true").collect();
                (Self { answers, ..Self::default() }, rust::concat(tokens))
            }
            _ => (Self::default(), input),
        }
    }

    /// The value of `predicate`. It means nothing until [`Self::ask`] has no more to ask.
    pub fn holds(&mut self, predicate: &Expr, input: &Input) -> bool {
        let position = *self.positions.entry(predicate.to_string()).or_insert(self.asked.len());
        if position == self.asked.len() {
            self.asked.push(input.rust(predicate));
        }
        if position == MAX_PREDICATES && self.errors.is_empty() {
            let message = format!("this macro has more distinct `cfg` predicates than the limit of {MAX_PREDICATES}");
            self.errors.extend(input.error(&Error::new(predicate.span(), message)));
        }
        self.answers.get(position).is_none_or(|&answer| answer)
    }

    /// Given the contents of some attributes, the contents of those that apply. `None` if a `cfg` is off.
    pub fn resolve(&mut self, attributes: Vec<TokenStream>) -> Option<Vec<TokenStream>> {
        let mut is_kept = true;
        let mut applied = Vec::new();
        for attribute in attributes {
            let mut input = Input::default();
            let written = Expr(input.read(attribute.clone()));
            if !bt_lang::cfg::is_conditional(&written) {
                applied.push(attribute);
                continue;
            }
            let mut errors = Errors::default();
            let mut expanded = vec![written];
            is_kept &= bt_lang::cfg::resolve(&mut expanded, &mut |asked| self.holds(asked, &input), &mut errors);
            applied.extend(expanded.iter().map(|attribute| input.rust(attribute)));
            self.errors.extend(input.errors(errors));
        }
        is_kept.then_some(applied)
    }

    /// If any predicate is undecided, the items that decide the next few. `call` makes one, from what goes before its input.
    pub fn ask(&self, call: &dyn Fn(TokenStream) -> TokenStream) -> Option<TokenStream> {
        let undecided = self.asked.get(self.answers.len()..).filter(|_| self.asked.len() <= MAX_PREDICATES)?;
        let next = undecided.chunks(PREDICATES_PER_CALL).next()?;
        let known = &self.answers;
        let branch = |combination: usize| {
            let answers: Vec<bool> = (0..next.len()).map(|bit| combination >> bit & 1 == 1).collect();
            let conditions = next.iter().zip(&answers).map(|(predicate, &answer)| match answer {
                true => quote!(#[cfg(#predicate)]),
                false => quote!(#[cfg(not(#predicate))]),
            });
            let call = call(quote!(@[#(#known)* #(#answers)*]));
            quote!(#(#conditions)* #call)
        };
        Some(rust::concat((0..1 << next.len()).map(branch)))
    }
}

/// The contents of the attributes that `tokens` start with, and the tokens after them.
pub(crate) fn split_attributes(mut tokens: &[TokenTree]) -> (Vec<TokenStream>, &[TokenTree]) {
    let mut attributes = Vec::new();
    while let [hash, TokenTree::Group(group), rest @ ..] = tokens
        && rust::is_punct(hash, '#')
        && group.delimiter() == Delimiter::Bracket
    {
        attributes.push(group.stream());
        tokens = rest;
    }
    (attributes, tokens)
}
