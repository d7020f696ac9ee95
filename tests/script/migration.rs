//! A patch edits a tree, and a saved game keeps all that still has a place.

use bt_core::__private::edits::fingerprint::Hash;
use bt_core::prelude::*;
use bt_core::snapshot::{RestoreError, SavedTree, Snapshot};
use bt_script::{Script, dictionary};

#[derive(Default)]
pub struct Stage {
    pub seconds: u64,
    pub said: Vec<String>,
}

impl Clock for Stage {
    fn now(&self) -> Timestamp {
        Timestamp::from_secs(self.seconds)
    }
}

#[action]
pub fn say(what: &'static str, cx: &mut Stage) {
    cx.said.push(what.into());
}

#[action]
pub fn count(number: i64, cx: &mut Stage) {
    cx.said.push(number.to_string());
}

/// Runs for ever, and says how far it has come.
#[derive(Action)]
pub struct Walk {
    to: &'static str,
    #[bt(state)]
    steps: u32,
}

impl Tick<Stage> for Walk {
    fn tick(&mut self, stage: &mut Stage) -> Status {
        self.steps += 1;
        stage.said.push(format!("{} {}", self.to, self.steps));
        Status::Running
    }

    fn halt(&mut self, stage: &mut Stage) {
        stage.said.push(format!("{} halts", self.to));
    }
}

/// Passes on only the ticks of even seconds.
#[derive(Decorator)]
pub struct EvenSeconds;

impl Decorate<Stage> for EvenSeconds {
    fn before(&mut self, stage: &mut Stage) -> Option<Status> {
        (stage.seconds % 2 == 1).then_some(Status::Running)
    }
}

bt! { pub tree Listed() { Sequence[Once< say("listed") >, Walk("within")] } }

dictionary! { pub Nodes { nodes: [say, count, Walk, EvenSeconds, Listed], context: [Clock] } }

fn load(text: &str) -> impl Tree<(), Stage> + Snapshot + use<> {
    Script::<(), Nodes>::parse("patched.bt", text).unwrap_or_else(|error| panic!("{error}")).instance()
}

/// What is lost of two ticks of `old`, and what `new` then says in three, from second 10 on.
fn patch_trees(mut old: impl Tree<(), Stage> + Snapshot, mut new: impl Tree<(), Stage> + Snapshot) -> [String; 2] {
    (0..2).for_each(|_| _ = old.tick(&mut (), &mut Stage::default()));
    let saved = postcard::to_stdvec(&old.keyed_snapshot(Timestamp::ZERO)).unwrap();
    let lost = new.migrate(&mut postcard::Deserializer::from_bytes(&saved), Timestamp::ZERO).unwrap();
    let mut stage = Stage { seconds: 10, said: Vec::new() };
    (0..3).for_each(|_| _ = new.tick(&mut (), &mut stage));
    [lost.to_string(), stage.said.join(", ")]
}

fn patch(old: &str, new: &str) -> [String; 2] {
    patch_trees(load(old), load(new))
}

bt! {
    tree First { Selector[Once< say("reward") >, Sequence[say("set out"), Wait(10s), say("arrive")]] }
    tree Tuned { Selector[Once< say("reward") >, Sequence[say("set out"), Wait(99s), say("arrive")]] }
    tree Grown { Selector[Once< say("hello") >, Once< say("reward") >, Sequence[say("set out"), Wait(10s), say("arrive")]] }
    tree Cut { Selector[Once< say("reward") >, say("idle")] }
}

#[test]
fn a_compiled_tree_keeps_its_memory_and_its_wait() {
    assert_eq!(patch_trees(First::new(), Tuned::new()), ["nothing", "arrive, set out"]);
    assert_eq!(patch_trees(First::new(), Grown::new()), ["nothing", "arrive, hello, set out"]);
    assert_eq!(patch_trees(First::new(), Cut::new()), ["the run of `Wait(10s)`", "idle, idle, idle"]);
}

#[test]
fn restore_stays_strict_and_a_compact_snapshot_migrates_only_unedited() {
    let now = Timestamp::ZERO;
    let keyed = serde_json::to_string(&First::new().keyed_snapshot(now)).unwrap();
    let compact = serde_json::to_string(&First::new().snapshot(now)).unwrap();
    let json = serde_json::Deserializer::from_str;
    assert!(matches!(Tuned::new().restore(&mut json(&keyed), now), Err(RestoreError::OtherTree)));
    assert!(matches!(Tuned::new().migrate(&mut json(&compact), now), Err(RestoreError::OtherTree)));
    assert!(First::new().migrate(&mut json(&compact), now).unwrap().is_empty());
}

