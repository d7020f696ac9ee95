//! The interpreter. It is compiled once, and reaches the program's types through a [`Host`].

pub(crate) mod bind;
mod clauses;
mod composites;
mod data;
mod decorators;
mod detached;
pub(crate) mod direct;
mod halt;
pub(crate) mod host;
mod interrupting;
pub(crate) mod keeping;
mod query;
mod resume;
mod retest;
mod user;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use bt_core::__private::command::Command;
use bt_core::__private::number::{Integer, TimeSpan, deadline};
use bt_core::__private::trial::Trial;
use bt_core::inspect::{NodeInfo, Observer, Report};
use bt_core::{Level, Status, Timestamp};

use crate::expr::code::{Code, Step};
use crate::expr::eval::Env;
use crate::fault::{Done, Fault, Trap};
use crate::limits::MAX_STEPS;
use crate::program::{NO_NODE, Node, Op, Program, Screened};
use crate::types::ops::Boxed;
use direct::Handover;
use host::{Game, Host, NoNodes};

/// What one agent stores.
pub(crate) struct State {
    pub words: Box<[u64]>,
    /// Each listed node's state and memory, and then the agent's own keys.
    pub boxes: Box<[Boxed]>,
    pub fault: Option<Box<Fault>>,
    /// The leaf that last gave `Running`, or a loop that a shortcut left between rounds, until anything ends or is halted.
    pub resume_at: u32,
}

/// One call on one agent.
pub(crate) struct Runner<'a> {
    program: &'a Program,
    words: &'a mut [u64],
    stores: &'a mut [Boxed],
    cells: &'a mut [Boxed],
    fault: &'a mut Option<Box<Fault>>,
    resume_at: &'a mut u32,
    /// The result of the running leaf, if a shortcut has ended it already.
    answered: Option<Status>,
    host: &'a mut dyn Host,
    observer: Option<&'a mut dyn Observer>,
    steps: Cell<i64>,
    /// Where the steps run out. Clean-up may go below zero.
    floor: i64,
    /// Set while a node with `halt_first` tries an earlier child.
    trial: Option<Trial>,
}

impl State {
    pub fn new(program: &Program) -> Self {
        let layout = &program.layout;
        let stores = layout.stores.iter().map(|(_, code)| (code.new)());
        let boxes = stores.chain(layout.cells.iter().map(|ops| (ops.new_cell)())).collect();
        let mut state = Self { words: vec![0; layout.words].into(), boxes, fault: None, resume_at: NO_NODE };
        let mut board = ();
        let mut cx = ();
        let mut host = Game::<_, _, NoNodes>::new(&mut board, &mut cx);
        Runner::new(program, &mut state, &mut host, None).set_lets(0..layout.lets.len());
        state
    }
}

impl<'a> Runner<'a> {
    #[inline]
    pub fn new(
        program: &'a Program,
        state: &'a mut State,
        host: &'a mut dyn Host,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let State { words, boxes, fault, resume_at } = state;
        let (stores, cells) = boxes.split_at_mut(program.layout.stores.len());
        let steps = Cell::new(MAX_STEPS);
        Self {
            program,
            words,
            stores,
            cells,
            fault,
            resume_at,
            answered: None,
            host,
            observer,
            steps,
            floor: 0,
            trial: None,
        }
    }

    #[inline(always)]
    pub fn take_over(&mut self, handover: Handover) {
        self.answered = handover.answered;
        self.pay(handover.steps_taken.into());
    }

    #[inline(always)]
    pub fn execute(&mut self, command: Command<'_, '_>) -> Status {
        let root = &self.program.root;
        let routes = &self.program.layout.detached;
        match command {
            Command::Tick => {
                *self.resume_at = NO_NODE;
                let status = if routes.is_empty() { self.resume(root) } else { self.tick_root(root, routes) };
                return if self.steps.get() < 0 { self.give_up() } else { status };
            }
            Command::Halt => self.halt_root(root, routes),
            Command::Reset => self.reset(),
            Command::Query(query) => {
                self.query_root(root, routes, query);
                if self.steps.get() < 0 {
                    self.give_up();
                }
            }
        }
        Status::Success
    }

    /// Out of steps, every node gives `Running` without doing anything, which unwinds the tick to here.
    #[cold]
    fn give_up(&mut self) -> Status {
        let root = &self.program.root;
        self.steps.set(MAX_STEPS);
        let cause = format!("this tick passed the limit of {MAX_STEPS} steps, so the tree was halted");
        self.report_fault(root, Trap::new(root.span, cause));
        self.halt(root);
        Status::Failure
    }

