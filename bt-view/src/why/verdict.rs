//! Who is to blame for the way that a run ended.
//!
//! Most nodes hand on a child's result, and the blame with it. The others are known by name.

use std::borrow::Cow;
use std::sync::Arc;

use crate::outline::{Id, Outline};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    Success,
    Failure,
    Halted,
    /// An arm that its parent did not choose.
    PassedOver,
}

/// How one run of a node ended, and why.
#[derive(Debug)]
pub(super) struct Verdict {
    pub node: Id,
    pub end: End,
    /// The rest of a sentence that starts with the node's name.
    pub reason: Cow<'static, str>,
    /// The children's runs that bear on it, in the order that they ended.
    pub causes: Vec<Arc<Verdict>>,
    /// Whether the node decided for itself. If not, the last of its causes did.
    pub decided: bool,
}

impl Verdict {
    /// A node's own doing, with no causes.
    pub fn alone(node: Id, end: End, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { node, end, reason: reason.into(), causes: Vec::new(), decided: true }
    }

    pub fn decider(&self) -> &Self {
        let mut verdict = self;
        while let Some(cause) = verdict.causes.last().filter(|_| !verdict.decided) {
            verdict = cause;
        }
        verdict
    }
}

/// A run that has not ended.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    /// The latest run of each child, in the order that they ended.
    children: Vec<Arc<Verdict>>,
    /// The highest id among them, which spares a wide node a search for each child.
    furthest: Id,
    pub fault: Option<String>,
    /// In a `Check` of several clauses, the one that was false.
    pub false_clause: Option<String>,
    /// What a leaf returned in an `Err`.
    pub error: Option<String>,
    /// In a `Score`, its value in the latest contest, unless it was left out of that.
    pub score: Option<f64>,
    /// In a `ReactiveSwitch`, the position of the first child that this pass has not reached.
    pub unreached: usize,
}

impl Run {
    /// A child that starts again begins a new round or pass, so what came after it in the old one is void.
    pub fn child_entered(&mut self, child: Id) {
        if child <= self.furthest {
            self.children.retain(|verdict| verdict.node < child);
            self.furthest = child - 1;
        }
    }

    pub fn child_ended(&mut self, verdict: Arc<Verdict>) {
        if verdict.node <= self.furthest {
            self.children.retain(|earlier| earlier.node != verdict.node);
        }
        self.furthest = self.furthest.max(verdict.node);
        self.children.push(verdict);
    }

    pub fn judge(self, outline: &Outline, id: Id, end: End) -> Verdict {
        let node = &outline.nodes[id];
        let children = &self.children;
        let own =
            |reason: &'static str, causes| Verdict { node: id, end, reason: reason.into(), causes, decided: true };
        let handed_on = |reason, causes| Verdict { decided: false, ..own(reason, causes) };
        let ended = |end: End| children.iter().filter(|child| child.end == end).cloned().collect::<Vec<_>>();
        let (plain, failed) = match end {
            End::Success => ("succeeded", false),
            End::Failure | End::PassedOver => ("failed", true),
            End::Halted => return own("was halted", ended(End::Halted)),
        };
        if let Some(fault) = &self.fault {
            return Verdict::alone(id, end, format!("had a fault: {fault}"));
        } else if let Some(clause) = self.false_clause.as_ref().filter(|_| failed) {
            return Verdict::alone(id, end, format!("failed at `{clause}`"));
        } else if let Some(error) = self.error.as_ref().filter(|_| failed) {
            return Verdict::alone(id, end, format!("failed with the error `{error}`"));
        } else if node.children.is_empty() {
            return own(plain, Vec::new());
        }
        let last = children.iter().rfind(|child| child.end != End::Halted);
        let first = children.iter().find(|child| child.node == node.children[0]);
        match (node.name.as_str(), last) {
            ("Switch" | "ReactiveSwitch", _) if last.is_none_or(|last| outline.is_test(last.node)) => {
                let tests = ended(End::Failure);
                if node.name == "ReactiveSwitch" && tests.len() < node.children.len() {
                    own("matched no case, and passed over those that are spent or cooling", tests)
                } else {
                    own("matched no case", tests)
                }
            }
            ("ForceFailure", _) => own("always fails", children.clone()),
            ("ForceSuccess" | "aki::ReturnSuccess" | "behavior3::Parallel" | "behavior3::Once", _) if !failed => {
                own("always succeeds", children.clone())
            }
            ("Filter", _) if failed => own("kept no element", children.clone()),
            ("behavior3::Watchdog", _) if first.is_some_and(|test| test.end == End::Halted) => {
                own("has a test that was still running after its one tick", children.clone())
            }
            ("behavior3::Watchdog", _) if first.is_some_and(|test| test.end == End::Failure) => {
                handed_on("gave up its body", first.into_iter().cloned().collect())
            }
            ("Finally", Some(_)) => handed_on(plain, children[..1].to_vec()),
            ("Retry", Some(last)) if failed => handed_on("ran out of attempts", vec![last.clone()]),
            ("RepeatUntilSuccess" | "RepeatUntilFailure", Some(last)) if failed => {
                handed_on("ran out of rounds", vec![last.clone()])
            }
            ("Invert" | "UntilFailure" | "RepeatUntilFailure", Some(last)) => handed_on(plain, vec![last.clone()]),
            ("Selector" | "ReactiveSelector" | "aki::Selector", Some(_)) if failed => {
                handed_on("ran out of children", ended(end))
            }
            ("Parallel" | "Race" | "ReactiveParallel", Some(_)) => handed_on(plain, ended(end)),
            (_, Some(last)) if last.end == end => handed_on(plain, vec![last.clone()]),
            (_, Some(_)) => own(if failed { "chose to fail" } else { "chose to succeed" }, children.clone()),
            (name, None) => own(unaided(name, failed, !children.is_empty()), children.clone()),
        }
    }
}

/// Why this node would fail on entry, if it is one that a `ReactiveSwitch` looks at before a case's test.
pub(super) fn closed_gate(name: &str) -> Option<&'static str> {
    match name {
        "Cooldown" => Some("is cooling down"),
        "Once" | "behavior3::Once" => Some("has already run"),
        _ => None,
    }
}

/// Why a node ends that no child has given a result.
fn unaided(name: &str, failed: bool, halted_a_child: bool) -> &'static str {
    if let Some(reason) = closed_gate(name).filter(|_| failed) {
        return reason;
    }
    match (name, failed) {
        ("Timeout", true) => "ran out of time",
        ("With" | "behavior3::Delay" | "behavior3::Listen", true) => "got `None`",
        ("behavior3::Delay", false) => "set its timer",
        ("behavior3::Listen", false) => "began to listen",
        ("Retry", true) => "has no attempts",
        ("RandomChoice", true) => "has no positive weight",
        ("Best", true) => "has no score that is a number",
        ("ForEach", false) => "has an empty list",
        (_, true) if halted_a_child => "halted its child and failed",
        (_, false) if halted_a_child => "halted its child and succeeded",
        (_, true) => "failed without running a child",
        (_, false) => "succeeded without running a child",
    }
}
