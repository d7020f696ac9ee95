use std::time::Duration;

use bt_core::prelude::*;

const DAY: Duration = Duration::from_secs(86_400);

bt! {
    #[bt(deadline_unit = 1us)]
    tree Slow { Sequence[Wait(1h), Timeout(2h)< Wait(DAY) >] }
}

fn main() {}
