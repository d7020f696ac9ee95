use bt_core::prelude::*;

#[derive(Action)]
struct Hold<T: Copy> {
    item: T,
}

impl<T: Copy, C> Tick<C> for Hold<T> {
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Success
    }
}

bt! {
    tree Carry<T: Copy>(load: T) {
        Sequence[Hold::<T>(itme: load), Hold::<T>, Hold::<T>(load, load)]
    }
}

bt! { tree Brain for () { Carry::<u8>(lod: 1) } }

fn main() {}
