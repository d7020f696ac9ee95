//! behavior3's expressions, with the meaning that C gives their operators.

use serde_json::{Value as Json, json};

use super::lua_expression::looks_like_lua;
use super::remarks::Difference;
use super::term::{Term, compared, constant};
use super::{Translator, Worded};
use crate::behavior3::types::{self, UNKNOWN, VALUE, is_number, is_text, unwrapped};
use crate::rust::identifier;

/// The binary operators, loosest first.
const LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["===", "!==", "==", "!="],
    &["<=", ">=", "<", ">"],
    &[">>>", "<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The levels of brackets and signs in one expression, and the bytes of its translation.
const MAX_DEPTH: usize = 32;
const MAX_BYTES: usize = 16 << 10;

pub(super) struct Parser<'p, 'a> {
    pub translator: &'p mut Translator<'a>,
    pub rest: &'p str,
    depth: usize,
    /// What it has read that Lua would take otherwise.
    differences: Vec<Difference>,
    /// Whether it has read something that Lua would refuse.
    is_typescript: bool,
}

impl Translator<'_> {
    pub(super) fn expression(&mut self, text: &str) -> Worded<Term> {
        self.parse(text, false)
    }

    /// Whether the expression counts as true.
    pub(super) fn condition(&mut self, text: &str) -> Worded<Term> {
        self.parse(text, true)
    }

    fn parse(&mut self, text: &str, as_truth: bool) -> Worded<Term> {
        let uses = self.variables.use_count();
        let mut parser = Parser::new(self, text);
        let parsed = parser.whole(Parser::choice);
        let Parser { mut differences, is_typescript, .. } = parser;
        let term = match parsed {
            Ok(term) => term,
            Err(_) if !is_typescript && looks_like_lua(text) => {
                // The first attempt may have taken `not` or `nil` for a variable.
                self.variables.forget_uses_after(uses);
                self.remarks.is_lua = true;
                let operand = Parser::new(self, text).whole(Parser::lua);
                let term = operand.and_then(|operand| if as_truth { Ok(operand.truth) } else { operand.value });
                return term.map_err(|cause| format!("{cause}, in the Lua expression `{}`", text.trim()));
            }
            Err(cause) => return Err(format!("{cause}, in the expression `{}`", text.trim())),
        };
        let held = unwrapped(&term.ty);
        differences
            .extend((as_truth && (held == VALUE || is_number(held) || is_text(held))).then_some(Difference::Truth));
        self.remarks.is_typescript |= is_typescript;
        if self.variables.counts_uses && !is_typescript {
            differences.dedup();
            differences.into_iter().for_each(|difference| self.remarks.differs(difference, self.span));
        }
        Ok(if as_truth { term.truth() } else { term })
    }

    /// As [`operate`], and an enum compares with a variant's name or index.
    pub(super) fn operate(&self, left: Term, sign: &str, right: Term) -> Worded<Term> {
        if !sign.starts_with("==") && !sign.starts_with("!=") {
            return operate(left, sign, right);
        }
        let left = self.as_variant(left, &right.ty)?;
        let right = self.as_variant(right, &left.ty)?;
        operate(left, sign, right)
    }

    /// `term` as a `ty`, if it is a literal and that is a listed enum or an `Option` of one. Otherwise `term` itself.
    pub(super) fn as_variant(&self, term: Term, ty: &str) -> Worded<Term> {
        let listed = self.manifest.and_then(|manifest| manifest.ty(unwrapped(ty)));
        if listed.is_none_or(|listed| listed.variants.is_empty()) {
            return Ok(term);
        }
        let index = term.literal().filter(|index| index.fract() == 0.0).map(|index| json!(index as i64));
        match index.or_else(|| term.text.parse::<Json>().ok().filter(Json::is_string)) {
            Some(json) => Ok(Term::atom(constant(&json, ty, self.manifest)?, ty)),
            None => Ok(term),
        }
    }

    /// `owner.name`.
    pub(super) fn field(&self, owner: Term, name: &str) -> Worded<Term> {
        let owner = owner.present();
        let listed = self.variables.field_type(&owner.ty, name).or((owner.ty == UNKNOWN).then(|| UNKNOWN.into()));
        let Term { text, ty, .. } = &owner;
        match listed {
            _ if owner.ty == VALUE || types::map_value(&owner.ty).is_some() => index(owner, Term::text(name)),
            Some(ty) => Ok(owner.dot(&identifier(name).unwrap_or_else(|| name.into()), &ty)),
            None if name == "length" && types::element(&owner.ty).is_some() => Ok(owner.dot("len()", "usize")),
            None => Err(format!("`{text}` is `{ty}`, which has no field `{name}` that scripts can use")),
        }
    }
}

