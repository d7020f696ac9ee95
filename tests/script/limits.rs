//! Scripts from strangers: past a limit there is a short error, even on a small stack.

use bt_core::Status::{Failure, Running, Success};
use bt_core::prelude::*;

use crate::game::{agent, parse};

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn assert_refused(text: &str, cause: &str) {
    let Err(error) = parse(text) else { panic!("no error for {cause:?}") };
    assert!(error.diagnostics().iter().any(|found| found.message.contains(cause)), "{error}");
    assert!(error.to_string().len() < 40_000);
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn what_is_too_deep_is_refused() {
    on_a_small_stack(|| {
        assert_refused(&nested("Invert<", "Fail", ">", 100_000), "limit of 100");
        assert_refused(&nested("Sequence[", "Fail", "]", 100_000), "limit of 256");
        assert_refused(&nested("tree A {", "Fail", "}", 200), "limit of 8");
        for (open, close) in [
            ("(", ")"),
            ("!", ""),
            ("", " || flag"),
            ("[", "]"),
            ("double(", ")"),
            ("", ".abs()"),
            ("if flag { flag } else ", ""),
        ] {
            assert_refused(&format!("Check({})", nested(open, "flag", close, 200)), "limit of 48");
        }
        assert_refused(&format!("let a: {} = None; Fail", nested("Vec<", "u8", ">", 50_000)), "do not have this type");
        let chain: String = (0..5_000).map(|n| format!("tree T{n} {{ Subtree< T{} > }}", n + 1)).collect();
        assert_refused(&format!("{chain} tree T5000 {{ Fail }}"), "limit of 128 levels");
    });
}

#[test]
fn the_deepest_tree_with_the_deepest_expression_runs() {
    on_a_small_stack(|| {
        let leaf = format!("Sequence[Check({} > 0), Listen::<Hit>< Fail >]", nested("[", "hp", "][0].max(1)", 15));
        for (open, close) in [
            ("Backwards[", "]"),
            ("With(let a: u8 = 1)<", ">"),
            ("ForEach(seen, => target)<", ">"),
            ("Best[Score(1)<", ">]"),
        ] {
            let levels = |depth: usize| depth / close.len();
            let inner = nested(open, &leaf, close, levels(96));
            let mut agent =
                agent(&format!("tree Inner {{ {inner} }} {}", nested(open, "Subtree< Inner >", close, levels(28))));
            assert_eq!(agent.tick(), Running);
            assert!(agent.with(|tree, keys, world| tree.send(&crate::game::Hit { damage: 1 }, keys, world)));
            agent.with(|tree, keys, world| tree.reset(keys, world));
        }
    });
}

#[test]
fn what_is_too_large_is_refused() {
    assert_refused(&" ".repeat(5 << 20), "limit of 4 MiB");
    assert_refused(&format!("Sequence[{}]", "Fail,".repeat(60_000)), "more nodes than the limit");
    assert_refused(&format!("Includes([{}], 1)", "1,".repeat(3_000)), "limit of 4096 tokens");
    let doubling: String =
        (0..40).map(|n| format!("tree T{n} {{ Sequence[Subtree< T{0} >, Subtree< T{0} >] }}", n + 1)).collect();
    assert_refused(&format!("{doubling} tree T40 {{ Fail }}"), "limit of 100000 nodes");
    assert_refused(&format!("{doubling} tree T40 {{ let a: Vec<u8> = vec![]; Fail }}"), "limit of 2048 lists");
    assert_eq!(parse(&format!("Sequence[{}]", "Oops,".repeat(1_000))).unwrap_err().diagnostics().len(), 50);
}

#[test]
fn a_tick_that_would_not_end_is_halted_and_cleans_up() {
    for endless in ["Repeat(4000000000, burst: true)< Succeed >", "Spin[Fail]"] {
        let mut agent = agent(&format!("Finally[Parallel[Walk(1, 9), {endless}], say(\"bye\")]"));
        assert_eq!(agent.tick(), Failure);
        assert!(agent.tree.take_fault().unwrap().message.contains("limit of 1000000 steps"));
        assert_eq!(agent.log[3..], ["halt 1", "stop", "bye! None"]);
        assert_eq!(format!("{:?}", agent.tree), "test { idle }");
    }
}

#[test]
fn a_list_cannot_grow_for_ever() {
    let mut agent = agent("Concat(numbers, numbers, => numbers)");
    assert_eq!((0..30).filter(|_| agent.tick() == Success).count(), 14);
    assert!(agent.tree.take_fault().unwrap().message.contains("limit of 256 KiB"));
    assert_eq!(agent.keys.numbers.len(), 3 << 14);
}
