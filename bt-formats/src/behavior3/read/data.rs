//! behavior3's actions and conditions, but for those on lists.

use bt_lang::ast::Node;
use heck::ToUpperCamelCase;

use super::expression::{entry, operate};
use super::term::{Term, constant, duration};
use super::{Translator, Worded};
use crate::behavior3::built_ins::{BuiltIn, LEVELS};
use crate::behavior3::head::Head;
use crate::behavior3::saving::LARGEST_SAFE_INTEGER;
use crate::behavior3::types::{self, UNKNOWN, VALUE, is_float, optional, unwrapped};

impl Translator<'_> {
    pub(super) fn leaf(&mut self, built_in: &BuiltIn, head: &Head) -> Worded {
        let row = built_in.row;
        match built_in.name {
            "JustSuccess" | "JustFailure" => self.single(row),
            "Wait" => {
                let random = head.number("random")?.filter(|&random| random != 0.0);
                let jitter = random.map(|random| format!(", jitter: {}", duration(random.abs())));
                let time = self.seconds(head, "time")?;
                self.single(&format!("Wait({time}{})", jitter.unwrap_or_default()))
            }
            "WaitForCount" => {
                // The entry tick always waits, and is not counted.
                let ticks = head.number("tick")?.ok_or("it needs the argument `tick`")?.ceil().max(1.0) + 1.0;
                self.parent(&format!("{row}({})", ticks as u32), vec![self.single("Succeed")?])
            }
            "WaitForEvent" => self.single(&format!("{row}({:?})", head.text("event")?)),
            "Check" => self.condition(&head.text("value")?).and_then(|test| self.check(&test)),
            "Cmp" => self.compare(head),
            "IsNull" | "NotNull" => match self.input(head, 0)? {
                key if optional(&key.ty).is_some() || key.ty == UNKNOWN => self.single(&format!("{row}({})", key.text)),
                key => self.single(&format!("Check({}{})", if row == "IsNull" { "" } else { "!" }, key.absence().text)),
            },
            "Let" | "Clear" => {
                let out = self.output(head, 0)?;
                let value = self.value_for(head, 0, &out.ty)?;
                self.single(&format!("Let({value}, => {})", out.text))
            }
            "Calculate" => {
                let value = self.expression(&head.text("value")?)?;
                let out = self.output(head, 0)?;
                self.assign(self.as_variant(value, &out.ty)?, &out)
            }
            "Now" => match self.output(head, 0)? {
                out if is_float(unwrapped(&out.ty)) || unwrapped(&out.ty) == "Timestamp" => {
                    self.single(&format!("Now(=> {})", out.text))
                }
                out => self.writing("f64", &out, |key| format!("Now(=> {key})")),
            },
            "GetField" => self.get_field(head),
            "SetField" => self.set_field(head),
            "Random" => self.random(head),
            "Math" => self.math(head),
            "Log" => self.log(head),
            name => self.list_leaf(name, head),
        }
    }

    /// The variable of a required input, which has been checked to be connected.
    pub(super) fn input(&mut self, head: &Head, index: usize) -> Worded<Term> {
        self.variable(head.input(index).unwrap_or_default())
    }

    pub(super) fn output(&mut self, head: &Head, index: usize) -> Worded<Term> {
        self.variable(head.output(index).unwrap_or_default())
    }

    pub(super) fn check(&self, test: &Term) -> Worded {
        self.single(&format!("Check({})", test.text))
    }

    pub(super) fn assign(&self, value: Term, out: &Term) -> Worded {
        self.single(&format!("Let({}, => {})", value.convert(&out.ty)?.text, out.text))
    }

    /// A key that a node can write a `ty` to, and the step, if any is needed, that takes it on to `out`.
    pub(super) fn landing(&mut self, ty: &str, out: &Term) -> Worded<(Term, Option<Node>)> {
        if [ty, UNKNOWN].contains(&out.ty.as_str()) || unwrapped(&out.ty) == ty || ty == UNKNOWN {
            return Ok((out.clone(), None));
        }
        let spare = self.variables.spare(ty, self.span)?;
        let onward =
            self.assign(spare.clone(), out).map_err(|_| out.mismatch(&format!("a variable that takes `{ty}`")))?;
        Ok((spare, Some(onward)))
    }

    /// The node that `head` words for a key, such that the `ty` which it writes ends in `out`.
    pub(super) fn writing(&mut self, ty: &str, out: &Term, head: impl FnOnce(&str) -> String) -> Worded {
        let (key, onward) = self.landing(ty, out)?;
        self.sequence([self.single(&head(&key.text))?].into_iter().chain(onward).collect())
    }

    /// Writes a `Value` to `out`, and fails if it is null.
    pub(super) fn found(&mut self, value: Term, out: &Term) -> Worded {
        let (key, onward) = self.landing(VALUE, out)?;
        let is_there = self.single(&format!("Check(!{})", key.absence().text))?;
        self.sequence([self.assign(value, &key)?, is_there].into_iter().chain(onward).collect())
    }

    /// The input at `index`, or else the argument `value`, or else null, as a `ty`.
    fn value_for(&mut self, head: &Head, index: usize, ty: &str) -> Worded<String> {
        match (head.input(index), head.args.get("value")) {
            (Some(name), _) if ty == VALUE => Ok(self.variable(name)?.convert(ty)?.owned()),
            (Some(name), _) => Ok(self.variable(name)?.convert(ty)?.text),
            (None, Some(json)) => constant(json, ty, self.manifest),
            (None, None) => {
                Ok(Term::null().convert(ty).map_err(|_| format!("it deletes a `{ty}`, which is never absent"))?.text)
            }
        }
    }

    /// The Lua runtime's comparison, with the first of its bounds that is given.
    fn compare(&mut self, head: &Head) -> Worded {
        let value = if head.input(0).is_some() { self.input(head, 0)? } else { self.expression(&head.text("value")?)? };
        let signs = [("gt", ">"), ("ge", ">="), ("eq", "=="), ("lt", "<"), ("le", "<=")];
        match signs.into_iter().find_map(|(arg, sign)| Some((sign, head.args.get(arg)?))) {
            Some((sign, bound)) => self.check(&self.operate(value, sign, Term::json(bound))?),
            None => Err("it needs one of the arguments `gt`, `ge`, `eq`, `lt` and `le`".into()),
        }
    }

    /// The object, and its field or entry.
    fn member(&mut self, head: &Head, owner: Term) -> Worded<Term> {
        match head.input(1) {
            Some(key) => entry(owner.present(), self.variable(key)?),
            None => self.field(owner, &head.text("field")?),
        }
    }

    fn get_field(&mut self, head: &Head) -> Worded {
        let owner = self.input(head, 0)?;
        let out = self.output(head, 0)?;
        let mut bindings = Vec::new();
        if let Some(index) = head.input(1).filter(|_| types::element(unwrapped(&owner.ty)).is_some()) {
            let element = self.variable(index).and_then(|index| self.pick(owner, index, &out, &mut bindings))?;
            return self.within(&bindings, element);
        }
        let is_value = owner.ty == VALUE;
        let member = self.member(head, bind_present(owner, "_object", &mut bindings))?;
        let node = if is_value {
            self.found(member, &out)?
        } else if member.text.ends_with(']') {
            self.writing(&member.ty, &out, |key| format!("GetField({}, => {key})", member.text))?
        } else if optional(&member.ty).is_some() {
            self.sequence(vec![self.single(&format!("NotNull({})", member.text))?, self.assign(member, &out)?])?
        } else {
            self.assign(member, &out)?
        };
        self.within(&bindings, node)
    }

    fn set_field(&mut self, head: &Head) -> Worded {
        let owner = self.input(head, 0)?;
        let mut bindings = Vec::new();
        if owner.ty == VALUE {
            let key = self.either(head, 1, "field")?.ok_or("it needs the argument `field`")?.value()?;
            let changed = owner.dot(&format!("with({}, {})", key.owned(), self.value_for(head, 2, VALUE)?), VALUE);
            let is_object = self.check(&owner.dot("has_fields()", "bool"))?;
            return self.sequence(vec![is_object, self.assign(changed, &owner)?]);
        }
        let present = bind_present(owner.clone(), "_object", &mut bindings);
        let member = self.member(head, present.clone())?;
        let value = self.value_for(head, 2, &member.ty)?;
        let mut steps = vec![self.single(&format!("SetField({value}, => {})", member.text))?];
        if !bindings.is_empty() {
            steps.push(self.assign(present, &owner)?);
        }
        self.within(&bindings, self.sequence(steps)?)
    }

    /// Scales a draw, as our `Random` fails where the bounds are equal and behavior3's does not.
    fn random(&mut self, head: &Head) -> Worded {
        let left_out = || Term::float(LARGEST_SAFE_INTEGER as f64);
        let mut bound = |index, arg| self.either(head, index, arg)?.unwrap_or_else(left_out).number();
        let min = bound(0, "min")?;
        let max = bound(1, "max")?;
        let draw = self.variables.spare("f64", self.span)?;
        let out = self.output(head, 0)?;
        let drawing = self.single(&format!("Random(0.0, 1.0, => {})", draw.text))?;
        let mut value = operate(min.clone(), "+", operate(draw, "*", operate(max, "-", min)?)?)?;
        if head.args.get("floor").is_some_and(|floor| *floor == true) {
            value = Term::atom(format!("f64::floor({})", value.text), "f64");
        }
        self.sequence(vec![drawing, self.assign(value, &out)?])
    }

    /// Here an argument comes before the input in its place.
    fn math(&mut self, head: &Head) -> Worded {
        let mut values = Vec::new();
        for index in 0..head.input.len().max(2) {
            match (head.number(&format!("value{}", index + 1))?, head.input(index)) {
                (Some(number), _) => values.push(Term::float(number).text),
                (None, Some(name)) => values.push(self.variable(name)?.number()?.text),
                (None, None) => {}
            }
        }
        let op = head.text("op")?.to_upper_camel_case();
        let out = self.output(head, 0)?;
        self.writing("f64", &out, |key| format!("behavior3::Math({op}, [{}], => {key})", values.join(", ")))
    }

    fn log(&mut self, head: &Head) -> Worded {
        let message = head.text("str").or_else(|_| head.text("message"))?;
        let mut message = message.replace('{', "{{").replace('}', "}}");
        if let Some(name) = head.input(0) {
            let Term { text, ty, .. } = self.variable(name)?;
            let is_shown = types::is_plain(&ty) || ty == VALUE;
            message += &format!(" {{{}{}}}", text.trim_start_matches("r#"), if is_shown { "" } else { ":?" });
        }
        let level = match head.text("level").unwrap_or_default().as_str() {
            "" | "info" | "log" => String::new(),
            level if LEVELS.contains(&level) => format!(", level: {}", level.to_upper_camel_case()),
            level => return Err(format!("its level is one of {}, and not `{level}`", LEVELS.join(", "))),
        };
        self.single(&format!("Log({message:?}{level})"))
    }
}

/// `term`, or a `With` key called `name` that unwraps it, so that the node fails if it is absent.
pub(super) fn bind_present(term: Term, name: &str, bindings: &mut Vec<String>) -> Term {
    let Some(inner) = optional(&term.ty) else { return term };
    bindings.push(format!("let {name}: {inner} = {}?", term.text));
    Term::atom(name, inner)
}