#[test]
fn a_saved_tree_is_stored_as_a_keyed_snapshot_and_migrates_as_one() {
    let now = Timestamp::ZERO;
    let mut first = First::new();
    (0..2).for_each(|_| _ = first.tick(&mut (), &mut Stage::default()));
    let file = (SavedTree::of(&first, now).unwrap(), 7_u8);
    let json = serde_json::to_string(&file).unwrap();
    let bytes = postcard::to_stdvec(&file).unwrap();
    assert_eq!(json, serde_json::to_string(&(first.keyed_snapshot(now), 7)).unwrap());
    assert_eq!(bytes, postcard::to_stdvec(&(first.keyed_snapshot(now), 7_u8)).unwrap());
    assert_eq!(serde_json::from_str::<(SavedTree, u8)>(&json).unwrap(), file);
    assert_eq!(postcard::from_bytes::<(SavedTree, u8)>(&bytes).unwrap(), file);

    assert_eq!(file.0.migrate(&mut Cut::new(), now).unwrap().to_string(), "the run of `Wait(10s)`");
    let mut script = load(&Tuned::new().source().to_string());
    assert!(file.0.migrate(&mut script, now).unwrap().is_empty());
    assert_eq!(script.next_tick(&mut (), &mut Stage::default()), Wake::At(Timestamp::from_secs(10)));
}

#[test]
fn a_saved_tree_that_is_not_whole_or_not_keyed_is_refused() {
    let now = Timestamp::ZERO;
    let read = |json: &str| serde_json::from_str::<SavedTree>(json).map_err(|error| error.to_string());
    let compact = serde_json::to_string(&First::new().snapshot(now)).unwrap();
    assert!(read(&compact).unwrap_err().contains("is compact"));
    assert!(read("[4, 0]").unwrap_err().contains("has version 4"));
    assert!(read("[3, 0, 0]").unwrap_err().contains("is damaged"));

    let keyed = serde_json::to_string(&First::new().keyed_snapshot(now)).unwrap();
    let tampered = read(&keyed.replace("10s", "11s")).unwrap();
    assert_eq!(tampered.migrate(&mut First::new(), now).unwrap_err(), RestoreError::Damaged);
}

#[test]
fn a_label_outlasts_any_edit_and_another_label_is_another_node() {
    let old = r#"Selector['gift: Once< say("reward") >, say("idle")]"#;
    let moved = r#"Selector[Invert< Invert< 'gift: Once< Sequence[say("gold")] > > >, say("idle")]"#;
    assert_eq!(patch(old, moved), ["nothing", "idle, idle, idle"]);
    assert_eq!(patch(old, &old.replace("'gift", "'prize")), ["the memory of `'gift: Once`", "reward, idle, idle"]);
    assert_eq!(patch(old, &old.replace("'gift: ", ""))[0], "nothing");
    assert_eq!(patch(&old.replace("'gift: ", ""), old)[0], "nothing");
}

