use bt_lang::{Errors, lower, parse};

use super::{Analysis, Field, Region};

fn analyse(text: &str) -> Analysis {
    let mut errors = Errors::default();
    let tree = lower::tree(&parse::text(text, 1, &mut errors), None, &mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    Analysis::new(&tree.root)
}

/// A line for each region: its root, its shape and its variants.
fn plan(text: &str) -> Vec<String> {
    let field = |field: &Field| match field {
        Field::Counter(node, slot) => format!("{}{node}: {:?}", slot.name, slot.kind),
        Field::Value(slot) => slot.name.into(),
        other => format!("{other:?}"),
    };
    let line = |Region { root, shape, variants, .. }: &Region| {
        variants.iter().fold(format!("{root} {shape:?}"), |line, variant| {
            format!("{line} {}[{}]", variant.name, variant.fields.iter().map(field).collect::<Vec<_>>().join(", "))
        })
    };
    analyse(text).regions.values().map(line).collect()
}

#[test]
fn a_flat_region_has_a_variant_for_each_wait_with_its_ancestors_counters() {
    let expected = "0 Flat Repeat_2[left2: Count(3)] Delay_3[left2: Count(3), deadline] A_4[left2: Count(3), Leaf(4)]";
    assert_eq!(plan("Sequence[Check(ok), Repeat(3)< Delay(1s)< A > >]"), [expected]);
}

#[test]
fn only_a_supervisor_with_keys_or_alternatives_has_a_tag() {
    assert_eq!(plan("Timeout(1s)< Fail >"), ["0 Tagless Running[deadline, Child(0, 1)]", "1 Flat"]);
    assert_eq!(plan("With(let a: u8 = 1)< Fail >")[0], "0 Holding Running[Key(0, 0), Child(0, 1)]");
    assert_eq!(plan("ReactiveSequence[A, B]")[0], "0 Choosing Child0[Child(0, 1), Evidence(1)] Child1[Child(0, 2)]");
}

#[test]
fn a_child_that_gets_one_tick_is_a_region_that_nothing_stores() {
    assert_eq!(plan("Listen::<u8>< A >"), ["0 Flat Listen_0[]", "1 Flat A_1[Leaf(1)]"]);
    assert_eq!(plan("ReactiveSwitch[Case[A, B]]")[0], "0 Choosing Child0[Child(0, 3)]");
}

#[test]
fn a_wide_chain_is_split_and_its_children_keep_their_places() {
    let analysis = analyse(&format!("Sequence[{}]", "A, ".repeat(1000)));
    assert!(analysis.regions.values().all(|region| region.variants.len() <= 200));
    assert_eq!((analysis.node_count, analysis.places[&1000]), (1001, 1000));
}
