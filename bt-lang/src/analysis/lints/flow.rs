//! Nodes that never run, and nodes that never end.

use std::collections::HashSet;

use crate::allow::Lint;
use crate::analysis::Finding;
use crate::analysis::calls::Gives;
use crate::analysis::forest::{Address, Forest, head};
use crate::ir::Outcome::{self, Failure, Success};
use crate::ir::{Loop, Node, Op, Pace, Precheck};

/// How much of a node's run can happen where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Never,
    FirstTick,
    Whole,
}

/// A walk down one tree.
struct Descent<'f, 'a> {
    forest: &'f Forest<'a>,
    position: usize,
    reached: Vec<&'a Node>,
    findings: Vec<Finding>,
}

/// The nodes of a tree that can run. Of each row of siblings that cannot, the first is reported.
pub(super) fn reached<'a>(forest: &Forest<'a>, position: usize, findings: &mut Vec<Finding>) -> Vec<&'a Node> {
    let mut descent = Descent { forest, position, reached: Vec::new(), findings: Vec::new() };
    descent.node(forest.node((position, 0)), Reach::Whole, false);
    if !descent.findings.is_empty() {
        // A behavior3 subtree is put in place at each use, and its nodes have the same place in all of them.
        let places: HashSet<_> = descent.reached.iter().map(|node| node.span).collect();
        findings.extend(descent.findings.into_iter().filter(|finding| !places.contains(&finding.owner)));
    }
    descent.reached
}

impl<'a> Descent<'_, 'a> {
    /// `is_asked` says that an `aki::` composite may ask the node whether it could run.
    fn node(&mut self, node: &'a Node, reach: Reach, is_asked: bool) {
        self.reached.push(node);
        let mut previous = None;
        let mut is_reported = false;
        for (index, child) in node.children.iter().enumerate() {
            let is_asked = matches!(node.op, Op::Prechecked { .. }) && index + 1 < node.children.len()
                || is_asked && (index == 0 || matches!(node.precheck, Precheck::All | Precheck::Any));
            let is_asked = is_asked && child.precheck != Precheck::Yes;
            let parts = if child.is_arm() { child.children.as_slice() } else { std::slice::from_ref(child) };
            for (place, part) in parts.iter().enumerate() {
                let own = self.reach_of(part, node, reach);
                if own != Reach::Never {
                    self.node(part, own, is_asked);
                    // In a switch, what stands between a case and its turn is the last test.
                    let decides = place == 0 && (index == 0 || !matches!(node.op, Op::IfElse | Op::Watchdog));
                    previous = if decides { Some((part, own)) } else { previous };
                    is_reported = false;
                } else if !is_asked && !std::mem::replace(&mut is_reported, true) {
                    // A condition that is asked has an effect, though it never runs.
                    let shown = if place == 0 { child } else { part };
                    self.findings.extend(self.never_runs(shown, part, node, previous));
                }
            }
        }
    }

    fn reach_of(&self, node: &Node, parent: &Node, of_parent: Reach) -> Reach {
        let part = self.forest.part((self.position, node.id));
        match of_parent {
            // A composite of the program's may tick a child several times in its own first tick.
            _ if matches!(parent.op, Op::User { .. }) => Reach::Whole,
            Reach::Whole if part.is_resumed => Reach::Whole,
            Reach::Whole if part.starts => Reach::FirstTick,
            Reach::FirstTick if part.starts_at_once => Reach::FirstTick,
            _ => Reach::Never,
        }
    }

    /// `shown` is `part`, or the arm that starts with it. `previous` is the node whose result would lead to it.
    fn never_runs(
        &self,
        shown: &Node,
        part: &Node,
        parent: &Node,
        previous: Option<(&Node, Reach)>,
    ) -> Option<Finding> {
        let outer = head(parent);
        let (cause, fix) = match (&parent.op, previous) {
            _ if self.forest.part((self.position, part.id)).starts => (
                format!("`{outer}` is halted after its first tick, and would start it on a later one"),
                "move what waits out of the node that halts it".into(),
            ),
            (Op::Loop(_), _) if negative_count(self.forest, (self.position, parent.id)).is_some() => return None,
            (Op::Parallel { .. }, _) => (
                format!("the children before it always decide `{outer}` on their first tick"),
                "move it before them, or remove it".into(),
            ),
            (_, Some((before, reach))) => {
                let ticks = self.forest.part((self.position, before.id)).ticks;
                let before = head(before);
                if reach == Reach::FirstTick && ticks.entry.running.is_possible() && has_more(ticks.entry, ticks.later)
                {
                    let fix = "under a reactive node, an earlier child that waits starts anew on each tick; use `Sequence` or `Selector`";
                    let fix =
                        if matches!(parent.op, Op::Reactive { .. }) { fix } else { "use a test that does not wait" };
                    (format!("`{before}` is halted after its first tick"), fix.into())
                } else {
                    let fix = format!("remove it, or change `{before}`");
                    (format!("`{before}` never {}", lacking(ticks.ever())), fix)
                }
            }
            _ => (format!("`{outer}` runs no round"), "raise the count, or remove both".into()),
        };
        Some(Finding::new(Lint::NeverRuns, shown.span, format!("`{}` can never run: {cause}", head(shown)), fix))
    }
}

