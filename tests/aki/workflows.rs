//! What is done with a script around running it: changing, saving and checking it.

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{DictionaryFile, Loader, Script, aki};

use crate::{Game, Keys, start};

const COUNTER: &str = "Int step 2
Sequence(children:[
    IntOperator(int1=>n,int2=>step,operation:Add,storeResult=>n),
    TimeWait(waitTime:10)
])
";

fn after_a_tick(agent: &mut impl Tree<Keys, TestContext>) -> (Status, i32) {
    let mut keys = Keys::default();
    (agent.tick(&mut keys, &mut TestContext::new(1)), keys.n)
}

#[test]
fn a_running_agent_takes_new_text_unless_it_has_a_mistake() {
    let script = Script::<Keys, Game>::parse("a.aki", COUNTER).unwrap();
    let mut agent = script.instance();
    assert_eq!(after_a_tick(&mut agent), (Status::Running, 2));

    let error = script.replace("a.aki", &COUNTER.replace("TimeWait", "DeleteFiles")).unwrap_err();
    assert!(error.to_string().contains("no node `DeleteFiles`"), "{error}");
    assert_eq!(after_a_tick(&mut agent), (Status::Running, 0), "it is still waiting");

    script.replace("a.aki", &COUNTER.replace("Add", "Subtract")).unwrap();
    assert_eq!(after_a_tick(&mut agent), (Status::Running, -2));
}

#[test]
fn a_running_tree_is_decompiled_and_saved_in_either_language() {
    let script = Script::<Keys, Game>::parse("a.aki", COUNTER).unwrap();
    let mut agent = script.instance();
    let first_tick = after_a_tick(&mut agent);
    let decompiled = aki::write_tree(&agent, &DictionaryFile::of::<Keys, Game>()).unwrap();
    assert_eq!(decompiled, COUNTER);

    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("saved.aki", decompiled), ("saved.bt", script.to_string())] {
        std::fs::write(folder.path().join(name), text).unwrap();
        let saved = Script::<Keys, Game>::load(folder.path().join(name)).unwrap();
        assert_eq!(after_a_tick(&mut saved.instance()), first_tick);
    }
}

#[test]
fn a_compiled_tree_is_decompiled_as_far_as_aki_can_say_it() {
    bt! {
        tree Guarded for Keys {
            aki::Conditional[aki::BoolComparison(b, true), aki::SetInt(4, => n)]
        }

        tree Hasty for Keys {
            Timeout(1s)< aki::SetInt(n + 1, => n) >
        }
    }
    let manifest = DictionaryFile::of::<Keys, Game>();
    let text = aki::write_tree(&Guarded::new(), &manifest).unwrap();
    let mut keys = start();
    Script::<Keys, Game>::parse("a.aki", &text).unwrap().instance().tick(&mut keys, &mut TestContext::new(1));
    assert_eq!(keys.n, 4, "{text}");

    let error = aki::write_tree(&Hasty::new(), &manifest).unwrap_err().to_string();
    assert!(error.contains("cannot express `Timeout`") && error.contains("the expression `n + 1`"), "{error}");
}

/// The author, a person or a language model, has the dictionary's file and none of the program.
#[test]
fn an_author_needs_only_the_dictionary() {
    let manifest = DictionaryFile::parse("game.json", &DictionaryFile::of::<Keys, Game>().to_json()).unwrap();
    let reference = manifest.to_markdown();
    for part in ["`n: i32`", "`IntAbs(value => i32", "Makes an integer positive in place."] {
        assert!(reference.contains(part), "no {part} in\n{reference}");
    }

    let checker = Loader::new().dictionary(manifest);
    let in_aki = "Invertor(child:IntAbss(value=>n))";
    let in_bt = "Invert< IntAbss(=> n) >";
    for draft in [in_aki, in_bt] {
        let error = checker.check_text("draft", draft).unwrap_err();
        assert_eq!(error.diagnostics()[0].help.as_deref(), Some("did you mean `IntAbs`?"));
        let mended = draft.replace("IntAbss", "IntAbs");
        assert!(checker.check_text("draft", &mended.replace("n)", "x)")).is_err(), "`x` is a float");
        checker.check_text("draft", &mended).unwrap();

        let mut keys = start();
        Script::<Keys, Game>::parse("draft", &mended).unwrap().instance().tick(&mut keys, &mut TestContext::new(1));
        assert_eq!(keys.n, 7);
    }
}
