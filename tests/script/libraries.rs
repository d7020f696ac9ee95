//! Files with many trees and aliases, of which few are used.

use bt_core::prelude::*;

use crate::game::{agent, parse};

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn causes(text: &str) -> Vec<String> {
    parse(text).unwrap_err().diagnostics().iter().map(|found| found.message.clone()).collect()
}

#[test]
fn trees_that_do_not_run_count_toward_no_limit() {
    let lists = numbered(2_100, |n| format!("tree T{n} {{ let seen: Vec<u8> = Vec::new(); Succeed }}"));
    let chain = numbered(200, |n| format!("tree T{n} {{ Subtree< T{} > }}", n + 1)) + "tree T200 { Fail }";
    let doubling = numbered(40, |n| format!("tree T{n} {{ Sequence[Subtree< T{0} >, Subtree< T{0} >] }}", n + 1));
    let texts = numbered(20, |n| format!("tree T{n} {{ say(\"\", \"{n}{}\") }}", "a".repeat(60_000)));
    for library in [lists, chain, doubling + "tree T40 { Fail }", texts] {
        assert_eq!(agent(&format!("{library} say(\"hi\", \"?\")")).tick(), Status::Success);
    }
}

#[test]
fn trees_that_do_not_run_are_still_checked() {
    let foreign = "tree Far for Other { Check(nope) }";
    assert!(parse(&format!("{foreign} Fail")).is_ok());
    assert_eq!(causes(&format!("{foreign} tree Near {{ Subtree< Far > }} Fail")), ["the blackboard has no key `nope`"]);

    let text = |leaf: &str, root: &str| {
        let user = "tree User { ReactiveSwitch[Case[Outer(1), Fail]] }";
        format!("{user} tree Outer(n: i32) {{ Invert< Inner(n) > }} tree Inner(n: i32) {{ {leaf} }} {root}")
    };
    for root in ["Fail", "Inner(1)", "Outer(1)"] {
        parse(&text("is_hurt(n)", root)).unwrap();
        assert_eq!(
            causes(&text("Walk(1)", root)),
            ["`Outer` is not a condition, so it cannot be a `ReactiveSwitch` test"]
        );
    }
}

#[test]
fn every_tree_shares_the_aliases() {
    // A copy for each tree would be a hundred million aliases.
    let aliases = numbered(10_000, |n| format!("alias A{n} = Succeed;"));
    let trees = numbered(10_000, |n| format!("tree T{n} {{ A{n} }}"));
    assert_eq!(agent(&format!("{aliases} {trees} Subtree< T9999 >")).tick(), Status::Success);
}

#[test]
fn an_alias_reaches_only_the_trees_beside_and_below_it() {
    let text = "alias A = Succeed; tree Outer { alias B = A; tree Inner { B } Subtree< Inner > }";
    assert_eq!(agent(&format!("{text} Subtree< Outer >")).tick(), Status::Success);
    assert_eq!(causes(&format!("{text} B")), ["the dictionary has no node `B`"]);
    assert_eq!(causes("alias A = Fail; tree T { alias A = Succeed; A } A"), ["the alias `A` is declared twice"]);

    let twice = |other: &str| {
        format!("tree P {{ alias A = Fail; tree T {{ A }} A }} tree Q {{ alias A = {other}; tree T {{ A }} A }} Fail")
    };
    parse(&twice("Fail")).unwrap();
    assert_eq!(causes(&twice("Succeed")), ["the tree `T` is declared twice"]);
}

#[test]
fn a_compiled_tree_prints_the_aliases_that_it_inherits() {
    bt! {
        alias Yes = Succeed;
        tree Plain for () { Yes }
        tree Keyed for () { alias No = Fail; Selector[No, Yes] }
    }
    assert_eq!(Plain::new().source().to_string(), "alias Yes = Succeed;\n\nYes\n");
    assert_eq!(Keyed::new().source().to_string(), "alias Yes = Succeed;\nalias No = Fail;\n\nSelector[No, Yes]\n");
}
