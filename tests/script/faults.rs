//! Where a compiled tree would panic, a script halts and fails the node.

use bt_core::Status::{Failure, Running, Success};

use crate::game::agent;

#[test]
fn each_fault_fails_its_node_and_names_its_place() {
    for (node, fault) in [
        ("Let(small + 100, => small)", "2:5: this arithmetic overflows `u8`"),
        ("Check(1 / (hp - 7) > 0)", "2:7: this divides by zero"),
        ("Check(i32::MIN % (6 - hp) > 0)", "2:7: this arithmetic overflows `i32`"),
        ("Check(hp << small > 0)", "2:7: this arithmetic overflows `i32`"),
        ("Walk(trio[3])", "2:6: the index is 3, but the length is 3"),
        ("Let(1, => numbers[9])", "2:11: the index is 9, but the length is 3"),
        ("Check(target.unwrap().0 > 0)", "2:7: this unwraps `None`"),
        ("Check(ammo[&name] > 0)", "2:7: the map has no such entry"),
        ("Wait(Duration::from_secs_f64(exact))", "2:6: a `Duration` cannot be negative, NaN or that long"),
        ("Assert(\"no\", panic: true)< Fail >", "2:1: assertion failed: no"),
        (
            "Backwards(1)[Fail]",
            "2:1: the composite `Backwards` asked for child 1, but its children are numbered 0 to 0",
        ),
    ] {
        let mut agent = agent(&format!("Invert<\n{node}>"));
        assert_eq!(agent.tick(), Success, "{node}");
        assert_eq!(agent.tree.take_fault().unwrap().to_string(), format!("test.bt:{fault}"));
        assert_eq!(agent.log, [format!("Error test.bt:{fault}")]);
        assert_eq!(agent.tree.take_fault(), None);
    }
}

#[test]
fn an_action_whose_argument_faults_in_mid_run_still_ends_once() {
    let mut agent = agent("Walk(trio[hp as usize - 5], ticks: 9)");
    assert_eq!(agent.tick(), Running);
    agent.keys.hp = 0;
    assert_eq!(agent.tick(), Failure);
    assert_eq!(agent.log[3..], ["halt 3", "stop"]);
}

#[test]
fn a_fault_in_a_parent_halts_its_children() {
    let mut agent = agent("Best[Score(10 / hp)< Finally[Walk(1, 9), say(\"bye\")] >]");
    assert_eq!(agent.tick(), Running);
    agent.keys.hp = 0;
    assert_eq!(agent.tick(), Failure);
    assert_eq!(agent.log[3..], ["halt 1", "stop", "bye! None"]);
}
