//! The attributes of a named tree that belong to the language.

use crate::expr::Expr;
use crate::literal::Literal;
use crate::{Error, Errors};

/// An hour in microseconds. 2³² of them still fit a `Timestamp`.
const MAX_DEADLINE_UNIT: u32 = 3_600_000_000;

/// The microseconds of `#[bt(deadline_unit = ..)]`, if it is among a tree's `attributes`.
pub(crate) fn deadline_unit(attributes: &[Expr], errors: &mut Errors) -> Option<u32> {
    // A script passes over a tree's attributes, so those that the language may come to use must not get that far.
    let is_ours = |attribute: &&Expr| attribute.0.first().is_some_and(|word| word.is("bt") || word.is("disabled"));
    let mut unit = None;
    for attribute in attributes.iter().filter(is_ours) {
        let Some(micros) = errors.keep(unit_of(attribute)) else { continue };
        if unit.replace(micros).is_some() {
            errors.push(Error::new(attribute.span(), "a tree has one `deadline_unit`, and this is a second"));
        }
    }
    unit
}

fn unit_of(attribute: &Expr) -> Result<u32, Error> {
    let value = match attribute.0.as_slice() {
        [word, open, name, rest @ .., _] if word.is("bt") && open.is("(") && name.is("deadline_unit") => rest,
        _ => return Err(Error::new(attribute.span(), format!("a `tree` does not take `#[{}]`", attribute.0[0].text))),
    };
    let micros = match value {
        [equals, value] if equals.is("=") => match Literal::parse(&value.text) {
            Ok(Literal::Duration(micros)) => u32::try_from(micros).ok(),
            _ => None,
        },
        _ => None,
    };
    micros.filter(|micros| (1..=MAX_DEADLINE_UNIT).contains(micros)).ok_or_else(|| {
        Error::new(attribute.span(), "`deadline_unit` is one duration, from `1us` to `1h`")
            .help("write it as in `#[bt(deadline_unit = 1ms)]`")
    })
}
