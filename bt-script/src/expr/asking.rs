//! Asking the context, and the operations on lent values, any of which may be the context's.
//!
//! The context gives its members through `&self` and its global keys through `&mut self`. So while a global is lent,
//! nothing else of the context can be reached, and while a member is, no global can. Where an operation needs both at
//! once, it copies one of them.

use std::any::Any;
use std::cmp::Ordering;

use super::code::{Code, Root, Step};
use super::eval::{Board, Env, no_such_entry, out_of_range};
use crate::fault::Done;
use crate::types::member::Member;
use crate::types::ops::{Shape, put};
use crate::types::question::{Answer, Given, MAX_PARAMETERS, Question, Reply};

/// A context whose type is not named.
pub(crate) trait Context {
    fn globals(&mut self) -> Option<&mut dyn Board>;

    fn ask(&self, index: usize, question: Question<'_, '_>) -> Option<Done>;
}

type Use<'a> = &'a mut dyn FnMut(&dyn Any) -> Done;

/// What of the context is borrowed while a value is in use.
#[derive(Clone, Copy, PartialEq)]
enum Loan {
    Global,
    Member,
}

impl Code {
    fn loan(&self) -> Option<Loan> {
        match &self.step {
            Step::Key(Root::Global(_)) => Some(Loan::Global),
            Step::Ask(member) => member.is_lent().then_some(Loan::Member),
            // A map's key stays lent for as long as its entry does.
            Step::Index if matches!(self.parts[0].ops.shape, Shape::Map(_)) => self.parts.iter().find_map(Self::loan),
            Step::Field(..) | Step::Index => self.parts[0].loan(),
            _ => None,
        }
    }

    fn is_blocked_by(&self, loan: Loan) -> bool {
        match self.step {
            Step::Key(Root::Global(_)) => true,
            Step::Ask(_) if loan == Loan::Global => true,
            _ => self.parts.iter().any(|part| part.is_blocked_by(loan)),
        }
    }

    /// Whether one of `later` cannot be evaluated while this is lent.
    fn blocks(&self, later: &[Self]) -> bool {
        self.loan().is_some_and(|loan| later.iter().any(|code| code.is_blocked_by(loan)))
    }
}

impl<'a> Answer<'a> {
    /// As the value of `code`, which is a list, a map or a string.
    fn len(&self, code: &Code) -> usize {
        match *self {
            Self::Value(value) => code.ops.len(value),
            Self::Text(text) => text.len(),
            Self::Slice(slice) => slice.length(),
            Self::Made(_) => 0,
        }
    }

    /// As the value of `list`.
    fn element(&self, list: &Code, index: usize) -> Option<&'a dyn Any> {
        match *self {
            Self::Value(value) => (list.ops.list()?.get)(value, index),
            Self::Slice(slice) => slice.element(index),
            Self::Text(_) | Self::Made(_) => None,
        }
    }
}

