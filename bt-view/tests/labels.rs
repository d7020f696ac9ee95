//! A node's label shows wherever the node does.

use bt_core::prelude::*;
use bt_view::{Format, Recorder, Recording, Why, draw};

bt! { tree Labelled for () { Sequence['probe: Subtree< Part >] } tree Part for () { 'refuse: Fail } }

#[test]
fn every_picture_has_them() {
    for format in [Format::Text, Format::Dot, Format::Mermaid, Format::Svg] {
        let picture = draw(&Labelled::new(), format);
        assert!(picture.contains("probe") && picture.contains("refuse"), "{picture}");
    }
}

#[test]
fn an_explanation_names_them() {
    let mut tree = Labelled::new();
    let mut why = Why::new(&tree);
    tree.observed(&mut why).tick(&mut (), &mut ());
    let failure = why.failure().unwrap();
    assert_eq!(failure.node().label(), Some("refuse"));
    assert!(failure.to_string().starts_with("Labelled failed because 'refuse: Fail failed"), "{failure}");
}

#[test]
fn a_recording_keeps_them_and_says_nothing_of_a_node_without_one() {
    let json = Recorder::new(&Labelled::new(), 1).recording().to_json();
    assert_eq!(json.matches("\"label\"").count(), 2);
    let read = Recording::from_json(&json).unwrap();
    assert_eq!(read.to_json(), json);
    assert!(read.to_html().contains("'probe: Subtree(Part)"));
}
