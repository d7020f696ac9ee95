//! Random trees under random edits. The stage asserts that each action's hooks come in turn, so one that is kept ends once.

use bt_core::inspect::Role;
use bt_core::prelude::*;
use bt_script::{Loader, Script};
use fastrand::Rng;

use crate::grower;
use crate::story::{Story, assert_same};
use crate::trees::{Pair, SEED, Subject, load, pairs};
use crate::world::{Keys, Nodes};

/// `@` is an action that was there, and `+` a new one.
const ROUND_AN_ACTION: &[&str] = &[
    "Sequence[+, @]",
    "Fallback[@, +]",
    "Parallel[@, +]",
    "Parallel[@]",
    "FirstToEnd[+, @]",
    "ReactiveParallel[+, @]",
    "ReactiveSelector[+, @]",
    "Rotate[+, @]",
    "Finally[@, +]",
    "Finally[+, @]",
    "Backwards[@, +]",
    "Timeout(30ms)< @ >",
    "Repeat(2)< @ >",
    "builtin::Every(10ms)< @ >",
    "Cooldown(15ms)< @ >",
    "Once< @ >",
    "Patience(2)< @ >",
    "With(let added: i32 = maybe?)< @ >",
    "ForEach([1, 2], => own)< @ >",
];

const REPLACEMENTS: &[(&str, &str)] = &[
    ("Sequence[", "Sequence[+, "),
    ("Fallback[", "Fallback[+, "),
    ("Parallel[", "Parallel[+, "),
    ("Race[", "Race[+, "),
    ("Rotate[", "Rotate[+, "),
    ("Juggle[", "Juggle[+, "),
    ("Parallel[", "Sequence["),
    ("Fallback[", "Parallel["),
    ("Race[", "FirstToEnd["),
    ("need: 2", "need: 1"),
    ("Repeat(2)", "Repeat(1)"),
    ("Repeat(2)", "Repeat(2, burst: true)"),
    (", wait: true", ""),
    ("ReactiveSelector[", "ReactiveSelector(every: 10ms)["),
    ("slots: 2", "slots: 1"),
    ("Invert<", "Once<"),
    ("10ms", "20ms"),
    ("15ms", "5ms"),
];

/// `text` after up to three edits. None takes an action away, so an action that runs on never becomes another.
fn edited(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for new_id in 1_000_000..1_000_001 + rng.u32(..3) {
        let find = |piece: &str| text.match_indices(piece).map(|(at, _)| at..at + piece.len()).collect::<Vec<_>>();
        let whole_action =
            |start: std::ops::Range<usize>| start.start..start.end + text[start.end..].find(')').unwrap() + 1;
        let actions: Vec<_> = find("Act(").into_iter().map(whole_action).collect();
        let in_main_tree: Vec<_> = actions.iter().filter(|action| !text[action.end..].contains("}\n")).collect();
        let places = REPLACEMENTS.iter().flat_map(|&(old, new)| find(old).into_iter().map(move |place| (place, new)));
        let changes = match (rng.u8(..5), rng.choice(&actions), rng.choice(places.collect::<Vec<_>>())) {
            (0, ..) if in_main_tree.len() > 1 => {
                let first = rng.usize(..in_main_tree.len() - 1);
                let [one, other] = [first, rng.usize(first + 1..in_main_tree.len())].map(|index| in_main_tree[index]);
                vec![(other.clone(), text[one.clone()].to_owned()), (one.clone(), text[other.clone()].to_owned())]
            }
            (0..3, Some(action), _) => {
                vec![(action.clone(), rng.choice(ROUND_AN_ACTION).unwrap().replace('@', &text[action.clone()]))]
            }
            (_, _, Some((place, new))) => vec![(place, new.to_owned())],
            _ => Vec::new(),
        };
        let mut changed = text.clone();
        for (place, new) in changes {
            changed.replace_range(place, &new.replace('+', &format!("Act({new_id})")));
        }
        // Some edits put a node that waits where there is only one tick.
        if Script::<Keys, Nodes>::parse("edited.bt", &changed).is_ok() {
            text = changed;
        }
    }
    text
}

fn running_actions(tree: &Subject) -> Vec<u32> {
    let mut ids = Vec::new();
    tree.nodes(&mut |node| {
        if node.name == "Act" && node.role == Role::Action && tree.is_running(node) {
            ids.push(node.args.parse().unwrap());
        }
    });
    ids
}

