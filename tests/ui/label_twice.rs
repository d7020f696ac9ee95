use bt_core::prelude::*;

bt! { tree Brain { Sequence['rest: Succeed, 'rest: Fail] } }

fn main() {}
