use bt_core::prelude::*;

#[derive(Blackboard)]
struct Keys { hp: u32, name: String }

bt! {
    tree Mend(out: &mut u32) for Keys { Let(hp + 1, => out) }
    tree Greet(text: &str) for Keys { Check(text.len() > 1) }
    tree Brain for Keys { Sequence[Mend(=> hp), Greet(name)] }
}

fn main() {}
