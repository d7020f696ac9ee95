//! What the command writes for Markdown pages.

#[allow(dead_code)]
mod support;

use serde_json::json;
use support::Folder;

fn line_of(name: &str, doc: &str) -> String {
    let dictionary = json!({"bt_dictionary": 1, "nodes": [{"id": "Walk", "name": name, "doc": doc}]});
    let page = Folder::with(&[]).pipe("dictionary -", &dictionary.to_string()).succeeds();
    page.split_once("## Actions\n\n").unwrap().1.split_once("\n\n").unwrap().0.to_owned()
}

#[test]
fn a_description_stays_text() {
    for (doc, written) in [
        ("a _slow_ walk, ~~1~~ to 2 m", r"a \_slow\_ walk, \~\~1\~\~ to 2 m"),
        ("__hit_points__ *a* $x$", r"\_\_hit_points\_\_ \*a\* \$x\$"),
        (r"![a](b) [^1] <br> &amp; a\", r"!\[a\](b) \[^1\] \<br\> \&amp; a\\"),
        ("a | b\n--|--\n# c\n- d\n===", r"a \| b --\|-- # c - d ==="),
        ("`_a_` and ``b`` and ` alone", r"`_a_` and \`\`b\`\` and \` alone"),
        ("```\ncode", r"\`\`\` code"),
        ("see https://a.example/_b_, www.a.example.", "see `https://a.example/_b_`, `www.a.example`."),
        ("写给me@a.example吧", "写给`me@a.example`吧"),
        ("`to:`me@a.example", "`to:me@a.example`"),
    ] {
        assert_eq!(line_of("Walk", doc), format!("- `Walk`: {written}"));
    }
}

#[test]
fn a_name_cannot_end_its_code_span() {
    assert_eq!(line_of("a`*b*", ""), "- ``a`*b*``");
    assert_eq!(line_of("``a\n#", ""), "- ``` ``a # ```");
}

#[test]
fn a_picture_past_mermaids_limits_gets_a_warning() {
    let draw = |format: &str, leaf: &str, groups: usize, more: &str| {
        let group = format!("Sequence[{}],", format!("{leaf},").repeat(49));
        let tree = format!("Sequence[{} {more}]", group.repeat(groups));
        Folder::with(&[]).pipe(&format!("draw --to {format} -"), &tree)
    };
    draw("mermaid", "Fail", 10, "").succeeds();
    draw("dot", "Fail", 10, "Fail").succeeds();

    let many = draw("mermaid", "Fail", 10, "Fail");
    assert!(many.code == 0 && many.out.starts_with("flowchart"), "{many:?}");
    assert!(many.err.starts_with("warning: the picture has 501 edges") && many.err.lines().count() == 1, "{many:?}");

    let long = draw("mermaid", &format!("Say(\"{}\")", "a".repeat(150)), 6, "");
    assert!(long.code == 0 && long.err.contains("`maxTextSize`") && !long.err.contains("edges"), "{}", long.err);
    // As many characters as fit, although their bytes would not.
    assert!(draw("mermaid", &format!("Say(\"{}\")", "走".repeat(60)), 6, "").succeeds().len() > 50_000);
}
