//! Everything that scripts of one dictionary can name: its manifest, and the code behind it.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use bt_lang::manifest::{self, Manifest};

use super::builtins::BUILT_IN;
use super::data::{Data, register_forms};
use super::function::{Function, IntoFunction};
use super::ops::{Boxed, Getter, GetterMut, Ops, Shape, Traits};
use super::ty::{ListKind, Ty};

/// The code behind one listed node.
#[derive(Clone, Copy)]
pub(crate) struct NodeCode {
    /// Its memory at first, with room for its state.
    pub new: fn() -> Boxed,
    pub forget: fn(&mut dyn Any),
    /// Whether it is a compiled tree, which has no `start` or `stop`, and hears events.
    pub is_tree: bool,
    /// Whether it stores nothing, and has no hook but its tick.
    pub is_bare: bool,
}

#[derive(Clone)]
#[doc(hidden)]
pub struct Registry {
    pub(crate) manifest: Manifest,
    pub(crate) knowledge: Knowledge,
    ops: HashMap<Ty, Arc<Ops>>,
    /// By type and field name.
    fields: HashMap<(String, String), (Getter, GetterMut)>,
    /// An operator may have several.
    pub(crate) functions: BTreeMap<String, Vec<Arc<Function>>>,
    /// In the order of the manifest's nodes.
    pub(crate) nodes: Vec<NodeCode>,
    #[cfg(feature = "serde")]
    pub savers: crate::snapshot::erased::Savers,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Knowledge {
    /// The program itself, so scripts can run.
    Program,
    /// Only its manifest.
    Manifest,
    /// Nothing, so unknown names pass.
    Nothing,
}

#[doc(hidden)]
impl Registry {
    pub(crate) fn empty() -> Self {
        Self {
            manifest: Manifest::default(),
            knowledge: Knowledge::Program,
            ops: HashMap::new(),
            fields: HashMap::new(),
            functions: BTreeMap::new(),
            nodes: Vec::new(),
            #[cfg(feature = "serde")]
            savers: Default::default(),
        }
    }

    pub(crate) fn built_in() -> Self {
        Self { manifest: Manifest::default(), ..BUILT_IN.clone() }
    }

    /// A registry that can only check scripts.
    pub(crate) fn for_checking(manifest: Option<&Manifest>) -> Self {
        let mut registry = Self::built_in();
        registry.knowledge = if manifest.is_some() { Knowledge::Manifest } else { Knowledge::Nothing };
        registry.manifest = manifest.cloned().unwrap_or_default();
        let ty = |text: &String| {
            Ty::from_text(text.strip_prefix('&').filter(|_| !text.starts_with("&'")).unwrap_or(text))
                .unwrap_or(Ty::Unknown)
        };
        for manifest::Function { name, params, returns } in &registry.manifest.functions {
            let borrows_first =
                params.iter().flatten().next().is_some_and(|first| first.starts_with('&') && !first.starts_with("&'"));
            let params = params.as_ref().map(|params| params.iter().map(ty).collect());
            let function = Function { params, borrows_first, returns: ty(returns), body: None };
            registry.functions.entry(name.clone()).or_default().push(Arc::new(function));
        }
        registry
    }

    pub(crate) fn add(&mut self, ty: Ty, ops: impl FnOnce(&Self) -> Ops) -> Ty {
        if !self.ops.contains_key(&ty) {
            self.ops.insert(ty.clone(), Arc::new(ops(self)));
        }
        ty
    }

