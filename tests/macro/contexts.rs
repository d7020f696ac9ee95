//! Contexts that are borrows, trait objects or generic.

use bt_core::prelude::*;

trait Lamp {
    fn switch(&mut self);

    fn switches(&self) -> u8;
}

impl Lamp for u8 {
    fn switch(&mut self) {
        *self += 1;
    }

    fn switches(&self) -> u8 {
        *self
    }
}

/// It holds a borrow, so it is not `'static`.
struct Remote<'a>(&'a mut u8);

impl Lamp for Remote<'_> {
    fn switch(&mut self) {
        self.0.switch();
    }

    fn switches(&self) -> u8 {
        *self.0
    }
}

#[action]
fn switch(cx: &mut dyn Lamp) {
    cx.switch();
}

#[condition]
fn is_on(cx: &dyn Lamp) -> bool {
    cx.switches() % 2 == 1
}

#[test]
fn a_trait_object_is_a_context_behind_a_borrow_or_in_a_box() {
    #[derive(Action)]
    struct Twice;
    impl Tick<&mut dyn Lamp> for Twice {
        fn tick(&mut self, lamp: &mut &mut dyn Lamp) -> Status {
            lamp.switch();
            lamp.switch();
            Status::Success
        }
    }
    bt! {
        tree Borrowed for () in &mut dyn Lamp { Sequence[switch, Twice, is_on, Check(cx.switches() == 3)] }
        tree Boxed for () in Box<dyn Lamp> { Sequence[switch, is_on] }
    }
    let mut count = 0;
    let mut lamp: &mut dyn Lamp = &mut Remote(&mut count);
    assert_eq!(Borrowed::new().tick(&mut (), &mut lamp), Status::Success);
    let mut lamp: Box<dyn Lamp> = Box::new(count);
    assert_eq!(Boxed::new().tick(&mut (), &mut lamp), Status::Failure);
    assert_eq!(lamp.switches(), 4);
}

#[test]
fn a_context_may_be_borrows_without_lifetimes() {
    #[action]
    fn note(cx: &mut (&mut String, &str, fn(&str) -> &str)) {
        cx.0.push_str(cx.2(cx.1));
    }
    bt! { tree Noter for () in (&mut String, &str, fn(&str) -> &str) { Sequence[note, note] } }
    let mut notes = String::new();
    let word = String::from(" ha ");
    Noter::new().tick(&mut (), &mut (&mut notes, &word, str::trim));
    assert_eq!(notes, "haha");
}

#[test]
fn a_function_may_have_impl_trait_inside_its_context() {
    struct Room<L, M> {
        lamp: L,
        marks: M,
    }
    #[action]
    fn enter(cx: &mut Room<impl Lamp, impl Iterator<Item = impl Into<u32>>>, total: &mut u32) {
        cx.lamp.switch();
        *total += cx.marks.next().map_or(0, Into::into);
    }
    #[derive(Blackboard)]
    struct Keys {
        total: u32,
    }
    let mut keys = Keys { total: 0 };
    let mut room = Room { lamp: 0, marks: [2_u8, 5].into_iter() };
    bt! { Sequence[enter(=> total), enter(=> total)] }.tick(&mut keys, &mut room);
    assert_eq!((keys.total, room.lamp), (7, 2));
}
