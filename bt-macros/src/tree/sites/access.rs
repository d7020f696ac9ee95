//! Turns the keys in an expression into places, for one site.

use bt_lang::Error;
use bt_lang::ast::{Mode, Name};
use bt_lang::ir::{KeyRef, Node, Operand};
use bt_lang::token::{Span as Place, Token};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::globals::Globals;
use super::hidden_writes::may_hide_write;
use super::keys;
use crate::sorted_map::SortedMap;
use crate::tree::expression::with_places;
use crate::tree::header::Board;
use crate::tree::output::Output;
use crate::tree::ports_and_board::PORTS;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;
use crate::{lints, rust};

pub(super) struct Access<'a> {
    pub unit: &'a Unit<'a>,
    pub out: &'a mut Output,
    /// The keys that the site takes from a blackboard of unknown type, each with its trait.
    loans: SortedMap<String, TokenStream>,
    globals: Globals,
    /// Whether the site passes the whole blackboard on, and so can write its keys only through copies.
    pub passes_board: bool,
    /// The place on the blackboard of each such copy, by the name of its variable.
    copies: SortedMap<String, TokenStream>,
    /// Const checks of a named blackboard's keys.
    checks: Vec<Ident>,
    /// Whether a mistake has been reported, so that the site's code would only echo it.
    refused: bool,
    /// Whether the site takes a key of the blackboard as `&mut`.
    pub writes_board: bool,
    /// Whether one of its expressions might do so. The site then answers with a pair, whose second part says if it does.
    pub may_hide_write: bool,
    /// The `&mut` variables that the site uses, beside the blackboard.
    lent: SortedMap<String, ()>,
    /// A variable that the site takes by value.
    pub moved: Option<Ident>,
}

impl<'a> Access<'a> {
    pub fn new(scope: &Scope<'a>, out: &'a mut Output) -> Self {
        let mut access = Self {
            unit: scope.unit,
            out,
            loans: SortedMap::default(),
            globals: Globals::default(),
            passes_board: false,
            copies: SortedMap::default(),
            checks: Vec::new(),
            refused: false,
            writes_board: false,
            may_hide_write: false,
            lent: SortedMap::default(),
            moved: None,
        };
        access.uses(&["__memory", "__cx"]);
        access
    }

    /// Says that the site also uses these `&mut` variables.
    pub fn uses(&mut self, variables: &[&str]) {
        for &name in variables {
            self.lent.insert(name.into(), ());
        }
    }

