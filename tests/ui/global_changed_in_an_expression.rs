use bt_core::prelude::*;

bt! {
    tree Worker for () {
        global jobs: Vec<u32> = Vec::new();
        let job: Option<u32> = None;
        Let(jobs.pop(), => job)
    }
}

fn main() {}
