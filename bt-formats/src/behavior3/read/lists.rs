//! behavior3's nodes on lists, each for a typed list and for a `Value`.

use bt_lang::ast::Node;

use super::data::bind_present;
use super::expression::operate;
use super::term::Term;
use super::{Translator, Worded};
use crate::behavior3::head::Head;
use crate::behavior3::types::{UNKNOWN, VALUE, element, is_integer, optional, unwrapped};

/// The type of a typed list's elements.
fn element_of(list: &Term) -> Worded<&str> {
    element(unwrapped(&list.ty)).or((list.ty == UNKNOWN).then_some(UNKNOWN)).ok_or_else(|| list.mismatch("a list"))
}

/// The list as one that our nodes take, which may need a `With` key called `name`.
fn bind_list(list: Term, name: &str, bindings: &mut Vec<String>) -> Term {
    if list.ty != VALUE {
        return bind_present(list, name, bindings);
    }
    bindings.push(format!("let {name}: Vec<Value> = {}.items()", list.text));
    Term::atom(name, "Vec<Value>")
}

impl Translator<'_> {
    pub(super) fn list_leaf(&mut self, name: &str, head: &Head) -> Worded {
        let list = self.input(head, 0)?;
        let mut bindings = Vec::new();
        let node = match name {
            "Push" => self.push(head, &list)?,
            "Includes" if list.ty == VALUE => {
                let item = self.input(head, 1)?.value()?;
                self.check(&list.dot(&format!("includes({})", item.owned()), "bool"))?
            }
            "Includes" => {
                let list = bind_present(list, "_list", &mut bindings);
                let item = bind_present(self.input(head, 1)?, "_item", &mut bindings).convert(element_of(&list)?)?;
                self.single(&format!("Includes({}, {})", list.text, item.text))?
            }
            "Concat" => self.concat(head, list, &mut bindings)?,
            "Index" => {
                let index = self.either(head, 1, "index")?.ok_or("it needs the argument `index`")?;
                let out = self.output(head, 0)?;
                self.pick(list, index, &out, &mut bindings)?
            }
            _ => self.random_index(head, list, &mut bindings)?,
        };
        self.within(&bindings, node)
    }

    pub(super) fn pick(&mut self, list: Term, index: Term, out: &Term, bindings: &mut Vec<String>) -> Worded {
        if list.ty == VALUE {
            return self.found(list.dot(&format!("item({})", index.number()?.text), VALUE), out);
        }
        let list = bind_present(list, "_list", bindings);
        let index = bind_present(index, "_index", bindings);
        let index = if is_integer(&index.ty) { index } else { index.convert("i64")? };
        self.writing(element_of(&list)?, out, |key| format!("Index({}, {}, => {key})", list.text, index.text))
    }

    fn random_index(&mut self, head: &Head, list: Term, bindings: &mut Vec<String>) -> Worded {
        let list = bind_present(list, "_list", bindings);
        let out = self.output(head, 0)?;
        if list.ty != VALUE && head.output(1).is_none() {
            return self.writing(element_of(&list)?, &out, |key| format!("RandomIndex({}, => {key})", list.text));
        }
        let index = self.variables.spare("usize", self.span)?;
        let length = list.dot(if list.ty == VALUE { "item_count()" } else { "len()" }, "usize");
        let drawing = self.single(&format!("Random(0, {}, => {})", length.text, index.text))?;
        let mut steps = vec![drawing, self.pick(list, index.clone(), &out, bindings)?];
        if head.output(1).is_some() {
            steps.push(self.output(head, 1).and_then(|out| self.assign(index, &out))?);
        }
        self.sequence(steps)
    }

    fn push(&mut self, head: &Head, list: &Term) -> Worded {
        let item = self.input(head, 1)?;
        if list.ty == VALUE {
            let longer = list.dot(&format!("pushed({})", item.value()?.owned()), VALUE);
            return self.sequence(vec![self.check(&list.dot("is_list()", "bool"))?, self.assign(longer, list)?]);
        }
        let ty = element_of(list)?;
        let item = if optional(ty).is_some() { item } else { item.convert(ty)? };
        // behavior3's `Push` makes no list where there is none.
        let exists = optional(&list.ty).map(|_| self.single(&format!("NotNull({})", list.text))).transpose()?;
        let push = self.single(&format!("Push({}, => {})", item.text, list.text))?;
        self.sequence(exists.into_iter().chain([push]).collect())
    }

    fn concat(&mut self, head: &Head, first: Term, bindings: &mut Vec<String>) -> Worded {
        let second = self.input(head, 1)?;
        let out = self.output(head, 0)?;
        if out.ty == VALUE {
            let joined = first.value()?.dot(&format!("concat({})", second.value()?.owned()), VALUE);
            return self.found(joined, &out);
        }
        let first = bind_list(first, "_first", bindings);
        let second = bind_list(second, "_second", bindings);
        self.single(&format!("Concat({}, {}, => {})", first.text, second.text, out.text))
    }

    /// `ForEach` and `Filter`, which delete their element's variable at the end.
    pub(super) fn each(&mut self, head: &Head, filters: bool, mut children: Vec<Node>) -> Worded {
        let mut bindings = Vec::new();
        let mut last_steps = Vec::new();
        let list = bind_list(self.input(head, 0)?, "_list", &mut bindings);
        let item = self.output(head, 0)?;
        let ty = element_of(&list)?;
        let (key, onward) = self.landing(ty, &item)?;
        let mut first_steps: Vec<Node> = onward.into_iter().collect();
        let second = head.output(1).map(|name| self.variable(name)).transpose()?;
        let text = match second {
            Some(out) if filters => {
                let kept = if out.ty == VALUE { self.landing(&format!("Vec<{ty}>"), &out)? } else { (out, None) };
                last_steps.extend(kept.1);
                // Our `Filter` empties its result first, so a list that is filtered in place needs a copy.
                let in_place = list.text == kept.0.text;
                bindings.extend(in_place.then(|| format!("let _list: {} = {}", list.ty, list.text)));
                format!("Filter({}, => {}, => {})", if in_place { "_list" } else { &list.text }, key.text, kept.0.text)
            }
            index => {
                if let Some(out) = index {
                    let next = Term::atom("_next", "f64");
                    bindings.push("let _next: f64 = 0.0".into());
                    first_steps.push(self.assign(next.clone(), &out)?);
                    first_steps.push(self.assign(operate(next.clone(), "+", Term::float(1.0))?, &next)?);
                }
                format!("ForEach({}, => {})", list.text, key.text)
            }
        };
        if item.ty == VALUE || optional(&item.ty).is_some() {
            last_steps.push(self.assign(Term::null(), &item)?);
        }
        if !first_steps.is_empty() {
            first_steps.append(&mut children);
            children.push(self.sequence(first_steps)?);
        }
        self.within(&bindings, self.followed(self.parent(&text, children)?, last_steps)?)
    }
}
