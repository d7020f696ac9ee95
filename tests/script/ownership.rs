//! A script is refused where rustc would refuse to move or to borrow, and each fix that it names compiles.

use bt_core::prelude::*;

use crate::game::*;

#[test]
fn what_would_not_compile_does_not_load() {
    let clone = "add `.clone()` after it";
    let borrow = "write `&` before it";
    let remove = "remove the `&`";
    for (text, help) in [
        ("Let(Some(numbers), => maybe)", clone),
        ("Let(if flag { name } else { String::new() }, => name)", clone),
        ("Check([name].len() == 1)", clone),
        ("Check(hit.unwrap().damage > 0)", clone),
        ("Let(maybe.clone().unwrap_or(numbers), => numbers)", clone),
        ("Let(String::from(name), => name)", clone),
        ("Let(name.into(), => name)", clone),
        ("Check(seen.contains(Id(9)))", borrow),
        ("Check(ammo[name] > 0)", borrow),
        ("Check(Pos::length(pos) > 0.0)", borrow),
        ("tree T(among: &[Id] = []) { Fail } T", borrow),
        ("Check(&flag)", remove),
        ("Let(double(&hp), => hp)", remove),
        ("GetField(ammo[&name], => hp)", remove),
        ("Walk(&1.0)", remove),
        ("tree T(text: String) { Fail } Fail", "lend it: `text: &str`"),
        ("Check(name < \"b\")", "add `.to_string()`"),
    ] {
        let error = parse(text).expect_err(text);
        let helps: Vec<_> = error.diagnostics().iter().map(|found| found.help.as_deref()).collect();
        assert_eq!(helps, [Some(help)], "{text}: {error}");
    }
}

same!(the_fixes_compile, ["maybe: Some([5, -1, 8])", "hp: 5,", "Ann! None"],
    tree Count(among: &[Id] = &[], text: &str = "a") { Check(among.len() < text.len()) }
    Sequence[
        Let(Some(numbers.clone()), => maybe), Let(if flag { String::new() } else { name.clone() }, => name),
        Check([name.clone()].len() == 1 && [pos, pos].len() == 2 && name < "b".to_string()),
        Let(maybe.clone().unwrap_or(numbers.clone()), => numbers), Count, say(&name), nearest(&seen, => target),
        Check(seen.contains(&target.unwrap()) && Pos::length(&pos) > 0.0),
        Let("shells".into(), => name), Let(ammo[&name], => hp), Let("Ann".into(), => name),
    ]
);
