use bt_core::prelude::*;

struct World;

fn main() {
    let mut ai = bt! { Sequence[Succeed, Wait(1s)] };
    ai.tick(&mut (), &mut World);
}
