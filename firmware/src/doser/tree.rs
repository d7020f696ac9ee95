//! The doser as a tree.

use bt_core::prelude::*;

use crate::Controller;
use crate::hardware::{Hardware, Input, Output};
use crate::leaves::{BatteryAbove, BatteryBelow, Blink, CloseValve, Context, Held, OpenValve, Over, Pump};

#[action]
fn lamp<H: Hardware>(on: bool, cx: &mut Context<'_, H>) {
    cx.hardware.set(Output::Alarm, on);
}

bt! {
    #[bt(deadline_unit = 1us)]
    pub tree Dosing for () {
        FirstToEnd[
            Sequence[
                Repeat(3, burst: true)< Sequence[lamp(true), Wait(100ms), lamp(false), Wait(100ms)] >,
                Forever< Sequence[
                    FirstToEnd[
                        Over,
                        Forever< Sequence[
                            FirstToEnd[
                                BatteryBelow(3300),
                                Forever< Sequence[
                                    FirstToEnd[Held(Input::DrySoil, micros: 500_000), Held(Input::Button, micros: 1_000_000)],
                                    Cooldown(1800s, after: Any)< Finally[
                                        Fallback[
                                            Sequence[
                                                OpenValve, Wait(200ms),
                                                Retry(3, burst: true)< Fallback[Timeout(2s)< Pump(20) >, Sequence[Wait(1s), Fail]] >,
                                                Repeat(3, burst: true)< Sequence[
                                                    Timeout(20s)< Pump(100) >, CloseValve, Wait(60s), OpenValve, Wait(200ms),
                                                ] >,
                                                Timeout(5s)< Pump(30) >,
                                                Wait(2s),
                                            ],
                                            Sequence[
                                                Repeat(5, burst: true)< Sequence[OpenValve, Wait(300ms), CloseValve, Wait(300ms)] >,
                                                FirstToEnd[
                                                    Held(Input::Button, micros: 100_000),
                                                    Wait(10s),
                                                    Blink(Output::Alarm, micros: 500_000),
                                                ],
                                            ],
                                        ],
                                        CloseValve,
                                    ] >,
                                ] >,
                            ],
                            FirstToEnd[BatteryAbove(3500), Blink(Output::Alarm, micros: 2_000_000)],
                        ] >,
                    ],
                    FirstToEnd[Held(Input::Button, micros: 2_000_000), Blink(Output::Alarm, micros: 250_000)],
                ] >,
            ],
            Blink(Output::Heartbeat, micros: 1_000_000),
        ]
    }
}

impl Controller for Dosing {
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32 {
        crate::tree::step(self, counter, hardware)
    }
}
