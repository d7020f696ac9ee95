//! What can be named at a place, each with the words that completion and hover show for it.

use std::path::Path;

use bt_lang::allow::Lint;
use bt_lang::catalogue::{self, Param, ParamKind, Row};
use bt_lang::manifest::{self, Field, Function, Manifest, Mode};
use lsp_types::CompletionItemKind as Icon;

use super::cursor::Wanted;
use super::symbols::{Kind, Symbol};
use super::unit::Unit;
use crate::names::has_extension;

const DECLARATIONS: [(&str, &str); 6] = [
    ("let", "let name: Type = value;"),
    ("const", "const NAME: Type = value;"),
    ("global", "global name: Type;"),
    ("alias", "alias Name = Node;"),
    ("include", "include \"file.bt\""),
    ("tree", "tree Name(port: Type) { .. }"),
];
const ATTRIBUTES: [(&str, &str); 2] = [("disabled", "#[disabled]"), ("allow", "#[allow(lint)]")];
const VALUES: [&str; 4] = ["true", "false", "None", "Some"];
const TYPES: &str = "bool char f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize String Duration Timestamp Option Vec";

pub struct Entry {
    pub name: String,
    pub icon: Icon,
    pub signature: String,
    /// A user's own words, which are shown as plain text.
    pub docs: String,
    /// The built-in node that it is.
    pub row: Option<&'static Row>,
    /// What is written after a port's name.
    pub suffix: &'static str,
}

fn entry(icon: Icon, name: &str, signature: impl Into<String>) -> Entry {
    Entry { name: name.into(), icon, signature: signature.into(), docs: String::new(), row: None, suffix: "" }
}

fn built_in(name: &str, row: &'static Row) -> Entry {
    Entry { row: Some(row), ..entry(Icon::Struct, name, row.usage()) }
}

fn listed(name: &str, node: &manifest::Node) -> Entry {
    let signature = format!("{:?} {}", node.kind, manifest::usage(&node.name, &node.ports));
    // A built-in node takes the plain name.
    let name = if catalogue::find(name).is_some() { format!("r#{name}") } else { name.into() };
    Entry { docs: node.doc.clone(), ..entry(Icon::Function, &name, signature) }
}

fn field(icon: Icon, field: &Field) -> Entry {
    entry(icon, &field.name, format!("{}: {}", field.name, field.ty))
}

fn function(name: &str, function: &Function) -> Entry {
    match &function.params {
        Some(params) => {
            entry(Icon::Method, name, format!("{}({}) -> {}", function.name, params.join(", "), function.returns))
        }
        None => entry(Icon::Field, name, format!("{}: {}", function.name, function.returns)),
    }
}

fn parameter(row: &Row, param: &Param) -> Entry {
    let takes = match param.kind {
        ParamKind::Value => "a value".into(),
        ParamKind::Count | ParamKind::Integer => "a whole number".into(),
        ParamKind::Duration => "a duration, such as 500ms".into(),
        ParamKind::Flag(default) => format!("true or false; {default} if left out"),
        ParamKind::Choice(words) => format!("one of {}; the first if left out", words.join(", ")),
        ParamKind::Text => "text in quotes".into(),
        ParamKind::Message => "text in quotes, with keys between braces".into(),
        ParamKind::Written => "a key that is written".into(),
        ParamKind::Bindings => "keys to declare".into(),
    };
    let suffix = if param.kind == ParamKind::Written { " => " } else { ": " };
    Entry { docs: row.usage(), suffix, ..entry(Icon::Property, param.name, format!("{}: {takes}", param.name)) }
}

/// What the unit and its dictionary know.
pub struct Known<'a> {
    unit: &'a Unit,
    manifest: &'a Manifest,
}

impl<'a> Known<'a> {
    /// `empty` stands in for a dictionary that is not there.
    pub fn new(unit: &'a Unit, empty: &'a Manifest) -> Self {
        Self { unit, manifest: unit.program.manifest().unwrap_or(empty) }
    }

