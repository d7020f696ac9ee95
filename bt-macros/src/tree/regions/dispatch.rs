//! How a flat region's tick finds where it was waiting.
//!
//! The optimiser makes a jump table of a `match` with four arms or more. Agents are out of phase, so that jump is mostly
//! mispredicted, and that costs more than a few comparisons do. So a small region halves its tags until few are left.

use proc_macro2::TokenStream;
use quote::quote;

use crate::tree::COMPACT;

/// The most arms that the optimiser still tells apart by comparisons.
const MAX_COMPARED: usize = 3;

/// With more arms than this, the comparisons would be mispredicted as often as the table.
const MAX_HALVED: usize = 16;

/// A statement that runs the arm of `__state`'s variant. `Idle`, whose tag is 0, has none.
pub(super) fn to_arms(arms: &[TokenStream]) -> TokenStream {
    if COMPACT || arms.len() > MAX_HALVED { quote!(match __state { #(#arms)* _ => {} }) } else { halved(arms, 1) }
}

fn halved(arms: &[TokenStream], first_tag: usize) -> TokenStream {
    let has_idle = first_tag == 1;
    if arms.len() + usize::from(has_idle) <= MAX_COMPARED {
        return quote!(match __state { #(#arms)* _ => {} });
    }
    let (low, high) = arms.split_at(arms.len() / 2);
    let middle = first_tag + low.len();
    let low = halved(low, first_tag);
    let high = halved(high, middle);
    quote!(if __tag_of(__state) < #middle { #low } else { #high })
}
