//! Built-in nodes that have children or wait.

use bt_core::Status;
use bt_lang::ir::{self, Operand, Outcome};
use bt_lang::spec;

use super::Linker;
use super::frame::Frame;
use crate::expr::code::Code;
use crate::program::{Binding, Each, Event, Op, Weights};
use crate::types::scalar::Prim;
use crate::types::ty::Ty;

fn status(outcome: Outcome) -> Status {
    (outcome == Outcome::Success).into()
}

impl Linker<'_> {
    pub(super) fn built_in(&mut self, node: &ir::Node, frame: &mut Frame) -> Op {
        let every = node.op.look_back_period().map(|period| self.duration(period, frame));
        match &node.op {
            ir::Op::Chain { go_on, resuming: false } => Op::Chain { go_on: status(*go_on) },
            ir::Op::Chain { go_on, resuming: true } => Op::ResumingChain { go_on: status(*go_on) },
            &ir::Op::Reactive { go_on, halt_first: false, every: None } => Op::Reactive { go_on: status(go_on) },
            &ir::Op::Reactive { go_on, halt_first, .. } => {
                Op::TunedReactive { go_on: status(go_on), halt_first, every }
            }
            ir::Op::Prechecked { go_on } => Op::Prechecked { go_on: status(*go_on) },
            ir::Op::IfElse => Op::IfElse,
            ir::Op::Switch { reactive: false, .. } => Op::Switch,
            ir::Op::Switch { reactive: true, .. } => Op::ReactiveSwitch { every },
            ir::Op::Case => {
                let body = node.children.get(1).map(spec::of);
                Op::Case(body.filter(|body| body.is_gate).map(|gate| gate.slots[0].kind))
            }
            ir::Op::Best { margin, fallback, .. } => Op::Best {
                margin: margin.as_ref().map(|margin| self.number(margin, frame).into()),
                every,
                fallback: *fallback,
            },
            ir::Op::Score(score) => Op::Score(self.number(score, frame).into()),
            &ir::Op::Parallel { successes, failures, forgiving } => {
                Op::Parallel { successes: successes as u32, failures: failures as u32, forgiving }
            }
            ir::Op::ReactiveParallel => Op::ReactiveParallel,
            &ir::Op::Rotate { rewind_on_halt } => Op::Rotate { rewind_on_halt },
            ir::Op::RandomChoice { weights } => Op::RandomChoice(self.weights(weights.as_ref(), frame)),
            ir::Op::Finally => {
                self.layout.cleanups += 1;
                Op::Finally
            }
            ir::Op::Map { success, failure } => Op::Map { success: status(*success), failure: status(*failure) },
            ir::Op::Loop(ir::Loop { until, limit, pace }) => Op::Loop {
                until: until.map(|(last, result)| (status(last), status(result))),
                limit: limit.as_ref().map(|(count, result)| (self.integer(count, frame).into(), status(*result))),
                pace: *pace,
            },
            ir::Op::Each { list, item, kept } => Op::Each(self.each(list, item, kept.as_ref(), frame).into()),
            ir::Op::Every(period) => Op::Every(self.duration(period, frame)),
            ir::Op::Uninterruptible => {
                self.layout.has_uninterruptible = true;
                Op::Uninterruptible
            }
            ir::Op::Timeout(duration) => Op::Timeout(self.duration(duration, frame)),
            ir::Op::Delay(duration) => Op::Delay(self.duration(duration, frame)),
            ir::Op::Cooldown { duration, after, wait } => {
                Op::Cooldown { duration: self.duration(duration, frame), after: after.map(status), wait: *wait }
            }
            &ir::Op::Once { forgiving } => Op::Once { forgiving },
            ir::Op::Fresh => Op::Fresh,
            ir::Op::With(bindings) => Op::With(self.bindings(node, bindings, frame)),
            ir::Op::Assert { message, panic } => Op::Assert { message: message.clone(), fault: *panic },
            ir::Op::Poke => Op::Poke,
            ir::Op::Watchdog => Op::Watchdog,
            ir::Op::Detached(detached) => Op::Detached(self.detached(node, detached, frame).into()),
            ir::Op::Listen(event) => Op::Listen(self.event(event, frame)),
            ir::Op::Const(outcome) => Op::Const(status(*outcome)),
            ir::Op::Wait { duration, jitter, strict } => Op::Wait {
                duration: self.duration(duration, frame),
                jitter: jitter.as_ref().map(|jitter| self.duration(jitter, frame)),
                strict: *strict,
            },
            ir::Op::WaitFor(event) => Op::WaitFor(self.event(event, frame)),
            ir::Op::Data(data) => Op::Data(self.data(node, data, frame).into()),
            ir::Op::Broken | ir::Op::User { .. } | ir::Op::Subtree(_) => Op::Const(Status::Failure),
        }
    }

    pub(super) fn number(&mut self, number: &Operand, frame: &Frame) -> Code {
        self.one_of(number, "a number", Ty::is_number, frame)
    }

    pub(super) fn integer(&mut self, integer: &Operand, frame: &Frame) -> Code {
        // A lone literal may be larger than the `i32` that it would be in an expression.
        self.code(frame, |check| match integer.expr.integer() {
            Some(_) => check.operand(integer, Some(&Ty::Prim(Prim::I64))),
            None => check.one_of(integer, "an integer", |ty| ty.prim().is_some_and(Prim::is_integer)),
        })
    }

    pub(super) fn duration(&mut self, duration: &Operand, frame: &Frame) -> Box<Code> {
        let accepts = |ty: &Ty| *ty == Ty::named("Duration") || ty.prim().is_some_and(Prim::is_float);
        self.one_of(duration, "a `Duration`, or seconds as a float", accepts, frame).into()
    }

    fn weights(&mut self, weights: Option<&Operand>, frame: &Frame) -> Weights {
        let Some(weights) = weights else { return Weights::Equal };
        if let Some(elements) = weights.elements() {
            return Weights::Each(elements.iter().map(|weight| self.number(weight, frame)).collect());
        }
        let holds_numbers = |ty: &Ty| ty.element().is_some_and(Ty::is_number);
        Weights::List(self.one_of(weights, "a list of numbers", holds_numbers, frame).into())
    }

    fn each(&mut self, list: &Operand, item: &Operand, kept: Option<&Operand>, frame: &Frame) -> Each {
        let (list, item) = self.list_and_out(list, item, frame);
        let kept = kept.map(|kept| self.growing(kept, frame));
        kept.iter().for_each(|kept| self.require_elements(&list, kept));
        Each { list, item, kept }
    }

    pub(super) fn bindings(&mut self, node: &ir::Node, bindings: &[ir::Binding], frame: &mut Frame) -> Vec<Binding> {
        let bind = |(index, binding): (usize, &ir::Binding)| {
            let ty = self.ty(&binding.ty);
            let wanted = if binding.unwrap { Ty::Option(ty.clone().into()) } else { ty.clone() };
            let value = self.exactly(&binding.value, &wanted, frame);
            let (cell, key) = self.cell(ty, binding.name.span);
            let unwrap = binding.unwrap.then(|| key.ops.clone());
            frame.bound.insert((node.id, index), key);
            Binding { name: binding.name.as_str().into(), cell, value, unwrap }
        };
        bindings.iter().enumerate().map(bind).collect()
    }

    fn event(&mut self, ir::Event { ty: event, is, key }: &ir::Event, frame: &Frame) -> Box<Event> {
        let name = event.text();
        let ty = if name.is_some() { Ty::Unknown } else { self.ty(event) };
        let is = is.as_ref().map(|is| {
            self.code(frame, |check| {
                let is = check.operand(is, Some(&ty));
                check.require_comparable(&ty, &is, false).map_or_else(|error| check.refuse(error), |()| is)
            })
        });
        let key = key.as_ref().map(|key| self.out(key, &ty, frame));
        Box::new(Event { name, ops: self.registry.ops_or_none(&ty), is, key })
    }
}
