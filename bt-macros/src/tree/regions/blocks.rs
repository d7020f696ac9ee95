//! Straight-line code with forward jumps, written as nested labelled blocks.
//!
//! `a; L: b; M: c` becomes `'M: { 'L: { a } b } c`, where a jump to `L` is `break 'L`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Lifetime;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(usize);

/// The code after a label.
struct Part {
    label: Label,
    code: TokenStream,
    /// Whether the part before it runs on into it, in place of a jump.
    is_run_into: bool,
}

#[derive(Default)]
pub(super) struct Blocks {
    parts: Vec<Part>,
    /// The jump that ends the last part. It is not written yet, as its label may come next.
    going_to: Option<Label>,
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
        self.write_jump();
        self.going_to = Some(label);
    }

    fn write_jump(&mut self) {
        if let Some(label) = self.going_to.take() {
            let jump = self.jump(label);
            self.add(quote!(#jump;));
        }
    }

    pub fn place(&mut self, label: Label) {
        let is_run_into = self.going_to.take_if(|next| *next == label).is_some();
        self.write_jump();
        self.parts.push(Part { label, code: TokenStream::new(), is_run_into });
    }

    pub fn add(&mut self, code: TokenStream) {
        self.write_jump();
        if let Some(part) = self.parts.last_mut() {
            part.code.extend(code);
        }
    }

    /// All the code, after `first`.
    pub fn finish(mut self, first: TokenStream) -> TokenStream {
        self.write_jump();
        let mut before = first;
        let mut is_reached = true;
        for (index, Part { label, code, is_run_into }) in self.parts.into_iter().enumerate() {
            is_reached = self.used[label.0] || (index == 0 && label.0 == 0) || (is_reached && is_run_into);
            if self.used[label.0] {
                let label = label.lifetime();
                before = quote!(#label: { #before });
            } else if !is_reached && !code.is_empty() {
                // All that comes before may have left by a jump. rustc would then report
                // the code as unreachable, even in a macro's output, but it does not look at a condition's value.
                before = quote!(if true { #before });
                is_reached = true;
            }
            before.extend(code);
        }
        before
    }
}
