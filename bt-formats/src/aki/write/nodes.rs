//! The layout of nodes, and the ports of the program's own.

use bt_lang::ast::{Arg, Flow, Node, Path};
use bt_lang::manifest::{Kind, Mode, Node as Listed, Port};
use bt_lang::{Error, catalogue, print};
use heck::ToLowerCamelCase;

use super::{Writer, inexpressible, values};
use crate::aki::notes;
use crate::aki::schema::{self, CHILD, CHILDREN, EVALUATE, UNDESCRIBED};

const INDENT: &str = "    ";

/// A node in AkiBT's terms.
pub(super) struct Shape<'a> {
    pub name: String,
    /// Each as `key:value` or `key=>variable`.
    pub properties: Vec<String>,
    /// Whether the children stand in `children`, not in `child`.
    pub listed: bool,
    pub children: &'a [Node],
}

impl<'a> Writer<'a> {
    pub(super) fn node(&mut self, node: &'a Node, depth: usize) {
        self.refuse_label(node);
        let shape = self.shape(node);
        let Some(Shape { name, mut properties, listed, children }) = self.errors.keep(shape) else {
            return node.children.iter().for_each(|child| self.node(child, depth + 1));
        };
        if !children.is_empty() {
            properties.push(if listed { format!("{CHILDREN}:[") } else { format!("{CHILD}:") });
        }
        self.text += &format!("{name}({}", properties.join(","));
        for (index, child) in children.iter().enumerate() {
            self.text += &format!("{}\n{}", if index > 0 { "," } else { "" }, INDENT.repeat(depth + 1));
            self.node(child, depth + 1);
        }
        if !children.is_empty() {
            self.text += &format!("\n{}{}", INDENT.repeat(depth), if listed { "]" } else { "" });
        }
        self.text.push(')');
    }

    pub(super) fn refuse_label(&mut self, node: &Node) {
        if let Some(label) = &node.label {
            self.errors.push(inexpressible(label.span, format_args!("the label `'{}`", label.text)).help("remove it"));
        }
    }

    pub(super) fn resolve(&self, node: &'a Node) -> &'a Path {
        self.aliases.get(node.path.text().as_ref()).copied().unwrap_or(&node.path)
    }

    /// A compiled tree may name a listed node by any path that reaches it.
    pub(super) fn known(&self, path: &Path) -> Option<&'a Listed> {
        let by_last_name = || self.schema.manifest?.node(path.segments.last()?.as_str());
        self.schema.node(&path.plain_text()).or_else(by_last_name)
    }

    fn shape(&mut self, node: &'a Node) -> Result<Shape<'a>, Error> {
        match catalogue::find(&self.resolve(node).text()) {
            Some(row) if !node.disabled => self.core_shape(row, node),
            _ => self.program_shape(node),
        }
    }

    pub(super) fn program_shape(&mut self, node: &'a Node) -> Result<Shape<'a>, Error> {
        let path = self.resolve(node);
        let span = node.path.span();
        if node.disabled {
            return Err(inexpressible(span, "a `#[disabled]` node").help("remove the node or the attribute"));
        }
        let known = self.known(path);
        let is_module = |name: &str| known.is_none() && ["", "crate", "self", "super"].contains(&name);
        if path.generics.is_some() || node.path.generics.is_some() || is_module(&path.segments[0].text) {
            return Err(inexpressible(span, format_args!("the name `{}`", print::path(&node.path))));
        }
        let name = known.map_or_else(|| path.plain_text(), |known| known.name.as_str().into()).replace("::", ".");
        if self.schema.core(&name).is_some() {
            let error = inexpressible(span, format_args!("a node of your own called `{name}`"));
            return Err(error.help("that is one of AkiBT's core nodes; give a dictionary that lists yours"));
        }
        let mut properties = Vec::new();
        for (index, arg) in node.args.iter().enumerate() {
            let property = self.property(&name, known, arg, &node.args[..index]);
            properties.extend(self.errors.keep(property));
        }
        let noted = notes::find(&node.docs, notes::COMPOSITE).is_some();
        let described = known.filter(|known| known.doc != UNDESCRIBED);
        // A condition with a `child` would be read as an `aki::Conditional`.
        let needs_list = |known: &Listed| matches!(known.kind, Kind::Composite | Kind::Condition);
        let listed = node.children.len() > 1 || described.map_or(noted, needs_list);
        Ok(Shape { name: values::word(&name, span)?, properties, listed, children: &node.children })
    }

    fn property(&mut self, node: &str, known: Option<&Listed>, arg: &Arg, earlier: &[Arg]) -> Result<String, Error> {
        let written = arg.flow == Flow::Out;
        let port = known.and_then(|known| match &arg.port {
            Some(name) => schema::port(known, name.as_str()),
            None => {
                let position = earlier.iter().filter(|earlier| earlier.flow == arg.flow).count();
                known.ports.iter().filter(|port| (port.mode == Mode::Written) == written).nth(position)
            }
        });
        let name = known.zip(port).map(|(known, port)| property_name(known, port));
        let name = name.or_else(|| Some(arg.port.as_ref()?.as_str().into())).ok_or_else(|| {
            inexpressible(arg.span(), format_args!("`{}` without its port's name", arg.value))
                .help("write `port: value`, or give a dictionary that lists this node")
        })?;
        if [CHILD, CHILDREN].contains(&name.as_str()) || (name == EVALUATE && known.is_none() && !written) {
            return Err(inexpressible(arg.span(), format_args!("a port called `{name}`")));
        }
        let ty = port.map(|port| port.ty.as_str()).filter(|&ty| ty != schema::UNKNOWN_TYPE);
        if ty.is_none() && values::is_key(&arg.value) && !self.directions.record(node, &name, written) {
            return Err(inexpressible(arg.span(), format_args!("that `{node}` both reads and writes `{name}`")));
        }
        Ok(values::word(&name, arg.span())? + &self.binding(&arg.value, ty.unwrap_or_default())?)
    }
}

/// The port's name as C# would spell it, unless the dictionary has renamed it.
fn property_name(node: &Listed, port: &Port) -> String {
    let camel = port.name.to_lower_camel_case();
    let finds_it = port.name == port.id && schema::port(node, &camel).is_some_and(|found| found.id == port.id);
    if finds_it { camel } else { port.name.clone() }
}
