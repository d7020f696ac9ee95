//! A newcomer's likely slips each get one error, whose help is right.

use bt_lang::{Errors, lower, parse};

fn helps(text: &str) -> Vec<String> {
    let mut errors = Errors::default();
    lower::tree(&parse::text(text, 1, &mut errors), None, &mut errors);
    errors.into_sorted().into_iter().map(|error| error.help.unwrap_or(error.message)).collect()
}

#[test]
fn one_slip_gets_one_fix() {
    for (text, help) in [
        ("Let(coins, 5)", "write `Let(5, => coins)`"),
        ("Let(coins = 5)", "write `Let(5, => coins)`"),
        ("Let(5, &mut coins)", "write `=> coins`"),
        ("eat(0.1, -> hunger)", "write `=>`"),
        ("WaitFor(Ping)", "write `WaitFor::<Ping>`"),
        ("WaitFor(Input::Jump)", "write `WaitFor::<Input>(is: Input::Jump)`"),
        ("WaitFor<Ping>", "write `WaitFor::<Ping>`"),
        ("Listen<Hit>(=> hit)< Flinch >", "write `Listen::<Hit>`"),
        ("Wait[1s]", "write `Wait(1s)`"),
        ("Wait", "a node of yours with this name is `r#Wait`"),
        ("hunger > 0.5", "write `Check(hunger > 0.5)`"),
        ("needs.rest < 0.5", "write `Check(needs.rest < 0.5)`"),
        ("!hungry(hunger)", "write `Invert< node >`"),
        ("let n: u32 = 0", "before the root node"),
        ("include!(\"a.bt\")", "without `!` and parentheses"),
        ("Best[chase(1)]", "put `Score(1.0)< .. >` around this one"),
    ] {
        let found = helps(&format!("Sequence[Before, {text}, After]"));
        assert!(matches!(&found[..], [found] if found.contains(help)), "{text}: {found:?}");
    }
}

#[test]
fn what_later_releases_may_use_is_refused() {
    assert!(helps("builtin::Idle")[0].contains("kept for later releases"));
    assert_eq!(helps("#[bt(shared)] tree A { B } C"), ["a `tree` does not take `#[bt]`"]);
    assert_eq!(helps("Cooldown(1s, after: 1 + Any)< A >").len(), 1);
    assert_eq!(
        helps("Sequence[r#builtin::Idle, builtin, Log(\"\", level: Level::Warn), guard< A >, guard<a>]"),
        [""; 0]
    );
}
