//! The checked form of an expression: where `unwrap`, `expect`, an index or a division would panic, it breaks `'checked`.
//!
//! It must compile wherever the expression does, whatever the types. So each operation stays as it was written, and
//! only its operand passes through a test of `bt_core`'s `private/kept.rs`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Stmt, UnOp};

/// Calls that change nothing, so that what holds only these may be evaluated twice. Keys themselves use `Peel`.
const REPEATABLE: [&str; 9] = ["Peel", "peel", "unwrap", "expect", "as_ref", "len", "min", "max", "saturating_sub"];

/// `tokens`, which are left for rustc to refuse if they are no expression. The result may borrow its temporaries, so
/// it must be used up within its statement.
pub(super) fn expression(tokens: &TokenStream) -> TokenStream {
    let Ok(mut expr) = syn::parse2(tokens.clone()) else { return tokens.clone() };
    check(&mut expr);
    expr.into_token_stream()
}

/// A statement that only tests whether the place `tokens` exists, or nothing if that would have some effect.
pub(super) fn test_of_place(tokens: &TokenStream) -> Option<TokenStream> {
    let place = is_repeatable(tokens.clone()).then(|| expression(tokens))?;
    Some(quote!(let _ = &#place;))
}

fn passed(operand: &TokenStream, test: &TokenStream) -> TokenStream {
    quote!((match __bt::checked::Operand(#operand).#test() { ::core::option::Option::Some(__operand) => __operand, _ => break 'checked }))
}

fn check(expr: &mut Expr) {
    match expr {
        Expr::MethodCall(call) => {
            call.args.iter_mut().for_each(check);
            let unwraps = call.method == "unwrap" || call.method == "expect";
            if !unwraps && is_element(&call.receiver) {
                // The method may want `&mut`, which a checked index cannot give.
                let test = test_of_place(&call.receiver.to_token_stream());
                return *expr = Expr::Verbatim(quote!(({ #test }, #call).1));
            }
            let is_key = is_in_key(&call.receiver);
            check(&mut call.receiver);
            let receiver = &call.receiver;
            if unwraps && is_key {
                let borrowed = passed(&quote!(&#receiver), &quote!(unwrappable));
                *call.receiver = Expr::Verbatim(quote!((*#borrowed)));
            } else if unwraps {
                *call.receiver = Expr::Verbatim(passed(&quote!(#receiver), &quote!(unwrappable)));
            }
        }
        Expr::Index(syn::ExprIndex { expr: list, index, .. }) => {
            check(list);
            check(index);
            *expr = Expr::Verbatim(quote! {(*match __bt::checked::Subscript(__bt::keys::Peel(&#list).peel(), #index) {
                __subscript if (&&&&__subscript).misses() => break 'checked,
                __bt::checked::Subscript(__list, __index) => &__list[__index],
            })});
        }
        Expr::Binary(binary) => {
            check(&mut binary.left);
            check(&mut binary.right);
            if let BinOp::Div(_) | BinOp::Rem(_) = binary.op {
                *binary.right = Expr::Verbatim(passed(&binary.right.to_token_stream(), &quote!(divisor)));
            }
        }
        Expr::Macro(syn::ExprMacro { mac, .. }) if mac.path.is_ident("matches") => {
            let split =
                |input: syn::parse::ParseStream<'_>| Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?));
            if let Ok((mut tested, pattern)) = mac.parse_body_with(split) {
                check(&mut tested);
                mac.tokens = quote!(#tested #pattern);
            }
        }
        other => operands(other).into_iter().for_each(check),
    }
}

/// The parts of `expr` that are evaluated with it. No jump can leave a closure, and a `&mut` needs its place as it is.
fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    match expr {
        Expr::Array(array) => array.elems.iter_mut().collect(),
        Expr::Block(block) => block.block.stmts.iter_mut().filter_map(evaluated).collect(),
        Expr::Call(call) => call.args.iter_mut().collect(),
        Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Let(syn::ExprLet { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, mutability: None, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. }) => vec![expr],
        Expr::If(choice) => {
            let otherwise = choice.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise);
            [Some(&mut *choice.cond), result_of(&mut choice.then_branch), otherwise].into_iter().flatten().collect()
        }
        Expr::Match(choice) => choice.arms.iter_mut().map(|arm| &mut *arm.body).chain([&mut *choice.expr]).collect(),
        Expr::Range(range) => range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end).collect(),
        Expr::Struct(value) => value.fields.iter_mut().map(|field| &mut field.expr).collect(),
        Expr::Tuple(tuple) => tuple.elems.iter_mut().collect(),
        _ => Vec::new(),
    }
}

/// A block's result, or a number that the macro copies. The user's own `let` might borrow a temporary of the test.
fn evaluated(statement: &mut Stmt) -> Option<&mut Expr> {
    match statement {
        Stmt::Expr(result, None) => Some(result),
        Stmt::Local(syn::Local { pat: syn::Pat::Ident(name), init: Some(init), .. }) if name.ident == "__number" => {
            Some(&mut init.expr)
        }
        _ => None,
    }
}

fn result_of(block: &mut syn::Block) -> Option<&mut Expr> {
    if let Some(Stmt::Expr(result, None)) = block.stmts.last_mut() { Some(result) } else { None }
}

/// Whether it is an element of some collection, or part of one.
fn is_element(expr: &Expr) -> bool {
    match expr {
        Expr::Field(field) => is_element(&field.base),
        Expr::Paren(inner) => is_element(&inner.expr),
        other => matches!(other, Expr::Index(_)),
    }
}

/// Whether it is a place that the tree only borrows, so that nothing can be moved out of it.
fn is_in_key(expr: &Expr) -> bool {
    match expr {
        Expr::Field(field) => is_in_key(&field.base),
        Expr::Paren(inner) => is_in_key(&inner.expr),
        Expr::Path(path) => path.path.get_ident().is_some_and(|name| name.to_string().starts_with("__")),
        other => matches!(other, Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. })),
    }
}

fn is_repeatable(tokens: TokenStream) -> bool {
    let mut before = None;
    tokens.into_iter().all(|token| match (before.replace(token.clone()), token) {
        (callee, TokenTree::Group(group)) => {
            let is_call = group.delimiter() == proc_macro2::Delimiter::Parenthesis
                && match callee {
                    Some(TokenTree::Ident(name)) => !REPEATABLE.iter().any(|known| name == known),
                    // A turbofish, a macro, or a function that is the result of another.
                    Some(TokenTree::Punct(mark)) => matches!(mark.as_char(), '>' | '!'),
                    other => other.is_some(),
                };
            !is_call && is_repeatable(group.stream())
        }
        _ => true,
    })
}
