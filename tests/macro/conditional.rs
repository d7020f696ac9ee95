//! `#[cfg]` and `#[cfg_attr]`. `all()` always holds, and `any()` never does.

use bt_core::prelude::*;

use crate::world::{Act, play};

#[test]
fn a_node_that_is_off_was_never_written() {
    bt! {
        tree Work for () {
            Sequence[
                #[cfg(any())] Missing(missing)< #[cfg(test)] AlsoMissing >,
                #[cfg(all())] #[cfg(test)] Act('a'),
                #[cfg(all())] #[cfg(false)] Missing,
                Invert< #[cfg(test)] Fail, #[cfg(not(test))] Missing >,
                #[cfg_attr(test, cfg(any()))] Missing,
                #[cfg_attr(any(), cfg(any()))] Act('b'),
            ]
        }
    }
    assert_eq!(play(Work::new(), &mut (), "0"), "+a:S +b:S =S");
    let plain = bt! { Sequence[Act('a'), Invert< Fail >, Act('b')] };
    assert_eq!(Work::new().source().to_string(), plain.source().to_string());
}

#[test]
fn a_bare_tree_and_an_included_file_take_cfg() {
    let bare = bt! { Sequence[#[cfg(any())] Missing, #[cfg_attr(test, disabled)] Missing, #[cfg(test)] Act('a')] };
    assert_eq!(play(bare, &mut (), "0"), "+a:S =S");
    assert_eq!(play(bt! { include "tests/macro/trees/conditional.bt" }, &mut (), "0"), "+b:S =S");
}

#[test]
fn trees_ports_and_keys_take_cfg() {
    bt! { #[cfg(any())] tree Gone for Missing { Missing } }
    bt! {
        #[cfg_attr(test, derive(Clone), cfg_attr(all(), derive(serde::Serialize)))]
        #[cfg_attr(any(), derive(Missing))]
        tree Main for () {
            #[cfg(test)] let n: u8 = 1;
            #[cfg(not(test))] let n: Missing = 2;
            #[cfg(any())] global shared: Missing;
            Show(n)
        }
        #[cfg(any())] tree Show { Missing }
        #[cfg(all())] tree Show(#[cfg(any())] gone: Missing, #[cfg(test)] n: u8) { Log("{n}") }
    }
    assert_eq!(play(Main::new().clone(), &mut (), "0"), "1 =S");
    assert!(serde_json::to_string(&Main::new()).is_ok());
}

#[test]
fn parameters_and_fields_take_cfg() {
    #[action]
    fn add<#[cfg(any())] T>(
        #[cfg(any())] gone: T,
        #[cfg(test)] step: u8,
        #[cfg_attr(all(), bt(default = 10))] more: u8,
        #[cfg(not(test))] cx: &Missing,
        total: &mut u8,
    ) {
        *total += step + more;
    }
    #[derive(Condition)]
    struct Is {
        #[cfg(any())]
        gone: Missing,
        #[cfg_attr(test, bt(default = 11))]
        wanted: u8,
    }
    impl<C> Check<C> for Is {
        fn check(&mut self, _: &mut C) -> bool {
            self.wanted == 11
        }
    }
    #[derive(Blackboard)]
    struct Keys {
        #[cfg(any())]
        gone: Missing,
        total: u8,
    }
    let mut keys = Keys { total: 0 };
    assert_eq!(play(bt! { Sequence[Is, add(1, => total)] }, &mut keys, "0"), "=S");
    assert_eq!(keys.total, 11);
}

#[test]
#[allow(unexpected_cfgs)]
fn there_may_be_more_predicates_than_the_recursion_limit() {
    macro_rules! guarded {
        ($($first:ident)*; $rest:tt) => { guarded!(@ $($first $rest)*) };
        (@ $($first:ident [$($second:ident)*])*) => {
            bt! { Sequence[$($(#[cfg(any($first, $second))] Fail,)*)* #[cfg(test)] Act('a')] }
        };
    }
    assert_eq!(play(guarded!(a b c d e f g h i j k l; [a b c d e f g h i j k l]), &mut (), "0"), "+a:S =S");
}
