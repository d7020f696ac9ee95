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

fn main() {
    bt_script::Script::<(), Sound>::parse("a.bt", "Fail").unwrap().instance().tick(&mut (), &mut 1_u8);
}
