//! Arithmetic. Integers wrap as C#'s do, and where C# would throw, the leaf fails and writes nothing.

use bt_core::__private::random::below;
use bt_core::prelude::*;
use glam::IVec2;

use super::operations::{Arithmetic, Placement, store};

/// Combines two floats.
#[derive(Action, Debug)]
pub struct FloatOperator<'a> {
    /// The left side.
    #[bt(default)]
    float1: f32,
    /// The right side.
    #[bt(default)]
    float2: f32,
    /// What to do.
    #[bt(default)]
    operation: Arithmetic,
    /// The result.
    #[bt(default)]
    store_result: &'a mut f32,
}

impl<C> Tick<C> for FloatOperator<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let left = self.float1;
        let right = self.float2;
        *self.store_result = match self.operation {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Min => left.min(right),
            Arithmetic::Max => left.max(right),
            Arithmetic::Modulo => left % right,
        };
        Status::Success
    }
}

/// Combines two integers. Fails on division by zero.
#[derive(Action, Debug)]
pub struct IntOperator<'a> {
    /// The left side.
    #[bt(default)]
    int1: i32,
    /// The right side.
    #[bt(default)]
    int2: i32,
    /// What to do.
    #[bt(default)]
    operation: Arithmetic,
    /// The result.
    #[bt(default)]
    store_result: &'a mut i32,
}

impl<C> Tick<C> for IntOperator<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let left = self.int1;
        let right = self.int2;
        let result = match self.operation {
            Arithmetic::Add => Some(left.wrapping_add(right)),
            Arithmetic::Subtract => Some(left.wrapping_sub(right)),
            Arithmetic::Multiply => Some(left.wrapping_mul(right)),
            Arithmetic::Divide => left.checked_div(right),
            Arithmetic::Min => Some(left.min(right)),
            Arithmetic::Max => Some(left.max(right)),
            Arithmetic::Modulo => left.checked_rem(right),
        };
        store(result, self.store_result)
    }
}

/// Makes an integer positive in place. Fails on the smallest, which has no opposite.
#[derive(Action, Debug)]
pub struct IntAbs<'a> {
    /// The integer.
    #[bt(default)]
    value: &'a mut i32,
}

impl<C> Tick<C> for IntAbs<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        store(self.value.checked_abs(), self.value)
    }
}

/// Drops a float's fraction.
#[derive(Action, Debug)]
pub struct Float2Int<'a> {
    /// The float.
    #[bt(default)]
    value: f32,
    /// The result.
    #[bt(default)]
    store_result: &'a mut i32,
}

impl<C> Tick<C> for Float2Int<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.value as i32;
        Status::Success
    }
}

/// Turns an integer into a float.
#[derive(Action, Debug)]
pub struct Int2Float<'a> {
    /// The integer.
    #[bt(default)]
    value: i32,
    /// The result.
    #[bt(default)]
    new_value: &'a mut f32,
}

impl<C> Tick<C> for Int2Float<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.new_value = self.value as f32;
        Status::Success
    }
}

/// Draws an integer.
#[derive(Action, Debug)]
pub struct IntRandom<'a> {
    /// From the first number towards the second, which is left out unless they are equal.
    #[bt(default = IVec2::new(-5, 5))]
    range: IVec2,
    /// Whether the draw replaces the result or is added to it.
    #[bt(default)]
    operation: Placement,
    /// The result.
    #[bt(default)]
    random_int: &'a mut i32,
}

impl<C: RandomBits> Tick<C> for IntRandom<'_> {
    fn tick(&mut self, cx: &mut C) -> Status {
        let IVec2 { x: from, y: to } = self.range;
        let steps = below(from.abs_diff(to), cx.random_bits());
        let drawn = if from <= to { from.wrapping_add_unsigned(steps) } else { from.wrapping_sub_unsigned(steps) };
        *self.random_int = drawn.wrapping_add(self.operation.origin(*self.random_int));
        Status::Success
    }
}

/// Assigns an integer.
#[derive(Action, Debug)]
pub struct SetInt<'a> {
    /// The value.
    #[bt(default, alias = "set_value")]
    int_value: i32,
    /// The result.
    #[bt(default, alias = "int_to_set")]
    store_result: &'a mut i32,
}

impl<C> Tick<C> for SetInt<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.int_value;
        Status::Success
    }
}

/// Assigns a float.
#[derive(Action, Debug)]
pub struct SetFloat<'a> {
    /// The value.
    #[bt(default, alias = "set_value")]
    float_value: f32,
    /// The result.
    #[bt(default, alias = "float_to_set")]
    store_result: &'a mut f32,
}

impl<C> Tick<C> for SetFloat<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.float_value;
        Status::Success
    }
}
