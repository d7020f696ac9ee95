//! The controller as a tree.

use bt_core::prelude::*;

use crate::Controller;
use crate::hardware::{Hardware, Input, Output};
pub use crate::leaves::Context;
use crate::leaves::{BatteryAbove, BatteryBelow, Blink, CloseValve, Held, OpenValve, Over, Pump};

bt! {
    /// Each priority is a leaf that waits beside the work that it ends. A reactive test in its place
    /// would be polled, and so keep the processor awake.
    #[bt(deadline_unit = 1us)]
    pub tree Irrigation for () {
        FirstToEnd[
            Forever< Sequence[
                FirstToEnd[
                    Over,
                    Forever< Sequence[
                        FirstToEnd[
                            BatteryBelow(3300),
                            Forever< Sequence[
                                Held(Input::DrySoil, micros: 500_000),
                                Cooldown(1h, after: Any)< Retry(3, burst: true)<
                                    Cooldown(5s, after: Failure, wait: true)< Finally[
                                        Sequence[OpenValve, Wait(200ms), Timeout(30s)< Pump(250) >],
                                        CloseValve,
                                    ] >
                                > >,
                            ] >,
                        ],
                        BatteryAbove(3500),
                    ] >,
                ],
                FirstToEnd[Held(Input::Button, micros: 2_000_000), Blink(Output::Alarm, micros: 250_000)],
            ] >,
            Blink(Output::Heartbeat, micros: 1_000_000),
        ]
    }
}

/// The tree, whose clock is the counter as it is.
#[derive(Default)]
pub struct TreeController {
    tree: Irrigation,
}

impl TreeController {
    pub const fn new() -> Self {
        Self { tree: Irrigation::new() }
    }
}

impl Controller for TreeController {
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32 {
        step(&mut self.tree, counter, hardware)
    }
}

/// [`Controller::step`] for any tree of these leaves.
pub fn step<'a, H>(tree: &mut impl Tree<(), Context<'a, H>>, counter: u32, hardware: &'a mut H) -> u32 {
    let mut cx = Context { counter, hardware };
    tree.tick(&mut (), &mut cx);
    match tree.next_tick(&mut (), &mut cx) {
        Wake::Now => 0,
        Wake::At(deadline) => (deadline.as_micros() as u32).wrapping_sub(counter),
        Wake::OnEvent => u32::MAX,
    }
}
