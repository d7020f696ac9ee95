//! Everything that scripts of one dictionary can name: its manifest, and the code behind it.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use bt_lang::manifest::{Field, Manifest};

use super::function::Function;
use super::member::Member;
use super::ops::{Getter, GetterMut, Ops, Shape};
use super::scalar::Prim;
use super::store::NodeCode;
use super::traits::Traits;
use super::ty::{ListKind, Ty};

#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Registry {
    pub(crate) manifest: Manifest,
    pub(crate) knowledge: Knowledge,
    pub(crate) declared: Declared,
    /// The path of the program's blackboard.
    pub(crate) board: Option<&'static str>,
    /// A name that two types have, so that scripts could not tell them apart.
    pub(crate) clash: Option<String>,
    pub(crate) ops: HashMap<Ty, Arc<Ops>>,
    /// Those of each [`Prim`] again, by its position. Nearly every part of an expression asks for one.
    prim_ops: Vec<Option<Arc<Ops>>>,
    /// By type and field name.
    pub(super) fields: HashMap<(String, String), (Getter, GetterMut)>,
    /// In the order listed. The last of a name wins, but for an operator, which may have several types.
    /// The built-in ones are hundreds, so a dictionary that adds none shares them.
    pub(crate) functions: Arc<BTreeMap<String, Vec<Arc<Function>>>>,
    /// The context's, by their names after `cx.`.
    pub(crate) members: BTreeMap<String, Arc<Member>>,
    /// How many have been listed, with those that a later one hides.
    pub(super) listed_members: usize,
    /// In the order of the manifest's nodes.
    pub(crate) nodes: Vec<NodeCode>,
    /// By the same index, for the nodes that report or have the port `ok` or `err`.
    pub(crate) returns: BTreeMap<usize, crate::dictionary::Returns>,
    #[cfg(feature = "serde")]
    pub savers: super::savers::Savers,
}

/// The types that a manifest writes as text, read once.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    /// By node, and then by port.
    pub ports: Vec<Vec<Ty>>,
    /// The blackboard's keys, unless they are unknown.
    pub keys: Option<Fields>,
    pub globals: Option<Fields>,
    /// By name, each listed type's position in the manifest, and its fields.
    types: HashMap<String, (usize, Fields)>,
}

/// By name, the position and the type of each key or field.
pub(crate) type Fields = HashMap<String, (usize, Ty)>;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Knowledge {
    /// The program itself, so scripts can run.
    #[default]
    Program,
    /// Only its manifest.
    Manifest,
    /// Nothing, so unknown names pass.
    Nothing,
}

#[doc(hidden)]
impl Registry {
    /// Reads the types in the manifest, which is now complete.
    pub(crate) fn finish(mut self) -> Self {
        let fields = |fields: &Vec<Field>| -> Fields {
            let ty = |field: &Field| Ty::from_text(&field.ty).unwrap_or(Ty::Unknown);
            fields.iter().enumerate().map(|(index, field)| (field.name.clone(), (index, ty(field)))).collect()
        };
        let Manifest { types, keys, globals, nodes, .. } = &self.manifest;
        let types = types.iter().enumerate().map(|(index, ty)| (ty.name.clone(), (index, fields(&ty.fields))));
        self.declared.types = types.collect();
        self.declared.keys = keys.as_ref().map(fields);
        self.declared.globals = globals.as_ref().map(fields);
        // Ports come last, as a port's type counts only if it is among the types above.
        let ports = nodes.iter().map(|node| node.ports.iter().map(|port| self.known(&port.ty).unwrap_or(Ty::Unknown)));
        self.declared.ports = ports.map(Iterator::collect).collect();
        self
    }

    /// Registers a type that has no parts that scripts look into by shape, under the last name in its `path`.
    pub fn plain<T: Any + Clone + Send + Sync>(&mut self, path: &str, traits: Traits) -> Ty {
        let name = path.rsplit(':').next().unwrap_or(path).trim().trim_start_matches("r#");
        let ty = Prim::named(name).map_or_else(|| Ty::named(name), Ty::Prim);
        if self.ops.get(&ty).is_some_and(|ops| ops.id != TypeId::of::<T>()) || name == "String" {
            self.clash = Some(name.into());
        }
        self.add(ty, |_| Ops::of::<T>(Shape::Plain(traits)))
    }

