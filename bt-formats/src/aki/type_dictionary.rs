//! The JSON in which AkiBTDSL lists a project's nodes: version 1's TypeDictionary and version 2's NodeTypeRegistry.
//!
//! Until late 2023 the file was the map of entries alone. At first an entry had only `class`, `ns` and `asm`.

use std::collections::{BTreeMap, HashMap, HashSet};

use bt_lang::manifest::{Kind, Manifest, Node, Port, Type};
use heck::ToUpperCamelCase;
use serde::Deserialize;
use serde_json::Value;

use super::leaves::leaves;
use super::schema::{self, CHILD, CHILDREN, CORE_PREFIX, EVALUATE, UNDESCRIBED, UNKNOWN_TYPE, core_properties};

/// Version 2's `fieldType`, as far as it tells a Rust type.
const FIELD_TYPES: [&str; 8] = ["i32", "f32", "bool", "Vec2", "IVec2", "Vec3", "IVec3", "str"];
const NAMESPACE: &str = "Kurisu.AkiBT";
const VARIABLE_CLASS: u32 = 1;
const ENUM_PROPERTY: u32 = 2;

/// A project's nodes under the names that its scripts use.
///
/// ```
/// use bt_formats::aki::{self, TypeDictionary};
///
/// let json = r#"{"NodeInfos": {"等待": {"className": "TimeWait", "properties": [{"label": "秒", "name": "waitTime"}]}}}"#;
/// let manifest = TypeDictionary::parse(json).expect("it is one")?.manifest();
/// let tree = aki::read("等待(秒: 2)", 1, Some(&manifest), &mut Default::default());
/// assert_eq!(bt_lang::print::body(&tree), "aki::TimeWait(2s)\n");
/// # Ok::<(), String>(())
/// ```
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TypeDictionary {
    #[serde(rename = "internalDictionary", alias = "NodeInfos")]
    entries: BTreeMap<String, Entry>,
    #[serde(default)]
    enum_infos: Option<Vec<Enum>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(alias = "class")]
    class_name: String,
    /// `None` for C#'s global namespace. An entry that leaves it out may be AkiBT's.
    #[serde(default = "own_namespace")]
    ns: Option<String>,
    #[serde(default)]
    compile_type: u32,
    #[serde(default)]
    is_variable: bool,
    properties: Option<Vec<Property>>,
    /// Whether it is of the first form, which does not say what properties and children a node takes.
    #[serde(skip)]
    is_undescribed: bool,
}

