//! Our built-in nodes, as one of behavior3's or under our own name.

use bt_lang::ast::{Arg, Flow, Node};
use bt_lang::catalogue::{Param, ParamKind, Row};
use bt_lang::expr::Expr;
use bt_lang::print;
use bt_lang::token::{Kind, Token};
use serde_json::Value as Json;

use super::args::{connect, constant, match_up, variable};
use crate::behavior3::built_ins::{self, BUILT_INS, BuiltIn, LEVELS};
use crate::behavior3::head::Head;
use crate::behavior3::own::{OWN_PREFIX, VERBATIM_ARG};
use crate::behavior3::types::DECIMAL;

fn params<'n>(row: &'static Row, node: &'n Node) -> Option<Vec<(&'static Param, &'n Arg)>> {
    let takes = |index: usize, flow: &Flow| match row.params[index].kind {
        ParamKind::Written => *flow == Flow::Out,
        ParamKind::Bindings => matches!(flow, Flow::Let(..)),
        _ => *flow == Flow::In,
    };
    let named = |name: &str| row.params.iter().position(|param| param.name == name);
    let indices = match_up(&node.args, row.params.len(), named, takes)?;
    Some(indices.into_iter().map(|index| &row.params[index]).zip(&node.args).collect())
}

/// Our node under our own name, with an argument for each parameter.
pub(super) fn own(row: &'static Row, node: &Node) -> Head {
    let mut head = Head { name: format!("{OWN_PREFIX}{}", row.name), ..Head::default() };
    // A text's argument holds the text itself, with no escapes.
    let is_held = |(param, arg): &(&Param, &Arg)| {
        !matches!(param.kind, ParamKind::Text | ParamKind::Message) || constant(&arg.value).is_some()
    };
    let Some(params) = params(row, node).filter(|params| params.iter().all(is_held)) else {
        head.args.insert(VERBATIM_ARG.into(), print::args(&node.args).into());
        return head;
    };
    for (param, arg) in params {
        let value = match param.kind {
            ParamKind::Flag(_) | ParamKind::Integer | ParamKind::Text | ParamKind::Message => constant(&arg.value),
            ParamKind::Bindings => {
                let earlier = head.args.get(param.name).and_then(Json::as_str).map(|earlier| format!("{earlier}, "));
                Some((earlier.unwrap_or_default() + &print::args(std::slice::from_ref(arg))).into())
            }
            _ => None,
        };
        head.args.insert(param.name.into(), value.unwrap_or_else(|| arg.value.to_string().into()));
    }
    head
}

/// Our node as one of behavior3's, if that says the same.
pub(super) fn native(row: &'static Row, node: &Node) -> Option<Head> {
    let is_case = |child: &Node| child.path.text() == "Case";
    if row.name == "Switch" && !node.enabled_children().all(is_case) {
        return None;
    }
    let params = params(row, node)?;
    BUILT_INS.iter().filter(|built_in| built_in.row == row.name).find_map(|built_in| {
        let mut head = Head { name: built_in.name.into(), ..Head::default() };
        params.iter().try_for_each(|(param, arg)| place(built_in, param, arg, &mut head)).map(|()| head)
    })
}

fn place(built_in: &BuiltIn, param: &Param, arg: &Arg, head: &mut Head) -> Option<()> {
    let (label, value) = match (built_in.name, param.name) {
        // These read a list that ours write, order their outputs by the file's age, or mean something else.
        ("Push", "list") => return variable(&arg.value).map(|list| connect(&mut head.input, 0, list)),
        ("Listen", "target") | ("GetField" | "SetField" | "Random" | "Math", _) => return None,
        ("Delay", "slots") => return (arg.value.integer() == Some(built_ins::DELAY_SLOTS)).then_some(()),
        ("Delay", "duration") => ("delay", constant(&arg.value)),
        (_, "duration") => ("time", constant(&arg.value)),
        (_, "jitter") => ("random", constant(&arg.value)),
        ("RepeatUntilSuccess" | "RepeatUntilFailure", "max") => ("maxLoop", constant(&arg.value)),
        ("Check", _) | ("Calculate", "value") => ("value", Some(expression(&arg.value)?.into())),
        ("Log", "message") => (
            "message",
            constant(&arg.value).filter(|text| text.as_str().is_some_and(|text| !text.contains(['{', '}']))),
        ),
        ("Log", "level") => {
            let level = arg.value.0.last()?.text.to_lowercase();
            ("level", LEVELS.contains(&level.as_str()).then(|| level.into()))
        }
        (_, name) => (name, constant(&arg.value)),
    };
    let (labels, names) =
        if arg.flow == Flow::Out { (built_in.output, &mut head.output) } else { (built_in.input, &mut head.input) };
    match labels.iter().position(|known| known.trim_end_matches('?') == label).zip(variable(&arg.value)) {
        Some((index, name)) => connect(names, index, name),
        None if built_in.args.iter().any(|(name, _)| *name == label) => drop(head.args.insert(label.into(), value?)),
        None => return None,
    }
    Some(())
}

/// `value` in behavior3's syntax, if it is made of the parts that mean the same there.
fn expression(value: &Expr) -> Option<String> {
    let implied = [".number()", ".is_truthy()", " as f64", DECIMAL];
    let text = implied.iter().fold(value.to_string(), |text, part| text.replace(part, ""));
    let tokens = Expr::from_text(&text, value.span())?.0;
    let is_at = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let is_shared = |(at, token): (usize, &Token)| match token.kind {
        Kind::Ident => {
            let is_name = token.is_plain_name() && token.text.starts_with(char::is_lowercase);
            let is_called = is_at(at + 1, "(") || (is_at(at + 1, "!") && !is_at(at + 2, "="));
            (is_name && !token.text.contains('#') && !is_called) || token.is("true") || token.is("false")
        }
        Kind::Literal => token.text.parse::<f64>().is_ok(),
        _ => "()<>=!&|+-*.".contains(&*token.text),
    };
    tokens.iter().enumerate().all(is_shared).then_some(text)
}
