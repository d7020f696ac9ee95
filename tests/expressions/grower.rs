//! Grows seeded random nodes around expressions, as text that both back ends read. The build script uses it too.
//!
//! Most literals have no suffix, and the one key that decides their type may stand anywhere among them.

use fastrand::Rng;

const DEPTH: u32 = 3;

/// A number type, its key, and a literal that few narrower types hold.
#[derive(Clone, Copy)]
struct Number {
    ty: &'static str,
    key: &'static str,
    large: &'static str,
}

const INT: Number = Number { ty: "i32", key: "int", large: "2000000000" };
const DOUBLE: Number = Number { ty: "f64", key: "double", large: "1e200" };
const NUMBERS: [Number; 8] = [
    Number { ty: "u8", key: "byte", large: "250" },
    Number { ty: "i16", key: "short", large: "30000" },
    Number { ty: "u32", key: "word", large: "4000000000" },
    Number { ty: "i64", key: "long", large: "5000000000" },
    Number { ty: "u64", key: "big", large: "10000000000000000000" },
    Number { ty: "f32", key: "single", large: "16777217.0" },
    INT,
    DOUBLE,
];

/// The endless series of nodes that `seed` gives.
pub fn nodes(seed: u64) -> impl Iterator<Item = String> {
    let mut grower = Grower(Rng::with_seed(seed));
    std::iter::repeat_with(move || grower.node())
}

struct Grower(Rng);

impl Grower {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn node(&mut self) -> String {
        let number = self.pick(&NUMBERS);
        match self.0.u8(..8) {
            0..3 => format!("Check({})", self.test(DEPTH)),
            3 => {
                let [first, second, item] = self.alike(number, true, DEPTH - 1);
                format!("Includes([{first}, {second}], {item})")
            }
            _ => format!("Let({}, => {})", self.value(number, false, DEPTH), number.key),
        }
    }

    /// Values of one type. If they must `decide` it, any one of them does.
    fn alike<const N: usize>(&mut self, number: Number, decide: bool, depth: u32) -> [String; N] {
        let decider = self.0.usize(..N);
        std::array::from_fn(|index| self.value(number, decide && index == decider, depth))
    }

    fn test(&mut self, depth: u32) -> String {
        let number = self.pick(&NUMBERS);
        let [a, b] = self.alike(number, true, depth.saturating_sub(1));
        let operator = self.pick(&["==", "!=", "<", ">=", ">"]);
        match self.0.u8(..8) {
            0 => format!("Some({a}) {operator} Some({b})"),
            1 => format!("[{a}] {operator} [{b}]"),
            2 => format!("[{a}, {}].contains(&{b})", self.literal(number)),
            3 => format!("(if level == 0 {{ None }} else {{ Some({a}) }}) {operator} Some({b})"),
            _ => format!("{a} {operator} {b}"),
        }
    }

    fn literal(&mut self, number: Number) -> String {
        let sign = if !number.ty.starts_with('u') && self.0.u8(..5) == 0 { "-" } else { "" };
        let digits = match self.0.u8(..5) {
            0 => number.large.into(),
            _ if number.ty.starts_with('f') => format!("{}.1", self.0.u8(..9)),
            _ => self.0.u8(1..9).to_string(),
        };
        if sign.is_empty() { digits } else { format!("({sign}{digits})") }
    }

    /// A key, or the context's member of the same type: a field, a method with an argument, or a reference.
    fn key(&mut self, number: Number) -> String {
        let key = number.key;
        match self.0.u8(..8) {
            0 => format!("cx.keys.{key}"),
            1 => format!("cx.{key}_or({})", self.literal(number)),
            2 => format!("(*cx.{key}())"),
            _ => key.into(),
        }
    }

    /// A value that can stand as an operand or a receiver. Unless it must `decide` its type, it may leave that to its use.
    fn value(&mut self, number: Number, decide: bool, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return if decide { self.key(number) } else { self.literal(number) };
        };
        let is_integer = !number.ty.starts_with('f');
        match self.0.u8(..12) {
            0 => self.cast(number, depth),
            1 => {
                let [then, otherwise] = self.alike(number, decide, depth);
                format!("(if {} {{ {then} }} else {{ {otherwise} }})", self.test(0))
            }
            2 => {
                let [first, second] = self.alike(number, decide, depth);
                format!("[{first}, {second}][{}]", self.pick(&["0", "level", "1.min(level)", "1 - level"]))
            }
            3 => {
                let [value, default] = self.alike(number, decide, depth);
                format!("Some({value}).unwrap_or({default})")
            }
            4 => {
                let (before, after) = self.pick(&[("Some(", ").unwrap()"), ("None.unwrap_or(", ")"), ("", ".clone()")]);
                format!("{before}{}{after}", self.value(number, decide, depth))
            }
            5 => {
                // Rust finds these methods only on a receiver whose type it knows by then.
                let method = self.pick(if is_integer { &["wrapping_add", "saturating_sub"] } else { &["min", "max"] });
                format!("{}.{method}({})", self.value(number, true, depth), self.value(number, false, depth))
            }
            6 | 7 if is_integer => {
                let [receiver, argument] = self.alike(number, decide, depth);
                format!("{receiver}.{}({argument})", self.pick(&["min", "max"]))
            }
            8 if is_integer => {
                let value = self.value(number, decide, depth);
                format!("({value} {} {})", self.pick(&["<<", ">>"]), self.pick(&["1", "7", "level", "(2 + 1)"]))
            }
            9 if is_integer => format!("(!{})", self.value(number, decide, depth)),
            _ => {
                let [left, right] = self.alike(number, decide, depth);
                let operators = ["+", "-", "*", "/", "%", "&", "|", "^"];
                format!("({left} {} {right})", self.pick(&operators[..if is_integer { 8 } else { 5 }]))
            }
        }
    }

    /// A cast gives its type to a literal, and leaves any other value to its own.
    fn cast(&mut self, number: Number, depth: u32) -> String {
        let default = self.pick(&[INT, DOUBLE]);
        let other = self.pick(&NUMBERS);
        let value = match self.0.u8(..4) {
            0 if number.ty.starts_with('f') => self.literal(number),
            0 => format!("!{}", self.literal(number)),
            1 => format!("({} / {})", self.literal(default), self.literal(default)),
            2 => format!("(if level > 0 {{ {} }} else {{ {} }})", self.literal(default), self.literal(default)),
            _ => self.value(other, true, depth),
        };
        format!("({value} as {})", number.ty)
    }
}