fn own_namespace() -> Option<String> {
    Some(NAMESPACE.into())
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Property {
    label: Option<String>,
    name: String,
    #[serde(default)]
    compile_type: u32,
    #[serde(default)]
    enum_index: i64,
    field_type: Option<usize>,
}

#[derive(Debug, Deserialize)]
struct Enum {
    options: Vec<String>,
}

impl TypeDictionary {
    /// Reads any version. `None` if `json` is an object of another kind, and otherwise any mistake with its place.
    pub fn parse(json: &str) -> Option<Result<Self, String>> {
        let json = json.trim_start_matches('\u{feff}');
        let wrapped = || serde_json::from_str(json).map_err(|error| error.to_string());
        let Ok(fields) = serde_json::from_str::<HashMap<String, Value>>(json) else { return Some(wrapped()) };
        if fields.contains_key("internalDictionary") || fields.contains_key("NodeInfos") {
            return Some(wrapped());
        }
        if !fields.values().any(|entry| entry["className"].is_string() || entry["class"].is_string()) {
            return None;
        }
        let entries = serde_json::from_str::<BTreeMap<String, Entry>>(json).map_err(|error| error.to_string());
        Some(entries.map(|mut entries| {
            entries.iter_mut().for_each(|(name, entry)| entry.is_undescribed = fields[name].get("class").is_some());
            Self { entries, enum_infos: None }
        }))
    }

    /// Its nodes as a dictionary of ours. A port whose type it does not tell has the type `_`.
    pub fn manifest(&self) -> Manifest {
        let mut manifest = Manifest { types: leaves().types.clone(), ..Manifest::default() };
        let mut enums = HashMap::new();
        let akibts = self.nodes().filter(|(_, entry)| entry.is_akibts());
        let akibts: HashSet<&str> = akibts.map(|(_, entry)| entry.class_name.as_str()).collect();
        for (name, entry) in self.nodes() {
            if entry.is_akibts() && core_properties(&entry.class_name).is_some() {
                manifest.nodes.push(labels(&entry.class_name, name, entry.kind(), entry.properties()));
                continue;
            }
            let node = match leaves().node(&entry.class_name).filter(|_| entry.is_akibts()) {
                Some(leaf) => with_labels(leaf.clone(), entry.properties().map(|property| property.port(UNKNOWN_TYPE))),
                None => {
                    let id = entry.path(name, !entry.is_akibts() && akibts.contains(entry.class_name.as_str()));
                    Node { id, ..self.project_node(entry, &mut enums, &mut manifest.types) }
                }
            };
            let structure = labels(&node.id, name, node.kind, entry.properties().filter(|p| p.is_structure()));
            manifest.nodes.push(Node { name: name.into(), ..node });
            manifest.nodes.extend(structure.ports.iter().any(|port| port.name != port.id).then_some(structure));
        }
        manifest
    }

    fn nodes(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries.iter().map(|(name, entry)| (name.as_str(), entry)).filter(|(name, entry)| entry.is_node(name))
    }

    /// `enums` holds the name of each type in `types` by its index, since the dictionary gives it none.
    fn project_node(&self, entry: &Entry, enums: &mut HashMap<i64, String>, types: &mut Vec<Type>) -> Node {
        let mut ports = Vec::new();
        for property in entry.properties().filter(|property| !property.is_structure()) {
            let listed = usize::try_from(property.enum_index).ok().filter(|_| property.compile_type == ENUM_PROPERTY);
            let ty = match listed.and_then(|index| self.enum_infos.as_ref()?.get(index)) {
                Some(Enum { options }) => enums.entry(property.enum_index).or_insert_with(|| {
                    let name = format!("{}{}", entry.class_name, property.name.to_upper_camel_case());
                    types.push(Type { name: name.clone(), variants: options.clone(), ..Type::default() });
                    name
                }),
                None => property.field_type.and_then(|index| FIELD_TYPES.get(index)).map_or(UNKNOWN_TYPE, |ty| *ty),
            };
            ports.push(property.port(ty));
        }
        let doc = if entry.is_undescribed { UNDESCRIBED.into() } else { String::new() };
        Node { kind: entry.kind(), ports, doc, ..Node::default() }
    }
}

impl Entry {
    fn is_akibts(&self) -> bool {
        let inner = self.ns.as_deref().and_then(|ns| ns.strip_prefix(NAMESPACE));
        inner.is_some_and(|inner| inner.is_empty() || inner.starts_with('.'))
    }

    fn is_node(&self, name: &str) -> bool {
        let is_root = self.class_name == "Root" && (self.is_akibts() || name == "Root");
        let is_unmarked_variable = self.is_undescribed && self.is_akibts() && self.class_name.starts_with("Shared");
        !(is_root || is_unmarked_variable || self.is_variable || self.compile_type == VARIABLE_CLASS)
    }

    /// The class, with its namespace if that tells it from another: the key `name` has it, or AkiBT has a `namesake`.
    fn path(&self, name: &str, namesake: bool) -> String {
        let in_key = name.strip_suffix(&format!(".{}", self.class_name));
        match in_key.or(self.ns.as_deref().filter(|_| namesake)).filter(|ns| !ns.is_empty()) {
            Some(ns) => format!("{}::{}", ns.replace('.', "::"), self.class_name),
            None => self.class_name.clone(),
        }
    }

    fn kind(&self) -> Kind {
        let has = |name: &str| self.properties().any(|property| property.name == name);
        match (has(CHILDREN), has(EVALUATE), has(CHILD)) {
            (true, ..) => Kind::Composite,
            (_, true, _) => Kind::Condition,
            (.., true) => Kind::Decorator,
            _ => Kind::Action,
        }
    }

    fn properties(&self) -> impl Iterator<Item = &Property> {
        self.properties.iter().flatten()
    }
}

impl Property {
    fn is_structure(&self) -> bool {
        [CHILD, CHILDREN, EVALUATE].contains(&self.name.as_str())
    }

    fn port(&self, ty: &str) -> Port {
        let name = self.label.clone().filter(|label| !label.is_empty()).unwrap_or_else(|| self.name.clone());
        Port { id: self.name.clone(), name, ty: ty.into(), default: Some("default".into()), ..Port::default() }
    }
}

fn labels<'a>(id: &str, name: &str, kind: Kind, properties: impl Iterator<Item = &'a Property>) -> Node {
    let ports = properties.map(|property| property.port(UNKNOWN_TYPE)).collect();
    Node { id: format!("{CORE_PREFIX}{id}"), name: format!("{CORE_PREFIX}{name}"), kind, ports, ..Node::default() }
}

/// `node`, whose ports also answer to the names that `labelled` has for them.
fn with_labels(mut node: Node, labelled: impl Iterator<Item = Port>) -> Node {
    for labels in labelled {
        let id = schema::port(&node, &labels.id).map(|port| port.id.clone());
        let Some(port) = node.ports.iter_mut().find(|port| Some(&port.id) == id.as_ref()) else { continue };
        let is_new = |label: &&str| *label != labels.id && port.names().all(|known| known != *label);
        let new: Vec<String> = labels.names().filter(is_new).map(String::from).collect();
        port.aliases.extend(new);
    }
    node
}

/// Gives a program's dictionary what only AkiBTDSL has names for, from a [`TypeDictionary::manifest`]: the core
/// nodes, namespaces, and ports that C# spells otherwise.
pub fn adopt_names(own: &mut Manifest, named: &Manifest) {
    let ids: HashMap<String, usize> =
        own.nodes.iter().enumerate().map(|(index, node)| (node.id.clone(), index)).collect();
    let core_names: HashSet<&str> =
        named.nodes.iter().filter(|node| schema::is_core_by_own_name(node)).map(|node| node.name.as_str()).collect();
    for entry in &named.nodes {
        if entry.id.starts_with(CORE_PREFIX) {
            own.nodes.push(entry.clone());
        } else if let Some(&index) = entry.id.rsplit("::").next().and_then(|class| ids.get(class)) {
            let mut node = with_labels(std::mem::take(&mut own.nodes[index]), entry.ports.iter().cloned());
            node.aliases.extend((node.name != entry.name).then(|| entry.name.clone()));
            // Where the dictionary gives the class's name to a core node, scripts call the program's by its key.
            if core_names.contains(format!("{CORE_PREFIX}{}", node.name).as_str()) && node.name != entry.name {
                node.name.clone_from(&entry.name);
            }
            own.nodes[index] = node;
        }
    }
}
