//! Composites of a flat region, where one child runs at a time and a tick resumes that child.

use bt_lang::ir::{Node, Op, Operand, Outcome};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::blocks::Label;
use super::flat::{Exits, Flat, LastWork};
use crate::tree::{memory, sites};

impl Flat<'_> {
    pub(super) fn chain(&mut self, children: &[Node], go_on: Outcome, own: Exits) {
        for child in children {
            let next = self.tick.label();
            self.node(child, own.but(go_on, next));
            self.tick.place(next);
        }
        self.tick.go(own.on(go_on));
    }

    pub(super) fn resuming_chain(&mut self, node: &Node, go_on: Outcome, own: Exits) -> LastWork {
        let cursor = memory::of(self.unit, node);
        let labels = self.jump_table(node, &cursor);
        for (index, child) in node.children.iter().enumerate() {
            let position = Literal::usize_unsuffixed(index);
            self.tick.place(labels[index]);
            self.tick.add(quote!(#cursor = #position;));
            self.node(child, own.but(go_on, labels.get(index + 1).copied().unwrap_or(own.on(go_on))));
        }
        LastWork::on_result(quote!(#cursor = 0;))
    }

    /// Jumps to the label of the child at `index`, and gives the labels to place.
    fn jump_table(&mut self, node: &Node, index: &TokenStream) -> Vec<Label> {
        let labels: Vec<_> = node.children.iter().map(|_| self.tick.label()).collect();
        let arms = labels.iter().enumerate().skip(1).map(|(index, &label)| {
            let index = Literal::usize_unsuffixed(index);
            let jump = self.tick.jump(label);
            quote!(#index => #jump,)
        });
        let table = quote!(match #index { #(#arms)* _ => {} });
        self.tick.add(table);
        labels
    }

    fn one_of(&mut self, node: &Node, index: &TokenStream, own: Exits) {
        for (child, label) in node.children.iter().zip(self.jump_table(node, index)) {
            self.tick.place(label);
            self.node(child, own);
        }
    }

    pub(super) fn rotate(&mut self, node: &Node, rewind_on_halt: bool, own: Exits) -> LastWork {
        let cursor = memory::of(self.unit, node);
        let last = Literal::usize_unsuffixed(node.children.len() - 1);
        self.one_of(node, &cursor, own);
        if rewind_on_halt {
            self.on_halt(node, &quote!(#cursor = 0;));
        }
        LastWork::on_result(quote!(#cursor = if #cursor < #last { #cursor + 1 } else { 0 };))
    }

    pub(super) fn random_choice(&mut self, node: &Node, weights: Option<&Operand>, own: Exits) {
        let pick = sites::pick(self.scope, self.out, node, weights);
        let none = self.tick.jump(own.failure);
        let index = quote!((match #pick { __Some(__index) => __index, __None => #none }));
        self.one_of(node, &index, own);
    }

    pub(super) fn if_else(&mut self, node: &Node, own: Exits) {
        self.case(&node.children[0], &node.children[1], own);
        self.node(&node.children[2], own);
    }

    pub(super) fn switch(&mut self, node: &Node, own: Exits) {
        for child in &node.children {
            match child.op {
                Op::Case => self.case(&child.children[0], &child.children[1], own),
                _ => self.node(child, own),
            }
        }
        // Any other child leaves by a jump of its own.
        if node.children.last().is_none_or(|last| matches!(last.op, Op::Case)) {
            self.tick.go(own.failure);
        }
    }

    /// Runs `body` if `test` succeeds, and otherwise goes on to the code that is added next.
    fn case(&mut self, test: &Node, body: &Node, own: Exits) {
        let success = self.tick.label();
        let failure = self.tick.label();
        self.node(test, Exits { success, failure });
        self.tick.place(success);
        self.node(body, own);
        self.tick.place(failure);
    }
}
