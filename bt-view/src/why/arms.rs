//! What became of each `Case` and `Score`.
//!
//! An observer hears nothing of an arm, so that is worked out from what it hears of the arms' children.

use std::ops::Range;
use std::sync::Arc;

use super::Why;
use super::verdict::{End, Verdict, closed_gate};
use crate::outline::{Id, Kind};

/// Most scores are `f32`s, which as `f64`s would show digits that nobody wrote.
pub(crate) fn score_text(score: f64) -> String {
    let narrow = score as f32;
    let text = if f64::from(narrow) == score { format!("{narrow:?}") } else { format!("{score:?}") };
    text.strip_suffix(".0").unwrap_or(&text).into()
}

impl Why {
    /// `runner` starts `part`, which is its child or the child of one of its arms.
    pub(super) fn part_entered(&mut self, runner: Id, part: Id) {
        let outline = self.outline.clone();
        let siblings = &outline.nodes[runner].children;
        let arm = outline.arm(part);
        if let Some(arm) = arm {
            self.verdicts[arm] = None;
        }
        match (outline.nodes[runner].name.as_str(), arm) {
            ("Best", Some(winner)) => {
                let best = self.runs[winner].score.take();
                for &loser in siblings.iter().filter(|&&sibling| sibling != winner) {
                    let reason = match (best, self.runs[loser].score.take()) {
                        (Some(best), Some(own)) => {
                            format!("was chosen, with {} against {}", score_text(best), score_text(own))
                        }
                        // With `fallback`, an arm that has failed is not scored again, and that explanation stands.
                        (Some(_), None) => continue,
                        // An older recording has no scores.
                        (None, _) => "was chosen".into(),
                    };
                    self.pass_over(loser, Arc::new(Verdict::alone(winner, End::Success, reason)));
                }
            }
            ("ReactiveSwitch", _) if arm.is_none() || outline.is_test(part) => {
                let position = siblings.partition_point(|&sibling| sibling < arm.unwrap_or(part));
                let unreached = std::mem::replace(&mut self.runs[runner].unreached, position + 1);
                // To come to a child again is to have begun a new pass.
                let first = if position < unreached { 0 } else { unreached };
                self.pass_over_untested(runner, first..position);
            }
            _ => {}
        }
    }

    /// If the node that ended is in an arm, that arm hands its verdict on.
    pub(super) fn part_of_arm_ended(&mut self, part: &Arc<Verdict>) {
        let Some(arm) = self.outline.arm(part.node) else { return };
        match (self.outline.is_test(part.node), part.end) {
            (true, End::Failure) => self.pass_over(arm, part.clone()),
            (true, End::Success) => {
                // A match ends the pass.
                if let Some(switch) = self.outline.runner(arm) {
                    self.runs[switch].unreached = 0;
                }
            }
            (false, End::Failure) => self.hand_on(arm, End::Failure, "failed", part.clone()),
            // A body is halted after its case has been passed over, and that explanation stands.
            _ => {}
        }
    }

    /// A node has failed by its own decision. If it has arms, it has passed over them all.
    pub(super) fn chose_no_arm(&mut self, verdict: &mut Verdict, unreached: usize) {
        let outline = self.outline.clone();
        let node = &outline.nodes[verdict.node];
        let arms = node.children.iter().copied().filter(|&child| outline.nodes[child].role == Kind::Arm);
        match node.name.as_str() {
            "Best" => {
                for arm in arms {
                    self.verdicts[arm] = Some(Arc::new(Verdict::alone(arm, End::PassedOver, "is not a number")));
                }
            }
            "ReactiveSwitch" => {
                self.pass_over_untested(verdict.node, unreached..node.children.len());
                // The gates never ran, so they are not among the runs that the switch has seen.
                let of_arms = arms.filter_map(|arm| self.verdicts[arm].as_ref());
                verdict.causes = of_arms.flat_map(|arm| arm.causes.iter().cloned()).collect();
            }
            _ => {}
        }
    }

    /// A pass of `switch` has gone by the cases at these positions without a test, so their gates are closed.
    fn pass_over_untested(&mut self, switch: Id, positions: Range<usize>) {
        let outline = self.outline.clone();
        for &case in &outline.nodes[switch].children[positions] {
            let Some(&body) = outline.nodes[case].children.last() else { continue };
            if let Some(reason) = closed_gate(&outline.nodes[body].name) {
                self.pass_over(case, Arc::new(Verdict::alone(body, End::Failure, reason)));
            }
        }
    }

    fn pass_over(&mut self, arm: Id, cause: Arc<Verdict>) {
        self.hand_on(arm, End::PassedOver, "was passed over", cause);
    }

    fn hand_on(&mut self, arm: Id, end: End, reason: &'static str, cause: Arc<Verdict>) {
        let verdict = Verdict { causes: vec![cause], decided: false, ..Verdict::alone(arm, end, reason) };
        self.verdicts[arm] = Some(Arc::new(verdict));
    }
}