    /// `body`, between what its keys need before and after it.
    pub fn finish(&mut self, node: &Node, body: &TokenStream) -> TokenStream {
        let Self {
            unit, out, loans, globals, passes_board, copies, checks, refused, may_hide_write, lent, moved, ..
        } = self;
        if *refused {
            return quote!(::core::unreachable!());
        }
        let board = unit.local("__board");
        let mut before = TokenStream::new();
        let mut after = TokenStream::new();
        let checked =
            (!checks.is_empty()).then(|| quote!(let #board: __bt::check::Checked<(#(#checks,)*), &mut _> = #board;));
        for (name, place) in copies.entries() {
            let local = unit.local(name);
            before.extend(quote!(let mut #local = ::core::clone::Clone::clone(&#place);));
            after.extend(quote!(#place = #local;));
        }
        if !loans.is_empty() {
            let names = loans.keys().map(|name| unit.local(name));
            let traits = loans.values();
            let split = quote!(let mut __slots = __bt::keys::Split::split(#board););
            before.extend(match passes_board {
                // The slots might have a destructor, so they borrow the blackboard to the end of their block.
                true => quote!(let (#(mut #names,)*) = { #split (#(#traits::take(&mut __slots),)*) };),
                false => quote!(#split #(let mut #names = #traits::take(&mut __slots);)*),
            });
        }
        let globals = globals.around(unit, out, body);
        before.extend(globals.before);
        after.extend(globals.after);
        let mut code = match after.is_empty() {
            true => quote!(#before #body),
            false => quote!(#before let __answer = { #body }; #after __answer),
        };
        if *may_hide_write {
            let lent: Vec<_> = lent.keys().map(|name| unit.local(name)).collect();
            let inline = rust::inline_in_release();
            let others = quote!((#(&mut *#lent,)* #moved));
            code = quote!(__bt::hidden_writes::detect(#others, #inline |(#(#lent,)* #moved)| { #code }));
        }
        unit.input.traced(node.span, quote!(#checked #code))
    }

    pub fn refuse(&mut self, error: Error) {
        self.out.errors.push(error);
        self.refused = true;
    }

    /// The span for code that stands for `operand`.
    pub fn span(&self, operand: &Operand) -> Span {
        self.unit.input.at(operand.expr.span())
    }

    /// `code` in parentheses that lie where `operand` does, so that rustc underlines all of it.
    pub fn cover(&self, operand: &Operand, prefix: &TokenStream, code: &TokenStream) -> TokenStream {
        let (first, last) = self.unit.input.ends(operand.expr.span());
        let hygiene = self.unit.input.hygiene();
        let group = quote_spanned!(hygiene.located_at(last)=> (#code));
        let prefix = rust::respan(prefix.clone(), hygiene.located_at(first));
        quote!(#prefix #group)
    }

    /// `&operand`.
    pub fn shared(&mut self, operand: &Operand) -> TokenStream {
        let value = self.read(operand);
        self.cover(operand, &quote!(&), &value)
    }

    /// `&mut operand`.
    pub fn unique(&mut self, operand: &Operand) -> TokenStream {
        let place = self.translate(operand, true);
        self.cover(operand, &quote!(&mut), &place)
    }

    pub fn read(&mut self, operand: &Operand) -> TokenStream {
        self.translate(operand, false)
    }

    /// The type of `operand`, if it is a key of a blackboard whose type is unknown.
    pub fn generic_type(&mut self, operand: &Operand) -> Option<TokenStream> {
        let generic = self.unit.header.board == Board::Any && operand.lone_key() == Some(KeyRef::Board);
        let has = generic.then(|| keys::any_board_key(self.unit, self.out, &operand.expr.0[0], false))?;
        Some(quote_spanned!(self.span(operand)=> #has::Type))
    }

    /// The error for what only a tree that names its blackboard can do.
    pub fn needs_named_board(&mut self, place: Place, what: &str) {
        let header = self.unit.header;
        let help = match header.is_bare {
            true => "name the blackboard: `bt! { tree Brain for MyBlackboard { .. } }`, then `Brain::new()`".into(),
            false => format!("name the blackboard: `tree {} for MyBlackboard`", header.name),
        };
        let tree = if header.is_bare { "a bare tree" } else { "a tree without `for`" };
        self.refuse(Error::new(place, format!("{tree} does not know its keys' types, so {what}")).help(help));
    }

    fn translate(&mut self, operand: &Operand, written: bool) -> TokenStream {
        let names_board = operand.keys.iter().any(|&(_, key)| key == KeyRef::Board);
        if self.unit.header.board == Board::Any && names_board && operand.lone_key().is_none() {
            self.needs_named_board(operand.expr.span(), "it takes only lone keys and constants");
            return TokenStream::new();
        }
        let tokens = &operand.expr.0;
        let is_receiver = |&at: &usize| tokens[at].is("self") && !tokens.get(at + 1).is_some_and(|next| next.is(":"));
        if let Some(at) = (0..tokens.len()).find(is_receiver) {
            let key = tokens.get(at + 2).filter(|_| tokens[at + 1].is(".")).map_or("key", |key| &key.text);
            let help = format!("a key is written by its name alone: `{key}`");
            self.refuse(Error::new(tokens[at].span, "a tree has no `self`").help(help));
        }
        self.globals.note_calls(operand);
        self.may_hide_write |= may_hide_write(self.unit, operand);
        let mut keys = operand.keys.iter().peekable();
        with_places(self.unit.input, &operand.expr, |index| {
            let &(_, key) = keys.next_if(|&&(at, _)| at == index)?;
            let token = &operand.expr.0[index];
            let written = written && index == 0;
            let is_copied = self.passes_board && written && key == KeyRef::Board;
            Some(if is_copied { self.copy_of(token) } else { self.place(key, token, written) })
        })
    }

    /// The variable that stands for a written key of the blackboard, and is stored back after the site's call.
    fn copy_of(&mut self, key: &Token) -> TokenStream {
        let span = self.unit.input.at(key.span);
        let place = if self.unit.header.board == Board::Any {
            // A loan would last until the store, so the key is taken afresh each time.
            let has = keys::any_board_key(self.unit, self.out, key, true);
            let board = self.unit.local("__board");
            self.out.bounds.add(quote_spanned!(span=> #has::Type: ::core::clone::Clone));
            self.writes_board = true;
            quote!((*#has::take(&mut __bt::keys::Split::split(#board)).into_mut()))
        } else {
            self.place(KeyRef::Board, key, true)
        };
        let local = format_ident!("__copy_{}", lints::snake_case(key.name()), span = span);
        self.copies.insert(local.to_string(), place);
        quote!(#local)
    }

    fn place(&mut self, key: KeyRef, token: &Token, written: bool) -> TokenStream {
        let Unit { input, header, .. } = self.unit;
        let span = input.at(token.span);
        let name = input.name(&Name::new(&token.text, token.span));
        self.writes_board |= written && key == KeyRef::Board;
        match (key, header.board) {
            (KeyRef::Let(_), _) => quote_spanned!(span=> __memory.#name),
            (KeyRef::Port(index), board) => {
                let ports = Ident::new(if board == Board::Ports { "__board" } else { PORTS }, span);
                self.uses(&[&ports.to_string()]);
                match header.ports[index].mode {
                    Mode::Copied => quote_spanned!(span=> #ports.#name),
                    Mode::Lent | Mode::Written => quote_spanned!(span=> (*#ports.#name)),
                }
            }
            (KeyRef::Bound(node, index), _) => {
                let local = Ident::new(&self.unit.bound_key(node, index).to_string(), span);
                self.uses(&[&local.to_string()]);
                quote_spanned!(span=> (*#local))
            }
            (KeyRef::Global(index), _) => {
                let local = self.globals.name(index, written, span);
                // A change that hides in an expression would be lost with a clone, so rustc refuses it.
                if written {
                    quote_spanned!(span=> (*#local))
                } else {
                    quote_spanned!(span=> (*::core::convert::identity(&*#local)))
                }
            }
            (KeyRef::Context, _) => {
                if header.written.context.is_none() {
                    let error = Error::new(token.span, "`cx` is the context, but this tree does not name its type");
                    self.refuse(error.help("name it with `in`: `tree Brain for MyBlackboard in World { .. }`"));
                }
                quote_spanned!(span=> __cx)
            }
            (KeyRef::Board, Board::Named { borrows }) => {
                self.check_key(token);
                match (borrows, written) {
                    (false, _) => quote_spanned!(span=> (*__board).#name),
                    (true, false) => quote_spanned!(span=> (*__bt::keys::Peel(&__board.#name).peel())),
                    (true, true) => quote_spanned!(span=> (*__bt::keys::Peel(&mut __board.#name).peel())),
                }
            }
            (KeyRef::Board, _) => {
                let loan = format_ident!("__loan_{}", lints::snake_case(token.name()), span = span);
                self.loans.insert(loan.to_string(), keys::any_board_key(self.unit, self.out, token, written));
                if written { quote_spanned!(span=> (*#loan.get_mut())) } else { quote_spanned!(span=> (*#loan.get())) }
            }
        }
    }

    /// rustc's own error for a missing field is the best, unless it cannot show the line or the cause.
    fn check_key(&mut self, key: &Token) {
        let Unit { input, header, .. } = self.unit;
        if (header.bound_names.contains(key.name()) || !input.can_underline(key)) && !header.is_generic() {
            self.checks.push(keys::named_board_check(self.unit, self.out, key));
        }
    }
}
