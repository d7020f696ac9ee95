//! Arguments that can fail, such as `target.unwrap()`.
//!
//! An action is often halted just because its argument has gone. So the hooks that end or query a run evaluate such
//! an argument in its [`checked`] form, and fall back on the value that the last call had.

use bt_lang::ir::{Node, Operand, UserArg};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::access::Access;
use super::bind::Supply;
use super::declare::port_of;
use super::{Site, checked};
use crate::rust::MAX_PARSED_TOKENS;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;

fn can_fail(value: &Operand) -> bool {
    !value.keys.is_empty() && value.expr.0.len() <= MAX_PARSED_TOKENS && value.expr.may_panic()
}

/// The field of `__Memory` for one argument, and `<If<..> as Keep<..>>` for it.
pub struct Kept {
    pub field: Ident,
    pub keep: TokenStream,
    /// The alias of its port's position.
    pub port: Ident,
    /// The alias of that `If<..>`.
    answer: Ident,
}

/// What the tree keeps for an argument of `node`, if that can fail.
pub fn kept(unit: &Unit<'_>, node: &Node, index: usize) -> Option<Kept> {
    let leaf = unit.leaves.get(&node.id).filter(|_| can_fail(&node.op.args()[index].value)).map(|leaf| &leaf.alias)?;
    // Whether a type can be kept is a constant, and that cannot depend on the tree's parameters.
    let is_known = !unit.header.is_generic() || unit.header.parameters_in(leaf).params.is_empty();
    let port = port_of(unit, node, index);
    let answer = format_ident!("__Keeps{}_{index}", node.id);
    let keep = quote!(<#answer as __bt::kept::Keep<__bt::ports::KindOf<#leaf, #port>>>);
    is_known.then(|| Kept { field: format_ident!("__kept{}_{index}", node.id), keep, port, answer })
}

impl Access<'_> {
    /// As [`Self::bind`], with the statements to run after the call.
    pub fn bind_or_keep(
        &mut self,
        node: &Node,
        leaf: &TokenStream,
        index: usize,
        arg: &UserArg,
    ) -> (TokenStream, TokenStream) {
        let Some(Kept { field, keep, port, answer }) = kept(self.unit, node, index) else {
            return (self.bind(node, leaf, index, arg), TokenStream::new());
        };
        self.out.items.extend(quote! {
            type #answer = __bt::kept::If<{
                use __bt::kept::AnyValue as _;
                <__bt::kept::Value<__bt::ports::ValueOf<#leaf, #port>>>::CAN_BE_KEPT
            }>;
        });
        let Supply { local, value, converted } = self.supply(node, leaf, index, arg);
        let memory = self.unit.local("__memory");
        let call = self.unit.local("__call");
        let ports = self.unit.local("__ports");
        let slot = quote!(&mut #memory.#field);
        let remember = quote!(if let ::core::option::Option::Some(__value) = &#local { #keep::set(#slot, __value) });
        let takes_kept = if arg.written {
            // The node must write to the real place while there is one.
            let test = checked::test_of_place(&self.read(&arg.value));
            quote!({ let mut __is_gone = true; 'checked: { #test __is_gone = false; } __is_gone })
        } else {
            let value = checked::expression(&value);
            quote!({ 'checked: { match #value { #local => #keep::set(#slot, &#converted) }; } true })
        };
        let given = if arg.written { quote!(#local.as_deref_mut()) } else { quote!(#local) };
        let imports = imports();
        // What the node writes is known only after the call.
        let before = (!arg.written).then_some(&remember);
        // Written with braces, `Some` keeps the value's temporaries alive as a plain `let` would.
        let bind = quote! {
            let __takes_kept = #call.takes_kept_values() && #keep::get(#slot).is_some() && { #imports #takes_kept };
            let #local = if __takes_kept { ::core::option::Option::None } else { ::core::option::Option::Some { 0: #value } };
            let mut #local = #local.map(|#local| #converted);
            #before
            if let ::core::option::Option::Some(__value) = #given.or(#keep::get(#slot)) {
                <#leaf as __bt::ports::Port<#port>>::put(&mut #ports, __value);
            }
        };
        (bind, if arg.written { remember } else { TokenStream::new() })
    }
}

fn imports() -> TokenStream {
    quote!(
        use __bt::{
            keys::Unborrowed as _,
            checked::{AnyOperand as _, OfAny as _, OfMap as _, OfQueue as _, OfSlice as _},
        };
    )
}

/// If `duration` can fail, an expression: its microseconds as an `Option`.
pub fn checked_micros(scope: &Scope<'_>, out: &mut Output, node: &Node, duration: &Operand) -> Option<TokenStream> {
    let site = Site::new("checked", quote!(::core::option::Option<::core::primitive::u64>));
    let body = |access: &mut Access<'_>| {
        let micros = checked::expression(&access.convert(duration, &quote!(TimeSpan), &quote!(micros)));
        let imports = imports();
        quote!(#imports let mut __micros = ::core::option::Option::None; 'checked: { __micros = ::core::option::Option::Some(#micros); } __micros)
    };
    can_fail(duration).then(|| site.emit(scope, out, node, body))
}