#[test]
fn state_in_doubt_goes_to_no_other_node() {
    let old = r#"Selector[Once< say("a") >, Once< say("b") >, Succeed]"#;
    assert_eq!(patch(old, &old.replace("\"b\"", "\"c\"")), ["the memory of `Once` over `say(\"b\")`", "c"]);
    assert_eq!(patch(old, r#"Selector[Once< say("b") >, Once< say("c") >, Once< say("a") >]"#), ["nothing", "c"]);
    let twins = r#"Selector[Once< say("a") >, Once< say("a") >]"#;
    assert_eq!(patch(twins, &twins.replace('[', r#"[Once< say("a") >, "#))[1], "a, a, a");
    assert_eq!(patch(twins, &format!("Invert< {twins} >")), ["nothing", ""]);
}

#[test]
fn one_wait_of_several_can_be_tuned() {
    let old = r#"Sequence[Wait(9s), say("a"), Wait(9s), say("b"), Wait(5s)]"#;
    assert_eq!(patch(old, &old.replacen("9s", "60s", 1)), ["nothing", "a"]);
    assert_eq!(patch(old, &old.replace("9s", "60s")), ["the run of `Wait(9s)`", ""]);
}

#[test]
fn a_run_does_not_go_to_a_node_of_its_kind_in_another_branch() {
    let old = r#"Selector['trade: Sequence[Check(1 > 0), Wait(1h), say("sell")]]"#;
    let new =
        r#"Selector['dead: Sequence[Check(1 == 0), Wait(3s), Fail], 'trade: Sequence[Check(1 > 0), say("sell")]]"#;
    let started_over = ["the run of `Wait(1h)`", "sell, sell, sell"];
    assert_eq!(patch(old, new), started_over);
    let unlabelled = |text: &str| text.replace("'trade: ", "").replace("'dead: ", "");
    assert_eq!(patch(&unlabelled(old), &unlabelled(new)), started_over);
    assert_eq!(patch(&old.replace("Wait(1h)", "Invert< Wait(1h) >"), new), started_over);

    // It is the same node if it is unchanged, has a label, or is still in its branch.
    assert_eq!(patch(old, &new.replace("3s", "1h")), ["nothing", ""]);
    assert_eq!(patch(&old.replace("Wait", "'nap: Wait"), &new.replace("Wait", "'nap: Wait")), ["nothing", ""]);
    let wrapped = r#"Selector[Sequence[Invert< Invert< Check(1 > 0) > >, Invert< Wait(3s) >, say("sell")]]"#;
    assert_eq!(patch(&unlabelled(old), wrapped), ["nothing", ""]);
}

#[test]
fn a_cooldown_that_is_moved_and_tuned_is_known_by_what_is_below_it() {
    let old = r#"Selector[Sequence[Succeed, Cooldown(1h)< say("roar") >], say("idle")]"#;
    let new = r#"Selector[Sequence[Succeed, Fail], Cooldown(2h)< say("roar") >, say("idle")]"#;
    assert_eq!(patch(old, new), ["nothing", "idle, idle, idle"]);
}

#[test]
fn an_ancestor_keeps_its_values_through_an_edit_below_it() {
    let old = r#"Selector[Timeout(5s)< Sequence[Walk("home")] >, say("late")]"#;
    assert_eq!(
        patch(old, &old.replace("Sequence[", "Sequence[Succeed, ")),
        ["nothing", "home halts, late, home 1, home 2"]
    );
    let unwrapped = ["the run of `Timeout(5s)` over `Sequence`", "home 3, home 4, home 5"];
    assert_eq!(patch(old, r#"Walk("home")"#), unwrapped);
    assert_eq!(patch(r#"Walk("home")"#, old), ["the run of `Walk(\"home\")`", "home 1, home 2, home 3"]);
}

#[test]
fn a_count_is_cut_to_its_new_limit_and_a_cursor_follows_its_child() {
    let old = r#"Selector[Invert< Repeat(9)< say("again") > >, say("done")]"#;
    assert_eq!(patch(old, &old.replace('9', "2")), ["nothing", "again, again, done, again"]);
    let swapped = patch(r#"Rotate[say("a"), say("b"), say("c")]"#, r#"Rotate[say("b"), say("c"), say("a")]"#);
    assert_eq!(swapped, ["nothing", "c, a, b"]);
}

#[test]
fn a_parallel_node_runs_on_only_if_each_child_is_accounted_for() {
    let old = r#"Parallel[say("once"), Walk("a"), Walk("b")]"#;
    assert_eq!(patch(old, r#"Parallel[Walk("b"), Walk("a"), say("once")]"#)[1], "b 3, a 3, b 4, a 4, b 5, a 5");
    assert_eq!(patch(old, r#"Sequence[Walk("b"), Walk("a")]"#), ["the run of `Walk(\"a\")`", "b 3, b 4, b 5"]);
    let [lost, said] = patch(old, r#"Parallel[say("once"), Walk("a"), Walk("b"), say("new")]"#);
    assert_eq!(lost, "the run of `Walk(\"a\")`; the run of `Walk(\"b\")`");
    assert!(said.starts_with("once, a 1, b 1, new"), "{said}");
}

#[test]
fn a_parallel_node_whose_saved_run_has_no_running_child_is_dropped() {
    fn lost(mut tree: impl Snapshot, name: &str) -> String {
        let text = format!("-0 {}:{name} 0: 0:\n-1 7:Succeed 0: 0:\n-1 4:Wait 2:9s 0:\n0 runs \n", name.len());
        let checksum = Hash::EMPTY.bytes(text.as_bytes()).bytes(&0_u64.to_le_bytes()).bits(32);
        tree.migrate(serde_json::json!([3, 0, checksum, text]), Timestamp::ZERO).unwrap().to_string()
    }
    bt! {
        tree Restarting { ReactiveParallel[Succeed, Wait(9s)] }
        tree Ending { Parallel[Succeed, Wait(9s)] }
    }
    for (compiled, name) in [
        (lost(Restarting::new(), "ReactiveParallel"), "ReactiveParallel"),
        (lost(Ending::new(), "Parallel"), "Parallel"),
    ] {
        assert_eq!(compiled, format!("the run of `{name}` over `Succeed`"));
        assert_eq!(lost(load(&format!("{name}[Succeed, Wait(9s)]")), name), compiled);
    }
}

#[test]
fn an_action_does_not_run_on_below_a_spent_once() {
    let old = r#"Selector['gate: Once< Fail >, Walk("a")]"#;
    assert_eq!(patch(old, r#"'gate: Once< Walk("a") >"#), ["the run of `Walk(\"a\")`", ""]);
}

#[test]
fn a_compiled_tree_tells_a_gate_from_other_memory() {
    bt! {
        tree Old { Selector['gate: Cooldown(5s, after: Any)< Fail >, 'look: ReactiveSelector(every: 5s)[Fail, Fail], Walk("a")] }
        tree Gated { 'gate: Cooldown(5s, after: Any)< Walk("a") > }
        tree Watched { 'look: ReactiveSelector(every: 5s)[Fail, Walk("a")] }
    }
    assert_eq!(patch_trees(Old::new(), Gated::new())[1], "a 1, a 2, a 3");
    assert_eq!(patch_trees(Old::new(), Watched::new())[1], "a 3, a 4, a 5");
}

#[test]
fn each_use_of_a_subtree_keeps_its_own_keys() {
    let counter = "tree Counter(step: i64) { let sum: i64 = 0; Sequence[Let(sum + step, => sum), count(sum)] }";
    let [old, new] = ["Counter(1), Counter(10)", "Counter(100), Counter(10), Counter(1)"]
        .map(|uses| format!("{counter} Sequence[{uses}]"));
    let [lost, said] = patch(&old, &new);
    assert!(lost == "nothing" && said.starts_with("100, 30, 3,"), "{lost}: {said}");
    assert_eq!(patch(&new, &old)[0], "`sum` of `Counter(100)` over `Sequence`");
}

#[test]
fn a_compiled_tree_that_a_script_lists_is_kept_whole() {
    assert_eq!(patch("Listed", "Sequence[Succeed, Listed]"), ["nothing", "within 3, within 4, within 5"]);
}

#[test]
fn a_key_of_another_type_keeps_only_an_exact_value() {
    let keeps = |old: &str, new: &str| {
        patch(&format!("let key: {old}; Succeed"), &format!("let key: {new}; Succeed"))[0] == "nothing"
    };
    for (old, new) in
        [("u8 = 200", "u32 = 0"), ("i64 = 5", "u8 = 0"), ("f32 = 0.1", "f64 = 0.0"), ("f64 = 3.0", "i8 = 0")]
    {
        assert!(keeps(old, new), "{old} to {new}");
    }
    assert!(keeps("u8 = 1", "Option<u8> = None"));
    for (old, new) in
        [("u8 = 200", "i8 = 0"), ("f64 = 0.1", "f32 = 0.0"), ("u32 = 16777217", "f32 = 0.0"), ("bool = true", "u8 = 0")]
    {
        assert!(!keeps(old, new), "{old} to {new}");
    }
    let shown = "Sequence[count(key as i64), Wait(99s)]";
    assert_eq!(patch("let key: u8 = 200; Succeed", &format!("let key: u32 = 0; {shown}")), ["nothing", "200"]);
    assert_eq!(patch("let key: u8 = 200; Succeed", &format!("let key: i8 = 7; {shown}")), ["the key `key`", "7"]);
}

#[test]
fn a_long_report_counts_what_it_cannot_name() {
    let gates: String = (0..3_000).map(|number| format!("Once< Invert< count({number}) > >,")).collect();
    let [lost, _] = patch(&format!("Selector[{gates}]"), "Succeed");
    assert!(lost.starts_with("the memory of `Once` over `Invert`; ") && lost.ends_with("; and 2971 more"), "{lost}");
    assert_eq!(patch(&format!("Selector[{gates}]"), &format!("Selector[Fail, {gates}]")), ["nothing", ""]);
}
