//! Doc comments, whose lines may be macro calls that only rustc can expand.

use bt_lang::literal::Literal as Value;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::rust;

#[derive(Default)]
pub(crate) struct Doc(Vec<Line>);

enum Line {
    Text(String),
    Computed(TokenStream),
}

impl Doc {
    /// From the value of each `#[doc = value]`.
    pub fn new(values: Vec<TokenStream>) -> Self {
        let line = |value: TokenStream| match rust::flatten(value.clone()).as_slice() {
            [TokenTree::Literal(literal)] => match Value::parse(&literal.to_string()) {
                Ok(Value::Text(text)) => Line::Text(text.strip_prefix(' ').unwrap_or(&text).into()),
                _ => Line::Computed(value),
            },
            _ => Line::Computed(value),
        };
        Self(values.into_iter().map(line).collect())
    }

    /// The whole text, if no line is computed.
    fn text(&self) -> Option<String> {
        let mut whole = String::new();
        for line in &self.0 {
            let Line::Text(text) = line else { return None };
            whole += text;
            whole.push('\n');
        }
        Some(whole.trim().into())
    }

    /// The value for one `#[doc = ..]` that holds it all.
    pub fn value(&self) -> TokenStream {
        let lines = self.0.iter().map(|line| match line {
            Line::Text(text) => text.to_token_stream(),
            Line::Computed(value) => value.clone(),
        });
        self.text().map_or_else(|| quote!(::core::concat!(#(#lines, "\n"),*)), |text| text.into_token_stream())
    }

    /// A constant expression: the text, without space at its ends.
    pub fn constant(&self) -> TokenStream {
        let value = self.value();
        if self.text().is_some() { value } else { quote!(#value.trim_ascii()) }
    }
}
