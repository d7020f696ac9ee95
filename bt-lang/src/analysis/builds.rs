//! The `bt!` blocks of a Rust file, in every build that their `#[cfg]`s tell apart.
//!
//! A lint counts if it holds in each build that has its node, and a bound is the highest of any build.

use std::collections::{BTreeMap, HashSet};

use super::forest::Forest;
use super::marks::Marks;
use super::{Bound, Finding, MAX_FINDINGS, Program, Report, lints};
use crate::allow::Lint;
use crate::ast::{Body, Name};
use crate::module::{Module, Roots, Tree};
use crate::token::Span;
use crate::{Errors, cfg};

/// Distinct `cfg` options in one file. Each doubles the work.
pub const MAX_OPTIONS: usize = 8;

/// What a block without a name is called.
const BARE_NAME: &str = "bt!";

/// Checks and analyses `blocks`, whose includes are in place. `None` if they have more than [`MAX_OPTIONS`], and so were
/// checked only with all those set.
///
/// Some options rule each other out. So a block's mistakes count only if no build is free of them.
pub fn blocks(blocks: &[Body], program: &Program, errors: &mut Errors) -> Option<Report> {
    let options = options(blocks);
    let is_complete = options.len() <= MAX_OPTIONS;
    let mut tally = Tally::default();
    let mut mistakes: Vec<Option<Errors>> = vec![None; blocks.len()];
    // A bit of `unset` for each option that is off.
    for unset in 0..if is_complete { 1_u32 << options.len() } else { 1 } {
        let is_set = |option: &str| options.get(option).is_some_and(|&bit| unset.unbounded_shr(bit) & 1 == 0);
        let mut roots = Vec::new();
        let mut unknown = Vec::new();
        tally.marks.build = unset;
        for (block, mistakes) in blocks.iter().zip(&mut mistakes) {
            let mut found = Errors::default();
            let body = configured(block, &mut |option| is_set(option), &mut found);
            let trees = lowered(body.clone(), block.is_bare_tree(), &mut found);
            if found.is_empty() {
                unknown.extend(tally.marks.read(&body));
                roots.push(trees);
            }
            if found.is_empty() || mistakes.is_none() {
                *mistakes = Some(found);
            }
        }
        tally.add(&Forest::new(&roots, program), BARE_NAME, unknown);
    }
    mistakes.into_iter().flatten().flat_map(Errors::into_sorted).for_each(|error| errors.push(error));
    if !errors.is_empty() {
        return Some(Report::default());
    }
    is_complete.then(|| tally.report(blocks.iter().flat_map(lints::unused::in_block).collect()))
}

/// Each option in `blocks`, and its number.
fn options(blocks: &[Body]) -> BTreeMap<String, u32> {
    let mut options = BTreeMap::new();
    let mut note = |option: &str| {
        let next = options.len() as u32;
        options.entry(option.to_owned()).or_insert(next);
        true
    };
    blocks.iter().for_each(|block| drop(configured(block, &mut note, &mut Errors::default())));
    options
}

fn configured(block: &Body, is_set: &mut dyn FnMut(&str) -> bool, errors: &mut Errors) -> Body {
    let mut body = block.clone();
    let mut holds = |predicate: &_| cfg::holds_with(predicate, &mut |option| is_set(&option.to_string()), 0);
    cfg::configure(&mut body, &mut holds, errors);
    body
}

fn lowered(body: Body, is_bare: bool, errors: &mut Errors) -> Vec<Tree> {
    if !is_bare && body.trees().next().is_none() {
        return Vec::new();
    }
    let name = Name::new(BARE_NAME, body.extent.0);
    Module::build(body, Roots::Every(name), errors).roots
}

/// What the builds so far have given.
#[derive(Default)]
pub(super) struct Tally {
    pub marks: Marks,
    /// By place, each with the number of builds in which it holds.
    findings: BTreeMap<(Span, Lint), (Finding, u32)>,
    bounds: BTreeMap<Span, Bound>,
}

impl Tally {
    /// Adds one build, with the findings that `others` have made in it.
    pub fn add(&mut self, forest: &Forest<'_>, bare_name: &str, others: Vec<Finding>) {
        let mut seen = HashSet::new();
        for finding in lints::of(forest).into_iter().chain(others) {
            let place = (finding.said.span, finding.lint);
            if seen.insert(place) {
                self.findings.entry(place).or_insert((finding, 0)).1 += 1;
            }
        }
        let height = |bound: &Bound| bound.leaf_calls.as_ref().map_or(u128::MAX, |&calls| calls.into());
        for bound in forest.bounds(bare_name) {
            if self.bounds.get(&bound.span).is_none_or(|highest| height(highest) < height(&bound)) {
                self.bounds.insert(bound.span, bound);
            }
        }
    }

    /// `unused` holds for all builds at once.
    pub fn report(self, unused: Vec<Finding>) -> Report {
        let marks = &self.marks;
        let in_all = self.findings.into_values().filter(|(finding, builds)| *builds >= marks.builds(finding));
        let unused = unused.into_iter().filter(|finding| marks.builds(finding) > 0);
        let mut findings: Vec<Finding> = in_all.map(|(finding, _)| finding).chain(unused).collect();
        findings.retain(|finding| !marks.allows(finding));
        findings.sort_by_key(|finding| (finding.said.span, finding.lint));
        findings.truncate(MAX_FINDINGS);
        Report { findings, bounds: self.bounds.into_values().collect() }
    }
}
