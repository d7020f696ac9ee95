//! The built-in nodes that AkiBT has a node for.

use bt_lang::ast::Node;
use bt_lang::catalogue::{self, Row};
use bt_lang::expr::Expr;
use bt_lang::manifest::Kind;
use bt_lang::{Error, print};

use super::nodes::Shape;
use super::{Writer, inexpressible, values};
use crate::aki::schema::{ABORT, CHILDREN, EVALUATE, RESET, core_properties};

impl<'a> Writer<'a> {
    pub(super) fn core_shape(&mut self, row: &Row, node: &'a Node) -> Result<Shape<'a>, Error> {
        let span = node.path.span();
        let arg = |name: &str| {
            let named = node.args.iter().find(|arg| arg.port.as_ref().is_some_and(|port| port.as_str() == name));
            let position = row.params.iter().position(|param| param.name == name);
            let positional = position.and_then(|position| node.args.get(position)).filter(|arg| arg.port.is_none());
            named.or(positional).map(|arg| &arg.value)
        };
        let flag = |name: &str| arg(name).map(|value| value.to_string() == "true");
        let bind =
            |property: &str, value: &Expr| Ok::<_, Error>(Some(format!("{property}{}", self.binding(value, "")?)));
        let no_abort = Some(format!("{ABORT}:false"));
        let (name, property) = match (row.name, row.params.first().and_then(|param| arg(param.name))) {
            ("aki::Conditional", _) => return self.conditional(node, flag(EVALUATE) == Some(true)),
            ("Sequence" | "Succeed", _) => ("Sequence", no_abort),
            ("Selector" | "Fail", _) => ("Selector", no_abort),
            ("aki::Sequence", _) => ("Sequence", no_abort.filter(|_| flag(ABORT) == Some(false))),
            ("aki::Selector", _) => ("Selector", no_abort.filter(|_| flag(ABORT) == Some(false))),
            ("ReactiveParallel", _) => ("Parallel", None),
            ("RandomChoice", None) => ("Random", None),
            ("RandomChoice", Some(weights)) if weights.elements().is_some() => {
                ("WeightedRandom", bind("weights", weights)?)
            }
            ("Rotate" | "aki::Rotator", _) => ("Rotator", flag(RESET).map(|reset| format!("{RESET}:{reset}"))),
            ("Invert", _) => ("Invertor", None),
            ("aki::ReturnSuccess", _) => ("ReturnSuccess", None),
            ("UntilSuccess", _) => ("WaitSuccess", None),
            ("Repeat", Some(count)) if flag("burst") == Some(true) => ("Repeater", bind("repeatCount", count)?),
            ("aki::TimeWait", Some(time)) => ("TimeWait", bind("waitTime", time)?),
            ("Log", Some(message)) if node.args.len() == 1 => ("DebugLog", Some(self.log_text(message)?)),
            ("Subtree", _) if node.children.iter().any(|tree| !tree.args.is_empty()) => {
                return Err(inexpressible(span, "a `Subtree` with arguments"));
            }
            ("Subtree", _) if node.children.len() == 1 && node.children[0].path.generics.is_none() => {
                let tree = self.resolve(&node.children[0]).plain_text().replace("::", ".");
                ("Subtree", Some(format!("subtree:{}", values::quoted(&tree, span)?)))
            }
            _ => return Err(no_such_node(row, node)),
        };
        if self.schema.core(name) != Some(name) {
            return Err(inexpressible(span, format_args!("`{}`, since the dictionary has its own `{name}`", row.name)));
        }
        let listed = core_properties(name).is_some_and(|known| known.contains(&CHILDREN));
        let children = if name == "Subtree" { &[][..] } else { &node.children };
        Ok(Shape { name: name.into(), properties: Vec::from_iter(property), listed, children })
    }

    /// The test with a `child`. `evaluateOnRunning` is always written, since it marks an unknown node as a condition.
    fn conditional(&mut self, node: &'a Node, evaluate: bool) -> Result<Shape<'a>, Error> {
        let is_condition = |test: &Node| {
            let path = self.resolve(test);
            let known = self.known(path);
            let own = catalogue::find(&path.text()).is_none() && test.children.is_empty();
            own && known.is_none_or(|known| known.kind == Kind::Condition)
        };
        match node.children.as_slice() {
            [test, _] if is_condition(test) => {
                self.refuse_label(test);
                let mut shape = self.program_shape(test)?;
                shape.properties.insert(0, format!("{EVALUATE}:{evaluate}"));
                Ok(Shape { listed: false, children: &node.children[1..], ..shape })
            }
            _ => Err(inexpressible(node.path.span(), "an `aki::Conditional` whose test is not one of your conditions")),
        }
    }

    /// Plain text, or one key and nothing else.
    fn log_text(&self, message: &Expr) -> Result<String, Error> {
        let text = message.text().unwrap_or_default();
        let span = message.span();
        if !text.replace("{{", "").replace("}}", "").contains(['{', '}']) {
            return Ok(format!("logText:{}", values::quoted(&text.replace("{{", "{").replace("}}", "}"), span)?));
        }
        let inside = text.strip_prefix('{').and_then(|text| text.strip_suffix('}'));
        match inside.and_then(|inside| Expr::from_text(inside, span)).filter(values::is_key) {
            Some(key) => Ok(format!("logText{}", self.binding(&key, "")?)),
            None => Err(inexpressible(span, "a message that mixes text and keys")),
        }
    }
}

fn no_such_node(row: &Row, node: &Node) -> Error {
    let partly = ["Repeat", "Log", "RandomChoice"].contains(&row.name) && !node.args.is_empty();
    let args = if partly { format!("({})", print::args(&node.args)) } else { String::new() };
    let help = match row.name {
        "Wait" => Some("`aki::TimeWait` is the nearest; it ends only after its deadline"),
        "Repeat" => Some("AkiBT's Repeater is `Repeat(count, burst: true)`"),
        "Parallel" => Some("AkiBT's Parallel is `ReactiveParallel`"),
        "ReactiveSequence" | "ReactiveSelector" => Some("`aki::Sequence` and `aki::Selector` are the nearest"),
        "ForceSuccess" => Some("`aki::ReturnSuccess` is the nearest; it does not wait for a running child"),
        _ => None,
    };
    inexpressible(node.path.span(), format_args!("`{}{args}`", row.name)).maybe_help(help.map(String::from))
}
