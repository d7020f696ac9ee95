//! Finding a node's result from the keys alone.
//!
//! Most of a reactive tree's tick goes to branches that fail at their first `Check`. A node's screen is the tests that
//! starting it would make before it does anything else, as a list of clauses that jump forwards. If they reach a result,
//! and no observer is to hear of it, the node need not be ticked: it would store nothing and change nothing.

use std::sync::Arc;

use bt_core::Status;

use super::node::{Data, Node, Op};
use crate::expr::code::{Code, Step};
use crate::expr::eval::Board;
use crate::expr::term::{Readable, Term};

/// A parent copies its children's clauses, so this keeps loading linear.
const MAX_CLAUSES: usize = 24;

/// A screen that does not decide is work that no step pays for, and each ancestor repeats it. So a parent copies only
/// what takes at most this many steps.
const MAX_COPIED_COST: i64 = 128;

// Where a clause may jump, besides to a later one.
const SUCCESS: u8 = u8::MAX;
const FAILURE: u8 = u8::MAX - 1;
/// The node must be ticked after all.
const UNDECIDED: u8 = u8::MAX - 2;

/// It is empty for a node that does not begin with a test.
#[derive(Default)]
pub(crate) struct Screen(Box<[Clause]>);

/// Tests whether a value is in a range.
#[derive(Clone)]
struct Clause {
    /// The value, unless it is the blackboard's `key`.
    term: Option<Arc<Term>>,
    key: usize,
    low: f64,
    high: f64,
    /// The steps of the nodes that begin here.
    cost: i64,
    if_inside: u8,
    if_outside: u8,
}

/// What the screens of a run of siblings gave.
#[derive(Clone, Copy, Default)]
pub(crate) struct Screened {
    /// How many gave the result on which their parent goes on.
    pub passed: u32,
    /// Whether the next gave the other result.
    pub is_decided: bool,
    /// The steps that ticking all these would have taken.
    pub cost: i64,
}

impl Screen {
    /// For a node whose children have theirs.
    pub fn of(node: &Node) -> Self {
        let of_child = || node.children.first().map(|child| child.screen.copy_for_parent()).unwrap_or_default();
        let mut clauses = match &node.op {
            Op::Data(data) => {
                let Data::Check(test) = &**data else { return Self::default() };
                clauses_of(test)
            }
            Op::Chain { go_on } | Op::Reactive { go_on } => {
                in_turn(node.children.iter().map(|child| child.screen.copy_for_parent()), exit(*go_on))
            }
            Op::Map { success, failure } => mapped(of_child(), exit(*success), exit(*failure)),
            Op::Tree(tree) if tree.is_plain() => of_child(),
            _ => Vec::new(),
        };
        if let Some(first) = clauses.first_mut() {
            first.cost += node.cost;
        }
        Self(clauses.into())
    }

    fn copy_for_parent(&self) -> Vec<Clause> {
        let cost: i64 = self.0.iter().map(|clause| clause.cost).sum();
        if cost <= MAX_COPIED_COST { self.0.to_vec() } else { Vec::new() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Screens `nodes` in turn, while they are idle, give `go_on`, and fit in `steps`: only a tick finds the node at which
/// those run out. `board` is the one in `keys`, with its type known.
#[inline(always)]
pub(crate) fn screen(
    nodes: &[Node],
    go_on: Status,
    steps: i64,
    words: &[u64],
    board: &impl Board,
    keys: &Readable<'_>,
) -> Screened {
    let passing_exit = usize::from(exit(go_on));
    let mut screened = Screened::default();
    for node in nodes {
        if words[node.at] != 0 {
            break;
        }
        let mut next = 0;
        let mut cost = screened.cost;
        while let Some(clause) = node.screen.0.get(next) {
            let value = match &clause.term {
                None => board.number(clause.key),
                Some(term) => term.value(keys),
            };
            let Some(value) = value else { return screened };
            cost += clause.cost;
            next =
                if clause.low <= value && value <= clause.high { clause.if_inside } else { clause.if_outside }.into();
        }
        if cost > steps {
            break;
        }
        if next != passing_exit {
            return if next >= FAILURE.into() { Screened { is_decided: true, cost, ..screened } } else { screened };
        }
        screened.passed += 1;
        screened.cost = cost;
    }
    screened
}

fn exit(status: Status) -> u8 {
    match status {
        Status::Success => SUCCESS,
        Status::Failure => FAILURE,
        Status::Running => UNDECIDED,
    }
}

fn redirect(clauses: &mut [Clause], target: impl Fn(u8) -> u8) {
    for clause in clauses {
        clause.if_inside = target(clause.if_inside);
        clause.if_outside = target(clause.if_outside);
    }
}

fn mapped(mut clauses: Vec<Clause>, success: u8, failure: u8) -> Vec<Clause> {
    redirect(&mut clauses, |target| match target {
        SUCCESS => success,
        FAILURE => failure,
        other => other,
    });
    clauses
}

/// Joins `parts`, so that each follows the exit `go_on` of the one before.
fn in_turn(parts: impl Iterator<Item = Vec<Clause>>, go_on: u8) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for mut part in parts {
        let is_usable = !part.is_empty() && clauses.len() + part.len() <= MAX_CLAUSES;
        let start = if is_usable { clauses.len() as u8 } else { UNDECIDED };
        redirect(&mut clauses, |target| if target == go_on { start } else { target });
        if !is_usable {
            break;
        }
        redirect(&mut part, |target| if target < UNDECIDED { start + target } else { target });
        clauses.append(&mut part);
    }
    clauses
}

fn clauses_of(test: &Code) -> Vec<Clause> {
    match test.step {
        Step::And => in_turn(test.parts.iter().map(clauses_of), SUCCESS),
        Step::Or => in_turn(test.parts.iter().map(clauses_of), FAILURE),
        Step::Not => mapped(clauses_of(&test.parts[0]), FAILURE, SUCCESS),
        _ => Term::of(test).map(Clause::of).into_iter().collect(),
    }
}

impl Clause {
    fn of(test: Term) -> Self {
        match test {
            Term::Compare(parts, results @ [less, equal, greater, unordered]) => match *parts {
                [value, Term::Constant(limit)] if limit.is_finite() => Self::comparing(value, limit, results),
                [Term::Constant(limit), value] if limit.is_finite() => {
                    Self::comparing(value, limit, [greater, equal, less, unordered])
                }
                parts => Self::within(Term::Compare(parts.into(), results), 1.0, 1.0),
            },
            test => Self::within(test, 1.0, 1.0),
        }
    }

    fn comparing(value: Term, limit: f64, [less, equal, greater, unordered]: [bool; 4]) -> Self {
        // Only `!=` holds for NaN, which is in no range.
        if unordered {
            return Self { if_inside: FAILURE, if_outside: SUCCESS, ..Self::within(value, limit, limit) };
        }
        let (least_above, greatest_below) = if equal { (limit, limit) } else { (limit.next_up(), limit.next_down()) };
        let low = if less { f64::NEG_INFINITY } else { least_above };
        let high = if greater { f64::INFINITY } else { greatest_below };
        Self::within(value, low, high)
    }

    fn within(value: Term, low: f64, high: f64) -> Self {
        let (term, key) = if let Term::Key(key) = value { (None, key) } else { (Some(value.into()), 0) };
        Self { term, key, low, high, cost: 0, if_inside: SUCCESS, if_outside: FAILURE }
    }
}
