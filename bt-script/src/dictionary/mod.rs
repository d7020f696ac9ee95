//! What a program lets its scripts use.

mod macros;
mod returns;

use std::any::Any;
use std::marker::PhantomData;

use bt_core::__private::keys::{KeyTypes, VisitType};
use bt_core::__private::leaf::{self, NodeType};
use bt_core::Blackboard;
use bt_lang::manifest::{self, Field, Kind, Mode};

pub use self::returns::PortType;
pub(crate) use self::returns::Returns;
use crate::run::bind::Ports;
use crate::types::data::Data;
use crate::types::ops::Boxed;
use crate::types::registry::Registry;
use crate::types::store::NodeCode;

/// A type that [`dictionary!`](crate::dictionary!) declared. Only that macro implements it.
///
/// ```
/// use bt_script::{Dictionary, DictionaryFile};
///
/// fn reference<D: Dictionary>() -> String where (): bt_script::Scripted<D> {
///     DictionaryFile::of::<(), D>().to_markdown()
/// }
///
/// bt_script::dictionary! { Guards { context: [Clock] } }
/// assert!(reference::<Guards>().contains("`Timeout(duration)< child >`"));
/// ```
pub trait Dictionary: Contents {}

#[doc(hidden)]
pub trait Contents: 'static {
    const NODES: usize;
    /// Those of the context.
    const MEMBERS: usize;

    fn list(registry: &mut Registry);

    fn list_context(registry: &mut Registry);
}

/// A dictionary whose nodes' state and memory are all `Clone`.
#[doc(hidden)]
pub trait Duplicates {
    fn duplicate(store: &dyn Any) -> Option<Boxed>;
}

/// A blackboard that scripts of the dictionary `D` can run on.
///
/// Every `'static` blackboard is one, if each key's type is built in or listed in `D`. Name it only in generic code.
///
/// ```
/// use bt_script::{Dictionary, Error, Script, Scripted};
///
/// fn idle<B: Scripted<D>, D: Dictionary>() -> Result<Script<B, D>, Error> {
///     Script::parse("idle.bt", "Succeed")
/// }
/// # bt_script::dictionary! { Guards {} }
/// # idle::<(), Guards>().unwrap();
/// ```
pub trait Scripted<D>: Blackboard + 'static {
    #[doc(hidden)]
    fn __list_keys(registry: &mut Registry) -> Vec<Field>;
}

pub struct KeyLister<D> {
    registry: Registry,
    types: Vec<String>,
    dictionary: PhantomData<D>,
}

impl<D, T: Data<D>> VisitType<T> for KeyLister<D> {
    fn visit_type(&mut self) {
        self.types.push(T::register(&mut self.registry).to_string());
    }
}

#[doc(hidden)]
impl<D, B: Blackboard + KeyTypes<KeyLister<D>> + 'static> Scripted<D> for B {
    fn __list_keys(registry: &mut Registry) -> Vec<Field> {
        let mut lister = KeyLister { registry: std::mem::take(registry), types: Vec::new(), dictionary: PhantomData };
        B::key_types(&mut lister);
        *registry = lister.registry;
        B::NAMES.iter().zip(lister.types).map(|(name, ty)| Field { name: name.to_string(), ty }).collect()
    }
}

#[doc(hidden)]
impl Registry {
    pub(crate) fn of<B: Scripted<D>, D: Dictionary>() -> Self {
        let mut registry = Self::built_in();
        D::list(&mut registry);
        D::list_context(&mut registry);
        registry.board = Some(std::any::type_name::<B>());
        registry.manifest.keys = Some(B::__list_keys(&mut registry));
        registry.resolve_returned_ports();
        registry.finish()
    }

    pub fn globals<D, G: Scripted<D>>(&mut self) {
        self.manifest.globals = Some(G::__list_keys(self));
    }

    /// Lists a node under the last part of the path that it was listed by, and under all of it.
    pub fn node<D, L: NodeType<PortList: Ports<D, L>, State: Send + Sync, Memory: Send + Sync> + 'static>(
        &mut self,
        listed_as: &str,
    ) {
        let mut types = Vec::new();
        L::PortList::register(self, &mut types);
        self.returns.extend(Returns::new(L::REPORTS, &types).map(|returns| (self.nodes.len(), returns)));
        self.manifest.nodes.push(describe(L::INFO, listed_as, types.iter().map(PortType::text)));
        self.nodes.push(NodeCode::of::<L>());
    }
}

fn describe(info: &leaf::Info, listed_as: &str, types: impl Iterator<Item = String>) -> manifest::Node {
    let path = listed_as.split_whitespace().collect::<String>().replace("r#", "").replace("::<", "<");
    let start = path[..path.find('<').unwrap_or(path.len())].rfind(':').map_or(0, |colon| colon + 1);
    let strings = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
    let port = |(port, ty): (&leaf::PortInfo, String)| manifest::Port {
        id: port.name.into(),
        name: port.name.into(),
        aliases: strings(port.aliases),
        mode: match port.mode {
            leaf::Mode::Copied => Mode::Copied,
            leaf::Mode::Lent => Mode::Lent,
            leaf::Mode::Written => Mode::Written,
        },
        ty,
        default: port.default.map(Into::into),
        doc: port.doc.into(),
    };
    let full_path = (start > 0 && !path.starts_with('$')).then(|| path.clone());
    manifest::Node {
        id: path[start..].into(),
        name: path[start..].into(),
        aliases: strings(info.aliases).into_iter().chain(full_path).collect(),
        kind: match info.kind {
            _ if info.pure => Kind::Condition,
            leaf::Kind::Decorator => Kind::Decorator,
            leaf::Kind::Composite => Kind::Composite,
            _ => Kind::Action,
        },
        doc: info.doc.into(),
        ports: info.ports.iter().zip(types).map(port).collect(),
    }
}
