//! `'label: Node`.

use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;

use crate::assert_refused;
use crate::game::*;

same!(
    observers_hear_the_labels_of_every_kind_of_node,
    ["'whole: Sequence: enter", "'走: Walk(1): enter", "'part: Subtree(Part): enter", "'whole: Wait(1s): enter"],
    tree Part { 'whole: Wait(1s) }
    'whole: Sequence[
        /// Attributes come first.
        #[disabled]
        'part: Fail,
        Switch['arm: Case['test: Check(hp > 0), Repeat(2)<'走: Walk(1)>]],
        'part: Subtree< Part >,
    ]
);

bt! { tree Resting for Keys in World<'_, '_> { 'rest: Sequence[Succeed, 'nap: Wait(1s)] } }

#[test]
fn labels_are_listed_and_shown_by_debug() {
    fn check<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect + std::fmt::Debug>(mut agent: Agent<T>) {
        let mut names = Vec::new();
        agent.tree.nodes(&mut |node| names.push(format!("{:?} {}", node.label(), node.name)));
        assert_eq!(names, ["Some(\"rest\") Sequence", "None Succeed", "Some(\"nap\") Wait"]);
        agent.tick();
        assert!(format!("{:?}", agent.tree).ends_with("{ 'rest: Sequence['nap: Wait(1s)] }"));
    }
    check(Agent::new(Resting::new()));
    check(agent(&Resting::new().source().to_string()));
}

#[test]
fn a_snapshot_opens_whatever_the_labels() {
    let mut plain = agent("Sequence['other: Succeed, Wait(1s)]");
    plain.tick();
    let saved = serde_json::to_string(&plain.tree.snapshot(Timestamp::ZERO)).unwrap();
    let mut labelled = Resting::new();
    labelled.restore(&mut serde_json::Deserializer::from_str(&saved), Timestamp::ZERO).unwrap();
    assert_eq!(serde_json::to_string(&labelled.snapshot(Timestamp::ZERO)).unwrap(), saved);
}

#[test]
fn mistakes_are_explained() {
    for (text, message) in [
        ("Sequence['a: Succeed, Invert< 'a: Fail >]", "the label `'a` is used twice in this tree"),
        ("'a Succeed", "a label is followed by `:`"),
        ("'a: 'b: Succeed", "a node has one label"),
        ("Sequence['a: #[disabled] Fail, Fail]", "a label stands directly before its node's name"),
        ("Sequence[Fail 'a: Fail]", "missing `,`"),
        ("tree T { Fail } Subtree< 'a: T >", "this names a tree, and is not a node"),
        (&format!("'{}: Fail", "a".repeat(256)), "this label is longer than the limit"),
    ] {
        assert_refused(text, message);
    }
}