    pub fn describe(&self, symbol: &Symbol) -> Option<Entry> {
        let name = symbol.name.as_str();
        let icon = match symbol.kind {
            Kind::Node => {
                let own = || self.listed_node(name).map(|node| listed(name, node));
                return catalogue::find(name).map(|row| built_in(name, row)).or_else(own);
            }
            Kind::BoardKey => {
                return self.board_keys().find(|key| key.name == name).map(|it| field(Icon::Variable, it));
            }
            Kind::Tree | Kind::Alias => Icon::Class,
            Kind::Constant => Icon::Constant,
            Kind::OwnKey | Kind::Global => Icon::Variable,
            Kind::File => Icon::File,
        };
        Some(Entry { docs: symbol.docs.clone(), ..entry(icon, name, &symbol.signature) })
    }

    /// Each comes before any of its name that it hides.
    pub fn entries(&self, wanted: &Wanted) -> Vec<Entry> {
        let keywords = |words: &[(&str, &str)]| -> Vec<Entry> {
            words.iter().map(|(word, usage)| entry(Icon::Keyword, word, *usage)).collect()
        };
        let parts = match wanted {
            Wanted::Node { may_declare: true } => vec![keywords(&DECLARATIONS), self.nodes()],
            Wanted::Node { may_declare: false } => vec![self.nodes()],
            Wanted::Tree => vec![self.in_sight(&[Kind::Tree])],
            Wanted::Attribute => vec![keywords(&ATTRIBUTES)],
            Wanted::Lint => vec![Lint::ALL.map(|(_, name)| entry(Icon::EnumMember, name, "")).into()],
            Wanted::Type => vec![self.types()],
            Wanted::Global => {
                vec![self.manifest.globals.iter().flatten().map(|it| field(Icon::Variable, it)).collect()]
            }
            Wanted::Constant => vec![self.constants()],
            Wanted::Value => vec![self.values()],
            Wanted::Key => vec![self.keys()],
            Wanted::Placeholder => vec![self.keys(), self.in_sight(&[Kind::Constant])],
            Wanted::Argument { node, given, is_port } => {
                let mut ports = self.ports(node);
                ports.retain(|port| !given.contains(&port.name));
                if *is_port {
                    ports.iter_mut().for_each(|port| port.suffix = "");
                    return ports;
                }
                vec![self.values(), ports]
            }
            Wanted::PortValue { node, port } => vec![self.words(node, port).unwrap_or_else(|| self.values())],
            Wanted::Member(names) => vec![self.members(names).unwrap_or_default()],
            Wanted::File(folder) => vec![self.files(folder)],
        };
        parts.into_iter().flatten().collect()
    }

    fn in_sight(&self, kinds: &[Kind]) -> Vec<Entry> {
        let symbols = self.unit.names.in_sight().filter(|symbol| kinds.contains(&symbol.kind));
        symbols.filter_map(|symbol| self.describe(symbol)).collect()
    }

