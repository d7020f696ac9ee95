//! A dictionary as data: all that is needed to check a script without the game's source.
//!
//! It is stored as JSON. A later release may add fields, and reads a file that lacks them.

use std::collections::BTreeSet;
use std::fmt;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub use crate::ast::Mode;

/// The version of the stored form that this release writes.
pub const VERSION: u32 = 1;

/// What scripts can name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Manifest {
    /// The program's nodes.
    pub nodes: Vec<Node>,
    /// Its types. Numbers, `bool`, `char`, `String`, `Duration` and `Timestamp` are not listed.
    pub types: Vec<Type>,
    /// Its functions, methods and constants.
    pub functions: Vec<Function>,
    /// The blackboard's keys. `None` if they are unknown, so that any key passes.
    pub keys: Option<Vec<Field>>,
    /// The global blackboard's keys, likewise.
    pub globals: Option<Vec<Field>>,
    /// The context's traits: `Clock`, `RandomBits`, `Logger` and `Globals`.
    pub abilities: Vec<String>,
    /// The context's fields and methods, each named as it is after `cx.`. A field has no `params`. Any of their types
    /// may start with `&`.
    #[cfg_attr(feature = "serde", serde(rename = "cx", skip_serializing_if = "Vec::is_empty"))]
    pub members: Vec<Function>,
}

impl Manifest {
    /// The node that a script means by `name`.
    pub fn node(&self, name: &str) -> Option<&Node> {
        self.position(name).map(|index| &self.nodes[index])
    }

    /// The position of that node. One that is listed by the bare name wins over one whose path ends in it. Then the
    /// last wins, so that a dictionary's own nodes hide those that it includes.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.called(name).max_by_key(|(_, node)| node.path().is_none()).map(|(index, _)| index)
    }

    /// The distinct paths that end in `name`, unless a node is listed by that name alone.
    pub fn paths_to(&self, name: &str) -> Vec<&str> {
        let paths: Option<BTreeSet<&str>> = self.called(name).map(|(_, node)| node.path()).collect();
        paths.into_iter().flatten().collect()
    }

    fn called<'a>(&'a self, name: &str) -> impl Iterator<Item = (usize, &'a Node)> {
        self.nodes.iter().enumerate().filter(move |(_, node)| node.names().any(|known| known == name))
    }

    /// The listed type called `name`.
    pub fn ty(&self, name: &str) -> Option<&Type> {
        self.types.iter().find(|ty| ty.name == name)
    }
}

/// One of the program's nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Node {
    /// Its name in Rust, which ties it to the program.
    pub id: String,
    /// Its name in scripts. Editing it renames the node; `id` is still accepted.
    pub name: String,
    /// More names.
    pub aliases: Vec<String>,
    /// What it is.
    pub kind: Kind,
    /// Its doc comment.
    pub doc: String,
    /// Its ports, in order.
    pub ports: Vec<Port>,
}

impl Node {
    /// Every name that it answers to.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        [&self.name, &self.id].into_iter().chain(&self.aliases).map(String::as_str)
    }

    /// The path that the program lists it by, if that has a module.
    fn path(&self) -> Option<&str> {
        let has_module = |alias: &&str| alias.split('<').next().is_some_and(|path| path.contains("::"));
        self.aliases.iter().map(String::as_str).find(has_module)
    }

    /// The position of the port that a script means by `name`.
    pub fn port(&self, name: &str) -> Option<usize> {
        self.ports.iter().position(|port| port.names().any(|known| known == name))
    }
}

/// The kinds of node that a program can list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Kind {
    /// An action, or a compiled tree that is used as one.
    #[default]
    Action,
    /// A condition.
    Condition,
    /// A node with one child.
    Decorator,
    /// A node with one or more.
    Composite,
}

/// A node's port.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Port {
    /// Its name in Rust.
    pub id: String,
    /// Its name in scripts. Editing it renames the port; `id` is still accepted.
    pub name: String,
    /// More names.
    pub aliases: Vec<String>,
    /// How its value is passed.
    pub mode: Mode,
    /// Its type as Rust writes it, without `&` or `&mut`: `f32`, `Option<EnemyId>`, `[u8]`, `str`.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its default as written, if it may be left out. `default` stands for `Default::default()`.
    pub default: Option<String>,
    /// Its doc comment.
    pub doc: String,
}

impl Port {
    /// Every name that it answers to.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        [&self.name, &self.id].into_iter().chain(&self.aliases).map(String::as_str)
    }
}

/// As a script gives it: `speed: f32 = 1.0` or `found => Id`.
impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.name, if self.mode == Mode::Written { " => " } else { ": " }, self.ty)?;
        self.default.iter().try_for_each(|default| write!(f, " = {default}"))
    }
}

/// How a node called `name` is written with these ports.
pub fn usage(name: &str, ports: &[Port]) -> String {
    let ports: Vec<String> = ports.iter().map(Port::to_string).collect();
    if ports.is_empty() { name.into() } else { format!("{name}({})", ports.join(", ")) }
}

/// One of the program's types.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Type {
    /// Its name.
    pub name: String,
    /// The variants that scripts can name, in order.
    pub variants: Vec<String>,
    /// The fields that scripts can read and write.
    pub fields: Vec<Field>,
    /// Which of `Clone`, `Copy`, `Debug`, `Display`, `PartialEq` and `PartialOrd` it implements.
    pub traits: Vec<String>,
}

/// A key, or a field of a type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type as Rust writes it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
}

/// A function or a constant. One called `Type::name` whose first parameter is that type is a method too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub struct Function {
    /// Its path: `distance`, `Vec3::new`, `Vec3::ZERO`.
    pub name: String,
    /// Its parameters' types, or `None` for a constant.
    pub params: Option<Vec<String>>,
    /// Its result's type.
    pub returns: String,
}
