//! Pictures in every format.

mod support;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_view::{Format, draw};
use roxmltree::{Document, Node};
use support::{MARKUP, Sketch, assert_plain};

bt! {
    tree Patrol for () in TestContext { Parallel[Selector[Check(1 > 2), Rest(seconds: 2.0)], Invert< Fail >, Wait(3s)] }
    tree Rest(seconds: f32) { Wait(seconds) }
}

fn running_patrol() -> Patrol {
    let mut tree = Patrol::new();
    tree.tick(&mut (), &mut TestContext::new(1));
    tree
}

fn boxes<'a>(svg: &'a Document<'_>) -> Vec<Node<'a, 'a>> {
    svg.descendants().filter(|node| node.attribute("class").is_some_and(|class| class.starts_with("node "))).collect()
}

fn texts(node: &Node<'_, '_>, tag: &str) -> Vec<String> {
    node.children().filter(|child| child.has_tag_name(tag)).map(|child| child.text().unwrap().to_owned()).collect()
}

/// The left, top, right and bottom of a box.
fn sides(node: &Node<'_, '_>) -> [f32; 4] {
    let numbers = |text: &str| -> Vec<f32> {
        text.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|number| number.parse().ok()).collect()
    };
    let centre = numbers(node.attribute("transform").unwrap());
    let path = numbers(node.children().find_map(|child| child.attribute("d")).unwrap());
    let (x, y) = (path[0] + path[3], path[1]);
    [centre[0] - x, centre[1] - y, centre[0] + x, centre[1] + y]
}

#[test]
fn text_marks_every_running_path_through_subtrees() {
    let expected = "\
0 ▶ Parallel
1 ▶ ├─ Selector
2   │  ├─ Check(1 > 2)
3 ▶ │  └─ Rest(seconds: 2.0)
4 ▶ │     └─ Wait(seconds)
5   ├─ Invert
6   │  └─ Fail
7 ▶ └─ Wait(3s)
";
    assert_eq!(draw(&running_patrol(), Format::Text), expected);
    assert_eq!(draw(&Patrol::new(), Format::Text), expected.replace('▶', " "));
}

#[test]
fn svg_has_a_box_with_its_arguments_for_each_node() {
    let text = draw(&running_patrol(), Format::Svg);
    let svg = Document::parse(&text).unwrap();
    let boxes = boxes(&svg);
    assert_eq!(texts(&boxes[3], "text"), ["Rest", "seconds: 2.0"]);
    let running = (0..boxes.len()).filter(|&id| boxes[id].attribute("class").unwrap().ends_with("running"));
    assert_eq!((boxes.len(), running.collect::<Vec<_>>()), (8, vec![0, 1, 3, 4, 7]));
}

#[test]
fn dot_and_mermaid_have_the_labels_the_edges_and_the_running_path() {
    let dot = draw(&running_patrol(), Format::Dot);
    for part in [r#"n2 [label="Check\n1 > 2", shape=ellipse"#, "n1 -> n2;", "n3 -> n4 [color=\"#d97706\""] {
        assert!(dot.contains(part), "{part} is not in {dot}");
    }
    let mermaid = draw(&running_patrol(), Format::Mermaid);
    for line in [r#"n1 ---|1| n2(["Check<br>1 #62; 2"]):::condition"#, r#"n3 === n4("Wait<br>seconds"):::running"#] {
        assert!(mermaid.contains(line), "{line} is not in {mermaid}");
    }
}

