//! The checks of arguments name types after the user's words, and are shared by equal nodes. Neither may show.

use bt_core::prelude::*;

#[derive(Blackboard, Default)]
struct Keys {
    usize: u32,
    r#type: u32,
    copy: u32,
    maybe: Option<u32>,
}

#[action]
fn copy(copy: u32, r#type: &mut u32) {
    *r#type = copy;
}

#[condition]
fn agree(copied: Option<u32>, lent: &Option<u32>) -> bool {
    copied == *lent
}

#[test]
fn a_key_or_port_may_be_named_as_a_node_a_type_or_a_keyword_is() {
    let mut tree = bt! { Sequence[copy(copy: copy, r#type => usize), copy(usize, => r#type)] };
    let mut keys = Keys { copy: 7, ..Keys::default() };
    assert_eq!(tree.tick(&mut keys, &mut ()), Status::Success);
    assert_eq!((keys.usize, keys.r#type), (7, 7));
}

#[test]
fn nodes_that_share_their_checks_keep_their_own_arguments() {
    bt! { tree Both for Keys { Sequence[copy(1, => usize), copy(2, => copy), copy(r#type => r#type, copy: 3)] } }
    let mut keys = Keys::default();
    Both::new().tick(&mut keys, &mut ());
    assert_eq!((keys.usize, keys.copy, keys.r#type), (1, 2, 3));
}

#[test]
fn an_option_of_a_type_that_the_port_decides_fits_it() {
    bt! {
        tree Agree for Keys {
            Sequence[agree(maybe, maybe), agree((copy > 0).then(Default::default), (copy > 0).then(Default::default))]
        }
    }
    assert_eq!(Agree::new().tick(&mut Keys { copy: 1, ..Keys::default() }, &mut ()), Status::Success);
}

#[derive(Condition)]
struct Equal<T: Copy + PartialEq> {
    left: T,
    right: T,
}

impl<T: Copy + PartialEq, C> Check<C> for Equal<T> {
    fn check(&mut self, _: &mut C) -> bool {
        self.left == self.right
    }
}

#[test]
fn a_generic_node_is_checked_under_its_trees_bounds() {
    bt! {
        tree Reflexive<T>(value: T) where T: Copy + PartialEq, Self: Sized { Equal::<T>(value, right: value) }
        tree Outer for Keys { Reflexive::<u32>(copy) }
    }
    assert_eq!(Outer::new().tick(&mut Keys::default(), &mut ()), Status::Success);
}
