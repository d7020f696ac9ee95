//! Comparisons, booleans and constants.

use bt_core::prelude::*;

use super::operations::{Comparison, Equality, Logic, ReturnStatus};

/// Gives the same status on every tick.
#[derive(Action, Debug)]
pub struct FixedReturn {
    /// The status.
    #[bt(default)]
    return_status: ReturnStatus,
}

impl<C> Tick<C> for FixedReturn {
    fn tick(&mut self, _: &mut C) -> Status {
        match self.return_status {
            ReturnStatus::Success => Status::Success,
            ReturnStatus::Failure => Status::Failure,
            ReturnStatus::Running => Status::Running,
        }
    }
}

/// Compares two floats exactly.
#[derive(Condition, Debug)]
pub struct FloatComparison {
    /// The left side.
    #[bt(default)]
    float1: f32,
    /// The right side.
    #[bt(default)]
    float2: f32,
    /// The test.
    #[bt(default)]
    operation: Comparison,
}

impl<C> Check<C> for FloatComparison {
    fn check(&mut self, _: &mut C) -> bool {
        self.operation.holds(self.float1, self.float2)
    }
}

/// Compares two integers.
#[derive(Condition, Debug)]
pub struct IntComparison {
    /// The left side.
    #[bt(default)]
    int1: i32,
    /// The right side.
    #[bt(default)]
    int2: i32,
    /// The test.
    #[bt(default)]
    operation: Comparison,
}

impl<C> Check<C> for IntComparison {
    fn check(&mut self, _: &mut C) -> bool {
        self.operation.holds(self.int1, self.int2)
    }
}

/// Compares two booleans.
#[derive(Condition, Debug)]
pub struct BoolComparison {
    /// The left side.
    #[bt(default)]
    bool1: bool,
    /// The right side.
    #[bt(default)]
    bool2: bool,
    /// The test.
    #[bt(default)]
    operation: Equality,
}

impl<C> Check<C> for BoolComparison {
    fn check(&mut self, _: &mut C) -> bool {
        (self.bool1 == self.bool2) == (self.operation == Equality::EqualTo)
    }
}

/// Combines two booleans.
#[derive(Action, Debug)]
pub struct BoolOperator<'a> {
    /// The left side.
    #[bt(default)]
    bool1: bool,
    /// The right side.
    #[bt(default)]
    bool2: bool,
    /// What to do.
    #[bt(default)]
    operation: Logic,
    /// The result.
    #[bt(default)]
    store_result: &'a mut bool,
}

impl<C> Tick<C> for BoolOperator<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = match self.operation {
            Logic::And => self.bool1 && self.bool2,
            Logic::Or => self.bool1 || self.bool2,
        };
        Status::Success
    }
}

/// Negates a boolean in place.
#[derive(Action, Debug)]
pub struct BoolFlip<'a> {
    /// The boolean.
    #[bt(default)]
    bool_to_flip: &'a mut bool,
}

impl<C> Tick<C> for BoolFlip<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.bool_to_flip = !*self.bool_to_flip;
        Status::Success
    }
}

/// Assigns a boolean.
#[derive(Action, Debug)]
pub struct SetBool<'a> {
    /// The value.
    #[bt(default, alias = "set_value")]
    bool_value: bool,
    /// The result.
    #[bt(default, alias = "bool_to_set")]
    store_result: &'a mut bool,
}

impl<C> Tick<C> for SetBool<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.store_result = self.bool_value;
        Status::Success
    }
}
