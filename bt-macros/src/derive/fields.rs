//! A node's fields: ports, state and memory.

use bt_lang::ast::Mode;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Field};

use super::options::Options;
use super::{Mistakes, Role};
use crate::host::blame;
use crate::input::passing;
use crate::ports::Port;
use crate::{literals, rust};

/// A field that an agent stores.
pub(super) struct Stored {
    pub name: Ident,
    /// The stored type: for `&'a mut T`, the `T`.
    pub ty: TokenStream,
    pub in_place: bool,
    pub first_value: TokenStream,
}

#[derive(Default)]
pub(super) struct Fields {
    pub ports: Vec<Port>,
    pub state: Vec<Stored>,
    pub memory: Vec<Stored>,
    /// The lints that any of them allows.
    pub allowed: TokenStream,
    /// Whether its tick may tell the probe of an error, and so is `Call::TickAs`.
    pub reports: bool,
    /// Whether a mistake leaves the struct impossible to build.
    pub broken: bool,
}

/// The fields of a struct that has named fields or none.
pub(super) fn named_fields<'a>(input: &'a DeriveInput, derive: &str) -> syn::Result<Vec<&'a Field>> {
    let enum_help = match derive {
        "Blackboard" | "Slots" => "make the enum a field of a struct",
        _ => "keep the enum in a field of a struct: `#[bt(state)] phase: Phase`",
    };
    let (tokens, found, help): (&dyn ToTokens, _, _) = match &input.data {
        Data::Struct(data) => match &data.fields {
            syn::Fields::Unnamed(fields) => (fields, "a tuple struct", "name the fields: trees use their names"),
            // rustc has refused a field called `_`, and no item can have that name.
            fields => {
                return Ok(fields
                    .iter()
                    .filter(|field| field.ident.as_ref().is_some_and(|name| name != "_"))
                    .collect());
            }
        },
        Data::Enum(data) => (&data.enum_token, "an enum", enum_help),
        Data::Union(data) => (&data.union_token, "a union", "use a struct"),
    };
    let message = format!("`#[derive({derive})]` needs a struct with named fields, not {found}\nhelp: {help}");
    Err(syn::Error::new_spanned(tokens, message))
}

impl Fields {
    pub fn read(input: &DeriveInput, role: Role, mistakes: &mut Mistakes) -> Self {
        let named = mistakes.keep(named_fields(input, &format!("{role:?}")));
        let mut fields = Self { broken: named.is_none(), ..Self::default() };
        for field in named.into_iter().flatten() {
            let Some(name) = field.ident.clone() else { continue };
            let options = Options::read(&field.attrs, &["alias", "default", "state", "memory"], mistakes);
            let added = fields.add(name, field.ty.to_token_stream(), options, role);
            fields.broken |= mistakes.keep(added).is_none();
        }
        fields
    }

    /// Whether any port has this name or alias.
    pub fn has_port(&self, name: &str) -> bool {
        self.ports.iter().any(|port| port.names().any(|taken| taken == name))
    }

    pub fn add(&mut self, name: Ident, ty: TokenStream, options: Options, role: Role) -> syn::Result<()> {
        self.allowed.extend(options.allowed.clone());
        if options.faulty {
            // What the field was meant to be is unknown, so trees may give it a value or not.
            if let Ok(port) = Port::new(name, ty) {
                let mode = if port.mode == Mode::Copied { Mode::Lent } else { port.mode };
                self.ports.push(Port { mode, default: Some(TokenStream::new()), ..port });
            }
            self.broken = true;
            return Ok(());
        }
        let refuse = |option: &Ident, message: &str| Err(syn::Error::new(option.span(), message));
        match (options.get("state"), options.get("memory"), options.get("default")) {
            (Some(_), Some((memory, _)), _) => refuse(memory, "a field is `state` or `memory`, not both"),
            (Some(_), _, Some((default, _))) | (_, Some(_), Some((default, _))) => {
                refuse(default, "`default` is for ports\nhelp: write `state = value` or `memory = value`")
            }
            (Some((state, _)), ..) if role == Role::Condition => refuse(
                state,
                "a condition ends at once, so it has no state\nhelp: write `memory = value`, or derive `Action`",
            ),
            (_, Some((memory, value)), _) if value.is_empty() => {
                refuse(memory, "memory needs a constant first value\nhelp: write `#[bt(memory = 0)]`")
            }
            (Some((option, _)), ..) | (_, Some((option, _)), _) if !options.aliases.is_empty() => {
                refuse(option, &format!("`alias` is for ports, and trees do not name a `{option}` field"))
            }
            (Some((_, value)), ..) => stored(name, ty, value).map(|field| self.state.push(field)),
            (_, Some((_, value)), _) => stored(name, ty, value).map(|field| self.memory.push(field)),
            (None, None, default) => {
                let default = default.map(|(_, value)| value.clone());
                let port = Port { default, aliases: options.aliases, doc: options.doc, ..Port::new(name, ty.clone())? };
                let misplaced = role == Role::Condition && port.mode == Mode::Written;
                let clash = port.names().find(|name| self.has_port(name));
                let span = port.name.span();
                self.ports.push(port);
                if let Some(name) = clash {
                    return Err(syn::Error::new(span, format!("two ports are called `{name}`")));
                }
                if misplaced {
                    return Err(syn::Error::new_spanned(ty, "a condition writes no key\nhelp: make it an action"));
                }
                Ok(())
            }
        }
    }
}

fn stored(name: Ident, declared: TokenStream, value: &TokenStream) -> syn::Result<Stored> {
    let (in_place, ty) = match passing(&declared) {
        (Mode::Written, target) => (true, target),
        _ => (false, declared.clone()),
    };
    if rust::has_lifetime(&ty) {
        let message = "state and memory outlive the call, so they cannot hold a borrow\nhelp: store an owned value";
        return Err(syn::Error::new_spanned(declared, message));
    }
    let first_value = match value.is_empty() {
        true => quote_spanned!(blame(ty.span())=> <#ty as ::core::default::Default>::default()),
        false => literals::typed_constant(value.clone(), &ty),
    };
    Ok(Stored { name, ty, in_place, first_value })
}
