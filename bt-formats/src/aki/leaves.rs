//! The ports of AkiBT's engine-free leaves, so that their scripts convert without a dictionary.
//!
//! `bt-script` implements these leaves, and a test there holds this table to them.

use std::sync::LazyLock;

use bt_lang::manifest::{Kind, Manifest, Mode, Node, Port, Type};

/// Each leaf's ports, as `name:type`. `&` marks a lent port and `>` a written one, and `|` starts an older name.
const ACTIONS: [(&str, &str); 26] = [
    ("FixedReturn", "return_status:ReturnStatus"),
    ("FloatOperator", "float1:f32 float2:f32 operation:Arithmetic store_result:>f32"),
    ("IntOperator", "int1:i32 int2:i32 operation:Arithmetic store_result:>i32"),
    ("BoolOperator", "bool1:bool bool2:bool operation:Logic store_result:>bool"),
    ("BoolFlip", "bool_to_flip:>bool"),
    ("IntAbs", "value:>i32"),
    ("Float2Int", "value:f32 store_result:>i32"),
    ("Int2Float", "value:i32 new_value:>f32"),
    ("IntRandom", "range:IVec2 operation:Placement random_int:>i32"),
    ("SetBool", "bool_value|set_value:bool store_result|bool_to_set:>bool"),
    ("SetInt", "int_value|set_value:i32 store_result|int_to_set:>i32"),
    ("SetFloat", "float_value|set_value:f32 store_result|float_to_set:>f32"),
    ("SetString", "string_value|value:&str store_result:>String"),
    ("BuildString", "values:&[String] store_result:>String"),
    ("FormatString", "format:&str parameters:&[String] store_result:>String"),
    ("ReplaceString", "target:&str replace_from:&str replace_to:&str store_result:>String"),
    ("StringRandom", "random_strings:&[String] store_result:>String"),
    ("Vector3Operator", "first_vector3:Vec3 second_vector3:Vec3 operation:VectorOperation store_result:>Vec3"),
    ("Vector3Random", "x_range:Vec2 y_range:Vec2 z_range:Vec2 operation:Placement store_result|random_vector3:>Vec3"),
    ("Vector3GetSqrMagnitude", "vector3:Vec3 result:>f32"),
    ("Vector3Distance", "first_vector3:Vec3 second_vector3:Vec3 store_result|result:>f32"),
    ("Lerp", "from_vector3:Vec3 to_vector3:Vec3 lerp_amount:f32 store_result:>Vec3"),
    ("Multiply", "vector3:Vec3 multiply_by:f32 store_result:>Vec3"),
    ("Normalize", "vector3:Vec3 store_result:>Vec3"),
    ("SetVector3", "vector3:Vec3 store_result:>Vec3"),
    ("SetXYZ", "x_value:f32 y_value:f32 z_value:f32 filter:Axes vector3:>Vec3"),
];

const CONDITIONS: [(&str, &str); 3] = [
    ("FloatComparison", "float1:f32 float2:f32 operation:Comparison"),
    ("IntComparison", "int1:i32 int2:i32 operation:Comparison"),
    ("BoolComparison", "bool1:bool bool2:bool operation:Equality"),
];

/// Scripts may give a variant by its number, so the order is AkiBT's.
const ENUMS: [(&str, &str); 8] = [
    ("ReturnStatus", "Success Failure Running"),
    ("Comparison", "LessThan LessThanOrEqualTo EqualTo NotEqualTo GreaterThanOrEqualTo GreaterThan"),
    ("Equality", "EqualTo NotEqualTo"),
    ("Arithmetic", "Add Subtract Multiply Divide Min Max Modulo"),
    ("Logic", "And Or"),
    ("Placement", "Absolutely Relatively"),
    ("VectorOperation", "Add Subtract Scale"),
    ("Axes", "X Y Z XY XZ YZ XYZ"),
];

/// AkiBT's engine-free leaves and their enums.
pub fn leaves() -> &'static Manifest {
    static LEAVES: LazyLock<Manifest> = LazyLock::new(|| {
        let actions = ACTIONS.into_iter().map(|row| node(row, Kind::Action));
        let nodes = actions.chain(CONDITIONS.into_iter().map(|row| node(row, Kind::Condition))).collect();
        Manifest { nodes, types: ENUMS.map(enumeration).into(), ..Manifest::default() }
    });
    &LEAVES
}

fn enumeration((name, variants): (&str, &str)) -> Type {
    Type { name: name.into(), variants: variants.split(' ').map(String::from).collect(), ..Type::default() }
}

fn node((name, ports): (&str, &str), kind: Kind) -> Node {
    let ports = ports.split(' ').filter_map(|port| port.split_once(':')).map(port).collect();
    Node { id: name.into(), name: name.into(), kind, ports, ..Node::default() }
}

fn port((names, ty): (&str, &str)) -> Port {
    let (mode, ty) = match ty.split_at(1) {
        ("&", ty) => (Mode::Lent, ty),
        (">", ty) => (Mode::Written, ty),
        _ => (Mode::Copied, ty),
    };
    let mut names = names.split('|').map(String::from);
    let id = names.next().unwrap_or_default();
    let default = Some("default".into());
    Port { name: id.clone(), id, aliases: names.collect(), mode, ty: ty.into(), default, ..Port::default() }
}