    /// The code for `ty`. A list type that the program never names is stored as a `Vec`.
    pub(crate) fn ops(&self, ty: &Ty) -> Option<&Arc<Ops>> {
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

    pub(crate) fn field_code(&self, owner: &str, name: &str) -> (Getter, GetterMut) {
        self.fields.get(&(owner.into(), name.into())).copied().unwrap_or((|_| None, |_| None))
    }

    /// Whether `ty` implements the standard trait called `name`.
    pub(crate) fn implements(&self, ty: &Ty, name: &str) -> bool {
        match ty {
            Ty::Option(inner) | Ty::List(_, inner) => name != "Display" && self.implements(inner, name),
            Ty::Map(..) => false,
            Ty::Named(own) => match (self.manifest.ty(own), self.ops.get(ty).map(|ops| &ops.shape)) {
                (Some(listed), _) => listed.traits.iter().any(|has| has == name),
                (None, Some(Shape::Plain(traits))) => trait_names(traits).iter().any(|has| has == name),
                (None, _) => true,
            },
            _ => true,
        }
    }

    pub(crate) fn knows_type(&self, name: &str) -> bool {
        self.manifest.ty(name).is_some() || self.ops.contains_key(&Ty::named(name))
    }

    fn add_function(&mut self, name: &str, function: Function) {
        let name: String = name.split_whitespace().collect();
        let lent =
            |(index, ty): (usize, &Ty)| format!("{}{ty}", if index == 0 && function.borrows_first { "&" } else { "" });
        let params = function.params.as_ref().map(|params| params.iter().enumerate().map(lent).collect());
        push_new(
            &mut self.manifest.functions,
            manifest::Function { name: name.clone(), params, returns: function.returns.to_string() },
        );
        self.functions.entry(name).or_default().push(Arc::new(function));
    }

    pub fn function<D, Signature>(&mut self, name: &str, function: impl IntoFunction<D, Signature>) {
        let function = function.into_function(self);
        self.add_function(name, function);
    }

    pub fn constant<D, T: Data<D>>(&mut self, name: &str, value: T) {
        let constant = Function::constant::<D, T>(value, self);
        self.add_function(name, constant);
    }

    /// Lists `T`, whose [`Data`] impl gives it its name. Its variants and fields are added after it.
    pub fn list_type<D, T: Data<D>>(&mut self, traits: Traits) {
        let name = register_forms::<D, T>(self).to_string();
        // A dictionary may list again a type of one that it includes.
        let earlier =
            self.manifest.types.iter().position(|ty| ty.name == name).map(|at| self.manifest.types.remove(at));
        self.manifest.types.push(earlier.unwrap_or_else(|| manifest::Type {
            name,
            traits: trait_names(&traits),
            ..manifest::Type::default()
        }));
    }

    pub fn variant<D, T: Data<D>>(&mut self, name: &str, value: T) {
        let owner = <T as Data<D>>::register(self);
        self.constant::<D, T>(&format!("{owner}::{name}"), value);
        self.manifest.types.last_mut().into_iter().for_each(|owner| push_new(&mut owner.variants, name.into()));
    }

    /// `_typed` only gives the types.
    pub fn field<D, T: Data<D>, F: Data<D>>(
        &mut self,
        name: &str,
        _typed: fn(&T) -> &F,
        get: Getter,
        get_mut: GetterMut,
    ) {
        let (owner, ty) = (<T as Data<D>>::register(self).to_string(), <F as Data<D>>::register(self).to_string());
        self.fields.insert((owner, name.into()), (get, get_mut));
        let field = manifest::Field { name: name.into(), ty };
        self.manifest.types.last_mut().into_iter().for_each(|owner| push_new(&mut owner.fields, field.clone()));
    }

    /// Lists one of the context's traits.
    pub fn ability(&mut self, name: &str) {
        self.manifest.abilities.push(name.into());
    }
}

fn trait_names(traits: &Traits) -> Vec<String> {
    let all = [
        ("Clone", true),
        ("Debug", traits.debug.is_some()),
        ("Display", traits.display.is_some()),
        ("PartialEq", traits.equal.is_some()),
        ("PartialOrd", traits.compare.is_some()),
    ];
    all.into_iter().filter(|(_, has)| *has).map(|(name, _)| name.into()).collect()
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
