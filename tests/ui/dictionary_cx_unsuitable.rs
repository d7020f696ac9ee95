use bt_core::prelude::*;

struct Map;

struct World {
    map: Map,
}

impl World {
    fn advance(&mut self) -> bool {
        true
    }

    fn survey(&self) -> Map {
        Map
    }

    fn is_on(&self, _: &Map) -> bool {
        true
    }
}

bt_script::dictionary! { Missing { cx: World { hour, is_late() } } }

bt_script::dictionary! { Changes { cx: World { advance() } } }

bt_script::dictionary! { Unlisted { cx: World { map, survey(), is_on() } } }

bt_script::dictionary! { Sound { cx: World {} } }

fn tick(agent: &mut bt_script::Instance<(), Sound>) {
    agent.tick(&mut (), &mut 1_u8);
}

fn main() {}