impl Env<'_> {
    /// As [`Self::with`], but a `str` or a slice of the context's is not copied. It never gives [`Answer::Made`].
    fn view(&self, code: &Code, reply: Reply<'_>) -> Done {
        match &code.step {
            Step::Ask(member) if member.is_lent() => self.ask(code, member, reply),
            _ => self.with(code, &mut |value| reply(Answer::Value(value))),
        }
    }

    /// The length of a list, a map or a string.
    pub fn length(&self, code: &Code) -> Done<usize> {
        let mut length = 0;
        self.view(code, &mut |answer| {
            length = answer.len(code);
            Ok(())
        })?;
        Ok(length)
    }

    /// Lends the value of `code`, for a use that evaluates `later`.
    pub(super) fn with_before(&self, code: &Code, later: &[Code], use_it: Use<'_>) -> Done {
        if self.context.is_some() && code.blocks(later) {
            self.with_copy(code, use_it)
        } else {
            self.with(code, use_it)
        }
    }

    /// Lends two values. If one must be copied it is the second, as the first is the list or the map.
    fn with_both(&self, first: &Code, second: &Code, use_them: &mut dyn FnMut(&Answer<'_>, &dyn Any) -> Done) -> Done {
        if self.context.is_some() && first.blocks(std::slice::from_ref(second)) {
            return self.with_copy(second, &mut |value| self.view(first, &mut |answer| use_them(&answer, value)));
        }
        self.view(first, &mut |answer| self.with(second, &mut |value| use_them(&answer, value)))
    }

    /// Lends the element of `list` at `index`, if it has one, and says whether it has.
    pub fn with_element(&self, list: &Code, index: Option<usize>, use_it: Use<'_>) -> Done<bool> {
        let mut is_found = false;
        self.view(list, &mut |elements| {
            let element = index.and_then(|index| elements.element(list, index));
            is_found = element.is_some();
            element.map_or(Ok(()), &mut *use_it)
        })?;
        Ok(is_found)
    }

    /// Lends the entry of `map` for `key`, if it has one, and says whether it has.
    pub fn with_entry(&self, map: &Code, key: &Code, use_it: Use<'_>) -> Done<bool> {
        let Shape::Map(ops) = &map.ops.shape else { return map.sure(None) };
        let mut is_found = false;
        self.with_both(map, key, &mut |entries, key| {
            let Answer::Value(entries) = *entries else { return map.sure(None) };
            let entry = (ops.get)(entries, key);
            is_found = entry.is_some();
            entry.map_or(Ok(()), &mut *use_it)
        })?;
        Ok(is_found)
    }

    pub(super) fn with_global(&self, code: &Code, index: usize, use_it: Use<'_>) -> Done {
        let mut context = code.sure(self.context.as_ref().and_then(|context| context.try_borrow_mut().ok()))?;
        use_it(code.sure(context.globals().and_then(|globals| globals.key(index)))?)
    }

    pub(super) fn with_member(&self, code: &Code, use_it: Use<'_>) -> Done {
        self.view(code, &mut |answer| self.with_answer(code, &answer, use_it))
    }

    pub(super) fn with_indexed(&self, code: &Code, use_it: Use<'_>) -> Done {
        let owner = &code.parts[0];
        let index = &code.parts[1];
        if let Shape::Map(_) = owner.ops.shape {
            return if self.with_entry(owner, index, use_it)? { Ok(()) } else { Err(no_such_entry(code)) };
        }
        let position = || self.scalar(index).map(|index| index.int() as usize);
        let early = owner.blocks(&code.parts[1..]).then(position).transpose()?;
        self.view(owner, &mut |list| {
            let index = early.map_or_else(position, Ok)?;
            use_it(list.element(owner, index).ok_or_else(|| out_of_range(code, index, list.len(owner)))?)
        })
    }

    pub(super) fn fill_with_member(&self, code: &Code, member: &Member, cell: &mut dyn Any) -> Done {
        self.ask(code, member, &mut |answer| match answer {
            Answer::Made(made) => code.sure((code.ops.swap)(made, cell)),
            lent => self.copy_answer(code, &lent, cell),
        })
    }

    pub(super) fn compare_lent(&self, left: &Code, right: &Code, ordered: bool) -> Done<Option<Ordering>> {
        let mut order = None;
        self.with_both(left, right, &mut |first, second| {
            if let Answer::Text(text) = *first {
                order = Some(text).partial_cmp(&right.ops.text(second));
                return self.spend(text.len(), left.span);
            }
            self.with_answer(left, first, &mut |first| {
                order = left.ops.compare(first, &right.ops, second, ordered);
                self.spend(left.ops.heap_bytes(first), left.span)
            })
        })?;
        Ok(order)
    }

    pub(super) fn contains(&self, list: &Code, item: &Code) -> Done<bool> {
        let ops = &list.sure(list.ops.list())?.element;
        let mut is_found = false;
        self.with_both(list, item, &mut |answer, wanted| {
            let elements = || (0..).map_while(|index| answer.element(list, index));
            self.spend(elements().map(|element| ops.size.max(1) + ops.heap_bytes(element)).sum(), list.span)?;
            is_found =
                elements().any(|element| ops.compare(element, &item.ops, wanted, false) == Some(Ordering::Equal));
            Ok(())
        })?;
        Ok(is_found)
    }

    fn with_copy(&self, code: &Code, use_it: Use<'_>) -> Done {
        (code.ops.with_cell)(&mut |cell| {
            self.fill(code, cell)?;
            use_it(code.sure((code.ops.get)(cell))?)
        })
    }

    /// Lends `answer` as scripts store its type: a `str` as a `String`, and a slice as a `Vec`.
    fn with_answer(&self, code: &Code, answer: &Answer<'_>, use_it: Use<'_>) -> Done {
        if let Answer::Value(value) = *answer {
            return use_it(value);
        }
        (code.ops.with_cell)(&mut |cell| {
            self.copy_answer(code, answer, cell)?;
            use_it(code.sure((code.ops.get)(cell))?)
        })
    }

    fn copy_answer(&self, code: &Code, answer: &Answer<'_>, cell: &mut dyn Any) -> Done {
        code.sure(match *answer {
            Answer::Value(value) => return self.copy(&code.ops, value, cell, code.span),
            Answer::Text(text) => put(cell, text.to_owned()),
            Answer::Slice(slice) => slice.copy(cell),
            Answer::Made(_) => None,
        })?;
        self.spend(code.ops.heap_bytes(code.sure((code.ops.get)(cell))?), code.span)
    }

    fn ask(&self, code: &Code, member: &Member, reply: Reply<'_>) -> Done {
        self.ask_from(code, member, 0, &[None; MAX_PARAMETERS], reply)
    }

    /// Evaluates the arguments from `next` on, and only then borrows the context.
    fn ask_from(
        &self,
        code: &Code,
        member: &Member,
        next: usize,
        arguments: &[Given<'_>; MAX_PARAMETERS],
        reply: Reply<'_>,
    ) -> Done {
        let Some(part) = code.parts.get(next) else {
            let context = code.sure(self.context.as_ref().and_then(|context| context.try_borrow().ok()))?;
            return code.sure(context.ask(member.index, Question { arguments, reply }))?;
        };
        let mut go_on = |value: &dyn Any| {
            let mut arguments = *arguments;
            arguments[next] = Some((value, &part.ops));
            self.ask_from(code, member, next + 1, &arguments, reply)
        };
        // A value is copied so that its steps are paid, and a global because the method needs the context.
        if !member.borrows[next] || part.loan() == Some(Loan::Global) {
            return self.with_copy(part, &mut go_on);
        }
        self.with_before(part, &code.parts[next + 1..], &mut go_on)
    }
}
