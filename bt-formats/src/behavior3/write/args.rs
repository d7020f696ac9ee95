//! Our arguments, as the editor's fields hold them.

use bt_lang::ast::{Arg, Flow};
use bt_lang::expr::Expr;
use bt_lang::literal::Literal;
use serde_json::{Value as Json, json};

use crate::behavior3::saving::is_kept;

pub(super) fn variable(value: &Expr) -> Option<String> {
    value.lone().filter(|_| !value.key_positions().is_empty()).map(|key| key.name().into())
}

/// `value` as JSON, if it is a literal or a flat list of them, and a save in an editor leaves it as it is.
pub(in crate::behavior3) fn constant(value: &Expr) -> Option<Json> {
    if let Some(elements) = value.elements() {
        return elements.iter().map(|element| element.elements().map_or_else(|| constant(element), |_| None)).collect();
    }
    if let Some(flag) = value.lone().and_then(|word| word.text.parse::<bool>().ok()) {
        return Some(flag.into());
    }
    let (negative, literal) = value.signed_literal()?;
    match literal {
        Literal::Int(..) => Some(i64::try_from(value.integer()?).ok()?.into()),
        Literal::Float(digits, _) => {
            let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
            Some(json!(if negative { -number } else { number }))
        }
        Literal::Duration(micros) if micros % 1_000_000 == 0 => Some(json!(micros / 1_000_000)),
        Literal::Duration(micros) => Some(json!(micros as f64 / 1e6)),
        Literal::Text(text) => Some(text.into()),
        Literal::Char(_) => None,
    }
    // The editor writes 2.0 back as 2, and the node must still match its spelling.
    .map(|json: Json| {
        json.as_f64().filter(|n| json.is_f64() && n.fract() == 0.0 && n.abs() < 1e15).map_or(json, |n| json!(n as i64))
    })
    .filter(is_kept)
}

pub(super) fn connect(names: &mut Vec<String>, index: usize, name: String) {
    names.resize(names.len().max(index + 1), String::new());
    names[index] = name;
}

/// Each argument's position among `count` ports, of which `named` finds one and `takes` says which suit a flow.
pub(super) fn match_up(
    args: &[Arg],
    count: usize,
    named: impl Fn(&str) -> Option<usize>,
    takes: impl Fn(usize, &Flow) -> bool,
) -> Option<Vec<usize>> {
    let mut taken: Vec<usize> = Vec::new();
    for arg in args {
        let is_free = |index: &usize| !taken.contains(index) || matches!(arg.flow, Flow::Let(..));
        let index = match &arg.port {
            Some(port) => named(port.as_str()).filter(|&index| is_free(&index) && takes(index, &arg.flow)),
            None => (0..count).filter(is_free).find(|&index| takes(index, &arg.flow)),
        };
        taken.push(index?);
    }
    Some(taken)
}
