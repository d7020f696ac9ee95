//! Vectors, as Unity computes them.

use bt_core::prelude::*;
use glam::{Vec2, Vec3};

use super::operations::{Axes, Placement, VectorOperation};

/// Unity takes a vector shorter than this to have no direction.
const SHORTEST: f32 = 1e-5;

/// Combines two vectors.
#[derive(Action, Debug)]
pub struct Vector3Operator<'a> {
    /// The left side.
    #[bt(default)]
    first_vector3: Vec3,
    /// The right side.
    #[bt(default)]
    second_vector3: Vec3,
    /// What to do.
    #[bt(default)]
    operation: VectorOperation,
    /// The result.
    #[bt(default)]
    store_result: &'a mut Vec3,
}

impl<C> Tick<C> for Vector3Operator<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let left = self.first_vector3;
        let right = self.second_vector3;
        *self.store_result = match self.operation {
            VectorOperation::Add => left + right,
            VectorOperation::Subtract => left - right,
            VectorOperation::Scale => left * right,
        };
        Status::Success
    }
}

/// Draws a point in a box.
#[derive(Action, Debug)]
pub struct Vector3Random<'a> {
    /// The bounds of x.
    #[bt(default = Vec2::new(-5.0, 5.0))]
    x_range: Vec2,
    /// The bounds of y.
    #[bt(default = Vec2::new(-5.0, 5.0))]
    y_range: Vec2,
    /// The bounds of z.
    #[bt(default = Vec2::new(-5.0, 5.0))]
    z_range: Vec2,
    /// Whether the draw replaces the result or is added to it.
    #[bt(default)]
    operation: Placement,
    /// The result.
    #[bt(default, alias = "random_vector3")]
    store_result: &'a mut Vec3,
}

impl<C: RandomBits> Tick<C> for Vector3Random<'_> {
    fn tick(&mut self, cx: &mut C) -> Status {
        let draw = |range: Vec2| range.x + (range.y - range.x) * (cx.random_bits() as f32 / u32::MAX as f32);
        let drawn = Vec3::from([self.x_range, self.y_range, self.z_range].map(draw));
        *self.store_result = self.operation.origin(*self.store_result) + drawn;
        Status::Success
    }
}

/// Gives the square of a vector's length.
#[derive(Action, Debug)]
pub struct Vector3GetSqrMagnitude<'a> {
    /// The vector.
    #[bt(default)]
    vector3: Vec3,
    /// The result.
    #[bt(default)]
    result: &'a mut f32,
}

impl<C> Tick<C> for Vector3GetSqrMagnitude<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.result = self.vector3.length_squared();
        Status::Success
    }
}

/// Gives the distance between two points.
#[derive(Action, Debug)]
pub struct Vector3Distance<'a> {
    /// One point.
    #[bt(default)]
    first_vector3: Vec3,
    /// The other.
    #[bt(default)]
    second_vector3: Vec3,
    /// The result.
    #[bt(default, alias = "result")]
    store_result: &'a mut f32,
}

impl<C> Tick<C> for Vector3Distance<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.first_vector3.distance(self.second_vector3);
        Status::Success
    }
}

/// Gives a point between two others.
#[derive(Action, Debug)]
pub struct Lerp<'a> {
    /// The point at 0.
    #[bt(default)]
    from_vector3: Vec3,
    /// The point at 1.
    #[bt(default)]
    to_vector3: Vec3,
    /// How far along, held between 0 and 1.
    #[bt(default)]
    lerp_amount: f32,
    /// The result.
    #[bt(default)]
    store_result: &'a mut Vec3,
}

impl<C> Tick<C> for Lerp<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.from_vector3.lerp(self.to_vector3, self.lerp_amount.clamp(0.0, 1.0));
        Status::Success
    }
}

/// Scales a vector.
#[derive(Action, Debug)]
pub struct Multiply<'a> {
    /// The vector.
    #[bt(default)]
    vector3: Vec3,
    /// The factor.
    #[bt(default)]
    multiply_by: f32,
    /// The result.
    #[bt(default)]
    store_result: &'a mut Vec3,
}

impl<C> Tick<C> for Multiply<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.vector3 * self.multiply_by;
        Status::Success
    }
}

/// Gives a vector's direction, or zero if it has none.
#[derive(Action, Debug)]
pub struct Normalize<'a> {
    /// The vector.
    #[bt(default)]
    vector3: Vec3,
    /// The result.
    #[bt(default)]
    store_result: &'a mut Vec3,
}

impl<C> Tick<C> for Normalize<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let length = self.vector3.length();
        *self.store_result = if length > SHORTEST { self.vector3 / length } else { Vec3::ZERO };
        Status::Success
    }
}

/// Assigns a vector.
#[derive(Action, Debug)]
pub struct SetVector3<'a> {
    /// The vector.
    #[bt(default)]
    vector3: Vec3,
    /// The result.
    #[bt(default)]
    store_result: &'a mut Vec3,
}

impl<C> Tick<C> for SetVector3<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.vector3;
        Status::Success
    }
}

/// Assigns some of a vector's components.
#[derive(Action, Debug)]
pub struct SetXYZ<'a> {
    /// The new x.
    #[bt(default)]
    x_value: f32,
    /// The new y.
    #[bt(default)]
    y_value: f32,
    /// The new z.
    #[bt(default)]
    z_value: f32,
    /// Which of them to assign.
    #[bt(default)]
    filter: Axes,
    /// The vector.
    #[bt(default)]
    vector3: &'a mut Vec3,
}

impl<C> Tick<C> for SetXYZ<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        let values = Vec3::new(self.x_value, self.y_value, self.z_value);
        *self.vector3 = Vec3::select(self.filter.mask(), values, *self.vector3);
        Status::Success
    }
}