#[test]
fn boxes_stay_apart_in_order_and_inside_the_picture() {
    let mut random = fastrand::Rng::with_seed(7);
    for count in (1..40).chain([64, 65, 200, 500]) {
        let mut depth = 0;
        let node = |id: usize| {
            depth = if id == 0 { 0 } else { random.u32(depth.max(3) - 2..=depth + 1) };
            (depth, "n".repeat(random.usize(1..12)), "敌 ".repeat(random.usize(0..40).saturating_sub(25) * 2))
        };
        let sketch = Sketch((0..count).map(node).collect());
        let text = draw(&sketch, Format::Svg);
        let svg = Document::parse(&text).unwrap();
        let [width, height] =
            ["width", "height"].map(|name| svg.root_element().attribute(name).unwrap().parse().unwrap());
        let all: Vec<_> = boxes(&svg).iter().map(sides).collect();
        assert_eq!(all.len(), count);
        for (id, a) in all.iter().enumerate() {
            assert!(a[0] > 0.0 && a[1] > 0.0 && a[2] < width && a[3] < height, "node {id} of {count} is outside");
            for (later, b) in all.iter().enumerate().skip(id + 1) {
                let same_depth = sketch.0[id].0 == sketch.0[later].0;
                let apart = a[2] < b[0] || a[3] < b[1] || (!same_depth && (b[2] < a[0] || b[3] < a[1]));
                assert!(apart, "nodes {id} and {later} of {count} overlap or are out of order");
            }
        }
    }
}

#[test]
fn a_wide_tree_grows_downwards() {
    let sketch = Sketch((0..200).map(|id: u32| (id.min(1), "Leaf".into(), String::new())).collect());
    let text = draw(&sketch, Format::Svg);
    assert!(boxes(&Document::parse(&text).unwrap()).iter().all(|node| sides(node)[2] < 300.0));
    assert!(draw(&sketch, Format::Dot).contains("rankdir=LR"));
    assert!(draw(&sketch, Format::Mermaid).starts_with("flowchart LR"));
}

#[test]
fn a_chinese_character_gets_a_whole_em() {
    let text = draw(&Sketch(vec![(0, "寻找最近的敌人并且追击".into(), String::new())]), Format::Svg);
    let [left, _, right, _] = sides(&boxes(&Document::parse(&text).unwrap())[0]);
    assert!(right - left > 11.0 * 13.0 + 16.0);
}

#[test]
fn long_arguments_wrap_and_stay_whole_in_the_tooltip() {
    let args = "speed: 1.5, ".repeat(100);
    let text = draw(&Sketch(vec![(0, "Run".into(), args.clone())]), Format::Svg);
    let svg = Document::parse(&text).unwrap();
    let lines = texts(&boxes(&svg)[0], "text");
    assert_eq!(lines[1], "speed: 1.5, speed: 1.5, speed: 1.5,");
    assert!(lines.len() == 7 && lines[6].ends_with('…'));
    assert_eq!(texts(&boxes(&svg)[0], "title"), [format!("Run({args})")]);
}

#[test]
fn names_stay_text() {
    let [svg, dot, mermaid, text] =
        [Format::Svg, Format::Dot, Format::Mermaid, Format::Text].map(|format| draw(&Sketch::of_markup(), format));
    [&svg, &dot, &mermaid, &text].into_iter().for_each(|picture| assert_plain(picture));

    assert_eq!(text.lines().count(), MARKUP.len());
    assert!(text.contains(r"\u{1b}[2J\u{9b}1m\r\n\u{0}\u{202e}"));

    let svg = Document::parse(&svg).unwrap();
    for (node, name) in boxes(&svg).iter().zip(&MARKUP[..6]) {
        assert_eq!(texts(node, "text"), [*name, *name]);
    }

    assert!(dot.contains(r#"label="<!-- ]]> &amp;amp; &amp;#60; \"\n"#));
    assert!(dot.contains(r#"label="\\\"]; n0 -> n0 [label=\"\\N \\\n"#));

    for line in mermaid.lines().skip(1).take(MARKUP.len()) {
        let [_, label, _] = line.split('"').collect::<Vec<_>>()[..] else { panic!("a stray quote in {line}") };
        assert!(!label.replace("<br>", "").contains(['<', '>', '&', '`', '*', '_', '%', '$', ':', '\\']), "{label}");
        assert!(["direction LR", "#36;#36;", "#92;n", "#58;fa"].iter().all(|live| !label.contains(live)), "{label}");
    }
}
