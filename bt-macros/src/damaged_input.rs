//! No input panics a macro: sound inputs, each with one token changed.

use proc_macro2::TokenStream;

use crate::derive::{self, Role};

const WORDS: &str = r#"tree pub for in where let global alias cx self Self crate _ A T b r#type 序列 Case Subtree mut const dyn
    < > , ; : :: = => . ? ! & - # 'a '_ 0 -1 1.5 2s 1u999 340282366920938463463374607431768211455 "t" "{b}" b"x" 'x'
    () [] {} (b) [A] <A> ::<A> (=>b) #[bt] #[bt(state)] #[derive]"#;

/// Gives `expand` each variant of `text` that Rust can cut into tokens, with one in `stride` of the changes.
fn damage(text: &str, stride: usize, expand: fn(TokenStream) -> TokenStream) {
    let tokens = bt_lang::lex::lex(text, 1, &mut bt_lang::Errors::default()).unwrap().tokens;
    let changes =
        tokens.iter().flat_map(|token| WORDS.split_whitespace().chain([""]).map(|word| (token.span.range(), word)));
    for (index, (place, word)) in changes.skip(text.len() % stride).step_by(stride).enumerate() {
        let mut damaged = text.to_string();
        damaged.replace_range(place.start..[place.start, place.end][index % 2], &format!(" {word} "));
        let Ok(input) = damaged.parse::<TokenStream>() else { continue };
        let expanded = std::panic::catch_unwind(|| expand(damaged.parse().unwrap_or_default()).is_empty());
        assert!(matches!(expanded, Ok(false)), "{input}");
    }
}

fn tree(input: TokenStream) -> TokenStream {
    [false, true].into_iter().map(|editor| crate::tree::expand_for(editor, quote::quote!(bt_core #input))).collect()
}

fn decided_tree(input: TokenStream) -> TokenStream {
    crate::tree::expand_for(false, quote::quote!(@[true true true true] bt_core #input))
}

#[test]
fn damaged_trees() {
    for row in bt_lang::catalogue::rows() {
        damage(row.example, 61, tree);
    }
    let ports =
        "#[derive(Clone)] pub tree N<T: Copy, const C: u8>(b: &mut T = 1) in W<'_> where T: Eq { m::A::<T>(=> b) }";
    damage(ports, 7, tree);
    let items = "tree N for K<'_> { let b: f32 = 1; global g: u8; alias X = A; tree H { B } X(b, c: k.0, => g)< H > }";
    damage(items, 7, tree);
    let conditional = "#[cfg_attr(a, cfg(b))] tree N(#[doc = m!()] p: u8) { A[#[cfg(not(a))] B] }";
    damage(conditional, 7, |input| tree(input.clone()).into_iter().chain(decided_tree(input)).collect());
}

#[test]
fn damaged_dictionaries() {
    let sections = "nodes: [a], cx: W<'_, { 1 }> { a, b() } types: []";
    damage(sections, 1, |input| crate::dictionary::sections::bracket(quote::quote!((m) D { #input })));
    for section in ["&mut Box<W<'_>> { a, b.0.1, c(), d.e(_, _) }", "impl A + for<'a> B<'a> for W { a(), b(_) }"] {
        damage(section, 1, |input| crate::dictionary::members::expand(quote::quote!(D [#input])));
    }
}

#[test]
fn damaged_derives() {
    let node = "#[bt(crate = c)] pub struct N<'a, T: 'a = u8> where T: Eq { #[bt(default = 1)] a: &'a mut T, #[bt(memory = 2s)] b: D }";
    damage(node, 3, |input| derive::node(input, Role::Action));
    damage("pub struct K<'a, T> where T: Eq { a: &'a [T], #[bt(skip)] b: u8 }", 3, derive::blackboard);
    let function = "fn f<'a, T>(#[bt(default)] a: &'a str, cx: &mut impl W<'_>) -> bool where T: Eq { true }";
    damage(function, 3, |input| derive::function(TokenStream::new(), input, Role::Condition));
}

#[test]
fn a_field_without_a_name_is_no_key() {
    let expansion = derive::blackboard(quote::quote!(struct K { _: u8, a: u8 }));
    assert!(expansion.to_string().contains(r#"= & ["a"]"#), "{expansion}");
}
