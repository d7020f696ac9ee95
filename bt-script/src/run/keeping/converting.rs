//! Keeps the value of a key whose type has changed, if the new one holds it exactly, as a migration does.

use std::any::Any;

use crate::expr::code::Code;
use crate::types::ops::{Ops, Shape, put};
use crate::types::scalar::{Prim, Scalar};
use crate::types::ty::Ty;

/// Puts `value`, which has the type of `from`, in a `cell` for that of `to`. Failing that, it leaves the cell as it was.
pub(super) fn convert(value: &dyn Any, from: &Code, cell: &mut dyn Any, to: &Code) -> Option<()> {
    let mut converted = (to.ops.new_cell)();
    fill(value, &from.ops, &mut *converted, &to.ops, &to.ty)?;
    (to.ops.swap)(&mut *converted, cell)
}

/// `ty` is that of `to`, which for some arrays is the code of a `Vec`.
fn fill(value: &dyn Any, from: &Ops, cell: &mut dyn Any, to: &Ops, ty: &Ty) -> Option<()> {
    match (&from.shape, &to.shape, ty) {
        _ if !ty.has_room_for(from.len(value)) => None,
        _ if from.id == to.id => (to.clone)(value, cell),
        (Shape::Option(from), Shape::Option(inner), Ty::Option(ty)) => {
            let option = to.fill_empty(cell)?;
            (from.get)(value).map_or(Some(()), |value| fill(value, from, option, inner, ty))
        }
        (_, Shape::Option(inner), Ty::Option(ty)) => fill(value, from, to.fill_empty(cell)?, inner, ty),
        (Shape::List(elements), Shape::List(list), Ty::List(_, ty)) => {
            let converted = to.fill_empty(cell)?;
            let mut item = (list.element.new_cell)();
            elements.iter(value).try_for_each(|element| {
                fill(element, &elements.element, &mut *item, &list.element, ty)?;
                (list.push)(converted, &mut *item)
            })
        }
        (_, _, &Ty::Prim(prim)) if prim.is_number() => {
            let number = Prim::ALL.iter().filter(|from| from.is_number()).find_map(|from| from.read(value))?;
            let converted = prim.cast(number);
            is_same_number(number, converted).then(|| prim.write(converted, cell))?
        }
        (_, _, Ty::String) => put(cell, value.downcast_ref::<char>()?.to_string()),
        (_, _, Ty::Prim(Prim::Char)) => put(cell, from.text(value)?.parse::<char>().ok()?),
        _ => None,
    }
}

fn is_same_number(one: Scalar, other: Scalar) -> bool {
    match (one, other) {
        (Scalar::Int(one), Scalar::Int(other)) => one == other,
        (Scalar::Int(whole), float) | (float, Scalar::Int(whole)) => {
            float.float() == whole as f64 && float.float() as i128 == whole
        }
        _ => one.float() == other.float() || one.float().is_nan(),
    }
}