#[derive(Default)]
struct Tally {
    kept: usize,
    dropped: usize,
}

/// Plays `old` for a while, and then each of the `news` on from its save. They are one tree in either back end.
fn migrate(old: &Subject, news: &[&Subject], texts: &str, seed: u64, tally: &mut Tally) {
    let mut story = Story::new(texts, seed);
    let mut old = old.duplicate();
    (0..=seed % 12).for_each(|_| _ = story.step(&mut *old));
    let now = story.stage.now;
    let saved = old.save_keyed(now);
    let mut outcomes = Vec::new();
    for new in news {
        let mut story = story.clone();
        let mut new = new.duplicate();
        let lost = new.migrate_from(&saved, now);
        let kept = running_actions(&*new);
        for id in story.stage.running().into_iter().filter(|id| !kept.contains(id)) {
            assert!(
                lost.contains(&format!("the run of `Act({id})`")) || lost.contains(&format!(": Act({id})`")),
                "{lost}\n{texts}"
            );
            story.stage.abandon(id);
            tally.dropped += 1;
        }
        assert_eq!(story.stage.running().len(), kept.len(), "an action runs that never started\n{texts}");
        tally.kept += kept.len();
        // A strict restore takes only a state that the tree could be in.
        new.duplicate().restore_from(&new.save(now), now);
        outcomes.push((lost, story.play(&*new)));
    }
    for (lost, seen) in &outcomes[1..] {
        assert_eq!(*lost, outcomes[0].0, "{texts}");
        assert_same(seen, &outcomes[0].1, texts, seed);
    }
}

#[test]
fn both_back_ends_migrate_alike_to_a_state_that_they_can_go_on_from() {
    let mut tally = Tally::default();
    let mut rng = Rng::with_seed(SEED);
    for Pair { text, compiled, loaded } in pairs() {
        for seed in 0..8 {
            let other_text = edited(&text, &mut rng);
            let other = load(&other_text);
            let texts = format!("{text}\n\n{other_text}");
            migrate(&*other, &[&*compiled, &*loaded], &texts, rng.u64(..), &mut tally);
            migrate(&**[&compiled, &loaded][seed % 2], &[&*other], &texts, rng.u64(..), &mut tally);
        }
    }
    assert!(tally.kept > 100 && tally.dropped > 10, "{} were kept, and {} dropped", tally.kept, tally.dropped);
}

#[test]
fn without_an_edit_nothing_is_lost() {
    for Pair { text, compiled, loaded } in pairs() {
        let back_ends = [&*compiled, &*loaded];
        let mut turn = 0;
        Story::new(&text, 0).play_with(back_ends[0], |tree, now| {
            let compact = tree.save(now);
            let keyed = tree.save_keyed(now);
            turn += 1;
            *tree = back_ends[turn % 2].duplicate();
            if turn % 4 < 2 {
                tree.restore_from(&keyed, now);
            } else {
                assert_eq!(tree.migrate_from(&keyed, now), "nothing", "{text}");
            }
            assert_eq!(tree.save(now), compact, "{text}");
        });
    }
}

/// The journal also asserts that each node that an observer has heard start ends once.
#[test]
fn a_reload_that_keeps_state_ends_each_action_once() {
    let mut rng = Rng::with_seed(SEED);
    let mut kept = 0;
    for (text, seed) in grower::trees(SEED).zip(0..300) {
        let versions = [edited(&text, &mut rng), text];
        let script = Loader::new().keep_state(true).parse::<Keys, Nodes>("random.bt", &versions[1]).unwrap();
        let mut agent = script.instance();
        let story = Story::new(&versions.join("\n"), seed);
        let mut story = if seed % 2 == 0 { story.observed() } else { story };
        for version in versions.iter().cycle().take(6) {
            script.replace("random.bt", version).unwrap();
            let running = story.stage.running();
            let trace = story.tick(&mut agent);
            kept +=
                running.iter().filter(|id| trace.split(' ').any(|call| call.starts_with(&format!("{id}:")))).count();
            assert_eq!(agent.take_fault().map(|fault| fault.to_string()), None, "{}", versions.join("\n\n"));
            (0..rng.u8(..3)).for_each(|_| _ = story.step(&mut agent));
        }
    }
    assert!(kept > 100, "only {kept} actions ran on");
}
