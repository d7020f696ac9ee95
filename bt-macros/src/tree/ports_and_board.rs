//! How a tree that has both ports and a blackboard is run. Its functions take the ports beside the blackboard.

use proc_macro2::TokenStream;
use quote::quote;

use super::header::Header;
use super::output::Output;
use super::running::{call_root, port_keys, running_impl};
use super::unit::Unit;
use crate::{ports, rust};

/// The name of the parameter that holds the ports.
pub(super) const PORTS: &str = "__given";

/// The type that the parameter [`PORTS`] borrows.
pub(super) fn ports_type(header: &Header<'_>) -> TokenStream {
    let mut generics = header.generics.clone();
    generics.params.insert(0, syn::parse_quote!('_));
    let args = generics.split_for_impl().1;
    quote!(__PortKeys #args)
}

/// The impls by which other trees run it.
pub(super) fn impls(unit: &Unit<'_>, out: &Output) -> TokenStream {
    let Header { ports, board_ty, context_ty, .. } = unit.header;
    let (declared, keys) = port_keys(unit.header);
    let call = call_root(unit.header, &quote!(__memory, __board, __cx, &mut __keys, __probe));
    let body = quote!(let mut __keys = #keys; #call);
    let board = quote!(__board: &mut #board_ty,);
    let with_arguments = ports::call_with(ports, &board, context_ty, &body);
    let inline = rust::inline_in_release();
    // `Subtree< Name >` gives no arguments, and is checked to need none.
    let with_defaults = quote! {
        #inline
        fn call<__P: __bt::probe::Probe>(
            __call: __bt::leaf::Call<'_, '_>, __state: &mut Self::State, __memory: &mut Self::Memory,
            #board __cx: &mut #context_ty, __probe: &mut __P,
        ) -> __core::Step {
            let __ports = <Self as __bt::leaf::NodeType>::ports();
            <Self as __bt::leaf::RunOnPortsAndBoard<#board_ty, #context_ty>>::call(__call, __ports, __state, __memory, __board, __cx, __probe)
        }
    };
    let module = quote!(__private::leaf);
    let with_arguments = running_impl(unit, out, &module, &quote!(RunOnPortsAndBoard), &with_arguments);
    let with_defaults = running_impl(unit, out, &module, &quote!(RunOnBoard), &with_defaults);
    quote!(#declared #with_arguments #with_defaults)
}
