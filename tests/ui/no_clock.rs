use bt_core::prelude::*;

struct World;

bt! {
    tree Brain for () in World {
        Sequence[Timeout(2s)< Succeed >, Wait(1s)]
    }
}

fn main() {
    Brain::new().tick(&mut (), &mut World);
}
