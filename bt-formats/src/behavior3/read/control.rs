//! behavior3's composites and decorators.

use bt_lang::ast::Node;

use super::term::{Term, duration};
use super::{Translator, Worded};
use crate::behavior3::built_ins::{BuiltIn, DELAY_SLOTS, lua_event};
use crate::behavior3::document::Element;
use crate::behavior3::head::Head;
use crate::behavior3::types::{UNKNOWN, VALUE, element, is_float, is_integer, unwrapped};

/// The keys that `behavior3::Listen` can write an event's arguments to.
const EVENT_ARGUMENTS: usize = 4;

impl Translator<'_> {
    pub(super) fn control(&mut self, built_in: &BuiltIn, element: &Element, mut children: Vec<Node>) -> Worded {
        let head = &element.head;
        if children.iter().all(|child| child.disabled) {
            // Our composites need a child, so a constant gives what behavior3's do without one.
            let succeeds = matches!(built_in.name, "Sequence" | "Parallel" | "Loop");
            let result = self.single(if succeeds { "Succeed" } else { "Fail" })?;
            if children.is_empty() {
                return Ok(result);
            }
            children.push(result);
        }
        if built_in.name == "Loop" {
            children = vec![self.forgiving(children)?];
        }
        let args = match built_in.name {
            "ForEach" | "Filter" => return self.each(head, built_in.name == "Filter", children),
            "Assert" => format!("{:?}", head.text("message")?),
            "Timeout" => self.seconds(head, "time")?,
            "Delay" => self.delay(head)?,
            "Listen" => self.listen(head, element.versioned)?,
            _ => built_in.args.first().map(|(count, _)| self.count(head, count)).transpose()?.unwrap_or_default(),
        };
        self.parent(&format!("{}({args})", built_in.row), children)
    }

    /// Runs each of `children` in turn, whatever it gives.
    fn forgiving(&self, children: Vec<Node>) -> Worded {
        let forgiven = |child: Node| if child.disabled { Ok(child) } else { self.parent("ForceSuccess", vec![child]) };
        self.sequence(children.into_iter().map(forgiven).collect::<Worded<_>>()?)
    }

    pub(super) fn variable(&mut self, name: &str) -> Worded<Term> {
        self.variables.get(name, self.span)
    }

    /// The input at `index` if it is connected, or else the argument.
    pub(super) fn either(&mut self, head: &Head, index: usize, arg: &str) -> Worded<Option<Term>> {
        match head.input(index) {
            Some(name) => self.variable(name).map(Some),
            None => Ok(head.args.get(arg).map(Term::json)),
        }
    }

    /// A duration, from the first input or the argument.
    pub(super) fn seconds(&mut self, head: &Head, arg: &str) -> Worded<String> {
        let Some(name) = head.input(0) else { return Ok(duration(head.number(arg)?.unwrap_or_default())) };
        let time = self.variable(name)?.present();
        Ok(if is_float(&time.ty) || time.ty == "Duration" || time.ty == UNKNOWN { time } else { time.number()? }.text)
    }

    /// A count, or nothing for no limit. A fraction counts as one more round.
    fn count(&mut self, head: &Head, arg: &str) -> Worded<String> {
        let Some(name) = head.input(0) else {
            return Ok(head.number(arg)?.map(|count| (count.ceil() as u32).to_string()).unwrap_or_default());
        };
        let count = self.variable(name)?.present();
        let is_whole = is_integer(&count.ty) || count.ty == UNKNOWN;
        Ok(if is_whole { count.text } else { format!("f64::ceil({}) as u32", count.number()?.text) })
    }

    fn delay(&mut self, head: &Head) -> Worded<String> {
        let mut args = vec![self.seconds(head, "delay")?];
        let cached = head.args.get("cacheVars").cloned().map(serde_json::from_value::<Vec<String>>).transpose();
        for name in cached.map_err(|_| "its argument `cacheVars` is a list of names")?.unwrap_or_default() {
            let Term { text, ty, .. } = self.variable(&name)?;
            args.push(format!("let {text}: {ty} = {text}"));
        }
        Ok(format!("{}, slots: {DELAY_SLOTS}", args.join(", ")))
    }

    /// The later runtime writes the target and then each argument. The earlier wrote the arguments and then the target.
    fn listen(&mut self, head: &Head, versioned: bool) -> Worded<String> {
        let event = match (head.text("event"), head.text("builtin")) {
            (Ok(event), Ok(own)) if event.is_empty() => lua_event(&own).into(),
            (Err(_), Ok(own)) => lua_event(&own).into(),
            (event, _) => event?,
        };
        let mut args = vec![format!("{event:?}")];
        if let Some(name) = head.input(0) {
            let target = self.variable(name)?;
            let ty = unwrapped(&target.ty);
            let unwrap = if ty == target.ty { "" } else { "?" };
            args.push(match ty {
                VALUE => format!("let targets: Vec<Value> = {}.one_or_items()", target.text),
                _ if element(ty).is_some() => format!("let targets: {ty} = {}{unwrap}", target.text),
                _ => format!("let _target: {ty} = {}{unwrap}", target.text),
            });
        }
        for (index, name) in head.output.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let port = match (index, versioned) {
                (0, true) | (1, false) => "target".into(),
                (index, _) if index > EVENT_ARGUMENTS => {
                    return Err(format!("it writes at most {EVENT_ARGUMENTS} arguments"));
                }
                (index, _) => format!("arg{}", index.saturating_sub(1)),
            };
            args.push(format!("{port} => {}", self.variable(name)?.text));
        }
        Ok(args.join(", "))
    }
}