/// Whether `later` ticks can end in a way that the `entry` cannot.
fn has_more(entry: Gives, later: Gives) -> bool {
    [Success, Failure].into_iter().any(|end| later[end].is_possible() && !entry[end].is_possible())
}

/// What a node never does, given that it lacks a result.
fn lacking(gives: Gives) -> &'static str {
    match (gives.success.is_possible(), gives.failure.is_possible()) {
        (false, false) => "ends",
        (false, true) => "succeeds",
        (true, _) => "fails",
    }
}

fn verb(outcome: Outcome) -> &'static str {
    if outcome == Success { "succeed" } else { "fail" }
}

/// A node that is there to reach an end, and cannot. `Forever`, and whatever holds one, mean to go on.
pub(super) fn never_ends(forest: &Forest<'_>, address: Address) -> Option<Finding> {
    let node = forest.node(address);
    let ever = forest.part(address).ticks.ever();
    let ticks_of = |child: &Node| forest.part((address.0, child.id)).ticks;
    let (goal, cause, fix) = match node.op {
        Op::Reactive { go_on, .. } if !ever[go_on].is_possible() => {
            // Each child could do its part, so only starting over stands in the way.
            node.children.iter().all(|child| ticks_of(child).ever()[go_on].is_possible()).then_some(())?;
            let mut waiting = node.children.iter().filter(|child| !ticks_of(child).entry[go_on].is_possible());
            let first = head(waiting.next()?);
            let second = head(waiting.next()?);
            let plain = if go_on == Success { "Sequence" } else { "Selector" };
            let cause = format!("each time `{second}` has started, `{first}` starts anew and halts it");
            (go_on, cause, format!("put the children that wait in a `{plain}`, which does not look back"))
        }
        Op::Loop(Loop { until: Some((last, Success)), limit: None, .. }) if !ever.success.is_possible() => {
            let child = &node.children[0];
            ticks_of(child).ever().ended().is_possible().then_some(())?;
            let cause = format!("it waits for `{}` to {}, which that never does", head(child), verb(last));
            (Success, cause, "change the child, or write `Forever` if that is what you mean".into())
        }
        _ => return None,
    };
    let what = if ever.ended().is_possible() { verb(goal) } else { "end" };
    Some(Finding::new(Lint::NeverEnds, node.span, format!("`{}` can never {what}: {cause}", head(node)), fix))
}

pub(super) fn negative_count(forest: &Forest<'_>, address: Address) -> Option<Finding> {
    let node = forest.node(address);
    let Op::Loop(Loop { limit: Some((count, _)), pace, .. }) = &node.op else { return None };
    forest.values(address.0).integer(&count.expr).filter(|&count| count < 0)?;
    let runs = if *pace == Pace::AfterResume { "one round" } else { "nothing" };
    let message = format!("a negative count is not endless: `{}` runs {runs}", head(node));
    let finding = Finding::new(Lint::NegativeCount, node.span, message, "for an endless loop, leave the count out");
    Some(finding.at(count.expr.span()))
}
