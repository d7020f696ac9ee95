//! Two branches of a parallel that write one key.

use std::collections::{BTreeMap, HashSet};

use super::walk::{Visit, Walker};
use crate::allow::Lint;
use crate::analysis::forest::{Address, Forest, head};
use crate::analysis::{Finding, operands};
use crate::ir::{Data, KeyRef, NodeId, Op, Operand};

/// The most tokens of a place that is compared. Each of its prefixes is looked up.
const MAX_TOKENS: usize = 32;

/// Tells keys of one name apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Owner {
    Board,
    Globals,
    /// The tree that has the parallel.
    Tree,
    With(NodeId),
}

/// A key or a part of one, as the tokens of `pose.x`.
type Place<'a> = (Owner, Vec<&'a str>);

pub(super) fn parallel_writes(walker: &mut Walker<'_, '_>, address: Address) -> Vec<Finding> {
    let forest = walker.forest;
    let parallel = forest.node(address);
    if !matches!(parallel.op, Op::Parallel { .. } | Op::ReactiveParallel) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    let mut reported = HashSet::new();
    let mut earlier: BTreeMap<Place<'_>, Visit> = BTreeMap::new();
    for branch in parallel.children.iter().map(|child| (address.0, child.id)).filter(|&at| forest.part(at).starts) {
        let mut own = Vec::new();
        // A detached child runs outside the tick of its branch.
        for visit in walker.below(branch, |parent, part| part.starts && !matches!(parent.op, Op::Detached(_))) {
            own.extend(places(forest, visit.address, address.0).into_iter().map(|place| (place, visit)));
        }
        for (place, visit) in &own {
            let Some(other) = overlapping(&earlier, place) else { continue };
            let key = place.1[0];
            if reported.insert((place.0, key)) {
                let [first, second] = [other, visit].map(|visit| forest.node((address.0, visit.through)));
                let message = format!(
                    "`{}` writes `{key}`, and so does `{}` in another branch of this `{}`",
                    head(second),
                    head(first),
                    parallel.name
                );
                let fix = "give each branch a key of its own, or run them in turn";
                findings.push(Finding::new(Lint::ParallelWrites, second.span, message, fix));
            }
        }
        own.into_iter().for_each(|(place, visit)| _ = earlier.entry(place).or_insert(visit));
    }
    findings
}

/// The writer of `place`, of a part of it, or of something that it is a part of.
fn overlapping<'m, 'a>(written: &'m BTreeMap<Place<'a>, Visit>, place: &Place<'a>) -> Option<&'m Visit> {
    let (owner, tokens) = place;
    let next = written.range(place..).next();
    let part = next.filter(|((other, longer), _)| other == owner && longer.starts_with(tokens));
    let whole = || (1..tokens.len()).find_map(|length| written.get(&(*owner, tokens[..length].to_vec())));
    part.map(|(_, visit)| visit).or_else(whole)
}

/// What a node writes, of the keys that the tree at `position` can name.
fn places<'a>(forest: &Forest<'a>, address: Address, position: usize) -> Vec<Place<'a>> {
    let op = &forest.node(address).op;
    let globals = &forest.trees[address.0].tree.lowered.globals;
    let words = |operand: &'a Operand| operand.expr.0.iter().map(|token| token.name());
    let place = |operand: &'a Operand| {
        let owner = match operand.keys.first().filter(|(at, _)| *at == 0)?.1 {
            KeyRef::Board => Owner::Board,
            // One with a first value may be private.
            KeyRef::Global(index) if globals[index].value.is_none() => Owner::Globals,
            _ if address.0 != position => return None,
            KeyRef::Bound(with, _) => Owner::With(with),
            _ => Owner::Tree,
        };
        let mut tokens: Vec<&str> = words(operand).collect();
        if let Op::Data(Data::MapSet { key, .. }) = op {
            tokens.extend(["["].into_iter().chain(words(key)).chain(["]"]));
        }
        (tokens.len() <= MAX_TOKENS).then_some((owner, tokens))
    };
    operands::written(op).into_iter().filter_map(place).collect()
}
