//! An argument as Rust.

use bt_lang::ast::Name;
use bt_lang::expr::Expr;
use bt_lang::token::{Kind, Token};
use proc_macro2::TokenStream;
use quote::quote;

use crate::input::Input;
use crate::literals;

/// `expr`, with its durations spelt out, and what `place` gives for the index of each token that is a key.
pub(super) fn with_places(
    input: &Input,
    expr: &Expr,
    mut place: impl FnMut(usize) -> Option<TokenStream>,
) -> TokenStream {
    literals::with_durations(input.rust_with(expr, &mut |index| {
        let place = place(index)?;
        let token = &expr.0[index];
        let field = is_shorthand(&expr.0, index).then(|| input.name(&Name::new(&token.text, token.span))).into_iter();
        Some(quote!(#(#field:)* #place))
    }))
}

/// Whether the key at `index` is a field written short, as in `Point { x, y }`.
fn is_shorthand(tokens: &[Token], index: usize) -> bool {
    let (Some(before), Some(after)) = (tokens[..index].last(), tokens.get(index + 1)) else { return false };
    if !(before.is("{") || before.is(",")) || !(after.is("}") || after.is(",")) {
        return false;
    }
    let mut depth = 0;
    let open = tokens[..index].iter().rposition(|token| {
        depth += i32::from(token.kind == Kind::Close) - i32::from(token.kind == Kind::Open);
        depth < 0
    });
    let Some([.., name, brace]) = open.map(|open| &tokens[..=open]) else { return false };
    // A lone key in braces after a condition, as in `if n < MAX { n }`, is a block.
    let may_be_block = before.is("{") && after.is("}") && tokens[..index].iter().any(|token| token.is("if"));
    brace.is("{") && name.text.starts_with(char::is_uppercase) && !may_be_block
}
