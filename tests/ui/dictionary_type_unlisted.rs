use bt_core::prelude::*;

#[derive(Clone)]
struct Place;

#[derive(Blackboard)]
struct Villager {
    at: Place,
}

bt_script::dictionary! { Village {} }

fn main() {
    let _ = bt_script::Script::<Villager, Village>::parse("day.bt", "Succeed");
}
