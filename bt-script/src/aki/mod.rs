//! AkiBT's engine-free leaves: logic, arithmetic, assignment, strings and vectors.
//!
//! They are ordinary leaves, so `bt!` can use them too. Every port may be left out. [`Leaves`] lists them all for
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

mod logic;
mod numbers;
mod operations;
mod strings;
mod vectors;

use bt_core::Status;
use bt_formats::aki::TypeDictionary;
use glam::{IVec2, IVec3, Vec2, Vec3};

/// The version of glam whose vectors these leaves take.
pub use glam;
pub use logic::*;
pub use numbers::*;
pub use operations::*;
pub use strings::*;
pub use vectors::*;

use crate::{Error, Manifest};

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

/// The names in an AkiBTDSL TypeDictionary of either version, for [`Loader::manifest`](crate::Loader::manifest) to
/// load scripts with. `name` stands for its file in messages.
///
/// ```
/// use bt_script::{Loader, aki};
///
/// let json = r#"{"NodeInfos": {"取反": {"className": "BoolFlip", "properties": [{"label": "值", "name": "boolToFlip"}]}}}"#;
/// let loader = Loader::new().manifest(aki::type_dictionary("unity.json", json)?);
/// loader.parse::<(), aki::Leaves>("door.aki", "Bool 开 false  取反(值=>开)")?;
/// # Ok::<(), bt_script::Error>(())
/// ```
///
/// # Errors
/// If `json` is not such a dictionary.
pub fn type_dictionary(name: &str, json: &str) -> Result<Manifest, Error> {
    let other = || Err("it has neither `internalDictionary` nor `NodeInfos`".into());
    match TypeDictionary::parse(json).unwrap_or_else(other) {
        Ok(dictionary) => Ok(crate::manifest::wrap(dictionary.manifest())),
        Err(cause) => Err(Error::at(name, (0, 0), format!("this is not a valid TypeDictionary: {cause}"))),
    }
}

/// Writes `result` and succeeds, or fails if there is none.
fn store<T>(result: Option<T>, key: &mut T) -> Status {
    result.map(|result| *key = result).is_some().into()
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/aki.md")]
struct Manual;

#[cfg(test)]
mod tests {
    use super::{Leaves, Manifest};

    /// The converter has a table of these leaves, for when it is given no dictionary.
    #[test]
    fn the_leaves_convert_the_same_with_and_without_a_dictionary() {
        let manifest = Manifest::of::<(), Leaves>();
        let (derived, table) = (crate::manifest::unwrap(&manifest), bt_formats::aki::leaves());
        let ports = |node: &bt_lang::manifest::Node| {
            Vec::from_iter(
                node.ports.iter().map(|port| (port.id.clone(), port.aliases.clone(), port.mode, port.ty.clone())),
            )
        };
        assert_eq!(derived.nodes.len(), table.nodes.len());
        for node in &derived.nodes {
            assert_eq!(table.node(&node.id).map(|row| (row.kind, ports(row))), Some((node.kind, ports(node))));
            assert!(node.ports.iter().all(|port| port.default.is_some()));
        }
        for ty in &table.types {
            assert_eq!(derived.ty(&ty.name).unwrap().variants, ty.variants);
        }
    }
}
