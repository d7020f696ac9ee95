//! The aliases that reach a tree. Trees share those of the bodies around them, and hold no copy.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use crate::ast::{Body, ItemKind, Name, Path};
use crate::{Error, Errors, catalogue, print};

/// The aliases of one body, and of the bodies around it.
#[derive(Default)]
pub struct Aliases {
    outer: Option<Rc<Aliases>>,
    /// The body's own, as written.
    written: Vec<(Name, Path)>,
    /// The body's own, as text.
    printed: String,
    /// What each of the body's own stands for, with earlier aliases resolved.
    targets: HashMap<String, Rc<Path>>,
}

impl Aliases {
    /// These, and those that `body` declares.
    pub(crate) fn with_those_of(self: &Rc<Self>, body: &Body, errors: &mut Errors) -> Rc<Self> {
        let mut inner = Self { outer: Some(self.clone()), ..Self::default() };
        for item in &body.items {
            let ItemKind::Alias(name, path) = &item.kind else { continue };
            inner.written.push((name.clone(), path.clone()));
            inner.printed += &print::item(item);
            if catalogue::find(&name.text).is_some() {
                let error = Error::new(name.span, format!("`{}` is a built-in node", name.text));
                errors.push(error.help("choose another name"));
                continue;
            }
            let target = inner.target(&path.text()).cloned().unwrap_or_else(|| Rc::new(path.clone()));
            if inner.target(&name.text).is_some_and(|earlier| !is_same(earlier, &target)) {
                errors.push(Error::new(name.span, format!("the alias `{}` is declared twice", name.text)));
            }
            inner.targets.insert(name.text.clone(), target);
        }
        if inner.written.is_empty() { self.clone() } else { Rc::new(inner) }
    }

    /// Each name and its target as written, from the outermost body in.
    pub fn written(&self) -> impl Iterator<Item = &(Name, Path)> {
        self.outermost_first().flat_map(|aliases| &aliases.written)
    }

    /// Their declarations as text, from the outermost body in.
    pub(crate) fn printed(&self) -> String {
        self.outermost_first().map(|aliases| aliases.printed.as_str()).collect()
    }

    /// What a node's `path` stands for.
    pub(super) fn resolve<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        match self.target(&path.text()) {
            Some(target) => {
                let generics = path.generics.clone().or(target.generics.clone());
                Cow::Owned(Path { segments: target.segments.clone(), generics })
            }
            None => Cow::Borrowed(path),
        }
    }

    fn target(&self, name: &str) -> Option<&Rc<Path>> {
        self.innermost_first().find_map(|aliases| aliases.targets.get(name))
    }

    fn innermost_first(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |aliases| aliases.outer.as_deref())
    }

    fn outermost_first(&self) -> impl Iterator<Item = &Self> {
        self.innermost_first().collect::<Vec<_>>().into_iter().rev()
    }
}

/// Aliases of an alias share its target, which may be too long to compare for each.
fn is_same(one: &Rc<Path>, other: &Rc<Path>) -> bool {
    Rc::ptr_eq(one, other) || one == other
}
