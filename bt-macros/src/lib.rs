//! The macros of the bt behaviour-tree library. `bt-core` re-exports them, with their documentation.

mod cfg;
mod configured;
#[cfg(test)]
mod damaged_input;
mod derive;
mod dictionary;
mod doc;
mod explain;
mod generics;
mod host;
mod input;
mod key_numbers;
mod lints;
mod literals;
mod ports;
mod reference;
mod relay;
mod rust;
mod sorted_map;
mod tree;
mod types;

use derive::Role;
use proc_macro::TokenStream;

/// `bt!`, after the path of `bt-core`.
#[doc(hidden)]
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    tree::expand(input.into()).into()
}

/// Applies `#[cfg]` for the `macro_rules!` of `bt-script`.
#[doc(hidden)]
#[proc_macro]
pub fn configured(input: TokenStream) -> TokenStream {
    configured::expand(input.into()).into()
}

/// A node's type as `bt_script::dictionary!` names it, such that no lint fires.
#[doc(hidden)]
#[proc_macro]
pub fn listed_node(input: TokenStream) -> TokenStream {
    lints::listed_node(input.into()).into()
}

/// The items of `bt_core::nodes`.
#[doc(hidden)]
#[proc_macro]
pub fn built_in_nodes(_: TokenStream) -> TokenStream {
    reference::expand().into()
}

/// The items in `#[relayed(..)]`, as the output of a derive.
#[doc(hidden)]
#[proc_macro_derive(Relay, attributes(relayed))]
pub fn relay(input: TokenStream) -> TokenStream {
    relay::expand(input.into()).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Action, attributes(bt))]
pub fn derive_action(input: TokenStream) -> TokenStream {
    derive::node(input.into(), Role::Action).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Condition, attributes(bt))]
pub fn derive_condition(input: TokenStream) -> TokenStream {
    derive::node(input.into(), Role::Condition).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Decorator, attributes(bt))]
pub fn derive_decorator(input: TokenStream) -> TokenStream {
    derive::node(input.into(), Role::Decorator).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Composite, attributes(bt))]
pub fn derive_composite(input: TokenStream) -> TokenStream {
    derive::node(input.into(), Role::Composite).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Blackboard, attributes(bt))]
pub fn derive_blackboard(input: TokenStream) -> TokenStream {
    derive::blackboard(input.into()).into()
}

#[allow(missing_docs)]
#[proc_macro_derive(Slots, attributes(bt))]
pub fn derive_slots(input: TokenStream) -> TokenStream {
    derive::slots(input.into()).into()
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn action(options: TokenStream, function: TokenStream) -> TokenStream {
    derive::function(options.into(), function.into(), Role::Action).into()
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn condition(options: TokenStream, function: TokenStream) -> TokenStream {
    derive::function(options.into(), function.into(), Role::Condition).into()
}

/// Reports a mistake in a part of `bt_script::dictionary!`.
#[doc(hidden)]
#[proc_macro]
pub fn check_dictionary(input: TokenStream) -> TokenStream {
    dictionary::check(input.into()).into()
}

/// Puts the `cx` section of `bt_script::dictionary!` in brackets.
#[doc(hidden)]
#[proc_macro]
pub fn bracket_sections(input: TokenStream) -> TokenStream {
    dictionary::sections::bracket(input.into()).into()
}

/// The impls for the `cx` section of `bt_script::dictionary!`.
#[doc(hidden)]
#[proc_macro]
pub fn context_members(input: TokenStream) -> TokenStream {
    dictionary::members::expand(input.into()).into()
}
