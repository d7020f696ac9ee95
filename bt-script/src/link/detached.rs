//! `behavior3::Delay` and `behavior3::Listen`.

use bt_lang::Error;
use bt_lang::ir::{self, Operand};

use super::Linker;
use super::frame::Frame;
use crate::program::{Binding, Detached, Node, Op, Route, Trigger};
use crate::types::ty::Ty;

/// The way to each detached node of the tree whose root is `root`, in source order. A subtree serves its own.
pub(super) fn routes(root: &Node) -> Vec<Route> {
    fn visit(node: &Node, route: &mut Vec<usize>, found: &mut Vec<Route>) {
        found.extend(matches!(node.op, Op::Detached(_)).then(|| route.as_slice().into()));
        for (index, child) in node.children.iter().enumerate().filter(|_| !matches!(node.op, Op::Tree(_))) {
            route.push(index);
            visit(child, route, found);
            route.pop();
        }
    }
    let mut found = Vec::new();
    visit(root, &mut Vec::new(), &mut found);
    found
}

impl Linker<'_> {
    pub(super) fn detached(&mut self, node: &ir::Node, written: &ir::Detached, frame: &mut Frame) -> Detached {
        let bindings = self.bindings(node, &written.bindings, frame);
        let types: Vec<Ty> = (0..bindings.len()).map(|index| frame.bound[&(node.id, index)].ty.clone()).collect();
        let trigger = match &written.trigger {
            &ir::Trigger::Timer { ref duration, slots } => {
                let duration = self.duration(duration, frame);
                let first_cell = self.layout.cells.len();
                for ty in std::iter::repeat_n(&types, slots).flatten() {
                    self.cell(ty.clone(), node.span);
                }
                self.tokens += slots;
                Trigger::Timer { duration, slots, first_cell }
            }
            ir::Trigger::Event { name, keys } => {
                let is_list = written.bindings.first().is_some_and(ir::Binding::is_list_of_targets);
                types.iter().zip(&bindings).for_each(|(ty, binding)| self.require_targets(ty, is_list, binding));
                let key = |(part, key): &(usize, Operand)| {
                    let key = self.code(frame, |check| check.place(key));
                    (*part, self.registry.ops_or_none(key.ty.unwrapped()), key)
                };
                Trigger::Event { name: name.clone(), is_list, keys: keys.iter().map(key).collect() }
            }
        };
        Detached { bindings, trigger }
    }

    fn require_targets(&mut self, ty: &Ty, is_list: bool, binding: &Binding) {
        let problem = match if is_list { ty.element() } else { Some(ty) } {
            None => format!("`targets` is a list, and `{ty}` is not"),
            Some(target) if !self.registry.implements(target, "PartialEq") => {
                format!("values of `{target}` cannot be compared: it lacks `PartialEq`")
            }
            Some(_) => return,
        };
        self.errors.push(Error::new(binding.value.span, problem));
    }
}
