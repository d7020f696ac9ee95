use bt_core::prelude::*;

bt! {
    #[bt(deadline_unit = 1000)]
    tree Bare { Wait(1s) }

    #[bt(deadline_unit = 0ms)]
    tree Zero { Wait(1s) }

    #[bt(deadline_unit = 1ms)]
    #[bt(deadline_unit = 1us)]
    tree Twice { Wait(1s) }
}

fn main() {}