    /// Takes `cost` steps, and says whether there were enough.
    #[inline(always)]
    fn pay(&self, cost: i64) -> bool {
        self.steps.set(self.steps.get() - cost);
        self.steps.get() >= self.floor
    }

    #[inline(never)]
    fn tick(&mut self, node: &Node) -> Status {
        self.tick_here(node)
    }

    /// For the commonest parents, whose leaves then need no stack frame.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick_here(&mut self, node: &Node) -> Status {
        if !self.pay(node.cost) {
            return Status::Running;
        }
        let cursor = self.words[node.at];
        if cursor == 0 {
            self.words[node.at] = 1;
            if self.observer.is_some() {
                self.tell_enter(node);
            }
        }
        let status = match &node.op {
            Op::Chain { go_on } => self.chain(node, cursor.saturating_sub(1) as usize, *go_on),
            Op::Reactive { go_on } => self.plain_reactive(node, (cursor as usize).checked_sub(1), *go_on),
            Op::Leaf(leaf) => self.leaf(node, leaf, cursor == 0).unwrap_or_else(|trap| self.fail(node, trap)),
            Op::Loop { until, limit, pace } => self.rounds(node, cursor == 0, until, limit, pace),
            _ => self.other(node, cursor).unwrap_or_else(|trap| self.fail(node, trap)),
        };
        self.end_unless_running(node, status)
    }

    /// Pays for the first of `nodes` whose results follow from the keys alone, which then need no tick.
    #[inline(always)]
    fn screen(&mut self, nodes: &[Node], go_on: Status) -> Screened {
        if nodes.first().is_none_or(|first| first.screen.is_empty()) || self.observer.is_some() {
            return Screened::default();
        }
        let screened = self.host.screen(nodes, go_on, self.steps.get(), self.words, self.cells);
        self.pay(screened.cost);
        screened
    }

    #[inline(always)]
    fn end_unless_running(&mut self, node: &Node, status: Status) -> Status {
        if status != Status::Running {
            self.words[node.at] = 0;
            self.tell(node, |observer, info| observer.result(info, status));
        }
        status
    }

    /// Apart from [`Self::tick`], so that the commonest nodes do not pay for its stack frame.
    #[inline(never)]
    #[deny(clippy::wildcard_enum_match_arm)]
    fn other(&mut self, node: &Node, cursor: u64) -> Done<Status> {
        let entering = cursor == 0;
        let running = (cursor as usize).checked_sub(1);
        match &node.op {
            Op::ResumingChain { go_on } => Ok(self.resuming_chain(node, *go_on)),
            Op::TunedReactive { go_on, halt_first, every } => {
                let first = self.stays(node, running, every.as_deref())?.unwrap_or(0);
                let chain = if *halt_first { Self::halting_first } else { Self::reactive };
                Ok(chain(self, node, first, running, *go_on))
            }
            Op::Prechecked { go_on } => self.prechecked(node, running, *go_on),
            Op::IfElse => Ok(self.if_else(node, running)),
            Op::Switch => Ok(self.switch(node, running)),
            Op::ReactiveSwitch { every } => self.reactive_switch(node, running, every.as_deref()),
            Op::Best { margin, every, fallback } => {
                self.best(node, running, margin.as_deref(), every.as_deref(), *fallback)
            }
            Op::Parallel { successes, failures, forgiving } => {
                Ok(self.parallel(node, entering, [*successes, *failures], *forgiving))
            }
            Op::ReactiveParallel => Ok(self.reactive_parallel(node)),
            Op::Rotate { .. } => Ok(self.rotate(node)),
            Op::RandomChoice(weights) => self.random_choice(node, running, weights),
            Op::Finally => Ok(self.finally(node)),
            Op::Map { success, failure } => Ok(self.map(node, *success, *failure)),
            Op::Each(each) => self.each(node, entering, each),
            Op::Every(period) => self.every(node, entering, period),
            Op::Uninterruptible => Ok(self.tick(&node.children[0])),
            Op::Timeout(duration) => self.timeout(node, entering, duration),
            Op::Delay(duration) => self.delay(node, entering, duration),
            Op::Cooldown { duration, after, wait } => self.cooldown(node, duration, *after, *wait),
            Op::Once { forgiving } => Ok(self.once(node, *forgiving)),
            Op::Fresh => Ok(self.fresh(node, entering)),
            Op::With(bindings) => self.with(node, entering, bindings),
            Op::Assert { message, fault } => self.assert(node, message, *fault),
            Op::Watchdog => Ok(self.watchdog(node)),
            Op::Detached(detached) => self.detach(node, detached),
            Op::Poke => Ok(self.poke(node)),
            Op::Listen(_) => Ok(Status::Running),
            Op::Const(status) => Ok(*status),
            Op::Wait { duration, jitter, strict } => self.wait(node, entering, duration, jitter.as_deref(), *strict),
            Op::WaitFor(_) => Ok(self.wait_for(node, entering)),
            Op::Data(data) => self.data(node, data).map(Status::from),
            Op::Tree(tree) => self.subtree(node, tree),
            Op::Control(control) => self.control(node, control, entering),
            // `tick` runs the first four, and their parents run the arms.
            Op::Chain { .. } | Op::Reactive { .. } | Op::Leaf(_) | Op::Loop { .. } | Op::Case(_) | Op::Score(_) => {
                Ok(Status::Failure)
            }
        }
    }

    #[inline(always)]
    fn tell(&mut self, node: &Node, event: impl FnOnce(&mut dyn Observer, &NodeInfo<'_>)) {
        #[cold]
        #[inline(never)]
        fn tell(
            program: &Program,
            id: u32,
            observer: &mut dyn Observer,
            event: impl FnOnce(&mut dyn Observer, &NodeInfo<'_>),
        ) {
            event(observer, &program.info(id));
        }
        if let Some(observer) = &mut self.observer {
            tell(self.program, node.id, &mut **observer, event);
        }
    }

    #[cold]
    fn tell_enter(&mut self, node: &Node) {
        if !self.must_wait_to_start(node) {
            self.tell(node, |observer, info| observer.enter(info));
        }
    }

    /// Where the compiled tree would panic.
    #[cold]
    fn fail(&mut self, node: &Node, trap: Trap) -> Status {
        self.report_fault(node, trap);
        self.interrupt(node);
        Status::Failure
    }

    #[cold]
    fn report_fault(&mut self, node: &Node, trap: Trap) {
        // Wording and logging a fault is far more work than a step.
        self.pay(1_000);
        let fault = trap.locate(&self.program.sources);
        let text = fault.to_string();
        self.tell(node, |observer, info| observer.report(info, Report::Fault(&text)));
        self.host.log(Level::Error, format_args!("{text}"));
        self.fault.get_or_insert_with(|| fault.into());
    }

    fn is_running(&self, node: &Node) -> bool {
        self.words[node.at] != 0
    }

    /// The word of a slot, by its position in the node's spec.
    fn slot(&mut self, node: &Node, index: usize) -> &mut u64 {
        &mut self.words[node.at + 1 + index]
    }

    fn is_due(&mut self, node: &Node) -> bool {
        self.host.now() >= Timestamp::from_micros(*self.slot(node, 0))
    }

    fn set_deadline(&mut self, node: &Node, micros: u64) {
        *self.slot(node, 0) = deadline(self.host.now(), micros).as_micros();
    }

    fn env(&mut self) -> Env<'_> {
        if self.program.layout.asks_context {
            let (board, context) = self.host.board_and_context();
            let context = Some(RefCell::new(context));
            return Env { board, globals: None, context, cells: self.cells, steps: &self.steps };
        }
        let (board, globals) = self.host.boards();
        Env { board, globals, context: None, cells: self.cells, steps: &self.steps }
    }

    fn micros(&mut self, duration: &Code) -> Done<u64> {
        if let Step::Constant(cell) = &duration.step
            && let Some(Some(constant)) = cell.downcast_ref::<Option<Duration>>()
        {
            return Ok(constant.micros());
        }
        match duration.ty.prim() {
            Some(_) => Ok(self.number(duration)?.micros()),
            None => self
                .env()
                .read(duration, |value| duration.sure(value.downcast_ref::<Duration>().map(|value| value.micros()))),
        }
    }

    fn number(&mut self, number: &Code) -> Done<f64> {
        Ok(self.env().scalar(number)?.float())
    }

    #[inline(never)]
    fn count(&mut self, count: &Code) -> Done<u32> {
        let count = if let Step::Scalar(literal) = count.step { literal } else { self.env().scalar(count)? };
        Ok(count.int().count())
    }
}
