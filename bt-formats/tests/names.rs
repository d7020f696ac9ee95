//! Constants, labels and trees with both ports and a blackboard, through the formatter and the other formats.

use bt_formats::{aki, behavior3, layout};
use bt_lang::source::Sources;
use bt_lang::{Errors, parse, print};

const TEXT: &str = "\
/// Half of it mends.
const LOW: u32 = 30; // tuned
const REST: Duration = 2s;

tree Mend(amount: u32) for Keys {
    'add: Let(hp + amount, => hp)
}

'recover: Sequence[
    // first
    'low: Check(hp < LOW),
    Repeat(LOW)< 'nap: Wait(REST) >,
    'why: /* between */ Mend(LOW / 2),
    'again: Subtree< Mend(1) >,
]
";

#[test]
fn the_formatter_keeps_them_and_their_comments() {
    let untidy = TEXT.replace(": ", " :").replace("'why :", "'why: ").replace("    ", " ");
    for text in [&untidy, TEXT] {
        assert_eq!(layout::script(text, 1, &mut Errors::default()).as_deref(), Some(TEXT));
    }
}

fn read_behavior3(json: &str) -> Result<String, String> {
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let file = sources.add("tree.json", json);
    let body = behavior3::read(file, None, &mut |_| Err("no such file".into()), &mut sources, &mut errors);
    errors.into_sorted().pop().map_or_else(|| Ok(print::body(&body)), |error| Err(error.message))
}

fn write_behavior3(text: &str) -> String {
    let mut errors = Errors::default();
    let json = behavior3::write(&parse::text(text, 1, &mut errors), "tree", None, &mut errors);
    assert!(errors.is_empty());
    json
}

#[test]
fn behavior3_brings_them_back() {
    let printed = print::body(&parse::text(TEXT, 1, &mut Errors::default()));
    assert_eq!(read_behavior3(&write_behavior3(TEXT)), Ok(printed));
    assert!(!write_behavior3("Succeed").contains("labels"));
}

#[test]
fn a_label_outlasts_an_edit_in_behavior3() {
    let json = write_behavior3("'nap: Wait(2s)");
    let edited = json.replace("\"time\": 2", "\"time\": 3");
    let text = read_behavior3(&edited).unwrap();
    assert!(text.starts_with("'nap: ") && text.contains("3s"), "{text}");
    assert!(read_behavior3(&json.replace("nap", "a b")).unwrap_err().contains("`a b` is not a label"));
}

#[test]
fn aki_refuses_what_it_would_lose() {
    for (text, what) in [
        ("const A: i32 = 1; Sequence[Succeed]", "the constant `A`"),
        ("Sequence['a: Succeed]", "the label `'a`"),
        ("aki::Conditional['a: IsNear, Succeed]", "the label `'a`"),
        ("Subtree< Mend(amount: 1) >", "a `Subtree` with arguments"),
    ] {
        let mut errors = Errors::default();
        aki::write(&parse::text(text, 1, &mut errors), None, &mut errors);
        let messages: Vec<String> = errors.into_sorted().into_iter().map(|error| error.message).collect();
        assert_eq!(messages, [format!("AkiBTDSL cannot express {what}")]);
    }
}
