//! Generated code works wherever the user puts it. The crates in `tests/users` show the rest.

use bt_core::prelude::*;

use crate::world::{Act, World, play};

#[allow(dead_code, non_camel_case_types, non_snake_case, unused_macros)]
mod shadowed {
    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Ok;
    struct Err;
    struct Default;
    struct Clone;
    struct Copy;
    struct Sized;
    struct From;
    struct Iterator;
    struct Status;
    struct Tree;
    struct Duration;
    struct bool;
    struct usize;
    struct u64;
    struct u32;
    struct str;
    mod core {}
    mod std {}
    macro_rules! unreachable {
        () => {};
    }
    macro_rules! panic {
        () => {};
    }
    macro_rules! matches {
        () => {};
    }

    #[derive(::bt_core::Blackboard)]
    pub struct Keys {
        pub n: i8,
        pub list: ::std::vec::Vec<i8>,
        pub maybe: ::core::option::Option<i8>,
    }

    #[derive(::bt_core::Action)]
    struct Add<'a> {
        #[bt(default = 1)]
        step: i8,
        total: &'a mut i8,
        #[bt(state)]
        ticks: i8,
    }

    impl<C> ::bt_core::Tick<C> for Add<'_> {
        fn tick(&mut self, _: &mut C) -> ::bt_core::Status {
            *self.total += self.step;
            ::bt_core::Status::Success
        }
    }

    #[::bt_core::condition]
    fn small(n: i8) -> ::core::primitive::bool {
        n < 9
    }

    ::bt_core::bt! {
        #[derive(Clone)]
        pub tree Brain for Keys {
            let item: i8 = 0;
            let kept: ::std::vec::Vec<i8> = ::std::vec::Vec::new();
            Sequence[
                Parallel[Add(=> n), Timeout(1s)< Retry(n)< Twice(=> n) > >],
                ReactiveSwitch[Case[small(n), Cooldown(1s)< Once< Push(1, => list) > >]],
                Concat(list, list, => list), Includes(list, 1), Index(list, 0, => maybe), Random(0, 1, => item),
                Filter(list, => item, => kept)< With(let got: i8 = maybe?)< Log("{got}") > >,
                RandomChoice(weights: list)[Rotate[Best[Score(n)< Finally[Succeed, Fail] >]]],
                Race[WaitFor::<i8>(=> n), Subtree< Any >],
            ]
        }
        tree Twice(n: &mut i8) { Add(2, => n) }
        tree Any { ForEach(list, => n)< NotNull(maybe) > }
    }
}

#[test]
fn the_preludes_names_may_be_shadowed() {
    let mut keys = shadowed::Keys { n: 0, list: Vec::new(), maybe: None };
    assert_eq!(play(shadowed::Brain::new().clone(), &mut keys, "0"), "1 1 =S");
}

#[test]
fn keys_and_nodes_may_have_the_names_that_generated_code_uses() {
    #[derive(Blackboard, Default)]
    struct Board {
        state: u8,
        memory: u8,
        result: u8,
        r#loop: u8,
    }
    #[derive(Action)]
    struct Leaf<'a> {
        state: u8,
        marker: &'a mut u8,
    }
    impl<C> Tick<C> for Leaf<'_> {
        fn tick(&mut self, _: &mut C) -> Status {
            *self.marker = self.state + 1;
            Status::Success
        }
    }
    bt! { tree Context for Board { Sequence[Leaf(state, => memory), Leaf(memory, => result), Leaf(result, => r#loop)] } }
    let mut board = Board::default();
    Context::new().tick(&mut board, &mut ());
    bt! { Leaf(r#loop, => state) }.tick(&mut board, &mut ());
    assert_eq!(board.state, 4);
}

#[test]
fn trees_come_from_macro_rules() {
    macro_rules! guarded {
        ($(#[$meta:meta])* $visibility:vis $name:ident, $keys:ty, $key:ident, $count:expr, $time:literal, $leaf:path) => {
            bt! { $(#[$meta])* $visibility tree $name for $keys { Timeout($time)< Repeat($count * 2)< Sequence[Check($key), $leaf('a')] > > } }
        };
    }
    macro_rules! twice {
        ($($node:tt)*) => { bt! { Sequence[$($node)*, $($node)*] } };
    }
    #[derive(Blackboard)]
    struct Keys {
        on: bool,
    }
    guarded!(#[derive(Clone)] pub(crate) Made, Keys, on, 2 - 1, 1s, crate::world::Act);
    assert_eq!(play(Made::new().clone(), &mut Keys { on: true }, "0 0"), "+a:S =R | +a:S =S");
    assert_eq!(play(twice!(Sequence[Check(on), Act('b')]), &mut Keys { on: true }, "0"), "+b:S +b:S =S");
}

#[test]
fn a_context_may_have_three_lifetimes() {
    struct Cx<'a, 'b, 'c> {
        from: &'a u8,
        names: &'b mut Vec<&'c str>,
    }
    #[derive(Action)]
    struct Name;
    impl Tick<Cx<'_, '_, '_>> for Name {
        fn tick(&mut self, cx: &mut Cx<'_, '_, '_>) -> Status {
            cx.names.push("ada");
            Status::Success
        }
    }
    #[condition]
    fn has_room(cx: &Cx<'_, '_, '_>) -> bool {
        cx.names.len() < 2
    }
    bt! { tree Namer for () in Cx<'_, '_, '_> { Repeat(*cx.from)< Sequence[has_room, Name] > } }
    let mut tree = Namer::new();
    let mut names = Vec::new();
    let results = [3; 3].map(|from| tree.tick(&mut (), &mut Cx { from: &from, names: &mut names }));
    assert_eq!(results, [Status::Running, Status::Running, Status::Failure]);
}

#[test]
fn a_leaf_may_be_generic_over_its_context() {
    #[derive(Condition)]
    struct Started;
    impl<C: Clock> Check<C> for Started {
        fn check(&mut self, cx: &mut C) -> bool {
            cx.now() > Timestamp::ZERO
        }
    }
    #[action]
    fn roll(cx: &mut impl RandomBits) {
        cx.random_bits();
    }
    let mut tree = bt! { Sequence[roll, Started] };
    assert_eq!(tree.tick(&mut (), &mut bt_core::testing::TestContext::new(1)), Status::Failure);
    assert_eq!(World::default().play(&mut tree, &mut (), "1"), "=S");
}

#[test]
fn public_items_may_hold_private_types() {
    #[derive(Clone, Copy, Default)]
    struct Secret(u8);
    #[derive(Blackboard)]
    pub struct Keys {
        secret: Secret,
    }
    #[derive(Action)]
    pub struct Double<'a> {
        from: Secret,
        to: &'a mut Secret,
        #[bt(state)]
        kept: Secret,
    }
    impl<C> Tick<C> for Double<'_> {
        fn tick(&mut self, _: &mut C) -> Status {
            self.to.0 = self.from.0 * 2 + self.kept.0;
            Status::Success
        }
    }
    bt! { pub tree Twice(secret: &mut Secret) { Repeat(2, burst: true)< Double(secret, => secret) > } }
    let mut keys = Keys { secret: Secret(1) };
    bt! { Twice(=> secret) }.tick(&mut keys, &mut ());
    assert_eq!(keys.secret.0, 4);
}