    pub(crate) fn add(&mut self, ty: Ty, ops: impl FnOnce(&Self) -> Ops) -> Ty {
        if !self.ops.contains_key(&ty) {
            let ops = Arc::new(ops(self));
            if let Ty::Prim(prim) = ty {
                self.prim_ops.resize(self.prim_ops.len().max(prim as usize + 1), None);
                self.prim_ops[prim as usize] = Some(ops.clone());
            }
            self.ops.insert(ty.clone(), ops);
        }
        ty
    }

    /// The code for `ty`. A list type that the program never names is stored as a `Vec`.
    pub(crate) fn ops(&self, ty: &Ty) -> Option<&Arc<Ops>> {
        if let Ty::Prim(prim) = ty {
            return self.prim_ops.get(*prim as usize)?.as_ref();
        }
        self.ops.get(ty).or_else(|| match ty {
            Ty::Str => self.ops.get(&Ty::String),
            Ty::List(kind, element) if *kind != ListKind::Vec || **element == Ty::Str => {
                let element = if **element == Ty::Str { Arc::new(Ty::String) } else { element.clone() };
                self.ops.get(&Ty::List(ListKind::Vec, element))
            }
            _ => None,
        })
    }

    /// The code for `ty`, or code that handles no value, for a script that will not run.
    pub(crate) fn ops_or_none(&self, ty: &Ty) -> Arc<Ops> {
        static NONE: LazyLock<Arc<Ops>> = LazyLock::new(|| Arc::new(Ops::of::<()>(Shape::Plain(Traits::default()))));
        self.ops(ty).unwrap_or(&NONE).clone()
    }

    /// The fields of `owner` that scripts can use.
    pub(crate) fn fields_of(&self, owner: &str) -> Option<&Fields> {
        self.declared.types.get(owner).map(|(_, fields)| fields)
    }

    pub(crate) fn field_code(&self, owner: &str, name: &str) -> (Getter, GetterMut) {
        self.fields.get(&(owner.into(), name.into())).copied().unwrap_or((|_| None, |_| None))
    }

    /// Whether `ty` implements the standard trait called `name`.
    pub(crate) fn implements(&self, ty: &Ty, name: &str) -> bool {
        match ty {
            Ty::Str | Ty::String => name != "Copy",
            Ty::List(ListKind::Vec | ListKind::Bounded(_) | ListKind::Slice, _) if name == "Copy" => false,
            Ty::Option(inner) | Ty::List(_, inner) => name != "Display" && self.implements(inner, name),
            Ty::Map(..) => false,
            Ty::Named(own) => match (self.declared.types.get(&**own), self.ops.get(ty).map(|ops| &ops.shape)) {
                (Some(&(index, _)), _) => self.manifest.types[index].traits.iter().any(|has| has == name),
                (None, Some(Shape::Plain(traits))) => traits.names().any(|has| has == name),
                (None, _) => true,
            },
            _ => true,
        }
    }

    pub(crate) fn knows_type(&self, name: &str) -> bool {
        self.declared.types.contains_key(name) || self.ops.contains_key(&Ty::named(name))
    }

    /// The type that a manifest writes as `text`, if all of it is built in or listed.
    pub(crate) fn known(&self, text: &str) -> Option<Ty> {
        Ty::from_text(text).filter(|ty| ty.names().iter().all(|name| self.knows_type(name)))
    }

    /// The function or constant at `path`. A listed one hides a built-in one, so that a release can add more of those.
    pub(crate) fn function_at(&self, path: &str) -> Option<&Arc<Function>> {
        self.functions.get(path)?.last()
    }

    /// As [`Self::function_at`], but `path` may have modules before what is listed.
    pub(crate) fn function_ending(&self, path: &str) -> Option<&Arc<Function>> {
        let mut endings = std::iter::successors(Some(path), |path| {
            path.split_once("::").filter(|(module, _)| !module.starts_with(char::is_uppercase)).map(|(_, rest)| rest)
        });
        endings.find_map(|path| self.function_at(path))
    }
}
