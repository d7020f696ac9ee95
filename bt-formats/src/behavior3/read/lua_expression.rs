//! The Lua runtime's expressions. One is read as Lua only if it is no expression of behavior3-ts.

use super::Worded;
use super::expression::{Parser, bounded, choose, operate};
use super::term::Term;
use crate::behavior3::types::{UNKNOWN, VALUE, element, is_text, optional};

/// The binary operators but `^`, loosest first. The runtime takes `!=` for `~=`.
const LEVELS: &[&[&str]] =
    &[&["or"], &["and"], &["==", "~=", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["//", "*", "/", "%"]];

/// The functions of `math` that `f64` has by the same name, and how many values each takes.
const FUNCTIONS: [(&str, usize); 6] = [("abs", 1), ("ceil", 1), ("floor", 1), ("sqrt", 1), ("max", 2), ("min", 2)];

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether `text` has something that Lua has and C does not.
pub(super) fn looks_like_lua(text: &str) -> bool {
    let outside_quotes: Vec<&str> = text.split(['"', '\'']).step_by(2).collect();
    let code = outside_quotes.join(" ");
    let mut words = code.split(|c| !is_word_part(c));
    ["~=", "#", "..", "//", "math."].iter().any(|sign| code.contains(sign))
        || words.any(|word| ["and", "or", "not", "nil"].contains(&word))
}

/// `and` and `or` give one of their operands, which may have no type in common. Their truth is known even then.
#[derive(Clone)]
pub(super) struct Operand {
    pub value: Worded<Term>,
    pub truth: Term,
}

impl From<Term> for Operand {
    /// Only `nil` and `false` are false.
    fn from(term: Term) -> Self {
        let test = |text: String| Term::compound(text, "bool");
        let tight = term.tight();
        let truth = match term.ty.as_str() {
            "bool" | UNKNOWN => term.clone().truth(),
            VALUE => test(format!("!{tight}.is_null() && {tight} != Value::from_bool(false)")),
            "Option<bool>" => test(format!("{tight} == Some(true)")),
            ty if optional(ty).is_some() => term.dot("is_some()", "bool"),
            _ => Term::atom((!term.is_null()).to_string(), "bool"),
        };
        Self { value: Ok(term), truth }
    }
}

fn call(function: &str, args: Vec<Term>) -> Worded<Term> {
    let args: Worded<Vec<String>> = args.into_iter().map(|arg| Ok(arg.number()?.text)).collect();
    Ok(Term::atom(format!("f64::{function}({})", args?.join(", ")), "f64"))
}

fn logic(left: Operand, sign: &str, right: Operand) -> Worded<Operand> {
    let truth = bounded(operate(left.truth.clone(), if sign == "or" { "||" } else { "&&" }, right.truth)?)?;
    let value = left.value.and_then(|first| match right.value? {
        second if first.ty == "bool" && second.ty == "bool" => Ok(truth.clone()),
        second if sign == "or" => choose(left.truth, first, second),
        second => choose(left.truth, second, first),
    });
    Ok(Operand { value: value.and_then(bounded), truth })
}

impl Parser<'_, '_> {
    pub(super) fn lua(&mut self) -> Worded<Operand> {
        let operand = self.lua_binary(0)?;
        if self.rest.starts_with("..") {
            return Err("`..` cannot be translated".into());
        }
        Ok(operand)
    }

    fn starts_with(&self, sign: &str) -> bool {
        let is_word = sign.starts_with(is_word_part);
        self.rest.strip_prefix(sign).is_some_and(|rest| !(is_word && rest.starts_with(is_word_part)))
    }

    /// Operators of `level` and tighter.
    fn lua_binary(&mut self, level: usize) -> Worded<Operand> {
        let mut left = self.lua_unary()?;
        loop {
            let mut all =
                LEVELS.iter().enumerate().flat_map(|(level, signs)| signs.iter().map(move |sign| (level, *sign)));
            let next = all.find(|(_, sign)| self.starts_with(sign));
            let Some((own, sign)) = next.filter(|&(own, _)| own >= level) else { return Ok(left) };
            self.eat(sign);
            let right = self.lua_binary(own + 1)?;
            left = match sign {
                "and" | "or" => logic(left, sign, right)?,
                _ => bounded(self.lua_operate(left.value?, sign, right.value?)?)?.into(),
            };
        }
    }

    fn lua_operate(&self, left: Term, sign: &str, right: Term) -> Worded<Term> {
        let quotient = || call("floor", vec![operate(left.clone(), "/", right.clone())?]);
        match sign {
            "//" => quotient(),
            "%" => operate(left.clone(), "-", operate(quotient()?, "*", right.clone())?),
            "~=" => self.translator.operate(left, "!=", right),
            _ => self.translator.operate(left, sign, right),
        }
    }

    fn lua_unary(&mut self) -> Worded<Operand> {
        let Some(sign) = ["not", "-", "#"].into_iter().find(|sign| self.starts_with(sign)) else {
            let base = self.lua_path()?;
            if !self.eat("^") {
                return Ok(base);
            }
            let exponent = self.nested(Self::lua_unary)?;
            return Ok(bounded(call("powf", vec![base.value?, exponent.value?])?)?.into());
        };
        self.eat(sign);
        let operand = self.nested(Self::lua_unary)?;
        let term = match sign {
            "not" => Term::compound(format!("!{}", operand.truth.tight()), "bool"),
            "-" => Term::compound(format!("-{}", operand.value?.number()?.tight()), "f64"),
            _ => match operand.value?.present() {
                list if list.ty == VALUE => list.dot("items().len()", "usize"),
                list if element(&list.ty).is_some() || is_text(&list.ty) => list.dot("len()", "usize"),
                other => return Err(other.mismatch("a list")),
            },
        };
        Ok(bounded(term)?.into())
    }

    fn lua_path(&mut self) -> Worded<Operand> {
        let mut operand = self.lua_primary()?;
        while !self.rest.starts_with("..") && self.eat(".") {
            let name = self.word()?;
            operand = bounded(self.translator.field(operand.value?, name)?)?.into();
        }
        match self.rest.chars().next() {
            Some('[') => Err("`[..]`, which counts from 1, cannot be translated; use the node `Index`".into()),
            Some('(' | ':') => Err("a call cannot be translated".into()),
            _ => Ok(operand),
        }
    }

    fn lua_primary(&mut self) -> Worded<Operand> {
        if self.eat("(") {
            let inner = self.nested(Self::lua)?;
            return self.require(")").map(|()| inner);
        }
        if self.starts_with("nil") && self.eat("nil") {
            return Ok(Term::null().into());
        }
        if self.eat("math.") {
            return self.lua_function().map(Operand::from);
        }
        self.literal_or_variable().map(Operand::from)
    }

    fn lua_function(&mut self) -> Worded<Term> {
        let name = self.word()?;
        let known = FUNCTIONS.iter().find(|(known, _)| *known == name);
        let &(_, count) = known.ok_or_else(|| format!("`math.{name}` cannot be translated"))?;
        let mut args = Vec::new();
        for sign in ["(", ","].into_iter().take(count) {
            self.require(sign)?;
            args.push(self.nested(Self::lua)?.value?);
        }
        self.require(")")?;
        bounded(call(name, args)?)
    }
}
