//! The JSON in which AkiBTDSL lists a project's nodes: version 1's TypeDictionary and version 2's NodeTypeRegistry.

use std::collections::{BTreeMap, HashMap};

use bt_lang::manifest::{Kind, Manifest, Node, Port, Type};
use heck::ToUpperCamelCase;
use serde::Deserialize;

use super::leaves::leaves;
use super::schema::{self, CHILD, CHILDREN, CORE_PREFIX, EVALUATE, UNKNOWN_TYPE, core_properties};

/// Version 2's `fieldType`, as far as it tells a Rust type.
const FIELD_TYPES: [&str; 8] = ["i32", "f32", "bool", "Vec2", "IVec2", "Vec3", "IVec3", "str"];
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
    class_name: String,
    #[serde(default)]
    compile_type: u32,
    #[serde(default)]
    is_variable: bool,
    properties: Option<Vec<Property>>,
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
    /// Reads either version. `None` if `json` is an object of another kind, and otherwise any mistake with its place.
    pub fn parse(json: &str) -> Option<Result<Self, String>> {
        let json = json.trim_start_matches('\u{feff}');
        let fields = serde_json::from_str::<HashMap<String, serde::de::IgnoredAny>>(json);
        let is_ours = |key: &String| key == "internalDictionary" || key == "NodeInfos";
        let is_other = fields.is_ok_and(|fields| !fields.keys().any(is_ours));
        (!is_other).then(|| serde_json::from_str(json).map_err(|error| error.to_string()))
    }

    /// Its nodes as a dictionary of ours. A port whose type it does not tell has the type `_`.
    pub fn manifest(&self) -> Manifest {
        let mut manifest = Manifest { types: leaves().types.clone(), ..Manifest::default() };
        let mut enums = HashMap::new();
        for (name, entry) in self.nodes() {
            if core_properties(&entry.class_name).is_some() {
                manifest.nodes.push(labels(&entry.class_name, name, entry.kind(), entry.properties()));
                continue;
            }
            let node = match leaves().node(&entry.class_name) {
                Some(leaf) => with_labels(leaf.clone(), entry.properties().map(|property| property.port(UNKNOWN_TYPE))),
                None => self.project_node(name, entry, &mut enums, &mut manifest.types),
            };
            let structure = labels(&node.id, name, node.kind, entry.properties().filter(|p| p.is_structure()));
            manifest.nodes.push(Node { name: name.into(), ..node });
            manifest.nodes.extend(structure.ports.iter().any(|port| port.name != port.id).then_some(structure));
        }
        manifest
    }

    fn nodes(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let is_node =
            |entry: &Entry| !entry.is_variable && entry.compile_type != VARIABLE_CLASS && entry.class_name != "Root";
        self.entries.iter().filter(move |(_, entry)| is_node(entry)).map(|(name, entry)| (name.as_str(), entry))
    }

    /// `enums` holds the name of each type in `types` by its index, since the dictionary gives it none.
    fn project_node(&self, name: &str, entry: &Entry, enums: &mut HashMap<i64, String>, types: &mut Vec<Type>) -> Node {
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
        // Two classes of one name are told apart by their namespace, which only the key has.
        let has_namespace = name.ends_with(&format!(".{}", entry.class_name));
        let id = if has_namespace { name.replace('.', "::") } else { entry.class_name.clone() };
        Node { id, kind: entry.kind(), ports, ..Node::default() }
    }
}

impl Entry {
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
    for entry in &named.nodes {
        if entry.id.starts_with(CORE_PREFIX) {
            own.nodes.push(entry.clone());
        } else if let Some(&index) = entry.id.rsplit("::").next().and_then(|class| ids.get(class)) {
            let mut node = with_labels(std::mem::take(&mut own.nodes[index]), entry.ports.iter().cloned());
            node.aliases.extend((node.name != entry.name).then(|| entry.name.clone()));
            own.nodes[index] = node;
        }
    }
}
