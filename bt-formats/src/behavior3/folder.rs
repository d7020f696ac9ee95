//! The calls between the files of a folder that we wrote, which has one for each declared tree.
//!
//! An editor overwrites the fields of a node that has a `path` with those of that file's root. So a call is two nodes: a
//! `bt::Subtree` that holds the tree's name and arguments, and under it a link, by which the editor shows the tree.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use bt_lang::ast::Body;
use bt_lang::limits::MAX_BYTES;
use bt_lang::{Error, Errors, print};

use super::declared;
use super::document::Element;
use super::head::Head;
use super::own::{CALL, Notes, TYPE_ARG};
use super::workspace::{Shown, file_name};

#[derive(Default)]
pub(super) struct Folder {
    /// The tree that each file holds.
    trees: HashMap<PathBuf, String>,
    names: HashSet<String>,
}

impl Folder {
    pub fn new(main: &Notes) -> Self {
        let trees: HashMap<_, _> =
            main.files.iter().flatten().map(|(tree, file)| (file_name(file), tree.clone())).collect();
        Self { names: trees.values().cloned().collect(), trees }
    }

    fn linked_tree(&self, element: &Element) -> Option<&String> {
        self.trees.get(&file_name(element.path.as_ref()?))
    }

    /// Says whether `element`, with its `children`, calls a declared tree. If so, it is now a call without children.
    #[inline(never)]
    pub fn make_call(&self, element: &mut Element, children: &[Element], errors: &mut Errors) -> bool {
        // A designer may add a link by itself.
        if let Some(tree) = self.linked_tree(element) {
            let head =
                Head { name: CALL.into(), args: [(TYPE_ARG.into(), tree.as_str().into())].into(), ..Head::default() };
            *element = Element { head, span: element.span, disabled: element.disabled, ..Element::default() };
            return true;
        }
        if self.trees.is_empty() || element.head.name != CALL || element.path.is_some() {
            return false;
        }
        let call = element.head.text(TYPE_ARG).unwrap_or_default();
        let called = call.split(['(', ':']).next().unwrap_or_default().trim();
        // A name that is no tree's is an alias, or is reported later.
        let shows_the_call =
            |link| self.linked_tree(link).is_some_and(|tree| tree == called || !self.names.contains(called));
        match children {
            [] => {}
            [link] if shows_the_call(link) => element.disabled |= link.disabled,
            _ => {
                let error =
                    Error::new(element.span, format!("it runs the tree `{called}`, but its children show another"));
                errors.push(
                    error.help(format!("give it one child, whose `path` is the file of the tree in `{TYPE_ARG}`")),
                );
            }
        }
        true
    }
}

/// A declared tree is the same for every caller, so only the main file, which leads to all of them, can override it.
pub(super) fn check_overrides(called: &[Shown]) -> Result<(), Error> {
    let mut owners = HashMap::new();
    for shown in called {
        let mut elements = vec![&shown.document.root];
        while let Some(element) = elements.pop() {
            owners.extend(element.stable_id.as_ref().zip(shown.tree.as_ref()));
            elements.extend(&element.children);
        }
    }
    for Shown { document, .. } in called {
        if let Some(tree) = document.overrides.keys().find_map(|id| owners.get(id)) {
            let cause = format!("this file overrides a node of the tree `{tree}`, which is the same for every caller");
            return Err(Error::new(document.root.span, cause).help("make the change in that tree's own file"));
        }
    }
    Ok(())
}

/// What each file gave its tree, for the further declarations of that tree.
#[derive(Default)]
pub(super) struct Repeats(HashMap<String, Body>);

impl Repeats {
    pub fn note(&mut self, tree: String, given: Body) {
        self.0.insert(tree, given);
    }

    /// Completes the declarations in `body` that still lack their root.
    pub fn fill(&self, body: &mut Body) -> Result<(), Error> {
        let mut bytes = 0;
        let mut result = Ok(());
        declared::visit_trees(body, &mut |tree| {
            let given = self.0.get(&tree.name.text).filter(|_| tree.body.root.is_none() && result.is_ok());
            let Some(given) = given else { return };
            bytes += print::body(given).len();
            if bytes > MAX_BYTES {
                let cause =
                    format!("with each declaration of it, this tree passes the limit of {} MiB", MAX_BYTES >> 20);
                result = Err(Error::new(given.extent.0, cause));
            }
            tree.body.items.extend_from_slice(&given.items);
            tree.body.root.clone_from(&given.root);
        });
        result
    }
}
