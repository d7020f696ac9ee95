//! Nodes, their children, and the ports of the program's own.

use bt_lang::Error;
use bt_lang::ast::{Arg, Extent, Flow, Name, Node, Path};
use bt_lang::limits::MAX_DEPTH;
use bt_lang::manifest::{self, Kind, Mode};

use super::Reader;
use super::properties::{Properties, Property};
use super::values::{self, set_flag, tokens};
use crate::aki::notes;
use crate::aki::schema::{self, CHILD, CHILDREN, EVALUATE, UNDESCRIBED};
use crate::aki::syntax::{self, Value, Word};
use crate::rust;

/// C# may read and write one variable through two ports. Rust lends the reader a copy.
fn copy_what_is_overwritten(args: &mut [Arg], node: &manifest::Node) -> Result<(), Error> {
    let written: Vec<_> = args.iter().filter(|arg| arg.flow == Flow::Out).map(|arg| arg.value.clone()).collect();
    for arg in args.iter_mut().filter(|arg| written.contains(&arg.value)) {
        let port = arg.port.as_ref().and_then(|port| schema::port(node, port.as_str()));
        if port.is_some_and(|port| port.mode == Mode::Lent) {
            arg.value = tokens(&format!("{}.clone()", arg.value), arg.value.span())?;
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// After a mistake the node is broken, but its children have been read, so that theirs are reported too.
    pub(super) fn node(&mut self, written: &syntax::Node<'_>, depth: usize) -> Node {
        let node = self.try_node(written, depth);
        let node = self.errors.keep(node).unwrap_or_else(|| Node::broken(written.name.span));
        Node { extent: Extent(written.span), ..node }
    }

    fn try_node(&mut self, written: &syntax::Node<'_>, depth: usize) -> Result<Node, Error> {
        let name = &written.name;
        if depth > MAX_DEPTH {
            return Err(Error::new(name.span, format!("nodes nest deeper than the limit of {MAX_DEPTH}")));
        }
        let known = self.schema.node(name.text);
        let core = self.schema.core(name.text);
        let mut properties = Properties::new(written, [known, known.and_then(|known| self.schema.structure(known))])?;
        if let Some(core) = core {
            properties.check_core(core)?;
        }
        let listed = self.children(properties.take(CHILDREN), depth)?;
        let child = self.child(properties.take(CHILD), depth)?;
        let in_a_list = !listed.is_empty();
        if in_a_list && child.is_some() {
            return Err(Error::new(name.span, "a node has `child` or `children`, not both"));
        }
        let children = listed.into_iter().chain(child).collect();
        match core {
            Some(core) => self.core_node(core, name.span, properties, children),
            None => self.program_node(name, known, properties, children, in_a_list),
        }
    }

    fn children(&mut self, value: Option<&Value<'_>>, depth: usize) -> Result<Vec<Node>, Error> {
        let elements = match value {
            Some(Value::List(elements, _)) => elements,
            Some(other) => return Err(Error::new(other.span(), "`children` is a list: `[First(), Second()]`")),
            None => return Ok(Vec::new()),
        };
        let read = |element| {
            let child = self.child(Some(element), depth);
            self.errors.keep(child).unwrap_or_else(|| Some(Node::broken(element.span())))
        };
        Ok(elements.iter().filter_map(read).collect())
    }

    fn child(&mut self, value: Option<&Value<'_>>, depth: usize) -> Result<Option<Node>, Error> {
        match value {
            Some(Value::Node(child)) => Ok(Some(self.node(child, depth + 1))),
            Some(Value::Word(word)) if !values::is_null(word) => {
                Err(word.refuse(format!("expected a node, such as `{}()`", word.shown())))
            }
            Some(Value::Word(_)) | None => Ok(None),
            Some(other) => Err(Error::new(other.span(), "expected a node")),
        }
    }

    fn program_node(
        &mut self,
        name: &Word<'_>,
        known: Option<&manifest::Node>,
        mut properties: Properties<'_>,
        mut children: Vec<Node>,
        in_a_list: bool,
    ) -> Result<Node, Error> {
        let path = values::node_path(known.map_or(name.text, |known| &known.id), name)?;
        let known = known.filter(|known| known.doc != UNDESCRIBED);
        let may_be_condition = !in_a_list && known.is_none_or(|known| known.kind == Kind::Condition);
        let evaluate = if may_be_condition { properties.flag(EVALUATE)? } else { None };
        let mut node = Node { path, ..Node::default() };
        for property in &properties.0 {
            let arg = self.argument(name, property);
            match self.errors.keep(arg) {
                Some(arg) => node.args.extend(arg),
                None => node.broken = true,
            }
        }
        if let Some(known) = known {
            copy_what_is_overwritten(&mut node.args, known)?;
        }
        if may_be_condition && (known.is_some() || evaluate.is_some()) && !children.is_empty() {
            let args = (evaluate == Some(true)).then(|| set_flag(EVALUATE, name.span)).transpose()?;
            let test = Node { extent: Extent(name.span), ..node };
            let path = Path::new("aki::Conditional", name.span);
            children.insert(0, test);
            return Ok(Node { path, args: Vec::from_iter(args), children, ..Node::default() });
        }
        if known.is_none() && in_a_list && children.len() == 1 {
            node.docs.push(notes::COMPOSITE.into());
        }
        Ok(Node { children, ..node })
    }

    /// Nothing for a constant in a written port: AkiBT then writes where no other node can see.
    fn argument(&self, node: &Word<'_>, property: &Property<'_>) -> Result<Option<Arg>, Error> {
        let Property { id, key, value, port } = *property;
        let name = Name::new(rust::identifier(id).ok_or_else(|| key.unfit("a property"))?, key.span);
        let typed = port.filter(|port| port.ty != schema::UNKNOWN_TYPE);
        let flow = match (value, typed) {
            (Value::Variable(_), Some(port)) if port.mode == Mode::Written => Flow::Out,
            (Value::Variable(_), None) if self.directions.is_written(node.text, key.text) => Flow::Out,
            (_, Some(port)) if port.mode == Mode::Written => return Ok(None),
            _ => Flow::In,
        };
        let mut given = self.value(value, typed.map_or("", |port| &port.ty))?;
        // A `T` feeds an `Option<T>` only by value.
        let lends_an_option = typed.is_some_and(|port| port.mode == Mode::Lent && port.ty.starts_with("Option<"));
        if lends_an_option && !matches!(value, Value::Variable(_)) && given.to_string() != "None" {
            given = tokens(&format!("Some({given})"), given.span())?;
        }
        Ok(Some(Arg { port: Some(name), flow, value: given }))
    }
}
