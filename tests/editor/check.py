"""Questions rust-analyzer, whose path is the argument, about src/lib.rs. In each case `$` is the cursor."""

import pathlib
import re
import sys

from lsp import Editor, Refusal

ROOT = pathlib.Path(__file__).resolve().parent
FILE = ROOT / "src/lib.rs"
TEXT = FILE.read_text()
SETTINGS = {"checkOnSave": False, "cachePriming": {"enable": False}, "diagnostics": {"experimental": {"enable": True}}}

# A name, what hovering over it shows, and the line of its one definition.
NAMES = [
    ("< $MoveTo(seen", "Walks to a point.", "pub struct MoveTo"),
    ("NotNull(intruder), $MoveTo", "Walks to a point.", "pub struct MoveTo"),
    ("[$is_tired(stamina", "fn is_tired(level: u32) -> bool", "pub fn is_tired"),
    ("$Quietly<", "struct Quietly", "pub struct Quietly"),
    ("$Rest(amount: 5", "Gets its breath back.", "pub tree Rest"),
    ("Subtree< $Idle", "struct Idle", "pub tree Idle"),
    ("speed: $pace", "Metres in a second.", "pub pace"),
    ("Push($post", "post: Point", "pub post"),
    ("post.$east", "east: f32", "pub east"),
    ("Let($spot", "spot: &'a mut Point", "pub spot"),
    ("Let($rounds", "rounds: u8", "let rounds"),
    ("MoveTo($seen", "seen: Point", "With(let seen"),
    ("Let($energy", "energy: u32", "pub tree Rest"),
    ("seen, $speed:", "How fast to go.", "speed: f32"),
    ("$reached => post", "reached: &'a mut Point", "reached: &'a mut Point"),
    ("Rest($amount: 5", "amount: u32", "pub tree Rest"),
    ("% $WEARY", "When to sit down.", "const WEARY"),
    ("Let($gain", "gain: u32", "pub tree Sit"),
    ("Let($stamina %", "stamina: u32", "pub stamina"),
]

# A built-in name, and what hovering over it shows.
BUILT_IN = [
    ("$ReactiveSelector", "starts from its first child on every tick"),
    ("{ $Selector[NotNull", "Selector[..]"),
    ("$Timeout", "Timeout(duration)< child >"),
    ("$Check(", "Check(test)"),
]

# What is typed in place of the first text, and a name that is then offered.
COMPLETIONS = {
    "is_tired(stamina)": [
        ("is_tired($)", "stamina"),
        ("is_tired(sta$)", "stamina"),
        ("is_tired(rou$)", "rounds"),
        ("is_tired(stamina + $)", "rounds"),
        ("is_tired(post.$)", "north"),
        ("is_tired(cx.$)", "now"),
        ("is_tired(le$: 1)", "level"),
        ("MoveTo(post, spe$: 1.0)", "speed"),
        ("MoveTo(post, => $)", "post"),
        ("Let(1.0, => post.$)", "east"),
        ("Cooldown(1s, wa$: true)< Fail >", "wait"),
        ("Mov$", "MoveTo"),
        ("is_ti$", "is_tired"),
        ("$", "Sequence"),
        ("aki::Se$", "Sequence"),
        # Each of these has a mistake besides: a missing argument, child, comma or `>`.
        ("Let(sta$)", "stamina"),
        ("With(let near: Point = intr$)", "intruder"),
        ("Wait(pa$) Succeed", "pace"),
        ("Repeat(3)< is_tired(sta$)", "stamina"),
    ],
    "MoveTo(seen,": [("MoveTo(se$,", "seen"), ("MoveTo(seen.$,", "east")],
    "gain + 1": [("ga$", "gain"), ("gain + sta$", "stamina"), ("gain + WE$", "WEARY")],
    "spot.north": [("sp$", "spot"), ("spot.$", "north")],
    "energy + amount": [("energy + am$", "amount")],
    "sentry.tick(guard, &mut TestContext::new(1))": [("sentry.$", "tick")],
}

# Where a rename starts, and the uses that it cannot reach.
RENAMES = [
    ("pub $pace", ["{pace}"]),
    ("Push($post", ["MoveTo(post, => post)"]),
    ("pub $spot", []),
    ("Let($rounds", []),
    ("let $seen", []),
    ("$speed: f32", []),
    ("seen, $speed:", []),
    ("$amount: u32", []),
    ("$level: u32", []),
    ("const $WEARY", []),
    ("$gain: u32", []),
    ("struct $MoveTo", []),
    ("fn $is_tired", []),
]

# Names that an included file declares, where a rename cannot follow.
FIXED = ["$Nap(secs", "Nap($secs"]

# A mistake, and the text that is marked before the file is saved.
MISTAKES = [
    ("is_tired(stamina)", "is_tired(stamna)", "stamna"),
    ("reached => post", "reachd => post", "reachd"),
    ("Timeout(5s)", "Timeout(500)", "500"),
]


def replaced(old, new):
    assert TEXT.count(old) == 1, f"`{old}` is not in the file exactly once"
    return TEXT.replace(old, new)


def offset(case):
    return replaced(case.replace("$", ""), case).index("$")


def renamed(editor, case):
    try:
        return editor.renamed(offset(case), "renamed")
    except Refusal as refusal:
        return f"refused: {refusal}"


def results(editor):
    """Gives each case, whether it holds, and what the server said."""
    marks = editor.diagnostics()
    yield "no diagnostics", marks == [], marks
    for case, shown, line in NAMES:
        hover, lines = editor.hover(offset(case)), editor.definitions(offset(case))
        yield f"hover {case}", shown in hover and not re.search(r"__private|__bt|size =", hover), hover
        yield f"definition {case}", len(lines) == 1 and lines[0].startswith(line), lines
    for case, shown in BUILT_IN:
        hover, lines = editor.hover(offset(case)), editor.definitions(offset(case))
        yield f"hover {case}", shown in hover and "__" not in hover, hover
        yield f"definition {case}", "bt_macros::built_in_nodes!();" in lines, lines
    hover = editor.hover(offset("tree $Sentry"))
    yield "hover shows no size of a tree", "Keeps watch." in hover and "size =" not in hover, hover
    for case, missed in RENAMES:
        name = re.search(r"\$(\w+)", case)[1]
        expected = re.sub(rf"\b{name}\b", "renamed", TEXT)
        for use in missed:
            expected = expected.replace(use.replace(name, "renamed"), use)
        text = renamed(editor, case)
        yield f"rename {case}", text == expected, set(text.splitlines()) - set(expected.splitlines())
    for case in FIXED:
        text = renamed(editor, case)
        yield f"no rename {case}", text.startswith("refused"), set(text.splitlines()) - set(TEXT.splitlines())
    for old, cases in COMPLETIONS.items():
        for typed, name in cases:
            text = replaced(old, typed)
            editor.set_text(text.replace("$", ""))
            offered = editor.completions(text.index("$"))
            yield f"completion {typed}", name in offered, offered
    for old, new, marked in MISTAKES:
        editor.set_text(replaced(old, new))
        marks = editor.diagnostics()
        yield f"diagnostic {new}", [text for text, _ in marks] == [marked], marks


def main():
    editor = Editor(sys.argv[1], ROOT, FILE, SETTINGS)
    outcomes = list(results(editor))
    editor.close()
    faults = [f"{case}: {said!r}" for case, holds, said in outcomes if not holds]
    if faults:
        sys.exit("\n".join([*faults, f"error: {len(faults)} of {len(outcomes)} answers are wrong"]))
    print(f"rust-analyzer gives all {len(outcomes)} answers rightly.")


if __name__ == "__main__":
    main()
