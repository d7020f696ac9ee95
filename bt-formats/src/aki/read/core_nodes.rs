//! AkiBT's core nodes. Each becomes ours where it is ours, and an `aki::` node where it is not.

use bt_lang::Error;
use bt_lang::ast::{Arg, Extent, Flow, Name, Node, Path};
use bt_lang::expr::Expr;
use bt_lang::token::Span;

use super::Reader;
use super::properties::{Properties, if_own_class};
use super::values::{self, set_flag, tokens};
use crate::aki::schema::{ABORT, RESET, core_properties};
use crate::aki::syntax::Value;

fn positional(value: Expr) -> Arg {
    Arg { port: None, flow: Flow::In, value }
}

impl Reader<'_> {
    pub(super) fn core_node(
        &self,
        core: &str,
        span: Span,
        mut properties: Properties<'_>,
        mut children: Vec<Node>,
    ) -> Result<Node, Error> {
        let abort = properties.flag(ABORT)?.unwrap_or(true);
        let reset = properties.flag(RESET)?.unwrap_or(false);
        // With the children and the flags taken, a core node has one property at most.
        let value = properties.0.first().map(|property| property.value);
        let (name, args) = match core {
            "TimeWait" => {
                let time = value.map_or_else(|| tokens("0s", span), |value| self.value(value, "Duration"))?;
                ("aki::TimeWait", vec![positional(time)])
            }
            "DebugLog" => ("Log", vec![positional(self.message(value, span)?)]),
            "Subtree" => {
                children.extend(subtree(value)?);
                (if children.is_empty() { "Succeed" } else { "Subtree" }, Vec::new())
            }
            "Sequence" | "Parallel" if children.is_empty() => ("Succeed", Vec::new()),
            "Selector" if children.is_empty() => ("Fail", Vec::new()),
            _ if children.is_empty() => {
                let wanted = core_properties(core).and_then(|known| known.first()).unwrap_or(&"child");
                return Err(Error::new(span, format!("`{core}` needs `{wanted}`")).help(if_own_class(core)));
            }
            "Sequence" if abort => ("aki::Sequence", Vec::new()),
            "Selector" if abort => ("aki::Selector", Vec::new()),
            "Parallel" => ("ReactiveParallel", Vec::new()),
            "Random" => ("RandomChoice", Vec::new()),
            "WeightedRandom" => ("RandomChoice", vec![self.weights(value, span, children.len())?]),
            "Rotator" if reset => ("aki::Rotator", vec![set_flag(RESET, span)?]),
            "Rotator" => ("Rotate", Vec::new()),
            "Invertor" => ("Invert", Vec::new()),
            "ReturnSuccess" => ("aki::ReturnSuccess", Vec::new()),
            "WaitSuccess" => ("UntilSuccess", Vec::new()),
            "Repeater" => ("Repeat", vec![positional(self.count(value, span)?), set_flag("burst", span)?]),
            same => (same, Vec::new()),
        };
        Ok(Node { path: Path::new(name, span), args, children, ..Node::default() })
    }

    /// Braces in the text stay text.
    fn message(&self, value: Option<&Value<'_>>, span: Span) -> Result<Expr, Error> {
        let text = match value {
            Some(Value::Word(word)) => word.text.replace('{', "{{").replace('}', "}}"),
            Some(Value::Variable(name)) => format!("{{{}}}", self.key(name)?),
            Some(other) => return Err(Error::new(other.span(), "expected text")),
            None => String::new(),
        };
        tokens(&format!("{text:?}"), value.map_or(span, Value::span))
    }

    fn count(&self, value: Option<&Value<'_>>, span: Span) -> Result<Expr, Error> {
        match value {
            Some(Value::Word(word)) => tokens(&values::integer(word, "i32")?.max(0).to_string(), word.span),
            Some(other) => self.value(other, "i32"),
            None => tokens("0", span),
        }
    }

    /// One weight for each child: AkiBT ignores a surplus of either.
    fn weights(&self, value: Option<&Value<'_>>, span: Span, children: usize) -> Result<Arg, Error> {
        let span = value.map_or(span, Value::span);
        let Some(Value::List(weights, _)) = value else {
            return Err(Error::new(span, "`WeightedRandom` needs a list of numbers in `weights`"));
        };
        let weights = weights.iter().map(|weight| match weight {
            Value::Word(_) => self.value(weight, "f32").map(|weight| weight.to_string()),
            _ => Err(Error::new(weight.span(), "expected a number")),
        });
        let mut weights = weights.collect::<Result<Vec<_>, _>>()?;
        weights.resize(children, "0.0".into());
        let value = tokens(&format!("[{}]", weights.join(", ")), span)?;
        Ok(Arg { port: Some(Name::new("weights", span)), flow: Flow::In, value })
    }
}

fn subtree(value: Option<&Value<'_>>) -> Result<Option<Node>, Error> {
    match value {
        Some(Value::Word(word)) if !values::is_null(word) => {
            let path = values::node_path(word.text, word)
                .map_err(|error| error.help("an asset cannot be loaded here: give the name of a listed tree"))?;
            Ok(Some(Node { path, extent: Extent(word.span), ..Node::default() }))
        }
        Some(Value::Word(_)) | None => Ok(None),
        Some(other) => Err(Error::new(other.span(), "expected the name of a tree")),
    }
}
