//! What the leaves share. Scripts may give an enum's variant by its number, so the order is AkiBT's.

use bt_core::Status;
use glam::BVec3;

/// What [`FixedReturn`](super::FixedReturn) gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReturnStatus {
    /// It succeeds.
    #[default]
    Success,
    /// It fails.
    Failure,
    /// It never ends.
    Running,
}

/// A test of two numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparison {
    /// `<`
    #[default]
    LessThan,
    /// `<=`
    LessThanOrEqualTo,
    /// `==`
    EqualTo,
    /// `!=`
    NotEqualTo,
    /// `>=`
    GreaterThanOrEqualTo,
    /// `>`
    GreaterThan,
}

impl Comparison {
    pub(super) fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::LessThan => left < right,
            Self::LessThanOrEqualTo => left <= right,
            Self::EqualTo => left == right,
            Self::NotEqualTo => left != right,
            Self::GreaterThanOrEqualTo => left >= right,
            Self::GreaterThan => left > right,
        }
    }
}

/// A test of two booleans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Equality {
    /// `==`
    #[default]
    EqualTo,
    /// `!=`
    NotEqualTo,
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arithmetic {
    /// `+`
    #[default]
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// `%`, with the sign of the left side.
    Modulo,
}

/// An operation on two booleans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Logic {
    /// `&&`
    #[default]
    And,
    /// `||`
    Or,
}

/// Where a random draw is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Placement {
    /// From zero.
    #[default]
    Absolutely,
    /// From the result's last value.
    Relatively,
}

impl Placement {
    pub(super) fn origin<T: Default>(self, last: T) -> T {
        match self {
            Self::Absolutely => T::default(),
            Self::Relatively => last,
        }
    }
}

/// An operation on two vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VectorOperation {
    /// `+`
    #[default]
    Add,
    /// `-`
    Subtract,
    /// `*`, component by component.
    Scale,
}

/// Some of a vector's components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axes {
    /// x alone.
    X,
    /// y alone.
    Y,
    /// z alone.
    Z,
    /// All but z.
    XY,
    /// All but y.
    XZ,
    /// All but x.
    YZ,
    /// All three.
    #[default]
    XYZ,
}

impl Axes {
    pub(super) fn mask(self) -> BVec3 {
        use Axes::{X, XY, XYZ, XZ, Y, YZ, Z};
        let has_x = matches!(self, X | XY | XZ | XYZ);
        let has_y = matches!(self, Y | XY | YZ | XYZ);
        let has_z = matches!(self, Z | XZ | YZ | XYZ);
        BVec3::new(has_x, has_y, has_z)
    }
}

/// Writes `result` and succeeds, or fails if there is none.
pub(super) fn store<T>(result: Option<T>, key: &mut T) -> Status {
    result.map(|result| *key = result).is_some().into()
}
