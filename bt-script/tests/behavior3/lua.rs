//! The nodes and spellings that only the Lua runtime has.

use bt_core::prelude::*;
use bt_script::{Script, dictionary};
use serde_json::json;

use crate::game::{file, leaf, node, parent, run, show};

#[test]
fn wait_for_count_counts_the_ticks_after_its_first() {
    for (ticks, ends) in [(3, 3), (1, 1), (0, 1), (-2, 1)] {
        assert_eq!(run(&[node("WaitForCount", json!({"tick": ticks}), "", &[])]), format!("Success at {ends}"));
    }
}

#[test]
fn loop_runs_every_child_whatever_it_gives() {
    let mut off = show("name");
    off["disabled"] = true.into();
    let children = [leaf("JustFailure", ""), off, leaf("count", "> n"), leaf("Wait", "")];
    assert_eq!(run(&[node("Loop", json!({"count": 3}), "", &children), show("n")]), "n 3, Success at 3");
    assert_eq!(run(&[node("Loop", json!({}), "hp", &children[..3]), show("n")]), "n 7, Success at 0");
    assert_eq!(run(&[node("Loop", json!({"count": 3}), "", &children[1..2])]), "Success at 0");
}

#[test]
fn listen_hears_the_trees_own_events_by_their_lua_names() {
    let listen = |name, args, message: &str| node(name, args, "", &[node("Log", json!({"message": message}), "", &[])]);
    let steps = [
        listen("Listen", json!({"builtin": "afterRunTree"}), "ended"),
        listen("Listen", json!({"builtin": "afterRunTreeSuccess"}), "won"),
        listen("ListenTree", json!({"builtin": "afterRunFailure", "event": ""}), "lost"),
        listen("Listen", json!({"builtin": "afterRunTree", "event": "hit"}), "hit"),
        parent("AlwaysFail", &[show("hp")]),
    ];
    assert_eq!(run(&steps), "hp 7, ended, lost, Failure at 0");
}

#[test]
fn cmp_takes_its_first_bound() {
    let passes = |args, wiring| run(&[node("Cmp", args, wiring, &[])]) == "Success at 0";
    assert!(passes(json!({"gt": 6, "lt": 0}), "hp") && passes(json!({"value": "hp * 2", "eq": 14}), ""));
    assert!(!passes(json!({"le": 6}), "hp"));
}

#[test]
fn a_node_of_the_programs_comes_before_a_lua_name() {
    #[derive(Condition)]
    struct Not;
    impl<C> Check<C> for Not {
        fn check(&mut self, _: &mut C) -> bool {
            false
        }
    }
    dictionary! { Own { nodes: [Not] } }

    assert_eq!(run(&[parent("Not", &[parent("Inverter", &[parent("Not", &[show("hp")])])])]), "hp 7, Failure at 0");
    let script = Script::<(), Own>::parse("a.json", &file(&[leaf("Not", "")])).unwrap();
    assert_eq!(script.instance().tick(&mut (), &mut ()), Status::Failure);
}
