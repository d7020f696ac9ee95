//! The region of a leaf that runs exactly while its parent does, and so has no tag.
//!
//! It always holds a state. The parent says when a run starts, and halts the region only while it runs.

use bt_lang::ir::Node;
use quote::quote;

use super::{Code, walk};
use crate::tree::analysis::Region;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::{sites, state};

/// Its tick takes `__entering` after the state.
pub(super) fn code(scope: &Scope<'_>, out: &mut Output, leaf: &Node, region: &Region) -> Code {
    sites::leaf(scope, out, leaf);
    let variant = &region.variants[0];
    let prepare = sites::drive(scope, leaf, &quote!(__Prepare(&mut __slot)));
    let resume = sites::drive(scope, leaf, &quote!(__Resume(__leaf, &mut false)));
    let whole = state::whole(scope.unit, variant);
    let open = state::open(scope.unit, variant);
    let tick = quote! {
        if __entering {
            let mut __slot = __None;
            let __status = #prepare;
            let __Some(__leaf) = __slot else { return __status };
            *__state = #whole;
        }
        #open
        #resume
    };
    let answer = walk::running_nodes(scope, out, leaf, region);
    Code { tick, walk: quote!(let __ending = &mut false; #answer) }
}
