//! What a name means when several things have it. A later release must not change any answer here.

use bt_core::prelude::*;
use bt_lang::catalogue;
use bt_script::{Dictionary, Script, Scripted, dictionary};

mod calm {
    #[bt_core::condition]
    pub fn attack() -> bool {
        false
    }

    #[derive(Clone, Copy)]
    pub struct Spot(pub u8);
}

mod wild {
    #[bt_core::condition]
    pub fn attack() -> bool {
        true
    }

    #[derive(Clone, Copy)]
    pub struct Spot(pub u8);

    impl Spot {
        pub fn next(self) -> Self {
            Self(self.0 + 1)
        }
    }
}

/// Whether one tick succeeds, or the first mistake.
fn run<D: Dictionary>(text: &str) -> Result<bool, String>
where
    (): Scripted<D>,
    bt_script::Instance<(), D>: Tree<(), ()>,
{
    let script = Script::<(), D>::parse("a.bt", text).map_err(|error| error.diagnostics()[0].message.clone())?;
    Ok(script.instance().tick(&mut (), &mut ()) == Status::Success)
}

#[test]
fn a_last_name_must_mean_one_node() {
    use wild::attack;
    dictionary! { Both { nodes: [calm::attack, wild::attack] } }
    dictionary! { Bare { nodes: [attack, calm::attack] } }

    assert_eq!([run::<Both>("calm::attack"), run::<Both>("wild::attack")], [Ok(false), Ok(true)]);
    assert_eq!(run::<Both>("attack"), Err("the dictionary has several nodes called `attack`".into()));
    assert_eq!([run::<Bare>("attack"), run::<Bare>("calm::attack")], [Ok(true), Ok(false)]);
    assert_eq!(run::<Both>("tree attack { Fail } wild::attack"), Ok(true));
}

#[test]
fn what_a_dictionary_lists_hides_what_it_includes_and_what_is_built_in() {
    mod library {
        use super::calm::attack;
        bt_script::dictionary! { pub Library { nodes: [attack], functions: [answer = || 1] } }
    }
    use wild::attack;
    dictionary! {
        Own {
            functions: [answer = || 2, f32::floor = |_: f32| 7.0_f32, String::len = |_: &str| 7_usize],
            nodes: [attack],
            includes: [library::Library],
        }
    }

    let text = r#"Sequence[attack, Check(answer() == 2 && 1.5_f32.floor() == 7.0 && String::new().len() == 7)]"#;
    assert_eq!(run::<Own>(text), Ok(true));
}

#[test]
fn a_type_goes_by_its_last_name_which_must_be_its_own() {
    dictionary! { One { types: [wild::Spot { 0 }], functions: [wild::Spot, wild::Spot::next] } }
    dictionary! { Two { types: [wild::Spot { 0 }, calm::Spot { 0 }] } }

    assert_eq!(run::<One>("let at: Spot = wild::Spot(1); Check(at.next().0 == 2 && Spot::next(at).0 == 2)"), Ok(true));
    assert!(run::<Two>("Fail").unwrap_err().contains("two types called `Spot`"));
}

#[test]
fn the_main_tree_is_the_first_that_no_other_uses() {
    dictionary! { Empty {} }
    assert_eq!(
        run::<Empty>("tree Helper { Fail } tree Main { Invert< Subtree< Helper > > } tree Spare { Fail }"),
        Ok(true)
    );
}

#[test]
fn a_misspelt_helper_is_refused_and_does_not_become_the_main_tree() {
    dictionary! { Empty {} }
    let error = run::<Empty>("tree Helper for () { Fail } tree Main for () { Invert< Subtree< Helpr > > }");
    assert_eq!(error, Err("this script has no tree `Helpr`".into()));
    let unused = |board| crate::game::parse(&format!("tree Spare for {board} {{ Nonsense }} Succeed")).is_ok();
    assert_eq!(["Keys", "crate::game::Keys", "Other", "other::Keys"].map(unused), [false, false, true, true]);
}

#[test]
fn a_named_tree_takes_its_own_from_a_file_of_several() {
    dictionary! { Empty {} }
    mod compiled {
        bt_core::bt! { pub tree Second for () { include "tests/script/trees/several.bt" } }
    }
    bt! { tree Other for () { include "tests/script/trees/several.bt" } }
    bt_script::reloading! { Empty: tree Second for () { include "tests/script/trees/several.bt" } }

    assert_eq!(
        [compiled::Second::new().tick(&mut (), &mut ()), Second::new().tick(&mut (), &mut ())],
        [Status::Failure; 2]
    );
    bt_script::reloading! { Empty: tree Helper for () { include "tests/script/trees/several.bt" } }
    assert_eq!(Helper::new().tick(&mut (), &mut ()), Status::Success);
    assert_eq!(Other::new().tick(&mut (), &mut ()), Status::Success);
}

/// A modder's reference leaves a node out by what its rule says, and the loader refuses it by what it does.
#[test]
fn a_rule_names_the_traits_that_its_node_needs() {
    let loader = bt_script::Loader::new()
        .dictionary(bt_script::DictionaryFile::parse("d.json", r#"{"bt_dictionary": 1}"#).unwrap());
    for row in catalogue::rows() {
        let refusal = loader.check_text("a.bt", row.example).err().map(|error| error.to_string()).unwrap_or_default();
        let asked = ["Clock", "RandomBits", "Logger"]
            .into_iter()
            .filter(|name| refusal.contains(&format!("error: `{}` needs `{name}`", row.name)));
        assert!(asked.eq(row.needs()), "{}: {refusal}", row.name);
    }
}
