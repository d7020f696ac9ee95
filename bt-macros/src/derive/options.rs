//! `#[bt(..)]` and doc comments.

use bt_lang::{did_you_mean, quoted_list};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, Ident, LitStr, Meta, Token};

use super::Mistakes;
use crate::doc::Doc;
use crate::lints;

/// What the attributes of a struct, a field or a parameter say.
#[derive(Default)]
pub(super) struct Options {
    pub doc: Doc,
    pub aliases: Vec<String>,
    /// The lints that are allowed.
    pub allowed: TokenStream,
    /// Whether some option could not be read.
    pub faulty: bool,
    /// The other options, each with its value or no tokens.
    settings: Vec<(Ident, TokenStream)>,
}

impl Options {
    /// `known` are the options that may stand here.
    pub fn read(attributes: &[Attribute], known: &[&str], mistakes: &mut Mistakes) -> Self {
        let mut options = Self::default();
        let mut docs = Vec::new();
        for attribute in attributes {
            if attribute.path().is_ident("bt") {
                let read = attribute.parse_nested_meta(|meta| options.parse(&meta, known));
                options.faulty |= mistakes.keep(read).is_none();
            } else if let Meta::NameValue(pair) = &attribute.meta
                && pair.path.is_ident("doc")
            {
                docs.push(pair.value.to_token_stream());
            }
        }
        Self { doc: Doc::new(docs), allowed: lints::allowed(attributes), ..options }
    }

    fn parse(&mut self, meta: &ParseNestedMeta<'_>, known: &[&str]) -> syn::Result<()> {
        let name = meta.path.require_ident()?.unraw();
        let word = name.to_string();
        if !known.contains(&word.as_str()) {
            let help = did_you_mean(&word, known.iter().copied())
                .unwrap_or_else(|| format!("the options are {}", quoted_list(known.iter().copied())));
            return Err(meta.error(format!("there is no option `{word}` here\nhelp: {help}")));
        }
        if self.get(&word).is_some() {
            return Err(meta.error(format!("`{word}` is given twice")));
        }
        if word == "alias" {
            self.aliases.push(meta.value()?.parse::<LitStr>()?.value());
            return Ok(());
        }
        let value = match word.as_str() {
            "crate" => match meta.value()? {
                value if value.peek(LitStr) => return Err(value.error("`crate` takes a path, without quotes")),
                value => value.call(syn::Path::parse_mod_style)?.into_token_stream(),
            },
            "error" => meta.value()?.parse::<syn::Type>()?.into_token_stream(),
            _ if !meta.input.peek(Token![=]) => TokenStream::new(),
            "skip" => return Err(meta.error("`skip` takes no value")),
            _ => meta.value()?.parse::<Expr>()?.into_token_stream(),
        };
        self.settings.push((name, value));
        Ok(())
    }

    pub fn get(&self, option: &str) -> Option<&(Ident, TokenStream)> {
        self.settings.iter().find(|(name, _)| name == option)
    }

    /// The path of `bt-core`.
    pub fn core(&self) -> TokenStream {
        self.get("crate").map_or_else(|| quote!(::bt_core), |(_, path)| path.clone())
    }
}
