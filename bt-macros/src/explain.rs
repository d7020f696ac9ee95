//! The errors of a tree's arguments that only a node's definition can word, as they name its ports.
//!
//! `bt-core`'s `private/verdict.rs` says how they are reached.

use bt_lang::ast::Mode;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, parse_quote};

use crate::generics::extended;
use crate::ports::{Info, Port};
use crate::rust::{self, literal_braces};

/// One error. In its text, `{Name}` is the port's name in the tree, and `{Value}` the argument.
struct Wording {
    verdict: &'static str,
    port: usize,
    /// What follows the node's name.
    message: String,
    label: String,
    notes: Vec<String>,
}

/// An `impl Explain` for each verdict that the node of type `ty` can get on its ports.
pub(crate) fn impls(info: &Info<'_>, ty: &TokenStream, generics: &Generics) -> TokenStream {
    let words = [parse_quote!(__Node), parse_quote!(__Name), parse_quote!(__Value)];
    let (params, where_clause) = extended(generics, &words, &[quote!((): __bt::verdict::Later<(__Name, __Value)>)]);
    let declare = |Wording { verdict, port, message, label, notes }| {
        let says = format_ident!("__Says{verdict}{port}");
        let verdict = format_ident!("{verdict}");
        let message = format!("`{}` {message}", info.name);
        quote! {
            #[diagnostic::on_unimplemented(message = #message, label = #label #(, note = #notes)*)]
            pub trait #says<Name, Value> { type Passed; }

            #[diagnostic::do_not_recommend]
            impl<__Node, __Name, __Value> #says<__Name, __Value> for __Node where (): __bt::verdict::Never<(__Name, __Value)> {
                type Passed = ();
            }

            #[doc(hidden)]
            impl #params __bt::verdict::Explain<__bt::verdict::#verdict, __bt::ports::At<#port>, __Node, __Name, __Value>
                for #ty #where_clause
            {
                type Passed = <__Node as #says<__Name, __Value>>::Passed;
            }
        }
    };
    rust::concat(wordings(info).into_iter().map(declare))
}

fn wordings(info: &Info<'_>) -> Vec<Wording> {
    const NO_SUCH_PORT: &str = "has no port `{Name}`";
    if info.ports.is_empty() {
        return Vec::new();
    }
    let usage = usage(info.ports);
    let mut all = Vec::new();
    let mut add = |verdict, port, message: &str, label: &str, notes| {
        all.push(Wording { verdict, port, message: message.into(), label: label.into(), notes });
    };
    add("Unknown", 0, NO_SUCH_PORT, "unknown port", vec![usage.clone()]);
    add("Surplus", 0, "has no port left for this argument", "one too many", vec![usage.clone()]);
    for (index, port) in info.ports.iter().enumerate() {
        let name = rust::plain(&port.name);
        add("Misspelt", index, NO_SUCH_PORT, &format!("did you mean `{name}`?"), Vec::new());
        if port.mode == Mode::Written {
            let message = format!("writes to its port `{name}`, which needs `=>`");
            let fix = format!("write `=> {{Value}}` or `{name} => {{Value}}`");
            add("WrongDirection", index, &message, "needs `=>`", vec![fix]);
        } else {
            let fix = format!("write `{{Value}}` or `{name}: {{Value}}`, without `=>`");
            add("WrongDirection", index, &format!("only reads its port `{name}`"), "not written", vec![fix]);
        }
        if port.default.is_none() {
            let notes = [usage.clone()].into_iter().chain(hint(info, port)).collect();
            add("Missing", index, &format!("needs its port `{name}`"), &format!("`{name}` is not given"), notes);
        }
    }
    all
}

fn usage(ports: &[Port]) -> String {
    let describe = |port: &Port| {
        let name = rust::plain(&port.name);
        let ty = port.type_text();
        let default = port.default_text().map(|default| format!(" = {default}")).unwrap_or_default();
        match port.mode {
            Mode::Written => format!("`{name}: &mut {ty}{default}` (given as `=> key`)"),
            Mode::Copied | Mode::Lent => format!("`{name}: {ty}{default}`"),
        }
    };
    let list = ports.iter().map(describe).collect::<Vec<_>>().join(", ");
    literal_braces(&format!("its {} {list}", if ports.len() == 1 { "port is" } else { "ports are" }))
}

/// What else the author of a node may have meant `port` to be.
fn hint(info: &Info<'_>, port: &Port) -> Option<String> {
    let is_function = info.name.starts_with(|first: char| first.is_ascii_lowercase());
    let name = rust::plain(&port.name);
    match (info.kind.to_string().as_str(), port.mode) {
        ("Action" | "Condition", Mode::Lent | Mode::Written) if is_function => Some(format!(
            "if `{name}` is the context, call that parameter `cx`; a node takes the blackboard's keys one by one"
        )),
        ("Action" | "Decorator" | "Composite", Mode::Copied) if !is_function => {
            Some(format!("if the node keeps `{name}` for itself, mark that field `#[bt(state)]`"))
        }
        _ => None,
    }
}
