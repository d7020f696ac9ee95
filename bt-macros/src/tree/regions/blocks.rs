//! Straight-line code with forward jumps, written as nested labelled blocks.
//!
//! `a; L: b; M: c` becomes `'M: { 'L: { a } b } c`, where a jump to `L` is `break 'L`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

#[derive(Default)]
pub(super) struct Blocks {
    /// The code after each label that has been placed.
    parts: Vec<(Label, TokenStream)>,
    /// For each label, whether anything jumps to it.
    used: Vec<bool>,
}

impl Label {
    fn lifetime(self) -> Lifetime {
        Lifetime::new(&format!("'l{}", self.0), Span::call_site())
    }
}

impl Blocks {
    pub fn label(&mut self) -> Label {
        self.used.push(false);
        Label(self.used.len() - 1)
    }

    /// An expression that goes to `label`, which must be placed later.
    pub fn jump(&mut self, label: Label) -> TokenStream {
        self.used[label.0] = true;
        let label = label.lifetime();
        quote!(break #label)
    }

    /// Adds a jump to `label`.
    pub fn go(&mut self, label: Label) {
        let jump = self.jump(label);
        self.add(quote!(#jump;));
    }

    pub fn place(&mut self, label: Label) {
        self.parts.push((label, TokenStream::new()));
    }

    pub fn add(&mut self, code: TokenStream) {
        if let Some((_, part)) = self.parts.last_mut() {
            part.extend(code);
        }
    }

    /// All the code, after `first`.
    pub fn finish(self, first: TokenStream) -> TokenStream {
        self.parts.into_iter().enumerate().fold(first, |mut before, (index, (label, code))| {
            let is_entry = index == 0 && label.0 == 0;
            if self.used[label.0] {
                let label = label.lifetime();
                before = quote!(#label: { #before });
            } else if !is_entry && !code.is_empty() {
                // All that comes before may have left by a jump. rustc would then report
                // the code as unreachable, even in a macro's output, but it does not look at a condition's value.
                before = quote!(if true { #before });
            }
            before.extend(code);
            before
        })
    }
}