    fn listed_node(&self, path: &str) -> Option<&'a manifest::Node> {
        listed_position(self.manifest, path).map(|position| &self.manifest.nodes[position])
    }

    fn board_keys(&self) -> impl Iterator<Item = &'a Field> {
        self.manifest.keys.iter().flatten()
    }

    fn nodes(&self) -> Vec<Entry> {
        let built_ins = catalogue::names().filter_map(|name| Some(built_in(name, catalogue::find(name)?)));
        // A TypeDictionary keeps its labels for AkiBT's own nodes under names that no script can write.
        let own = self.manifest.nodes.iter().filter(|node| !node.id.contains(' ')).map(|node| listed(&node.name, node));
        self.in_sight(&[Kind::Alias, Kind::Tree]).into_iter().chain(own).chain(built_ins).collect()
    }

    fn types(&self) -> Vec<Entry> {
        let listed = self.manifest.types.iter().map(|ty| {
            let fields = ty.fields.iter().map(|field| format!("{}: {}", field.name, field.ty));
            let parts: Vec<String> = ty.variants.iter().cloned().chain(fields).collect();
            let parts = if parts.is_empty() { String::new() } else { format!(" {{ {} }}", parts.join(", ")) };
            entry(Icon::Struct, &ty.name, format!("{}{parts}", ty.name))
        });
        listed.chain(TYPES.split(' ').map(|name| entry(Icon::Struct, name, ""))).collect()
    }

    fn keys(&self) -> Vec<Entry> {
        let mut keys = self.in_sight(&[Kind::OwnKey, Kind::Global]);
        keys.extend(self.board_keys().map(|key| field(Icon::Variable, key)));
        keys
    }

    fn constants(&self) -> Vec<Entry> {
        let mut entries = self.in_sight(&[Kind::Constant]);
        for ty in &self.manifest.types {
            let paths = ty.variants.iter().map(|variant| format!("{}::{variant}", ty.name));
            entries.extend(paths.map(|path| entry(Icon::EnumMember, &path, &path)));
        }
        entries.extend(self.manifest.functions.iter().map(|listed| function(&listed.name, listed)));
        entries.extend(VALUES.map(|word| entry(Icon::Keyword, word, "")));
        entries
    }

    fn values(&self) -> Vec<Entry> {
        let context = (!self.manifest.members.is_empty()).then(|| entry(Icon::Variable, "cx", "cx: the context"));
        self.keys().into_iter().chain(context).chain(self.constants()).collect()
    }

    /// The tree that `node` names, or else the name of the node that it comes to.
    fn resolve(&self, node: &'a str) -> Result<&'a Symbol, &'a str> {
        let names = &self.unit.names;
        let is_it = |symbol: &&Symbol| matches!(symbol.kind, Kind::Alias | Kind::Tree) && symbol.name == node;
        let symbol = names.in_sight().find(is_it).filter(|_| catalogue::find(node).is_none()).ok_or(node)?;
        let symbol = symbol.target.map_or(symbol, |target| &names.symbols[target]);
        if symbol.kind == Kind::Tree { Ok(symbol) } else { Err(&symbol.name) }
    }

    fn ports(&self, node: &str) -> Vec<Entry> {
        let port = |name: &str, signature: String, docs: &str, is_written: bool| {
            let suffix = if is_written { " => " } else { ": " };
            Entry { docs: docs.into(), suffix, ..entry(Icon::Property, name, signature) }
        };
        match self.resolve(node).map_err(|name| catalogue::find(name).ok_or(name)) {
            Ok(tree) => {
                let ports = tree.ports.iter().map(|&own| &self.unit.names.symbols[own]);
                ports.map(|own| port(&own.name, own.signature.clone(), &own.docs, own.ty.starts_with("&mut"))).collect()
            }
            Err(Ok(row)) => {
                let named = row.params.iter().filter(|param| param.kind != ParamKind::Bindings);
                named.map(|param| parameter(row, param)).collect()
            }
            Err(Err(name)) => {
                let ports = self.listed_node(name).into_iter().flat_map(|node| &node.ports);
                ports.map(|own| port(&own.name, own.to_string(), &own.doc, own.mode == Mode::Written)).collect()
            }
        }
    }

    /// The words that a parameter of a built-in node takes, if it takes nothing else.
    fn words(&self, node: &str, port: &str) -> Option<Vec<Entry>> {
        let row = catalogue::find(self.resolve(node).err()?)?;
        let words = match row.params.iter().find(|param| param.name == port)?.kind {
            ParamKind::Choice(words) => words,
            ParamKind::Flag(_) => &["true", "false"],
            _ => return None,
        };
        Some(words.iter().map(|word| entry(Icon::EnumMember, word, "")).collect())
    }

    /// The fields and methods of what `names` lead to, from a key or from `cx`.
    fn members(&self, names: &[String]) -> Option<Vec<Entry>> {
        let (first, mut rest) = names.split_first()?;
        let mut ty = if first == "cx" {
            // The context's members are listed by their whole paths, such as `time.delta_secs`.
            let length_in_rest = |member: &'a Function| {
                let path: Vec<&str> = member.name.split('.').collect();
                rest.get(..path.len()).filter(|start| *start == path).map(|_| (path.len(), member))
            };
            let listed = self.manifest.members.iter().filter_map(length_in_rest);
            let Some((length, member)) = listed.min_by_key(|(length, _)| *length) else {
                return Some(self.context_members(&rest.iter().map(|name| format!("{name}.")).collect::<String>()));
            };
            rest = &rest[length..];
            member.returns.as_str()
        } else {
            let own = self.unit.names.in_sight().find(|symbol| symbol.name == *first && !symbol.ty.is_empty());
            own.map(|symbol| &symbol.ty).or_else(|| Some(&self.board_keys().find(|key| key.name == *first)?.ty))?
        };
        for name in rest {
            ty = self.type_of_member(referent(ty), name)?;
        }
        let ty = referent(ty);
        let fields = self.manifest.ty(ty).into_iter().flat_map(|ty| &ty.fields).map(|it| field(Icon::Field, it));
        Some(fields.chain(self.methods(ty).map(|(name, method)| function(name, method))).collect())
    }

    fn context_members(&self, path: &str) -> Vec<Entry> {
        let inside = self.manifest.members.iter().filter_map(|member| Some((member.name.strip_prefix(path)?, member)));
        let next = |(rest, member): (&str, &Function)| match rest.split_once('.') {
            Some((owner, _)) => entry(Icon::Module, owner, format!("cx.{path}{owner}")),
            None => function(rest, &Function { name: format!("cx.{}", member.name), ..member.clone() }),
        };
        inside.map(next).collect()
    }

    fn methods(&self, ty: &'a str) -> impl Iterator<Item = (&'a str, &'a Function)> {
        self.manifest.functions.iter().filter_map(move |function| {
            let name = function.name.strip_prefix(ty)?.strip_prefix("::")?;
            (referent(function.params.as_ref()?.first()?) == ty).then_some((name, function))
        })
    }

    fn type_of_member(&self, ty: &'a str, name: &str) -> Option<&'a str> {
        let inside = |wrapper: &str| ty.strip_prefix(wrapper)?.strip_suffix('>');
        match name {
            "[]" => inside("Vec<").or_else(|| ty.strip_prefix('[')?.split([';', ']']).next()),
            "unwrap" | "unwrap_or" => inside("Option<"),
            "clone" => Some(ty),
            _ => {
                let field = self.manifest.ty(ty).and_then(|ty| ty.fields.iter().find(|field| field.name == name));
                let method = || self.methods(ty).find(|(own, _)| *own == name).map(|(_, method)| &*method.returns);
                field.map(|field| &*field.ty).or_else(method)
            }
        }
    }

    fn files(&self, folder: &str) -> Vec<Entry> {
        let folder = self.unit.path.parent().filter(|own| own.is_absolute()).map(|own| own.join(folder));
        let paths = folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|file| file.path());
        let offered = |path: &Path| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
            match path.is_dir() {
                true => Some(Entry { suffix: "/", ..entry(Icon::Folder, name, "") }),
                false => (has_extension(path, "bt") && path != self.unit.path).then(|| entry(Icon::File, name, "")),
            }
        };
        paths.filter_map(|path| offered(&path)).collect()
    }
}

/// The position of the dictionary's node that a script means by `path`.
pub fn listed_position(manifest: &Manifest, path: &str) -> Option<usize> {
    let path = path.replace("r#", "");
    manifest.position(&path).or_else(|| manifest.position(path.rsplit("::").next()?))
}

fn referent(ty: &str) -> &str {
    ty.trim_start_matches('&').trim_start_matches("mut ").trim()
}
