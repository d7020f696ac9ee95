//! What a reactive node says to `next_tick`: it repeats its tests, as far as they can say how long their answers hold.

use bt_lang::ir::{Node, NodeId, Op, Outcome, Precheck};
use bt_lang::spec::Kind;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::rust;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::{deadlines, memory, sites};

/// The function `retest` of one node, if it has one.
pub(super) struct Retests {
    node: NodeId,
    /// How many of its first alternatives may let it sleep. Before the others stands a test that never can.
    reach: usize,
}

impl Retests {
    /// Declares the function, if `node` repeats tests and some of them may be users' conditions.
    pub fn declare(scope: &Scope<'_>, out: &mut Output, node: &Node) -> Self {
        let mut tests = Tests { scope, asks_a_leaf: false };
        let earlier = &node.children[..node.children.len().saturating_sub(1)];
        let (reach, statements) = match node.op {
            Op::Reactive { go_on, every: None, .. } => {
                chain(&mut earlier.iter().map_while(|child| tests.succeeds(child)), go_on)
            }
            Op::Prechecked { go_on } => chain(&mut earlier.iter().map_while(|child| tests.precheck(child)), go_on),
            Op::Switch { reactive: true, every: None } => tests.cases(node),
            Op::Watchdog => match tests.succeeds(&node.children[0]) {
                Some(holds) => (1, quote!(if !#holds { return __core::Wake::Now })),
                None => (0, TokenStream::new()),
            },
            _ => (0, TokenStream::new()),
        };
        if !tests.asks_a_leaf {
            return Self { node: node.id, reach: 0 };
        }
        let head = scope.signature("retest", node.id, &quote!(__running: ::core::primitive::usize));
        out.functions.extend(quote! {
            #[inline]
            #head -> __core::Wake {
                let __retest = &mut <__bt::retest::Retest as ::core::default::Default>::default();
                #statements
                __retest.wake(true)
            }
        });
        Self { node: node.id, reach }
    }

    /// The statement that tells `__request` when the node must look back, while its alternative `running` runs.
    pub fn answer(&self, scope: &Scope<'_>, running: usize) -> TokenStream {
        if running >= self.reach {
            return quote!(__request.needs(__core::Wake::Now););
        }
        let wake = scope.call_unobserved("retest", self.node, &quote!(#running));
        quote!(if __request.asks_wake() { __request.needs(#wake) })
    }
}

/// The reach and the statements of a chain, each of whose children before the running one must give `go_on`.
fn chain(answers: &mut dyn Iterator<Item = TokenStream>, go_on: Outcome) -> (usize, TokenStream) {
    let not = (go_on == Outcome::Success).then(|| quote!(!));
    let statement =
        |(index, holds): (usize, _)| quote!(if __running > #index && #not #holds { return __core::Wake::Now });
    let statements: Vec<_> = answers.enumerate().map(statement).collect();
    (statements.len() + 1, rust::concat(statements))
}

/// Writes expressions of type `bool` over `__retest`. `None` stands for one that could only keep the tree awake.
struct Tests<'a> {
    scope: &'a Scope<'a>,
    asks_a_leaf: bool,
}

impl Tests<'_> {
    /// The reach and the statements of a `ReactiveSwitch`.
    fn cases(&mut self, switch: &Node) -> (usize, TokenStream) {
        let unit = self.scope.unit;
        let mut statements = TokenStream::new();
        for (index, child) in switch.children.iter().enumerate() {
            let (Op::Case, [test, body]) = (&child.op, &child.children[..]) else { break };
            let Some(holds) = self.succeeds(test) else { return (index, statements) };
            // An earlier case whose test holds is passed over only while its gate is closed.
            let gate = Some(unit.spec(body)).filter(|spec| spec.is_gate);
            let if_it_holds = match gate.map(|spec| (spec.slots[0].kind, memory::of(unit, body))) {
                Some((Kind::Deadline, ready)) => {
                    let wake = deadlines::wake(unit, &ready);
                    quote!(__retest.holds_until(#wake))
                }
                Some((_, spent)) => quote!(if !#spent { return __core::Wake::Now }),
                None => quote!(return __core::Wake::Now),
            };
            statements.extend(quote! {
                let __holds = #holds;
                if __running == #index { return __retest.wake(__holds) }
                if __holds { #if_it_holds }
            });
        }
        (switch.children.len(), statements)
    }

    /// Whether a new run of `node` would succeed. It is known only if that run would do nothing but test.
    fn succeeds(&mut self, node: &Node) -> Option<TokenStream> {
        match node.op {
            Op::Const(outcome) => Some((outcome == Outcome::Success).into_token_stream()),
            Op::Chain { go_on, resuming: false }
            | Op::Reactive { go_on, every: None, .. }
            | Op::Prechecked { go_on } => self.in_turn(&node.children, go_on, Self::succeeds),
            Op::Map { success, failure } => {
                let child = self.succeeds(&node.children[0])?;
                Some(match (success, failure) {
                    (Outcome::Success, Outcome::Failure) => child,
                    (Outcome::Failure, Outcome::Success) => quote!((!#child)),
                    (Outcome::Success, Outcome::Success) => quote!((#child | true)),
                    (Outcome::Failure, Outcome::Failure) => quote!((#child & false)),
                })
            }
            _ if self.scope.unit.spec(node).can_be_retested => {
                self.asks_a_leaf = true;
                let status = sites::drive(self.scope, node, &quote!(__Retest(__retest)));
                Some(quote!(#status.is_success()))
            }
            _ => None,
        }
    }

    /// What `node` would answer an `aki::` composite.
    fn precheck(&mut self, node: &Node) -> Option<TokenStream> {
        match node.precheck {
            _ if matches!(node.op, Op::Broken) => None,
            Precheck::Yes => Some(quote!(true)),
            Precheck::Own if node.op.path().is_some() => {
                let leaf = self.scope.unit.leaf(node.id);
                let holds = self.succeeds(node).unwrap_or_else(unknown);
                Some(quote!((!<#leaf as __bt::leaf::NodeType>::INFO.pure || #holds)))
            }
            Precheck::Own => self.succeeds(node),
            Precheck::First => self.precheck(node.children.first()?),
            Precheck::Not => self.precheck(node.children.first()?).map(|child| quote!((!#child))),
            Precheck::All => self.in_turn(&node.children, Outcome::Success, Self::precheck),
            Precheck::Any => self.in_turn(&node.children, Outcome::Failure, Self::precheck),
        }
    }

    /// Asks `children` while they give `go_on`.
    fn in_turn(
        &mut self,
        children: &[Node],
        go_on: Outcome,
        ask: fn(&mut Self, &Node) -> Option<TokenStream>,
    ) -> Option<TokenStream> {
        let mut answers: Vec<_> = children.iter().map_while(|child| ask(self, child)).collect();
        if answers.is_empty() {
            return None;
        }
        answers.extend((answers.len() < children.len()).then(unknown));
        Some(match (&answers[..], go_on) {
            ([only], _) => only.clone(),
            (_, Outcome::Success) => quote!((#(#answers)&&*)),
            (_, Outcome::Failure) => quote!((#(#answers)||*)),
        })
    }
}

fn unknown() -> TokenStream {
    quote!(__retest.unknown())
}
