struct World {
    hour: u8,
}

trait Senses {}

bt_script::dictionary! { NoType { cx: [hour] } }

bt_script::dictionary! { NoMembers { cx: World, nodes: [] } }

bt_script::dictionary! { NoBrackets { cx: World { hour }, nodes: walk } }

bt_script::dictionary! { Again { cx: World { hour, hour }, cx: World {} } }

bt_script::dictionary! { Typed { cx: World { hour: u8, distance_to(place) } } }

bt_script::dictionary! { Object { cx: dyn Senses {} } }

bt_script::dictionary! { FieldOfTrait { cx: impl Senses { hour } } }

fn main() {}
