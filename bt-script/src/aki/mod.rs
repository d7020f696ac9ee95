//! AkiBT's engine-free leaves, its TypeDictionary, and trees written as AkiBTDSL.
//!
//! The leaves are ordinary leaves, so `bt!` can use them too. Every port may be left out. [`Leaves`] lists them all for
//! scripts, which may be AkiBTDSL or `bt!` text.
//!
//! ```
//! # use bt_core::{prelude::*, testing::TestContext};
//! use bt_script::{Script, aki, dictionary};
//!
//! #[derive(Blackboard)]
//! struct Keys { score: i32 }
//!
//! dictionary! { Game { includes: [aki::Leaves] } }
//!
//! let text = "Int bonus 5  IntOperator(int1=>score, int2=>bonus, operation:Multiply, storeResult=>score)";
//! let (mut keys, mut cx) = (Keys { score: 2 }, TestContext::new(1));
//! Script::<Keys, Game>::parse("score.aki", text)?.instance().tick(&mut keys, &mut cx);
//! assert_eq!(keys.score, 10);
//!
//! bt! { aki::IntOperator(score, 3, aki::Arithmetic::Modulo, => score) }.tick(&mut keys, &mut cx);
//! assert_eq!(keys.score, 1);
//! # Ok::<(), bt_script::Error>(())
//! ```
//!
//! # Every leaf
//!
//! ```
//! # use bt_core::{prelude::*, testing::TestContext};
//! use bt_script::aki::glam::{IVec2, Vec3};
//! use bt_script::aki::*;
//!
//! #[derive(Blackboard, Default)]
//! struct Keys { b: bool, n: i32, x: f32, v: Vec3, s: String, t: String, words: Vec<String> }
//!
//! bt! {
//!     tree Tour for Keys {
//!         Sequence[
//!             SetBool(false, => b), BoolFlip(=> b), BoolOperator(b, false, Logic::Or, => b),
//!             BoolComparison(b, true, Equality::EqualTo),
//!
//!             SetInt(-7, => n), IntAbs(=> n), IntOperator(n, 4, Arithmetic::Modulo, => n),
//!             IntRandom(IVec2::new(1, 2), Placement::Relatively, => n),
//!             IntComparison(n, 4, Comparison::EqualTo),
//!
//!             SetFloat(2.5, => x), Float2Int(x, => n), Int2Float(n, => x), FloatOperator(x, 3.0, Arithmetic::Max, => x),
//!             FloatComparison(x, 3.0, Comparison::EqualTo),
//!
//!             Vector3Random(=> v), SetVector3(Vec3::X, => v), SetXYZ(3.0, 0.0, 4.0, Axes::XZ, => v),
//!             Normalize(v, => v), Multiply(v, 10.0, => v), Lerp(Vec3::ZERO, v, 0.5, => v),
//!             Vector3Operator(v, Vec3::X, VectorOperation::Subtract, => v),
//!             Vector3Distance(v, Vec3::ZERO, => x), Vector3GetSqrMagnitude(v, => x),
//!
//!             StringRandom(words, => t), SetString("{0}, ", => t), FormatString(t, words, => s), BuildString(words, => s),
//!             ReplaceString(s, "i", "o", => t),
//!
//!             FixedReturn(ReturnStatus::Running),
//!         ]
//!     }
//! }
//!
//! let mut keys = Keys { words: vec!["hi".into()], ..Keys::default() };
//! assert_eq!(Tour::new().tick(&mut keys, &mut TestContext::new(1)), Status::Running);
//! assert_eq!((keys.x, keys.t.as_str()), (20.0, "ho, ho"));
//! ```

mod files;
mod logic;
mod numbers;
mod operations;
mod strings;
mod vectors;

use glam::{IVec2, IVec3, Vec2, Vec3};

pub use files::{read_type_dictionary, write_tree};
/// The version of glam whose vectors these leaves take.
pub use glam;
pub use logic::{BoolComparison, BoolFlip, BoolOperator, FixedReturn, FloatComparison, IntComparison, SetBool};
pub use numbers::{Float2Int, FloatOperator, Int2Float, IntAbs, IntOperator, IntRandom, SetFloat, SetInt};
pub use operations::{Arithmetic, Axes, Comparison, Equality, Logic, Placement, ReturnStatus, VectorOperation};
pub use strings::{BuildString, FormatString, ReplaceString, SetString, StringRandom};
pub use vectors::{
    Lerp, Multiply, Normalize, SetVector3, SetXYZ, Vector3Distance, Vector3GetSqrMagnitude, Vector3Operator,
    Vector3Random,
};

crate::dictionary! {
    /// Every leaf of [this module](self), with its enums and vectors. The context needs `RandomBits`.
    pub Leaves {
        nodes: [
            FixedReturn, FloatComparison, IntComparison, BoolComparison, BoolOperator, BoolFlip, SetBool,
            FloatOperator, IntOperator, IntAbs, Float2Int, Int2Float, IntRandom, SetInt, SetFloat,
            SetString, BuildString, FormatString, ReplaceString, StringRandom,
            Vector3Operator, Vector3Random, Vector3GetSqrMagnitude, Vector3Distance,
            Lerp, Multiply, Normalize, SetVector3, SetXYZ,
        ],
        types: [
            Vec2 { x, y }, Vec3 { x, y, z }, IVec2 { x, y }, IVec3 { x, y, z },
            ReturnStatus [Success, Failure, Running],
            Comparison [LessThan, LessThanOrEqualTo, EqualTo, NotEqualTo, GreaterThanOrEqualTo, GreaterThan],
            Equality [EqualTo, NotEqualTo],
            Arithmetic [Add, Subtract, Multiply, Divide, Min, Max, Modulo],
            Logic [And, Or],
            Placement [Absolutely, Relatively],
            VectorOperation [Add, Subtract, Scale],
            Axes [X, Y, Z, XY, XZ, YZ, XYZ],
        ],
        functions: [Vec2::new, Vec3::new, IVec2::new, IVec3::new],
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/aki.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/migrating.md")]
struct MigrationGuide;
