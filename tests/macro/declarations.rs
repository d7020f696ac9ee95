//! Less usual ways in which Rust declares a function or a struct.

use std::fmt::Display;

use bt_core::prelude::*;

use crate::world::{World, play};

#[test]
fn a_function_leaf_has_type_and_const_parameters() {
    #[action]
    fn say<T>(what: &T, cx: &mut World)
    where
        T: Display + ?Sized,
    {
        cx.log.push(what.to_string());
    }
    #[condition]
    fn is_before<C: Clock, const MILLIS: u64>(cx: &C) -> bool {
        cx.now() < Timestamp::from_millis(MILLIS)
    }
    #[action]
    fn first<'a, L: IntoIterator<Item: Copy> + Clone + 'a>(list: &'a L, item: &mut L::Item) -> bool {
        list.clone().into_iter().next().map(|found| *item = found).is_some()
    }
    #[derive(Blackboard)]
    struct Keys {
        list: Vec<u8>,
        hp: u8,
    }
    let tree = bt! { Sequence[is_before::<5>, first::<Vec<u8>>(list, => hp), say::<u8>(hp), say::<str>("hi")] };
    assert_eq!(play(tree, &mut Keys { list: vec![7], hp: 0 }, "0 5"), "7 hi =S | =F");
}

#[test]
fn parameters_that_the_context_decides_are_inferred() {
    #[action]
    fn skip<C: Iterator<Item = T>, T>(cx: &mut C) -> bool {
        cx.next().is_some()
    }
    #[action]
    fn push<T: Copy>(item: T, cx: &mut Vec<T>) {
        cx.push(item);
    }
    assert_eq!(bt! { Sequence[skip, Invert< skip >] }.tick(&mut (), &mut (0..1)), Status::Success);
    let mut pushed = Vec::new();
    bt! { push::<u8>(3) }.tick(&mut (), &mut pushed);
    assert_eq!(pushed, [3]);
}

#[test]
fn a_fields_type_may_name_self() {
    #[derive(Blackboard)]
    struct Keys<T> {
        hp: T,
        earlier: Option<Box<Self>>,
    }
    #[derive(Condition)]
    struct Fits {
        #[bt(default = [1; Self::SIZE])]
        sizes: [u8; Self::SIZE],
        #[bt(memory = None)]
        parent: Option<Box<Self>>,
    }
    impl Fits {
        const SIZE: usize = 2;
    }
    impl<C> Check<C> for Fits {
        fn check(&mut self, _: &mut C) -> bool {
            self.sizes == [1, 1] && self.parent.is_none()
        }
    }
    let mut keys = Keys { hp: 1_u8, earlier: Some(Box::new(Keys { hp: 2, earlier: None })) };
    assert_eq!(play(bt! { Sequence[NotNull(earlier), Fits] }, &mut keys, "0"), "=S");
    assert_eq!(keys.get::<Option<Box<Keys<u8>>>>("earlier").unwrap().as_ref().unwrap().hp, 2);
}

#[test]
fn a_packed_struct_is_a_node_or_a_blackboard_of_bytes() {
    #[derive(Blackboard)]
    #[repr(C, packed)]
    struct Keys {
        on: bool,
        #[bt(skip)]
        _wide: u32,
    }
    #[derive(Condition)]
    #[repr(C, packed)]
    struct Both {
        on: bool,
        wide: u32,
    }
    impl<C> Check<C> for Both {
        fn check(&mut self, _: &mut C) -> bool {
            self.on && self.wide == 3
        }
    }
    assert_eq!(play(bt! { Both(on, 3) }, &mut Keys { on: true, _wide: 0 }, "0"), "=S");
}

#[test]
fn a_key_may_be_called_gen() {
    #[derive(Blackboard)]
    struct Keys {
        r#gen: u8,
    }
    bt! { tree Next for Keys { Sequence[Let(gen + r#gen, => gen), Log("{gen}")] } }
    assert_eq!(play(Next::new(), &mut Keys { r#gen: 2 }, "0"), "4 =S");
    assert_eq!(play(bt! { Log("{gen}") }, &mut Keys { r#gen: 2 }, "0"), "2 =S");
}
