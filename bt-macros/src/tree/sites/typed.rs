//! Operands of built-in nodes, with their types where bounds need them.
//!
//! When the blackboard is known, rustc infers every type. When it is not, a node that uses one of
//! its keys is *open*: each thing that it does to a key becomes a bound, which must name the types.

use bt_lang::ir::{KeyRef, Operand};
use bt_lang::literal::Literal;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::access::Access;
use crate::tree::header::Board;
use crate::tree::unit::Unit;
use crate::{literals, rust};

/// An expression, and its type if the node is open.
pub(super) struct Typed {
    pub code: TokenStream,
    pub ty: Option<TokenStream>,
    pub span: Span,
}

/// What a number or `None` is to be an instance of.
pub(super) enum Like<'a> {
    Key(&'a Operand),
    /// The elements of the slice `__list`.
    Element(&'a Typed),
}

impl Access<'_> {
    pub fn is_open(&self, operands: &[&Operand]) -> bool {
        self.unit.header.board == Board::Any && operands.iter().any(|operand| operand.lone_key() == Some(KeyRef::Board))
    }

    /// `<Type as Trait>`, with that as a bound if the type is named.
    pub fn via(&mut self, ty: Option<&TokenStream>, bound: &TokenStream, span: Span) -> TokenStream {
        // The trait's arguments may be the user's types, whose own errors belong where they are written.
        let tokens: Vec<TokenTree> = bound.clone().into_iter().collect();
        let (path, arguments) = tokens.split_at(tokens.iter().take_while(|token| !rust::is_punct(token, '<')).count());
        let path = rust::respan(rust::concat(path), span);
        let bound = quote!(#path #(#arguments)*);
        let Some(ty) = ty else { return quote_spanned!(span=> <_ as #bound>) };
        // Only a bound on a generic type is needed, and only that is sure to be allowed.
        if rust::mentions(&quote!(#ty #bound), &quote::format_ident!("__B")) {
            self.out.bounds.add(quote_spanned!(span=> #ty: #bound));
        }
        quote_spanned!(span=> <#ty as #bound>)
    }

    /// `<Asker as Rule<Type>>` for one of `bt-core`'s rules, with that as a bound if the type is generic.
    pub fn rule(&mut self, ty: Option<&TokenStream>, name: &TokenStream, span: Span) -> TokenStream {
        let name = rust::respan(name.clone(), span);
        let inferred = quote_spanned!(span=> _);
        let ty = ty.unwrap_or(&inferred);
        let rule = quote_spanned!(span=> __bt::rule::#name<#ty>);
        if !rust::mentions(ty, &quote::format_ident!("__B")) {
            return quote_spanned!(span=> <__Asker as #rule>);
        }
        self.via(Some(ty), &quote!(::core::marker::Sized), span);
        self.via(Some(ty), &rule, span)
    }

    /// The type of an operand of an open node.
    pub fn type_of(&mut self, operand: &Operand) -> Option<TokenStream> {
        let Unit { input, tree, .. } = self.unit;
        let declared = match operand.lone_key() {
            Some(KeyRef::Board) => return self.generic_type(operand),
            Some(KeyRef::Let(index)) => Some(input.rust(&tree.lets[index].ty)),
            Some(KeyRef::Global(index)) => Some(input.rust(&tree.globals[index].ty)),
            Some(KeyRef::Bound(node, index)) => Some(self.unit.bound_type(node, index)),
            _ => self.constant_type(operand),
        };
        if declared.is_none() {
            let what = format!("it cannot tell the type of `{}` here", operand.expr);
            self.needs_named_board(operand.expr.span(), &what);
        }
        declared
    }

    fn constant_type(&self, operand: &Operand) -> Option<TokenStream> {
        let tokens = &operand.expr.0;
        Some(match (operand.expr.signed_literal(), tokens.as_slice()) {
            (Some((_, Literal::Int(_, ""))), _) => quote!(::core::primitive::i64),
            (Some((_, Literal::Float(_, ""))), _) => quote!(::core::primitive::f64),
            (Some((_, Literal::Int(_, suffix) | Literal::Float(_, suffix))), _) => suffix.parse().ok()?,
            (Some((_, Literal::Duration(_))), _) => quote!(::core::time::Duration),
            (Some((_, Literal::Text(_))), _) => quote!(&'static ::core::primitive::str),
            (Some((_, Literal::Char(_))), _) => quote!(::core::primitive::char),
            (_, [word]) if word.is("true") || word.is("false") => quote!(::core::primitive::bool),
            (_, [name]) => self.unit.input.rust(&self.unit.tree.constants.find(name.name())?.declared.ty),
            // `Mode::Flee` and `Vec3::ZERO` are of the type that they are in, and rustc objects if not.
            (_, [.., ty, a, b, _])
                if a.is(":") && b.is(":") && ty.text.starts_with(char::is_uppercase) && operand.keys.is_empty() =>
            {
                self.unit.input.rust(&bt_lang::expr::Expr(tokens[..tokens.len() - 3].to_vec()))
            }
            _ => return None,
        })
    }

    /// `&operand`.
    pub fn borrowed(&mut self, operand: &Operand, open: bool) -> Typed {
        let ty = open.then(|| self.type_of(operand)).flatten();
        Typed { code: self.shared(operand), ty, span: self.span(operand) }
    }

    /// `&mut operand`.
    pub fn written(&mut self, operand: &Operand, open: bool) -> Typed {
        let ty = open.then(|| self.type_of(operand)).flatten();
        Typed { code: self.unique(operand), ty, span: self.span(operand) }
    }

    /// The value of `operand`, which is cloned if it is a key or part of one.
    pub fn owned(&mut self, operand: &Operand, open: bool) -> Typed {
        let ty = open.then(|| self.type_of(operand)).flatten();
        let span = self.span(operand);
        let code = if operand.expr.is_place() {
            let clone = self.via(ty.as_ref(), &quote!(::core::clone::Clone), span);
            let key = self.shared(operand);
            quote_spanned!(span=> #clone::clone(#key))
        } else {
            self.read(operand)
        };
        Typed { code, ty, span }
    }

    /// As [`Self::owned`], but a lone number or `None` takes the type of `like`.
    pub fn owned_like(&mut self, operand: &Operand, like: &Like<'_>, open: bool) -> Typed {
        let span = self.span(operand);
        let ty = match like {
            Like::Key(key) if open => self.type_of(key),
            Like::Key(_) => None,
            Like::Element(list) => list.ty.clone(),
        };
        match (ty, operand.expr.integer(), like) {
            (Some(ty), ..) => self
                .constant_as(operand, &ty)
                .map_or_else(|| self.owned(operand, open), |code| Typed { code, ty: Some(ty), span }),
            (None, Some(value), like) => {
                let literal = literals::any_number(value, span);
                let code = match like {
                    Like::Key(key) => {
                        let key = self.shared(key);
                        quote_spanned!(span=> __bt::data::like(#key, #literal))
                    }
                    Like::Element(_) => quote_spanned!(span=> __bt::data::like_element(__list, #literal)),
                };
                Typed { code, ty: None, span }
            }
            (None, None, _) => self.owned(operand, open),
        }
    }

    /// A lone number or `None`, as a value of the generic type `ty`.
    pub fn constant_as(&mut self, operand: &Operand, ty: &TokenStream) -> Option<TokenStream> {
        let span = self.span(operand);
        if let Some(value) = operand.expr.integer() {
            let constant = self.via(Some(ty), &quote!(__bt::number::FromConstant<{ #value }>), span);
            Some(quote!(#constant::VALUE))
        } else if let Some((_, Literal::Float(_, ""))) = operand.expr.signed_literal() {
            let float = self.via(Some(ty), &quote!(__bt::number::FromFloat), span);
            let value = self.read(operand);
            Some(quote!(#float::literal(#value, #value)))
        } else {
            let is_none = operand.expr.lone().is_some_and(|word| word.is("None"));
            let nullable = is_none.then(|| self.rule(Some(ty), &quote!(Nullable), span))?;
            Some(quote!(#nullable::NONE))
        }
    }

    /// `operand` as a slice. Its type is that of the elements.
    pub fn list(&mut self, operand: &Operand, open: bool) -> Typed {
        let Typed { code, ty, span } = self.borrowed(operand, open);
        match ty {
            Some(ty) => {
                let list = self.via(Some(&ty), &quote!(__bt::data::List), span);
                Typed { code: quote!(#list::items(#code)), ty: Some(quote!(#list::Item)), span }
            }
            None => Typed { code: quote_spanned!(span=> #code[..]), ty: None, span },
        }
    }

    /// An expression that stores `value` in the key `out`.
    pub fn store(&mut self, value: &Typed, out: &Operand, open: bool) -> TokenStream {
        let Typed { code: key, ty, span } = self.written(out, open);
        let local = quote_spanned!(value.span=> __value);
        // In a block, a value of another type is an error of its own, and not one of the call that shows its callee.
        let stored = quote_spanned!(value.span=> { let __stored = #local; __stored });
        let value_ty = value.ty.clone().unwrap_or(quote!(_));
        let value = &value.code;
        let store = self.via(ty.as_ref(), &quote!(__bt::data::Store<#value_ty>), span);
        quote_spanned!(span=> { let #local = #value; #store::store(#key, #stored) })
    }

    /// `operand`, converted by the method of one of the number traits.
    pub fn convert(&mut self, operand: &Operand, bound: &TokenStream, method: &TokenStream) -> TokenStream {
        let ty = self.generic_type(operand);
        let span = self.span(operand);
        let convert = self.rule(ty.as_ref(), bound, span);
        let value = self.read(operand);
        // A generic key is not known to be `Copy`. Any other is copied, as a field of a packed struct cannot be borrowed.
        let value = if ty.is_some() { value } else { quote_spanned!(span=> { let __number = #value; __number }) };
        let value = self.cover(operand, &quote!(&), &value);
        quote_spanned!(span=> #convert::#method(#value))
    }
}