impl<'p, 'a> Parser<'p, 'a> {
    fn new(translator: &'p mut Translator<'a>, text: &'p str) -> Self {
        Self { translator, rest: text.trim_start(), depth: 0, differences: Vec::new(), is_typescript: false }
    }

    fn whole<T>(&mut self, parse: fn(&mut Self) -> Worded<T>) -> Worded<T> {
        let parsed = parse(self)?;
        if self.rest.is_empty() { Ok(parsed) } else { self.expected("an operator") }
    }

    fn expected<T>(&self, what: &str) -> Worded<T> {
        let found = self.rest.chars().next().map_or("the end".into(), |next| format!("`{next}`"));
        Err(format!("expected {what}, found {found}"))
    }

    fn take(&mut self, length: usize) -> &'p str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign) && !self.take(sign.len()).is_empty()
    }

    pub fn require(&mut self, sign: &str) -> Worded<()> {
        if self.eat(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    pub fn word(&mut self) -> Worded<&'p str> {
        match self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(self.rest.len()) {
            0 => self.expected("a value"),
            length => Ok(self.take(length)),
        }
    }

    pub fn nested<T>(&mut self, parse: fn(&mut Self) -> Worded<T>) -> Worded<T> {
        if self.depth == MAX_DEPTH {
            return Err(format!("it nests deeper than the limit of {MAX_DEPTH}"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn choice(&mut self) -> Worded<Term> {
        let test = self.binary(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.nested(Self::choice)?;
        self.require(":")?;
        let otherwise = self.nested(Self::choice)?;
        self.is_typescript = true;
        choose(test.truth(), then, otherwise)
    }

    /// Operators of `level` and tighter.
    fn binary(&mut self, level: usize) -> Worded<Term> {
        let mut left = self.unary()?;
        loop {
            let all = LEVELS.iter().enumerate().flat_map(|(level, signs)| signs.iter().map(move |sign| (level, *sign)));
            let next = all.filter(|(_, sign)| self.rest.starts_with(sign)).max_by_key(|(_, sign)| sign.len());
            let Some((own, sign)) = next.filter(|&(own, _)| own >= level) else { return Ok(left) };
            self.take(sign.len());
            match sign {
                "^" => self.differences.push(Difference::Power),
                "%" => self.differences.push(Difference::Remainder),
                "&&" | "||" | "===" | "!==" | ">>>" => self.is_typescript = true,
                _ => {}
            }
            let right = self.binary(own + 1)?;
            left = bounded(self.translator.operate(left, sign, right)?)?;
        }
    }

    fn unary(&mut self) -> Worded<Term> {
        let Some(sign) = ["!", "-", "+", "~"].into_iter().find(|sign| self.eat(sign)) else { return self.path() };
        let operand = self.nested(Self::unary)?;
        self.is_typescript |= sign == "!";
        bounded(match sign {
            "!" => Term::compound(format!("!{}", operand.truth().tight()), "bool"),
            "-" => Term::compound(format!("-{}", operand.number()?.tight()), "f64"),
            "~" => Term::compound(format!("!{}", bits(operand)?.tight()), "i32"),
            _ => operand.number()?,
        })
    }

    fn path(&mut self) -> Worded<Term> {
        let mut term = self.primary()?;
        loop {
            term = bounded(if self.eat(".") {
                let name = self.word()?;
                self.translator.field(term, name)?
            } else if self.eat("[") {
                let key = self.nested(Self::choice)?;
                self.require("]")?;
                if !is_text(&key.ty) && types::map_value(unwrapped(&term.ty)).is_none() {
                    self.differences.push(Difference::Indexing);
                }
                index(term.present(), key)?
            } else {
                return Ok(term);
            })?;
        }
    }

    fn primary(&mut self) -> Worded<Term> {
        if self.eat("(") {
            let inner = self.nested(Self::choice)?;
            return self.require(")").map(|()| inner);
        }
        self.literal_or_variable()
    }

    pub fn literal_or_variable(&mut self) -> Worded<Term> {
        if let Some(quote) = self.rest.chars().next().filter(|quote| "'\"".contains(*quote)) {
            let length = self.rest[1..].find(quote).ok_or("a string is not closed")?;
            return Ok(Term::text(&self.take(length + 2)[1..=length]));
        }
        if self.rest.strip_prefix('.').unwrap_or(self.rest).starts_with(|c: char| c.is_ascii_digit()) {
            let bytes = self.rest.as_bytes();
            let goes_on = |at: usize| match bytes[at] {
                b'+' | b'-' => at > 0 && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
                byte => byte.is_ascii_alphanumeric() || byte == b'.',
            };
            let digits = self.take((0..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len()));
            let number = digits.parse::<f64>().ok().filter(|number| number.is_finite());
            return number.map(Term::float).ok_or_else(|| format!("`{digits}` is not a number"));
        }
        match self.word()? {
            flag @ ("true" | "false") => Ok(Term::atom(flag, "bool")),
            "null" | "undefined" => Ok(Term::null()),
            name => self.translator.variable(name),
        }
    }
}

/// `then` if the flag `test` holds, or else `otherwise`, in a type that takes both.
pub(super) fn choose(test: Term, then: Term, otherwise: Term) -> Worded<Term> {
    let [then, otherwise] = match (then.ty.as_str(), otherwise.ty.as_str()) {
        (one, other) if is_text(one) && is_text(other) => [then.convert("String")?, otherwise.convert("String")?],
        (one, other) if one == other => [then, otherwise],
        (one, other) if is_number(one) && is_number(other) => [then.number()?, otherwise.number()?],
        _ => [then.value()?, otherwise.value()?],
    };
    let text = format!("if {} {{ {} }} else {{ {} }}", test.text, then.owned(), otherwise.owned());
    bounded(Term::compound(text, &then.ty))
}

pub(super) fn bounded(term: Term) -> Worded<Term> {
    if term.text.len() > MAX_BYTES { Err("it is too long".into()) } else { Ok(term) }
}

/// `owner[key]`, in an expression.
fn index(owner: Term, key: Term) -> Worded<Term> {
    subscript(owner, key, "&")
}

/// `owner[key]`, in `GetField` and `SetField`, which borrow a map's key themselves.
pub(super) fn entry(owner: Term, key: Term) -> Worded<Term> {
    subscript(owner, key, "")
}

fn subscript(owner: Term, key: Term, borrow: &str) -> Worded<Term> {
    let (key, ty) = match (types::element(&owner.ty), types::map_value(&owner.ty)) {
        _ if owner.ty == VALUE => return Ok(owner.dot(&format!("get({})", key.value()?.owned()), VALUE)),
        (Some(element), _) => (key.convert("usize")?.text, element),
        (_, Some(value)) if key.ty == "str" => (key.text, value),
        (_, Some(value)) if key.ty == VALUE => (format!("{borrow}{}", key.convert("String")?.text), value),
        (_, Some(value)) => (format!("{borrow}{}", key.present().tight()), value),
        _ => return Err(owner.mismatch("a list or a map")),
    };
    Ok(Term::atom(format!("{}[{key}]", owner.tight()), ty))
}

/// The 32 bits that JavaScript's bit operators work on.
fn bits(term: Term) -> Worded<Term> {
    Ok(term.number()?.cast("i64").cast("i32"))
}

pub(super) fn operate(left: Term, sign: &str, right: Term) -> Worded<Term> {
    let join = |left: Term, sign: &str, right: Term, ty| {
        Term::compound(format!("{} {sign} {}", left.tight(), right.tight()), ty)
    };
    let shift = |right| Ok::<_, String>(join(bits(right)?, "&", Term::atom("31", "i32"), "i32"));
    Ok(match sign {
        "&&" | "||" => join(left.truth(), sign, right.truth(), "bool"),
        "&" | "|" | "^" => join(bits(left)?, sign, bits(right)?, "i32"),
        "<<" | ">>" => join(bits(left)?, sign, shift(right)?, "i32"),
        ">>>" => join(bits(left)?.cast("u32"), ">>", shift(right)?, "u32"),
        "<" | "<=" | ">" | ">=" => {
            let [left, right] = compared(left, right)?;
            join(left, sign, right, "bool")
        }
        "==" | "===" | "!=" | "!==" => {
            let (one, other) = (unwrapped(&left.ty), unwrapped(&right.ty));
            let [left, right] = if left.is_null() || right.is_null() {
                [left.absence(), right.absence()]
            } else if left.ty == right.ty || one == UNKNOWN || other == UNKNOWN {
                [left, right]
            } else if one == VALUE || other == VALUE {
                [left.value()?, right.value()?]
            } else if is_number(one) && is_number(other) {
                compared(left, right)?
            } else if one == other || (is_text(one) && is_text(other)) {
                [left.present(), right.present()]
            } else {
                return Err(right.mismatch(&format!("`{one}` to compare with")));
            };
            // Rust has no `===` or `!==`, and both sides have one type by now.
            join(left, &sign[..2], right, "bool")
        }
        _ => join(left.number()?, sign, right.number()?, "f64"),
    })
}
