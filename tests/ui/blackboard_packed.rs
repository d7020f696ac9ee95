use bt_core::prelude::*;

#[derive(Blackboard)]
#[repr(C, packed)]
struct Keys {
    on: bool,
    hp: u32,
    mana: u32,
}

fn main() {}
